//! Applying a function to one algorithm and many inputs, in a worker process.

use std::time::Duration;

use anyhow::Result;
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::lab::competitor::Entry;
use crate::lab::measure::Outcome;
use crate::lab::measure::limits::limit_memory;
use crate::lab::measure::worker::{self, FirstFailure, Worker};
use crate::lab::registry::Registry;

/// The worker's side: replies to each batch of inputs with the result of `apply` on each.
pub fn serve<Request: DeserializeOwned, Output: Serialize>(
    registry: &Registry,
    apply: impl Fn(&Entry, &Request) -> Result<Output>,
) -> ! {
    worker::serve(|(algorithm, inputs, time_limit): (String, Vec<Request>, Duration)| {
        let entry = registry.get(&algorithm)?;
        if !entry.abilities.in_process {
            // A program inherits the limit, and many runtimes reserve far more than they use.
            limit_memory(u64::MAX);
        }
        worker::set_deadline(Some(time_limit));
        let outputs: Result<Vec<Output>> = inputs.iter().map(|one| apply(&entry, one)).collect();
        Ok(serde_json::to_value(outputs?)?)
    })
}

/// The runner's side. `time_limit` is for all the inputs together.
pub fn apply<Output: DeserializeOwned>(
    worker: &mut Worker,
    entry: &Entry,
    inputs: &[impl Serialize],
    time_limit: Duration,
    mut first_failure: FirstFailure,
) -> Result<Result<Vec<Output>, Outcome>> {
    worker.ask(&(&entry.name, inputs, time_limit), &mut first_failure)
}
