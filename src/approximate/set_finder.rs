//! The plain API for many patterns with errors.

use std::fmt;
use std::io::{self, Read};
use std::ops::ControlFlow::{self, Continue};

use super::minima::Minima;
use super::{Alignment, ApproximateSetMatcher, SymbolSets, Texts};
use crate::matcher::Unsupported;
use crate::matcher::stream::for_each_block;
use crate::matcher::texts::Batch;
use crate::probe::{Off, Probe};
use crate::symbol::Symbol;

/// Patterns and a number of errors, prepared by an [`ApproximateSetMatcher`]. The patterns are numbered
/// from 0, may differ in length, and may be equal.
///
/// ```
/// use needlework::{algorithms::AutoEdits, approximate::ApproximateSetFinder};
///
/// let finder = ApproximateSetFinder::new(AutoEdits::default(), ["needle", "thread"], 1)?;
/// let best = finder.find_best(b"a thred and a needle");
/// assert_eq!(Vec::from_iter(best.iter().map(|hit| (hit.end, hit.pattern, hit.distance))), [(7, 1, 1), (20, 0, 0)]);
/// # Ok::<(), needlework::Unsupported>(())
/// ```
pub struct ApproximateSetFinder<S: Symbol, M: ApproximateSetMatcher<S>> {
    matcher: M,
    patterns: Vec<Vec<S>>,
    sets: SymbolSets<S>,
    k: usize,
    tables: M::Tables,
}

/// A match of one of several patterns, with errors. Hits sort by end, and then by pattern.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub struct ApproximateSetHit {
    /// The offset just after its last symbol.
    pub end: usize,
    /// The pattern's number.
    pub pattern: usize,
    /// The least number of errors with which the pattern ends there.
    pub distance: usize,
}

impl<S: Symbol, M: ApproximateSetMatcher<S>> ApproximateSetFinder<S, M> {
    /// Prepares `patterns` for up to `k` errors each. Fails if one has no more than `k` symbols, or if
    /// the matcher declines them.
    pub fn new(
        matcher: M,
        patterns: impl IntoIterator<Item: AsRef<[S]>>,
        k: usize,
    ) -> Result<Self, Unsupported> {
        Self::with_sets(matcher, patterns, SymbolSets::new(), k)
    }

    /// The same, for patterns whose letters may stand for sets of symbols.
    ///
    /// ```
    /// use needlework::algorithms::AutoMismatches;
    /// use needlework::approximate::{ApproximateSetFinder, SymbolSets};
    ///
    /// let digits = SymbolSets::new().with(b'#', b"0123456789");
    /// let finder = ApproximateSetFinder::with_sets(AutoMismatches::default(), ["##:##"], digits, 0)?;
    /// assert_eq!(finder.count(b"from 09:30 to 17:00"), 2);
    /// # Ok::<(), needlework::Unsupported>(())
    /// ```
    pub fn with_sets(
        matcher: M,
        patterns: impl IntoIterator<Item: AsRef<[S]>>,
        sets: SymbolSets<S>,
        k: usize,
    ) -> Result<Self, Unsupported> {
        let patterns =
            Vec::from_iter(patterns.into_iter().map(|pattern| pattern.as_ref().to_vec()));
        let tables = super::prepare_set(&matcher, &patterns, &sets, k)?;
        Ok(Self { matcher, patterns, sets, k, tables })
    }

    /// Passes every match to `found`, in any order, until it breaks.
    pub fn search(
        &self,
        text: &[S],
        probe: &mut impl Probe,
        found: &mut impl FnMut(ApproximateSetHit) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        self.matcher.search(&self.tables, Texts::one(text), probe, &mut |pattern, end, distance| {
            found(ApproximateSetHit { end, pattern, distance })
        })
    }

    /// Passes every match in many texts to `found`, with its text's number from 0, in any order, until
    /// it breaks. Short texts are searched together, which is quicker than a call for each.
    ///
    /// ```
    /// use needlework::{algorithms::AutoMismatches, approximate::ApproximateSetFinder};
    /// use std::ops::ControlFlow;
    ///
    /// let finder = ApproximateSetFinder::new(AutoMismatches::default(), ["needle"], 1)?;
    /// let mut found = Vec::new();
    /// let _ = finder.search_texts(["a nee", "dle", "a noodle", "a neadle"], |text, hit| {
    ///     found.push((text, hit.end));
    ///     ControlFlow::Continue(())
    /// });
    /// assert_eq!(found, [(3, 8)]);
    /// # Ok::<(), needlework::Unsupported>(())
    /// ```
    pub fn search_texts(
        &self,
        texts: impl IntoIterator<Item: AsRef<[S]>>,
        mut found: impl FnMut(usize, ApproximateSetHit) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        // The number of the next text to be searched.
        let mut first = 0;
        let mut search = |texts: Texts<S>, count: usize| {
            self.matcher.search(&self.tables, texts, &mut Off, &mut |pattern, end, distance| {
                let number = texts.number_at(end - 1);
                let end = end - texts.range(number).start;
                found(first + number, ApproximateSetHit { end, pattern, distance })
            })?;
            first += count;
            Continue(())
        };
        let mut batch = Batch::new();
        for text in texts {
            let text = text.as_ref();
            if !batch.has_room(text) {
                search(batch.texts(), batch.len())?;
                batch.clear();
            }
            if batch.has_room(text) {
                batch.add(text);
            } else {
                search(Texts::one(text), 1)?;
            }
        }
        search(batch.texts(), batch.len())
    }

    fn for_each(&self, text: &[S], mut visit: impl FnMut(ApproximateSetHit)) {
        let _ = self.search(text, &mut Off, &mut |hit| {
            visit(hit);
            Continue(())
        });
    }

    /// All matches, in ascending order.
    pub fn find_all(&self, text: &[S]) -> Vec<ApproximateSetHit> {
        let mut hits = Vec::new();
        self.for_each(text, |hit| hits.push(hit));
        hits.sort_unstable();
        hits
    }

    /// The number of matches of all the patterns.
    pub fn count(&self, text: &[S]) -> usize {
        let mut count = 0;
        self.for_each(text, |_| count += 1);
        count
    }

    /// The number of matches of each pattern.
    pub fn count_each(&self, text: &[S]) -> Vec<usize> {
        let mut counts = vec![0; self.patterns.len()];
        self.for_each(text, |hit| counts[hit.pattern] += 1);
        counts
    }

    /// Each pattern's [best matches](super::ApproximateFinder::find_best), in ascending order.
    pub fn find_best(&self, text: &[S]) -> Vec<ApproximateSetHit> {
        let (mut hits, mut minima, mut best) = (self.find_all(text), Minima::new(), Vec::new());
        hits.sort_by_key(|hit| hit.pattern);
        for own in hits.chunk_by(|a, b| a.pattern == b.pattern) {
            best.extend(
                own.iter().filter_map(|&hit| minima.push(hit.end as u64, hit.distance, hit)),
            );
            best.extend(minima.finish());
        }
        best.sort_unstable();
        best
    }

    /// Where a match in `text` starts, and how its pattern lies against it, as in
    /// [`ApproximateFinder::align`](super::ApproximateFinder::align).
    pub fn align(&self, text: &[S], hit: ApproximateSetHit) -> Alignment {
        Alignment::new(M::ERRORS, &self.patterns[hit.pattern], &self.sets, &text[..hit.end])
    }
}

impl<M: ApproximateSetMatcher<u8>> ApproximateSetFinder<u8, M> {
    /// Passes the pattern's number, the end and the distance of every match in a stream to `found`, in
    /// any order, until it breaks.
    pub fn search_reader(
        &self,
        reader: impl Read,
        mut found: impl FnMut(usize, u64, usize) -> ControlFlow<()>,
    ) -> io::Result<()> {
        let longest = self.patterns.iter().map(|own| M::ERRORS.lengths(own.len(), self.k).1).max();
        for_each_block(reader, longest.unwrap_or(0), |block| {
            self.search(block.symbols, &mut Off, &mut |hit| {
                let end = block.own_end(hit.end);
                end.map_or(Continue(()), |end| found(hit.pattern, end, hit.distance))
            })
        })
    }
}

impl<S: Symbol, M: ApproximateSetMatcher<S, Tables: Clone> + Clone> Clone
    for ApproximateSetFinder<S, M>
{
    fn clone(&self) -> Self {
        Self {
            matcher: self.matcher.clone(),
            patterns: self.patterns.clone(),
            sets: self.sets.clone(),
            k: self.k,
            tables: self.tables.clone(),
        }
    }
}

impl<S: Symbol, M: ApproximateSetMatcher<S> + fmt::Debug> fmt::Debug
    for ApproximateSetFinder<S, M>
{
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.debug_struct("ApproximateSetFinder")
            .field("matcher", &self.matcher)
            .field("patterns", &self.patterns)
            .field("sets", &self.sets)
            .field("k", &self.k)
            .finish_non_exhaustive()
    }
}
