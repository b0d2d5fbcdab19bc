//! Timing the two calm loops, which are fixed work that shows how busy the core is.
//!
//! One loop is not enough. A busy sibling hardware thread can halve a search's speed while a loop of
//! stores hardly slows, as on AMD's Zen 5. A loop of branches does slow then, but its time depends on
//! how it was compiled, so only the loop of stores is compared between runs.

use std::hint::black_box;
use std::time::Instant;

use serde::{Deserialize, Serialize};

use crate::lab::sorting::sort_by;

/// The time of each calm loop at one moment.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Reading {
    pub stores_ns: f64,
    pub branches_ns: f64,
}

impl Reading {
    /// A limit that every reading is within. It is finite, as it is sent to the worker as JSON.
    pub const ANY: Self = Self { stores_ns: 1e30, branches_ns: 1e30 };

    pub fn now() -> Self {
        Self { stores_ns: time(stores), branches_ns: time(branches) }
    }

    /// Sums up each loop's times apart. `summary` gets them in ascending order.
    pub fn summarise(readings: &[Self], summary: impl Fn(&[f64]) -> f64) -> Self {
        let of = |time: fn(&Self) -> f64| {
            let mut times = Vec::from_iter(readings.iter().map(time));
            sort_by(&mut times, f64::total_cmp);
            summary(&times)
        };
        Self { stores_ns: of(|one| one.stores_ns), branches_ns: of(|one| one.branches_ns) }
    }

    /// Makes one number of the two times of each loop, as `f64::min` does.
    pub fn combine(self, other: Self, join: fn(f64, f64) -> f64) -> Self {
        Self {
            stores_ns: join(self.stores_ns, other.stores_ns),
            branches_ns: join(self.branches_ns, other.branches_ns),
        }
    }

    pub fn times(self, factor: f64) -> Self {
        Self { stores_ns: factor * self.stores_ns, branches_ns: factor * self.branches_ns }
    }

    pub fn is_within(self, limit: Self) -> bool {
        self.stores_ns <= limit.stores_ns && self.branches_ns <= limit.branches_ns
    }
}

/// The better of two tries, as the first may be slow only because other work has evicted its code.
fn time(work: fn()) -> f64 {
    let once = || {
        let started = Instant::now();
        work();
        started.elapsed().as_nanos() as f64
    };
    once().min(once())
}

#[inline(never)]
fn stores() {
    for i in 0..2000u64 {
        black_box(i + 1);
        black_box(i ^ 2);
        black_box(i + 3);
        black_box(i ^ 4);
    }
}

/// Looks for two bytes that are not there.
#[inline(never)]
fn branches() {
    let mut found = 0;
    for &byte in black_box(&[0u8; 3000][..]) {
        if byte == 1 {
            found += 1;
            black_box(found);
        }
        if byte == 2 {
            black_box(found);
        }
    }
}
