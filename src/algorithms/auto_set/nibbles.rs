//! Ruling out ends for a few short patterns of bytes, a vector of ends at a time.
//!
//! The patterns are shared among eight buckets, one for each bit of a byte. For each of their last few
//! positions, two tables of 16 bytes say which buckets allow each low and each high *nibble*, or half of
//! a byte, there. A vector shuffle looks up a whole vector of the text in such a table. An end passes if
//! one bucket allows the text's byte at every one of those positions.

use std::ops::Range;

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, u8x16};

use crate::probe::{Event, Probe};
use crate::structures::prefetch::prefetch;
use crate::structures::vector_filter::Block;
use crate::structures::vectors::{BLOCK_BYTES, BYTES_AHEAD, load};

const BUCKETS: usize = u8::BITS as usize;
const MAX_POSITIONS: usize = 8;

// The experiment `sets` chose these.
/// From this length on, skipping by grams is quicker.
const TOO_LONG: usize = 24;
const MAX_PATTERNS: usize = 128;
/// Positions are added until this share of ends is expected to pass.
const GOOD_SHARE: f64 = 1.0 / 512.0;
/// If more would pass, hashing every end is quicker.
const USELESS_SHARE: f64 = 1.0 / 4.0;

#[derive(Clone, Copy, Default)]
struct Position {
    low: [u8; 16],
    high: [u8; 16],
}

impl Position {
    fn buckets(&self, byte: u8) -> u8 {
        self.low[usize::from(byte % 16)] & self.high[usize::from(byte / 16)]
    }
}

/// The tables of each position, going back from the patterns' last.
#[derive(Clone)]
pub struct Nibbles(Vec<Position>);

impl Nibbles {
    /// `None` if the patterns are too long, or too many for their alphabet.
    pub fn new(patterns: &[&[u8]], shortest: usize) -> Option<Self> {
        if shortest >= TOO_LONG || patterns.len() > MAX_PATTERNS {
            return None;
        }
        // The text is expected to have the letters of the patterns, and a few others.
        let sample = Vec::from_iter(patterns.iter().flat_map(|pattern| &pattern[..shortest]));
        let sample = Vec::from_iter(sample.iter().step_by(sample.len().div_ceil(64)));
        let weight = 1.0 / (sample.len() + 8) as f64;
        let (mut positions, mut shares) = (Vec::new(), [1.0; BUCKETS]);
        while positions.len() < shortest.min(MAX_POSITIONS)
            && shares.iter().sum::<f64>() > GOOD_SHARE
        {
            let mut position = Position::default();
            for (k, pattern) in patterns.iter().enumerate() {
                let byte = pattern[pattern.len() - 1 - positions.len()];
                position.low[usize::from(byte % 16)] |= 1 << (k % BUCKETS);
                position.high[usize::from(byte / 16)] |= 1 << (k % BUCKETS);
            }
            for (bucket, share) in shares.iter_mut().enumerate() {
                let passes = |byte: u8| position.buckets(byte) >> bucket & 1 == 1;
                *share *= weight * sample.iter().filter(|&&&&byte| passes(byte)).count() as f64;
            }
            positions.push(position);
        }
        let is_useful = patterns.len() <= BUCKETS || shares.iter().sum::<f64>() < USELESS_SHARE;
        is_useful.then_some(Self(positions))
    }

    pub fn positions(&self) -> usize {
        self.0.len()
    }

    /// Appends the `ends`, a whole number of blocks, that are not ruled out.
    #[inline]
    pub fn select(
        &self,
        level: Level,
        text: &[u8],
        ends: Range<usize>,
        selected: &mut Vec<usize>,
        probe: &mut impl Probe,
    ) {
        for back in (1..=self.positions()).filter(|_| !ends.is_empty()) {
            probe.record(Event::Read { text: ends.start - back, len: ends.len() });
        }
        self.scan(level, text, ends, selected);
    }

    fn scan(&self, level: Level, text: &[u8], ends: Range<usize>, selected: &mut Vec<usize>) {
        dispatch!(level, simd => for first in ends.step_by(BLOCK_BYTES) {
            prefetch(text, first + BYTES_AHEAD);
            let bits = self.passing(simd, &text[first - self.positions()..first + BLOCK_BYTES - 1]);
            for end in (Block { first, bits }) {
                selected.push(end);
            }
        });
    }

    /// A bit for each end of a block that passes.
    #[inline(always)]
    fn passing<I: Simd>(&self, simd: I, text: &[u8]) -> u64 {
        let mut bits = 0;
        for part in (0..BLOCK_BYTES).step_by(I::u8s::LEN) {
            let mut buckets = I::u8s::splat(simd, u8::MAX);
            for (offset, position) in self.0.iter().rev().enumerate() {
                let bytes: I::u8s = load(simd, &text[part + offset..]);
                let low = I::u8s::block_splat(u8x16::from_slice(simd, &position.low));
                let high = I::u8s::block_splat(u8x16::from_slice(simd, &position.high));
                buckets &= low.swizzle_dyn_within_blocks(bytes & 15)
                    & high.swizzle_dyn_within_blocks(bytes >> 4);
            }
            bits |= buckets.simd_ne(I::u8s::splat(simd, 0)).to_bitmask() << part;
        }
        bits
    }
}
