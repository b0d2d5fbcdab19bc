//! The patterns: whole for verifying, and as their last few bytes for building the tables.

use crate::structures::buckets::starts;
use crate::symbol::{Symbol, narrow};

/// How many of a pattern's last symbols its [`Tail`] keeps.
pub const TAIL: usize = 32;

/// All the patterns, end to end.
#[derive(Clone)]
pub struct Patterns<S> {
    symbols: Vec<S>,
    bounds: Vec<u32>,
}

impl<S: Symbol> Patterns<S> {
    pub fn new(patterns: &[&[S]]) -> Self {
        let bounds = starts(patterns.iter().map(|one| one.len() as u32));
        Self { symbols: patterns.concat(), bounds }
    }

    pub fn len(&self) -> usize {
        self.bounds.len() - 1
    }

    pub fn iter(&self) -> impl Iterator<Item = &[S]> {
        (0..self.len()).map(|number| self.get(number))
    }

    #[inline(always)]
    pub fn get(&self, number: usize) -> &[S] {
        &self.symbols[self.bounds[number] as usize..self.bounds[number + 1] as usize]
    }
}

/// A pattern's last symbols, with a byte for each.
#[derive(Clone, Copy)]
pub struct Tail {
    /// A short pattern has zeros before it.
    pub bytes: [u8; TAIL],
    /// The length of the whole pattern.
    pub len: u32,
    pub number: u32,
}

impl Tail {
    pub fn new<S: Symbol>(pattern: &[S], number: u32) -> Self {
        let (mut bytes, known) = ([0; TAIL], TAIL.min(pattern.len()));
        let pairs = bytes[TAIL - known..].iter_mut().zip(&pattern[pattern.len() - known..]);
        pairs.for_each(|(byte, &symbol)| *byte = narrow(symbol));
        Self { bytes, len: pattern.len() as u32, number }
    }

    /// How many of the bytes are the pattern's.
    pub fn known(&self) -> usize {
        TAIL.min(self.len as usize)
    }

    /// The byte that has `back` others after it.
    pub fn byte(&self, back: usize) -> u8 {
        self.bytes[TAIL - 1 - back]
    }
}

/// The last eight bytes, with the very last as the most significant.
#[inline(always)]
pub fn last_word(bytes: &[u8]) -> u64 {
    u64::from_le_bytes(*bytes.last_chunk().expect("there are eight"))
}
