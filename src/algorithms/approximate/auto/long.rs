//! Long patterns, for which the whole table is too large even at a single match.
//!
//! A path with k edits stays within k diagonals of the one that it ends on. So a range of ends needs only
//! a *band* of the table. [`pieces`] finds the ranges, and a match then takes O(m ⌈k / w⌉) time, and not
//! O(m² / w).

use std::collections::VecDeque;
use std::ops::Range;

use super::super::myers::Block;
use super::super::pigeonhole::Pieces;
use super::super::prelude::*;
use super::selection::Selection;
use super::{chunks, pieces};
use crate::structures::masks::{Masks, WORD_BITS};

// These are estimates, not tuned values.
/// The least m of a long pattern.
pub const LEAST_LENGTH: usize = 2048;
/// Each of the kernel's lanes starts a whole match early, so it pays only on a range with this many
/// ends for each symbol of the pattern.
const ENDS_PER_SYMBOL: usize = 32;

/// Passes `search` ranges of ends that cover every match. They are over a match apart within a chunk, so
/// their bands read no symbol twice.
pub fn for_each_range<S: Symbol, P: Probe>(
    pieces: Option<&Pieces<S>>,
    (m, k): (usize, usize),
    text: &[S],
    probe: &mut P,
    search: &mut dyn FnMut(Range<usize>, &mut P) -> ControlFlow<()>,
) -> ControlFlow<()> {
    chunks(Errors::Edits.lengths(m, k), text.len()).try_for_each(|chunk| {
        let mut selection = Selection::new(chunk.clone(), m + k);
        if pieces.is_some_and(|own| pieces::select(own, (m, k), text, &mut selection, probe)) {
            selection.ranges.into_iter().try_for_each(|ends| search(ends, probe))
        } else {
            search(chunk, probe)
        }
    })
}

pub fn suits_band(ends: &Range<usize>, m: usize) -> bool {
    ends.len() < ENDS_PER_SYMBOL * m
}

/// [`Myers`](super::super::Myers)'s method, without the blocks that are too high to reach these ends.
pub fn search_band<S: Symbol>(
    masks: &[Masks<S>],
    (m, k): (usize, usize),
    text: &[S],
    ends: Range<usize>,
    probe: &mut impl Probe,
    found: &mut dyn FnMut(usize, usize) -> ControlFlow<()>,
) -> ControlFlow<()> {
    let rising = |index: usize| Block::rising(index, m, index * WORD_BITS);
    // The band has the blocks from `top` on.
    let (mut band, mut top) = (VecDeque::from_iter((0..=k / WORD_BITS).map(rising)), 0);
    for end in ends.start.saturating_sub(m + k) + 1..ends.end {
        let Some(&Block { last_cell, .. }) = band.back() else { break };
        if last_cell <= k && top + band.len() < masks.len() {
            band.push_back(Block::rising(top + band.len(), m, last_cell));
        }
        let highest_useful_row = (m + end).saturating_sub(ends.end + k);
        if (top + 1) * WORD_BITS < highest_useful_row {
            band.pop_front();
            top += 1;
        }
        // Above the band, a row is taken to grow, which is never less than the truth.
        let (symbol, mut change) = (probe.read(text, end - 1), (u64::from(top > 0), 0));
        band.iter_mut().zip(&masks[top..]).for_each(|(block, masks)| {
            change = block.advance(masks.of(symbol), change);
        });
        while top + band.len() > 1 && band.back().is_some_and(|last| last.last_cell > k + WORD_BITS)
        {
            band.pop_back();
        }
        let last =
            band.back().filter(|last| top + band.len() == masks.len() && last.last_cell <= k);
        if let Some(last) = last.filter(|_| end >= ends.start) {
            found(end, last.last_cell)?;
        }
    }
    Continue(())
}
