//! Applying a function to one algorithm and many inputs, in a worker process.

use std::time::Duration;

use anyhow::Result;
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::lab::competitor::Entry;
use crate::lab::competitor::plugin::memory::allocated;
use crate::lab::measure::Outcome;
use crate::lab::measure::limits::limit_memory;
use crate::lab::measure::worker::{self, FirstFailure, Worker};
use crate::lab::registry::Registry;

/// A worker that keeps this much between two inputs has a plugin that leaks. It is replaced, so that the
/// plugin's answers can still be judged.
const MAX_KEPT_BYTES: u32 = 256 << 20;

/// The worker's side: replies to each batch of inputs with the result of `apply` on each, and with whether
/// the worker is spent. If it is, results may be missing at the end.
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
        let (mut outputs, mut is_spent) = (Vec::new(), false);
        for input in &inputs {
            outputs.push(apply(&entry, input)?);
            is_spent = entry.is_plugin() && allocated() > Some(MAX_KEPT_BYTES);
            if is_spent {
                break;
            }
        }
        Ok(serde_json::to_value((outputs, is_spent))?)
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
    let mut all = Vec::new();
    while all.len() < inputs.len() {
        let request = (&entry.name, &inputs[all.len()..], time_limit);
        let (outputs, is_spent): (Vec<Output>, bool) =
            match worker.ask(&request, &mut first_failure)? {
                Ok(reply) => reply,
                Err(failure) => return Ok(Err(failure)),
            };
        all.extend(outputs);
        if is_spent {
            worker.end_process();
        }
    }
    Ok(Ok(all))
}
