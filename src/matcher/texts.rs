//! Many texts in one slice.

use std::ops::Range;

/// Texts that lie end to end in one slice. Offsets count from the slice's start, and no match crosses
/// from one text into the next.
#[derive(Debug)]
pub struct Texts<'a, S> {
    pub(crate) symbols: &'a [S],
    /// Where each text starts, except the first.
    pub(crate) breaks: &'a [u32],
}

impl<S> Clone for Texts<'_, S> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<S> Copy for Texts<'_, S> {}

impl<'a, S> Texts<'a, S> {
    /// A single text.
    pub fn one(symbols: &'a [S]) -> Self {
        Self { symbols, breaks: &[] }
    }

    /// All the texts' symbols.
    pub fn symbols(self) -> &'a [S] {
        self.symbols
    }

    /// Each text, as its offset and its symbols.
    #[inline]
    pub fn pieces(self) -> impl ExactSizeIterator<Item = (usize, &'a [S])> + Clone {
        let mut next = 0;
        (0..self.breaks.len() + 1).map(move |number| {
            let end = self.breaks.get(number).map_or(self.symbols.len(), |&end| end as usize);
            let start = std::mem::replace(&mut next, end);
            (start, &self.symbols[start..end])
        })
    }

    /// The number, from 0, of the text that has the symbol at `position`.
    pub fn number_at(self, position: usize) -> usize {
        self.breaks.partition_point(|&start| start as usize <= position)
    }

    /// Where the text with this number lies.
    pub fn range(self, number: usize) -> Range<usize> {
        let start = number.checked_sub(1).map_or(0, |before| self.breaks[before] as usize);
        start..self.breaks.get(number).map_or(self.symbols.len(), |&end| end as usize)
    }

    /// The length of the longest text.
    pub(crate) fn longest(self) -> usize {
        let starts_and_ends = self.breaks.iter().zip(self.breaks.iter().skip(1));
        let inner = starts_and_ends.fold(0, |most, (start, end)| most.max(end - start));
        self.range(0).len().max(inner as usize).max(self.range(self.breaks.len()).len())
    }
}

/// Gathers short texts, so that one search covers many.
pub struct Batch<S> {
    symbols: Vec<S>,
    /// Where each text starts.
    starts: Vec<u32>,
}

impl<S: Copy> Batch<S> {
    /// A batch of this size is still in the cache when it is searched.
    const CAPACITY: usize = 1 << 16;

    pub fn new() -> Self {
        Self { symbols: Vec::new(), starts: Vec::new() }
    }

    pub fn has_room(&self, text: &[S]) -> bool {
        self.size_with(text) <= Self::CAPACITY
    }

    /// The length that the texts and this one would have with a separator between each two.
    pub fn size_with(&self, text: &[S]) -> usize {
        self.symbols.len() + self.len() + text.len()
    }

    pub fn add(&mut self, text: &[S]) {
        self.starts.push(self.symbols.len() as u32);
        self.symbols.extend_from_slice(text);
    }

    pub fn len(&self) -> usize {
        self.starts.len()
    }

    pub fn texts(&self) -> Texts<'_, S> {
        Texts { symbols: &self.symbols, breaks: self.starts.get(1..).unwrap_or_default() }
    }

    pub fn clear(&mut self) {
        self.symbols.clear();
        self.starts.clear();
    }
}
