//! Making a failing example as small as it can be while it fails in the same way.

use std::time::{Duration, Instant};

use anyhow::Result;

use super::{CheckError, Examiner, is_valid};
use crate::lab::competitor::Entry;
use crate::lab::formats::one_line;
use crate::lab::measure::{Answer, Outcome, Trial};
use crate::lab::results::Status;
use crate::lab::task::{Example, Shrinker, cut};

const TIME_LIMIT: Duration = Duration::from_secs(15);

pub struct Counterexample {
    pub example: Example,
    pub outcome: Outcome,
    /// No step that was tried makes it smaller.
    pub is_minimal: bool,
}

impl Counterexample {
    pub fn explain(&self, entry: &Entry) -> Result<CheckError> {
        let Self { example, outcome, is_minimal } = self;
        let input = example.input();
        let trial = Trial::new(entry, example.task, &*input)?;
        let in_its_place = match outcome.status {
            Status::Crashed => "a crash",
            Status::Wrong => "no valid answer",
            _ => "no answer",
        };
        let mut lines = vec![one_line(&outcome.to_string())];
        lines.extend((example.task.examples.show)(example));
        lines.push(format!("  expected: {}", Answer::right(trial).show(trial)));
        lines.push(format!("  actual:   {}", outcome.answer.as_deref().unwrap_or(in_its_place)));
        if !is_minimal {
            lines.push("  shrinking stopped early, so a smaller input may fail too".into());
        }
        let mut error = CheckError::of(outcome, lines.join("\n"));
        for (name, write) in input.files_to_keep().into_iter().chain([input.answer_file()]) {
            let mut contents = Vec::new();
            write(&mut contents)?;
            error.files.push((name, contents));
        }
        Ok(error)
    }
}

pub fn shrink(
    example: Example,
    outcome: Outcome,
    examiner: &mut Examiner,
) -> Result<Counterexample> {
    let entry = examiner.entry;
    examiner.known_failure = Some(outcome.clone());
    let deadline = Instant::now() + TIME_LIMIT * if entry.abilities.in_process { 1 } else { 4 };
    let (mut latest, mut error) = (outcome.clone(), None);
    let mut fails = |smaller: &Example| {
        if Instant::now() >= deadline || examiner.is_exhausted() {
            return None;
        }
        if !is_valid(smaller, entry) {
            return Some(false);
        }
        match examiner.one(smaller, examiner.time_limit([smaller]) / 10) {
            Ok(Some(again)) if again.status == outcome.status => latest = again,
            Ok(_) => return Some(false),
            Err(cause) => {
                error = Some(cause);
                return None;
            }
        }
        Some(true)
    };
    let (smallest, is_minimal) = shrink_fully(Shrinker::new(example.clone(), &mut fails));
    error.map_or(Ok(()), Err)?;
    // While shrinking, each example had a tenth of the time limit. The last is confirmed with all of it.
    if outcome.status != Status::Wrong
        && !examiner.is_exhausted()
        && examiner.fault(&smallest)?.is_none_or(|again| again.status != outcome.status)
    {
        return Ok(Counterexample { example, outcome, is_minimal: false });
    }
    Ok(Counterexample { example: smallest, outcome: latest, is_minimal })
}

/// Returns the smallest example, and whether every step was tried on it.
fn shrink_fully(mut shrinker: Shrinker) -> (Example, bool) {
    loop {
        let before = shrinker.best.clone();
        shrinker.try_edit(&|example| example.multiplier = 1);
        shrinker.try_edit(&|example| example.pieces = None);
        for less in falling_sizes(shrinker.best.slack) {
            shrinker.try_edit(&|example| example.slack = example.slack.saturating_sub(less));
        }
        drop_patterns(&mut shrinker);
        cut_pieces(&mut shrinker);
        (before.task.examples.simplify)(&mut shrinker);
        if shrinker.best == before {
            return (shrinker.best, !shrinker.is_cut_short);
        }
    }
}

/// Drops patterns in ever smaller groups. One always stays.
fn drop_patterns(shrinker: &mut Shrinker) {
    for size in falling_sizes(shrinker.best.patterns.len() / 2) {
        shrinker.sweep(size, &|example| example.patterns.len(), &|example, at| {
            if at > 0 || size < example.patterns.len() {
                cut(&mut example.patterns, at, size);
            }
        });
    }
}

/// Cuts pieces of halving sizes from the text, from a pattern, and from both where it occurs.
fn cut_pieces(shrinker: &mut Shrinker) {
    for size in falling_sizes(shrinker.best.n().max(shrinker.best.m())) {
        let text_len = |example: &Example| example.text.len();
        shrinker.sweep(size, &text_len, &|example, at| cut(&mut example.text, at, size));
        for index in 0..shrinker.best.patterns.len() {
            let len = |example: &Example| example.patterns[index].len();
            shrinker.sweep(size, &len, &|example, at| cut(&mut example.patterns[index], at, size));
            shrinker.sweep(size, &len, &|Example { text, patterns, .. }, at| {
                let pattern = &mut patterns[index];
                let start = text.windows(pattern.len()).rposition(|window| window == pattern);
                cut(text, start.unwrap_or(0) + at, size.min(pattern.len() - at));
                cut(pattern, at, size);
            });
        }
    }
}

/// Halving sizes that start from at least `longest`, and end in 4, 3, 2 and 1.
fn falling_sizes(longest: usize) -> impl Iterator<Item = usize> {
    let next = |&size: &usize| (size > 1).then(|| if size > 4 { size / 2 } else { size - 1 });
    std::iter::successors(Some(longest.max(4).next_power_of_two()), next)
}
