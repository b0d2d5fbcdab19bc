//! Recording a search: the probe's events and notes, and the matches, in the order in which they came.

use std::ops::ControlFlow::Continue;

use anyhow::{Result, bail, ensure};

use crate::lab::competitor::{Entry, Job};
use crate::lab::searcher::Recorder;
use crate::lab::task::{Input, Task};
use crate::probe::{Counts, Event, Note};

pub const MAX_EVENTS: usize = 5000;

/// An event's or a note's positions are in the text that is searched, and `at` in the one that is shown.
#[derive(Clone)]
pub enum Step {
    Event(Event),
    Note(Note),
    /// A snake pattern's inside has matched, and its ends are tested on the `len` segments from `at`.
    Ends {
        at: usize,
        len: usize,
        pattern: usize,
        fits: bool,
        text: String,
    },
    Match {
        at: usize,
        len: usize,
    },
}

pub struct Trace {
    pub algorithm: String,
    pub steps: Vec<Step>,
    /// Whether the steps end before the search does. The totals below are for all of it.
    pub is_cut: bool,
    pub counts: Counts,
    pub matches: Vec<usize>,
}

/// Fails, with the cause, unless the algorithm's steps on this task can be shown.
pub fn ensure_traceable(entry: &Entry, task: &Task) -> Result<()> {
    let name = &entry.name;
    if let Some(errors) = entry.errors() {
        bail!("{name} allows {}, and only an exact search can be traced", errors.name());
    }
    entry.on(task)?;
    let takes_words = entry.searchers.is_some();
    ensure!(takes_words, "{name} does not search the turn encoding, so it cannot be traced");
    ensure!(entry.about.counted, "{name} does not report its steps, so it cannot be traced");
    Ok(())
}

/// `on_match` gives the steps that follow a pattern's match at a place in the searched text.
pub fn record(
    entry: &Entry,
    task: &Task,
    words: &dyn Input,
    on_match: &mut dyn FnMut(usize, usize) -> Vec<Step>,
) -> Result<Trace> {
    let mut recorder = Recorder { notes: Some(Vec::new()), ..Recorder::keeping(MAX_EVENTS) };
    // Moment t has the matches and the notes that came after t events, and then the next event.
    let (now, mut moments) = (recorder.kept.clone(), vec![Vec::new(); MAX_EVENTS + 1]);
    entry.on(task)?.observe(words, Job::Positions, &mut recorder, &mut |finding| {
        if let Some(found) = finding.as_match() {
            moments[now.get()].extend(on_match(found.pattern as usize, found.position));
        }
        Continue(())
    })?;
    for (time, note) in recorder.notes.unwrap_or_default() {
        moments[time].push(Step::Note(note));
    }
    for (time, event) in recorder.events.into_iter().enumerate() {
        moments[time].push(Step::Event(event));
    }
    Ok(Trace {
        algorithm: entry.name.clone(),
        steps: moments[..MAX_EVENTS].concat(),
        is_cut: recorder.left_to_keep == 0,
        counts: recorder.counts,
        matches: matches(&moments.concat()),
    })
}

pub fn matches(steps: &[Step]) -> Vec<usize> {
    let start = |step: &Step| if let Step::Match { at, .. } = step { Some(*at) } else { None };
    let mut starts = Vec::from_iter(steps.iter().filter_map(start));
    starts.sort_unstable();
    starts
}
