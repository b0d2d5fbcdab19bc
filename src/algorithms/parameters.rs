//! Setting parameters with types. [`Algorithm::set`] takes the same ones by name, and knows their limits.

use super::prelude::*;
use super::{
    Auto, AutoEdits, AutoIndex, AutoMismatches, AutoSet, FmIndex, HashChain, HashQ, RIndex,
    RollingHashUnchecked, SbndmQ, SimdFilter, Wfr,
};

/// The widest vectors that an algorithm may use.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Vectors {
    /// Only the instructions that every CPU of the target has.
    Portable,
    /// As SSE and NEON have.
    Bits128,
    /// As AVX2 has.
    Bits256,
    /// As AVX-512 has.
    Bits512,
}

fn with<A: Algorithm>(mut algorithm: A, name: &str, value: u64) -> Result<A, BadParameter> {
    algorithm.set(name, value)?;
    Ok(algorithm)
}

macro_rules! with_q {
    ($($name:ident),*) => {$(
        impl $name {
            /// With grams of `q` symbols, from 1 to 8, whatever the pattern.
            pub fn with_q(q: usize) -> Result<Self, BadParameter> {
                with(Self::default(), "q", q as u64)
            }
        }
    )*};
}
with_q!(HashChain, HashQ, SbndmQ, Wfr);

macro_rules! vectors {
    ($($name:ident),*) => {$(
        impl $name {
            /// Uses no wider vectors than these. Fails if all code is built for wider ones, as it is
            /// with `target-cpu=native`.
            pub fn vectors(self, widest: Vectors) -> Result<Self, BadParameter> {
                match widest {
                    Vectors::Portable => with(self, "portable", 1),
                    Vectors::Bits128 => with(self, "vector_bits", 128),
                    Vectors::Bits256 => with(self, "vector_bits", 256),
                    Vectors::Bits512 => with(self, "vector_bits", 512),
                }
            }
        }
    )*};
}
vectors!(Auto, AutoSet, AutoEdits, AutoMismatches);

macro_rules! batch {
    ($($name:ident),*) => {$(
        impl $name {
            /// Takes this many queries through the index together, up to 1,024. The default is 64.
            pub fn batch(self, queries: usize) -> Result<Self, BadParameter> {
                with(self, "batch", queries as u64)
            }
        }
    )*};
}
batch!(AutoIndex, FmIndex, RIndex);

impl SimdFilter {
    /// Tests this many of a window's positions at once, from 1 to 8.
    pub fn with_positions(positions: usize) -> Result<Self, BadParameter> {
        with(Self::default(), "positions", positions as u64)
    }
}

impl RollingHashUnchecked {
    /// Hashes with this base, which is at least 2.
    pub fn with_base(base: u64) -> Result<Self, BadParameter> {
        with(Self::default(), "base", base)
    }
}
