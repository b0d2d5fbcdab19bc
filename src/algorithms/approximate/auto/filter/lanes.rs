//! The filter with a pattern in each vector lane: Myers's method on the patterns' last symbols.
//!
//! A pattern matches only where its *tail*, as many of its last letters as a lane has bits, matches
//! with at most k edits. That holds for mismatches too. Narrow lanes take more patterns at once, and
//! pass more. A step must wait for the one before it, so four stretches of the text go side by side.

use std::ops::ControlFlow::{self, Continue};

use fearless_simd::prelude::*;

use super::super::{Pattern, Problem};
use super::Candidates;
use crate::approximate::SymbolSets;
use crate::structures::vector_filter::Block;
use crate::structures::vectors::{BLOCK_BYTES, Kernel, Lanes, load, run};
use crate::symbol::{Symbol, narrow};

const STRETCHES: usize = 4;

/// A number for each lane.
#[derive(Clone, Copy)]
#[repr(align(64))]
struct Numbers([u8; BLOCK_BYTES]);

impl Numbers {
    /// Sets bits in a lane of `width` bytes.
    fn add(&mut self, (lane, width): (usize, usize), bits: u64) {
        for (byte, bits) in bits.to_le_bytes().into_iter().enumerate().take(width) {
            let byte = if cfg!(target_endian = "little") { byte } else { width - 1 - byte };
            self.0[lane * width + byte] |= bits;
        }
    }
}

/// The tails that fill one block of lanes. Each one's last row is its lane's top bit.
#[derive(Clone)]
struct Tails {
    /// For each byte, the rows that it matches. It matches all the rows above a short pattern.
    masks: [Numbers; 256],
    /// The first column, as in a [`Column`].
    plus: Numbers,
    excess: Numbers,
}

#[derive(Clone)]
pub struct PatternLanes {
    problem: Problem,
    /// The bytes in a lane.
    width: usize,
    blocks: Vec<Tails>,
    /// The length of each pattern's longest match.
    longest: Vec<usize>,
}

impl PatternLanes {
    /// A lane has more than k bits.
    pub fn new<S: Symbol>(
        problem: Problem,
        width: usize,
        patterns: &[Pattern<S>],
        sets: &SymbolSets<S>,
    ) -> Self {
        let (bits, none) = (8 * width, Numbers([0; BLOCK_BYTES]));
        let block = |patterns: &[Pattern<S>]| {
            let (mut above, mut plus, mut excess) = (none, none, none);
            for lane in 0..BLOCK_BYTES / width {
                // A spare lane has a tail that matches nothing.
                let rows = patterns.get(lane).map_or(bits, |own| own.len().min(bits));
                above.add((lane, width), (1 << (bits - rows)) - 1);
                plus.add((lane, width), u64::MAX << (bits - rows));
                excess.add((lane, width), (rows - problem.k - 1) as u64);
            }
            let mut masks = [above; 256];
            for (lane, pattern) in patterns.iter().enumerate() {
                for (letter, row) in pattern.symbols.iter().rev().zip((0..bits).rev()) {
                    for &symbol in sets.of(letter) {
                        masks[usize::from(narrow(symbol))].add((lane, width), 1 << row);
                    }
                }
            }
            Tails { masks, plus, excess }
        };
        let blocks = patterns.chunks(BLOCK_BYTES / width).map(block).collect();
        let longest = patterns.iter().map(|own| problem.lengths(own.len()).1).collect();
        Self { problem, width, blocks, longest }
    }

    pub fn select(&self, text: &[u8], candidates: &mut Candidates) -> ControlFlow<()> {
        run(self.problem.level, self.width, Selection { lanes: self, text, candidates })
    }
}

struct Selection<'a> {
    lanes: &'a PatternLanes,
    text: &'a [u8],
    candidates: &'a mut Candidates,
}

impl Kernel for Selection<'_> {
    type Output = ControlFlow<()>;

    #[inline(always)]
    fn run<I: Simd, V: Lanes<I>>(self, simd: I) -> ControlFlow<()> {
        let Self { lanes: PatternLanes { problem, blocks, longest, .. }, text, candidates } = self;
        // The stretches overlap by a tail's longest match.
        let overlap = problem.lengths(8 * V::WIDTH).1;
        let steps = (text.len() + (STRETCHES - 1) * overlap).div_ceil(STRETCHES).min(text.len());
        let starts: [usize; STRETCHES] = std::array::from_fn(|number| {
            (number * steps.saturating_sub(overlap)).min(text.len() - steps)
        });
        let stretches = starts.map(|start| &text[start..][..steps]);

        for first in (0..longest.len()).step_by(V::LEN) {
            let (tails, at) = (&blocks[first / V::PER_BLOCK], first % V::PER_BLOCK * V::WIDTH);
            let column = Column::<V> {
                plus: load(simd, &tails.plus.0[at..]),
                minus: V::zero(simd),
                excess: load(simd, &tails.excess.0[at..]),
            };
            let mut columns = [column; STRETCHES];
            for step in 0..steps {
                let mut any = V::zero(simd);
                for (column, stretch) in columns.iter_mut().zip(stretches) {
                    column.advance(load(simd, &tails.masks[usize::from(stretch[step])].0[at..]));
                    any |= column.excess;
                }
                if negative(simd, any) == 0 {
                    continue;
                }
                let mut matching = [0; STRETCHES];
                for (lanes, column) in matching.iter_mut().zip(columns) {
                    *lanes = negative(simd, column.excess);
                }
                add(candidates, longest, first, matching, (&starts, step + 1))?;
            }
        }
        Continue(())
    }
}

/// Adds the lanes that match after `steps` symbols of each stretch. The first lane has pattern `first`.
#[cold]
fn add(
    candidates: &mut Candidates,
    longest: &[usize],
    first: usize,
    matching: [u64; STRETCHES],
    (starts, steps): (&[usize; STRETCHES], usize),
) -> ControlFlow<()> {
    for (bits, start) in matching.into_iter().zip(starts) {
        for pattern in (Block { first, bits }) {
            candidates.add(pattern, start + steps, longest[pattern])?;
        }
    }
    Continue(())
}

/// A bit for each lane whose top bit is set.
#[inline(always)]
fn negative<I: Simd, V: Lanes<I>>(simd: I, numbers: V) -> u64 {
    (numbers >> (8 * V::WIDTH as u32 - 1)).simd_ne(V::zero(simd)).to_bitmask()
}

/// A column of the table in each lane.
#[derive(Clone, Copy)]
struct Column<V> {
    /// The rows whose cell is 1 more than the one above, and those whose cell is 1 less.
    plus: V,
    minus: V,
    /// The last cell less k + 1, so that it is negative at a match.
    excess: V,
}

impl<V> Column<V> {
    /// Myers's step, where `equal` has the rows that the text's next symbol matches.
    #[inline(always)]
    fn advance<I: Simd>(&mut self, equal: V)
    where
        V: Lanes<I>,
    {
        let (Self { plus, minus, excess }, top) = (*self, 8 * V::WIDTH as u32 - 1);
        let (vertical, horizontal) = (equal | minus, (((equal & plus) + plus) ^ plus) | equal);
        let (grown, shrunk) = (minus | !(horizontal | plus), plus & horizontal);
        self.excess = excess + (grown >> top) - (shrunk >> top);
        let (grown, shrunk) = (grown + grown, shrunk + shrunk);
        (self.plus, self.minus) = (shrunk | !(vertical | grown), grown & vertical);
    }
}
