//! Skipping most of the text when the pattern is long.
//!
//! One gram of the text is looked up at every step, and gives the offsets at which the pattern may have
//! it. That leaves only those windows of the step. The step is fixed, so no load waits for the one
//! before, and the CPU runs many steps at once.

use std::ops::ControlFlow::{self, Continue};
use std::ops::Range;

use bytemuck::cast_slice;

use super::sink::Sink;
use super::verifier::Verifier;
use crate::probe::{Event, Probe};
use crate::structures::grams::{effective_alphabet, gram_hash};
use crate::structures::prefetch::prefetch;
use crate::structures::vector_filter::{Block, MAX_ANCHORS};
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
/// Enough for most chains to have only equal grams.
const CHAINS_PER_GRAM: usize = 4;
/// How many grams are looked up between two branches.
const GROUP: usize = 4;
/// Hits within this many steps of each other are looked up in batches, which start at that size and
/// double up to the next. The bound on reads needs the first to be at least 24.
const FIRST_BATCH: usize = 24;
const MAX_BATCH: usize = 64;
/// With a long step, the text is prefetched this many grams ahead.
const GRAMS_AHEAD: usize = 16;
/// Testing one window costs about as much as filtering this many bytes. The bound on reads needs at least 24.
const BYTES_PER_TEST: usize = 24;
/// Verifying a window that passes costs as much as this many more.
const TESTS_PER_CANDIDATE: isize = 12;
/// If the grams recur more often than this on average, each hit is left to the filter.
const MAX_REPEATS: usize = 64;

/// The grams at the start of a pattern. Gram k is that at the offset `step - k`, so if it is also the
/// text's gram, the pattern may be at the step's window k - 1.
#[derive(Clone)]
pub struct Skipper {
    /// A hash chooses a slot, and one of its eight bits.
    present: Box<[u8]>,
    /// It also chooses a chain. This is each chain's first gram, or 0.
    first: Box<[u16]>,
    /// For each gram, the next in its chain, or 0.
    next: Box<[u16]>,
    gram_bytes: usize,
    /// The number of grams, and so of the windows that one text gram stands for.
    step: usize,
    is_periodic: bool,
}

/// For each gram of a batch that may be in the pattern, where its step starts in the batch, and its hash.
type Hits = [(u32, u32); MAX_BATCH];

#[inline(always)]
fn hash<S: Symbol>(gram: &[S]) -> u32 {
    (gram_hash::<u8>(cast_slice(gram)) >> (64 - MAX_SLOT_BITS - 3)) as u32
}

/// The table's length is a power of two.
#[inline(always)]
fn slot<T>(hash: u32, table: &[T]) -> usize {
    (hash / 8) as usize & (table.len() - 1)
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
        let mut set = Self {
            present: vec![0; slots].into(),
            first: vec![0; (CHAINS_PER_GRAM * step).next_power_of_two()].into(),
            next: vec![0; step + 1].into(),
            gram_bytes,
            step,
            is_periodic: false,
        };
        set.is_periodic = with_gram_bytes!(set, insert(pattern)) * MAX_REPEATS < step;
        Some(set)
    }

    /// Returns the number of chains.
    fn insert<S: Symbol, const BYTES: usize>(&mut self, pattern: &[S]) -> usize {
        let mut chains = 0;
        for (gram, k) in pattern.windows(BYTES / size_of::<S>()).zip((1..=self.step).rev()) {
            let hash = hash(gram);
            self.present[slot(hash, &self.present)] |= 1 << (hash % 8);
            let first = &mut self.first[slot(hash, &self.first)];
            chains += usize::from(*first == 0);
            self.next[k] = std::mem::replace(first, k as u16);
        }
        chains
    }

    pub fn beats_filter<S: Symbol>(&self, anchors: usize) -> bool {
        self.step * size_of::<S>() * anchors >= BREAK_EVEN_BYTES
    }

    pub fn windows_per_batch(&self) -> usize {
        MAX_BATCH * self.step
    }

    /// Searches the windows from `start` on, until a batch leaves so many that filtering is quicker.
    /// Returns the first window that it has not searched.
    #[inline(always)]
    pub fn search<S: Symbol>(
        &self,
        mut start: usize,
        verifier: &mut Verifier<S>,
        probe: &mut impl Probe,
        sink: &mut impl Sink,
    ) -> ControlFlow<(), usize> {
        let (text, mut hits, mut batch) = (verifier.text, [(0, 0); MAX_BATCH], 1);
        let windows = text.len() - verifier.pattern.len() + 1;
        while start < windows {
            let from = start;
            start = with_gram_bytes!(self, skip(start..windows, text, probe));
            if start == windows || self.is_periodic {
                break;
            }
            let is_near = start - from < FIRST_BATCH * self.step;
            batch = if is_near { (2 * batch).clamp(FIRST_BATCH, MAX_BATCH) } else { 1 };
            let end = windows.min(start + batch * self.step);
            let len = with_gram_bytes!(self, look_up(start..end, text, &mut hits, probe));
            let bytes = batch.max(FIRST_BATCH) * self.step * size_of::<S>();
            let mut tests = (bytes / BYTES_PER_TEST) as isize;
            for &(at, hash) in &hits[..len] {
                let mut k = self.first[slot(hash, &self.first)];
                while k != 0 {
                    let window = start + at as usize + usize::from(k) - 1;
                    if window >= end || tests <= 0 {
                        return Continue(window.min(end).max(verifier.searched_until));
                    }
                    if verifier.passes_last_mismatch(window, probe) {
                        verifier.verify(Block { first: window, bits: 1 }, probe, sink)?;
                        tests -= TESTS_PER_CANDIDATE;
                    }
                    (k, tests) = (self.next[usize::from(k)], tests - 1);
                }
            }
            start = end.max(verifier.searched_until);
        }
        Continue(start)
    }

    /// How far ahead the text is prefetched.
    #[inline(always)]
    fn ahead<S: Symbol>(&self) -> usize {
        (self.step * GRAMS_AHEAD).max(BYTES_AHEAD / size_of::<S>())
    }

    #[inline(always)]
    fn slot_and_bit(&self, hash: u32) -> (u8, u8) {
        (self.present[slot(hash, &self.present)], 1 << (hash % 8))
    }

    /// Fills `hits` from a batch of windows, and returns their number. No branch depends on them.
    #[inline(never)]
    fn look_up<S: Symbol, const BYTES: usize>(
        &self,
        windows: Range<usize>,
        text: &[S],
        hits: &mut Hits,
        probe: &mut impl Probe,
    ) -> usize {
        let (len, step, ahead) = (BYTES / size_of::<S>(), self.step, self.ahead::<S>());
        assert!(!self.present.is_empty() && step <= MAX_GRAMS);
        let mut rest = &text[windows.start + step - 1..][..windows.len() - 1 + len];
        let (mut found, mut at) = (0, 0);
        while let Some(gram) = rest.get(..len) {
            prefetch(gram, ahead);
            probe.record(Event::Read { text: windows.start + at + step - 1, len });
            let hash = hash(gram);
            let (slot, bit) = self.slot_and_bit(hash);
            hits[found % MAX_BATCH] = (at as u32, hash);
            found += usize::from(slot & bit != 0);
            let Some(later) = rest.get(step..) else { break };
            (rest, at) = (later, at + step);
        }
        found
    }

    /// The first of `windows` whose step has a hit, or their end.
    #[inline(never)]
    fn skip<S: Symbol, const BYTES: usize>(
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
            self.slot_and_bit(hash(&gram[..len]))
        };
        let ahead = self.ahead::<S>();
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
