//! Telling whether other work is slowing the CPU, by timing a fixed loop. One such time is a reading.
//! The CPU is calm while the readings are near their best, and disturbed otherwise.
//!
//! A busy sibling hardware thread, which is common on virtual machines, slows some algorithms by half
//! and others hardly at all. So letting the algorithms take turns is not enough to keep the ratios of
//! their times true. Passes are judged by this loop and never by their own time, so an algorithm's own
//! variation is not filtered out.

use std::collections::VecDeque;
use std::hint::black_box;
use std::time::{Duration, Instant};

use super::cores::move_to_next_core;

/// A reading this many times the usual calm one means a disturbance.
const TOLERANCE: f64 = 1.1;
/// The number of readings that are kept. A machine that stays slower for this many counts as calm
/// again.
const REMEMBERED: usize = 2000;
/// The longest that one sample waits for calm. If the machine is still slower then, its present speed
/// counts as calm.
const LONGEST_SPELL: Duration = Duration::from_secs(20);

/// The nanoseconds that the fixed loop takes just now. The first try may be slow only because other
/// work has evicted its code.
pub fn reading() -> f64 {
    fixed_loop_ns().min(fixed_loop_ns())
}

/// A few microseconds of independent additions.
#[inline(never)]
fn fixed_loop_ns() -> f64 {
    let started = Instant::now();
    for i in 0..2000u64 {
        black_box(i + 1);
        black_box(i ^ 2);
        black_box(i + 3);
        black_box(i ^ 4);
    }
    started.elapsed().as_nanos() as f64
}

/// The readings of the latest samples, and the time that the run may yet spend waiting for calm.
pub struct Calm {
    readings: VecDeque<f64>,
    budget: Duration,
}

impl Calm {
    /// Takes the first readings, on one core after another, for ten times `sample_time` but at most a
    /// second. Only the best of each batch is kept, as even a busy machine has calm moments.
    ///
    /// The whole waiting time for `cells` cells is available from the start. If each cell had only its
    /// own share, that share would run out during any long disturbance.
    pub fn survey(sample_time: Duration, cells: usize) -> Self {
        let started = Instant::now();
        let duration = (10 * sample_time).min(Duration::from_secs(1));
        let best_of_a_moment = || {
            move_to_next_core();
            (0..2000).map(|_| reading()).reduce(f64::min).filter(|_| started.elapsed() < duration)
        };
        Self {
            readings: std::iter::from_fn(best_of_a_moment).collect(),
            budget: sample_time.mul_f64(200.0 + 3.0 * cells as f64),
        }
    }

    /// Records a sample's reading, and how much longer the sample took than it would have on a calm
    /// machine.
    pub fn note(&mut self, reading: f64, waited: Duration) {
        if waited >= LONGEST_SPELL && reading > self.limit() {
            self.readings.clear();
        }
        self.readings.push_front(reading);
        self.readings.truncate(REMEMBERED);
        self.budget = self.budget.saturating_sub(waited);
    }

    /// How long the run may yet wait in all.
    pub fn waiting_budget(&self) -> Duration {
        self.budget
    }

    /// How long the next sample may wait.
    pub fn longest_wait(&self) -> Duration {
        self.budget.min(LONGEST_SPELL)
    }

    /// The highest reading that counts as calm: `TOLERANCE` times the 5th percentile of the kept
    /// readings.
    pub fn limit(&self) -> f64 {
        let mut readings = Vec::from(self.readings.clone());
        readings.sort_by(f64::total_cmp);
        readings.get(readings.len() / 20).map_or(f32::MAX.into(), |usual| TOLERANCE * usual)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn after(readings: &[(usize, f64)], budget: Duration) -> Calm {
        let mut calm = Calm { readings: VecDeque::new(), budget };
        for &(times, reading) in readings {
            (0..times).for_each(|_| calm.note(reading, Duration::ZERO));
        }
        calm
    }

    #[test]
    fn the_limit_ignores_spells_and_follows_lasting_changes() {
        let limit = |disturbed| after(&[(200, 100.0), (disturbed, 170.0)], Duration::ZERO).limit();
        assert!((100.0..120.0).contains(&limit(REMEMBERED - 200)));
        assert!(limit(REMEMBERED) > 170.0);
    }

    #[test]
    fn a_spell_that_does_not_end_is_waited_for_only_once() {
        let mut calm = after(&[(200, 100.0)], 10 * LONGEST_SPELL);
        calm.note(100.0, LONGEST_SPELL);
        assert!(calm.limit() < 120.0);
        calm.note(170.0, calm.longest_wait());
        assert!(calm.limit() > 170.0);
    }

    #[test]
    fn waiting_ends_with_the_budget() {
        let ms = Duration::from_millis;
        let mut calm = after(&[], ms(15));
        calm.note(100.0, ms(5));
        assert_eq!(calm.longest_wait(), ms(10));
        calm.note(100.0, ms(99));
        assert_eq!(calm.longest_wait(), Duration::ZERO);
    }
}
