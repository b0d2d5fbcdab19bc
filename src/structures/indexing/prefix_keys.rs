//! Keys of 32 bits that never descend in the order of their words, and are spread evenly.
//!
//! As in arithmetic coding, each letter owns a share of the keys in proportion to its frequency, and the
//! rest of the word chooses a place within that share. So a key tells apart as many symbols as the text's
//! entropy allows, on any alphabet: 16 of DNA, and about 7 of English.

use super::Alphabet;
use crate::structures::buckets::starts;
use crate::symbol::{SPREAD, Symbol};

/// Frequencies are estimated from one in this many symbols, which also bounds the tables' size.
const SAMPLED: usize = 64;
const LEAST_SAMPLE: usize = 256;
/// A little more than a key has, as common letters carry fewer bits than the mean.
const BITS_READ: f64 = 34.0;
const MOST_SYMBOLS_READ: f64 = 256.0;

/// The least and the greatest key.
pub type Keys = [u32; 2];

#[derive(Clone)]
pub struct PrefixKeys<S> {
    /// A symbol that is not in the sample has an empty share, between those of its neighbours.
    alphabet: Alphabet<S>,
    /// Where each letter's share starts, and where the last one ends.
    shares: Vec<u32>,
    /// The start and the size of the share of each code that fits a byte, which spares a step.
    small_shares: Box<[[u32; 2]; 256]>,
    /// How many symbols of a pattern are worth reading.
    depth: usize,
}

impl<S: Symbol> PrefixKeys<S> {
    pub fn new(text: &[S]) -> Self {
        // Equal steps could keep pace with a period of the text.
        let spread = |number: u64| ((number.wrapping_mul(SPREAD) >> 32) * text.len() as u64) >> 32;
        let len = (text.len() / SAMPLED).max(LEAST_SAMPLE.min(text.len())) as u64;
        let sample = Vec::from_iter((0..len).map(|number| text[spread(number) as usize]));
        let (alphabet, counts) = Alphabet::of(&sample);

        let scale = |before: &u32| (u64::from(*before) * u64::from(u32::MAX) / len.max(1)) as u32;
        let shares = starts(counts.iter().copied()).iter().map(scale).collect();
        let frequencies = counts.iter().map(|&count| f64::from(count) / len as f64);
        let entropy: f64 = frequencies.map(|own| own * own.recip().log2()).sum();
        let depth = (BITS_READ / entropy.abs()).round().min(MOST_SYMBOLS_READ) as usize;
        let mut new = Self { alphabet, shares, small_shares: Box::new([[0; 2]; 256]), depth };
        *new.small_shares = std::array::from_fn(|code| new.share(code as u64));
        new
    }

    #[inline(always)]
    fn share(&self, code: u64) -> [u32; 2] {
        let (below, occurs) = self.alphabet.search(code);
        let [start, end] = [below, below + u32::from(occurs)].map(|own| self.shares[own as usize]);
        [start, end - start]
    }

    /// Gives the key of a word that is `symbol` and then one with some key. The empty word has 0.
    #[inline(always)]
    fn prepend(&self, symbol: S) -> impl Fn(u64) -> u64 {
        let [start, size] = match symbol.code() {
            small @ ..256 => self.small_shares[small as usize],
            large => self.share(large),
        };
        move |rest| u64::from(start) + ((u64::from(size) * rest) >> 32)
    }

    /// The key of each suffix, by its start.
    pub fn of_suffixes(&self, text: &[S]) -> Vec<u32> {
        let (mut keys, mut rest) = (vec![0; text.len()], 0);
        for (key, &symbol) in keys.iter_mut().zip(text).rev() {
            rest = self.prepend(symbol)(rest);
            *key = rest as u32;
        }
        keys
    }

    /// Bounds on the keys of all the words that start with the pattern.
    #[inline(always)]
    pub fn of_pattern(&self, pattern: &[S]) -> Keys {
        let (mut least, mut greatest) = (0, u32::MAX.into());
        for &symbol in pattern[..self.depth.min(pattern.len())].iter().rev() {
            let prepend = self.prepend(symbol);
            (least, greatest) = (prepend(least), prepend(greatest));
        }
        [least as u32, greatest as u32]
    }
}
