//! Some entries of a suffix array, in place of all.

use super::bit_vector::BitVector;
use super::packed::Packed;

/// The starts that are multiples of `step`. From any row, LF reaches one in fewer than `step` steps.
#[derive(Clone)]
pub struct Samples {
    is_sampled: BitVector,
    /// Each divided by `step`, in the order of their rows.
    starts: Packed,
    step: u32,
}

impl Samples {
    pub fn new(suffixes: &[u32], step: u32) -> Self {
        let most = suffixes.len() / step as usize;
        let (mut starts, mut kept) = (Packed::zeros(most + 1, most as u64), 0);
        let sampled = (1..).zip(suffixes).filter(|(_, start)| *start % step == 0);
        let keep = |(row, start): (usize, &u32)| {
            starts.set(kept, (start / step).into());
            kept += 1;
            row
        };
        let is_sampled = BitVector::new(suffixes.len() + 1, sampled.map(keep));
        Self { is_sampled, starts, step }
    }

    #[inline(always)]
    pub fn has(&self, row: u32) -> bool {
        self.is_sampled.get(row as usize)
    }

    /// Where the suffix of a sampled row starts.
    #[inline(always)]
    pub fn start(&self, row: u32) -> u32 {
        self.starts.get(self.is_sampled.rank(row as usize)) as u32 * self.step
    }

    #[inline(always)]
    pub fn prefetch(&self, row: u32) {
        self.is_sampled.prefetch(row as usize);
    }
}
