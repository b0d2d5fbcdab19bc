//! Everything that is asked of an algorithm on one example.

use std::ops::ControlFlow::{Break, Continue};

use anyhow::{Result, bail, ensure};

use super::reach::Reach;
use crate::lab::competitor::{Entry, Finding, Job};
use crate::lab::measure::metric::{index_size, operations};
use crate::lab::measure::{Answer, Outcome, Trial, sequence};
use crate::lab::results::Status;
use crate::lab::searcher::{Match, Recorder};
use crate::lab::task::Example;
use crate::probe::Event;

/// The longest text on which reads are audited, as the audit keeps every event in memory.
const MAX_AUDITED: usize = 3000;

/// `None` if the algorithm passes.
pub fn examine(entry: &Entry, example: &Example) -> Result<Option<Outcome>> {
    let input = example.input();
    let verdict = must_pass(Trial::new(entry, example.task, &*input)?, example);
    verdict.err().map(Outcome::of_error).transpose()
}

fn must_pass(trial: Trial, example: &Example) -> Result<()> {
    if trial.entry.is_plugin() && !trial.entry.has_padding() {
        must_stay_inside(trial)?;
        (index_size::METRIC.measure)(trial, &mut Outcome::default())?;
    }
    let right = Answer::right(trial);
    let (outcome, _) = sequence::examine(trial, &right, |_| &[operations::METRIC], None)?;
    let reads = outcome.values.get("reads");
    let fault = if let Some(fault) = fault_beyond_positions(trial, &right)? {
        fault
    } else if trial.entry.about.bound.is_some() && example.searches() > 0 && reads.is_none() {
        "declares a bound, but tells the probe of nothing that could be held to it".into()
    } else if reads > Some(&0) && !reports_its_reads(trial, example)? {
        "depends on text symbols that it does not report to the probe, so its counts are too low"
            .into()
    } else {
        return Ok(());
    };
    bail!(Outcome { answer: Some(right.show(trial)), ..Outcome::new(Status::Wrong, fault) })
}

/// It comes first, as without fences a write outside the input would damage the worker.
fn must_stay_inside(trial: Trial) -> Result<()> {
    let mut reach = Reach::default();
    let result = reach.extend(trial, 1);
    let faults = reach.sentences("", false).join(", and ");
    ensure!(faults.is_empty(), Outcome::new(Status::Wrong, faults));
    result
}

/// An algorithm that gives positions must also stop when it is told to, and count.
fn fault_beyond_positions(trial: Trial, right: &Answer) -> Result<Option<String>> {
    let Trial { competitor, input, job: Job::Positions, .. } = trial else { return Ok(None) };
    let mut calls = 0;
    if right.matches.len() > 1 {
        competitor.answer(input, Job::Positions, &mut || (), &mut |_| {
            calls += 1;
            Break(())
        })?;
    }
    if calls > 1 {
        return Ok(Some("goes on after it is told to stop; write `found(start)?`".into()));
    }
    let counted = sequence::answer(Trial { job: Job::Count, ..trial }, 0, &mut || ())?;
    let mut right_counts = vec![0; input.pattern_count()];
    for &found in &*right.matches {
        right_counts[found.pattern as usize] += input.weight(found) as i64;
    }
    let fault = counted.fault(&Answer::of_counts(right_counts), trial);
    Ok(fault.map(|fault| format!("gives the right positions, but when it only counts it {fault}")))
}

/// Overwriting what the algorithm did not report reading must change neither its steps nor its result.
/// That can be tested only where the example's letters are the symbols that it searches.
fn reports_its_reads(trial: Trial, example: &Example) -> Result<bool> {
    if example.patterns.len() > 1 || example.n() > MAX_AUDITED || example.task.examples.padding > 0
    {
        return Ok(true);
    }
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

fn observe(trial: Trial) -> Result<(Vec<Event>, Vec<Match>)> {
    let (mut recorder, mut matches) = (Recorder::keeping(usize::MAX), Vec::new());
    trial.competitor.observe(trial.input, trial.job, &mut recorder, &mut |finding: Finding| {
        matches.extend(finding.as_match());
        Continue(())
    })?;
    Ok((recorder.events, matches))
}
