//! What an algorithm says about itself.

use std::ops::RangeInclusive;

#[cfg(feature = "lab")]
use crate::probe::Counts;

/// An algorithm's entry in the catalogue, and its tunable parameters.
pub trait Algorithm {
    /// Its name, costs and source.
    const ABOUT: About;

    /// Sets a parameter, as `hash-q(q=4)` does in an experiment. By default there are none.
    fn set(&mut self, name: &str, value: u64) -> Result<(), BadParameter> {
        let _ = value;
        Err(BadParameter::new(format!("there is no parameter `{name}`, nor any other")))
    }
}

/// Why a parameter cannot be set.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct BadParameter(String);

impl BadParameter {
    /// An error, with the reason that the user will read.
    pub fn new(reason: impl Into<String>) -> Self {
        Self(reason.into())
    }

    /// `known` lists the parameters that there are.
    pub(crate) fn unknown(name: &str, known: &str) -> Self {
        Self(format!("there is no parameter `{name}`, only {known}"))
    }

    /// Accepts `name=value` for an algorithm whose one parameter is `known`, within `range`.
    pub(crate) fn check(
        name: &str,
        value: u64,
        known: &str,
        range: RangeInclusive<u64>,
    ) -> Result<u64, Self> {
        if name != known {
            Err(Self::unknown(name, &format!("`{known}`")))
        } else if !range.contains(&value) {
            Err(Self(format!("`{name}` must be from {} to {}", range.start(), range.end())))
        } else {
            Ok(value)
        }
    }
}

/// A catalogue entry. Only the name is required.
///
/// ```
/// use needlework::matcher::{About, Bound};
///
/// const ABOUT: About = About::new("my-kmp")
///     .cost("O(n + m)", "O(m)")
///     .bound(Bound::comparisons("2n", |n, _| 2 * n));
/// ```
#[derive(Clone, Copy, Debug)]
#[cfg_attr(not(feature = "lab"), allow(dead_code, reason = "the registry reads these"))]
pub struct About {
    pub(crate) name: &'static str,
    pub(crate) family: &'static str,
    pub(crate) time: &'static str,
    pub(crate) memory: &'static str,
    pub(crate) source: &'static str,
    pub(crate) departures: &'static str,
    pub(crate) parameters: &'static str,
    pub(crate) bound: Option<Bound>,
    pub(crate) exact: bool,
    pub(crate) counted: bool,
    pub(crate) lazy: bool,
}

impl About {
    /// An exact algorithm of this name, which reports its steps to the probe.
    pub const fn new(name: &'static str) -> Self {
        Self {
            name,
            family: "own",
            time: "",
            memory: "",
            source: "",
            departures: "",
            parameters: "",
            bound: None,
            exact: true,
            counted: true,
            lazy: false,
        }
    }

    /// The group of related algorithms that it belongs to.
    pub const fn family(self, family: &'static str) -> Self {
        Self { family, ..self }
    }

    /// Its worst-case time and its memory, for people to read.
    pub const fn cost(self, time: &'static str, memory: &'static str) -> Self {
        Self { time, memory, ..self }
    }

    /// Where it was published.
    pub const fn source(self, source: &'static str) -> Self {
        Self { source, ..self }
    }

    /// How it differs from the algorithm in its source, in ways that can change its counts or speed.
    pub const fn departures(self, departures: &'static str) -> Self {
        Self { departures, ..self }
    }

    /// The parameters that [`Algorithm::set`] takes, for people to read.
    pub const fn parameters(self, parameters: &'static str) -> Self {
        Self { parameters, ..self }
    }

    /// A worst-case limit on its comparisons or reads. Runs and checks test that it stays within it.
    pub const fn bound(self, bound: Bound) -> Self {
        Self { bound: Some(bound), ..self }
    }

    /// It may give wrong answers by design, so they do not fail a run.
    pub const fn inexact(self) -> Self {
        Self { exact: false, ..self }
    }

    /// It does not use the probe, so its counts are "not measured" instead of zero.
    pub const fn uncounted(self) -> Self {
        Self { counted: false, ..self }
    }

    /// Its first search may build part of the tables, which later searches reuse. A run then prepares
    /// anew for each search that it times, so that every timing includes that work.
    pub const fn prepares_lazily(self) -> Self {
        Self { lazy: true, ..self }
    }
}

/// A worst-case limit on the comparisons or the reads, for a text of n symbols and a pattern of m ≤ n.
/// For an index or a set matcher, m is the total length of the patterns, which may be more. For a set matcher
/// with errors, the limit is for each pattern, and n is the length of all the texts.
#[derive(Clone, Copy, Debug)]
#[cfg_attr(not(feature = "lab"), allow(dead_code, reason = "the registry reads these"))]
pub struct Bound {
    pub(crate) formula: &'static str,
    pub(crate) on_reads: bool,
    limit: Limit,
    pub(crate) is_expected: bool,
}

#[derive(Clone, Copy, Debug)]
#[cfg_attr(not(feature = "lab"), allow(dead_code, reason = "the registry reads these"))]
enum Limit {
    Exact(fn(u64, u64) -> u64),
    WithErrors(fn(u64, u64, u64) -> u64),
}

impl Bound {
    /// Every window compared in full.
    pub(crate) const EVERY_WINDOW: Self = Self::comparisons("m(n - m + 1)", |n, m| m * (n - m + 1));

    /// Every window read in full.
    pub(crate) const EVERY_WINDOW_READ: Self = Self::reads("m(n - m + 1)", |n, m| m * (n - m + 1));

    /// At most `limit(n, m)` comparisons. `formula` says the same to people.
    pub const fn comparisons(formula: &'static str, limit: fn(u64, u64) -> u64) -> Self {
        Self { formula, on_reads: false, limit: Limit::Exact(limit), is_expected: false }
    }

    /// At most `limit(n, m)` reads. `formula` says the same to people.
    pub const fn reads(formula: &'static str, limit: fn(u64, u64) -> u64) -> Self {
        Self { formula, on_reads: true, limit: Limit::Exact(limit), is_expected: false }
    }

    /// At most `limit(n, m, k)` comparisons, with k errors. Here m may be up to n + k.
    pub const fn comparisons_with_errors(
        formula: &'static str,
        limit: fn(u64, u64, u64) -> u64,
    ) -> Self {
        Self { formula, on_reads: false, limit: Limit::WithErrors(limit), is_expected: false }
    }

    /// At most `limit(n, m, k)` reads, with k errors. Here m may be up to n + k.
    pub const fn reads_with_errors(formula: &'static str, limit: fn(u64, u64, u64) -> u64) -> Self {
        Self { on_reads: true, ..Self::comparisons_with_errors(formula, limit) }
    }

    /// The most that it allows for these lengths and errors.
    #[cfg(feature = "lab")]
    pub(crate) fn limit(&self, n: u64, m: u64, k: u64) -> u64 {
        match self.limit {
            Limit::Exact(limit) => limit(n, m),
            Limit::WithErrors(limit) => limit(n, m, k),
        }
    }

    /// The limit holds only with high probability over the algorithm's own random choices. A run
    /// notes an input that exceeds it, and does not call the algorithm wrong.
    pub const fn expected(self) -> Self {
        Self { is_expected: true, ..self }
    }

    /// `"comparisons"` or `"reads"`.
    #[cfg(feature = "lab")]
    pub(crate) fn unit(&self) -> &'static str {
        if self.on_reads { "reads" } else { "comparisons" }
    }

    /// The count that this bound limits.
    #[cfg(feature = "lab")]
    pub(crate) fn limited(&self, counts: Counts) -> u64 {
        if self.on_reads { counts.reads } else { counts.comparisons }
    }
}
