//! Matching with up to k errors, where k is less than the pattern's length m.
//!
//! A match is named by its *end*, the offset just after its last symbol, and has a *distance*, the
//! least number of errors with which the pattern ends there. Its start is the latest one with that
//! distance. [`ApproximateFinder`] prepares one pattern.
//! [`ApproximateSetFinder`] prepares many, takes letters that stand for [sets of symbols](SymbolSets),
//! and searches many short texts together.
//!
//! ```
//! use needlework::{algorithms::AutoEdits, approximate::ApproximateFinder};
//!
//! let finder = ApproximateFinder::new(AutoEdits::default(), b"ABC", 1)?;
//! let hits = finder.find_all(b"XXABCXX");
//! assert_eq!(Vec::from_iter(hits.iter().map(|hit| (hit.range(), hit.distance))), [(2..4, 1), (2..5, 0), (2..6, 1)]);
//! # Ok::<(), needlework::Unsupported>(())
//! ```

mod alignment;
mod finder;
mod minima;
mod set_finder;
mod starts;
mod symbol_sets;

use std::ops::ControlFlow::{self, Continue};

pub use self::alignment::{Alignment, Step};
pub use self::finder::ApproximateFinder;
#[cfg(feature = "lab")]
pub(crate) use self::minima::Minima;
pub use self::set_finder::ApproximateSetFinder;
pub use self::symbol_sets::SymbolSets;
use crate::matcher::Unsupported;
use crate::matcher::sinks::with_sink;
pub use crate::matcher::texts::Texts;
use crate::probe::Probe;
use crate::symbol::Symbol;

/// What counts as an error.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Errors {
    /// A symbol is replaced, so a match has m symbols. This is the Hamming distance.
    Mismatches,
    /// A symbol is replaced, inserted or deleted. This is the Levenshtein distance.
    Edits,
}

impl Errors {
    /// As the commands write it.
    #[cfg(feature = "lab")]
    pub(crate) const fn name(self) -> &'static str {
        match self {
            Self::Mismatches => "mismatches",
            Self::Edits => "edits",
        }
    }

    /// The fewest and the most symbols in a match.
    pub(crate) fn lengths(self, m: usize, k: usize) -> (usize, usize) {
        if self == Self::Edits { (m - k, m + k) } else { (m, m) }
    }
}

/// An algorithm that prepares one pattern, and then scans texts for it with up to `k` errors.
///
/// ```
/// use needlework::approximate::{ApproximateFinder, ApproximateMatcher, Errors};
/// use needlework::{Probe, Symbol, Unsupported};
/// use std::ops::ControlFlow;
///
/// struct EveryWindow;
///
/// impl<S: Symbol> ApproximateMatcher<S> for EveryWindow {
///     const ERRORS: Errors = Errors::Mismatches;
///     type Tables = ();
///
///     fn prepare(&self, _: &[S], _: usize) -> Result<(), Unsupported> {
///         Ok(())
///     }
///
///     fn search(&self, _: &(), pattern: &[S], k: usize, text: &[S], probe: &mut impl Probe,
///               found: &mut impl FnMut(usize, usize) -> ControlFlow<()>) -> ControlFlow<()> {
///         let m = pattern.len();
///         for start in 0..=text.len() - m {
///             let distance = (0..m).filter(|&i| !probe.equal(pattern, i, text, start + i)).count();
///             if distance <= k {
///                 found(start + m, distance)?;
///             }
///         }
///         ControlFlow::Continue(())
///     }
/// }
///
/// assert_eq!(ApproximateFinder::new(EveryWindow, b"ana", 1)?.count(b"bandana"), 2);
/// # Ok::<(), Unsupported>(())
/// ```
pub trait ApproximateMatcher<S: Symbol> {
    /// The errors that it allows.
    const ERRORS: Errors;
    /// What is computed from the pattern and k alone.
    type Tables;

    /// Preprocesses a pattern, which is longer than `k`.
    fn prepare(&self, pattern: &[S], k: usize) -> Result<Self::Tables, Unsupported>;

    /// Passes the end and the distance of every match to `found`, by ascending end, until it breaks.
    /// The text is long enough for a match: it has m symbols, or with edits m - k.
    fn search(
        &self,
        tables: &Self::Tables,
        pattern: &[S],
        k: usize,
        text: &[S],
        probe: &mut impl Probe,
        found: &mut impl FnMut(usize, usize) -> ControlFlow<()>,
    ) -> ControlFlow<()>;
}

/// An algorithm that prepares many patterns, and then finds them all with up to `k` errors each. It gets
/// many texts at once, so that it can share its work among them.
pub trait ApproximateSetMatcher<S: Symbol> {
    /// The errors that it allows.
    const ERRORS: Errors;
    /// What is computed from the patterns and k alone.
    type Tables;

    /// Preprocesses the patterns. Each is longer than `k`, and some may be equal. A matcher that takes
    /// no degenerate letters must decline unless `sets` is empty.
    fn prepare(
        &self,
        patterns: &[&[S]],
        sets: &SymbolSets<S>,
        k: usize,
    ) -> Result<Self::Tables, Unsupported>;

    /// Passes the pattern's number, the end and the distance of every match to `found`, in any order,
    /// until it breaks. Ends count from the start of the first text. A text may be shorter than the
    /// patterns, or empty.
    fn search(
        &self,
        tables: &Self::Tables,
        texts: Texts<S>,
        probe: &mut impl Probe,
        found: &mut impl FnMut(usize, usize, usize) -> ControlFlow<()>,
    ) -> ControlFlow<()>;
}

/// Prepares any patterns, and refuses one that would match everywhere.
pub(crate) fn prepare_set<S: Symbol, M: ApproximateSetMatcher<S>>(
    matcher: &M,
    patterns: &[Vec<S>],
    sets: &SymbolSets<S>,
    k: usize,
) -> Result<M::Tables, Unsupported> {
    for (number, pattern) in patterns.iter().enumerate() {
        refuse_too_many_errors(pattern.len(), k)
            .map_err(|cause| Unsupported::new(format!("pattern {number}: {cause}")))?;
    }
    matcher.prepare(&Vec::from_iter(patterns.iter().map(Vec::as_slice)), sets, k)
}

/// Refuses a pattern that would match everywhere.
pub(crate) fn refuse_too_many_errors(m: usize, k: usize) -> Result<(), Unsupported> {
    if k < m {
        return Ok(());
    }
    Err(Unsupported::new(format!("k = {k} must be less than the pattern's length, {m}")))
}

/// Searches any text.
// Kept apart from its caller, so that the search loop has the registers to itself.
#[inline(never)]
pub(crate) fn search<S: Symbol, M: ApproximateMatcher<S>, P: Probe>(
    (matcher, tables): (&M, &M::Tables),
    pattern: &[S],
    k: usize,
    text: &[S],
    probe: &mut P,
    found: &mut impl FnMut(usize, usize) -> ControlFlow<()>,
) -> ControlFlow<()> {
    if text.len() < M::ERRORS.lengths(pattern.len(), k).0 {
        return Continue(());
    }
    with_sink!(
        P,
        found as FnMut(usize, usize),
        matcher.search(tables, pattern, k, text, probe, found)
    )
}
