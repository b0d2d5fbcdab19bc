//! What a worker does for the runner. It holds one case's input, and takes its algorithms in turn.

use std::ffi::OsString;
use std::time::Duration;

use anyhow::Result;
use serde::{Deserialize, Serialize};
use serde_json::{Value, to_value};

use crate::lab::competitor::plugin::{self, Description};
use crate::lab::competitor::{Entry, Job, Repeats};
use crate::lab::family::{Case, Unmeasurable};
use crate::lab::heap;
use crate::lab::measure::cache::Cache;
use crate::lab::measure::carry_over::carries_work_over;
use crate::lab::measure::sample::{Before, Sample, Sampling, sample};
use crate::lab::measure::worker::{self, set_deadline};
use crate::lab::measure::{Answer, Outcome, Trial, clock, layout, limits, metric, sequence};
use crate::lab::registry::Registry;
use crate::lab::results::Status;
use crate::lab::task::Input;

pub const NAME: &str = "experiment";

/// The most matches in a case that can be checked one by one.
const MAX_MATCHES: usize = 1 << 28;

#[derive(Serialize, Deserialize)]
pub enum Request {
    /// Loads a plugin, with the options for its index, and replies with its [`Description`].
    Describe(OsString, Option<String>),
    Load(Setup),
    /// Replies with the right count for each pattern.
    RightCounts,
    Measure {
        algorithm: String,
        /// Takes only this many of the patterns, evenly spaced.
        patterns: Option<usize>,
        step: Step,
        time_limit: Duration,
    },
}

#[derive(Serialize, Deserialize)]
pub struct Setup {
    pub case: Case,
    pub job: Job,
    pub cache: Cache,
    /// The memory limit in bytes. `None` stands for `default_memory`.
    pub memory: Option<u64>,
    pub purpose: Purpose,
    /// The right counts, if another worker has already found them.
    pub counts: Option<Vec<i64>>,
}

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub enum Purpose {
    /// The worker finds the right answer, to examine algorithms.
    Checking,
    /// A checksum stands for the right answer.
    Timing,
}

#[derive(Serialize, Deserialize)]
pub enum Step {
    /// Replies with an [`Outcome`] and a [`Calibration`].
    /// The metrics are left out if the checked run takes longer than `metrics_up_to`.
    Examine { metrics_up_to: Duration },
    /// Replies with a [`Sample`].
    Sample(Sampling),
    /// Replies with the nanoseconds that a scrambled branch predictor adds.
    TimeScrambled(Repeats),
    /// Replies whether a plugin keeps work from one call for the next. It spoils the process.
    TestCarryOver,
}

/// What the runner needs to know to sample an algorithm.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Calibration {
    pub repeats: Repeats,
    /// Every later pass must give the checksum of this one.
    pub first: Sample,
    /// The checked run's time plus an allowance for evicting the cache. Later deadlines are based on
    /// it.
    pub elapsed: Duration,
    pub has_metrics: bool,
}

impl Calibration {
    pub fn pass_time(&self) -> Duration {
        self.first.pass.elapsed.max(Duration::from_nanos(1))
    }

    /// One pass, with its warm-up in a new process.
    pub fn least_sample_time(&self) -> Duration {
        let preparing = Duration::from_nanos(self.first.pass.prepare_ns.unwrap_or(0.0) as u64);
        let pass = self.pass_time();
        pass + if pass < clock::LONG_PASS { pass } else { preparing }
    }
}

struct Loaded {
    setup: Setup,
    input: Box<dyn Input>,
    right: Answer,
}

pub fn serve(registry: &Registry) -> ! {
    // The error is why no algorithm can be measured.
    let mut loaded: Result<Loaded, Outcome> = Err(skipped("no case is loaded".into()));
    worker::serve(|request: Request| {
        match request {
            Request::Describe(library, options) => {
                set_deadline(Some(Duration::from_secs(30)));
                let entry = plugin::load("", library.as_ref(), options.as_deref())?;
                return Ok(to_value(Description::of(&entry))?);
            }
            Request::Load(setup) => match Loaded::new(registry, setup) {
                Ok(case) => loaded = Ok(case),
                Err(error) => loaded = Err(skipped(error.downcast::<Unmeasurable>()?.0)),
            },
            Request::RightCounts => {
                return Ok(loaded.as_ref().map_err(Outcome::clone)?.right.counts.clone().into());
            }
            Request::Measure { algorithm, patterns, step, time_limit } => {
                let loaded = loaded.as_ref().map_err(Outcome::clone)?;
                return loaded.measure(&registry.get(&algorithm)?, patterns, step, time_limit);
            }
        }
        Ok(Value::Null)
    })
}

fn skipped(cause: String) -> Outcome {
    Outcome::new(Status::Skipped, cause)
}

impl Loaded {
    fn new(registry: &Registry, mut setup: Setup) -> Result<Self> {
        limits::limit_memory(u64::MAX);
        layout::scatter_heap();
        let input = registry.generate(&setup.case)?;
        let too_many = format!(
            "the case has more than {MAX_MATCHES} matches, too many to check one by one; \
             `answer: Count` has no such limit"
        );
        let right = match setup.job {
            _ if setup.purpose == Purpose::Timing => Answer::of_counts(Vec::new()),
            Job::Count => {
                Answer::of_counts(setup.counts.take().unwrap_or_else(|| input.right_counts()))
            }
            Job::Positions => {
                Answer::of_matches(input.right_matches(MAX_MATCHES).ok_or(Unmeasurable(too_many))?)
            }
        };
        limits::limit_memory(
            setup.memory.unwrap_or(default_memory(&setup.case, right.matches.len())),
        );
        Ok(Self { setup, input, right })
    }

    fn measure(
        &self,
        entry: &Entry,
        patterns: Option<usize>,
        step: Step,
        time_limit: Duration,
    ) -> Result<Value> {
        let Setup { ref case, job, cache, .. } = self.setup;
        let competitor = entry.on(case.task)?;
        competitor.keep_texts(&*self.input);
        let spaced =
            |some: usize| (0..some).map(move |i| (2 * i + 1) * case.patterns() / (2 * some));
        let numbers = patterns.map(|some| Vec::from_iter(spaced(some)));
        let fewer = numbers.as_ref().and_then(|numbers| self.input.with_patterns(numbers));
        let input = fewer.as_deref().unwrap_or(&*self.input);
        let trial = Trial { entry, competitor, input, job, cache };
        Ok(match step {
            Step::Examine { metrics_up_to } => {
                let of_fewer = numbers.map(|numbers| self.right.with_patterns(&numbers));
                let (right, mut has_metrics) = (of_fewer.as_ref().unwrap_or(&self.right), false);
                let metrics = |checked_in: Duration| {
                    has_metrics = checked_in < metrics_up_to;
                    if has_metrics { metric::ALL } else { &[] }
                };
                let (outcome, elapsed) =
                    sequence::examine(trial, right, metrics, Some(time_limit))?;
                let (checksum, before) = (right.checksum(), Before::now());
                let (repeats, pass) = clock::calibrate(trial)?;
                let first = Sample::of(trial, pass, before, Some(checksum))?;
                to_value((outcome, Calibration { repeats, first, elapsed, has_metrics }))?
            }
            Step::Sample(sampling) => {
                set_deadline(Some(time_limit + sampling.longest()));
                to_value(layout::elsewhere(|| sample(trial, sampling))?)?
            }
            Step::TimeScrambled(repeats) => {
                set_deadline(Some(time_limit));
                clock::unlearned_search_ns(trial, repeats)?.into()
            }
            Step::TestCarryOver => {
                set_deadline(Some(time_limit));
                carries_work_over(trial)?.into()
            }
        })
    }
}

/// A limit that is enough for any correct algorithm, so that only one that allocates without end
/// reaches it.
fn default_memory(case: &Case, matches: usize) -> u64 {
    let [n, m, patterns] = case.main_sizes().map(|size| size as u64);
    let ample = (2 << 30) + 256 * n + patterns * ((128 << 10) + 4096 * m) + 64 * matches as u64;
    ample.min(heap::PHYSICAL_MEMORY.map_or(u64::MAX, |bytes| bytes.max(2 << 30)))
}
