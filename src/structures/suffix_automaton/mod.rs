//! The smallest automaton that accepts a word's suffixes, also called its directed acyclic word
//! graph (DAWG).
//!
//! A state stands for the factors that end at the same set of positions. Its *suffix link* leads to
//! the state of their longest suffix that ends at more positions. The links form a tree.

mod dawg;
mod ends;

pub use self::dawg::Dawg;
use self::dawg::Factors;
use self::ends::Ends;
use super::TooLong;
use crate::probe::{Note, Off, Probe};
use crate::symbol::Symbol;

/// An index of all the factors of a text, built in O(n) expected time on any alphabet. See
/// [`SuffixAutomatonIndex`](crate::algorithms::SuffixAutomatonIndex) for its source.
///
/// States are numbered in the order of their creation, from 0 for the initial state. Methods that
/// take or give such a number spend O(log n) time on each, and panic if there is no such state.
///
/// ```
/// use needlework::structures::SuffixAutomaton;
///
/// let automaton = SuffixAutomaton::new(b"banana")?;
/// assert_eq!(automaton.distinct_substrings(), 15);
/// let mut starts: Vec<usize> = automaton.occurrences(b"ana").collect();
/// starts.sort();
/// assert_eq!(starts, [1, 3]);
/// # Ok::<(), needlework::structures::TooLong>(())
/// ```
#[derive(Clone, Debug)]
pub struct SuffixAutomaton<S> {
    dawg: Dawg<S>,
    ends: Ends,
}

impl<S: Symbol> SuffixAutomaton<S> {
    /// Indexes `text`.
    pub fn new(text: &[S]) -> Result<Self, TooLong> {
        Self::with_probe(text, &mut Off)
    }

    pub(crate) fn with_probe(text: &[S], probe: &mut impl Probe) -> Result<Self, TooLong> {
        let dawg = Dawg::new(text.iter().copied(), probe)?;
        Ok(Self { ends: Ends::new(&dawg), dawg })
    }

    /// The starts of all occurrences of `pattern`, in no particular order. Takes O(m) time, and
    /// O(1) more for each.
    pub fn occurrences(&self, pattern: &[S]) -> impl ExactSizeIterator<Item = usize> + use<'_, S> {
        self.query(pattern, &mut Off)
    }

    pub(crate) fn query<P: Probe>(
        &self,
        pattern: &[S],
        probe: &mut P,
    ) -> impl ExactSizeIterator<Item = usize> + use<'_, S, P> {
        let (state, m) = (self.dawg.walk(pattern, probe), pattern.len());
        if state.is_some() {
            probe.note(|| Note::Text("The pattern's state lists where its factors end.".into()));
        }
        self.ends.of(state).map(move |end| end as usize - m)
    }

    /// The number of states: at most 2n − 1 for n ≥ 2.
    pub fn states(&self) -> usize {
        self.dawg.states()
    }

    /// The number of transitions: at most 3n − 4 for n ≥ 3.
    pub fn transitions(&self) -> usize {
        let states = (0..=self.dawg.last()).chain(self.dawg.clones());
        states.map(|state| self.dawg.edges(state).count()).sum()
    }

    /// The number of different non-empty factors of the text.
    pub fn distinct_substrings(&self) -> u64 {
        let added = |factors: Factors| factors.longest - self.dawg.factors(factors.link).longest;
        let states = (1..=self.dawg.last()).chain(self.dawg.clones());
        states.map(|state| u64::from(added(self.dawg.factors(state)))).sum()
    }

    /// The label and the target of each transition out of `state`.
    pub fn edges(&self, state: usize) -> impl Iterator<Item = (S, usize)> {
        let edges = self.dawg.edges(self.dawg.with_rank(state));
        edges.map(|(symbol, target)| (symbol, self.dawg.rank(target)))
    }

    /// The suffix link of `state`; the initial state has none.
    pub fn link(&self, state: usize) -> Option<usize> {
        self.dawg.link(self.dawg.with_rank(state)).map(|link| self.dawg.rank(link))
    }

    /// The states that suffixes of the text lead to.
    pub fn accepting(&self) -> impl Iterator<Item = usize> {
        self.dawg.accepting().map(|state| self.dawg.rank(state))
    }
}
