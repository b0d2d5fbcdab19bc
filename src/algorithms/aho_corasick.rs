use std::ops::Range;

use super::prelude::*;
use crate::matcher::SetMatcher;
use crate::structures::TooLong;
use crate::structures::edges::{Edges, TableLayout};
use crate::structures::transitions::{NONE, State, Transitions};

/// Aho-Corasick: [`Kmp`](super::Kmp) for a set of patterns. It walks the text through their trie, and
/// where the trie has no transition, it follows a failure link to the longest suffix that is in the
/// trie.
///
/// It reads each text symbol once, however many patterns there are. The paper gives this form, and
/// one with a complete table of transitions, which is quicker to run but slow to fill.
///
/// **Departures.** On bytes, it mixes the paper's two forms: the shallowest states get complete
/// rows in a table of at most 4 MiB, and the rest use failure links.
///
/// **Source.** A. V. Aho and M. J. Corasick, "Efficient string matching: an aid to bibliographic
/// search", *Communications of the ACM* 18(6), 1975, 333–340.
/// <https://doi.org/10.1145/360825.360855>
///
/// ```
/// use needlework::{algorithms::AhoCorasick, matcher::SetMatcher, probe::Off};
/// use std::ops::ControlFlow::Continue;
///
/// let automaton = AhoCorasick.prepare(&[b"he".as_slice(), b"she", b"hers"])?;
/// let mut hits = Vec::new();
/// let _ = AhoCorasick.search(&automaton, b"ushers", &mut Off, &mut |pattern, start| {
///     hits.push((pattern, start));
///     Continue(())
/// });
/// hits.sort();
/// assert_eq!(hits, [(0, 2), (1, 1), (2, 2)]);
/// # Ok::<(), needlework::Unsupported>(())
/// ```
#[derive(Clone, Copy, Debug, Default)]
pub struct AhoCorasick;

impl Algorithm for AhoCorasick {
    const ABOUT: About = About::new("aho-corasick")
        .family("many patterns")
        .cost("O(n + km + matches)", "O(km)")
        .source("Aho and Corasick, 1975")
        .departures(
            "On bytes, it mixes the paper's two forms: the shallowest states get complete rows in \
             a table of at most 4 MiB, and the rest use failure links.",
        )
        .bound(Bound::reads("n", |n, _| n));
}

#[derive(Clone)]
pub struct Automaton<S> {
    edges: Edges<S>,
    /// For each state, the state of the longest proper suffix of its word that is in the trie.
    failure_links: Vec<State>,
    /// For each state, the longest pattern that ends there.
    first_output: Vec<u32>,
    /// For each pattern, its length and the next pattern that ends wherever it does.
    outputs: Vec<(usize, u32)>,
    /// The patterns' numbers from short to long, so each comes after its next pattern in `outputs`.
    by_length: Vec<u32>,
    longest: usize,
}

/// Follows failure links from `state` until one has a `transition`, and takes it.
#[inline(always)]
fn next_state(
    failure_links: &[State],
    mut state: State,
    transition: impl Fn(State) -> Option<State>,
) -> State {
    loop {
        match transition(state) {
            Some(next) => return next,
            None if state == 0 => return 0,
            None => state = failure_links[state as usize],
        }
    }
}

/// Adds a new state for each symbol of `word`, starting below `parent`. Returns the first.
fn add_path<S: Symbol>(trie: &mut Transitions<S>, mut parent: State, word: &[S]) -> State {
    let first = trie.states() as State;
    for &symbol in word {
        let child = trie.add_state();
        trie.set(parent, symbol, child);
        parent = child;
    }
    first
}

impl<S: Symbol> SetMatcher<S> for AhoCorasick {
    type Tables = Automaton<S>;

    fn prepare(&self, patterns: &[&[S]]) -> Result<Automaton<S>, Unsupported> {
        TooLong::check_total(patterns)?;
        Ok(Automaton::new(patterns))
    }

    fn search(
        &self,
        automaton: &Automaton<S>,
        text: &[S],
        probe: &mut impl Probe,
        found: &mut impl FnMut(usize, usize) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        automaton.search(text, 1..text.len() + 1, probe, found)
    }

    fn count_matches(
        &self,
        automaton: &Automaton<S>,
        text: &[S],
        probe: &mut impl Probe,
        counted: &mut impl FnMut(usize, usize),
    ) {
        automaton.count(text, 1..text.len() + 1, probe, counted);
    }
}

impl<S: Symbol> Automaton<S> {
    pub(super) fn new(patterns: &[&[S]]) -> Self {
        let symbols: usize = patterns.iter().map(|pattern| pattern.len()).sum();
        let mut trie = Transitions::with_capacity(symbols + 1);
        trie.add_state();
        let layout = TableLayout::new(patterns);
        let (mut failure_links, mut first_output) =
            (vec![NONE; symbols + 1], vec![NONE; symbols + 1]);
        let mut outputs: Vec<_> = patterns.iter().map(|pattern| (pattern.len(), NONE)).collect();

        // All patterns advance a level at a time, so the shallowest states get the table's rows,
        // and a failure link leads to a level that is finished.
        let mut unfinished: Vec<(usize, State)> =
            (0..patterns.len()).filter(|&k| !patterns[k].is_empty()).map(|k| (k, 0)).collect();
        let (mut depth, mut by_length) = (0, Vec::with_capacity(patterns.len()));
        while !unfinished.is_empty() {
            unfinished.retain_mut(|(number, state)| {
                let (parent, rest) = (*state, &patterns[*number][depth..]);
                *state = trie.get(parent, rest[0]).unwrap_or_else(|| {
                    // Once all rows are given out, the rest of a pattern gets consecutive states, which
                    // lie together in the cache.
                    let len = if trie.states() < layout.max_rows() { 1 } else { rest.len() };
                    add_path(&mut trie, parent, &rest[..len])
                });
                let child = *state as usize;
                if failure_links[child] == NONE {
                    let link = match failure_links[parent as usize] {
                        NONE => 0,
                        from => next_state(&failure_links, from, |at| trie.get(at, rest[0])),
                    };
                    failure_links[child] = link;
                    first_output[child] = first_output[link as usize];
                }
                if rest.len() == 1 {
                    outputs[*number].1 = first_output[child];
                    first_output[child] = *number as u32;
                    by_length.push(*number as u32);
                }
                rest.len() > 1
            });
            depth += 1;
        }
        let edges = Edges::with_failure_links(trie, layout, &failure_links);
        Self { edges, failure_links, first_output, outputs, by_length, longest: depth }
    }

    /// Visits each of `ends` with the longest pattern that ends just before it, or [`NONE`].
    #[inline(always)]
    fn walk(
        &self,
        text: &[S],
        ends: Range<usize>,
        probe: &mut impl Probe,
        mut visit: impl FnMut(usize, u32) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        let (text, mut state) = (&text[..ends.end - 1], 0);
        for i in ends.start.saturating_sub(self.longest.max(1))..ends.start - 1 {
            state = self.step(state, probe.read(text, i));
        }
        for i in ends.start - 1..text.len() {
            state = self.step(state, probe.read(text, i));
            visit(i + 1, self.first_output[state as usize])?;
        }
        Continue(())
    }

    #[inline(always)]
    fn step(&self, state: State, symbol: S) -> State {
        self.edges.table_entry(state, symbol).unwrap_or_else(|| {
            next_state(&self.failure_links, state, |at| self.edges.get(at, symbol))
        })
    }

    /// Finds the matches whose exclusive end is one of `ends`.
    #[inline(never)]
    pub(super) fn search(
        &self,
        text: &[S],
        ends: Range<usize>,
        probe: &mut impl Probe,
        found: &mut impl FnMut(usize, usize) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        self.walk(text, ends, probe, |end, mut output| {
            while output != NONE {
                let (len, next) = self.outputs[output as usize];
                found(output as usize, end - len)?;
                output = next;
            }
            Continue(())
        })
    }

    /// Counts the same matches, in a time that does not depend on their number. Only the longest pattern
    /// at each end is tallied. Afterwards, from long to short, each pattern adds its tally to that of
    /// its next pattern in `outputs`.
    #[inline(never)]
    pub(super) fn count(
        &self,
        text: &[S],
        ends: Range<usize>,
        probe: &mut impl Probe,
        counted: &mut impl FnMut(usize, usize),
    ) {
        // Setting up the tallies takes a step for each pattern, which a short text cannot afford. So
        // matches are reported one by one until there have been more of them than patterns.
        let (patterns, mut singly, mut tallies) = (self.outputs.len(), 0, Vec::new());
        let _ = self.walk(text, ends, probe, |_, mut output| {
            if let Some(tally) = tallies.get_mut(patterns.min(output as usize)) {
                *tally += 1;
                return Continue(());
            }
            while output != NONE {
                counted(output as usize, 1);
                (output, singly) = (self.outputs[output as usize].1, singly + 1);
            }
            if singly > patterns {
                // The last tally is of the ends without a match, which spares a branch.
                tallies = vec![0; patterns + 1];
            }
            Continue(())
        });
        if !tallies.is_empty() {
            for pattern in self.by_length.iter().rev().map(|&pattern| pattern as usize) {
                counted(pattern, tallies[pattern]);
                tallies[patterns.min(self.outputs[pattern].1 as usize)] += tallies[pattern];
            }
        }
    }
}
