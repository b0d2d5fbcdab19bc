//! The runner's side of a worker. A request is repeated if the run was paused or the worker was killed
//! from outside, and once more to confirm a crash or a timeout.

use anyhow::{Result, anyhow};
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::Value;

use super::process::{Interference, Process, Variables};
use crate::lab::competitor::Entry;
use crate::lab::measure::Outcome;

/// After this many kills in a row, the cause is taken to be the algorithm, as when the system runs
/// out of memory.
const MAX_KILLS: usize = 8;
/// After this many pauses in one request, its result is accepted, so that a run that is often paused
/// still ends.
const MAX_PAUSES: usize = 20;

/// An algorithm's first crash or timeout on an input. Only a second one confirms it.
pub type FirstFailure = Option<Outcome>;

/// A worker, whose process is started when it is needed and again whenever it has ended.
pub struct Worker {
    service: &'static str,
    entry: Entry,
    /// The request that each new process gets first.
    setup: Option<Value>,
    variables: Variables,
    process: Option<Process>,
}

impl Worker {
    /// `service` names the kind of requests that it will get. Its process is started with the arguments
    /// that it needs to run `entry`.
    pub fn new(service: &'static str, entry: &Entry, setup: Option<Value>) -> Self {
        Self { service, entry: entry.clone(), setup, variables: &[], process: None }
    }

    pub fn with_variables(self, variables: Variables) -> Self {
        Self { variables, ..self }
    }

    /// The next request gets a new process.
    pub fn end_process(&mut self) {
        self.process = None;
    }

    /// Starts it unless it is running, so that the next request takes only its own time.
    pub fn wake(&mut self) -> Result<&mut Self> {
        self.process = Some(self.take_process()?);
        Ok(self)
    }

    /// The reply, or the outcome that came in its place. The outer error is not the algorithm's fault.
    pub fn ask<Reply: DeserializeOwned>(
        &mut self,
        request: &impl Serialize,
        first_failure: &mut FirstFailure,
    ) -> Result<Result<Reply, Outcome>> {
        Ok(match self.exchange(&serde_json::to_string(request)?, first_failure)? {
            Ok(reply) => Ok(serde_json::from_value(reply)?),
            Err(outcome) => Err(outcome),
        })
    }

    fn exchange(
        &mut self,
        request: &str,
        first_failure: &mut FirstFailure,
    ) -> Result<Result<Value, Outcome>> {
        let (mut kills, mut pauses) = (0, 0);
        loop {
            let mut process = self.take_process()?;
            let (reply, interference) = process.ask(request)?;
            let failure = (reply.as_ref().err()).filter(|outcome| outcome.status.is_fatal());
            self.process = failure.is_none().then_some(process);
            match (interference, failure) {
                (Some(Interference::Paused), _) if pauses < MAX_PAUSES => pauses += 1,
                (Some(Interference::Killed), _) if kills < MAX_KILLS => kills += 1,
                (_, Some(failure)) if first_failure.is_none() => {
                    *first_failure = Some(failure.clone());
                }
                _ => return Ok(reply),
            }
        }
    }

    fn take_process(&mut self) -> Result<Process> {
        if let Some(process) = self.process.take() {
            return Ok(process);
        }
        let Some(setup) = &self.setup else {
            return Process::spawn(self.service, &self.entry, self.variables);
        };
        let mut bare = Self::new(self.service, &self.entry, None).with_variables(self.variables);
        let reply = bare.exchange(&setup.to_string(), &mut None)?;
        reply.map_err(|outcome| anyhow!("cannot make the input: the worker {outcome}"))?;
        bare.take_process()
    }
}
