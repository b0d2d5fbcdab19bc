//! Bits with rank in constant time.

use crate::structures::prefetch::prefetch;
use crate::structures::vector_filter::Block;

/// The words from one stored rank to the next.
const BLOCK: usize = 8;

/// It takes 1.06 bits for each bit.
#[derive(Clone)]
pub struct BitVector {
    words: Vec<u64>,
    /// The number of ones before each block.
    ranks: Vec<u32>,
}

impl BitVector {
    /// `len` bits, of which those at the positions `ones` are set. Those may come in any order.
    pub fn new(len: usize, ones: impl Iterator<Item = usize>) -> Self {
        let mut words = vec![0u64; (len / 64 + 1).next_multiple_of(BLOCK)];
        ones.for_each(|position| words[position / 64] |= 1 << (position % 64));
        let mut total = 0;
        let rank = |block: &[u64]| {
            let next = total + block.iter().map(|word| word.count_ones()).sum::<u32>();
            std::mem::replace(&mut total, next)
        };
        Self { ranks: words.chunks(BLOCK).map(rank).collect(), words }
    }

    #[inline(always)]
    pub fn get(&self, position: usize) -> bool {
        self.words[position / 64] >> (position % 64) & 1 == 1
    }

    /// The number of ones before `position`, which may be the length.
    #[inline(always)]
    pub fn rank(&self, position: usize) -> usize {
        let (block, before) = (position / (64 * BLOCK), position % (64 * BLOCK));
        let mut rank = self.ranks[block];
        // All the block's words are counted, under masks, as a loop of varying length would be mispredicted.
        for (number, word) in self.words[block * BLOCK..][..BLOCK].iter().enumerate() {
            let bits = before.saturating_sub(64 * number) as u32;
            rank += (word & !u64::MAX.unbounded_shl(bits)).count_ones();
        }
        rank as usize
    }

    /// The positions of the ones, in ascending order.
    pub fn ones(&self) -> impl Iterator<Item = usize> {
        self.words.iter().enumerate().flat_map(|(index, &bits)| Block { first: 64 * index, bits })
    }

    #[inline(always)]
    pub fn prefetch(&self, position: usize) {
        prefetch(&self.words, position / 64);
    }
}
