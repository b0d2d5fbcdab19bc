//! A suffix array that finds the suffixes with given keys, without a look at the text.

use std::ops::Range;

use super::{AHEAD, Keys};
use crate::structures::prefetch::prefetch;

/// The suffixes in a bucket, on average. The table then takes 0.67 bytes for each.
const PER_BUCKET: usize = 6;

/// A key's high bits choose a *bucket* of adjacent entries. Its next bits are the entry's *tag*, and fill
/// the room that the suffix's start leaves in 32 bits.
#[derive(Clone)]
pub struct KeyedSuffixes {
    /// The tag is above the start.
    entries: Vec<u32>,
    /// How many entries come before each bucket, and the number of them all.
    buckets: Vec<u32>,
    start_mask: u32,
}

impl KeyedSuffixes {
    /// `keys` has the key of each suffix, by its start.
    pub fn new(suffixes: Vec<u32>, keys: &[u32]) -> Self {
        let n = suffixes.len();
        let (buckets, start_mask) = (vec![0; n / PER_BUCKET + 2], n.next_power_of_two() as u32 - 1);
        let mut new = Self { entries: suffixes, buckets, start_mask };
        for index in 0..n {
            if let Some(&later) = new.entries.get(index + AHEAD) {
                prefetch(keys, later as usize);
            }
            let (bucket, tag) = new.bucket_and_tag(keys[new.entries[index] as usize]);
            new.entries[index] |= tag;
            new.buckets[bucket + 1] = index as u32 + 1;
        }
        // An empty bucket ends where the one before it does.
        for bucket in 1..new.buckets.len() {
            new.buckets[bucket] = new.buckets[bucket].max(new.buckets[bucket - 1]);
        }
        new
    }

    #[inline(always)]
    fn bucket_and_tag(&self, key: u32) -> (usize, u32) {
        let scaled = u64::from(key) * (self.buckets.len() as u64 - 1);
        ((scaled >> 32) as usize, scaled as u32 & !self.start_mask)
    }

    /// A range that has all the suffixes with these keys, and few others.
    #[inline(always)]
    pub fn with_keys(&self, [least, greatest]: Keys) -> Range<usize> {
        self.count(least, |entry, tag| entry < tag)
            ..self.count(greatest, |entry, tag| entry <= tag | self.start_mask)
    }

    /// The number of entries before the key's bucket, and of those in it that are `below` its tag.
    #[inline(always)]
    fn count(&self, key: u32, below: impl Fn(u32, u32) -> bool) -> usize {
        let (bucket, tag) = self.bucket_and_tag(key);
        let (start, end) = (self.buckets[bucket] as usize, self.buckets[bucket + 1] as usize);
        start + self.entries[start..end].partition_point(|&entry| below(entry, tag))
    }

    #[inline(always)]
    pub fn start(&self, index: usize) -> usize {
        (self.entries[index] & self.start_mask) as usize
    }

    #[inline(always)]
    pub fn starts(&self, range: Range<usize>) -> impl Iterator<Item = usize> {
        self.entries[range].iter().map(|entry| (entry & self.start_mask) as usize)
    }

    /// The first of the two waits of [`with_keys`](Self::with_keys).
    #[inline(always)]
    pub fn prefetch_buckets(&self, keys: Keys) {
        keys.into_iter().for_each(|key| prefetch(&self.buckets, self.bucket_and_tag(key).0));
    }

    /// The second.
    #[inline(always)]
    pub fn prefetch_entries(&self, keys: Keys) {
        let [first, last] = keys.map(|key| self.bucket_and_tag(key).0);
        self.prefetch(self.buckets[first] as usize);
        self.prefetch((self.buckets[last + 1] as usize).wrapping_sub(1));
    }

    #[inline(always)]
    pub fn prefetch(&self, index: usize) {
        prefetch(&self.entries, index);
    }
}
