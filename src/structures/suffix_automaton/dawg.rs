//! The automaton alone, built online, one symbol at a time.
//!
//! Each symbol adds the state of a new prefix of the word, and perhaps a *clone* of an older state.
//! Most states are prefixes with one transition, to the next prefix, so only clones and the few
//! prefixes that recur get a full node.

use crate::probe::{Event, Note, Probe};
use crate::structures::TooLong;
use crate::structures::transitions::{NONE, State, Transitions};
use crate::symbol::Symbol;

/// A prefix's state is numbered by its length. The clones are numbered from here on, in order of
/// creation.
pub const FIRST_CLONE: State = 1 << 30;

#[derive(Clone, Debug)]
pub struct Dawg<S> {
    prefixes: Vec<Prefix<S>>,
    /// The transitions of every prefix up to the longest that has more than one. Each longer prefix has
    /// only the transition to the next.
    branching: Transitions<S>,
    clones: Transitions<S, Factors>,
    /// For each clone, its place among all states in the order of their creation.
    clone_ranks: Vec<u32>,
}

#[derive(Clone, Copy, Debug)]
struct Prefix<S> {
    link: State,
    /// The symbol that follows the prefix. For the whole word, the value means nothing.
    next: S,
}

/// The length of a state's longest factor, and its suffix link.
#[derive(Clone, Copy, Debug, Default)]
pub struct Factors {
    pub longest: u32,
    pub link: State,
}

impl<S: Symbol> Dawg<S> {
    /// The probe records a read for each transition that is added, followed or redirected: at most 3n in
    /// all. Let d be the number of states on the path of suffix links from the whole word. A symbol that
    /// makes 2 + r reads changes d to at most d + 1 − r. As d starts at 1 and never falls below it, the
    /// r of all the symbols add up to at most n.
    pub fn new(
        word: impl ExactSizeIterator<Item = S>,
        probe: &mut impl Probe,
    ) -> Result<Self, TooLong> {
        TooLong::check(word.len())?;
        let mut dawg = Self {
            prefixes: Vec::with_capacity(word.len() + 1),
            branching: Transitions::with_capacity(1),
            clones: Transitions::with_capacity(word.len()),
            clone_ranks: Vec::with_capacity(word.len()),
        };
        dawg.prefixes.push(Prefix { link: NONE, next: S::zeroed() });
        probe.note(|| Note::State { state: 0, depth: 0, edges: Vec::new() });
        word.for_each(|symbol| dawg.extend(symbol, probe));
        dawg.clones.shrink_to_fit();
        dawg.clone_ranks.shrink_to_fit();
        Ok(dawg)
    }

    #[inline(always)]
    fn extend(&mut self, symbol: S, probe: &mut impl Probe) {
        let (last, new) = (self.last(), self.last() + 1);
        self.prefixes[last as usize].next = symbol;
        self.prefixes.push(Prefix { link: 0, next: S::zeroed() });
        self.show_step(last, symbol, new, probe);
        self.show_state(new, probe);

        let mut suffix = self.factors(last).link;
        let target = loop {
            if suffix == NONE {
                return;
            }
            let link = self.factors(suffix).link;
            self.prefetch(link);
            if let Some(target) = self.get(suffix, symbol) {
                break target;
            }
            self.set(suffix, symbol, new);
            self.show_step(suffix, symbol, new, probe);
            suffix = link;
        };
        self.show_step(suffix, symbol, target, probe);
        let longest = self.factors(suffix).longest + 1;
        let old = self.factors(target);
        self.prefetch(old.link);
        if old.longest == longest {
            self.prefixes[new as usize].link = target;
            return self.show_link(new, probe);
        }

        // Of the factors of `target`, only the shorter ones also end at the new position. They move
        // to a clone of it.
        let clone = self.add_clone(target, Factors { longest, link: old.link });
        self.set_link(target, clone);
        self.set_link(new, clone);
        self.set(suffix, symbol, clone);
        probe.note(|| {
            let [target, clone] = [target, clone].map(|state| self.rank(state));
            Note::Text(format!("Only the shorter factors of state {target} end here, and move to its clone {clone}."))
        });
        self.show_state(clone, probe);
        [target, new].into_iter().for_each(|state| self.show_link(state, probe));
        probe.note(|| self.edge(suffix, symbol, clone));
        // A shorter suffix also leads to `target` if, with the symbol added, it is longer than every
        // factor of `old.link`. Those transitions now lead to the clone.
        while let Some(link) = self.link(suffix)
            && self.factors(link).longest >= self.factors(old.link).longest
        {
            self.set(link, symbol, clone);
            self.show_step(link, symbol, clone, probe);
            suffix = link;
        }
    }

    /// The state of `word`, if it is a factor.
    #[inline(always)]
    pub fn walk(&self, word: &[S], probe: &mut impl Probe) -> Option<State> {
        probe.note(|| Note::Visit { state: 0 });
        word.iter().enumerate().try_fold(0, |state, (pattern, &symbol)| {
            probe.record(Event::Transition { pattern });
            let next = self.get(state, symbol);
            probe.note(|| match next {
                Some(next) => Note::Visit { state: self.rank(next) },
                None => {
                    Note::Text("There is no such transition, so the pattern does not occur.".into())
                }
            });
            next
        })
    }

    /// Prefetches the state `link` if it is a clone, as nearly every link's target is.
    #[inline(always)]
    fn prefetch(&self, link: State) {
        self.clones.prefetch(link.wrapping_sub(FIRST_CLONE));
    }

    #[inline(always)]
    fn add_clone(&mut self, original: State, factors: Factors) -> State {
        self.clone_ranks.push(self.states() as u32);
        let clone = match original.checked_sub(FIRST_CLONE) {
            Some(original) => self.clones.clone_state(original),
            None => self.clones.add_state(),
        };
        if original < self.branching.states() as State {
            self.branching.edges(original).for_each(|(by, to)| self.clones.set(clone, by, to));
        } else if original < FIRST_CLONE {
            self.clones.set(clone, self.prefixes[original as usize].next, original + 1);
        }
        *self.clones.data_mut(clone) = factors;
        FIRST_CLONE + clone
    }

    #[inline(always)]
    pub fn get(&self, state: State, symbol: S) -> Option<State> {
        match state.checked_sub(FIRST_CLONE) {
            Some(clone) => self.clones.get(clone, symbol),
            None if state < self.branching.states() as State => self.branching.get(state, symbol),
            None => self.only_edge(state).filter(|edge| edge.0 == symbol).map(|edge| edge.1),
        }
    }

    #[inline(always)]
    fn set(&mut self, state: State, symbol: S, target: State) {
        if let Some(clone) = state.checked_sub(FIRST_CLONE) {
            return self.clones.set(clone, symbol, target);
        }
        while self.branching.states() as State <= state {
            let prefix = self.branching.add_state();
            self.branching.set(prefix, self.prefixes[prefix as usize].next, prefix + 1);
        }
        self.branching.set(state, symbol, target);
    }

    #[inline(always)]
    fn only_edge(&self, prefix: State) -> Option<(S, State)> {
        (prefix != self.last()).then_some((self.prefixes[prefix as usize].next, prefix + 1))
    }

    pub fn edges(&self, state: State) -> impl Iterator<Item = (S, State)> {
        let of_clone = state.checked_sub(FIRST_CLONE).map(|clone| self.clones.edges(clone));
        let is_branching = state < self.branching.states() as State;
        let of_prefix = is_branching.then(|| self.branching.edges(state));
        let only = if state < FIRST_CLONE && !is_branching { self.only_edge(state) } else { None };
        of_clone.into_iter().flatten().chain(of_prefix.into_iter().flatten()).chain(only)
    }

    #[inline(always)]
    pub fn factors(&self, state: State) -> Factors {
        match state.checked_sub(FIRST_CLONE) {
            Some(clone) => self.clones.data(clone),
            None => Factors { longest: state, link: self.prefixes[state as usize].link },
        }
    }

    #[inline(always)]
    fn set_link(&mut self, state: State, link: State) {
        match state.checked_sub(FIRST_CLONE) {
            Some(clone) => self.clones.data_mut(clone).link = link,
            None => self.prefixes[state as usize].link = link,
        }
    }

    /// The state of the whole word.
    #[inline(always)]
    pub fn last(&self) -> State {
        self.prefixes.len() as State - 1
    }

    pub fn clones(&self) -> std::ops::Range<State> {
        FIRST_CLONE..FIRST_CLONE + self.clones.states() as State
    }

    pub fn states(&self) -> usize {
        self.prefixes.len() + self.clones.states()
    }

    #[inline(always)]
    pub fn link(&self, state: State) -> Option<State> {
        Some(self.factors(state).link).filter(|&link| link != NONE)
    }

    /// The states that suffixes of the word lead to.
    pub fn accepting(&self) -> impl Iterator<Item = State> {
        std::iter::successors(Some(self.last()), |&state| self.link(state))
    }

    /// A state's place in the order of creation.
    pub fn rank(&self, state: State) -> usize {
        if let Some(clone) = state.checked_sub(FIRST_CLONE) {
            return self.clone_ranks[clone as usize] as usize;
        }
        let (mut low, mut high) = (0, self.clone_ranks.len());
        while low < high {
            let clone = low.midpoint(high);
            let prefixes_before = self.clone_ranks[clone] - clone as u32;
            if prefixes_before <= state { low = clone + 1 } else { high = clone }
        }
        state as usize + low
    }

    /// The inverse of [`Self::rank`].
    pub fn with_rank(&self, rank: usize) -> State {
        assert!(rank < self.states(), "there is no state {rank}");
        match self.clone_ranks.binary_search(&(rank as u32)) {
            Ok(clone) => FIRST_CLONE + clone as State,
            Err(clones_before) => (rank - clones_before) as State,
        }
    }

    /// The transitions in plain form, with the states numbered by rank, and which states accept.
    pub fn to_plain(&self) -> (Transitions<S>, Vec<bool>) {
        let (mut states, mut prefix_ranks) = (Vec::new(), Vec::new());
        let mut clones = self.clones().zip(&self.clone_ranks).peekable();
        for prefix in 0..=self.last() {
            prefix_ranks.push(states.len() as State);
            states.push(prefix);
            let next = states.len() as u32;
            states.extend(clones.next_if(|&(_, &rank)| rank == next).map(|(clone, _)| clone));
        }
        let rank = |state: State| match state.checked_sub(FIRST_CLONE) {
            Some(clone) => self.clone_ranks[clone as usize],
            None => prefix_ranks[state as usize],
        };
        let mut plain = Transitions::with_capacity(states.len());
        let mut accepting = vec![false; states.len()];
        for &state in &states {
            let from = plain.add_state();
            self.edges(state).for_each(|(symbol, to)| plain.set(from, symbol, rank(to)));
        }
        self.accepting().for_each(|state| accepting[rank(state) as usize] = true);
        (plain, accepting)
    }
}

/// The steps and notes that the probe gets while the automaton is built.
impl<S: Symbol> Dawg<S> {
    #[inline(always)]
    fn show_step(&self, from: State, symbol: S, to: State, probe: &mut impl Probe) {
        probe.record(Event::Read { text: self.last() as usize - 1, len: 1 });
        probe.note(|| Note::Visit { state: self.rank(from) });
        probe.note(|| self.edge(from, symbol, to));
    }

    #[inline(always)]
    fn show_state(&self, state: State, probe: &mut impl Probe) {
        probe.note(|| Note::State {
            state: self.rank(state),
            depth: self.factors(state).longest as usize,
            edges: self.edges(state).map(|(symbol, to)| (symbol.code(), self.rank(to))).collect(),
        });
        self.show_link(state, probe);
    }

    #[inline(always)]
    fn show_link(&self, state: State, probe: &mut impl Probe) {
        probe.note(|| Note::Link {
            from: self.rank(state),
            to: self.rank(self.factors(state).link),
        });
    }

    fn edge(&self, from: State, symbol: S, to: State) -> Note {
        Note::Edge { from: self.rank(from), symbol: symbol.code(), to: self.rank(to) }
    }
}
