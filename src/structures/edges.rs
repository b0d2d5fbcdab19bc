//! The transitions of a finished automaton, with a table for its busiest states.

use super::transitions::{NONE, State, Transitions};
use crate::symbol::{Symbol, is_byte};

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
