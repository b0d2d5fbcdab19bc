//! The default matcher for many patterns. `README.md` in this folder explains it, and proves its bound.

mod chains;
mod chunk;
mod copies;
mod credit;
mod filter;
mod group;
mod marks;
mod patterns;
mod plan;
mod rounds;

use std::ops::Range;
use std::sync::OnceLock;

use fearless_simd::Level;

use self::chunk::CHUNK;
use self::copies::Copies;
use self::credit::Credit;
use self::group::{Group, Work};
use self::patterns::Patterns;
use super::aho_corasick::Automaton;
use super::prelude::*;
use crate::matcher::SetMatcher;
use crate::structures::TooLong;
use crate::structures::vectors::Instructions;
use crate::symbol::is_byte;

// The experiments `sets` and `auto-set-worst-cases` chose these.
/// The least length of Aho-Corasick's first stretch. Each later one is twice as long, so on a text that
/// defeats the filters they are seldom tried again.
const FIRST_STRETCH: usize = 8 * CHUNK;
/// The largest that the budget may grow, which also limits the matches that a chunk holds.
const MAX_SAVINGS: isize = 1 << 23;

/// The set matcher to pick: a vector filter over patterns of all lengths, with
/// [`AhoCorasick`](super::AhoCorasick) to fall back on.
///
/// It takes O(n + total length + matches) time on every input and alphabet. The automaton is built
/// by the first search that needs it. The combination has no paper. Buckets of patterns as the bits of
/// a byte come from Teddy and FDR, and permuting 64 bytes from Harry.
///
/// **Source.** K. Qiu, H. Chang, Y. Hong, W. Zhu, X. Wang and B. Li, "Teddy: an efficient SIMD-based
/// literal matching engine for scalable deep packet inspection", *International Conference on
/// Parallel Processing*, 2021. <https://doi.org/10.1145/3472456.3473512>
///
/// X. Wang and others, "Hyperscan: a fast multi-pattern regex matcher for modern CPUs", *NSDI*, 2019.
///
/// H. Xu and others, "Harry: a scalable SIMD-based multi-literal pattern matching engine for deep
/// packet inspection", *INFOCOM*, 2023.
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
    copies: Copies,
    /// What the budget gains for each end.
    gain: usize,
    credit: Credit,
    automaton: OnceLock<Automaton<S>>,
}

#[derive(Clone, Copy, PartialEq)]
enum Answer {
    List,
    Count,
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
        let level = self.instructions.level();
        let (originals, copies) = copies::originals(patterns);
        let states = patterns.iter().map(|pattern| pattern.len()).sum();
        Ok(Tables {
            level,
            patterns: Patterns::new(patterns),
            longest: patterns.iter().map(|pattern| pattern.len()).max().unwrap_or(0),
            groups: plan::groups(level, patterns, originals),
            copies,
            gain: automaton_cost::<S>(states),
            credit: Credit::for_states(states),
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
        tables.search(text, Answer::List, probe, &mut |part, probe| match part {
            Part::Matches(matches) => tables.report(matches, found),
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
        let _ = tables.search(text, Answer::Count, probe, &mut |part, probe| match part {
            Part::Matches(matches) => tables.report(matches, &mut |number, _| {
                counted(number, 1);
                Continue(())
            }),
            Part::Stretch(automaton, ends) => {
                automaton.count(text, ends, probe, counted);
                Continue(())
            }
        });
    }
}

impl<S: Symbol> Tables<S> {
    fn search<P: Probe>(
        &self,
        text: &[S],
        answer: Answer,
        probe: &mut P,
        take: &mut dyn FnMut(Part<S>, &mut P) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        let (n, total) = (text.len(), self.patterns.total_length());
        // Building the automaton is slow, so the budget starts with a part of what that would cost.
        let mut work = Work::default();
        work.budget.0 = (4 * total).min(12 * n) as isize + 256;
        // A stretch must be long enough to outweigh its fixed costs: starting a pattern's length early
        // and, when counting, a tally for each pattern.
        let mut stretch = FIRST_STRETCH.max(4 * self.longest).max(self.patterns.len());
        let mut next = 1;
        while next <= n {
            let ends = next..(next + CHUNK).min(n + 1);
            work.budget.0 = (work.budget.0 + (self.gain * ends.len()) as isize).min(MAX_SAVINGS);
            let is_filtered = self.filter(text, ends.clone(), &mut work, probe);
            if is_filtered && (answer == Answer::List || self.can_count_copies(&mut work)) {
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
        work.budget.0 += loan;
        work.matches.clear();
        let is_done = self.groups.iter().all(|group| {
            group.search(self.level, &self.patterns, text, ends.clone(), work, probe).is_some()
        });
        let repaid = work.budget.0.clamp(0, loan);
        work.budget.0 -= repaid;
        if repaid < loan {
            self.credit.spend(loan - repaid);
        }
        is_done
    }

    /// The automaton counts the copies of a pattern without a step for each, so such steps are charged.
    fn can_count_copies(&self, work: &mut Work) -> bool {
        self.copies.as_ref().is_none_or(|copies| {
            let steps = work.matches.iter().map(|&(number, _)| copies.get(number as usize).len());
            let steps = steps.sum::<usize>() as isize;
            let is_affordable = steps <= work.budget.0;
            work.budget.0 -= if is_affordable { steps } else { 0 };
            is_affordable
        })
    }

    #[inline(always)]
    fn report(
        &self,
        matches: &[(u32, usize)],
        found: &mut impl FnMut(usize, usize) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        for (number, start) in matches {
            let own = std::slice::from_ref(number);
            let numbers = self.copies.as_ref().map_or(own, |copies| copies.get(*number as usize));
            numbers.iter().try_for_each(|&number| found(number as usize, *start))?;
        }
        Continue(())
    }
}

/// About what the automaton would take for each symbol, in the budget's units. It slows as it outgrows
/// the caches, and has no table on wide symbols.
fn automaton_cost<S: Symbol>(states: usize) -> usize {
    let least = if is_byte::<S>() { 8 } else { 12 };
    (least + states.isqrt() / 12).min(24)
}
