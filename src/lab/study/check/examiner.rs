//! Where the examples are run: in a worker process, or on a thread of this one.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::slice::from_ref;
use std::sync::mpsc;
use std::time::Duration;

use anyhow::Result;

use super::examine::examine;
use crate::lab::competitor::Entry;
use crate::lab::measure::Outcome;
use crate::lab::measure::worker::{FirstFailure, Worker};
use crate::lab::registry::Registry;
use crate::lab::results::Status;
use crate::lab::study::batch;
use crate::lab::task::Example;

pub const SERVICE: &str = "check";
/// A hung thread cannot be stopped, so checking ends after this many.
const MAX_HUNG_THREADS: usize = 8;

/// Each example's failure, if it has one. The `Err` is a crash or a timeout of the whole batch.
type BatchOutcomes = Result<Vec<Option<Outcome>>, Outcome>;

pub fn serve(registry: &Registry) -> ! {
    batch::serve(registry, examine)
}

pub struct Examiner<'a> {
    pub entry: &'a Entry,
    worker: Option<Worker>,
    hung_threads: usize,
    /// Once a failure is confirmed, others of its kind need no second try.
    pub known_failure: FirstFailure,
}

impl<'a> Examiner<'a> {
    pub fn on_threads(entry: &'a Entry) -> Self {
        Self { entry, worker: None, hung_threads: 0, known_failure: None }
    }

    pub fn in_worker(entry: &'a Entry) -> Self {
        Self { worker: Some(Worker::new(SERVICE, entry, None)), ..Self::on_threads(entry) }
    }

    pub fn is_exhausted(&self) -> bool {
        self.hung_threads >= MAX_HUNG_THREADS
    }

    /// Enough, in an unoptimised build, to compare up to 64 symbols of every window. Any longer is a hang.
    pub fn time_limit<'e>(&self, examples: impl IntoIterator<Item = &'e Example>) -> Duration {
        let steps = |example: &Example| -> usize {
            example.patterns.iter().map(|pattern| example.n() * pattern.len().clamp(1, 64)).sum()
        };
        let steps: usize = examples.into_iter().map(steps).sum();
        let limit = Duration::from_secs(2) + Duration::from_nanos(500 * steps as u64);
        // An interpreter is slow to start and to run.
        limit * if self.entry.abilities.in_process { 1 } else { 5 }
    }

    fn batch(&mut self, examples: &[Example], time_limit: Duration) -> Result<BatchOutcomes> {
        if let Some(worker) = &mut self.worker {
            let known = self.known_failure.clone();
            return batch::apply(worker, self.entry, examples, time_limit, known);
        }
        let (entry, examples) = (self.entry.clone(), examples.to_vec());
        let (sender, receiver) = mpsc::channel();
        std::thread::spawn(move || {
            let all = || examples.iter().map(|one| examine(&entry, one)).collect::<Result<_>>();
            let _ = sender.send(catch_unwind(AssertUnwindSafe(all)));
        });
        Ok(match receiver.recv_timeout(time_limit) {
            Ok(Ok(verdicts)) => Ok(verdicts?),
            Ok(Err(panic)) => {
                let owned = panic.downcast_ref::<String>().map(String::as_str);
                let message = owned.or(panic.downcast_ref().copied()).unwrap_or("with no message");
                Err(Outcome::new(Status::Crashed, format!("panicked: {message}")))
            }
            Err(_) => {
                self.hung_threads += 1;
                Err(Outcome::new(Status::Timeout, ""))
            }
        })
    }

    /// How one example fails, if it does. Declining it is no failure.
    pub fn fault(&mut self, example: &Example) -> Result<Option<Outcome>> {
        let outcome = self.one(example, self.time_limit([example]))?;
        Ok(outcome.filter(|outcome| outcome.status != Status::Unsupported))
    }

    /// The outcome of each example, or `None` if it passes, up to the first crash or timeout. The `Err`
    /// is a crash on the whole batch that no example causes alone.
    pub fn each(&mut self, examples: &[Example]) -> Result<BatchOutcomes> {
        let failure = match (self.batch(examples, self.time_limit(examples))?, examples) {
            (Ok(outcomes), _) => return Ok(Ok(outcomes)),
            (Err(failure), [_]) => return Ok(Ok(vec![Some(failure)])),
            (Err(failure), _) => failure,
        };
        // Finds the example at fault, and stops there, as the later ones may all crash or hang too.
        let mut outcomes = Vec::new();
        for example in examples {
            let outcome = self.one(example, self.time_limit([example]))?;
            let is_culprit = outcome.as_ref().is_some_and(|own| own.status.is_fatal());
            outcomes.push(outcome);
            if is_culprit {
                return Ok(Ok(outcomes));
            }
        }
        Ok(if failure.status == Status::Crashed { Err(failure) } else { Ok(outcomes) })
    }

    /// The failure of one example alone, if it has one.
    pub fn one(&mut self, example: &Example, time_limit: Duration) -> Result<Option<Outcome>> {
        let verdicts = self.batch(from_ref(example), time_limit)?;
        Ok(verdicts.map_or_else(Some, |mut verdicts| verdicts.pop().flatten()))
    }
}
