//! Letters of a pattern that stand for several symbols.

use crate::symbol::Symbol;

/// The *degenerate* letters of patterns, each with the symbols of the text that it matches. Any other
/// letter matches only itself.
///
/// ```
/// use needlework::approximate::SymbolSets;
///
/// let sets = SymbolSets::new().with(b'#', b"0123456789");
/// assert!(sets.matches(b'#', b'7') && sets.matches(b'x', b'x'));
/// assert!(!sets.matches(b'#', b'#'));
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SymbolSets<S> {
    /// By the letters' codes.
    sets: Vec<(S, Vec<S>)>,
}

impl<S> Default for SymbolSets<S> {
    fn default() -> Self {
        Self::new()
    }
}

impl<S> SymbolSets<S> {
    /// No letter is degenerate.
    pub const fn new() -> Self {
        Self { sets: Vec::new() }
    }

    /// Whether no letter is degenerate.
    pub fn is_empty(&self) -> bool {
        self.sets.is_empty()
    }
}

impl<S: Symbol> SymbolSets<S> {
    /// Lets `letter` match these symbols, and no others.
    pub fn with(mut self, letter: S, symbols: &[S]) -> Self {
        match self.place(letter) {
            Ok(place) => self.sets[place].1 = symbols.to_vec(),
            Err(place) => self.sets.insert(place, (letter, symbols.to_vec())),
        }
        self
    }

    /// The symbols that `letter` matches.
    #[inline]
    pub fn of<'a>(&'a self, letter: &'a S) -> &'a [S] {
        self.place(*letter).map_or(std::slice::from_ref(letter), |place| &self.sets[place].1)
    }

    /// Whether a pattern's `letter` matches a text's `symbol`.
    #[inline]
    pub fn matches(&self, letter: S, symbol: S) -> bool {
        self.of(&letter).contains(&symbol)
    }

    /// Whether every letter of `word` matches only itself.
    pub fn is_plain(&self, word: &[S]) -> bool {
        self.is_empty() || word.iter().all(|letter| self.of(letter) == [*letter])
    }

    #[inline]
    fn place(&self, letter: S) -> Result<usize, usize> {
        self.sets.binary_search_by_key(&letter.code(), |(own, _)| own.code())
    }
}
