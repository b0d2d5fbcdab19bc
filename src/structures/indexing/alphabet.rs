//! Numbering the symbols that occur, so that tables need an entry only for each of those.

use crate::symbol::Symbol;

/// The different symbols of a text, in ascending order of their codes.
#[derive(Clone)]
pub struct Alphabet<S> {
    /// For each small code, how many letters are below it. A last entry has the number of them all.
    letters_below: Vec<u32>,
    /// The symbols whose codes are too large for that table.
    large: Vec<S>,
}

impl<S: Symbol> Alphabet<S> {
    /// Also returns how often each letter occurs.
    pub fn of(text: &[S]) -> (Self, Vec<u32>) {
        // The table takes at most half a bit for each symbol of a long text.
        let is_small = |code: &u64| *code < (text.len() as u64 / 64).max(256);
        let small = text.iter().map(|symbol| symbol.code()).filter(is_small);
        let tabled = small.fold(0, u64::max) as usize + 1;
        let (mut of_code, mut large) = (vec![0u32; tabled], Vec::new());
        for &symbol in text {
            match symbol.code() < tabled as u64 {
                true => of_code[symbol.code() as usize] += 1,
                false => large.push(symbol),
            }
        }
        let (mut letters_below, mut counts) = (vec![0], Vec::new());
        for count in of_code {
            counts.extend((count > 0).then_some(count));
            letters_below.push(counts.len() as u32);
        }
        large.sort_unstable_by_key(|symbol| symbol.code());
        counts.extend(large.chunk_by(S::eq).map(|equal| equal.len() as u32));
        large.dedup();
        large.shrink_to_fit();
        letters_below.shrink_to_fit();
        (Self { letters_below, large }, counts)
    }

    /// How many letters are below the symbol, and how many are not above it. They differ if it is one.
    #[inline(always)]
    pub fn around(&self, symbol: S) -> [u32; 2] {
        let (code, tabled) = (symbol.code(), self.letters_below.len() - 1);
        if code < tabled as u64 {
            return [self.letters_below[code as usize], self.letters_below[code as usize + 1]];
        }
        let smaller = self.large.partition_point(|other| other.code() < code);
        let below = self.letters_below[tabled] + smaller as u32;
        [below, below + u32::from(self.large.get(smaller) == Some(&symbol))]
    }

    /// `None` if the text lacks the symbol.
    #[inline(always)]
    pub fn letter(&self, symbol: S) -> Option<u32> {
        let [below, through] = self.around(symbol);
        (below < through).then_some(below)
    }
}
