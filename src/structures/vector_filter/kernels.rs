//! The filter's vector code.
//!
//! A range of windows has a *body* of whole blocks, in which the first anchor's loads are aligned, and
//! on each side an *edge* of less than a block. Only the body's loops are unrolled for each number of
//! anchors.

use std::ops::Range;

use bytemuck::cast_slice;
use fearless_simd::Level;
use fearless_simd::prelude::*;

use super::{Batch, Block, MAX_ANCHORS, MAX_BLOCKS, fixed_anchors};
use crate::structures::prefetch::prefetch;
use crate::structures::vectors::{BLOCK_BYTES, BYTES_AHEAD, Kernel, Lanes, load, run};
use crate::symbol::Symbol;

/// Pattern and text are bytes here, so that the kernels are compiled once for each symbol width and
/// not for each symbol type, probe and sink. Positions still count symbols.
pub struct FilterInput<'a> {
    pub width: usize,
    pub anchors: &'a [usize],
    pub pattern: &'a [u8],
    pub text: &'a [u8],
}

/// Evaluates `$body` with `$k` as a constant: the number of anchors.
macro_rules! unrolled {
    ($input:expr, $k:ident => $body:expr) => {
        unrolled!($input, $k => $body, 1 2 3 4 5 6 7)
    };
    ($input:expr, $k:ident => $body:expr, $($count:literal)*) => {
        match $input.anchors.len() {
            $($count => { const $k: usize = $count; $body })*
            _ => { const $k: usize = MAX_ANCHORS; $body }
        }
    };
}

/// Skips to the first candidate, and fills `batch` from the `len` windows that start there. Returns the
/// first window after those.
pub fn refill(
    level: Level,
    input: &FilterInput,
    windows: Range<usize>,
    len: usize,
    batch: &mut Batch,
) -> usize {
    struct Refill<'a>(&'a FilterInput<'a>, Range<usize>, usize, &'a mut Batch);

    impl Kernel for Refill<'_> {
        type Output = usize;

        #[inline(always)]
        fn run<I: Simd, V: Lanes<I>>(self, simd: I) -> usize {
            let Self(input, windows, len, batch) = self;
            let start = first_candidate::<I, V>(simd, input, windows.clone());
            let (end, mut blocks, mut occupied) = (windows.end.min(start + len), 0, 0);
            for_each_block::<I, V>(
                simd,
                input,
                start..end,
                #[inline(always)]
                |bits| {
                    batch.bits[blocks % MAX_BLOCKS] = bits;
                    occupied = 2 * occupied + u64::from(bits != 0);
                    blocks += 1;
                },
            );
            let (aligned, _) = body_of(input, V::WIDTH, &(start..end));
            batch.starts = (start, if aligned > start { aligned } else { start + V::PER_BLOCK });
            (batch.per_block, batch.occupied) =
                (V::PER_BLOCK, u64::reverse_bits(occupied).unbounded_shr(64 - blocks as u32));
            end
        }
    }
    run(level, input.width, Refill(input, windows, len, batch))
}

pub fn count(level: Level, input: &FilterInput, windows: Range<usize>) -> usize {
    struct Count<'a>(&'a FilterInput<'a>, Range<usize>);

    impl Kernel for Count<'_> {
        type Output = usize;

        #[inline(always)]
        fn run<I: Simd, V: Lanes<I>>(self, simd: I) -> usize {
            let mut count = 0;
            for_each_block::<I, V>(
                simd,
                self.0,
                self.1,
                #[inline(always)]
                |bits| count += bits.count_ones() as usize,
            );
            count
        }
    }
    run(level, input.width, Count(input, windows))
}

#[inline(always)]
pub fn next_block<S: Symbol>(level: Level, pattern: &[S], text: &[S], from: usize) -> Block {
    /// For a text with less than a block of windows.
    struct OnlyBlock<'a>(&'a [u8], &'a [u8]);
    struct NextBlock<'a>(&'a [u8], &'a [u8], usize);

    impl Kernel for OnlyBlock<'_> {
        type Output = Block;

        #[inline(always)]
        fn run<I: Simd, V: Lanes<I>>(self, simd: I) -> Block {
            let Self(pattern, text) = self;
            assert!((V::WIDTH..=text.len()).contains(&pattern.len()));
            let anchors = &fixed_anchors(pattern.len() / V::WIDTH);
            let input = &FilterInput { width: V::WIDTH, anchors, pattern, text };
            Block { first: 0, bits: edge_bits::<I, V>(simd, input, 0) }
        }
    }

    impl Kernel for NextBlock<'_> {
        type Output = Block;

        #[inline(always)]
        fn run<I: Simd, V: Lanes<I>>(self, simd: I) -> Block {
            let Self(pattern, text, mut first) = self;
            // These checks let the compiler drop most of the later ones.
            assert!((V::WIDTH..=text.len()).contains(&pattern.len()));
            let bytes = text.len() - pattern.len() + V::WIDTH;
            assert!(bytes >= BLOCK_BYTES);
            let (mut symbols, mut texts) = ([V::zero(simd); 4], [text; 4]);
            for (k, anchor) in fixed_anchors(pattern.len() / V::WIDTH).into_iter().enumerate() {
                symbols[k] = V::splat(simd, V::symbol(pattern, anchor));
                texts[k] = &text[anchor * V::WIDTH..][..bytes];
            }
            let last = (bytes - BLOCK_BYTES) / V::WIDTH;
            while first < last {
                let bits = block_bits(simd, &symbols, &texts, first * V::WIDTH);
                if bits != 0 {
                    return Block { first, bits };
                }
                first += V::PER_BLOCK;
            }
            // The last block overlaps the one before it.
            let bits = block_bits(simd, &symbols, &texts, bytes - BLOCK_BYTES) >> (first - last);
            Block { first, bits }
        }
    }

    let (pattern, text): (&[u8], &[u8]) = (cast_slice(pattern), cast_slice(text));
    if text.len() - pattern.len() + size_of::<S>() < BLOCK_BYTES {
        run(level, size_of::<S>(), OnlyBlock(pattern, text))
    } else {
        run(level, size_of::<S>(), NextBlock(pattern, text, from))
    }
}

/// The first candidate among `windows`, or their end.
#[inline(always)]
fn first_candidate<I: Simd, V: Lanes<I>>(
    simd: I,
    input: &FilterInput,
    windows: Range<usize>,
) -> usize {
    let (aligned, blocks) = body_of(input, V::WIDTH, &windows);
    let mut first = windows.start;
    while first < windows.end {
        let bits = edge_bits::<I, V>(simd, input, first);
        if let Some(window) = (Block { first, bits }).next() {
            return window.min(windows.end);
        }
        first += V::PER_BLOCK;
        if first == windows.start + V::PER_BLOCK && blocks >= 2 {
            let empty = unrolled!(input, K => {
                Body::<V, K>::new(simd, input, aligned, blocks).empty_blocks(simd)
            });
            first = first.max(aligned + empty * V::PER_BLOCK);
        }
    }
    windows.end
}

#[inline(always)]
fn for_each_block<I: Simd, V: Lanes<I>>(
    simd: I,
    input: &FilterInput,
    windows: Range<usize>,
    mut visit: impl FnMut(u64),
) {
    let (aligned, blocks) = body_of(input, V::WIDTH, &windows);
    let tail = aligned + blocks * V::PER_BLOCK;
    if windows.start < aligned {
        visit(edge::<I, V>(simd, input, windows.start..aligned));
    }
    if blocks > 0 {
        unrolled!(input, K => {
            let body = Body::<V, K>::new(simd, input, aligned, blocks);
            for block in 0..blocks {
                visit(block_bits(simd, &body.symbols, &body.block(block), 0));
            }
        });
    }
    if tail < windows.end {
        visit(edge::<I, V>(simd, input, tail..windows.end));
    }
}

/// The first window of the body, and its number of blocks.
#[inline(always)]
fn body_of(input: &FilterInput, width: usize, windows: &Range<usize>) -> (usize, usize) {
    let address = input.text.as_ptr().addr() + (windows.start + input.anchors[0]) * width;
    let aligned = windows.end.min(windows.start + address.wrapping_neg() % BLOCK_BYTES / width);
    (aligned, (windows.end - aligned) * width / BLOCK_BYTES)
}

/// For each anchor, its symbol in every lane, and the blocks of the text as that anchor meets them.
struct Body<'a, V, const K: usize> {
    symbols: [V; K],
    texts: [&'a [[u8; BLOCK_BYTES]]; K],
}

impl<'a, V, const K: usize> Body<'a, V, K> {
    #[inline(always)]
    fn new<I: Simd>(simd: I, input: &FilterInput<'a>, first: usize, blocks: usize) -> Self
    where
        V: Lanes<I>,
    {
        let mut body = Self { symbols: [V::zero(simd); K], texts: [&[]; K] };
        for k in 0..K {
            let text = &input.text[(first + input.anchors[k]) * V::WIDTH..];
            body.symbols[k] = V::splat(simd, V::symbol(input.pattern, input.anchors[k]));
            body.texts[k] = &text.as_chunks().0[..blocks];
        }
        body
    }

    #[inline(always)]
    fn block(&self, block: usize) -> [&'a [u8]; K] {
        let mut texts: [&[u8]; K] = [&[]; K];
        for (text, blocks) in texts.iter_mut().zip(self.texts) {
            *text = &blocks[block];
        }
        texts
    }

    /// How many blocks at the start have no candidate, rounded down to an even number.
    #[inline(always)]
    fn empty_blocks<I: Simd>(&self, simd: I) -> usize
    where
        V: Lanes<I>,
    {
        let pairs = self.texts[0].len() / 2;
        let mut texts: [&[[[u8; BLOCK_BYTES]; 2]]; K] = [&[]; K];
        for (text, blocks) in texts.iter_mut().zip(self.texts) {
            *text = &blocks.as_chunks().0[..pairs];
        }
        for pair in 0..pairs {
            let mut both: [&[u8]; K] = [&[]; K];
            for (both, text) in both.iter_mut().zip(texts) {
                *both = text[pair].as_flattened();
            }
            prefetch(both[0], BYTES_AHEAD);
            prefetch(both[0], BYTES_AHEAD + BLOCK_BYTES);
            let mut any = V::Mask::splat(simd, false);
            for part in 0..2 * BLOCK_BYTES / V::BYTES {
                any |= candidates(simd, &self.symbols, &both, part * V::BYTES);
            }
            if any.any_true() {
                return 2 * pair;
            }
        }
        2 * pairs
    }
}

/// The candidates in the vector at the byte `at`, given each anchor's symbol and view of the text.
#[inline(always)]
fn candidates<I: Simd, V: Lanes<I>, const K: usize>(
    simd: I,
    symbols: &[V; K],
    texts: &[&[u8]; K],
    at: usize,
) -> V::Mask {
    let (mut differences, mut equal) = (V::zero(simd), V::Mask::splat(simd, true));
    for k in 0..K {
        let text: V = load(simd, &texts[k][at..]);
        differences |= text ^ symbols[k];
        equal &= text.simd_eq(symbols[k]);
    }
    // AVX-512 does an XOR and an OR in one instruction, but is slow to combine comparisons. The
    // compiler drops the form that is not used.
    if V::BYTES == BLOCK_BYTES { differences.simd_eq(V::zero(simd)) } else { equal }
}

/// The same for a whole block.
#[inline(always)]
fn block_bits<I: Simd, V: Lanes<I>, const K: usize>(
    simd: I,
    symbols: &[V; K],
    texts: &[&[u8]; K],
    at: usize,
) -> u64 {
    prefetch(texts[0], at + BYTES_AHEAD);
    let mut bits = 0;
    for part in 0..BLOCK_BYTES / V::BYTES {
        bits |=
            candidates(simd, symbols, texts, at + part * V::BYTES).to_bitmask() << (part * V::LEN);
    }
    bits
}

/// A bit for each candidate among `windows`, which are fewer than a block.
#[inline(always)]
fn edge<I: Simd, V: Lanes<I>>(simd: I, input: &FilterInput, windows: Range<usize>) -> u64 {
    edge_bits::<I, V>(simd, input, windows.start) & ((1 << windows.len()) - 1)
}

/// A bit for each candidate in the block that starts at `first`, which need not be aligned. A window
/// fails if one of its anchors lies past the end of the text.
#[inline(always)]
fn edge_bits<I: Simd, V: Lanes<I>>(simd: I, input: &FilterInput, first: usize) -> u64 {
    let (text, n) = (input.text, input.text.len() / V::WIDTH);
    let mut bits = u64::MAX;
    if n >= V::PER_BLOCK {
        for &anchor in input.anchors {
            // A load that would pass the end starts earlier, and its bits are shifted back.
            let from = (first + anchor).min(n - V::PER_BLOCK);
            let block = &text[from * V::WIDTH..][..BLOCK_BYTES];
            let symbol = V::symbol(input.pattern, anchor);
            bits &= places::<I, V>(simd, block, symbol) >> (first + anchor - from);
        }
    } else {
        for &anchor in input.anchors {
            let symbol = V::symbol(input.pattern, anchor);
            bits &= if n >= V::Block::LEN {
                places::<I, V::Block>(simd, text, symbol)
            } else {
                let equal = |i: usize| u64::from(V::symbol(text, i) == symbol) << i;
                (0..n).map(equal).sum()
            } >> (first + anchor);
        }
    }
    bits
}

/// A bit for each place of `symbol` in a text of at least one vector and at most one block.
#[inline(always)]
fn places<I: Simd, V: SimdBase<I>>(simd: I, text: &[u8], symbol: V::Element) -> u64 {
    let (bytes, width) = (V::ByteVector::LEN, size_of::<V::Element>());
    let mut bits = 0;
    for part in 0..BLOCK_BYTES / bytes {
        let from = (part * bytes).min(text.len() - bytes);
        let equal = load::<I, V>(simd, &text[from..]).simd_eq(V::splat(simd, symbol));
        bits |= equal.to_bitmask() << (from / width);
    }
    bits
}
