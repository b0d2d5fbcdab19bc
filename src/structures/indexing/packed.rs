//! Numbers in no more bits than the largest of them needs.

use bytemuck::{cast_slice, pod_read_unaligned};

use crate::structures::prefetch::prefetch;

/// An array of numbers of one width, up to 57 bits. Any of them then lies within eight bytes.
#[derive(Clone)]
pub struct Packed {
    /// In little-endian order.
    words: Vec<u64>,
    width: u64,
}

impl Packed {
    /// `len` zeros, each with room for a number up to `largest`.
    pub fn zeros(len: usize, largest: u64) -> Self {
        let width = u64::from(u64::BITS - largest.leading_zeros());
        assert!(width <= 57);
        Self { words: vec![0; (len as u64 * width / 64) as usize + 2], width }
    }

    #[inline(always)]
    pub fn get(&self, index: usize) -> u64 {
        let bit = index as u64 * self.width;
        let bytes = &cast_slice(&self.words)[(bit / 8) as usize..][..8];
        (pod_read_unaligned::<u64>(bytes).to_le() >> (bit % 8)) & ((1 << self.width) - 1)
    }

    /// Sets a number that is still zero. It writes whole words, as a load that overlaps part of the last store
    /// must wait for it.
    #[inline(always)]
    pub fn set(&mut self, index: usize, number: u64) {
        let bit = index as u64 * self.width;
        let (word, shifted) = ((bit / 64) as usize, u128::from(number) << (bit % 64));
        self.words[word] |= (shifted as u64).to_le();
        self.words[word + 1] |= ((shifted >> 64) as u64).to_le();
    }

    #[inline(always)]
    pub fn prefetch(&self, index: usize) {
        prefetch(&self.words, (index as u64 * self.width / 64) as usize);
    }
}
