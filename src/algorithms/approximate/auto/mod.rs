//! The default matchers with errors, for one pattern or a set.
//!
//! A [`scan`] finds one pattern's matches, with a stretch of the text in each vector lane. A [`filter`]
//! looks for many patterns at once, and leaves *candidates*, the stretches in which a pattern may match.
//! Those are then checked by [`verify`], or scanned if they are long; [`chunk`] chooses. For a long pattern
//! only a band of the table is filled, so a match costs O(m ⌈k / w⌉).
//!
//! [`plan`] puts patterns of like length in groups, and gives each the filters that are expected to beat
//! a scan, by the [`costs`]. [`search`] goes through the text in chunks, and drops a filter for a while
//! where it passes too much.
//!
//! Short texts are searched as one long text, so they cost nothing to start on. That misses nothing, and
//! only the matches just after the start of a text need to be checked again.

mod chunk;
mod costs;
mod filter;
mod pattern;
mod plan;
mod scan;
mod search;
mod verify;

use fearless_simd::Level;

pub use self::filter::Method;
use self::pattern::Pattern;
use self::plan::{Group, Planner};
use super::prelude::*;
use crate::approximate::{ApproximateSetMatcher, SymbolSets, Texts};
use crate::structures::TooLong;
use crate::structures::vectors::Instructions;

/// The matcher to pick for edits, for one pattern or a set: Myers's bit vectors along eight stretches of
/// the text at once, with Ukkonen's cut-off, behind the filter that is expected to cost least.
///
/// For each pattern it takes O(n ⌈m / w⌉) time at worst, like [`Myers`](super::Myers).
///
/// **Source.** Bit vectors that run along the text, and a pattern's end in each lane as a filter, are
/// ideas of R. Beeloo and R. Groot Koerkamp's Sassy, 2025. Looking up the neighbours of a pattern's
/// pieces is that of E. Myers, "A sublinear algorithm for approximate keyword searching",
/// *Algorithmica* 12, 1994, 345–374. Sampling is that of T. Takaoka, "Approximate pattern matching with
/// samples", *ISAAC*, 1994.
///
/// ```
/// use needlework::{algorithms::AutoEdits, approximate::ApproximateFinder};
///
/// let finder = ApproximateFinder::new(AutoEdits::default(), b"needle", 1)?;
/// assert_eq!(finder.find_best(b"a nedle in hay")[0].end, 7);
/// # Ok::<(), needlework::Unsupported>(())
/// ```
#[derive(Clone, Copy, Debug, Default)]
pub struct AutoEdits(Settings);

/// The matcher to pick for mismatches, for one pattern or a set: counts them in many windows at once
/// until all are over k, behind the same filters as [`AutoEdits`].
///
/// For each pattern it takes O(nm) time at worst, with up to 64 comparisons in one instruction.
///
/// ```
/// use needlework::{algorithms::AutoMismatches, approximate::ApproximateFinder};
///
/// let finder = ApproximateFinder::new(AutoMismatches::default(), b"ana", 1)?;
/// assert_eq!(finder.count(b"bandana"), 2);
/// # Ok::<(), needlework::Unsupported>(())
/// ```
#[derive(Clone, Copy, Debug, Default)]
pub struct AutoMismatches(Settings);

#[derive(Clone, Copy, Debug, Default)]
pub struct Settings {
    instructions: Instructions,
    /// The method to use even where another is cheaper.
    method: Option<Method>,
}

impl Settings {
    const PARAMETERS: &str = "filter (0: none, 1: exact pieces, 2: pieces with errors, 3: a pattern \
                              in each lane, 4: samples; by default the cheapest), and vector_bits and portable \
                              as for auto";

    fn set(&mut self, name: &str, value: u64) -> Result<(), BadParameter> {
        match name {
            "filter" => {
                let number = BadParameter::check(name, value, name, 0..=4)?;
                self.method = Some(Method::ALL[number as usize]);
                Ok(())
            }
            "vector_bits" | "portable" => self.instructions.set(name, value),
            _ => Err(BadParameter::unknown(name, "`filter`, `vector_bits` and `portable`")),
        }
    }
}

/// What is the same for all the patterns.
#[derive(Clone, Copy)]
pub struct Problem {
    errors: Errors,
    k: usize,
    level: Level,
}

impl Problem {
    /// The fewest and the most symbols in a match of a pattern of m.
    fn lengths(self, m: usize) -> (usize, usize) {
        self.errors.lengths(m, self.k)
    }

    /// How far errors can move a symbol from its place.
    fn drift(self) -> usize {
        if self.errors == Errors::Edits { self.k } else { 0 }
    }
}

#[derive(Clone)]
pub struct Tables<S: Symbol> {
    problem: Problem,
    sets: SymbolSets<S>,
    planner: Planner,
    groups: Vec<Group<S>>,
}

impl<S: Symbol> Tables<S> {
    fn new(
        settings: Settings,
        (errors, k): (Errors, usize),
        patterns: &[&[S]],
        sets: &SymbolSets<S>,
    ) -> Result<Self, Unsupported> {
        TooLong::check_total(patterns)?;
        let problem = Problem { errors, k, level: settings.instructions.level() };
        let prepare =
            |(number, symbols): (usize, &&[S])| Pattern::new(number, symbols, sets, errors);
        let planner = Planner::new(problem, settings, patterns, sets);
        let groups = planner.groups(patterns.iter().enumerate().map(prepare).collect(), sets)?;
        Ok(Self { problem, sets: sets.clone(), planner, groups })
    }
}

macro_rules! default_matcher {
    ($name:ident, $errors:expr, $about:expr) => {
        impl $name {
            /// Uses this method even where another is cheaper, and declines patterns that it cannot take. A
            /// stretch with too many candidates is still scanned.
            pub fn with_filter(method: Method) -> Self {
                Self(Settings { method: Some(method), ..Settings::default() })
            }
        }

        impl Algorithm for $name {
            const ABOUT: About =
                $about.source("needlework").parameters(Settings::PARAMETERS).prepares_lazily();

            fn set(&mut self, name: &str, value: u64) -> Result<(), BadParameter> {
                self.0.set(name, value)
            }
        }

        impl<S: Symbol> ApproximateSetMatcher<S> for $name {
            const ERRORS: Errors = $errors;
            type Tables = Tables<S>;

            fn prepare(
                &self,
                patterns: &[&[S]],
                sets: &SymbolSets<S>,
                k: usize,
            ) -> Result<Tables<S>, Unsupported> {
                Tables::new(self.0, ($errors, k), patterns, sets)
            }

            fn search(
                &self,
                tables: &Tables<S>,
                texts: Texts<S>,
                probe: &mut impl Probe,
                found: &mut impl FnMut(usize, usize, usize) -> ControlFlow<()>,
            ) -> ControlFlow<()> {
                search::all(tables, texts, probe, found)
            }
        }

        // A set of one, whose matches come by ascending end.
        impl<S: Symbol> ApproximateMatcher<S> for $name {
            const ERRORS: Errors = $errors;
            type Tables = Tables<S>;

            fn prepare(&self, pattern: &[S], k: usize) -> Result<Tables<S>, Unsupported> {
                Tables::new(self.0, ($errors, k), &[pattern], &SymbolSets::new())
            }

            fn search(
                &self,
                tables: &Tables<S>,
                _: &[S],
                _: usize,
                text: &[S],
                probe: &mut impl Probe,
                found: &mut impl FnMut(usize, usize) -> ControlFlow<()>,
            ) -> ControlFlow<()> {
                let found = &mut |_, end, distance| found(end, distance);
                search::all(tables, Texts::one(text), probe, found)
            }
        }
    };
}

// The bounds are for each pattern. Chunks overlap by at most a 128th, and all the filters together read a
// symbol under 112 times. With edits, the stretches of a chunk do not overlap. A scan of one reads 8(m + k + 64)
// symbols more than it has, and is chosen only for a stretch of a twentieth of that or more. With mismatches, a
// window is compared once, but a scan tries up to 256 more than it is asked for.
default_matcher!(
    AutoEdits,
    Errors::Edits,
    About::new("auto-edits")
        .family("edits")
        .cost("O(n ⌈m / w⌉)", "O(σ m / w)")
        .bound(Bound::reads("144n + 32m + 1024", |n, m| 144 * n + 32 * m + 1024))
);
default_matcher!(
    AutoMismatches,
    Errors::Mismatches,
    About::new("auto-mismatches")
        .family("mismatches")
        .cost("O(nm)", "O(m)")
        .bound(Bound::reads("(m + 48)(3n + 256)", |n, m| (m + 48) * (3 * n + 256)))
);
