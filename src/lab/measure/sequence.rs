//! What every algorithm goes through before it is timed, in a run and in `check` alike.

use std::ops::ControlFlow::{Break, Continue};
use std::time::{Duration, Instant};

use anyhow::{Result, ensure};

use super::cache::eviction_time;
use super::metric::Metric;
use super::worker::set_deadline;
use super::{Answer, Outcome, Trial};
use crate::lab::competitor::Finding;
use crate::lab::results::Status;

/// An algorithm is stopped once it has reported this many more matches than the right answer has.
const MAX_EXTRA_MATCHES: usize = 1 << 16;

/// Checks the answer, and takes the metrics that `metrics` chooses, given how long the checked run
/// took. In a worker, `timeout` applies to the preparation and to each search separately. Returns the
/// outcome so far, and the checked run's time plus an allowance for evicting the cache.
pub fn examine(
    trial: Trial,
    right: &Answer,
    metrics: impl FnOnce(Duration) -> &'static [Metric],
    timeout: Option<Duration>,
) -> Result<(Outcome, Duration)> {
    let evicting = eviction_time(trial)?;
    let mut watchdog = timeout.map(Watchdog::start);
    let started = Instant::now();
    let given = answer(trial, right.matches.len() + MAX_EXTRA_MATCHES, &mut || {
        if let Some(watchdog) = &mut watchdog {
            watchdog.next_step();
        }
    })?;
    let elapsed = started.elapsed();
    let was_too_slow = watchdog.is_some_and(Watchdog::finish);

    let mut outcome = Outcome::default();
    outcome.set("matches", given.total(trial));
    if let Some(fault) = given.fault(right, trial) {
        (outcome.status, outcome.note) = (Status::Wrong, fault);
    } else {
        ensure!(!was_too_slow, Outcome::new(Status::Timeout, ""));
        // Counting is slower than searching, so the timeout itself would be too strict.
        if let Some(timeout) = timeout {
            set_deadline(Some(timeout + 50 * elapsed + 8 * evicting + Duration::from_secs(1)));
        }
        metrics(elapsed).iter().try_for_each(|metric| (metric.measure)(trial, &mut outcome))?;
    }
    ensure!(outcome.status == Status::Ok, Outcome { answer: Some(given.show(trial)), ..outcome });
    Ok((outcome, elapsed + evicting))
}

/// What the algorithm answers. It is stopped after `limit` matches.
pub fn answer(trial: Trial, limit: usize, on_step: &mut dyn FnMut()) -> Result<Answer> {
    let (mut matches, mut counts) =
        (Vec::with_capacity(limit.saturating_sub(MAX_EXTRA_MATCHES)), Vec::new());
    trial.competitor.answer(trial.input, trial.job, on_step, &mut |finding| {
        match finding {
            Finding::Match(_) if matches.len() == limit => return Break(()),
            Finding::Match(found) => matches.push(found),
            Finding::Count(count) => counts.push(count),
        }
        Continue(())
    })?;
    Ok(Answer { matches, counts })
}

/// Applies a timeout to each of a series of steps: the preparation, and then each search.
struct Watchdog {
    timeout: Duration,
    /// The runner's deadline is not renewed at every step, so it is this much longer than the timeout.
    slack: Duration,
    told: Instant,
    step_started: Instant,
    longest_step: Duration,
}

impl Watchdog {
    fn start(timeout: Duration) -> Self {
        let slack = timeout / 8 + Duration::from_millis(20);
        set_deadline(Some(timeout + slack));
        let now = Instant::now();
        Self { timeout, slack, told: now, step_started: now, longest_step: Duration::ZERO }
    }

    fn next_step(&mut self) {
        self.longest_step = self.longest_step.max(self.step_started.elapsed());
        if self.told.elapsed() > self.slack / 2 {
            set_deadline(Some(self.timeout + self.slack));
            self.told = Instant::now();
        }
        self.step_started = Instant::now();
    }

    /// Whether any step took too long.
    fn finish(self) -> bool {
        set_deadline(None);
        self.longest_step.max(self.step_started.elapsed()) > self.timeout
    }
}
