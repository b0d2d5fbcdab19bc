//! Finding where matches with edits start, given their ends.

use std::cmp::Reverse;
use std::ops::RangeInclusive;

use super::SymbolSets;
use crate::matcher::Hit;
use crate::symbol::Symbol;

/// A distance, and a start from which it is reached. The least has the latest start of the closest.
type Cell = (usize, Reverse<usize>);

const UNREACHED: Cell = (usize::MAX / 2, Reverse(0));

/// Sets the starts of one pattern's hits, which come by ascending end.
///
/// A match with d edits keeps within d diagonals of its end in the table of distances, so only that band
/// is filled. Hits whose bands touch share one, so no cell is filled twice for a run of neighbours.
pub fn set_starts<S: Symbol>(hits: &mut [Hit], pattern: &[S], sets: &SymbolSets<S>, text: &[S]) {
    for near in hits.chunk_by_mut(|a, b| b.end - a.end <= a.distance + b.distance + 1) {
        let first = near.iter().map(|hit| hit.end.saturating_sub(hit.distance)).min().unwrap_or(0);
        let last = near.iter().map(|hit| hit.end + hit.distance).max().unwrap_or(0);
        let row = last_row(pattern, sets, text, first..=last);
        for hit in near {
            let (_, Reverse(start)) = row[hit.end - first];
            hit.start = start;
        }
    }
}

/// Fills the diagonals that reach the table's last row at `ends`, and returns their cells there.
fn last_row<S: Symbol>(
    pattern: &[S],
    sets: &SymbolSets<S>,
    text: &[S],
    ends: RangeInclusive<usize>,
) -> Vec<Cell> {
    let m = pattern.len();
    let offset_in_row =
        |i: usize, end: usize| (end + i).checked_sub(m).filter(|&j| j <= text.len());
    let first_cell = |end| offset_in_row(0, end).map_or(UNREACHED, |start| (0, Reverse(start)));
    let mut row = Vec::from_iter(ends.clone().map(first_cell));
    let plus = |(distance, start): Cell, edits: usize| (distance + edits, start);
    for (i, &letter) in (1..).zip(pattern) {
        let mut left = UNREACHED;
        for (slot, end) in ends.clone().enumerate() {
            let above = row.get(slot + 1).copied().unwrap_or(UNREACHED);
            left = match offset_in_row(i, end) {
                None => UNREACHED,
                Some(0) => plus(above, 1),
                Some(j) => {
                    let replaced = plus(row[slot], usize::from(!sets.matches(letter, text[j - 1])));
                    replaced.min(plus(above.min(left), 1))
                }
            };
            row[slot] = left;
        }
    }
    row
}
