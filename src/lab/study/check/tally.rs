//! Running an algorithm on the examples, going on after a failure, and collecting the results.

use std::collections::{BTreeSet, VecDeque};
use std::time::Instant;

use anyhow::Result;

use super::pace::Pace;
use super::shrink::{Counterexample, shrink};
use super::survey::Survey;
use super::{CheckError, Examiner, Passed, Verdict, is_valid};
use crate::lab::competitor::Entry;
use crate::lab::measure::Outcome;
use crate::lab::random::Random;
use crate::lab::report::units::whole;
use crate::lab::results::Status;
use crate::lab::sorting::sort_by_key;
use crate::lab::task::{Example, Task};

/// A pattern length that caused a crash or a hang is not tried again. After this many such failures, only
/// patterns shorter than all of those are tried. A hang takes seconds, so it counts as half this many.
const MAX_FATAL_LENGTHS: usize = 8;
/// A failure on a pattern longer than this may come from a limit on the length, which bisection finds.
const LONG: usize = 256;
/// The verdict says "right up to m = …" only if that length is over this.
const SHORT: usize = 8;
/// An algorithm that declines most of the suite is offered each length up to this.
const OFFERED_LENGTHS: usize = 300;
/// How many of the lengths that it takes then get more examples, and how many each of them gets.
const TAKEN_LENGTHS: (usize, usize) = (12, 400);

/// An algorithm that declines most of the suite.
#[derive(Clone, Copy, Debug)]
pub struct Narrow {
    pub declined_percent: usize,
    /// The least and the greatest of the offered lengths that it takes.
    pub lengths: Option<(usize, usize)>,
}

pub struct Tally<'a> {
    examiner: Examiner<'a>,
    /// Only a plugin has one.
    survey: Option<Survey<'a>>,
    /// The task whose examples of each length are tried.
    main_task: &'static Task,
    max_m: Option<usize>,
    passed: Passed,
    /// The smallest failure of each status.
    failures: Vec<Counterexample>,
    /// A crash that no example causes alone.
    crash_in_series: Option<Outcome>,
    fatal_lengths: BTreeSet<usize>,
    fatal_weight: usize,
    /// The greatest length of a pattern that it got right.
    longest_right: usize,
    pace: Pace,
}

impl<'a> Tally<'a> {
    pub fn new(examiner: Examiner<'a>, main_task: &'static Task, max_m: Option<usize>) -> Self {
        let (passed, failures, fatal_lengths) = Default::default();
        Self {
            survey: examiner.entry.is_plugin().then(|| Survey::of(examiner.entry)),
            examiner,
            main_task,
            max_m,
            passed,
            failures,
            crash_in_series: None,
            fatal_lengths,
            fatal_weight: 0,
            longest_right: 0,
            pace: Pace::new(),
        }
    }

    pub fn wants(&self, example: &Example) -> bool {
        let m = example.m();
        let is_given_up =
            self.fatal_weight >= MAX_FATAL_LENGTHS && self.fatal_lengths.first() < Some(&m);
        m <= self.max_m.unwrap_or(usize::MAX) && !(self.fatal_lengths.contains(&m) || is_given_up)
    }

    pub fn run(&mut self, examples: Vec<Example>) -> Result<()> {
        let (entry, mut is_thinned) = (self.examiner.entry, false);
        let mut waiting = VecDeque::from(examples);
        while !waiting.is_empty() && self.crash_in_series.is_none() {
            if self.examiner.is_exhausted() {
                anyhow::ensure!(
                    !self.failures.is_empty(),
                    "{} is too slow to check",
                    self.examiner.entry.name
                );
                self.longest_right = 0;
                break;
            }
            if let Some(affordable) = self.pace.affordable(entry).filter(|_| !is_thinned) {
                let (all, random) = (waiting.len(), &mut Random::new(0, "share"));
                waiting.retain(|_| random.below(all) < affordable);
                self.passed.was_thinned |= waiting.len() < all;
                is_thinned = true;
            }
            let (mut batch, started) = (self.next_batch(&mut waiting), Instant::now());
            match self.examiner.each(&batch)? {
                Ok(outcomes) => {
                    if batch.iter().zip(&outcomes).any(was_searched) {
                        self.pace.note(entry, started.elapsed());
                    }
                    for untried in batch.drain(outcomes.len()..).rev() {
                        waiting.push_front(untried);
                    }
                    self.survey(&batch, &outcomes)?;
                    for (example, outcome) in batch.into_iter().zip(outcomes) {
                        self.take(example, outcome)?;
                    }
                }
                Err(crash) => self.crash_in_series = Some(crash),
            }
        }
        Ok(())
    }

    fn next_batch(&self, waiting: &mut VecDeque<Example>) -> Vec<Example> {
        let (mut batch, mut size) = (Vec::new(), 0);
        while size < self.pace.batch_symbols
            && let Some(mut example) = waiting.pop_front()
        {
            self.passed.memory.spare_memory(self.examiner.entry, &mut example);
            if self.wants(&example) {
                size += example.size();
                batch.push(example);
            }
        }
        batch
    }

    fn survey(&mut self, batch: &[Example], outcomes: &[Option<Outcome>]) -> Result<()> {
        let Some(survey) = &mut self.survey else { return Ok(()) };
        let right = batch.iter().zip(outcomes).filter(|(_, failure)| failure.is_none());
        let right = Vec::from_iter(right.map(|(example, _)| example));
        survey.take(&right, self.examiner.time_limit(batch))?;
        self.passed.memory = survey.findings;
        Ok(())
    }

    fn take(&mut self, example: Example, outcome: Option<Outcome>) -> Result<()> {
        let m = example.m();
        let failure = match outcome {
            None => {
                self.passed.searches += example.searches();
                self.longest_right = self.longest_right.max(m);
                return Ok(());
            }
            Some(Outcome { status: Status::Unsupported, .. }) => {
                self.passed.declined += example.searches();
                return Ok(());
            }
            Some(failure) => failure,
        };
        if failure.status != Status::Wrong {
            self.fatal_lengths.insert(m);
            self.fatal_weight +=
                if failure.status == Status::Timeout { MAX_FATAL_LENGTHS / 2 } else { 1 };
        }
        let is_as_small = |known: &Counterexample| {
            known.outcome.status == failure.status && known.example.m() <= m
        };
        if self.failures.iter().any(is_as_small) {
            return Ok(());
        }
        let smallest = match self.length_limit(example.task, m, failure.status)? {
            Some(limit) => limit,
            None => shrink(example, failure, &mut self.examiner)?,
        };
        self.failures.retain(|known| known.outcome.status != smallest.outcome.status);
        self.failures.push(smallest);
        Ok(())
    }

    /// If the simplest examples fail at `m` but pass at [`LONG`], bisects for the length at which they
    /// start to fail, and returns the example of that length.
    fn length_limit(
        &mut self,
        task: &'static Task,
        m: usize,
        status: Status,
    ) -> Result<Option<Counterexample>> {
        let entry = self.examiner.entry;
        let mut failure_at = |m: usize| -> Result<Option<Counterexample>> {
            for example in of_length(task, m, 2, entry) {
                if let Some(outcome) = self.examiner.fault(&example)? {
                    return Ok(Some(Counterexample { example, outcome, is_minimal: true }));
                }
            }
            Ok(None)
        };
        if m <= LONG || status == Status::Timeout || failure_at(LONG)?.is_some() {
            return Ok(None);
        }
        let (mut right, mut wrong, mut shortest) = (LONG, m, failure_at(m)?);
        while shortest.is_some() && right + 1 < wrong {
            match failure_at(right.midpoint(wrong))? {
                None => right = right.midpoint(wrong),
                failure => (wrong, shortest) = (right.midpoint(wrong), failure),
            }
        }
        if shortest.is_some() {
            self.longest_right = self.longest_right.max(right);
        }
        Ok(shortest.filter(|shortest| shortest.outcome.status == status))
    }

    /// If the algorithm declined most searches, finds the pattern lengths that it takes, and tests it
    /// more on those. Passing only a few searches would show little.
    pub fn try_the_lengths_it_takes(&mut self) -> Result<()> {
        let Passed { searches, declined, .. } = self.passed;
        if declined <= searches {
            return Ok(());
        }
        let (task, entry, mut taken) = (self.main_task, self.examiner.entry, Vec::new());
        for m in (1..=OFFERED_LENGTHS).chain([512, 1024, 2048, 4096]) {
            let before = self.passed.searches;
            self.run(of_length(task, m, 2, entry))?;
            taken.extend((self.passed.searches > before).then_some(m));
        }
        let (lengths, examples) = TAKEN_LENGTHS;
        let examples = if entry.abilities.in_process { examples } else { examples / 10 };
        for &m in taken.iter().step_by(taken.len().div_ceil(lengths).max(1)) {
            self.run(of_length(task, m, examples.min(100_000 / m), entry))?;
        }
        let lengths = taken.first().copied().zip(taken.last().copied());
        self.passed.narrow =
            Some(Narrow { declined_percent: 100 * declined / (declined + searches), lengths });
        Ok(())
    }

    pub fn verdict(mut self) -> Verdict {
        sort_by_key(&mut self.failures, |failure| failure.example.size());
        let shortest = self.failures.iter().map(|failure| failure.example.m()).min();
        let mut errors = Vec::new();
        for (index, failure) in self.failures.iter().enumerate() {
            let mut error = failure.explain(self.examiner.entry)?;
            for (name, _) in error.files.iter_mut().filter(|_| index > 0) {
                *name = format!("{}/{name}", failure.outcome.status);
            }
            errors.push(error);
        }
        let is_whole = self.crash_in_series.is_none();
        errors.extend(self.crash_in_series.map(|crash| {
            CheckError::other(format!(
                "crashed on a series of inputs, but on none alone: {}",
                crash.note
            ))
        }));
        let memory = self.passed.memory;
        let remarks = memory.sentences().join(", and ");
        if errors.is_empty() && memory.has_fault(self.examiner.entry) {
            return Ok(Err(CheckError::other(format!("its answers are right, but it {remarks}"))));
        } else if !errors.is_empty() && !remarks.is_empty() {
            errors.push(CheckError::other(format!("it {remarks}")));
        }
        let joined = errors.into_iter().reduce(|all, next| CheckError {
            message: format!("{}\n  and also {}", all.message, next.message),
            wrong_answer: all.wrong_answer && next.wrong_answer,
            files: [all.files, next.files].concat(),
        });
        let Some(mut error) = joined else {
            let nothing =
                || CheckError::other("declined every pattern, so nothing was shown".into());
            return Ok((self.passed.searches > 0).then_some(self.passed).ok_or_else(nothing));
        };
        let right = shortest.map_or(0, |m| m.saturating_sub(1).min(self.longest_right));
        if is_whole && right > SHORT {
            error.message =
                format!("right up to m = {}; beyond that, {}", whole(right as u64), error.message);
        }
        Ok(Err(error))
    }
}

fn was_searched((example, failure): (&Example, &Option<Outcome>)) -> bool {
    example.searches() > 0 && failure.as_ref().is_none_or(|own| own.status == Status::Wrong)
}

fn of_length(task: &'static Task, m: usize, count: usize, entry: &Entry) -> Vec<Example> {
    let examples = (task.examples.of_length)(task, m).take(count);
    examples.filter(|example| is_valid(example, entry)).collect()
}
