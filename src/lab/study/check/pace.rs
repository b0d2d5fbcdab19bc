//! How many examples an algorithm gets, at once and in all.

use std::time::Duration;

use crate::lab::competitor::Entry;

/// Batches grow to about this many symbols. They start small, so that a plugin that is slow or leaks is
/// known for that before it gets many examples.
const BATCH_SYMBOLS: usize = 50_000;
/// An algorithm is slow if each of its first [`TIMINGS`] examples, which are tiny, takes this long.
const SLOW: Duration = Duration::from_millis(10);
const TIMINGS: usize = 8;
/// About the time that a slow plugin gets for one task's examples.
const SLOW_SUITE: Duration = Duration::from_secs(60);

pub struct Pace {
    pub batch_symbols: usize,
    least_time: Duration,
    timings: usize,
}

impl Pace {
    pub fn new() -> Self {
        Self { batch_symbols: 1, least_time: Duration::MAX, timings: 0 }
    }

    /// Notes the time of a batch in which it searched, and did not decline or crash.
    pub fn note(&mut self, entry: &Entry, time: Duration) {
        (self.least_time, self.timings) = (self.least_time.min(time), self.timings + 1);
        if entry.abilities.in_process && self.least_time < SLOW {
            self.batch_symbols = BATCH_SYMBOLS.min(4 * self.batch_symbols);
        }
    }

    /// How many examples there is time for, if it is a slow plugin. Some indexes take milliseconds to build
    /// for any text.
    pub fn affordable(&self, entry: &Entry) -> Option<usize> {
        let is_slow = entry.is_plugin() && self.timings >= TIMINGS && self.least_time >= SLOW;
        is_slow.then(|| SLOW_SUITE.div_duration_f64(self.least_time).ceil() as usize)
    }
}
