//! A few numbers out of many, with a search for the last one that is below another.

use super::packed::Packed;

/// The most numbers in a bucket, on average.
const PER_BUCKET: usize = 4;

/// Ascending numbers. Their high bits divide them into buckets, so a search bisects only one of those.
#[derive(Clone)]
pub struct SortedNumbers {
    numbers: Packed,
    /// How many numbers come before each bucket.
    buckets: Packed,
    low_bits: u32,
}

impl SortedNumbers {
    /// No number, and none that is searched for, may be over `largest`.
    pub fn new(numbers: Packed, len: usize, largest: u64) -> Self {
        let low_bits = (largest / (len / PER_BUCKET).max(1) as u64).max(1).ilog2();
        let bounds = (largest >> low_bits) as usize + 2;
        let (mut buckets, mut before) = (Packed::zeros(bounds, len as u64), 0);
        for bucket in 0..bounds {
            while before < len && numbers.get(before) >> low_bits < bucket as u64 {
                before += 1;
            }
            buckets.set(bucket, before as u64);
        }
        Self { numbers, buckets, low_bits }
    }

    /// The index and the value of the last number below `limit`. There must be one.
    #[inline(always)]
    pub fn last_below(&self, limit: u64) -> (usize, u64) {
        let bucket = (limit >> self.low_bits) as usize;
        let (mut low, mut high) =
            (self.buckets.get(bucket) as usize, self.buckets.get(bucket + 1) as usize);
        while low < high {
            let middle = low.midpoint(high);
            (low, high) = std::hint::select_unpredictable(
                self.numbers.get(middle) < limit,
                (middle + 1, high),
                (low, middle),
            );
        }
        (low - 1, self.numbers.get(low - 1))
    }

    #[inline(always)]
    pub fn prefetch(&self, limit: u64) {
        self.buckets.prefetch((limit >> self.low_bits) as usize);
    }
}
