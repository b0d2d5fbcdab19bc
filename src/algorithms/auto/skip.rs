//! Skipping most of the text when the pattern is long.
//!
//! One text gram that is not in the pattern rules out every window that holds it. The step is
//! fixed, so no load waits for the one before, and the CPU runs many steps at once.

use std::ops::Range;

use bytemuck::cast_slice;

use crate::probe::{Event, Probe};
use crate::structures::grams::{effective_alphabet, gram_hash};
use crate::structures::prefetch::prefetch;
use crate::structures::vector_filter::MAX_ANCHORS;
use crate::structures::vectors::{BLOCK_BYTES, BYTES_AHEAD};
use crate::symbol::Symbol;

// The experiments `grid` and `real-texts` chose these.
/// Skipping is as quick as a filter with k anchors when its step is this many bytes divided by k.
const BREAK_EVEN_BYTES: usize = 96;
/// If random grams are in the pattern more often than this, the filter alone is quicker.
const MAX_HIT_RATE: f64 = 1.0 / 32.0;
/// Beyond this many grams, or a step of twice as many bytes, hashing the grams costs more than the
/// longer step saves.
const MAX_GRAMS: usize = 2048;
/// Enough for most slots to be empty.
const SLOTS_PER_GRAM: usize = 128;
/// At most 32 KiB of slots, so that they stay in a near cache.
const MAX_SLOT_BITS: u32 = 15;
/// How many grams are looked up between two branches.
const GROUP: usize = 4;
/// With a long step, the text is prefetched this many grams ahead.
const GRAMS_AHEAD: usize = 16;

/// The hashes of the grams at the start of a pattern.
#[derive(Clone)]
pub struct Skipper {
    /// A hash chooses a slot, and one of its eight bits.
    present: Box<[u8]>,
    gram_bytes: usize,
    /// The number of grams, and so of the windows that one text gram can rule out.
    step: usize,
}

/// `slots` is a power of two.
#[inline(always)]
fn slot_and_bit<S: Symbol>(gram: &[S], slots: usize) -> (usize, u8) {
    let hash = gram_hash::<u8>(cast_slice(gram)) >> (64 - MAX_SLOT_BITS - 3);
    ((hash / 8) as usize & (slots - 1), 1 << (hash % 8))
}

/// Calls a function whose const parameter is the gram's size, so that the hash is unrolled.
macro_rules! with_gram_bytes {
    ($set:expr, $method:ident $arguments:tt) => {
        match $set.gram_bytes {
            8 => $set.$method::<_, 8> $arguments,
            16 => $set.$method::<_, 16> $arguments,
            32 => $set.$method::<_, 32> $arguments,
            _ => $set.$method::<_, 64> $arguments,
        }
    };
}

impl Skipper {
    /// `None` if the pattern is too short, or has too few letters, for skipping to pay.
    pub fn new<S: Symbol>(pattern: &[S]) -> Option<Self> {
        let (width, bytes) = (size_of::<S>(), size_of_val(pattern));
        if bytes < BREAK_EVEN_BYTES / MAX_ANCHORS + 8 {
            return None;
        }
        // The gram grows until a random one is unlikely to be in the pattern. A long pattern gets
        // at least 16 bytes, which helps with texts that repeat their words. The bound on reads
        // needs a gram of at most 64 bytes, and at most two thirds of the pattern.
        let letters = effective_alphabet(pattern).max(1.5);
        let rare_bytes = (256.0 * pattern.len() as f64).log(letters) as usize * width;
        let gram_bytes = rare_bytes
            .max(if bytes >= 128 { 16 } else { 8 })
            .next_power_of_two()
            .min(64)
            .min(1 << (bytes / 3 * 2).ilog2());
        let step = ((bytes - gram_bytes) / width + 1).min(MAX_GRAMS.min(2 * MAX_GRAMS / width));
        if step as f64 > MAX_HIT_RATE * letters.powi((gram_bytes / width) as i32) {
            return None;
        }
        let slots = (SLOTS_PER_GRAM * step).next_power_of_two().min(1 << MAX_SLOT_BITS);
        let mut set = Self { present: vec![0; slots].into(), gram_bytes, step };
        with_gram_bytes!(set, insert(pattern));
        Some(set)
    }

    fn insert<S: Symbol, const BYTES: usize>(&mut self, pattern: &[S]) {
        for gram in pattern.windows(BYTES / size_of::<S>()).take(self.step) {
            let (slot, bit) = slot_and_bit(gram, self.present.len());
            self.present[slot] |= bit;
        }
    }

    pub fn beats_filter<S: Symbol>(&self, anchors: usize) -> bool {
        self.step * size_of::<S>() * anchors >= BREAK_EVEN_BYTES
    }

    /// How many windows to filter after a gram that may be in the pattern: a step, rounded up to whole
    /// blocks of the filter.
    pub fn windows_per_hit<S: Symbol>(&self) -> usize {
        self.step.next_multiple_of(64 / size_of::<S>())
    }

    /// The first of `windows` that is not ruled out, or their end.
    #[inline]
    pub fn skip<S: Symbol>(
        &self,
        windows: Range<usize>,
        text: &[S],
        probe: &mut impl Probe,
    ) -> usize {
        with_gram_bytes!(self, scan(windows, text, probe))
    }

    #[inline(never)]
    fn scan<S: Symbol, const BYTES: usize>(
        &self,
        windows: Range<usize>,
        text: &[S],
        probe: &mut impl Probe,
    ) -> usize {
        let (len, step) = (BYTES / size_of::<S>(), self.step);
        // This lets the compiler drop the bounds checks in the loop.
        assert!(!self.present.is_empty() && step <= MAX_GRAMS);
        // `grams[w..]` starts with the gram at offset `step - 1` of window w. The next `step - 1`
        // windows hold the same gram, at offsets down to 0.
        let grams = &text[step - 1..][..windows.end - 1 + len];
        let mut look_up = |window: usize, gram: &[S]| {
            probe.window(window);
            probe.record(Event::Read { text: window + step - 1, len });
            let (slot, bit) = slot_and_bit(&gram[..len], self.present.len());
            (self.present[slot], bit)
        };
        let ahead = step * GRAMS_AHEAD.max(BYTES_AHEAD / (step * size_of::<S>()));
        let mut window = windows.start;
        loop {
            // Most slots are empty, so a group of them shares one test.
            let mut rest = grams.get(window..).unwrap_or(&[]);
            while rest.len() >= GROUP * step + len {
                prefetch(rest, ahead);
                prefetch(rest, ahead + 2 * step);
                if 2 * step * size_of::<S>() > BLOCK_BYTES {
                    prefetch(rest, ahead + step);
                    prefetch(rest, ahead + 3 * step);
                }
                let slots = (0..GROUP).map(|i| look_up(window + i * step, &rest[i * step..]).0);
                if slots.fold(0, |all, slot| all | slot) != 0 {
                    break;
                }
                (window, rest) = (window + GROUP * step, &rest[GROUP * step..]);
            }
            for _ in 0..GROUP {
                if window >= windows.end {
                    return windows.end;
                }
                let (slot, bit) = look_up(window, &grams[window..]);
                if slot & bit != 0 {
                    return window;
                }
                window += step;
            }
        }
    }
}
