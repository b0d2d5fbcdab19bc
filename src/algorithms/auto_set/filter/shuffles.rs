//! The filter for few patterns, in which a vector shuffle looks up some bits of each byte.

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, u8x16, u8x64};

use crate::algorithms::auto_set::chunk::{BEFORE, Chunk, SPAN, record_read};
use crate::algorithms::auto_set::marks::{Candidates, Marks};
use crate::probe::Probe;
use crate::structures::prefetch::prefetch;
use crate::structures::vectors::{BLOCK_BYTES, BYTES_AHEAD, load};

const BLOCKS: usize = SPAN / BLOCK_BYTES;
/// The tests are among this many last bytes.
pub const REACH: usize = 16;

/// The buckets that each value of some bits of one byte allows.
#[derive(Clone, Copy)]
pub struct Test {
    /// How many bytes lie between that one and the end.
    pub back: u8,
    pub allowed: [u8; 64],
}

/// The tests of low bits, and those of high bits. An end passes for the buckets that they all allow.
pub type Layer = [Vec<Test>; 2];

#[derive(Clone)]
pub struct Shuffles {
    /// How many bits of a byte a test takes: 6 where one instruction permutes 64 bytes, and otherwise 4.
    pub bits: u32,
    /// They share the patterns of each bucket among them.
    pub layers: Vec<Layer>,
}

impl Shuffles {
    pub fn tests(&self) -> impl Iterator<Item = &Test> {
        self.layers.iter().flatten().flatten()
    }

    #[inline]
    pub fn mark<'a>(
        &self,
        level: Level,
        chunk: Chunk,
        marks: &'a mut Marks,
        probe: &mut impl Probe,
    ) -> Candidates<'a> {
        for test in self.tests() {
            let last = (chunk.first + chunk.ends - 1).saturating_sub(test.back.into());
            record_read(probe, last, chunk.ends);
        }
        self.scan(level, chunk, marks)
    }

    fn scan<'a>(&self, level: Level, chunk: Chunk, marks: &'a mut Marks) -> Candidates<'a> {
        dispatch!(level, simd => match self.bits {
            4 => self.scan_in::<_, 4>(simd, chunk, marks),
            _ => self.scan_in::<_, 6>(simd, chunk, marks),
        })
    }

    #[inline(always)]
    fn scan_in<'a, I: Simd, const BITS: u32>(
        &self,
        simd: I,
        chunk: Chunk,
        marks: &'a mut Marks,
    ) -> Candidates<'a> {
        let mut marker = marks.marker(chunk.ends, SPAN);
        let (first_layer, later_layers) = self.layers.split_first().expect("there is one");
        for first in (0..chunk.ends).step_by(SPAN) {
            let bytes = chunk.bytes[first..].first_chunk().expect("a chunk has whole spans");
            (0..BLOCKS).for_each(|block| prefetch(bytes, BYTES_AHEAD + block * BLOCK_BYTES));
            let mut passing = pass::<I, BITS>(simd, first_layer, bytes);
            for layer in later_layers {
                for (passing, more) in passing.iter_mut().zip(pass::<I, BITS>(simd, layer, bytes)) {
                    *passing |= more;
                }
            }
            let [a, b, c, d] = passing;
            if (a | b | c | d).simd_eq(0).any_false() {
                for (block, buckets) in passing.into_iter().enumerate() {
                    marker.set(first + block * BLOCK_BYTES, buckets);
                }
            }
        }
        marker.finish()
    }
}

/// The buckets that pass one layer, at each end of a span.
#[inline(always)]
fn pass<I: Simd, const BITS: u32>(
    simd: I,
    layer: &Layer,
    bytes: &[u8; BEFORE + SPAN],
) -> [u8x64<I>; BLOCKS] {
    let mut passing = [u8x64::splat(simd, u8::MAX); BLOCKS];
    for is_high in [false, true] {
        for test in &layer[usize::from(is_high)] {
            let bytes = &bytes[BEFORE - 1 - usize::from(test.back) % REACH..];
            for (block, passing) in passing.iter_mut().enumerate() {
                let bytes: u8x64<I> = load(simd, &bytes[block * BLOCK_BYTES..]);
                let values = if is_high { bytes >> (8 - BITS) } else { bytes & ((1 << BITS) - 1) };
                *passing &= if BITS == 4 {
                    let allowed: u8x16<I> = load(simd, &test.allowed);
                    u8x64::block_splat(allowed).swizzle_dyn_within_blocks(values)
                } else {
                    load::<I, u8x64<I>>(simd, &test.allowed).swizzle_dyn(values)
                };
            }
        }
    }
    passing
}
