//! An iterator over matches, from either end of a text.
//!
//! A search cannot be paused, so the iterator searches a block of starts at a time. Blocks double while
//! they have few matches, which keeps the work in proportion to the distance covered. They are never
//! shorter than the longest match, so searching their overlaps again keeps a linear matcher linear.

use std::iter::from_fn;
use std::mem::take;
use std::ops::ControlFlow::{self, Break, Continue};
use std::ops::Range;
use std::vec;

const FIRST_BLOCK_LEN: usize = 256;
/// A block with more matches is given up for a short one, to bound the memory.
const MOST_MATCHES: usize = 1 << 14;

/// Gathers the matches that start in a stretch of the text, in any order.
pub struct Block<T> {
    pub starts: Range<usize>,
    pub matches: Vec<T>,
    room: usize,
}

impl<T> Block<T> {
    /// The part of `text` in which a match of up to `longest` symbols can lie.
    pub fn window<'t, S>(&self, text: &'t [S], longest: usize) -> &'t [S] {
        &text[self.starts.start..text.len().min(self.starts.end - 1 + longest)]
    }

    /// Breaks if the block is full.
    #[inline]
    pub fn add(&mut self, found: T) -> ControlFlow<()> {
        self.matches.push(found);
        if self.matches.len() > self.room { Break(()) } else { Continue(()) }
    }
}

/// The matches in ascending order. `fill` searches a block, and breaks if that does.
pub struct Lazy<T, F> {
    fill: F,
    unsearched: Range<usize>,
    least_len: usize,
    block_len: usize,
    front: vec::IntoIter<T>,
    back: vec::IntoIter<T>,
}

impl<T: Ord, F: FnMut(&mut Block<T>) -> ControlFlow<()>> Lazy<T, F> {
    /// For a text of `n` symbols, whose matches have up to `longest`.
    pub fn new(n: usize, longest: usize, fill: F) -> Self {
        let least_len = longest.max(FIRST_BLOCK_LEN);
        let (front, back) = Default::default();
        Self { fill, unsearched: 0..n + 1, least_len, block_len: least_len, front, back }
    }

    /// The matches of each block that has any. Taking one block searches no further.
    pub fn blocks(mut self) -> impl Iterator<Item = Vec<T>> {
        from_fn(move || {
            self.refill_front();
            (self.front.len() > 0).then(|| take(&mut self.front).collect())
        })
    }

    /// The matches of the first block that has any.
    pub fn first_block(self) -> impl Iterator<Item = T> {
        self.blocks().take(1).flatten()
    }

    /// The matches of the last block that has any, in descending order.
    pub fn last_block(mut self) -> impl Iterator<Item = T> {
        self.next_back().into_iter().chain(self.back.rev())
    }

    /// Searches on until a block has matches, unless some are still in hand.
    #[inline]
    fn refill_front(&mut self) {
        while self.front.len() == 0 && !self.unsearched.is_empty() {
            let start = self.unsearched.start;
            let block = self.search(|len| start..start + len);
            (self.unsearched.start, self.front) = (block.starts.end, block.matches.into_iter());
        }
    }

    /// Searches the block that `choose` places for a length, and returns its starts and its matches.
    fn search(&mut self, choose: impl Fn(usize) -> Range<usize>) -> Block<T> {
        loop {
            let room = if self.block_len > self.least_len { MOST_MATCHES } else { usize::MAX };
            let starts = choose(self.block_len.min(self.unsearched.len()));
            let mut block = Block { starts, matches: Vec::new(), room };
            if (self.fill)(&mut block).is_break() {
                self.block_len = self.least_len;
                continue;
            }
            if block.matches.len() < MOST_MATCHES / 4 {
                self.block_len = self.block_len.saturating_mul(2);
            }
            block.matches.sort_unstable();
            return block;
        }
    }
}

impl<T: Ord, F: FnMut(&mut Block<T>) -> ControlFlow<()>> Iterator for Lazy<T, F> {
    type Item = T;

    #[inline]
    fn next(&mut self) -> Option<T> {
        self.refill_front();
        self.front.next().or_else(|| self.back.next())
    }
}

impl<T: Ord, F: FnMut(&mut Block<T>) -> ControlFlow<()>> DoubleEndedIterator for Lazy<T, F> {
    #[inline]
    fn next_back(&mut self) -> Option<T> {
        while self.back.len() == 0 && !self.unsearched.is_empty() {
            let end = self.unsearched.end;
            let block = self.search(|len| end - len..end);
            (self.unsearched.end, self.back) = (block.starts.start, block.matches.into_iter());
        }
        self.back.next_back().or_else(|| self.front.next_back())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Matches start at `dense`, in a text of a million symbols. Returns the first, from the chosen end,
    /// with the number of starts searched and the most matches held.
    fn first(dense: Range<usize>, from_the_end: bool) -> (Option<usize>, usize, usize) {
        let (mut searched, mut held) = (0, 0);
        let lazy = Lazy::new(1_000_000, 1, |block: &mut Block<usize>| {
            searched += block.starts.len();
            let mut own = block.starts.clone().filter(|start| dense.contains(start));
            let flow = own.try_for_each(|start| block.add(start));
            held = held.max(block.matches.len());
            flow
        });
        let first = if from_the_end { lazy.last_block().max() } else { lazy.first_block().min() };
        (first, searched, held)
    }

    #[test]
    fn the_work_follows_the_distance_to_the_first_match() {
        let (found, searched, _) = first(5000..5001, false);
        assert!(found == Some(5000) && searched < 10_000, "{searched}");
        let (found, searched, _) = first(995_000..995_001, true);
        assert!(found == Some(995_000) && searched < 10_000, "{searched}");
    }

    #[test]
    fn a_dense_stretch_after_a_long_gap_is_not_held_whole() {
        let (found, _, held) = first(300_000..1_000_000, false);
        assert!(found == Some(300_000) && held <= MOST_MATCHES + 1, "{held}");
    }
}
