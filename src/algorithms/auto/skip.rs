//! Skipping most of the text when the pattern is long.
//!
//! One gram of the text is looked up at every step, and gives the offsets at which the pattern may have
//! it. That leaves only those windows of the step. The step is fixed, so no load waits for the one
//! before, and the CPU runs many steps at once.

use std::ops::ControlFlow::{self, Continue};
use std::ops::Range;

use super::grams::{Grams, hash, with_gram_bytes};
use super::sink::Sink;
use super::verifier::Verifier;
use crate::probe::{Event, Probe};
use crate::structures::prefetch::prefetch;
use crate::structures::vector_filter::Block;
use crate::structures::vectors::{BLOCK_BYTES, BYTES_AHEAD};
use crate::symbol::Symbol;

// The experiments `grid` and `real-texts` chose these.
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

/// For each gram of a batch that may be in the pattern, where its step starts in the batch, and its hash.
type Hits = [(u32, u32); MAX_BATCH];

impl Grams {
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
            start = with_gram_bytes!(self.gram_bytes, self.skip(start..windows, text, probe));
            // Without chains, each hit is left to the filter.
            let Some(chains) = self.chains.as_ref().filter(|_| start < windows) else { break };
            let is_near = start - from < FIRST_BATCH * self.step;
            batch = if is_near { (2 * batch).clamp(FIRST_BATCH, MAX_BATCH) } else { 1 };
            let end = windows.min(start + batch * self.step);
            let len =
                with_gram_bytes!(self.gram_bytes, self.look_up(start..end, text, &mut hits, probe));
            let bytes = batch.max(FIRST_BATCH) * self.step * size_of::<S>();
            let mut tests = (bytes / BYTES_PER_TEST) as isize;
            for &(at, hash) in &hits[..len] {
                for window in chains.windows(hash).map(|k| start + at as usize + k) {
                    if window >= end || tests <= 0 {
                        return Continue(window.min(end).max(verifier.searched_until));
                    }
                    if verifier.passes_last_mismatch(window, probe) {
                        verifier.verify(Block { first: window, bits: 1 }, probe, sink)?;
                        tests -= TESTS_PER_CANDIDATE;
                    }
                    tests -= 1;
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
        let slot_and_bit = self.slot_and_bit();
        let mut rest = &text[windows.start + step - 1..][..windows.len() - 1 + len];
        let (mut found, mut at) = (0, 0);
        while let Some(gram) = rest.get(..len) {
            prefetch(gram, ahead);
            probe.record(Event::Read { text: windows.start + at + step - 1, len });
            let hash = hash(gram);
            let (slot, bit) = slot_and_bit(hash);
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
        let slot_and_bit = self.slot_and_bit();
        // `grams[w..]` starts with the gram at offset `step - 1` of window w. The next `step - 1`
        // windows hold the same gram, at offsets down to 0.
        let grams = &text[step - 1..][..windows.end - 1 + len];
        let mut look_up = |window: usize, gram: &[S]| {
            probe.window(window);
            probe.record(Event::Read { text: window + step - 1, len });
            slot_and_bit(hash(&gram[..len]))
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
