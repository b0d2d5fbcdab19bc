//! A table that spares a backward search its first steps.

use super::{Alphabet, Bwt, Rows};
use crate::symbol::Symbol;

/// With an entry of 64 bits for this many symbols, the table takes at most half a bit for each.
const SYMBOLS_PER_ENTRY: usize = 128;

/// The rows of every word of one length.
#[derive(Clone)]
pub struct Endings {
    /// In lexicographic order of the words.
    rows: Vec<Rows>,
    len: usize,
    letters: usize,
}

impl Endings {
    pub fn new(bwt: &Bwt, letters: usize) -> Self {
        let entries = bwt.all_rows()[1] as usize / SYMBOLS_PER_ENTRY;
        let (len, mut rows) = (entries.max(1).ilog(letters.max(2)) as usize, vec![bwt.all_rows()]);
        for _ in 0..len {
            let mut longer = Vec::with_capacity(letters * rows.len());
            for letter in 0..letters as u32 {
                longer.extend(rows.iter().map(|&own| bwt.prepend(letter, own)));
            }
            rows = longer;
        }
        Self { rows, len, letters }
    }

    /// The pattern without its ending, and that ending's number. `None` if the pattern is too short to have
    /// one, or a symbol of it is not in the text.
    #[inline(always)]
    pub fn split<'p, S: Symbol>(
        &self,
        pattern: &'p [S],
        alphabet: &Alphabet<S>,
    ) -> Option<(&'p [S], usize)> {
        let (rest, ending) = pattern.split_at(pattern.len().checked_sub(self.len)?);
        let mut number = 0;
        for &symbol in ending {
            number = number * self.letters + alphabet.letter(symbol)? as usize;
        }
        Some((rest, number))
    }

    #[inline(always)]
    pub fn rows(&self, number: usize) -> Rows {
        self.rows[number]
    }
}
