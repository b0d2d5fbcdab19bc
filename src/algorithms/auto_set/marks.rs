//! What a filter says of a chunk: for each end, a bit for each bucket of patterns that may end there.

use fearless_simd::prelude::*;
use fearless_simd::u8x64;
use smallvec::SmallVec;

use super::chunk::{CHUNK, SPAN};
use super::rounds::{Appender, round};
use crate::structures::vector_filter::Block;
use crate::structures::vectors::BLOCK_BYTES;

/// After this many rounds, the blocks that are left are crowded, and a round takes all their ends.
const SINGLE_ROUNDS: usize = 6;

type Blocks = SmallVec<[Block; CHUNK / BLOCK_BYTES]>;

/// The room that a filter writes in.
#[derive(Default)]
pub struct Marks {
    /// It has a block to spare, so that a filter can work in it.
    buckets: SmallVec<[u8; CHUNK + BLOCK_BYTES]>,
    blocks: Blocks,
}

impl Marks {
    /// For a filter that takes `at_once` ends at a time, which are whole blocks.
    #[inline(always)]
    pub fn marker(&mut self, ends: usize, at_once: usize) -> Marker<'_> {
        let padded = ends.next_multiple_of(at_once);
        if self.buckets.len() < padded + BLOCK_BYTES {
            self.buckets.resize(padded + BLOCK_BYTES, 0);
        }
        let blocks = room_for(&mut self.blocks, padded / BLOCK_BYTES);
        Marker { buckets: &mut self.buckets[..padded + BLOCK_BYTES], blocks, ends }
    }

    /// For a filter that marks runs of ends, and has one bucket. `blocks` has the bits of each block.
    #[inline(always)]
    pub fn runs(&mut self, blocks: &[u64]) -> Candidates<'_> {
        let mut marked = room_for(&mut self.blocks, blocks.len());
        for (k, &bits) in blocks.iter().enumerate() {
            marked.push_if(bits != 0, Block { first: k * BLOCK_BYTES, bits });
        }
        let blocks = &mut marked.room[..marked.len];
        Candidates { buckets: &mut [], blocks, rounds: SINGLE_ROUNDS }
    }
}

#[inline(always)]
fn room_for(blocks: &mut Blocks, most: usize) -> Appender<'_, Block> {
    if blocks.len() < most {
        blocks.resize(most, Block { first: 0, bits: 0 });
    }
    Appender { room: blocks, len: 0 }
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

    /// Drops the marks beyond the chunk's last end.
    #[inline(always)]
    pub fn finish(self) -> Candidates<'a> {
        let mut blocks = &mut self.blocks.room[..self.blocks.len];
        if !self.ends.is_multiple_of(SPAN) {
            blocks = round(blocks, |block| {
                block.stop_at(self.ends);
                block.bits != 0
            });
        }
        Candidates { buckets: self.buckets, blocks, rounds: 0 }
    }
}

/// The pairs of an end and a bucket that are still to be looked up.
#[derive(Default)]
pub struct Candidates<'a> {
    buckets: &'a mut [u8],
    blocks: &'a mut [Block],
    /// How many rounds were taken.
    rounds: usize,
}

impl Candidates<'_> {
    pub fn is_empty(&self) -> bool {
        self.blocks.is_empty()
    }

    fn takes_singly(&self) -> bool {
        self.rounds < SINGLE_ROUNDS
    }

    /// The number of ends in the next round.
    pub fn round_len(&self) -> usize {
        if self.takes_singly() {
            return self.blocks.len();
        }
        self.blocks.iter().map(|block| block.bits.count_ones() as usize).sum()
    }

    /// The ends of the next round.
    pub fn ends(&self) -> impl Iterator<Item = usize> {
        let per_block = if self.takes_singly() { 1 } else { BLOCK_BYTES };
        self.blocks.iter().flat_map(move |block| block.take(per_block))
    }

    /// `visit` gets an end and the buckets of all ends, and returns whether that end is done. If it is not,
    /// `visit` must clear the buckets that it has looked up.
    #[inline(always)]
    pub fn take_round(&mut self, mut visit: impl FnMut(u32, &mut [u8]) -> bool) {
        let takes_singly = self.takes_singly();
        let (buckets, blocks) = (&mut *self.buckets, std::mem::take(&mut self.blocks));
        self.blocks = if takes_singly {
            round(
                blocks,
                #[inline(always)]
                |Block { first, bits }| {
                    let end = *first + bits.trailing_zeros() as usize;
                    let is_done = visit(end as u32, buckets);
                    *bits &= bits.wrapping_sub(u64::from(is_done));
                    *bits != 0
                },
            )
        } else {
            round(
                blocks,
                #[inline(always)]
                |block| {
                    let ends = *block;
                    block.bits = 0;
                    for end in ends {
                        block.bits |= u64::from(!visit(end as u32, buckets)) << (end - block.first);
                    }
                    block.bits != 0
                },
            )
        };
        self.rounds += 1;
    }
}
