//! Counting the mismatches of many consecutive windows at once, one position of the pattern at a time.

use std::ops::Range;

use fearless_simd::prelude::*;

use super::Words;
use crate::structures::prefetch::prefetch;
use crate::structures::vectors::{BLOCK_BYTES, BYTES_AHEAD, Kernel, Lanes, load, run};

// These are estimates, not tuned values. The experiment `approximate` measures their effect.
/// The vectors of windows that are counted together.
const VECTORS: usize = 4;
/// The positions between two tests of whether all the windows are over k.
const ROUND: usize = 4;

pub const MAX_WINDOWS: usize = VECTORS * BLOCK_BYTES;
/// A count must fit in a byte, so the pattern is taken in parts of this length.
const PART: usize = 252;

/// A record for the probe: `windows` were compared at the pattern's first `positions` positions. On a
/// short text, the last of those windows reach past its end.
pub struct Tried {
    pub windows: Range<usize>,
    pub positions: usize,
}

/// The memory that a scan works in, and its result.
pub struct Scan {
    distances: [usize; MAX_WINDOWS],
    /// `None` if no probe wants to know.
    tried: Option<Vec<Tried>>,
}

impl Scan {
    pub fn new(is_watched: bool) -> Self {
        Self { distances: [0; MAX_WINDOWS], tried: is_watched.then(Vec::new) }
    }

    /// Removes groups of ends from the front of `ends`, up to and including the first group with a
    /// match. Returns that group's ends, their distances, and a record of all the windows that were
    /// tried.
    pub fn run(
        &mut self,
        words: Words,
        ends: &mut Range<usize>,
    ) -> (Range<usize>, &[usize], &[Tried]) {
        self.tried.iter_mut().for_each(Vec::clear);
        let (candidates, skipped) =
            run(words.level, words.width, UpToMatch { scan: self, words, ends });
        (candidates, &self.distances[skipped..], self.tried.as_deref().unwrap_or_default())
    }
}

struct UpToMatch<'a> {
    scan: &'a mut Scan,
    words: Words<'a>,
    ends: &'a mut Range<usize>,
}

impl Kernel for UpToMatch<'_> {
    /// The ends of the group with a match, and the index in `distances` of the first of them.
    type Output = (Range<usize>, usize);

    #[inline(always)]
    fn run<I: Simd, V: Lanes<I>>(self, simd: I) -> Self::Output {
        let Self { scan: Scan { distances, tried }, words, ends } = self;
        let Words { pattern, mut text, .. } = words;
        let (m, together) = (pattern.len() / V::WIDTH, VECTORS * V::LEN);
        let windows = text.len() / V::WIDTH - m + 1;
        // A text with too few windows is padded with zeros. The added windows are not reported.
        let padded;
        if windows < together {
            padded = [text, &[0; MAX_WINDOWS]].concat();
            text = &padded;
        }
        while ends.start < ends.end {
            let own = ends.start..ends.end.min(ends.start + together);
            ends.start = own.end;
            // The last vectors overlap those before them.
            let first = (own.start - m).min(windows.saturating_sub(together));
            let (text, distances) = (&text[first * V::WIDTH..], &mut distances[..together]);
            let is_plain = words.letters.numbers.is_empty();
            let (positions, has_match) = match is_plain {
                true => count::<I, V, true>(simd, words, text, distances),
                false => count::<I, V, false>(simd, words, text, distances),
            };
            if let Some(tried) = tried {
                tried.push(Tried { windows: first..first + together, positions });
            }
            if has_match {
                return (own.clone(), own.start - m - first);
            }
        }
        (0..0, 0)
    }
}

/// Compares the windows at the start of `text` until all are over k. Returns the number of positions
/// that took, and whether any window matches, in which case `distances` has those of them all.
#[inline(always)]
fn count<I: Simd, V: Lanes<I>, const IS_PLAIN: bool>(
    simd: I,
    Words { pattern, letters, k, .. }: Words,
    text: &[u8],
    distances: &mut [usize],
) -> (usize, bool) {
    (0..VECTORS * V::BYTES)
        .step_by(BLOCK_BYTES)
        .for_each(|line| prefetch(text, BYTES_AHEAD + line));
    let bytes = |value: u8| V::ByteVector::splat(simd, value);
    let (m, one, mut least) = (pattern.len() / V::WIDTH, V::from_bytes(bytes(1)), 0);
    for start in (0..m).step_by(PART) {
        // Every byte of a lane holds the lane's count, whatever the symbols' width.
        let (mut counts, allowed) = ([V::zero(simd); VECTORS], (k - least).min(PART));
        let (mut i, end) = (start, m.min(start + PART));
        // No window can be over k before that many positions.
        let mut next_test = start + allowed + ROUND;
        while i < end {
            let stop = next_test.min(end);
            let rows = text[i * V::WIDTH..].windows(VECTORS * V::BYTES).step_by(V::WIDTH);
            let symbols = pattern[i * V::WIDTH..stop * V::WIDTH].chunks_exact(V::WIDTH);
            for ((symbol, text), position) in symbols.zip(rows).zip(i..) {
                let letter = match IS_PLAIN {
                    true => symbol,
                    false => letters.symbols(letters.numbers[position] as usize),
                };
                for (vector, count) in counts.iter_mut().enumerate() {
                    let (symbols, mut error) =
                        (load::<I, V>(simd, &text[vector * V::BYTES..]), one);
                    for own in letter.chunks_exact(V::WIDTH) {
                        let is_equal = symbols.simd_eq(V::splat(simd, V::symbol(own, 0)));
                        error = is_equal.select(V::zero(simd), error);
                    }
                    *count += error;
                }
            }
            (i, next_test) = (stop, next_test + ROUND);
            let [a, b, c, d] = [
                counts[0].to_bytes(),
                counts[1].to_bytes(),
                counts[2].to_bytes(),
                counts[3].to_bytes(),
            ];
            if a.min(b).min(c.min(d)).simd_gt(bytes(allowed as u8)).all_true() {
                return (i, false);
            }
        }
        if start == 0 {
            distances.fill(0);
        }
        for (distances, count) in distances.chunks_exact_mut(V::LEN).zip(counts) {
            let count = count.to_bytes();
            for (lane, distance) in distances.iter_mut().enumerate() {
                *distance += usize::from(count.as_slice()[lane * V::WIDTH]);
            }
        }
        least = distances.iter().fold(usize::MAX, |least, &distance| least.min(distance));
        if least > k {
            return (end, false);
        }
    }
    (m, true)
}
