//! The symbol masks of bit-parallel algorithms.

use crate::symbol::{SPREAD, Symbol, is_byte};

/// How many pattern positions fit in a mask.
pub const WORD_BITS: usize = u64::BITS as usize;

/// For each symbol, one bit for each position at which a word of at most 64 symbols has it.
///
/// Wide symbols go through a perfect hash, so the masks are exact on every alphabet.
#[derive(Clone)]
pub struct Masks<S> {
    masks: Box<[u64]>,
    /// The wide symbol that each slot holds.
    symbols: Box<[S]>,
    multiplier: u64,
    hash_shift: u32,
}

impl<S: Symbol> Masks<S> {
    /// `bit(i)` is the bit that stands for position `i`.
    pub(crate) fn new(word: &[S], bit: impl Fn(usize) -> usize) -> Self {
        Self::of_bits(word.iter().enumerate().map(|(i, &symbol)| (symbol, bit(i))))
    }

    /// `bits` gives pairs of a symbol and a bit of its mask.
    pub(crate) fn of_bits(bits: impl Iterator<Item = (S, usize)> + Clone) -> Self {
        // With m²/4 slots, about one multiplier in seven has no collision. Some words have no such
        // multiplier, so the table grows: with 2m² slots, at least half of them do for any word.
        const TRIES_PER_SIZE: usize = 32;
        let m = bits.clone().take(WORD_BITS).count();
        let mut slots = if is_byte::<S>() { 256 } else { (m * m / 4).max(64).next_power_of_two() };
        let mut multiplier = SPREAD;
        loop {
            for _ in 0..TRIES_PER_SIZE {
                let mut table = Self::empty(slots, multiplier);
                if bits.clone().all(|(symbol, bit)| table.insert(symbol, bit)) {
                    return table;
                }
                multiplier = multiplier.wrapping_mul(SPREAD).wrapping_add(2);
            }
            slots *= 2;
        }
    }

    /// Cuts a word of any length into parts of 64 symbols, and gives the masks of each. A part's first
    /// position is the lowest bit.
    pub(crate) fn in_words(word: &[S]) -> Vec<Self> {
        word.chunks(WORD_BITS).map(|part| Self::new(part, |i| i)).collect()
    }

    fn empty(slots: usize, multiplier: u64) -> Self {
        Self {
            masks: vec![0; slots].into(),
            symbols: vec![S::zeroed(); if is_byte::<S>() { 0 } else { slots }].into(),
            multiplier,
            hash_shift: 64 - slots.ilog2(),
        }
    }

    /// Returns false if another symbol has the slot.
    fn insert(&mut self, symbol: S, bit: usize) -> bool {
        let slot = self.slot(symbol);
        if !is_byte::<S>() {
            if self.masks[slot] != 0 && self.symbols[slot] != symbol {
                return false;
            }
            self.symbols[slot] = symbol;
        }
        self.masks[slot] |= 1 << bit;
        true
    }

    #[inline(always)]
    fn slot(&self, symbol: S) -> usize {
        let code = symbol.code();
        (if is_byte::<S>() { code } else { code.wrapping_mul(self.multiplier) >> self.hash_shift })
            as usize
    }

    #[inline(always)]
    pub(crate) fn of(&self, symbol: S) -> u64 {
        let slot = self.slot(symbol);
        if is_byte::<S>() {
            return self.masks[..256][slot];
        }
        std::hint::select_unpredictable(self.symbols[slot] == symbol, self.masks[slot], 0)
    }
}
