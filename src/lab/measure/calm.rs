//! Telling whether other work is slowing the CPU, from [readings](Reading) of the loop of branches.
//! The CPU is calm while the readings are near their best, and disturbed otherwise.
//!
//! A busy sibling hardware thread, which is common on virtual machines, slows some algorithms by half
//! and others hardly at all. So letting the algorithms take turns is not enough to keep the ratios of
//! their times true. Passes are judged by that loop and never by their own time, so an algorithm's own
//! variation is not filtered out.

use std::collections::VecDeque;
use std::time::{Duration, Instant};

use super::cores::move_to_next_core;
use super::reading::Reading;
use crate::lab::results::BUSY_MACHINE;
use crate::lab::results::statistics::sorted;

/// A limit that every reading is within. It is finite, as it is sent to the worker as JSON.
const NO_LIMIT: f64 = 1e30;
/// A reading this many times one of the best means a disturbance. The CPU's clock and the search before it
/// move a reading by less. Waiting those out would hide a variation that a rerun has.
const TOLERANCE: f64 = 1.3;
/// The room over a reading that is known to be calm.
const SLACK: f64 = 1.1;
/// A run whose calmest cells are this many times its best reading was busy throughout. It is over
/// `TOLERANCE`, as the best may be a lucky one.
const BUSY_THROUGHOUT: f64 = 1.5;
/// The number of readings that are kept. A machine that stays slower for this many counts as calm
/// again.
const REMEMBERED: usize = 2000;
/// The longest that one sample waits for calm. If the machine is still slower then, its present speed
/// counts as calm.
const LONGEST_SPELL: Duration = Duration::from_secs(20);
/// A run that repeats disturbed cells waits this many times as long as another.
const PATIENCE: u32 = 10;

/// The readings of the latest samples, and the time that the run may yet spend waiting for calm.
pub struct Calm {
    readings: VecDeque<f64>,
    budget: Duration,
    /// The part of the budget that is kept for the samples that an interval needs.
    reserve: Duration,
    /// The limit stays within this, however long the machine is busy.
    ceiling: f64,
    /// The least reading of the whole run.
    best: f64,
}

impl Calm {
    /// Takes the first readings, on one core after another, for ten times `sample_time` but at most a
    /// second. Only the best moment of each batch is kept, as even a busy machine has calm ones. A moment
    /// counts by its median reading, as a single lucky one would set a limit that no sample can meet.
    ///
    /// The whole waiting time for `cells` cells is available from the start. If each cell had only its
    /// own share, that share would run out during any long disturbance.
    pub fn survey(sample_time: Duration, cells: usize) -> Self {
        let started = Instant::now();
        let duration = (10 * sample_time).min(Duration::from_secs(1));
        let moment = |_| sorted(&[(); 21].map(|()| Reading::now().branches_ns))[10];
        let best_of_a_batch = || {
            move_to_next_core();
            let best = (0..100).map(moment).reduce(f64::min);
            best.filter(|_| started.elapsed() < duration)
        };
        let readings = VecDeque::from_iter(std::iter::from_fn(best_of_a_batch));
        Self {
            best: readings.iter().copied().fold(NO_LIMIT, f64::min),
            readings,
            budget: sample_time.mul_f64(200.0 + 3.0 * cells as f64),
            reserve: sample_time.mul_f64(50.0 + 3.0 * cells as f64),
            ceiling: NO_LIMIT,
        }
    }

    /// Insists on the `usual` calm reading of earlier samples, if they have one, and waits longer.
    pub fn insist_on(&mut self, usual: Option<f64>) {
        self.ceiling = usual.map_or(NO_LIMIT, |usual| SLACK * usual);
        self.budget *= PATIENCE;
    }

    /// Records a sample's reading, and how much longer the sample took than it would have on a calm
    /// machine.
    pub fn note(&mut self, reading: Reading, waited: Duration) {
        if waited >= LONGEST_SPELL && !reading.is_within(self.limit()) {
            self.readings.clear();
        }
        self.best = self.best.min(reading.branches_ns);
        self.readings.push_front(reading.branches_ns);
        self.readings.truncate(REMEMBERED);
        self.budget = self.budget.saturating_sub(waited);
    }

    /// A sentence for the report, if even the `usual` reading of the run's calmest cells is far from the
    /// best. No cell then stands out as disturbed, but a neighbour still pauses now and then.
    pub fn caution(&self, usual: f64) -> Option<String> {
        let slowdown = usual / self.best;
        (slowdown > BUSY_THROUGHOUT).then(|| {
            format!(
                "{BUSY_MACHINE} throughout the run, a fixed loop took {slowdown:.1} times as long as at its \
                 best, so every time may be too long. Run it again."
            )
        })
    }

    /// How long the next sample may wait.
    pub fn longest_wait(&self) -> Duration {
        self.budget.min(LONGEST_SPELL)
    }

    /// The same for a sample that its cell can do without.
    pub fn longest_spare_wait(&self) -> Duration {
        self.budget.saturating_sub(self.reserve).min(LONGEST_SPELL)
    }

    /// The highest reading of a sample that is worth keeping. It is over the limit, so that a sample
    /// that was calm is not lost when the limit falls a little.
    pub fn limit_to_keep(&self) -> f64 {
        SLACK * self.limit()
    }

    /// The highest reading that counts as calm: `TOLERANCE` times the 5th percentile of those kept.
    pub fn limit(&self) -> f64 {
        let readings = sorted(&Vec::from(self.readings.clone()));
        let percentile = readings.get(readings.len() / 20);
        percentile.map_or(NO_LIMIT, |low| TOLERANCE * low).min(self.ceiling)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn both(ns: f64) -> Reading {
        Reading { stores_ns: ns, branches_ns: ns }
    }

    fn after(readings: &[(usize, f64)], budget: Duration) -> Calm {
        let (ceiling, best) = (NO_LIMIT, NO_LIMIT);
        let mut calm =
            Calm { readings: VecDeque::new(), budget, reserve: budget / 5, ceiling, best };
        for &(times, reading) in readings {
            (0..times).for_each(|_| calm.note(both(reading), Duration::ZERO));
        }
        calm
    }

    #[test]
    fn the_limit_ignores_spells_and_follows_lasting_changes() {
        let limit = |disturbed| after(&[(200, 100.0), (disturbed, 170.0)], Duration::ZERO).limit();
        assert!((100.0..140.0).contains(&limit(REMEMBERED - 200)));
        assert!(both(170.0).is_within(limit(REMEMBERED)));
    }

    #[test]
    fn only_the_loop_of_branches_shows_a_disturbance() {
        let reading = |stores_ns, branches_ns| Reading { stores_ns, branches_ns };
        let mut calm = after(&[], Duration::ZERO);
        calm.note(reading(200.0, 100.0), Duration::ZERO);
        assert!(reading(210.0, 105.0).is_within(calm.limit()));
        assert!(!reading(210.0, 150.0).is_within(calm.limit()));
        assert!(reading(300.0, 105.0).is_within(calm.limit()));
    }

    #[test]
    fn an_earlier_calm_is_insisted_on_through_any_spell() {
        let mut calm = after(&[(200, 170.0)], LONGEST_SPELL);
        calm.insist_on(Some(100.0));
        calm.note(both(170.0), LONGEST_SPELL);
        assert!((105.0..120.0).contains(&calm.limit()));
        assert_eq!(calm.longest_wait(), LONGEST_SPELL);
        calm.note(both(50.0), Duration::ZERO);
        assert!(calm.limit() < 70.0);
    }

    #[test]
    fn a_spell_that_does_not_end_is_waited_for_only_once() {
        let mut calm = after(&[(200, 100.0)], 10 * LONGEST_SPELL);
        calm.note(both(100.0), LONGEST_SPELL);
        assert!(calm.limit() < 140.0);
        calm.note(both(170.0), calm.longest_wait());
        assert!(both(170.0).is_within(calm.limit()));
    }

    #[test]
    fn one_calm_moment_shows_that_the_rest_of_a_run_was_busy() {
        let calm = after(&[(1, 100.0), (2 * REMEMBERED, 200.0)], Duration::ZERO);
        assert!(calm.caution(200.0).unwrap().contains("2.0 times"));
        assert!(calm.caution(160.0).is_some());
        assert_eq!(calm.caution(130.0), None);
    }

    #[test]
    fn waiting_ends_with_the_budget() {
        let ms = Duration::from_millis;
        let mut calm = after(&[], ms(15));
        calm.note(both(100.0), ms(5));
        assert_eq!((calm.longest_wait(), calm.longest_spare_wait()), (ms(10), ms(7)));
        calm.note(both(100.0), ms(99));
        assert_eq!(calm.longest_wait(), Duration::ZERO);
    }
}
