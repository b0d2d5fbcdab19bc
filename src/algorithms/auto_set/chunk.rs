//! A piece of the text as the filters see it, with one byte for each symbol.

use std::ops::Range;

use bytemuck::cast_slice;
use fearless_simd::{Level, dispatch};
use smallvec::SmallVec;

use super::patterns::TAIL;
use crate::probe::{Event, Probe};
use crate::structures::vectors::BLOCK_BYTES;
use crate::symbol::{Symbol, is_byte, narrow};

/// How many ends are filtered before their matches are reported.
pub const CHUNK: usize = 4096;
/// A filter may round the number of ends up to a multiple of this.
pub const SPAN: usize = 4 * BLOCK_BYTES;
/// They may load this many bytes before the first end, and this many after the last.
pub const BEFORE: usize = TAIL;
const AFTER: usize = BLOCK_BYTES;

/// Room for a chunk that cannot be borrowed from the text.
pub type Buffer = SmallVec<[u8; BEFORE + CHUNK + AFTER]>;

/// Its ends are numbered from 0. End `i` comes just before `bytes[BEFORE + i]`.
#[derive(Clone, Copy)]
pub struct Chunk<'a> {
    pub bytes: &'a [u8],
    /// The offset in the text of end 0.
    pub first: usize,
    pub ends: usize,
}

impl<'a> Chunk<'a> {
    pub fn new<S: Symbol>(
        level: Level,
        text: &'a [S],
        ends: Range<usize>,
        buffer: &'a mut Buffer,
        probe: &mut impl Probe,
    ) -> Self {
        let (first, ends) = (ends.start, ends.len());
        let len = BEFORE + ends.next_multiple_of(SPAN) + AFTER;
        let (from, missing) = (first.saturating_sub(BEFORE), BEFORE.saturating_sub(first));
        let symbols = &text[from..text.len().min(from + len - missing)];
        if !is_byte::<S>() {
            probe.record(Event::Read { text: from, len: symbols.len() });
        } else if symbols.len() == len {
            return Self { bytes: cast_slice(symbols), first, ends };
        }
        // What lies outside the text may be anything, as a match that would reach it is dropped.
        buffer.resize(len, 0);
        let pairs = buffer[missing..].iter_mut().zip(symbols);
        dispatch!(level, _simd => pairs.for_each(|(byte, &symbol)| *byte = narrow(symbol)));
        Self { bytes: buffer, first, ends }
    }

    /// The last `LEN` bytes before an end.
    #[inline(always)]
    pub fn before<const LEN: usize>(&self, end: u32) -> &'a [u8] {
        &self.bytes[BEFORE - LEN + end as usize..BEFORE + end as usize]
    }
}

/// Records that the `len` symbols before `end` were read, as far as the text has them.
#[inline(always)]
pub fn record_read(probe: &mut impl Probe, end: usize, len: usize) {
    if end > 0 {
        probe.record(Event::Read { text: end.saturating_sub(len), len: len.min(end) });
    }
}
