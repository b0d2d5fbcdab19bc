//! The only clock that times an algorithm.

use std::hint::black_box;
use std::time::{Duration, Instant};

use anyhow::Result;
use serde::{Deserialize, Serialize};

use super::Trial;
use super::cache::Cache;
use crate::lab::competitor::{Checksum, Meter, Phase, Repeats};
use crate::lab::results::statistics::median;
use crate::symbol::SPREAD;

/// A phase is repeated until it takes this long, which is the cost of several hundred clock readings.
const MIN_PHASE_NS: f64 = 20_000.0;

/// A pass that takes this long is hardly slowed by being the first, once its memory is in place.
pub const LONG_PASS: Duration = Duration::from_millis(20);

/// The time of one preparation and of one search.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Pass {
    /// `None` if the competitor does not tell it from the search.
    pub prepare_ns: Option<f64>,
    pub search_ns: f64,
    pub is_whole_process: bool,
    pub checksum: Option<Checksum>,
    /// How long the pass took with all its repeats and its untimed work.
    pub elapsed: Duration,
}

impl Pass {
    pub fn total_ns(&self) -> f64 {
        self.prepare_ns.unwrap_or(0.0) + self.search_ns
    }
}

struct Stopwatch {
    phase: Phase,
    since: Instant,
    /// By phase.
    spent_ns: [Option<f64>; 3],
    /// What a span with no work in it measures. It is taken off every span.
    empty_span_ns: f64,
    is_whole_process: bool,
}

impl Stopwatch {
    fn start(empty_span_ns: f64) -> Self {
        let (phase, since) = (Phase::Untimed, Instant::now());
        Self { phase, since, spent_ns: [None; 3], empty_span_ns, is_whole_process: false }
    }
}

impl Meter for Stopwatch {
    fn enter(&mut self, next: Phase) -> f64 {
        let now = Instant::now();
        let span_ns = (now - self.since).as_nanos() as f64 - self.empty_span_ns;
        self.add_ns(self.phase, span_ns);
        (self.phase, self.since) = (next, now);
        span_ns
    }

    fn add_ns(&mut self, phase: Phase, ns: f64) {
        *self.spent_ns[phase as usize].get_or_insert(0.0) += ns;
    }

    fn times_a_process(&mut self) {
        self.is_whole_process = true;
    }
}

/// The time that the stopwatch measures when there is no work. It changes with the machine's load, so
/// each pass measures it again. It is the least mean of a few batches, as a single span is shorter than
/// some clocks can resolve.
fn empty_span_ns() -> f64 {
    const BATCH: usize = 16;
    let stopwatch: &mut dyn Meter = &mut Stopwatch::start(0.0);
    let batch = |_| (0..BATCH).map(|_| black_box(&mut *stopwatch).enter(Phase::Search)).sum();
    (0..4).map(batch).fold(f64::MAX, f64::min) / BATCH as f64
}

pub fn time(trial: Trial, repeats: Repeats) -> Result<Pass> {
    let mut stopwatch = Stopwatch::start(empty_span_ns());
    let started = stopwatch.since;
    let checksum = trial.run(repeats, &mut stopwatch)?;
    let each = |phase: Phase, times: u32| {
        stopwatch.spent_ns[phase as usize].map(|ns| ns.max(0.0) / f64::from(times))
    };
    Ok(Pass {
        prepare_ns: each(Phase::Prepare, repeats.prepare),
        search_ns: each(Phase::Search, repeats.search).unwrap_or(0.0),
        is_whole_process: stopwatch.is_whole_process,
        checksum,
        elapsed: started.elapsed(),
    })
}

/// Chooses how often to repeat each phase, and times one pass.
pub fn calibrate(trial: Trial) -> Result<(Repeats, Pass)> {
    let times = |ns: f64| (MIN_PHASE_NS / ns.max(1.0)).ceil() as u32;
    let repeats = |pass: Pass, used: Repeats| {
        // Untimed work between the searches is repeated too, so it must count here.
        let search = times(pass.elapsed.as_nanos() as f64 / f64::from(used.search));
        let prepare = times(pass.prepare_ns.unwrap_or(0.0));
        match trial.cache {
            // A search may finish the preparation, so each needs new tables.
            _ if trial.entry.about.lazy => Repeats::new(prepare, 1),
            // A file for SMART, or a program, prepares in every search.
            _ if trial.entry.is_from_command_line() => Repeats::new(search, search),
            Cache::Cold => Repeats::new(prepare, search),
            Cache::Warm => Repeats::new(prepare, times(pass.search_ns)),
        }
    };
    let (mut used, mut pass) = (Repeats::ONCE, time(trial, Repeats::ONCE)?);
    // The first pass had no warm-up. That distorts only a short pass, so only a short one is redone.
    if pass.elapsed < Duration::from_millis(1) {
        used = repeats(pass, used);
        pass = time(trial, used)?;
    }
    Ok((repeats(pass, used), pass))
}

/// How much longer a search takes right after the branch predictor is scrambled than right after the
/// same search. The caches stay warm. A predictor can learn the branches of a small input that is
/// searched repeatedly, and this estimates the time that the learning saves.
pub fn unlearned_search_ns(trial: Trial, repeats: Repeats) -> Result<f64> {
    let mut extra = [0.0; 5];
    for (round, extra) in extra.iter_mut().enumerate() {
        for _ in 0..4 {
            time(trial, repeats)?;
        }
        let learned = time(trial, Repeats::ONCE)?.search_ns;
        scramble_branch_predictor(round as u64);
        *extra = time(trial, Repeats::ONCE)?.search_ns - learned;
    }
    Ok(median(&extra).unwrap_or(0.0).max(0.0))
}

/// Fills the predictor's tables with the histories of branches that cannot be predicted.
#[inline(never)]
fn scramble_branch_predictor(mut state: u64) {
    for _ in 0..20_000 {
        state = (state ^ state >> 29).wrapping_add(1).wrapping_mul(SPREAD);
        for bit in 56..64 {
            if state >> bit & 1 == 1 {
                black_box(bit);
            }
        }
    }
}
