//! The workers for one visit to a case: one for each plugin or program, and one for all the other
//! algorithms.

use std::time::{Duration, Instant};

use anyhow::Result;
use serde::de::DeserializeOwned;

use super::Experiment;
use super::cell::Cell;
use super::service::{self, Purpose, Request, Setup, Step};
use crate::lab::competitor::{Entry, Job};
use crate::lab::family::Case;
use crate::lab::measure::Outcome;
use crate::lab::measure::worker::Worker;
use crate::lab::results::statistics::MIN_SAMPLES;

/// What a request may take beyond the time of its passes.
const DEADLINE_SLACK: Duration = Duration::from_millis(500);

pub struct Workers<'a> {
    experiment: &'a Experiment,
    pub case: Case,
    purpose: Purpose,
    /// The one for all the algorithms in Rust.
    shared: Option<Worker>,
    /// That of the latest plugin or program, by its name. Each has one turn, so no other is kept.
    foreign: Option<(&'a str, Worker)>,
    /// The right counts, so that only one worker has to find them.
    counts: Option<Vec<i64>>,
    /// The time that starting the workers has taken, with their inputs.
    pub starting_time: Duration,
}

impl<'a> Workers<'a> {
    pub fn new(experiment: &'a Experiment, case: Case, purpose: Purpose) -> Self {
        let starting_time = Duration::ZERO;
        Self { experiment, case, purpose, shared: None, foreign: None, counts: None, starting_time }
    }

    /// The entry's worker, with the case loaded.
    fn of(&mut self, entry: &'a Entry) -> Result<&mut Worker> {
        if !entry.is_from_command_line() {
            let worker = self.shared.take().map_or_else(|| self.start(entry), Ok)?;
            return self.shared.insert(worker).wake();
        }
        let own = self.foreign.take().filter(|(name, _)| *name == entry.name);
        let worker = own.map_or_else(|| self.start(entry), |(_, worker)| Ok(worker))?;
        self.foreign.insert((&entry.name, worker)).1.wake()
    }

    fn start(&mut self, entry: &Entry) -> Result<Worker> {
        let Experiment { cache, memory_mb, .. } = *self.experiment;
        let answer = self.experiment.answer(&self.case);
        // A program inherits the limit, and many runtimes reserve far more than they use.
        let unlimited = (!entry.abilities.in_process).then_some(u64::MAX);
        let memory = memory_mb.map(|mb| mb.saturating_mul(1 << 20)).or(unlimited);
        let (case, job, counts) = (self.case.clone(), entry.job(answer), self.counts.clone());
        let setup = Setup { case, job, cache, memory, purpose: self.purpose, counts };
        let (load, started) = (serde_json::to_value(Request::Load(setup))?, Instant::now());
        let mut worker = Worker::new(service::NAME, entry, Some(load));
        worker.wake()?;
        self.starting_time += started.elapsed();
        if self.purpose == Purpose::Checking && job == Job::Count && self.counts.is_none() {
            self.counts = worker.ask(&Request::RightCounts, &mut None)?.ok();
        }
        Ok(worker)
    }

    /// Makes a request about the cell's algorithm. `None` if there is no reply, in which case the cell's
    /// outcome says why.
    pub fn ask<Reply: DeserializeOwned>(
        &mut self,
        cell: &mut Cell<'a>,
        step: Step,
    ) -> Result<Option<Reply>> {
        let reply = self.try_to_ask(cell, step)?;
        if let Err(outcome) = &reply {
            cell.fail(outcome.clone(), &self.case);
        }
        Ok(reply.ok())
    }

    /// The same, but a failure is only returned.
    pub fn try_to_ask<Reply: DeserializeOwned>(
        &mut self,
        cell: &mut Cell<'a>,
        step: Step,
    ) -> Result<Result<Reply, Outcome>> {
        let mut time_limit = Duration::from_millis(self.experiment.timeout_ms);
        if let Some(calibration) =
            cell.calibration.filter(|_| !matches!(step, Step::Examine { .. }))
        {
            time_limit += 4 * calibration.elapsed.max(calibration.pass_time()) + DEADLINE_SLACK;
        }
        if matches!(step, Step::TimeScrambled(_) | Step::TestCarryOver) {
            time_limit *= 10;
        }
        let (algorithm, patterns) = (cell.entry.name.clone(), cell.patterns);
        let request = Request::Measure { algorithm, patterns, step, time_limit };
        let asked = Instant::now();
        let worker = self.of(cell.entry)?;
        // Making a large input must not cost a cell the few samples that an interval needs.
        let charged_from = if cell.samples.len() < MIN_SAMPLES { Instant::now() } else { asked };
        let reply = worker.ask(&request, &mut cell.first_failure)?;
        cell.time_left = cell.time_left.saturating_sub(charged_from.elapsed());
        Ok(reply)
    }
}
