//! What a filter says of a chunk: for each end, a bit for each bucket of patterns that may end there.

use fearless_simd::prelude::*;
use fearless_simd::u8x64;
use smallvec::SmallVec;

use super::chunk::{CHUNK, SPAN};
use super::rounds::{Appender, round};
use crate::structures::vector_filter::Block;
use crate::structures::vectors::BLOCK_BYTES;

/// The room that a filter writes in.
#[derive(Default)]
pub struct Marks {
    /// It has a block to spare, so that a filter can work in it.
    buckets: SmallVec<[u8; CHUNK + BLOCK_BYTES]>,
    blocks: SmallVec<[Block; CHUNK / BLOCK_BYTES]>,
}

impl Marks {
    /// For a filter that takes `at_once` ends at a time, which are whole blocks.
    #[inline(always)]
    pub fn marker(&mut self, ends: usize, at_once: usize) -> Marker<'_> {
        let padded = ends.next_multiple_of(at_once);
        if self.buckets.len() < padded + BLOCK_BYTES {
            self.buckets.resize(padded + BLOCK_BYTES, 0);
            self.blocks.resize(padded / BLOCK_BYTES, Block { first: 0, bits: 0 });
        }
        let blocks = Appender { room: &mut self.blocks, len: 0 };
        Marker { buckets: &mut self.buckets[..padded + BLOCK_BYTES], blocks, ends }
    }
}

pub struct Marker<'a> {
    pub buckets: &'a mut [u8],
    /// The blocks that have a marked end.
    blocks: Appender<'a, Block>,
    ends: usize,
}

impl<'a> Marker<'a> {
    /// Sets the buckets of the block of ends that starts at `first`.
    #[inline(always)]
    pub fn set<I: Simd>(&mut self, first: usize, buckets: u8x64<I>) {
        buckets.store_slice(&mut self.buckets[first..first + BLOCK_BYTES]);
        let bits = !buckets.simd_eq(0).to_bitmask();
        self.blocks.push_if(bits != 0, Block { first, bits });
    }

    /// Marks some ends of a block for the first bucket.
    pub fn set_bits(&mut self, block: Block) {
        self.buckets[block.first..block.first + BLOCK_BYTES].fill(1);
        self.blocks.push_if(true, block);
    }

    /// Drops the marks beyond the chunk's last end.
    #[inline(always)]
    pub fn finish(self) -> Candidates<'a> {
        let mut blocks = &mut self.blocks.room[..self.blocks.len];
        if !self.ends.is_multiple_of(SPAN) {
            blocks = round(blocks, |Block { first, bits }| {
                *bits &= !u64::MAX.unbounded_shl(self.ends.saturating_sub(*first) as u32);
                *bits != 0
            });
        }
        Candidates { buckets: self.buckets, blocks }
    }
}

/// The pairs of an end and a bucket that are still to be looked up.
#[derive(Default)]
pub struct Candidates<'a> {
    buckets: &'a mut [u8],
    blocks: &'a mut [Block],
}

impl Candidates<'_> {
    /// The ends of the next round.
    pub fn ends(&self) -> impl ExactSizeIterator<Item = usize> {
        self.blocks.iter().map(|block| block.first + block.bits.trailing_zeros() as usize)
    }

    /// Takes one end, and one of its buckets, from each block.
    #[inline(always)]
    pub fn take_round(&mut self, mut visit: impl FnMut(u32, usize)) {
        let (all_buckets, blocks) = (&mut *self.buckets, std::mem::take(&mut self.blocks));
        self.blocks = round(
            blocks,
            #[inline(always)]
            |Block { first, bits }| {
                let end = *first + bits.trailing_zeros() as usize;
                let buckets = u32::from(all_buckets[end]);
                let others = buckets & buckets.wrapping_sub(1);
                all_buckets[end] = others as u8;
                visit(end as u32, buckets.trailing_zeros() as usize % 8);
                *bits &= bits.wrapping_sub(u64::from(others == 0));
                *bits != 0
            },
        );
    }
}
