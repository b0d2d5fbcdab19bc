//! What a worker does for the runner. It holds one case's input, and takes its algorithms in turn.

use std::time::Duration;

use anyhow::{Context, Result};
use serde::{Deserialize, Serialize};
use serde_json::{Value, to_value};

use crate::lab::competitor::{Checksum, Job, Repeats};
use crate::lab::family::{Case, NoPattern};
use crate::lab::measure::cache::Cache;
use crate::lab::measure::reading::Reading;
use crate::lab::measure::sample::{Sample, Sampling, sample};
use crate::lab::measure::worker::{self, set_deadline};
use crate::lab::measure::{Answer, Outcome, Trial, clock, limits, metric, sequence};
use crate::lab::registry::Registry;
use crate::lab::results::Status;
use crate::lab::searcher::Match;
use crate::lab::task::Input;

pub const NAME: &str = "experiment";

/// The most matches in a case that can be checked one by one.
const MAX_MATCHES: usize = 1 << 28;

#[derive(Serialize, Deserialize)]
pub enum Request {
    /// Tests whether the algorithm can run at all.
    Open {
        algorithm: String,
    },
    Load(Setup),
    /// Replies with the right count for each pattern, if it has them.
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
    /// The right counts, if another worker has already found them.
    pub counts: Option<Vec<i64>>,
}

#[derive(Serialize, Deserialize)]
pub enum Step {
    /// Replies with an [`Outcome`] and a [`Calibration`]. Its untimed runs are also the warm-up.
    /// The metrics are left out if the checked run takes longer than `metrics_up_to`.
    Examine { metrics_up_to: Duration },
    /// Replies with a [`Sample`].
    Sample(Sampling),
    /// Replies with the nanoseconds that a scrambled branch predictor adds.
    TimeScrambled(Repeats),
}

/// What the runner needs to know to sample an algorithm.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Calibration {
    /// What every timed search must give.
    pub checksum: Checksum,
    pub repeats: Repeats,
    pub first: Sample,
    /// The checked run's time plus an allowance for evicting the cache. Later deadlines are based on
    /// it.
    pub elapsed: Duration,
    pub has_metrics: bool,
}

struct Loaded {
    setup: Setup,
    input: Box<dyn Input>,
    /// Only if the job is to give positions.
    matches: Vec<Match>,
}

pub fn serve(registry: &Registry) -> ! {
    let mut loaded: Option<Result<Loaded, Outcome>> = None;
    worker::serve(|request: Request| match request {
        Request::Open { algorithm } => {
            set_deadline(Some(Duration::from_secs(30)));
            registry.get(&algorithm)?.competitors.iter().try_for_each(|one| one.open())?;
            Ok(Value::Null)
        }
        Request::Load(setup) => {
            loaded = Some(Loaded::new(registry, setup)?);
            Ok(Value::Null)
        }
        Request::RightCounts => {
            Ok(to_value(loaded.iter().flatten().find_map(|own| own.setup.counts.as_ref()))?)
        }
        Request::Measure { algorithm, patterns, step, time_limit } => {
            let loaded =
                loaded.as_ref().context("no case is loaded")?.as_ref().map_err(Outcome::clone)?;
            let (entry, Setup { case, job, cache, .. }) =
                (registry.get(&algorithm)?, &loaded.setup);
            let trial = Trial {
                job: *job,
                cache: *cache,
                ..Trial::new(&entry, case.task, &*loaded.input)?
            };
            trial.competitor.keep_texts(trial.input);
            let all = trial.input.pattern_count();
            let numbers = patterns
                .map(|some| Vec::from_iter((0..some).map(|i| (2 * i + 1) * all / (2 * some))));
            let fewer = numbers.as_ref().and_then(|numbers| trial.input.with_patterns(numbers));
            let trial = Trial { input: fewer.as_deref().unwrap_or(trial.input), ..trial };
            measure(trial, || loaded.right_answer(numbers.as_deref()), step, time_limit)
        }
    })
}

impl Loaded {
    /// The inner error is why no algorithm can be measured on this case.
    fn new(registry: &Registry, mut setup: Setup) -> Result<Result<Self, Outcome>> {
        let skipped = |cause: String| Ok(Err(Outcome::new(Status::Skipped, cause)));
        limits::limit_memory(u64::MAX);
        let input = match registry.generate(&setup.case) {
            Ok(input) => input,
            Err(error) => return skipped(error.downcast::<NoPattern>()?.0),
        };
        let mut matches = Vec::new();
        match setup.job {
            Job::Count => setup.counts = setup.counts.or_else(|| Some(input.right_counts())),
            Job::Positions => match input.right_matches(MAX_MATCHES) {
                Some(right) => matches = right,
                None => {
                    return skipped(format!(
                        "the case has more than {MAX_MATCHES} matches, too many to check one by one; \
                         `answer: Count` has no such limit"
                    ));
                }
            },
        }
        limits::limit_memory(setup.memory.unwrap_or(default_memory(&setup.case, matches.len())));
        Ok(Ok(Self { setup, input, matches }))
    }

    /// For the patterns with these ascending `numbers`, or else for all.
    fn right_answer(&self, numbers: Option<&[usize]>) -> Answer<'_> {
        let counts = self.setup.counts.as_ref().filter(|_| self.setup.job == Job::Count);
        match (counts, numbers) {
            (Some(counts), None) => Answer::of_counts(counts.clone()),
            (Some(counts), Some(numbers)) => {
                Answer::of_counts(numbers.iter().map(|&i| counts[i]).collect())
            }
            (None, None) => Answer::of_matches(&self.matches),
            (None, Some(numbers)) => {
                let renumbered = |found: &Match| {
                    let pattern = numbers.binary_search(&(found.pattern as usize)).ok()? as u32;
                    Some(Match { pattern, ..*found })
                };
                Answer::of_matches(Vec::from_iter(self.matches.iter().filter_map(renumbered)))
            }
        }
    }
}

fn measure<'a>(
    trial: Trial,
    right: impl FnOnce() -> Answer<'a>,
    step: Step,
    time_limit: Duration,
) -> Result<Value> {
    Ok(match step {
        Step::Examine { metrics_up_to } => {
            let (right, mut has_metrics) = (right(), false);
            let metrics = |checked_in: Duration| {
                has_metrics = checked_in < metrics_up_to;
                if has_metrics { metric::ALL } else { &[] }
            };
            let (outcome, elapsed) = sequence::examine(trial, &right, metrics, Some(time_limit))?;
            let (checksum, before) = (right.checksum(), Reading::now());
            let (repeats, pass) = clock::calibrate(trial)?;
            let first = Sample::of(pass, before, checksum)?;
            to_value((outcome, Calibration { checksum, repeats, first, elapsed, has_metrics }))?
        }
        Step::Sample(sampling) => {
            set_deadline(Some(time_limit + sampling.longest()));
            to_value(sample(trial, sampling)?)?
        }
        Step::TimeScrambled(repeats) => {
            set_deadline(Some(time_limit));
            to_value(clock::unlearned_search_ns(trial, repeats)?)?
        }
    })
}

/// A limit that is enough for any correct algorithm, so that only one that allocates without end
/// reaches it.
fn default_memory(case: &Case, matches: usize) -> u64 {
    let [n, m, patterns] = case.main_sizes().map(|size| size as u64);
    let ample = (2 << 30) + 256 * n + patterns * ((128 << 10) + 4096 * m) + 64 * matches as u64;
    ample.min(limits::physical_memory().map_or(u64::MAX, |bytes| bytes.max(2 << 30)))
}
