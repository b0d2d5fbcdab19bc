//! The default matcher for many patterns. `README.md` in this folder explains it, and proves its bound.

mod budget;
mod chains;
mod chunk;
mod copies;
mod filter;
mod group;
mod marks;
mod patterns;
mod plan;
mod rounds;

use std::ops::Range;
use std::sync::OnceLock;

use fearless_simd::Level;

use self::budget::{Allowance, Budget};
use self::chunk::CHUNK;
use self::copies::Copies;
use self::group::{Group, Work};
use self::patterns::Patterns;
use super::aho_corasick::Automaton;
use super::prelude::*;
use crate::matcher::SetMatcher;
use crate::structures::TooLong;
use crate::structures::vectors::Instructions;

/// The least length of Aho-Corasick's first stretch. Each later one is twice as long, so on a text that
/// defeats the filters they are seldom tried again. The experiment `auto-set-worst-cases` chose it.
const FIRST_STRETCH: usize = 8 * CHUNK;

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
        .bound(Bound::reads("128n + m + 256 + 192 max(0, m - 2^20)", |n, m| {
            128 * n + m + 256 + 192 * m.saturating_sub(1 << 20)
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
    allowance: Allowance,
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
    Matches(&'a mut [(u32, usize)]),
    /// Ends that are left to the automaton.
    Stretch(&'a Automaton<S>, Range<usize>),
}

impl<S: Symbol> SetMatcher<S> for AutoSet {
    type Tables = Tables<S>;

    fn prepare(&self, patterns: &[&[S]]) -> Result<Tables<S>, Unsupported> {
        TooLong::check_total(patterns)?;
        let level = self.instructions.level();
        let (originals, copies) = Copies::find(patterns);
        let states = patterns.iter().map(|pattern| pattern.len()).sum();
        let groups = plan::groups(level, patterns, originals);
        let filtering = groups.iter().map(|group| group.filter.most_reads()).sum();
        Ok(Tables {
            level,
            patterns: Patterns::new(patterns),
            longest: patterns.iter().map(|pattern| pattern.len()).max().unwrap_or(0),
            groups,
            copies,
            allowance: Allowance::new::<S>(states, filtering),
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
            Part::Matches(matches) => tables.copies.report(matches, found),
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
            Part::Matches(matches) => tables.copies.report(matches, &mut |number, _| {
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
    /// Searches with the filters alone, for a caller that has its own way to fall back on. Returns the
    /// [`budget`]'s units that were spent, or `None` if `units` were too few or `found` broke.
    pub(super) fn search_within(
        &self,
        units: usize,
        text: &[S],
        probe: &mut impl Probe,
        found: &mut impl FnMut(usize, usize) -> ControlFlow<()>,
    ) -> Option<usize> {
        let (mut work, mut budget) = (Work::default(), Budget::new(units));
        for first in (1..=text.len()).step_by(CHUNK) {
            let ends = first..(first + CHUNK).min(text.len() + 1);
            work.matches.clear();
            for group in &self.groups {
                group.search(
                    self.level,
                    &self.patterns,
                    (text, ends.clone()),
                    &mut work,
                    &mut budget,
                    probe,
                )?;
            }
            self.copies.report(&mut work.matches, found).continue_value()?;
        }
        Some(units - budget.left())
    }

    fn search<P: Probe>(
        &self,
        text: &[S],
        answer: Answer,
        probe: &mut P,
        take: &mut dyn FnMut(Part<S>, &mut P) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        let n = text.len();
        let (mut work, mut budget) = (Work::default(), self.allowance.budget(n));
        // A stretch must be long enough to outweigh its fixed costs: starting a pattern's length early
        // and, when counting, a tally for each pattern.
        let mut stretch = FIRST_STRETCH.max(4 * self.longest).max(self.patterns.len());
        let mut next = 1;
        while next <= n {
            let ends = next..(next + CHUNK).min(n + 1);
            if self.filter(text, ends.clone(), answer, &mut work, &mut budget, probe).is_some() {
                take(Part::Matches(&mut work.matches), probe)?;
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

    /// Puts a chunk's matches in `work`. `None` if the budget and the credit run out.
    #[inline(always)]
    fn filter(
        &self,
        text: &[S],
        ends: Range<usize>,
        answer: Answer,
        work: &mut Work,
        budget: &mut Budget,
        probe: &mut impl Probe,
    ) -> Option<()> {
        let Self { level, patterns, groups, copies, allowance, .. } = self;
        work.matches.clear();
        allowance.grant(budget, ends.len(), |budget| {
            groups.iter().try_for_each(|group| {
                group.search(*level, patterns, (text, ends.clone()), work, budget, probe)
            })
        })?;
        match answer {
            Answer::List => Some(()),
            // The automaton counts the copies of a pattern without a step for each, so they are charged.
            Answer::Count => budget.pay_if_able(copies.cost(&work.matches)),
        }
    }
}
