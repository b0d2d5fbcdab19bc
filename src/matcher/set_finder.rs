//! The plain API for many patterns.

use std::fmt;
use std::io::{self, Read};
use std::ops::ControlFlow::{self, Continue};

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
    prepared: (A::Tables, Vec<usize>),
}

/// An occurrence of one of several patterns. Hits sort by start, and then by pattern.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub struct Hit {
    /// Where it starts in the text.
    pub start: usize,
    /// The pattern's number.
    pub pattern: usize,
}

impl<S: Symbol, A: SetMatcher<S>> SetFinder<S, A> {
    /// Prepares `patterns`, unless the matcher declines them.
    pub fn new(
        matcher: A,
        patterns: impl IntoIterator<Item: AsRef<[S]>>,
    ) -> Result<Self, Unsupported> {
        let patterns =
            Vec::from_iter(patterns.into_iter().map(|pattern| pattern.as_ref().to_vec()));
        let engine = AllAtOnce(matcher);
        Ok(Self { prepared: engine.prepare(&patterns)?, engine, patterns })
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
            found(Hit { start, pattern })
        })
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
        for_each_block(reader, self.longest(), |block| {
            self.search(block.symbols, &mut Off, &mut |hit| {
                block.own_start(hit.start).map_or(Continue(()), |start| found(hit.pattern, start))
            })
        })
    }

    /// The number of occurrences of each pattern in a stream.
    pub fn count_each_reader(&self, reader: impl Read) -> io::Result<Vec<u64>> {
        let mut counts = vec![0; self.patterns.len()];
        for_each_block(reader, self.longest(), |block| {
            self.tally(block.symbols, |pattern, count| counts[pattern] += count as u64);
            if let Some(overlap) = block.overlap() {
                self.tally(overlap, |pattern, count| counts[pattern] -= count as u64);
            }
            Continue(())
        })?;
        Ok(counts)
    }

    fn longest(&self) -> usize {
        self.patterns.iter().map(Vec::len).max().unwrap_or(0)
    }
}

impl<S: Symbol, A: SetMatcher<S, Tables: Clone> + Clone> Clone for SetFinder<S, A> {
    fn clone(&self) -> Self {
        Self {
            engine: self.engine.clone(),
            patterns: self.patterns.clone(),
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
