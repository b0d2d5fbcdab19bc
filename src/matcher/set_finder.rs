//! The plain API for many patterns.

use std::fmt;
use std::io::{self, Read};
use std::ops::ControlFlow::{self, Continue};

use super::hit::{Hit, best_at_first_start, leftmost_longest};
use super::lazy::{Block, Lazy};
use super::stream::for_each_block;
use super::{AllAtOnce, Engine, SetMatcher, Unsupported};
use crate::probe::{Off, Probe};
use crate::symbol::Symbol;

/// Patterns, prepared by a [`SetMatcher`]. They are numbered from 0, and may be empty or equal.
///
/// ```
/// use needlework::{SetFinder, algorithms::AutoSet};
///
/// let finder = SetFinder::new(AutoSet::default(), ["he", "she", "hers"])?;
/// let hits = finder.find_all(b"ushers");
/// assert_eq!(Vec::from_iter(hits.iter().map(|hit| (hit.start, hit.pattern))), [(1, 1), (2, 0), (2, 2)]);
/// assert_eq!(finder.count(b"he said"), 1);
/// # Ok::<(), needlework::Unsupported>(())
/// ```
pub struct SetFinder<S: Symbol, A: SetMatcher<S>> {
    engine: AllAtOnce<A>,
    patterns: Vec<Vec<S>>,
    longest: usize,
    prepared: (A::Tables, Vec<usize>),
}

impl<S: Symbol, A: SetMatcher<S>> SetFinder<S, A> {
    /// Prepares `patterns`, unless the matcher declines them.
    pub fn new(
        matcher: A,
        patterns: impl IntoIterator<Item: AsRef<[S]>>,
    ) -> Result<Self, Unsupported> {
        let patterns =
            Vec::from_iter(patterns.into_iter().map(|pattern| pattern.as_ref().to_vec()));
        let longest = patterns.iter().map(Vec::len).max().unwrap_or(0);
        let engine = AllAtOnce(matcher);
        Ok(Self { prepared: engine.prepare(&patterns)?, engine, patterns, longest })
    }

    /// Passes every occurrence to `found`, in any order, until it breaks.
    pub fn search(
        &self,
        text: &[S],
        probe: &mut impl Probe,
        found: &mut impl FnMut(Hit) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        let patterns = (&self.patterns[..], &self.prepared);
        self.engine.search(patterns, (text, &()), probe, &mut |pattern, start| {
            found(Hit::exact(pattern, start, self.patterns[pattern].len()))
        })
    }

    /// The leftmost occurrence, and the longest of those that start there.
    pub fn find(&self, text: &[S]) -> Option<Hit> {
        best_at_first_start(self.lazy(text).first_block())
    }

    /// The occurrence that starts last, and the longest of those. The search begins at the text's end.
    pub fn rfind(&self, text: &[S]) -> Option<Hit> {
        best_at_first_start(self.lazy(text).last_block())
    }

    /// All occurrences in ascending order, found as they are asked for, from either end of the text. They
    /// may overlap: what the aho-corasick crate calls `find_iter` is [`find_disjoint`](Self::find_disjoint).
    pub fn find_iter(&self, text: &[S]) -> impl DoubleEndedIterator<Item = Hit> {
        self.lazy(text)
    }

    fn lazy(&self, text: &[S]) -> Lazy<Hit, impl FnMut(&mut Block<Hit>) -> ControlFlow<()>> {
        Lazy::new(text.len(), self.longest, move |block: &mut Block<Hit>| {
            let (own, window) = (block.starts.clone(), block.window(text, self.longest));
            self.search(window, &mut Off, &mut |hit| {
                let hit = Hit { start: own.start + hit.start, end: own.start + hit.end, ..hit };
                if hit.start < own.end { block.add(hit) } else { Continue(()) }
            })
        })
    }

    /// Occurrences that do not overlap: the leftmost, and the longest of those that start there, and then
    /// the same from its end. Of equal patterns the first is named. It takes as long as finding all.
    ///
    /// ```
    /// use needlework::{SetFinder, algorithms::AutoSet};
    ///
    /// let (finder, text) = (SetFinder::new(AutoSet::default(), ["need", "needle", "lework"])?, "need needlework");
    /// let words = finder.find_disjoint(text.as_bytes()).map(|hit| &text[hit.range()]);
    /// assert_eq!(Vec::from_iter(words), ["need", "needle"]);
    /// # Ok::<(), needlework::Unsupported>(())
    /// ```
    pub fn find_disjoint(&self, text: &[S]) -> impl Iterator<Item = Hit> {
        leftmost_longest(self.lazy(text).blocks(), Hit::range)
    }

    /// All occurrences, overlapping ones too, in ascending order.
    pub fn find_all(&self, text: &[S]) -> Vec<Hit> {
        let mut hits = Vec::new();
        let _ = self.search(text, &mut Off, &mut |hit| {
            hits.push(hit);
            Continue(())
        });
        hits.sort_unstable();
        hits
    }

    /// The number of occurrences of each pattern. With [`AutoSet`](crate::algorithms::AutoSet), the time
    /// does not depend on how many occurrences there are.
    pub fn count_each(&self, text: &[S]) -> Vec<usize> {
        let mut counts = vec![0; self.patterns.len()];
        self.tally(text, |pattern, count| counts[pattern] += count);
        counts
    }

    /// The number of occurrences of all the patterns.
    pub fn count(&self, text: &[S]) -> usize {
        let mut total = 0;
        self.tally(text, |_, count| total += count);
        total
    }

    fn tally(&self, text: &[S], mut counted: impl FnMut(usize, usize)) {
        self.engine.count_all(&self.patterns, &self.prepared, text, &mut Off, &mut counted);
    }
}

impl<A: SetMatcher<u8>> SetFinder<u8, A> {
    /// Passes the pattern's number and the start of every occurrence in a stream to `found`, in any
    /// order, until it breaks.
    pub fn search_reader(
        &self,
        reader: impl Read,
        mut found: impl FnMut(usize, u64) -> ControlFlow<()>,
    ) -> io::Result<()> {
        for_each_block(reader, self.longest, |block| {
            self.search(block.symbols, &mut Off, &mut |hit| {
                block.own_start(hit.start).map_or(Continue(()), |start| found(hit.pattern, start))
            })
        })
    }

    /// The number of occurrences of each pattern in a stream.
    pub fn count_each_reader(&self, reader: impl Read) -> io::Result<Vec<u64>> {
        let mut counts = vec![0; self.patterns.len()];
        for_each_block(reader, self.longest, |block| {
            self.tally(block.symbols, |pattern, count| counts[pattern] += count as u64);
            if let Some(overlap) = block.overlap() {
                self.tally(overlap, |pattern, count| counts[pattern] -= count as u64);
            }
            Continue(())
        })?;
        Ok(counts)
    }
}

impl<S: Symbol, A: SetMatcher<S, Tables: Clone> + Clone> Clone for SetFinder<S, A> {
    fn clone(&self) -> Self {
        Self {
            engine: self.engine.clone(),
            patterns: self.patterns.clone(),
            longest: self.longest,
            prepared: self.prepared.clone(),
        }
    }
}

impl<S: Symbol, A: SetMatcher<S> + fmt::Debug> fmt::Debug for SetFinder<S, A> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.debug_struct("SetFinder")
            .field("matcher", &self.engine.0)
            .field("patterns", &self.patterns)
            .finish_non_exhaustive()
    }
}
