//! The default matcher for many patterns.
//!
//! Patterns of similar lengths form a [`group`], so that one short pattern does not slow the rest. A
//! match is found by its *end*, the offset just after its last symbol, and the ends are taken in chunks.
//! For each group, [`nibbles`] or [`skip`] rules out most ends, a set of hashes most of the others, and
//! the rest are verified. This work is charged to a budget, which grows by about what Aho-Corasick would
//! cost. If the budget runs out, Aho-Corasick searches a *stretch* of several chunks, starting with that
//! one.
//!
//! # Why it makes at most 128n + m + 256 reads, and 64 for each symbol of m beyond 2²⁰
//!
//! Here m is the total length of the patterns. A chunk is filtered at most once.
//!
//! - **Ruling out** reads at most 1, 3, 7, 8, 8 and 3 symbols for each end in the six groups, and
//!   **hashing** at most 1, 3, 7, 8, 16 and 16. That makes 81n.
//! - **Verifying** is charged at least its reads. The budget starts at no more than 16n + 256, and gains
//!   at most 24 for each end. It is tested before each end, and one end makes at most m reads. A
//!   negative budget is carried over to later chunks. That makes 40n + m + 256, and a large set's
//!   [`credit`].
//! - **Aho-Corasick** reads each symbol of a stretch once. To find its state it starts a pattern's
//!   length early, which at most doubles that: 2n.
//!
//! Each of these steps takes O(1) time for each read or match. The groups and the automaton are
//! built at most once, in O(m). So the time is O(n + m + matches), and O(n + m) for counting.

mod credit;
mod group;
mod nibbles;
mod skip;

use std::ops::Range;
use std::sync::OnceLock;

use fearless_simd::Level;

use self::credit::Credit;
use self::group::{Group, Patterns, Work};
use super::aho_corasick::Automaton;
use super::prelude::*;
use crate::matcher::SetMatcher;
use crate::structures::TooLong;
use crate::structures::vectors::Instructions;
use crate::symbol::is_byte;

// The experiments `sets` and `auto-set-worst-cases` chose these.
/// How many ends are filtered before their matches are reported.
const CHUNK: usize = 4096;
/// The least length of Aho-Corasick's first stretch. Each later one is twice as long, so on a text that
/// defeats the filters they are seldom tried again.
const FIRST_STRETCH: usize = 8 * CHUNK;
/// The largest that the budget may grow, which also limits the matches that a chunk holds.
const MAX_SAVINGS: isize = 1 << 23;

/// The set matcher to pick: filters by vectors and hashes, with
/// [`AhoCorasick`](super::AhoCorasick) to fall back on.
///
/// It takes O(n + total length + matches) time on every input and alphabet. The automaton is built
/// by the first search that needs it. The combination has no paper; the filter on nibbles is the
/// idea known as Teddy.
///
/// **Source.** K. Qiu, H. Chang, Y. Hong, W. Zhu, X. Wang and B. Li, "Teddy: an efficient SIMD-based
/// literal matching engine for scalable deep packet inspection", *International Conference on
/// Parallel Processing*, 2021. <https://doi.org/10.1145/3472456.3473512>
///
/// ```
/// use needlework::{SetFinder, algorithms::AutoSet};
///
/// let finder = SetFinder::new(AutoSet::default(), ["he", "she", "hers"])?;
/// assert_eq!(finder.count_each(b"ushers and heroes"), [2, 1, 1]);
/// # Ok::<(), needlework::Unsupported>(())
/// ```
#[derive(Clone, Copy, Debug, Default)]
pub struct AutoSet {
    pub(super) instructions: Instructions,
}

impl Algorithm for AutoSet {
    const ABOUT: About = About::new("auto-set")
        .family("many patterns")
        .cost("O(n + km + matches)", "O(km)")
        .source("needlework")
        .parameters(Instructions::PARAMETERS)
        .prepares_lazily()
        .bound(Bound::reads("128n + m + 256 + 64 max(0, m - 2^20)", |n, m| {
            128 * n + m + 256 + 64 * m.saturating_sub(1 << 20)
        }));

    fn set(&mut self, name: &str, value: u64) -> Result<(), BadParameter> {
        self.instructions.set(name, value)
    }
}

#[derive(Clone)]
pub struct Tables<S> {
    level: Level,
    patterns: Patterns<S>,
    longest: usize,
    groups: Vec<Group>,
    credit: Credit,
    automaton: OnceLock<Automaton<S>>,
}

/// A part of the answer.
enum Part<'a, S> {
    /// The numbers and the starts of the matches that end in one chunk.
    Matches(&'a [(u32, usize)]),
    /// Ends that are left to the automaton.
    Stretch(&'a Automaton<S>, Range<usize>),
}

impl<S: Symbol> SetMatcher<S> for AutoSet {
    type Tables = Tables<S>;

    fn prepare(&self, patterns: &[&[S]]) -> Result<Tables<S>, Unsupported> {
        TooLong::check_total(patterns)?;
        Ok(Tables {
            level: self.instructions.level(),
            patterns: Patterns::new(patterns),
            longest: patterns.iter().map(|pattern| pattern.len()).max().unwrap_or(0),
            groups: Group::all(patterns),
            credit: Credit::for_states(patterns.iter().map(|pattern| pattern.len()).sum()),
            automaton: OnceLock::new(),
        })
    }

    fn search(
        &self,
        tables: &Tables<S>,
        text: &[S],
        probe: &mut impl Probe,
        found: &mut impl FnMut(usize, usize) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        tables.search(text, probe, &mut |part, probe| match part {
            Part::Matches(matches) => {
                matches.iter().try_for_each(|&(number, start)| found(number as usize, start))
            }
            Part::Stretch(automaton, ends) => automaton.search(text, ends, probe, found),
        })
    }

    fn count_matches(
        &self,
        tables: &Tables<S>,
        text: &[S],
        probe: &mut impl Probe,
        counted: &mut impl FnMut(usize, usize),
    ) {
        let _ = tables.search(text, probe, &mut |part, probe| {
            match part {
                Part::Matches(matches) => {
                    matches.iter().for_each(|&(number, _)| counted(number as usize, 1))
                }
                Part::Stretch(automaton, ends) => automaton.count(text, ends, probe, counted),
            }
            Continue(())
        });
    }
}

impl<S: Symbol> Tables<S> {
    fn search<P: Probe>(
        &self,
        text: &[S],
        probe: &mut P,
        take: &mut dyn FnMut(Part<S>, &mut P) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        let (n, total) = (text.len(), self.patterns.total_length());
        // Building the automaton is slow, so the budget starts with a part of what that would cost.
        let mut work = Work::new((4 * total).min(16 * n) as isize + 256);
        // A stretch must be long enough to outweigh its fixed costs: starting a pattern's length early
        // and, when counting, a tally for each pattern.
        let mut stretch = FIRST_STRETCH.max(4 * self.longest).max(self.patterns.len());
        let (mut next, cost_per_end) = (1, self.automaton_cost());
        while next <= n {
            let ends = next..(next + CHUNK).min(n + 1);
            work.budget = (work.budget + (cost_per_end * ends.len()) as isize).min(MAX_SAVINGS);
            if self.filter(text, ends.clone(), &mut work, probe) {
                take(Part::Matches(&work.matches), probe)?;
                next = ends.end;
            } else {
                let ends = next..next.saturating_add(stretch).min(n + 1);
                let build = || Automaton::new(&Vec::from_iter(self.patterns.iter()));
                take(Part::Stretch(self.automaton.get_or_init(build), ends.clone()), probe)?;
                (next, stretch) = (ends.end, stretch.saturating_mul(2));
            }
        }
        Continue(())
    }

    /// Puts a chunk's matches in `work`. Returns false if the budget and the credit run out.
    #[inline(always)]
    fn filter(
        &self,
        text: &[S],
        ends: Range<usize>,
        work: &mut Work,
        probe: &mut impl Probe,
    ) -> bool {
        let loan = self.credit.left().min(MAX_SAVINGS);
        work.budget += loan;
        work.matches.clear();
        let is_done = self
            .groups
            .iter()
            .all(|group| group.search(self.level, &self.patterns, text, ends.clone(), work, probe));
        let repaid = work.budget.clamp(0, loan);
        work.budget -= repaid;
        if repaid < loan {
            self.credit.spend(loan - repaid);
        }
        is_done
    }

    /// About what the automaton would take for each symbol, in the budget's units. It slows as it
    /// outgrows the caches, and has no table on wide symbols.
    fn automaton_cost(&self) -> usize {
        let states = self.patterns.total_length();
        let least = if is_byte::<S>() { 6 } else { 12 };
        (least + states.isqrt() / 16).min(24)
    }
}
