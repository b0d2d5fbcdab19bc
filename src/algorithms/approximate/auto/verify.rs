//! Finding one pattern's matches in a short stretch of the text, a symbol at a time.
//!
//! Each function takes the matches that start at `start` or later, and reports those with these `ends`.

use std::ops::Range;

use smallvec::SmallVec;

use super::super::myers::Block;
use super::super::prelude::*;
use super::pattern::Pattern;
use crate::approximate::SymbolSets;
use crate::probe::Event;
use crate::structures::masks::{Masks, WORD_BITS};

/// How many symbols are compared between two tests of whether a window is over k.
const ROUND: usize = 32;

type Found<'f> = &'f mut dyn FnMut(usize, usize) -> ControlFlow<()>;

pub fn mismatches<S: Symbol>(
    (pattern, sets): (&Pattern<S>, &SymbolSets<S>),
    k: usize,
    text: &[S],
    (start, ends): (usize, Range<usize>),
    probe: &mut impl Probe,
    found: Found,
) -> ControlFlow<()> {
    let m = pattern.len();
    'windows: for end in ends.start.max(start + m)..ends.end {
        let mut distance = 0;
        for (letters, at) in pattern.symbols.chunks(ROUND).zip((end - m..).step_by(ROUND)) {
            probe.record(Event::Read { text: at, len: letters.len() });
            let pairs = letters.iter().zip(&text[at..]);
            distance += match pattern.is_plain {
                true => pairs.map(|(letter, symbol)| u8::from(letter != symbol)).sum::<u8>().into(),
                false => pairs.filter(|&(&letter, &symbol)| !sets.matches(letter, symbol)).count(),
            };
            if distance > k {
                continue 'windows;
            }
        }
        found(end, distance)?;
    }
    Continue(())
}

/// [`Myers`](super::super::Myers)'s method, until no match can reach these ends.
pub fn edits<S: Symbol>(
    pattern: &Pattern<S>,
    k: usize,
    text: &[S],
    (start, ends): (usize, Range<usize>),
    probe: &mut impl Probe,
    found: Found,
) -> ControlFlow<()> {
    let [masks] = &pattern.masks[..] else {
        return in_band(&pattern.masks, (pattern.len(), k), text, (start, ends), probe, found);
    };
    let mut column = Block::rising(0, pattern.len(), 0);
    for end in start + 1..ends.end {
        column.advance(masks.of(probe.read(text, end - 1)), (0, 0));
        // The last cell falls by at most 1 in each column.
        if column.last_cell >= k + ends.end - end {
            break;
        } else if column.last_cell <= k && end >= ends.start {
            found(end, column.last_cell)?;
        }
    }
    Continue(())
}

/// A path with k edits stays within k diagonals of the one that it ends on. So these ends need only a
/// *band* of the table, and a match takes O(m ⌈k / w⌉) time, and not O(m² / w).
fn in_band<S: Symbol>(
    masks: &[Masks<S>],
    (m, k): (usize, usize),
    text: &[S],
    (start, ends): (usize, Range<usize>),
    probe: &mut impl Probe,
    found: Found,
) -> ControlFlow<()> {
    let rising = |index: usize| Block::rising(index, m, index * WORD_BITS);
    // The band is the blocks from `top` on.
    let (mut blocks, mut top) = (SmallVec::<[Block; 8]>::new(), 0);
    blocks.extend((0..=k / WORD_BITS).map(rising));
    for end in start + 1..ends.end {
        let Some(&Block { last_cell, .. }) = blocks[top..].last() else { break };
        if last_cell <= k && blocks.len() < masks.len() {
            blocks.push(Block::rising(blocks.len(), m, last_cell));
        }
        let highest_useful_row = (m + end).saturating_sub(ends.end + k);
        top += usize::from((top + 1) * WORD_BITS < highest_useful_row);
        // Above the band, a row is taken to grow, which is never less than the truth.
        let (symbol, mut change) = (probe.read(text, end - 1), (u64::from(top > 0), 0));
        for (block, masks) in blocks[top..].iter_mut().zip(&masks[top..]) {
            change = block.advance(masks.of(symbol), change);
        }
        while blocks.len() > top.max(1) && blocks[blocks.len() - 1].last_cell > k + WORD_BITS {
            blocks.pop();
        }
        let last = blocks.get(masks.len() - 1).filter(|last| last.last_cell <= k);
        if let Some(last) = last.filter(|_| end >= ends.start) {
            found(end, last.last_cell)?;
        }
    }
    Continue(())
}
