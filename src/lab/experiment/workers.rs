//! The workers for one case: one for each plugin or program, and one for all the other algorithms.

use std::collections::HashMap;
use std::collections::hash_map::Entry::{Occupied, Vacant};
use std::ffi::OsString;

use anyhow::{Result, anyhow};

use super::Experiment;
use super::service::{self, Request, Setup};
use crate::lab::competitor::{Entry, Job};
use crate::lab::family::Case;
use crate::lab::measure::limits::physical_memory;
use crate::lab::measure::worker::Worker;

/// What the workers that run at one time may hold in all, in bytes.
const MAX_MEMORY: u64 = 4 << 30;
/// The most plugins' and programs' workers that run at one time. Each takes three of the runner's open
/// files.
const MAX_RUNNING: u64 = 64;

pub struct Workers<'a> {
    experiment: &'a Experiment,
    case: &'a Case,
    all: HashMap<&'a [OsString], Worker>,
    /// The foreign competitors' workers that have a process, oldest first.
    running: Vec<&'a [OsString]>,
    most_running: usize,
    /// The right counts, so that only one worker has to find them.
    counts: Option<Vec<i64>>,
}

impl<'a> Workers<'a> {
    pub fn new(experiment: &'a Experiment, case: &'a Case) -> Self {
        let memory = physical_memory().map_or(MAX_MEMORY, |bytes| MAX_MEMORY.min(bytes / 4));
        // A worker holds the text, its plugin's copy of that, and perhaps a third copy in an input with
        // fewer patterns.
        let each = 3 * case.sizes["n"] as u64 + (16 << 20);
        let most_running = (memory / each).clamp(1, MAX_RUNNING) as usize;
        Self {
            experiment,
            case,
            all: HashMap::new(),
            running: Vec::new(),
            most_running,
            counts: None,
        }
    }

    /// The entry's worker, with the case loaded.
    pub fn of(&mut self, entry: &'a Entry) -> Result<&mut Worker> {
        let key = entry.worker_arguments();
        if entry.is_from_command_line() && !self.running.contains(&key) {
            // The algorithms take their turns in a random order, so stopping the newest worker is as
            // good as stopping any other.
            if self.running.len() == self.most_running {
                self.running.pop().and_then(|newest| self.all.get_mut(newest)).map(Worker::stop);
            }
            self.running.push(key);
        }
        let setup = self.setup(entry);
        let lacks_counts = setup.job == Job::Count && self.counts.is_none();
        let worker = match self.all.entry(key) {
            Occupied(known) => known.into_mut(),
            Vacant(place) => {
                let load = serde_json::to_value(Request::Load(Setup {
                    counts: self.counts.clone(),
                    ..setup
                }))?;
                place.insert(Worker::new(service::NAME, entry, Some(load)))
            }
        };
        worker.wake()?;
        if lacks_counts {
            self.counts = worker.ask(&Request::RightCounts, &mut None)?.unwrap_or_default();
        }
        Ok(worker)
    }

    fn setup(&self, entry: &Entry) -> Setup {
        let Experiment { answer, cache, memory_mb, .. } = *self.experiment;
        // A program inherits the limit, and many runtimes reserve far more than they use.
        let unlimited = (!entry.abilities.in_process).then_some(u64::MAX);
        let memory = memory_mb.map(|mb| mb.saturating_mul(1 << 20)).or(unlimited);
        Setup { case: self.case.clone(), job: entry.job(answer), cache, memory, counts: None }
    }
}

/// Fails if foreign code cannot run at all.
pub fn try_to_open(entry: &Entry) -> Result<()> {
    let request = Request::Open { algorithm: entry.name.clone() };
    let opened = Worker::new(service::NAME, entry, None).ask::<()>(&request, &mut None)?;
    opened.map_err(|outcome| anyhow!("while being loaded, it {outcome}"))
}
