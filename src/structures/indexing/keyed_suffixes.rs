//! A suffix array that finds the suffixes with given keys, without a look at the text.

use std::hint::select_unpredictable;
use std::ops::Range;

use super::{AHEAD, Keys};
use crate::structures::prefetch::prefetch;

/// The suffixes in a bucket, on average. The table then takes 0.67 bytes for each.
const PER_BUCKET: usize = 6;
/// A bucket of up to this many entries is searched all at once.
const WINDOW: usize = 16;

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

    /// Searches for the ends of a range that has all the suffixes with these keys, and few others.
    #[inline(always)]
    pub fn ends(&self, [least, greatest]: Keys) -> [TagSearch; 2] {
        [self.search(least, 0), self.search(greatest, u64::from(self.start_mask) + 1)]
    }

    #[inline(always)]
    fn search(&self, key: u32, past_tag: u64) -> TagSearch {
        let (bucket, tag) = self.bucket_and_tag(key);
        let (low, high) = (self.buckets[bucket], self.buckets[bucket + 1]);
        TagSearch { low, high, limit: u64::from(tag) + past_tag }
    }

    /// Halves a search that [is long](TagSearch::is_long).
    #[inline(always)]
    pub fn bisect(&self, search: &mut TagSearch) {
        let TagSearch { low, high, limit } = *search;
        let middle = low.midpoint(high);
        let is_below = u64::from(self.entries[middle as usize]) < limit;
        (search.low, search.high) =
            select_unpredictable(is_below, (middle + 1, high), (low, middle));
    }

    /// What the search comes to.
    #[inline(always)]
    pub fn finish(&self, TagSearch { low, high, limit }: TagSearch) -> u32 {
        let (rest, len) = (&self.entries[low as usize..], high - low);
        let Ok(limit) = u32::try_from(limit) else { return high };
        let counts = |(index, &entry): (u32, &u32)| u32::from((index < len) & (entry < limit));
        low + match rest.first_chunk::<WINDOW>().filter(|_| len as usize <= WINDOW) {
            // A loop of one length becomes a few vector instructions, and no branch.
            Some(window) => (0..).zip(window).map(counts).sum(),
            None => rest[..len as usize].partition_point(|&entry| entry < limit) as u32,
        }
    }

    #[inline(always)]
    pub fn start(&self, index: u32) -> usize {
        (self.entries[index as usize] & self.start_mask) as usize
    }

    #[inline(always)]
    pub fn starts(&self, range: Range<usize>) -> impl Iterator<Item = usize> {
        self.entries[range].iter().map(|entry| (entry & self.start_mask) as usize)
    }

    #[inline(always)]
    pub fn prefetch_ends(&self, keys: Keys) {
        keys.into_iter().for_each(|key| prefetch(&self.buckets, self.bucket_and_tag(key).0));
    }

    #[inline(always)]
    pub fn prefetch_bisect(&self, search: &TagSearch) {
        prefetch(&self.entries, search.low.midpoint(search.high) as usize);
    }

    #[inline(always)]
    pub fn prefetch_finish(&self, [first, last]: &[TagSearch; 2]) {
        prefetch(&self.entries, first.low as usize);
        prefetch(&self.entries, last.low as usize + WINDOW - 1);
    }
}

/// For the first entry of a bucket that is not below `limit`. It is from `low` to `high`.
#[derive(Clone, Copy)]
pub struct TagSearch {
    low: u32,
    high: u32,
    limit: u64,
}

impl TagSearch {
    #[inline(always)]
    pub fn is_long(&self) -> bool {
        (self.high - self.low) as usize > WINDOW
    }
}
