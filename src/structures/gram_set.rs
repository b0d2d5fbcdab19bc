//! A set of grams of one length, kept as one bit for each hash.

use std::ops::Range;

use bytemuck::cast_slice;

use crate::probe::{Event, Probe};
use crate::structures::grams::gram_hash;
use crate::structures::prefetch::prefetch;
use crate::structures::vector_filter::Block;
use crate::structures::vectors::BYTES_AHEAD;
use crate::symbol::Symbol;

// The experiment `sets` chose these.
/// Enough that few grams outside the set are taken for members.
const BITS_PER_GRAM: usize = 256;
/// From one cache line up to 256 KiB.
const BITS: (usize, usize) = (1 << 9, 1 << 21);
/// A set outgrows that sooner than fill up, and so hold every gram.
const LEAST_BITS_PER_GRAM: usize = 8;

/// It holds every gram that was inserted, and few others.
#[derive(Clone)]
pub struct GramSet {
    words: Box<[u64]>,
    /// The number of symbols in a gram.
    pub len: usize,
}

impl GramSet {
    pub fn new(len: usize, grams: usize) -> Self {
        let ample = grams.saturating_mul(BITS_PER_GRAM).clamp(BITS.0, BITS.1);
        let bits = ample.max(grams * LEAST_BITS_PER_GRAM).next_power_of_two();
        Self { words: vec![0; bits / 64].into(), len }
    }

    #[inline(always)]
    fn word_and_bit(&self, hash: u64) -> (usize, u32) {
        // The top bytes of a hash are its best, and a set of any size takes them first.
        let index = hash.swap_bytes() as usize;
        ((index / 64) & (self.words.len() - 1), index as u32 % 64)
    }

    #[inline(always)]
    pub fn insert(&mut self, hash: u64) {
        let (word, bit) = self.word_and_bit(hash);
        self.words[word] |= 1 << bit;
    }

    #[inline(always)]
    pub fn may_hold(&self, hash: u64) -> bool {
        let (word, bit) = self.word_and_bit(hash);
        self.words[word] >> bit & 1 == 1
    }

    /// Takes every `step`th offset in `ends`, and visits it if the gram that ends there may be in the
    /// set.
    #[inline(always)]
    pub fn scan<S: Symbol>(
        &self,
        text: &[S],
        ends: Range<usize>,
        step: usize,
        probe: &mut impl Probe,
        mut visit: impl FnMut(usize),
    ) {
        let (width, mut first) = (size_of::<S>(), ends.start);
        while first < ends.end {
            let stop = ends.end.min(first + 64 * step);
            for end in (first..stop).step_by(step) {
                probe.record(Event::Read { text: end - self.len, len: self.len });
            }
            let grams = cast_slice(&text[first - self.len..stop - 1]);
            let bits = self.look_up(grams, self.len * width, step * width);
            Block { first: 0, bits }.for_each(|k| visit(first + k * step));
            first = stop;
        }
    }

    /// Looks up 1 to 64 grams of `bytes` bytes, which start `step` bytes apart, and sets a bit for each
    /// that may be in the set. No branch in the loop depends on the text's symbols.
    fn look_up(&self, text: &[u8], bytes: usize, step: usize) -> u64 {
        #[inline(always)]
        fn unrolled(set: &GramSet, mut text: &[u8], bytes: usize, step: usize) -> u64 {
            assert!(!set.words.is_empty());
            let (mut bits, mut grams) = (0u64, 0);
            while let Some(gram) = text.get(..bytes) {
                prefetch(gram, BYTES_AHEAD);
                bits = 2 * bits + u64::from(set.may_hold(gram_hash(gram)));
                grams += 1;
                let Some(rest) = text.get(step..) else { break };
                text = rest;
            }
            if bits == 0 { 0 } else { bits.reverse_bits() >> (64 - grams) }
        }
        macro_rules! for_usual_lengths {
            ($($usual:literal)*) => {
                match bytes {
                    $($usual => unrolled(self, text, $usual, step),)*
                    _ => unrolled(self, text, bytes, step),
                }
            };
        }
        for_usual_lengths!(8 16 32 64 128)
    }
}
