//! Timing the two calm loops, which are fixed work that shows how busy the core is.
//!
//! The loop of branches says whether the core is calm, as a busy sibling hardware thread slows it. The loop
//! of stores cannot: on AMD's Zen 5 a sibling may hardly slow it, and on Zen 3 a search that waits on memory
//! does. But its time does not depend on how it was compiled, so it compares the clocks of two runs.

use std::hint::black_box;
use std::time::Instant;

use serde::{Deserialize, Serialize};

/// The time of each calm loop at one moment.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Reading {
    pub stores_ns: f64,
    pub branches_ns: f64,
}

impl Reading {
    pub fn now() -> Self {
        Self { stores_ns: time(stores), branches_ns: time(branches) }
    }

    /// The longer time of each loop.
    pub fn max(self, other: Self) -> Self {
        Self {
            stores_ns: self.stores_ns.max(other.stores_ns),
            branches_ns: self.branches_ns.max(other.branches_ns),
        }
    }

    pub fn times(self, factor: f64) -> Self {
        Self { stores_ns: factor * self.stores_ns, branches_ns: factor * self.branches_ns }
    }

    pub fn is_within(self, limit_ns: f64) -> bool {
        self.branches_ns <= limit_ns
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
