//! Making a failing example as small as it can be while it fails in the same way.

use std::slice::from_ref;
use std::time::{Duration, Instant};

use anyhow::Result;

use super::{CheckError, Examiner, Example, time_limit};
use crate::lab::competitor::Entry;
use crate::lab::formats::one_line;
use crate::lab::measure::{Answer, Outcome, Trial};
use crate::lab::results::Status;

const TIME_LIMIT: Duration = Duration::from_secs(15);

pub struct Counterexample<E> {
    pub example: E,
    pub outcome: Outcome,
    /// No step that was tried makes it smaller.
    pub is_minimal: bool,
}

impl<E: Example> Counterexample<E> {
    pub fn explain(&self, entry: &Entry) -> Result<CheckError> {
        let Self { example, outcome, is_minimal } = self;
        let input = example.input();
        let trial = Trial::new(entry, example.task(), &*input)?;
        let in_its_place = if outcome.status == Status::Crashed { "a crash" } else { "no answer" };
        let mut lines = [vec![one_line(&outcome.to_string())], example.show()].concat();
        lines.push(format!("  expected: {}", Answer::right(trial).show(trial)));
        lines.push(format!("  actual:   {}", outcome.answer.as_deref().unwrap_or(in_its_place)));
        if !is_minimal {
            lines.push("  shrinking stopped early, so a smaller input may fail too".into());
        }
        let mut error = CheckError::of(outcome, lines.join("\n"));
        for (name, write) in input.files().into_iter().chain([input.answer_file()]) {
            let mut contents = Vec::new();
            write(&mut contents)?;
            let is_judge_input = matches!(&*name, "snake.in" | "queue.in");
            error.files.push((if is_judge_input { "input.txt".into() } else { name }, contents));
        }
        Ok(error)
    }
}

pub struct Shrinker<'a, 'e, E> {
    pub best: E,
    outcome: Outcome,
    examiner: &'a mut Examiner<'e, E>,
    deadline: Instant,
}

pub fn shrink<E: Example>(
    example: E,
    outcome: Outcome,
    examiner: &mut Examiner<E>,
) -> Result<Counterexample<E>> {
    let entry = examiner.entry;
    examiner.known_failure = Some(outcome.clone());
    let deadline = Instant::now() + TIME_LIMIT * if entry.abilities.in_process { 1 } else { 4 };
    let mut shrinker =
        Shrinker { best: example.clone(), outcome: outcome.clone(), examiner, deadline };
    loop {
        let before = shrinker.best.clone();
        E::shrink_once(&mut shrinker)?;
        if shrinker.best == before {
            break;
        }
    }
    let is_minimal = shrinker.can_go_on();
    let best = Counterexample { example: shrinker.best, outcome: shrinker.outcome, is_minimal };
    // While shrinking, each example had a tenth of the time limit. The last is confirmed with all of it.
    if outcome.status != Status::Wrong && !examiner.is_exhausted() {
        let again = examiner.one(&best.example, time_limit(from_ref(&best.example), entry))?;
        if again.is_none_or(|again| again.status != outcome.status) {
            return Ok(Counterexample { example, outcome, is_minimal: false });
        }
    }
    Ok(best)
}

impl<E: Example> Shrinker<'_, '_, E> {
    fn can_go_on(&self) -> bool {
        Instant::now() < self.deadline && !self.examiner.is_exhausted()
    }

    /// Keeps the edit if the example still fails.
    pub fn try_edit(&mut self, edit: impl FnOnce(&mut E)) -> Result<bool> {
        if !self.can_go_on() {
            return Ok(false);
        }
        let (mut example, entry) = (self.best.clone(), self.examiner.entry);
        edit(&mut example);
        if example == self.best || !example.is_valid(entry) {
            return Ok(false);
        }
        let outcome = self.examiner.one(&example, time_limit(from_ref(&example), entry) / 10)?;
        let Some(outcome) = outcome.filter(|outcome| outcome.status == self.outcome.status) else {
            return Ok(false);
        };
        (self.best, self.outcome) = (example, outcome);
        Ok(true)
    }

    /// Tries an edit that takes out `size` items, at each place up to `len`.
    pub fn sweep(
        &mut self,
        size: usize,
        len: impl Fn(&E) -> usize,
        edit: impl Fn(&mut E, usize),
    ) -> Result<()> {
        let mut at = 0;
        while at < len(&self.best) {
            if !self.try_edit(|example| edit(example, at))? {
                at += if size > 4 { size } else { 1 };
            }
        }
        Ok(())
    }
}

/// Halving sizes that start from at least `longest`, and end in 4, 3, 2 and 1.
pub fn falling_sizes(longest: usize) -> impl Iterator<Item = usize> {
    let next =
        |&size: &usize| Some(if size > 4 { size / 2 } else { size - 1 }).filter(|&size| size > 0);
    std::iter::successors(Some(longest.max(4).next_power_of_two()), next)
}

pub fn cut<T>(items: &mut Vec<T>, at: usize, size: usize) {
    items.drain(at.min(items.len())..(at + size).min(items.len()));
}
