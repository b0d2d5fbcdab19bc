//! The transitions of an automaton over an alphabet of any size.

use std::collections::HashMap;

use foldhash::fast::FixedState;

use super::prefetch::prefetch;
use crate::symbol::Symbol;

/// A state's number. The initial state is 0.
pub type State = u32;
/// No state.
pub const NONE: State = State::MAX;

/// How many transitions a state holds itself.
const INLINE: usize = 4;

/// Sparse transitions that can grow. Each state holds its first few, and one hash table holds the
/// rest, so a step takes O(1) expected time on any alphabet. A state can also hold a `T`, which a
/// step then finds in the same cache line.
#[derive(Clone, Debug)]
pub struct Transitions<S, T = ()> {
    nodes: Vec<Node<S, T>>,
    overflow: HashMap<Key, State, FixedState>,
    /// Linked lists of the symbols in `overflow`, one list per state.
    overflow_symbols: Vec<(S, u32)>,
}

/// A state, and the low and the high half of a symbol's code. A `u64` would add padding.
type Key = (State, u32, u32);

#[inline(always)]
fn key<S: Symbol>(state: State, symbol: S) -> Key {
    (state, symbol.code() as u32, (symbol.code() >> 32) as u32)
}

#[derive(Clone, Copy, Debug)]
struct Node<S, T> {
    data: T,
    symbols: [S; INLINE],
    targets: [State; INLINE],
    overflow_head: u32,
}

impl<S: Symbol, T: Copy + Default> Transitions<S, T> {
    pub(crate) fn with_capacity(states: usize) -> Self {
        Self {
            nodes: Vec::with_capacity(states),
            overflow: HashMap::default(),
            overflow_symbols: Vec::new(),
        }
    }

    pub(crate) fn states(&self) -> usize {
        self.nodes.len()
    }

    #[inline(always)]
    pub(crate) fn data(&self, state: State) -> T {
        self.nodes[state as usize].data
    }

    #[inline(always)]
    pub(crate) fn data_mut(&mut self, state: State) -> &mut T {
        &mut self.nodes[state as usize].data
    }

    #[inline(always)]
    pub(crate) fn prefetch(&self, state: State) {
        prefetch(&self.nodes, state as usize);
    }

    pub(crate) fn shrink_to_fit(&mut self) {
        self.nodes.shrink_to_fit();
        self.overflow_symbols.shrink_to_fit();
    }

    #[inline]
    pub(crate) fn add_state(&mut self) -> State {
        self.nodes.push(Node {
            data: T::default(),
            symbols: [S::zeroed(); INLINE],
            targets: [NONE; INLINE],
            overflow_head: NONE,
        });
        (self.nodes.len() - 1) as State
    }

    /// Adds a state with the same transitions as `original`.
    pub(crate) fn clone_state(&mut self, original: State) -> State {
        let node = self.nodes[original as usize];
        let copy = self.nodes.len() as State;
        self.nodes.push(Node { overflow_head: NONE, ..node });
        let mut link = node.overflow_head;
        while let Some(&(symbol, next)) = self.overflow_symbols.get(link as usize) {
            self.set(copy, symbol, self.overflow[&key(original, symbol)]);
            link = next;
        }
        copy
    }

    #[inline(always)]
    pub(crate) fn get(&self, state: State, symbol: S) -> Option<State> {
        let node = &self.nodes[state as usize];
        let target = match node.symbols.iter().position(|&s| s == symbol) {
            Some(slot) => node.targets[slot],
            None if node.overflow_head == NONE => NONE,
            None => return self.overflow.get(&key(state, symbol)).copied(),
        };
        (target != NONE).then_some(target)
    }

    #[inline]
    pub(crate) fn set(&mut self, state: State, symbol: S, target: State) {
        let node = &mut self.nodes[state as usize];
        if let Some(slot) =
            (0..INLINE).find(|&slot| node.targets[slot] == NONE || node.symbols[slot] == symbol)
        {
            (node.symbols[slot], node.targets[slot]) = (symbol, target);
        } else if self.overflow.insert(key(state, symbol), target).is_none() {
            self.overflow_symbols.push((symbol, node.overflow_head));
            node.overflow_head = (self.overflow_symbols.len() - 1) as u32;
        }
    }

    pub(crate) fn edges(&self, state: State) -> impl Iterator<Item = (S, State)> {
        let node = &self.nodes[state as usize];
        let entry = |link: u32| self.overflow_symbols.get(link as usize);
        let overflow =
            std::iter::successors(entry(node.overflow_head), move |&&(_, next)| entry(next))
                .map(move |&(symbol, _)| (symbol, self.overflow[&key(state, symbol)]));
        node.symbols
            .into_iter()
            .zip(node.targets)
            .filter(|&(_, target)| target != NONE)
            .chain(overflow)
    }
}
