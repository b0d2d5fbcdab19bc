//! Ranges are drawn here, as `rand` does not promise to keep its methods for them.

use rand_xoshiro::Xoshiro256PlusPlus;
use rand_xoshiro::rand_core::{Rng, SeedableRng};
use xxhash_rust::xxh64::xxh64;

/// Random numbers that are the same on every machine and in every release.
pub struct Random(Xoshiro256PlusPlus);

impl Random {
    /// Each purpose has a stream of its own.
    pub(crate) fn new(seed: u64, purpose: &str) -> Self {
        Self(Xoshiro256PlusPlus::seed_from_u64(xxh64(purpose.as_bytes(), seed)))
    }

    pub(crate) fn below_u64(&mut self, limit: u64) -> u64 {
        ((u128::from(self.0.next_u64()) * u128::from(limit)) >> 64) as u64
    }

    /// At least 0 and less than `limit`.
    pub fn below(&mut self, limit: usize) -> usize {
        self.below_u64(limit as u64) as usize
    }

    /// From `low` to `high`, both included.
    pub fn between(&mut self, low: usize, high: usize) -> usize {
        low + self.below(high - low + 1)
    }

    /// One of the items, of which there must be some.
    pub(crate) fn choose<'a, T>(&mut self, items: &'a [T]) -> &'a T {
        &items[self.below(items.len())]
    }

    /// Puts the items in a random order.
    pub fn shuffle<T>(&mut self, items: &mut [T]) {
        for i in 0..items.len() {
            items.swap(i, self.between(i, items.len() - 1));
        }
    }

    /// At least 0 and less than 1.
    pub fn fraction(&mut self) -> f64 {
        self.below_u64(1 << 53) as f64 / (1u64 << 53) as f64
    }
}
