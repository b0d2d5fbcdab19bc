//! The filter for many patterns, which looks up the hash of one short gram at every step.

use bytemuck::{Pod, cast_slice, cast_slice_mut};
use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, u8x16, u8x64, u16x8, u32x4, u32x16};

use super::layout::{BUCKETS, Layout, REACH};
use super::letters::MAX_GRAM;
use crate::algorithms::auto_set::chunk::{BEFORE, Chunk, record_read};
use crate::algorithms::auto_set::marks::{Candidates, Marks};
use crate::algorithms::auto_set::patterns::{TAIL, Tail, last_word};
use crate::probe::Probe;
use crate::structures::prefetch::prefetch;
use crate::structures::vectors::{BLOCK_BYTES, BYTES_AHEAD, load};

/// How many blocks are hashed before they are looked up.
const BATCH: usize = 8;

#[derive(Clone)]
pub struct Grams {
    layout: Layout,
    /// For each slot, a byte for each end of a step. A bit is *clear* if the gram fits that window.
    table: Box<[u32]>,
    gaps: [u8; BUCKETS],
}

impl Grams {
    pub fn new(layout: Layout, buckets: &[&[Tail]]) -> Self {
        let Layout { gram, step, slots } = layout;
        let (mut table, mut gaps) = (vec![u32::MAX; slots * step / 4], [0; BUCKETS]);
        let (bytes, [low, high]) = (cast_slice_mut::<_, u8>(&mut table), layout.multipliers());
        for (bucket, tails) in buckets.iter().enumerate() {
            let gap = layout.gap(tails);
            gaps[bucket] = gap as u8;
            for (back, bit) in [(0, bucket), (gap, BUCKETS + bucket)] {
                for (tail, end) in tails.iter().flat_map(|tail| (0..step).map(move |i| (tail, i))) {
                    let word = last_word(&tail.bytes[..TAIL - back - end]) >> (64 - 8 * gram);
                    let hash = (word as u32).wrapping_mul(low);
                    let hash = hash.wrapping_add(((word >> 32) as u32).wrapping_mul(high));
                    bytes[(hash >> layout.shift()) as usize * step + end] &= !(1 << bit);
                }
            }
        }
        Self { layout, table: table.into(), gaps }
    }

    #[inline]
    pub fn mark<'a, P: Probe>(
        &self,
        level: Level,
        chunk: Chunk,
        marks: &'a mut Marks,
        probe: &mut P,
    ) -> Candidates<'a> {
        if !P::IS_OFF {
            for end in (chunk.first..chunk.first + REACH + chunk.ends).step_by(self.layout.step) {
                record_read(probe, end.saturating_sub(REACH), self.layout.gram);
            }
        }
        self.scan(level, chunk, marks)
    }

    fn scan<'a>(&self, level: Level, chunk: Chunk, marks: &'a mut Marks) -> Candidates<'a> {
        dispatch!(level, simd => {
            let (mut marker, gaps) = (marks.marker(chunk.ends, BLOCK_BYTES), self.gaps);
            // The marks replace the entries, each after the last use of the one in its place.
            let (bytes, entries) = (&chunk.bytes[BEFORE - REACH - self.layout.gram..], &mut *marker.buckets);
            match self.layout.step {
                1 => self.look_up::<_, u8x16<_>>(simd, bytes, entries),
                2 => self.look_up::<_, u16x8<_>>(simd, bytes, entries),
                _ => self.look_up::<_, u32x4<_>>(simd, bytes, entries),
            }
            for first in (0..chunk.ends).step_by(BLOCK_BYTES) {
                let entries = marker.buckets[first..].first_chunk().expect("one block is to spare");
                marker.set(first, in_both_windows(simd, gaps, entries));
            }
            marker.finish()
        })
    }

    /// Fills in the table's byte for each end, starting [`REACH`] before the chunk. A lane of `V` is a step.
    ///
    /// The hashes are made in vectors, and each look-up goes straight into a lane. That takes about half
    /// the instructions of a plain loop, and needs no gather, which is slow on many CPUs.
    #[inline(always)]
    fn look_up<I: Simd, V>(&self, simd: I, bytes: &[u8], entries: &mut [u8])
    where
        V: SimdBase<I, Element: Pod, ByteVector = u8x16<I>>,
    {
        let (step, last_slot) = (size_of::<V::Element>(), self.layout.slots - 1);
        let table = &cast_slice::<_, V::Element>(&self.table)[..=last_slot];
        let ([low, high], shift) = (self.layout.multipliers(), self.layout.shift());
        // The gram at offset 4i + phase of a block has the slot `slots[block][phase][i]`.
        let mut slots = [[[0u32; BLOCK_BYTES / 4]; 4]; BATCH];
        let batches = entries.as_chunks_mut::<BLOCK_BYTES>().0.chunks_mut(BATCH);
        for (batch, entries) in batches.enumerate() {
            let bytes = &bytes[batch * BATCH * BLOCK_BYTES..];
            let blocks = bytes.windows(BLOCK_BYTES + MAX_GRAM - 1).step_by(BLOCK_BYTES);
            for (slots, block) in slots[..entries.len()].iter_mut().zip(blocks) {
                prefetch(block, BYTES_AHEAD);
                for phase in (0..4).step_by(step) {
                    let mut hashes = load::<I, u32x16<I>>(simd, &block[phase..]) * low;
                    if high != 0 {
                        hashes += load::<I, u32x16<I>>(simd, &block[phase + 4..]) * high;
                    }
                    (hashes >> shift).store_slice(&mut slots[phase]);
                }
            }
            for (entries, slots) in entries.iter_mut().zip(&slots) {
                for (part, entries) in entries.as_chunks_mut::<16>().0.iter_mut().enumerate() {
                    let slot = |at: usize| slots[at % 4][4 * part + at / 4] as usize & last_slot;
                    let found = V::from_fn(
                        simd,
                        #[inline(always)]
                        |lane| table[slot(lane * step)],
                    );
                    // Without an operation on the vector, the compiler would store each lane alone.
                    (!found.to_bytes()).store_slice(entries);
                }
            }
        }
    }
}

/// The buckets whose first and last windows are both found, for a block of ends.
#[inline(always)]
fn in_both_windows<I: Simd>(
    simd: I,
    gaps: [u8; BUCKETS],
    entries: &[u8; REACH + BLOCK_BYTES],
) -> u8x64<I> {
    let mut first = u8x64::splat(simd, 0);
    for (bucket, &gap) in gaps.iter().enumerate() {
        let earlier = &entries[usize::from((REACH as u8).saturating_sub(gap))..];
        first |= load::<I, u8x64<I>>(simd, earlier) & (1 << (BUCKETS + bucket));
    }
    load::<I, u8x64<I>>(simd, &entries[REACH..]) & (first >> BUCKETS as u32)
}
