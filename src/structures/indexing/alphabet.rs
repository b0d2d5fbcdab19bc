//! Numbering the symbols that occur, so that tables need an entry only for each of those.

use crate::symbol::Symbol;

/// The different symbols of a text, in ascending order of their codes.
#[derive(Clone)]
pub struct Alphabet<S> {
    /// For each small code, twice the number of letters below it, plus one if it occurs.
    small: Vec<u32>,
    small_letters: u32,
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
        let mut counts = Vec::new();
        for entry in &mut of_code {
            let count = *entry;
            *entry = 2 * counts.len() as u32 + u32::from(count > 0);
            counts.extend((count > 0).then_some(count));
        }
        let small_letters = counts.len() as u32;
        large.sort_unstable_by_key(|symbol| symbol.code());
        counts.extend(large.chunk_by(S::eq).map(|equal| equal.len() as u32));
        large.dedup();
        large.shrink_to_fit();
        (Self { small: of_code, small_letters, large }, counts)
    }

    /// How many letters are below the symbol with this code, and whether it is one itself.
    #[inline(always)]
    pub fn search(&self, code: u64) -> (u32, bool) {
        if let Some(entry) = usize::try_from(code).ok().and_then(|code| self.small.get(code)) {
            return (entry / 2, entry % 2 == 1);
        }
        let smaller = self.large.partition_point(|other| other.code() < code);
        let occurs = self.large.get(smaller).is_some_and(|own| own.code() == code);
        (self.small_letters + smaller as u32, occurs)
    }

    /// `None` if the text lacks the symbol.
    #[inline(always)]
    pub fn letter(&self, symbol: S) -> Option<u32> {
        let (below, occurs) = self.search(symbol.code());
        occurs.then_some(below)
    }
}
