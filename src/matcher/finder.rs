//! The plain API: prepare once, search many times.

use std::fmt;
use std::io::{self, Read};
use std::ops::ControlFlow::{self, Break, Continue};

use smallvec::SmallVec;

use super::hit::{Hit, disjoint};
use super::lazy::{Block, Lazy};
use super::stream::for_each_block;
use super::{EachPattern, Matcher, Unsupported};
use crate::probe::{Off, Probe};
use crate::symbol::Symbol;

/// A pattern, prepared by a [`Matcher`]. With [`Auto`](crate::algorithms::Auto), one of up to 16
/// bytes allocates nothing. A match is named by its start, and [`hits`](Self::hits) gives ranges.
///
/// ```
/// use needlework::{Finder, algorithms::Horspool};
///
/// let finder = Finder::new(Horspool, b"ana")?;
/// assert_eq!(finder.find_all(b"banana"), [1, 3]);
/// assert_eq!(finder.count(b"ananas"), 2);
/// assert_eq!(finder.find(b"mango"), None);
/// # Ok::<(), needlework::Unsupported>(())
/// ```
pub struct Finder<S: Symbol, M: Matcher<S>> {
    engine: EachPattern<M>,
    pattern: SmallVec<[S; 16]>,
    tables: Option<M::Tables>,
}

impl<S: Symbol, M: Matcher<S>> Finder<S, M> {
    /// Prepares `pattern`, unless the matcher declines it.
    pub fn new(matcher: M, pattern: &[S]) -> Result<Self, Unsupported> {
        let engine = EachPattern(matcher);
        Ok(Self { tables: engine.prepare_one(pattern)?, engine, pattern: pattern.into() })
    }

    /// The pattern that it finds.
    pub fn pattern(&self) -> &[S] {
        &self.pattern
    }

    /// Passes the start of every occurrence to `found`, in ascending order, until it breaks.
    pub fn search(
        &self,
        text: &[S],
        probe: &mut impl Probe,
        found: &mut impl FnMut(usize) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        self.engine.search_one(self.tables.as_ref(), &self.pattern, text, probe, found)
    }

    /// The start of the first occurrence.
    pub fn find(&self, text: &[S]) -> Option<usize> {
        let mut first = None;
        let _ = self.search(text, &mut Off, &mut |start| {
            first = Some(start);
            Break(())
        });
        first
    }

    /// The start of the last occurrence. The search begins at the text's end.
    pub fn rfind(&self, text: &[S]) -> Option<usize> {
        self.find_iter(text).next_back()
    }

    /// The starts of all occurrences, overlapping ones too, in ascending order. They are found as they
    /// are asked for, from either end of the text. What memchr calls `find_iter` is
    /// [`find_disjoint`](Self::find_disjoint).
    ///
    /// ```
    /// use needlework::{Finder, algorithms::Auto};
    ///
    /// let finder = Finder::new(Auto::default(), b"ana")?;
    /// assert_eq!(Vec::from_iter(finder.find_iter(b"bananas").rev()), [3, 1]);
    /// # Ok::<(), needlework::Unsupported>(())
    /// ```
    pub fn find_iter(&self, text: &[S]) -> impl DoubleEndedIterator<Item = usize> {
        let m = self.pattern.len();
        Lazy::new(text.len(), m, move |block: &mut Block<usize>| {
            let offset = block.starts.start;
            self.search(block.window(text, m), &mut Off, &mut |start| block.add(offset + start))
        })
    }

    /// The starts of occurrences that do not overlap, taken from the left as [`str::matches`] takes them.
    pub fn find_disjoint(&self, text: &[S]) -> impl Iterator<Item = usize> {
        disjoint(self.find_iter(text), |&start| start..start + self.pattern.len())
    }

    /// [`find_iter`](Self::find_iter), with each occurrence as a hit of pattern 0.
    pub fn hits(&self, text: &[S]) -> impl DoubleEndedIterator<Item = Hit> {
        self.find_iter(text).map(|start| Hit::exact(0, start, self.pattern.len()))
    }

    /// The starts of all occurrences, overlapping ones too, in ascending order.
    pub fn find_all(&self, text: &[S]) -> Vec<usize> {
        let mut starts = Vec::new();
        let _ = self.search(text, &mut Off, &mut |start| {
            starts.push(start);
            Continue(())
        });
        starts
    }

    /// The number of occurrences, overlapping ones too.
    pub fn count(&self, text: &[S]) -> usize {
        self.engine.count_one(self.tables.as_ref(), &self.pattern, text, &mut Off)
    }
}

impl<M: Matcher<u8>> Finder<u8, M> {
    /// Passes the start of every occurrence in a stream to `found`, in ascending order, until it
    /// breaks. It holds 256 KiB of the stream, and twice the pattern's length.
    ///
    /// ```
    /// use needlework::{Finder, algorithms::Auto};
    /// use std::ops::ControlFlow::Continue;
    ///
    /// let (finder, mut starts) = (Finder::new(Auto::default(), b"ana")?, Vec::new());
    /// finder.search_reader("banana".as_bytes(), |start| Continue(starts.push(start)))?;
    /// assert_eq!(starts, [1, 3]);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn search_reader(
        &self,
        reader: impl Read,
        mut found: impl FnMut(u64) -> ControlFlow<()>,
    ) -> io::Result<()> {
        for_each_block(reader, self.pattern.len(), |block| {
            let found = &mut |start| block.own_start(start).map_or(Continue(()), &mut found);
            self.search(block.symbols, &mut Off, found)
        })
    }

    /// The number of occurrences in a stream.
    pub fn count_reader(&self, reader: impl Read) -> io::Result<u64> {
        let mut count = 0;
        for_each_block(reader, self.pattern.len(), |block| {
            let in_overlap = block.overlap().map_or(0, |overlap| self.count(overlap));
            count += (self.count(block.symbols) - in_overlap) as u64;
            Continue(())
        })?;
        Ok(count)
    }
}

impl<S: Symbol, M: Matcher<S, Tables: Clone> + Clone> Clone for Finder<S, M> {
    fn clone(&self) -> Self {
        Self {
            engine: self.engine.clone(),
            pattern: self.pattern.clone(),
            tables: self.tables.clone(),
        }
    }
}

impl<S: Symbol, M: Matcher<S> + fmt::Debug> fmt::Debug for Finder<S, M> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.debug_struct("Finder")
            .field("matcher", &self.engine.0)
            .field("pattern", &self.pattern)
            .finish_non_exhaustive()
    }
}
