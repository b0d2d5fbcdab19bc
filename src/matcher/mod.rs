//! The traits that algorithms implement, and the plain API over them.
//!
//! There are three kinds of algorithm: a [`Matcher`] prepares one pattern, a [`TextIndex`]
//! prepares the text, and a [`SetMatcher`] prepares many patterns for one pass. An [`Engine`] makes
//! any of them do the same job, and deals with empty and over-long patterns on their behalf.

mod about;
pub(crate) mod built;
mod engine;
mod finder;
pub(crate) mod hit;
mod indexed_text;
mod joints;
pub(crate) mod lazy;
mod set_finder;
pub(crate) mod sinks;
pub(crate) mod stream;
pub(crate) mod texts;
mod verify;

use std::ops::ControlFlow;

pub use about::{About, Algorithm, BadParameter, Bound};
pub use engine::{AllAtOnce, EachPattern, Engine, IntoEngine, ThroughIndex};
pub use finder::Finder;
pub use hit::Hit;
pub use indexed_text::IndexedText;
pub use set_finder::SetFinder;
pub use verify::{common_prefix, common_suffix, verify};

use crate::probe::Probe;
use crate::symbol::Symbol;

/// Why an algorithm declines a pattern or a text.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct Unsupported(String);

impl Unsupported {
    /// A refusal, with the reason that the user will read.
    pub fn new(reason: impl Into<String>) -> Self {
        Self(reason.into())
    }
}

/// An algorithm that prepares one pattern and then scans texts for it. `self` holds its parameters.
///
/// ```
/// use needlework::{Finder, Matcher, Probe, Symbol, Unsupported, matcher::verify};
/// use std::ops::ControlFlow;
///
/// struct EveryWindow;
///
/// impl<S: Symbol> Matcher<S> for EveryWindow {
///     type Tables = ();
///
///     fn prepare(&self, _: &[S]) -> Result<(), Unsupported> {
///         Ok(())
///     }
///
///     fn search(&self, _: &(), pattern: &[S], text: &[S], probe: &mut impl Probe,
///               found: &mut impl FnMut(usize) -> ControlFlow<()>) -> ControlFlow<()> {
///         for window in 0..=text.len() - pattern.len() {
///             if verify(pattern, text, window, probe) {
///                 found(window)?;
///             }
///         }
///         ControlFlow::Continue(())
///     }
/// }
///
/// assert_eq!(Finder::new(EveryWindow, b"aba")?.find_all(b"ababa"), [0, 2]);
/// # Ok::<(), Unsupported>(())
/// ```
pub trait Matcher<S: Symbol> {
    /// What is computed from the pattern alone.
    type Tables;

    /// Preprocesses a pattern, which is never empty.
    fn prepare(&self, pattern: &[S]) -> Result<Self::Tables, Unsupported>;

    /// Passes the start of every occurrence to `found`, in ascending order, until it breaks.
    /// The caller guarantees `1 <= pattern.len() <= text.len()`.
    fn search(
        &self,
        tables: &Self::Tables,
        pattern: &[S],
        text: &[S],
        probe: &mut impl Probe,
        found: &mut impl FnMut(usize) -> ControlFlow<()>,
    ) -> ControlFlow<()>;

    /// The number of occurrences, under the same guarantee. Override it if counting is quicker
    /// than producing positions.
    fn count_matches(
        &self,
        tables: &Self::Tables,
        pattern: &[S],
        text: &[S],
        probe: &mut impl Probe,
    ) -> usize {
        let mut count = 0;
        let _ = sinks::search((self, tables), pattern, text, probe, &mut |_| {
            count += 1;
            ControlFlow::Continue(())
        });
        count
    }
}

/// An algorithm that prepares the text and then answers queries for any pattern.
pub trait TextIndex<S: Symbol> {
    /// What is computed from the text alone.
    type Index;
    /// Whether queries read the text. If they do, a run counts it as part of the index's size. If they do
    /// not, they are given an empty one.
    const NEEDS_TEXT: bool = true;
    /// About how many bytes building takes for each symbol. The commands refuse a text for which they lack
    /// that much memory.
    const BUILDING_BYTES: usize = 0;

    /// Indexes a text, which may be empty.
    fn build(&self, text: &[S], probe: &mut impl Probe) -> Result<Self::Index, Unsupported>;

    /// Passes the start of every occurrence to `found`, in any order, until it breaks. The pattern is not
    /// empty, and no longer than the text that was indexed.
    fn query(
        &self,
        index: &Self::Index,
        pattern: &[S],
        text: &[S],
        probe: &mut impl Probe,
        found: &mut impl FnMut(usize) -> ControlFlow<()>,
    ) -> ControlFlow<()>;

    /// The number of occurrences, under the same guarantee. Override it if counting is quicker
    /// than producing positions.
    fn count_matches(
        &self,
        index: &Self::Index,
        pattern: &[S],
        text: &[S],
        probe: &mut impl Probe,
    ) -> usize {
        let mut count = 0;
        let _ = self.query(index, pattern, text, probe, &mut |_| {
            count += 1;
            ControlFlow::Continue(())
        });
        count
    }

    /// The most patterns to give to [`query_each`](Self::query_each) or [`count_each`](Self::count_each) at
    /// once. Override all three to take queries through the index together.
    fn batch_len(&self) -> usize {
        1
    }

    /// [`query`](Self::query) for a batch of patterns. `found` gets a pattern's number in it, and a start.
    fn query_each(
        &self,
        index: &Self::Index,
        patterns: &[&[S]],
        text: &[S],
        probe: &mut impl Probe,
        found: &mut impl FnMut(usize, usize) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        patterns.iter().enumerate().try_for_each(|(number, pattern)| {
            self.query(index, pattern, text, probe, &mut |start| found(number, start))
        })
    }

    /// [`count_matches`](Self::count_matches) for a batch of patterns. `counted` gets a pattern's number in
    /// it, and its count. A pattern that does not occur may be left out.
    fn count_each(
        &self,
        index: &Self::Index,
        patterns: &[&[S]],
        text: &[S],
        probe: &mut impl Probe,
        counted: &mut impl FnMut(usize, usize),
    ) {
        for (number, pattern) in patterns.iter().enumerate() {
            counted(number, self.count_matches(index, pattern, text, probe));
        }
    }

    /// `false` if it is meant only to count. The commands then ask it for no positions.
    fn locates(&self) -> bool {
        true
    }

    /// The index's size in bytes, if that is not simply what it holds of Rust's heap.
    fn size(&self, index: &Self::Index) -> Option<u64> {
        let _ = index;
        None
    }
}

/// An algorithm that prepares many patterns and finds them all in one pass.
pub trait SetMatcher<S: Symbol> {
    /// What is computed from the patterns alone.
    type Tables;

    /// Preprocesses the patterns. None is empty, but some may be equal.
    fn prepare(&self, patterns: &[&[S]]) -> Result<Self::Tables, Unsupported>;

    /// Passes the pattern's number and the start of every occurrence to `found`, in any order,
    /// until it breaks. The text may be shorter than the patterns.
    fn search(
        &self,
        tables: &Self::Tables,
        text: &[S],
        probe: &mut impl Probe,
        found: &mut impl FnMut(usize, usize) -> ControlFlow<()>,
    ) -> ControlFlow<()>;

    /// Passes a pattern's number and a count to `counted`, any number of times, such that each
    /// pattern's counts add up to its occurrences. Override it if counting is quicker than producing
    /// positions.
    fn count_matches(
        &self,
        tables: &Self::Tables,
        text: &[S],
        probe: &mut impl Probe,
        counted: &mut impl FnMut(usize, usize),
    ) {
        let _ = self.search(tables, text, probe, &mut |pattern, _| {
            counted(pattern, 1);
            ControlFlow::Continue(())
        });
    }
}
