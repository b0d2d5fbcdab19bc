//! The plain API for one pattern with errors, which is that for a set of one.

use std::fmt;
use std::io::{self, Read};
use std::ops::ControlFlow;

use super::{
    Alignment, ApproximateMatcher, ApproximateSetFinder, ApproximateSetMatcher, Errors, SymbolSets,
    Texts,
};
use crate::matcher::{Hit, Unsupported};
use crate::probe::Probe;
use crate::symbol::Symbol;

/// A pattern and a number of errors, prepared by an [`ApproximateMatcher`].
pub struct ApproximateFinder<S: Symbol, M: ApproximateMatcher<S>>(
    ApproximateSetFinder<S, Alone<M>>,
);

impl<S: Symbol, M: ApproximateMatcher<S>> ApproximateFinder<S, M> {
    /// Prepares `pattern` for up to `k` errors. Fails if it has no more than `k` symbols, or if the
    /// matcher declines it.
    pub fn new(matcher: M, pattern: &[S], k: usize) -> Result<Self, Unsupported> {
        super::refuse_too_many_errors(pattern.len(), k)?;
        ApproximateSetFinder::new(Alone(matcher), [pattern], k).map(Self)
    }

    /// Of the matches that start first, the one with the fewest errors, and then the longest.
    pub fn find(&self, text: &[S]) -> Option<Hit> {
        self.0.find(text)
    }

    /// Of the matches that start last, the one with the fewest errors, and then the longest.
    pub fn rfind(&self, text: &[S]) -> Option<Hit> {
        self.0.rfind(text)
    }

    /// All matches by ascending end, found as they are asked for, from either end of the text.
    pub fn find_iter(&self, text: &[S]) -> impl DoubleEndedIterator<Item = Hit> {
        self.0.find_iter(text)
    }

    /// Matches that do not overlap, chosen as by [`ApproximateSetFinder::find_disjoint`].
    pub fn find_disjoint(&self, text: &[S]) -> impl Iterator<Item = Hit> {
        self.0.find_disjoint(text)
    }

    /// All matches, by ascending end.
    pub fn find_all(&self, text: &[S]) -> Vec<Hit> {
        self.0.find_all(text)
    }

    /// The number of matches.
    pub fn count(&self, text: &[S]) -> usize {
        self.0.count(text)
    }

    /// Every exact copy, and the first end of each local minimum of the distance. With edits, one
    /// occurrence of the pattern usually matches at several consecutive ends.
    pub fn find_best(&self, text: &[S]) -> Vec<Hit> {
        self.0.find_best(text)
    }

    /// How the pattern lies against a match in `text`. For a distance d, it takes O(md) time and
    /// O(m + d²) memory. Panics if the match ends beyond the text.
    pub fn align(&self, text: &[S], hit: Hit) -> Alignment {
        self.0.align(text, hit)
    }

    /// Passes the end and the distance of every match to `found`, by ascending end, until it breaks.
    /// It spends no time on their starts.
    pub fn search(
        &self,
        text: &[S],
        probe: &mut impl Probe,
        found: &mut impl FnMut(usize, usize) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        self.0.search(text, probe, &mut |_, end, distance| found(end, distance))
    }
}

impl<M: ApproximateMatcher<u8>> ApproximateFinder<u8, M> {
    /// Passes the end and the distance of every match in a stream to `found`, by ascending end, until
    /// it breaks. It holds 256 KiB of the stream, and twice the length of the longest match.
    pub fn search_reader(
        &self,
        reader: impl Read,
        mut found: impl FnMut(u64, usize) -> ControlFlow<()>,
    ) -> io::Result<()> {
        self.0.search_reader(reader, |_, end, distance| found(end, distance))
    }
}

impl<S: Symbol, M: ApproximateMatcher<S, Tables: Clone> + Clone> Clone for ApproximateFinder<S, M> {
    fn clone(&self) -> Self {
        Self(self.0.clone())
    }
}

impl<S: Symbol, M: ApproximateMatcher<S> + fmt::Debug> fmt::Debug for ApproximateFinder<S, M> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.debug_struct("ApproximateFinder")
            .field("matcher", &self.0.matcher.0)
            .field("pattern", &self.0.patterns[0])
            .field("k", &self.0.k)
            .finish_non_exhaustive()
    }
}

/// A matcher of one pattern, as one of sets. It is only ever given one pattern and one text.
#[derive(Clone)]
struct Alone<M>(M);

impl<S: Symbol, M: ApproximateMatcher<S>> ApproximateSetMatcher<S> for Alone<M> {
    const ERRORS: Errors = M::ERRORS;
    /// The pattern, k and the matcher's own tables.
    type Tables = (Vec<S>, usize, M::Tables);

    fn prepare(
        &self,
        patterns: &[&[S]],
        _: &SymbolSets<S>,
        k: usize,
    ) -> Result<Self::Tables, Unsupported> {
        Ok((patterns[0].to_vec(), k, self.0.prepare(patterns[0], k)?))
    }

    fn search(
        &self,
        (pattern, k, tables): &Self::Tables,
        texts: Texts<S>,
        probe: &mut impl Probe,
        found: &mut impl FnMut(usize, usize, usize) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        let found = &mut |end, distance| found(0, end, distance);
        super::search((&self.0, tables), pattern, *k, texts.symbols(), probe, found)
    }
}
