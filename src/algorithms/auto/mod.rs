//! The default matcher. Either [`skip`] rules out windows by sampling grams, or [`filter`] tests them at a
//! few anchors. [`verifier`] compares the candidates with the pattern, and [`kmp`] takes over where
//! candidates are so close that verifying them would read the same text many times. A [`short`] text
//! gets only the last three, with fixed anchors.
//!
//! # Why it makes at most 16n + 4m reads
//!
//! There are w = n − m + 1 windows. Each is skipped, filtered or left to KMP, from left to right. A
//! *hit* is a gram of the text that may be in the pattern. Let g be the length of a gram, and s the step
//! between grams. [`Grams::new`] makes g < 2s and g ≤ 2m/3.
//!
//! - **Sampling** the text for anchors reads 512 symbols, and only if n ≥ 2¹⁶: at most n/128.
//! - **Skipping** d windows to a hit looks up at most 2d/s + 5 grams: each at most twice, once in its
//!   group of four and once alone, and at most five more in the group where it stops. That is under
//!   4d + 5g reads. The *batch* of steps after the hit reads under 2 symbols for each window. Either d or
//!   the batch has 24 steps, and each of those windows is charged under 0.5 for the 5g, and 1/3 for the
//!   batch's tests. If a batch is given up, the filter takes at least as many windows. At the text's end
//!   there may be too few to charge. That adds under 7m reads, and there a window may be tested, with 8
//!   reads, in place of being filtered.
//! - **Filtering** tests a window at most once, at up to 8 anchors.
//! - **Verifying** a candidate that matches k symbols makes at most k + 1 reads. If the next candidate
//!   is at least k/4 windows on, that is at most 5 for each window between them. If it is nearer, KMP
//!   goes on from this candidate, and the reads count as its first step. Or the filter has tested every
//!   position in between: then k ≤ 8, and its windows, which need no verifying, take the charge.
//! - **KMP** over d windows makes at most 2d reads, and one for each matched symbol that it still knows
//!   at the end. It stops only when those are at most d. Measuring a period p reads two symbols for each
//!   window that it passes, in place of KMP's two, and at most 2p + 2 more. It is tried only after KMP
//!   has passed 2p windows, so those extra reads are at most 2 a window. The sum is at most 5 a window.
//!
//! So a window costs at most 5 reads if it is skipped, or 2.9 + 8 if it is filtered, and at most 5 more
//! for verifying or KMP. The last candidate or stretch of KMP may read on to the text's end, for 3m
//! more. The total is at most 15.9w + n/128 + 10m, which is below 16n + 4m for m ≥ 2. For m = 1 the
//! filter's one anchor makes n reads, and nothing else runs.
//!
//! The search takes O(1) time for each read, and the gram set and KMP's table are each built at most
//! once, in O(m). So the time is O(n + m).

mod anchors;
mod filter;
mod grams;
mod kmp;
mod short;
mod sink;
mod skip;
mod verifier;

use fearless_simd::Level;

use self::filter::Filter;
use self::grams::Grams;
use self::sink::{Count, Sink, Starts};
use self::verifier::Verifier;
use super::prelude::*;
use crate::structures::vector_filter::VectorFilter;
use crate::structures::vectors::Instructions;

/// While skipping is not tried, the filter takes runs of windows that double from one of these to the other.
const FILTER_WINDOWS: (usize, usize) = (1 << 12, 1 << 16);
/// A gram set does not pay for itself in one search of fewer bytes than this. Chosen by
/// `benches/one-call.ron`.
const MIN_BYTES_FOR_GRAMS: usize = 1 << 16;

/// The matcher to pick: a vector filter that adapts to the text, with [`Kmp`](super::Kmp) to fall back
/// on.
///
/// It takes O(n + m) time on every input and declines no pattern. For a long pattern, it first skips the
/// windows that hold a gram which the pattern lacks. It assumes no letter frequencies: the filter starts
/// from symbols that are rare in a sample of this text, and adds the positions at which false candidates
/// fail. The combination has no paper; the filter is that of [`SimdFilter`](super::SimdFilter).
///
/// ```
/// use needlework::{Finder, algorithms::Auto};
///
/// assert_eq!(Finder::new(Auto::default(), b"needle")?.find_all(b"a needle in a haystack"), [2]);
/// # Ok::<(), needlework::Unsupported>(())
/// ```
#[derive(Clone, Copy, Debug, Default)]
pub struct Auto {
    instructions: Instructions,
}

impl Algorithm for Auto {
    const ABOUT: About = About::new("auto")
        .family("hashed and packed")
        .cost("O(n + m)", "O(m)")
        .source("needlework")
        .parameters(Instructions::PARAMETERS)
        .bound(Bound::reads("16n + 4m", |n, m| 16 * n + 4 * m));

    fn set(&mut self, name: &str, value: u64) -> Result<(), BadParameter> {
        self.instructions.set(name, value)
    }
}

#[derive(Clone)]
pub struct Tables {
    level: Level,
    grams: Option<Grams>,
}

impl Auto {
    /// Prepares a pattern for one search, leaving out what this text is too short to pay for.
    #[inline]
    pub(crate) fn prepare_once<S: Symbol>(&self, pattern: &[S], text: &[S]) -> Tables {
        self.tables(pattern, size_of_val(text) >= MIN_BYTES_FOR_GRAMS)
    }

    #[inline]
    fn tables<S: Symbol>(&self, pattern: &[S], with_grams: bool) -> Tables {
        Tables {
            level: self.instructions.level(),
            grams: if with_grams { Grams::new(pattern) } else { None },
        }
    }
}

impl<S: Symbol> Matcher<S> for Auto {
    type Tables = Tables;

    fn prepare(&self, pattern: &[S]) -> Result<Tables, Unsupported> {
        Ok(self.tables(pattern, true))
    }

    #[inline(always)]
    fn search(
        &self,
        tables: &Tables,
        pattern: &[S],
        text: &[S],
        probe: &mut impl Probe,
        found: &mut impl FnMut(usize) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        search(tables, pattern, text, probe, &mut Starts(found))
    }

    #[inline(always)]
    fn count_matches(
        &self,
        tables: &Tables,
        pattern: &[S],
        text: &[S],
        probe: &mut impl Probe,
    ) -> usize {
        let mut count = Count(0);
        let _ = search(tables, pattern, text, probe, &mut count);
        count.0
    }
}

#[inline(always)]
fn search<S: Symbol>(
    tables: &Tables,
    pattern: &[S],
    text: &[S],
    probe: &mut impl Probe,
    sink: &mut impl Sink,
) -> ControlFlow<()> {
    if size_of_val(text) - size_of_val(pattern) < short::MAX_BYTES {
        short::search(tables.level, pattern, text, probe, sink)
    } else {
        skip_and_filter(tables, pattern, text, probe, sink)
    }
}

#[inline(never)]
fn skip_and_filter<S: Symbol>(
    tables: &Tables,
    pattern: &[S],
    text: &[S],
    probe: &mut impl Probe,
    sink: &mut impl Sink,
) -> ControlFlow<()> {
    let (level, windows) = (tables.level, text.len() - pattern.len() + 1);
    let (mut verifier, mut filter) = (Verifier::new(level, pattern, text), None);
    let (mut next, mut filter_windows) = (0, 0);
    while next < windows {
        let anchors = filter.as_ref().map_or(2, Filter::anchors);
        match tables.grams.as_ref().filter(|grams| grams.beats_filter::<S>(anchors)) {
            // The filter may yet gain so many anchors that skipping is quicker.
            None => filter_windows = (2 * filter_windows).clamp(FILTER_WINDOWS.0, FILTER_WINDOWS.1),
            Some(grams) => {
                let (from, batch) = (next, grams.windows_per_batch());
                next = grams.search(next, &mut verifier, probe, sink)?;
                // Where skipping gains little, it is tried less and less often.
                let longer = if next - from < batch { 2 * filter_windows } else { 0 };
                filter_windows = longer.min(FILTER_WINDOWS.1).max(batch);
            }
        }
        if next < windows {
            let filter = filter.get_or_insert_with(|| {
                let anchors = anchors::first(pattern, text, probe);
                Filter::new(VectorFilter { level, anchors, pattern, text })
            });
            let end = windows.min(next + filter_windows);
            next = filter.search(next..end, &mut verifier, probe, sink)?;
        }
    }
    Continue(())
}
