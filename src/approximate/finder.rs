//! The plain API for matching with errors.

use std::fmt;
use std::io::{self, Read};
use std::ops::ControlFlow::{self, Continue};

use super::minima::Minima;
use super::{Alignment, ApproximateMatcher, SymbolSets};
use crate::matcher::Unsupported;
use crate::matcher::stream::for_each_block;
use crate::probe::{Off, Probe};
use crate::symbol::Symbol;

/// A pattern and a number of errors, prepared by an [`ApproximateMatcher`].
pub struct ApproximateFinder<S: Symbol, M: ApproximateMatcher<S>> {
    matcher: M,
    pattern: Vec<S>,
    k: usize,
    tables: M::Tables,
}

/// A match with errors.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub struct ApproximateHit {
    /// The offset just after its last symbol.
    pub end: usize,
    /// The least number of errors with which the pattern ends there.
    pub distance: usize,
}

impl<S: Symbol, M: ApproximateMatcher<S>> ApproximateFinder<S, M> {
    /// Prepares `pattern` for up to `k` errors. Fails if it has no more than `k` symbols, or if the
    /// matcher declines it.
    pub fn new(matcher: M, pattern: &[S], k: usize) -> Result<Self, Unsupported> {
        Ok(Self {
            tables: super::prepare(&matcher, pattern, k)?,
            matcher,
            pattern: pattern.to_vec(),
            k,
        })
    }

    /// Passes every match to `found`, by ascending end, until it breaks.
    pub fn search(
        &self,
        text: &[S],
        probe: &mut impl Probe,
        found: &mut impl FnMut(ApproximateHit) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        let found = &mut |end, distance| found(ApproximateHit { end, distance });
        super::search((&self.matcher, &self.tables), &self.pattern, self.k, text, probe, found)
    }

    fn for_each(&self, text: &[S], mut visit: impl FnMut(ApproximateHit)) {
        let _ = self.search(text, &mut Off, &mut |hit| {
            visit(hit);
            Continue(())
        });
    }

    /// All matches, by ascending end.
    pub fn find_all(&self, text: &[S]) -> Vec<ApproximateHit> {
        let mut hits = Vec::new();
        self.for_each(text, |hit| hits.push(hit));
        hits
    }

    /// The number of matches.
    pub fn count(&self, text: &[S]) -> usize {
        let mut count = 0;
        self.for_each(text, |_| count += 1);
        count
    }

    /// Every exact copy, and the first end of each local minimum of the distance. With edits, one
    /// occurrence of the pattern usually matches at several consecutive ends.
    pub fn find_best(&self, text: &[S]) -> Vec<ApproximateHit> {
        let (mut minima, mut best) = (Minima::new(), Vec::new());
        self.for_each(text, |hit| best.extend(minima.push(hit.end as u64, hit.distance, hit)));
        best.extend(minima.finish());
        best
    }

    /// Where a match in `text` starts, and how the pattern lies against it. Of several starts with its
    /// distance d, this is the latest. It takes O(md) time and O(m + d²) memory. Panics if the match
    /// ends beyond the text.
    pub fn align(&self, text: &[S], hit: ApproximateHit) -> Alignment {
        Alignment::new(M::ERRORS, &self.pattern, &SymbolSets::new(), &text[..hit.end])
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
        let (_, longest) = M::ERRORS.lengths(self.pattern.len(), self.k);
        for_each_block(reader, longest, |block| {
            self.search(block.symbols, &mut Off, &mut |hit| {
                block.own_end(hit.end).map_or(Continue(()), |end| found(end, hit.distance))
            })
        })
    }
}

impl<S: Symbol, M: ApproximateMatcher<S, Tables: Clone> + Clone> Clone for ApproximateFinder<S, M> {
    fn clone(&self) -> Self {
        let Self { matcher, pattern, k, tables } = self;
        Self { matcher: matcher.clone(), pattern: pattern.clone(), k: *k, tables: tables.clone() }
    }
}

impl<S: Symbol, M: ApproximateMatcher<S> + fmt::Debug> fmt::Debug for ApproximateFinder<S, M> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.debug_struct("ApproximateFinder")
            .field("matcher", &self.matcher)
            .field("pattern", &self.pattern)
            .field("k", &self.k)
            .finish_non_exhaustive()
    }
}
