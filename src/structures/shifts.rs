//! The shift tables of the Boyer-Moore family.

use std::collections::BTreeMap;

use super::z_array;
use crate::probe::{Note, Probe};
use crate::symbol::{SPREAD, Symbol, is_byte};

/// For each symbol, the distance from its last position in a word to just past the word's end.
///
/// Wide symbols share hashed buckets. A bucket keeps its least distance, which is always safe.
#[derive(Clone)]
pub struct BadSymbol {
    distances: Box<[usize]>,
    hash_shift: u32,
}

impl BadSymbol {
    pub(crate) fn new<S: Symbol>(word: &[S]) -> Self {
        let buckets = if is_byte::<S>() {
            256
        } else {
            (8 * word.len()).clamp(256, 1 << 16).next_power_of_two()
        };
        let mut table = Self {
            distances: vec![word.len() + 1; buckets].into(),
            hash_shift: 64 - buckets.ilog2(),
        };
        for (i, &symbol) in word.iter().enumerate() {
            table.distances[table.bucket(symbol)] = word.len() - i;
        }
        table
    }

    #[inline(always)]
    fn bucket<S: Symbol>(&self, symbol: S) -> usize {
        let code = symbol.code();
        (if is_byte::<S>() { code } else { code.wrapping_mul(SPREAD) >> self.hash_shift }) as usize
    }

    /// One more than the word's length for a symbol that is not in it.
    #[inline(always)]
    pub(crate) fn distance<S: Symbol>(&self, symbol: S) -> usize {
        self.distances[self.bucket(symbol)]
    }
}

/// The tables that Boyer-Moore and its refinements share.
#[derive(Clone)]
pub struct SuffixShifts {
    bad_symbol: BadSymbol,
    /// The strong good-suffix shift after a mismatch at each position.
    pub(crate) good_suffix: Vec<usize>,
    /// For each position, the length of the longest suffix of the pattern that ends there.
    pub(crate) suffix_lengths: Vec<usize>,
    /// The pattern's least period: the shift after a match.
    pub(crate) period: usize,
}

impl SuffixShifts {
    pub(crate) fn new<S: Symbol>(pattern: &[S]) -> Self {
        let m = pattern.len();
        let reversed: Vec<S> = pattern.iter().rev().copied().collect();
        // Shifted right by s, the pattern agrees with itself on its last `agree[s]` symbols.
        let mut agree = z_array(&reversed);
        let is_period = |shift: usize| shift == m || shift + agree[shift] == m;

        // A shift that moves the pattern's start past the mismatch is allowed if it is a period.
        let mut good_suffix = vec![m; m];
        let mut period = m;
        for mismatch in (0..m).rev() {
            if is_period(mismatch + 1) {
                period = mismatch + 1;
            }
            good_suffix[mismatch] = period;
        }
        // Any other shift is allowed for one mismatch only: where the pattern, so shifted, first
        // differs from itself. The least such shift is written last.
        for shift in (1..m).rev().filter(|&shift| !is_period(shift)) {
            good_suffix[m - 1 - agree[shift]] = shift;
        }

        agree.reverse();
        Self {
            bad_symbol: BadSymbol::new(&pattern[..m - 1]),
            good_suffix,
            suffix_lengths: agree,
            period,
        }
    }

    /// The shift that the text's `symbol` allows when it fails after `matched` equal symbols.
    #[inline(always)]
    pub(crate) fn bad_symbol<S: Symbol>(&self, symbol: S, matched: usize) -> usize {
        self.bad_symbol.distance(symbol).saturating_sub(matched)
    }
}

/// What a trace shows of the table.
impl BadSymbol {
    /// The table that was made of `word`.
    pub(crate) fn table<S: Symbol>(&self, word: &[S], used: Option<S>) -> Note {
        let other = word.len() + 1;
        // A wide symbol that is not in the word may share the bucket of one that is.
        let listed = word.iter().copied().chain(used).filter(|&own| self.distance(own) != other);
        let entries =
            BTreeMap::from_iter(listed.map(|own| (own.code(), self.distance(own) as i64)));
        Note::SymbolTable {
            name: "shift table",
            entries: Vec::from_iter(entries),
            other: other as i64,
            used: used.map(|own| own.code()),
        }
    }

    /// The reason for the shift by a `symbol`, which was read at some `place` of the window.
    pub(crate) fn reason<S: Symbol>(&self, symbol: S, place: &str) -> String {
        let shift = self.distance(symbol);
        format!(
            "For the symbol that {place}, the shift table says {shift}: no shorter shift brings an \
             equal one under it."
        )
    }
}

/// What a trace shows of the tables.
impl SuffixShifts {
    /// `used` is the position in the pattern that failed, and the text's symbol there.
    #[inline(always)]
    pub(crate) fn show<S: Symbol>(
        &self,
        pattern: &[S],
        used: Option<(usize, S)>,
        probe: &mut impl Probe,
    ) {
        probe.note(|| {
            let entries = self.good_suffix.iter().map(|&shift| shift as i64).collect();
            Note::Table { name: "good-suffix table", entries, used: used.map(|(i, _)| i) }
        });
        probe.note(|| {
            self.bad_symbol.table(&pattern[..pattern.len() - 1], used.map(|(_, symbol)| symbol))
        });
    }

    #[inline(always)]
    pub(crate) fn explain_mismatch<S: Symbol>(
        &self,
        pattern: &[S],
        i: usize,
        symbol: S,
        probe: &mut impl Probe,
    ) {
        probe.why(|| {
            let (good, bad) = (self.good_suffix[i], self.bad_symbol.distance(symbol));
            let matched = pattern.len() - 1 - i;
            let left = bad.saturating_sub(matched);
            format!(
                "The good-suffix table allows {good} for a mismatch at {i}. The shift table has {bad} for \
                 the symbol that failed, and with {matched} matched that allows {left}. The longest shift wins."
            )
        });
        self.show(pattern, Some((i, symbol)), probe);
    }

    #[inline(always)]
    pub(crate) fn explain_match(&self, probe: &mut impl Probe) {
        probe.why(|| {
            format!(
                "Two matches are at least the pattern's period apart, which is {}.",
                self.period
            )
        });
    }
}
