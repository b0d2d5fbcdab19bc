//! Longest common extensions: how far two suffixes of one word agree, in constant time.

use super::shared_prefixes::{ranks, shared_prefixes};
use super::{TooLong, suffix_array};
use crate::symbol::Symbol;

/// The common prefix of two suffixes is as long as the least entry of the LCP array between their ranks.
/// A sparse table gives that minimum. For m symbols it takes O(m log m) time and memory to build.
#[derive(Clone)]
pub struct Extensions {
    /// Each suffix's place in sorted order.
    ranks: Vec<u32>,
    /// `least[j][r]` is the length of the common prefix of the suffixes of ranks r − 1 and r − 1 + 2^j.
    least: Vec<Vec<u32>>,
}

impl Extensions {
    pub fn new<S: Symbol>(word: &[S]) -> Result<Self, TooLong> {
        let sorted = suffix_array(word)?;
        let ranks = ranks(&sorted);
        let mut least = vec![shared_prefixes(word, &sorted, &ranks)];
        for level in 0..word.len().max(1).ilog2() as usize {
            let halves = least[level].iter().zip(&least[level][1 << level..]);
            least.push(halves.map(|(&a, &b)| a.min(b)).collect());
        }
        Ok(Self { ranks, least })
    }

    /// The length of the common prefix of the suffixes at two different starts.
    #[inline]
    pub fn shared(&self, a: usize, b: usize) -> usize {
        let (a, b) = (self.ranks[a] as usize, self.ranks[b] as usize);
        let level = a.abs_diff(b).ilog2();
        let least = &self.least[level as usize];
        least[a.min(b) + 1].min(least[a.max(b) + 1 - (1 << level)]) as usize
    }
}
