//! The workers for one case: one for each plugin or program, and one for all the other algorithms.

use anyhow::{Result, anyhow};

use super::Experiment;
use super::service::{self, Request, Setup};
use crate::lab::competitor::{Entry, Job};
use crate::lab::family::Case;
use crate::lab::measure::limits::PHYSICAL_MEMORY;
use crate::lab::measure::worker::Worker;

/// What the workers that run at one time may hold in all, in bytes.
const MAX_MEMORY: u64 = 4 << 30;
/// The most plugins' and programs' workers that run at one time. Each takes three of the runner's open
/// files.
const MAX_RUNNING: u64 = 64;

pub struct Workers<'a> {
    experiment: &'a Experiment,
    case: &'a Case,
    /// The one for all the algorithms in Rust.
    shared: Option<Worker>,
    /// Those of plugins and programs, oldest first.
    foreign: Vec<(&'a str, Worker)>,
    /// The right counts, so that only one worker has to find them.
    counts: Option<Vec<i64>>,
}

impl<'a> Workers<'a> {
    pub fn new(experiment: &'a Experiment, case: &'a Case) -> Self {
        Self { experiment, case, shared: None, foreign: Vec::new(), counts: None }
    }

    /// The entry's worker, with the case loaded.
    pub fn of(&mut self, entry: &'a Entry) -> Result<&mut Worker> {
        if !entry.is_from_command_line() {
            let worker = self.shared.take().map_or_else(|| self.start(entry), Ok)?;
            return self.shared.insert(worker).wake();
        }
        if let Some(index) = self.foreign.iter().position(|(name, _)| *name == entry.name) {
            return self.foreign[index].1.wake();
        }
        // The algorithms take their turns in a random order, so ending the newest worker is as good as
        // ending any other.
        self.foreign.truncate(self.most_foreign() - 1);
        let (worker, index) = (self.start(entry)?, self.foreign.len());
        self.foreign.push((&entry.name, worker));
        self.foreign[index].1.wake()
    }

    fn most_foreign(&self) -> usize {
        let memory = PHYSICAL_MEMORY.map_or(MAX_MEMORY, |bytes| MAX_MEMORY.min(bytes / 4));
        // A worker holds the text, its plugin's copy of that, and perhaps a third copy in an input with
        // fewer patterns.
        let each = 3 * self.case.sizes["n"] as u64 + (16 << 20);
        (memory / each).clamp(1, MAX_RUNNING) as usize
    }

    fn start(&mut self, entry: &Entry) -> Result<Worker> {
        let Experiment { answer, cache, memory_mb, .. } = *self.experiment;
        // A program inherits the limit, and many runtimes reserve far more than they use.
        let unlimited = (!entry.abilities.in_process).then_some(u64::MAX);
        let memory = memory_mb.map(|mb| mb.saturating_mul(1 << 20)).or(unlimited);
        let (case, job, counts) = (self.case.clone(), entry.job(answer), self.counts.clone());
        let load = serde_json::to_value(Request::Load(Setup { case, job, cache, memory, counts }))?;
        let mut worker = Worker::new(service::NAME, entry, Some(load));
        if job == Job::Count && self.counts.is_none() {
            self.counts = worker.ask(&Request::RightCounts, &mut None)?.ok();
        }
        Ok(worker)
    }
}

/// Fails if foreign code cannot run at all.
pub fn try_to_open(entry: &Entry) -> Result<()> {
    let request = Request::Open(entry.name.clone());
    let opened = Worker::new(service::NAME, entry, None).ask::<()>(&request, &mut None)?;
    opened.map_err(|outcome| anyhow!("while being loaded, it {outcome}"))
}
