//! Numbers in no more bits than the largest of them needs.

use crate::structures::prefetch::prefetch;

/// An array of numbers of one width, up to 57 bits. Any of them then lies within eight bytes.
#[derive(Clone)]
pub struct Packed {
    bytes: Vec<u8>,
    width: usize,
}

impl Packed {
    /// `len` zeros, each with room for a number up to `largest`.
    pub fn zeros(len: usize, largest: u64) -> Self {
        let width = (u64::BITS - largest.leading_zeros()) as usize;
        assert!(width <= 57);
        Self { bytes: vec![0; (len as u64 * width as u64 / 8) as usize + 8], width }
    }

    /// The byte in which a number starts, and the bit within that.
    #[inline(always)]
    fn place(&self, index: usize) -> (usize, u64) {
        let bit = index as u64 * self.width as u64;
        ((bit / 8) as usize, bit % 8)
    }

    #[inline(always)]
    fn word(&self, byte: usize) -> u64 {
        bytemuck::pod_read_unaligned::<u64>(&self.bytes[byte..byte + 8]).to_le()
    }

    #[inline(always)]
    pub fn get(&self, index: usize) -> u64 {
        let (byte, bit) = self.place(index);
        self.word(byte) >> bit & ((1 << self.width) - 1)
    }

    /// Sets a number that is still zero.
    #[inline(always)]
    pub fn set(&mut self, index: usize, number: u64) {
        let (byte, bit) = self.place(index);
        let word = self.word(byte) | number << bit;
        self.bytes[byte..byte + 8].copy_from_slice(&word.to_le_bytes());
    }

    #[inline(always)]
    pub fn prefetch(&self, index: usize) {
        prefetch(&self.bytes, self.place(index).0);
    }
}
