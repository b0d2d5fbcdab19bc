//! Myers's bit vectors, transposed so that a word holds 64 columns of one row.
//!
//! The ends are shared among eight *lanes*, each with its own stretch of the text. A *block* is the next
//! 64 columns of every lane, and its rows are computed from the top. The *cut-off* leaves out the rows
//! below one whose cells are all over k, provided that their cells at the block's left edge are over k
//! too. Every path to a lower cell passes through that row or that edge, so no lower cell can be k or
//! less.

use std::ops::ControlFlow::{self, Continue};
use std::ops::Range;

use fearless_simd::prelude::*;
use fearless_simd::{u8x64, u64x8};
use smallvec::SmallVec;

use super::Words;
use crate::structures::masks::WORD_BITS;
use crate::structures::prefetch::prefetch;
use crate::structures::vectors::{Kernel, Lanes, load, run};

const LANES: usize = 8;
/// Up to this many rows, a search allocates no memory, which a short text would feel.
const INLINE_ROWS: usize = 32;

// These are estimates, not tuned values. The experiment `approximate` measures their effect.
/// How many rows are added before the cut-off is tested again.
const MORE_ROWS: usize = 4;
/// After this many blocks, the rows that are no longer needed are dropped. Doing so after each would
/// cost more tests than it saves rows.
const BLOCKS_PER_TRIM: usize = 16;
/// How far ahead each lane's text is prefetched.
const BYTES_AHEAD: usize = 512;

/// The most columns that one call of `Scan::run` computes besides those of its ends.
pub fn overhead(m: usize, k: usize) -> usize {
    LANES * (m + k + WORD_BITS)
}

/// A word for each lane.
#[derive(Clone, Copy)]
#[repr(align(64))]
struct LaneWords([u64; LANES]);

/// At the edge between two blocks, whether a row's cell is 1 more than the one above, and whether it
/// is 1 less. A row that was cut off is taken to be 1 more, which keeps it over k.
type Edge = [LaneWords; 2];
const RISING: Edge = [LaneWords([1; LANES]), LaneWords([0; LANES])];

/// The result of a scan.
#[derive(Default)]
pub struct Scan {
    /// For each lane, its ends, and the parts of the last row that may have a match.
    ends: [Range<usize>; LANES],
    suspects: [Vec<CandidateColumns>; LANES],
}

/// Columns of the last row, in one lane, that may have a match. The other fields are as in a [`Row`].
struct CandidateColumns {
    columns: Range<usize>,
    plus: u64,
    minus: u64,
    left: u64,
}

impl CandidateColumns {
    /// `flags` has a bit for each group of eight columns. Drops the groups before its first set bit and
    /// after its last.
    #[inline(always)]
    fn narrowed(self, flags: u8) -> Self {
        let Self { columns, plus, minus, left } = self;
        let (before, after) =
            (8 * flags.trailing_zeros() as usize, 8 * flags.leading_zeros() as usize);
        let passed = |bits: u64| u64::from((bits & ((1 << before) - 1)).count_ones());
        Self {
            columns: columns.start + before..columns.end - after,
            plus: plus >> before,
            minus: minus >> before,
            left: left + passed(plus) - passed(minus),
        }
    }
}

impl Scan {
    /// Computes the table for these ends. Returns the stretches that it read.
    pub fn run(&mut self, words: Words, ends: Range<usize>) -> [Range<usize>; LANES] {
        let (share, n) = (ends.len().div_ceil(LANES), words.text.len() / words.width);
        let bound = |lane: usize| ends.end.min(ends.start + lane * share);
        self.ends = std::array::from_fn(|lane| bound(lane)..bound(lane + 1));
        // A lane starts a whole match before its first end, or earlier if it would run off the text.
        let longest_match = words.letters.numbers.len() + words.k;
        let blocks = (share + longest_match - 1).min(n).div_ceil(WORD_BITS);
        let latest = n.saturating_sub(blocks * WORD_BITS);
        let starts =
            std::array::from_fn(|lane| bound(lane).saturating_sub(longest_match).min(latest));
        run(words.level, words.width, Stretches { scan: self, words, starts, blocks });
        starts.map(|start| start..n.min(start + blocks * WORD_BITS))
    }

    /// Passes on the matches of the last run.
    #[inline(always)]
    pub fn report(
        &mut self,
        k: usize,
        found: &mut impl FnMut(usize, usize) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        for (suspects, ends) in self.suspects.iter_mut().zip(self.ends.clone()) {
            for CandidateColumns { columns, mut plus, mut minus, left: mut cell } in
                suspects.drain(..)
            {
                for end in columns.start..columns.end.min(ends.end) {
                    cell = cell + (plus & 1) - (minus & 1);
                    (plus, minus) = (plus >> 1, minus >> 1);
                    if cell <= k as u64 && end >= ends.start {
                        found(end, cell as usize)?;
                    }
                }
            }
        }
        Continue(())
    }
}

struct Stretches<'a> {
    scan: &'a mut Scan,
    words: Words<'a>,
    starts: [usize; LANES],
    blocks: usize,
}

impl Kernel for Stretches<'_> {
    type Output = ();

    #[inline(always)]
    fn run<I: Simd, V: Lanes<I>>(self, simd: I) {
        let Self { scan: Scan { suspects, .. }, words, starts, blocks } = self;
        let Words { letters, k, .. } = words;
        let (m, bytes, mut padded) = (letters.numbers.len(), WORD_BITS * V::WIDTH, Vec::new());
        // Only the first `rows` are not cut off.
        let (mut edges, mut rows) = (SmallVec::<[Edge; INLINE_ROWS]>::new(), k + 1);
        // For each letter in those rows, a bit for each column of the block whose symbol it matches.
        let mut masks = SmallVec::<[LaneWords; INLINE_ROWS]>::new();
        edges.resize(m, RISING);
        masks.resize(letters.len(), LaneWords([0; LANES]));
        let (edges, masks) = (&mut edges[..], &mut masks[..]);
        for block in 0..blocks {
            let mut texts: [&[u8]; LANES] = [&[]; LANES];
            if (starts[LANES - 1] + (block + 1) * WORD_BITS) * V::WIDTH <= words.text.len() {
                for (own, start) in texts.iter_mut().zip(starts) {
                    *own = &words.text[start * V::WIDTH + block * bytes..][..bytes];
                    prefetch(own, BYTES_AHEAD);
                }
            } else {
                pad(
                    words.text,
                    starts.map(|start| start * V::WIDTH + block * bytes),
                    bytes,
                    &mut padded,
                );
                texts
                    .iter_mut()
                    .zip(padded.chunks_exact(bytes))
                    .for_each(|(own, text)| *own = text);
            }

            let (mut row, mut done, mut known) = (Row::first(simd), 0, 0);
            let flags = loop {
                while let Some(symbols) = letters.within(known, rows) {
                    find_letter::<I, V>(simd, symbols, &texts, &mut masks[known]);
                    known += 1;
                }
                for (edge, &letter) in edges[done..rows].iter_mut().zip(&letters.numbers[done..]) {
                    row.descend(u64x8::load_array_ref(simd, &masks[letter as usize].0), edge);
                }
                done = rows;
                let flags = row.may_be_within(simd, k);
                if flags == 0 || done == m {
                    break flags;
                }
                rows = m.min(done + MORE_ROWS.max(done / 8));
                edges[done..rows].fill(RISING);
            };
            if flags != 0 {
                // Indexing the row itself would keep it out of the registers.
                let (plus, minus, left) =
                    (row.plus.to_array(), row.minus.to_array(), row.left.to_array());
                for (lane, flags) in
                    flags.to_le_bytes().into_iter().enumerate().filter(|&(_, own)| own != 0)
                {
                    let first = starts[lane] + block * WORD_BITS + 1;
                    let (columns, left) = (first..first + WORD_BITS, left[lane]);
                    let whole =
                        CandidateColumns { columns, plus: plus[lane], minus: minus[lane], left };
                    suspects[lane].push(whole.narrowed(flags));
                }
            }
            if block % BLOCKS_PER_TRIM == BLOCKS_PER_TRIM - 1 {
                rows = row.trim(simd, k, &edges[..rows]);
            }
        }
    }
}

/// Copies `len` bytes from each start, with zeros beyond the text.
#[cold]
fn pad(text: &[u8], starts: [usize; LANES], len: usize, padded: &mut Vec<u8>) {
    padded.clear();
    for (lane, start) in starts.into_iter().enumerate() {
        padded.extend(&text[start.min(text.len())..(start + len).min(text.len())]);
        padded.resize((lane + 1) * len, 0);
    }
}

/// Sets `masks` to the columns of each lane's text that have one of these symbols.
#[inline(always)]
fn find_letter<I: Simd, V: Lanes<I>>(
    simd: I,
    symbols: &[u8],
    texts: &[&[u8]; LANES],
    masks: &mut LaneWords,
) {
    // A plain letter is a sixth quicker without the inner loop.
    if symbols.len() == V::WIDTH {
        let symbol = V::splat(simd, V::symbol(symbols, 0));
        for (mask, text) in masks.0.iter_mut().zip(texts) {
            *mask = columns_with(simd, symbol, text);
        }
        return;
    }
    for (mask, text) in masks.0.iter_mut().zip(texts) {
        *mask = 0;
        for number in 0..symbols.len() / V::WIDTH {
            *mask |= columns_with(simd, V::splat(simd, V::symbol(symbols, number)), text);
        }
    }
}

/// A bit for each of the first 64 symbols of `text` that is `letter`.
#[inline(always)]
fn columns_with<I: Simd, V: Lanes<I>>(simd: I, letter: V, text: &[u8]) -> u64 {
    let (text, mut columns) = (&text[..WORD_BITS * V::WIDTH], 0);
    for vector in 0..WORD_BITS / V::LEN {
        columns |= load::<I, V>(simd, &text[vector * V::BYTES..]).simd_eq(letter).to_bitmask()
            << (vector * V::LEN);
    }
    columns
}

/// One row of a block.
#[derive(Clone, Copy)]
struct Row<I: Simd> {
    /// The columns whose cell is 1 more than the one to its left, and those whose cell is 1 less.
    plus: u64x8<I>,
    minus: u64x8<I>,
    /// The cell just left of the block.
    left: u64x8<I>,
}

impl<I: Simd> Row<I> {
    #[inline(always)]
    fn first(simd: I) -> Self {
        let zero = u64x8::splat(simd, 0);
        Self { plus: zero, minus: zero, left: zero }
    }

    /// Myers's step to the next row, whose letter is in the columns `equal`. It moves that row's
    /// `edge` from the block's left to its right.
    #[inline(always)]
    fn descend(&mut self, equal: u64x8<I>, edge: &mut Edge) {
        let Self { plus, minus, left } = *self;
        let (rises, falls) = (
            u64x8::load_array_ref(plus.simd, &edge[0].0),
            u64x8::load_array_ref(plus.simd, &edge[1].0),
        );
        let (along, equal) = (equal | minus, equal | falls);
        let across = (((equal & plus) + plus) ^ plus) | equal;
        let (grown, shrunk) = (minus | !(across | plus), plus & across);
        (grown >> 63).store_array(&mut edge[0].0);
        (shrunk >> 63).store_array(&mut edge[1].0);
        let (grown, shrunk) = ((grown + grown) | rises, (shrunk + shrunk) | falls);
        *self = Self {
            plus: shrunk | !(along | grown),
            minus: grown & along,
            left: left + rises - falls,
        };
    }

    /// A bit for each group of eight columns that may have a cell of at most k. A lower bound on a
    /// group's cells is the cell just before it, less the number of its `minus` bits.
    #[inline(always)]
    fn may_be_within(self, simd: I, k: usize) -> u64 {
        // The margin is how far `left` is above k + 1, clamped to ±64 so that every sum fits in a signed
        // byte. It goes into each lane's first byte, and prefix sums then give each group's bound, less
        // k + 1.
        let k = k as u64;
        let margin = ((self.left + 64).max(k + 1).min(k + 129) - (k + 65)) & 0xFF;
        let earlier_rises = (self.plus << 8).to_bytes().count_ones();
        let mut sums = margin.to_bytes() + earlier_rises - self.minus.to_bytes().count_ones();
        for shift in [8, 16, 32] {
            sums += (u64x8::from_bytes(sums) << shift).to_bytes();
        }
        sums.simd_gt(u8x64::splat(simd, 127)).to_bitmask()
    }

    /// Cuts off the rows, from this last one up, whose cell at the right edge is well over k. Returns how
    /// many are left.
    #[inline(always)]
    fn trim(self, simd: I, k: usize, mut edges: &[Edge]) -> usize {
        let mut right = self.left + self.plus.count_ones() - self.minus.count_ones();
        while let [_, .., [rises, falls]] = edges {
            right = right + u64x8::load_array_ref(simd, &falls.0)
                - u64x8::load_array_ref(simd, &rises.0);
            if right.simd_le((k + MORE_ROWS) as u64).any_true() {
                break;
            }
            edges = &edges[..edges.len() - 1];
        }
        edges.len()
    }
}
