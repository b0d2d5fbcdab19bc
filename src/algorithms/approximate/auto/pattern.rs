//! One pattern of a set, prepared for scanning and for verifying.

use std::ops::Range;

use bytemuck::cast_slice;
use foldhash::HashMap;

use crate::approximate::{Errors, SymbolSets};
use crate::structures::masks::{Masks, WORD_BITS};
use crate::symbol::Symbol;

#[derive(Clone)]
pub struct Pattern<S> {
    /// Its number in the set.
    pub number: usize,
    pub symbols: Vec<S>,
    /// Whether each of its letters matches only itself.
    pub is_plain: bool,
    /// Empty for a plain pattern with mismatches, whose scan compares the symbols as they stand.
    pub letters: Letters,
    /// Only with edits.
    pub masks: Vec<Masks<S>>,
}

impl<S: Symbol> Pattern<S> {
    pub fn new(number: usize, symbols: &[S], sets: &SymbolSets<S>, errors: Errors) -> Self {
        let (is_plain, has_edits) = (sets.is_plain(symbols), errors == Errors::Edits);
        let masks = |part: &[S]| {
            let letters = part.iter().enumerate();
            Masks::of_bits(
                letters.flat_map(|(i, own)| sets.of(own).iter().map(move |&symbol| (symbol, i))),
            )
        };
        Self {
            number,
            symbols: symbols.to_vec(),
            is_plain,
            letters: Letters::of(if has_edits || !is_plain { symbols } else { &[] }, sets),
            masks: if has_edits {
                symbols.chunks(WORD_BITS).map(masks).collect()
            } else {
                Vec::new()
            },
        }
    }

    pub fn len(&self) -> usize {
        self.symbols.len()
    }
}

/// A pattern's different letters, in the order in which they first occur.
#[derive(Clone, Default)]
pub struct Letters {
    /// For each position, the number of its letter.
    pub numbers: Vec<u32>,
    /// For each letter, its first position, and its part of `symbols`.
    all: Vec<(usize, Range<usize>)>,
    symbols: Vec<u8>,
}

impl Letters {
    fn of<S: Symbol>(pattern: &[S], sets: &SymbolSets<S>) -> Self {
        let (mut known, mut all, mut symbols) = (HashMap::default(), Vec::new(), Vec::new());
        let number = |(position, letter): (usize, &S)| {
            *known.entry(letter.code()).or_insert_with(|| {
                let start = symbols.len();
                symbols.extend_from_slice(cast_slice(sets.of(letter)));
                all.push((position, start..symbols.len()));
                all.len() as u32 - 1
            })
        };
        Self { numbers: pattern.iter().enumerate().map(number).collect(), all, symbols }
    }

    pub fn len(&self) -> usize {
        self.all.len()
    }

    /// The [symbols](Self::symbols) of a letter, if it is among the pattern's first `positions`.
    #[inline(always)]
    pub fn within(&self, letter: usize, positions: usize) -> Option<&[u8]> {
        let (_, own) = self.all.get(letter).filter(|(first, _)| *first < positions)?;
        Some(&self.symbols[own.clone()])
    }

    /// The bytes of the symbols that the letter with this number matches.
    #[inline(always)]
    pub fn symbols(&self, letter: usize) -> &[u8] {
        &self.symbols[self.all[letter].1.clone()]
    }
}
