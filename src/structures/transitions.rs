//! The transitions of an automaton over an alphabet of any size.

use std::collections::HashMap;

use foldhash::fast::FixedState;

use super::prefetch::prefetch;
use crate::symbol::{Symbol, is_byte};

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

/// The shape of a table of transitions: a row for each state, and a column for each byte.
#[derive(Clone)]
pub struct TableLayout {
    /// The bytes that label no transition share one column.
    columns: Box<[u8; 256]>,
    /// A row has 2^`row_bits` entries.
    row_bits: u32,
    max_rows: usize,
}

impl TableLayout {
    /// Filling this many entries takes less time than adding a pattern's symbol to an automaton.
    const ENTRIES_PER_SYMBOL: usize = 32;
    /// A table may always take 1 MiB. Beyond 4 MiB, more rows only miss the cache.
    const ENTRIES: (usize, usize) = (1 << 18, 1 << 20);

    /// The layout for an automaton of these patterns. Adding patterns never lowers the limit on the
    /// table's entries, so a small set is not left with less room than a large one. Symbols wider than a
    /// byte get no rows.
    pub(crate) fn new<S: Symbol>(patterns: &[&[S]]) -> Self {
        let mut columns = Box::new([0; 256]);
        if !is_byte::<S>() {
            return Self { columns, row_bits: 0, max_rows: 0 };
        }
        let mut is_label = [false; 256];
        for symbol in patterns.iter().copied().flatten() {
            is_label[symbol.code() as usize] = true;
        }
        // The bytes that no pattern has share column 0.
        let mut width: usize = if is_label.contains(&false) { 1 } else { 0 };
        for byte in (0..256).filter(|&byte| is_label[byte]) {
            columns[byte] = width as u8;
            width += 1;
        }
        let row_bits = width.next_power_of_two().ilog2();
        let symbols: usize = patterns.iter().map(|pattern| pattern.len()).sum();
        let (least, most) = Self::ENTRIES;
        let entries = symbols.saturating_mul(Self::ENTRIES_PER_SYMBOL).clamp(least, most);
        Self { columns, row_bits, max_rows: entries >> row_bits }
    }

    /// The states with a lower number than this get a row.
    pub(crate) fn max_rows(&self) -> usize {
        self.max_rows
    }

    /// The index of a transition in the table. It has 64 bits, because for a state without a row it
    /// could overflow 32.
    #[inline(always)]
    fn entry<S: Symbol>(&self, state: State, symbol: S) -> u64 {
        (u64::from(state) << self.row_bits) + u64::from(self.columns[symbol.code() as usize])
    }
}

/// Finished transitions, with those of the lowest-numbered states also in a table, where a step is
/// one look-up.
///
/// A search spends most of its time in the states of short words, and the automata here number
/// those early. Rows for all the others would take longer to fill than they save.
#[derive(Clone)]
pub struct Edges<S> {
    sparse: Transitions<S>,
    layout: TableLayout,
    table: Vec<State>,
}

impl<S: Symbol> Edges<S> {
    pub(crate) fn new(sparse: Transitions<S>, layout: TableLayout) -> Self {
        Self::with_defaults(sparse, layout, NONE, |_| None)
    }

    /// Where a state has no transition, its row repeats that of its failure link, which must be a
    /// lower number. The initial state's row leads back to the initial state.
    pub(crate) fn with_failure_links(
        sparse: Transitions<S>,
        layout: TableLayout,
        links: &[State],
    ) -> Self {
        Self::with_defaults(sparse, layout, 0, |state| (state > 0).then(|| links[state] as usize))
    }

    /// Each row starts as a copy of the row `copy_of(state)`, or else filled with `default`.
    fn with_defaults(
        sparse: Transitions<S>,
        layout: TableLayout,
        default: State,
        copy_of: impl Fn(usize) -> Option<usize>,
    ) -> Self {
        let (rows, width) = (sparse.states().min(layout.max_rows), 1 << layout.row_bits);
        let mut table = Vec::with_capacity(rows * width);
        for state in 0..rows {
            match copy_of(state) {
                Some(other) => table.extend_from_within(other * width..(other + 1) * width),
                None => table.resize((state + 1) * width, default),
            }
            for (symbol, target) in sparse.edges(state as State) {
                table[layout.entry(state as State, symbol) as usize] = target;
            }
        }
        Self { sparse, layout, table }
    }

    /// The table's entry, which may be [`NONE`], if the state has a row.
    #[inline(always)]
    pub(crate) fn table_entry(&self, state: State, symbol: S) -> Option<State> {
        if !is_byte::<S>() {
            return None;
        }
        self.table.get(usize::try_from(self.layout.entry(state, symbol)).ok()?).copied()
    }

    #[inline(always)]
    pub(crate) fn get(&self, state: State, symbol: S) -> Option<State> {
        // This test is the same at every step, so where every state has a row, the search compiles to a
        // loop without the sparse case.
        if is_byte::<S>() && self.sparse.states() <= self.layout.max_rows {
            let target = self.table[self.layout.entry(state, symbol) as usize];
            return (target != NONE).then_some(target);
        }
        match self.table_entry(state, symbol) {
            Some(NONE) => None,
            Some(target) => Some(target),
            None => self.sparse.get(state, symbol),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::TableLayout;

    #[test]
    fn a_table_never_shrinks_as_patterns_are_added() {
        let bytes: Vec<u8> = (0..=255).collect();
        let entries = |patterns: usize| {
            let set: Vec<&[u8]> = bytes.chunks(16).cycle().take(patterns).collect();
            let layout = TableLayout::new(&set);
            layout.max_rows << layout.row_bits
        };
        let sizes = [16, 400, 600, 2000, 100_000].map(entries);
        assert_eq!(sizes, [1 << 18, 1 << 18, 600 * 16 * 32, 2000 * 16 * 32, 1 << 20]);
    }
}
