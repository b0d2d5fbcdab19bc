use std::ops::Range;

use super::prelude::*;
use crate::structures::masks::{Masks, WORD_BITS};

/// Myers's bit-vector algorithm: neighbouring cells of the table differ by at most 1, so two bits
/// hold each difference down a column, and a few word operations give 64 rows of the next.
///
/// A longer pattern is cut into blocks of 64 rows. As in [`Ukkonen`](super::Ukkonen), the blocks below
/// the last cell of at most k are left out, so on random text it takes O(n ⌈k / w⌉) time.
///
/// **Source.** G. Myers, "A fast bit-vector algorithm for approximate string matching based on
/// dynamic programming", *Journal of the ACM* 46(3), 1999, 395–415.
///
/// ```
/// use needlework::{algorithms::Myers, approximate::ApproximateFinder};
///
/// assert_eq!(ApproximateFinder::new(Myers, b"ABC", 1)?.count(b"XXABCXX"), 3);
/// # Ok::<(), needlework::Unsupported>(())
/// ```
#[derive(Clone, Copy, Debug, Default)]
pub struct Myers;

impl Algorithm for Myers {
    const ABOUT: About = About::new("myers")
        .family("edits")
        .cost("O(n ⌈m / w⌉)", "O(σ m / w)")
        .source("Myers, 1999")
        .bound(Bound::reads("n", |n, _| n));
}

/// Up to 64 rows of one column.
#[derive(Clone, Copy)]
pub(super) struct Block {
    /// The rows whose cell is 1 more than the one above, and those whose cell is 1 less.
    plus: u64,
    minus: u64,
    /// The cell in the last row, and that row's bit.
    pub last_cell: usize,
    last_row: u64,
}

/// Whether a row's cell has grown by 1 from one column to the next, and whether it has shrunk by 1.
type Change = (u64, u64);

impl Block {
    /// Block `index` of m rows, whose cells rise by 1 in each row from the cell `above` it.
    pub fn rising(index: usize, m: usize, above: usize) -> Self {
        let rows = (m - index * WORD_BITS).min(WORD_BITS);
        Self { plus: u64::MAX, minus: 0, last_cell: above + rows, last_row: 1 << (rows - 1) }
    }

    /// Moves on to the next column, where `equal` has the rows whose symbol is the text's. Takes the
    /// change in the row above, and returns that in the last row.
    #[inline(always)]
    pub fn advance(&mut self, equal: u64, above: Change) -> Change {
        let Self { plus, minus, .. } = *self;
        let (vertical, equal) = (equal | minus, equal | above.1);
        // The addition carries a match down through the rising rows below it.
        let horizontal = ((equal & plus).wrapping_add(plus) ^ plus) | equal;
        let (grown, shrunk) = (minus | !(horizontal | plus), plus & horizontal);
        let below: Change =
            ((grown & self.last_row != 0).into(), (shrunk & self.last_row != 0).into());
        let (grown, shrunk) = (grown << 1 | above.0, shrunk << 1 | above.1);
        (self.plus, self.minus) = (shrunk | !(vertical | grown), grown & vertical);
        self.last_cell = self.last_cell + below.0 as usize - below.1 as usize;
        below
    }
}

impl<S: Symbol> ApproximateMatcher<S> for Myers {
    const ERRORS: Errors = Errors::Edits;
    type Tables = Vec<Masks<S>>;

    fn prepare(&self, pattern: &[S], _: usize) -> Result<Self::Tables, Unsupported> {
        Ok(Masks::in_words(pattern))
    }

    fn search(
        &self,
        masks: &Self::Tables,
        pattern: &[S],
        k: usize,
        text: &[S],
        probe: &mut impl Probe,
        found: &mut impl FnMut(usize, usize) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        scan(masks, (pattern.len(), k), text, 0..text.len(), probe, found)
    }
}

/// Finds the matches that lie within `part` of the text.
#[inline(always)]
pub fn scan<S: Symbol>(
    masks: &[Masks<S>],
    (m, k): (usize, usize),
    text: &[S],
    part: Range<usize>,
    probe: &mut impl Probe,
    found: &mut impl FnMut(usize, usize) -> ControlFlow<()>,
) -> ControlFlow<()> {
    // The first block is always needed. It is kept out of `rest`, so that it stays in registers.
    let (mut first, text) = (Block::rising(0, m, 0), &text[..part.end]);
    if let [masks] = masks {
        for j in part {
            first.advance(masks.of(probe.read(text, j)), (0, 0));
            if first.last_cell <= k {
                found(j + 1, first.last_cell)?;
            }
        }
        return Continue(());
    }
    let mut rest =
        Vec::from_iter((1..=k / WORD_BITS).map(|index| Block::rising(index, m, index * WORD_BITS)));
    for j in part {
        let symbol = probe.read(text, j);
        let last_cell = rest.last().map_or(first.last_cell, |last| last.last_cell);
        if last_cell <= k && rest.len() + 1 < masks.len() {
            rest.push(Block::rising(rest.len() + 1, m, last_cell));
        }
        let mut change = first.advance(masks[0].of(symbol), (0, 0));
        for (block, masks) in rest.iter_mut().zip(&masks[1..]) {
            change = block.advance(masks.of(symbol), change);
        }
        while rest.pop_if(|last| last.last_cell > k + WORD_BITS).is_some() {}
        if let Some(last) = rest.get(masks.len() - 2).filter(|last| last.last_cell <= k) {
            found(j + 1, last.last_cell)?;
        }
    }
    Continue(())
}
