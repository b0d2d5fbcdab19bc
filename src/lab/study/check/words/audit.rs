//! Whether an algorithm tells the probe of all that it reads.

use std::ops::ControlFlow::Continue;

use anyhow::Result;

use super::WordExample;
use crate::lab::competitor::Recorder;
use crate::lab::measure::Trial;
use crate::lab::study::check::Example;
use crate::lab::task::Match;
use crate::probe::Event;

fn observe(trial: Trial) -> Result<(Vec<Event>, Vec<Match>)> {
    let (mut recorder, mut matches) = (Recorder::keeping(usize::MAX), Vec::new());
    trial.competitor.observe(trial.input, trial.job, &mut recorder, &mut |finding| {
        matches.extend(finding.as_match());
        Continue(())
    })?;
    Ok((recorder.events, matches))
}

/// Overwriting what the algorithm did not report reading must change neither its steps nor its result.
pub fn reports_its_reads(trial: Trial, example: &WordExample) -> Result<bool> {
    let original = observe(trial)?;
    let mut was_read = vec![false; example.text.len()];
    for part in original.0.iter().map(|event| event.looked_at()) {
        was_read.iter_mut().take(part.end).skip(part.start).for_each(|read| *read = true);
    }
    if !was_read.contains(&false) {
        return Ok(true);
    }
    let mut overwritten = example.clone();
    // Swaps a with b, so that the new letters are plausible ones.
    let unread = overwritten.text.iter_mut().zip(was_read).filter(|(_, read)| !read);
    unread.for_each(|(letter, _)| *letter ^= 3);
    Ok(observe(Trial { input: &*overwritten.input(), ..trial })? == original)
}
