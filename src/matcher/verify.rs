//! Comparing a window with the pattern a machine word at a time.

use std::ops::Range;

use bytemuck::cast_slice;

use crate::probe::{Event, Probe};
use crate::symbol::Symbol;

/// Whether the pattern occurs at `window`.
#[inline(always)]
pub fn verify<S: Symbol>(pattern: &[S], text: &[S], window: usize, probe: &mut impl Probe) -> bool {
    common_prefix(pattern, 0..pattern.len(), text, window, probe) == pattern.len()
}

/// How many symbols of `pattern[part]` match, from the left, with the pattern laid at `window`.
///
/// The probe records the comparisons that a symbol-by-symbol loop would have made.
#[inline(always)]
pub fn common_prefix<S: Symbol>(
    pattern: &[S],
    part: Range<usize>,
    text: &[S],
    window: usize,
    probe: &mut impl Probe,
) -> usize {
    let (from, len) = (part.start, part.len());
    let equal =
        equal_leading_bytes(cast_slice(&pattern[part]), cast_slice(&text[window + from..][..len]))
            / size_of::<S>();
    if len > 0 {
        let (len, last_equal) = (len.min(equal + 1), equal == len);
        probe.record(Event::Compare { pattern: from, text: window + from, len, last_equal });
    }
    equal
}

/// How many symbols of `pattern[part]` match, from the right, with the pattern laid at `window`.
///
/// The probe records the comparisons that a symbol-by-symbol loop would have made, one by one.
///
/// ```
/// use needlework::{matcher::common_suffix, probe::Counts};
///
/// let mut counts = Counts::default();
/// assert_eq!(common_suffix(b"cabana", 0..6, b"a banana", 2, &mut counts), 3);
/// assert_eq!(counts.comparisons, 4);
/// ```
#[inline(always)]
pub fn common_suffix<S: Symbol>(
    pattern: &[S],
    part: Range<usize>,
    text: &[S],
    window: usize,
    probe: &mut impl Probe,
) -> usize {
    let (from, len) = (part.start, part.len());
    let equal =
        equal_trailing_bytes(cast_slice(&pattern[part]), cast_slice(&text[window + from..][..len]))
            / size_of::<S>();
    for k in 0..len.min(equal + 1) {
        let i = from + len - 1 - k;
        probe.record(Event::Compare {
            pattern: i,
            text: window + i,
            len: 1,
            last_equal: k < equal,
        });
    }
    equal
}

/// The length of the common prefix of two slices of one length.
#[inline(always)]
fn equal_leading_bytes(a: &[u8], b: &[u8]) -> usize {
    let (Some(a_last), Some(b_last)) = (a.last_chunk::<8>(), b.last_chunk::<8>()) else {
        return a.len().min((short_word(a) ^ short_word(b)).trailing_zeros() as usize / 8);
    };
    // Most windows fail in their first word. The others go on four words at a time.
    let first = differences(&a.as_chunks().0[0], &b.as_chunks().0[0]);
    if first != 0 {
        return first.trailing_zeros() as usize / 8;
    }
    let mut skipped = 8;
    if a.len() >= 64 {
        skipped = 32
            * a.as_chunks::<32>().0.iter().zip(b.as_chunks().0).take_while(|(x, y)| x == y).count();
    }
    for (word, (x, y)) in
        a[skipped..].as_chunks().0.iter().zip(b[skipped..].as_chunks().0).enumerate()
    {
        if x != y {
            return skipped + 8 * word + differences(x, y).trailing_zeros() as usize / 8;
        }
    }
    // The last word overlaps the one before it, which spares a loop over the tail.
    a.len() - 8 + differences(a_last, b_last).trailing_zeros() as usize / 8
}

/// The mirror image of [`equal_leading_bytes`].
#[inline(always)]
fn equal_trailing_bytes(a: &[u8], b: &[u8]) -> usize {
    let len = a.len();
    let (Some(a_first), Some(b_first)) = (a.first_chunk::<8>(), b.first_chunk::<8>()) else {
        // The shift puts the last byte at the top of the word.
        let differences = (short_word(a) ^ short_word(b)).unbounded_shl(64 - 8 * len as u32);
        return len.min(differences.leading_zeros() as usize / 8);
    };
    let last = differences(&a[len - 8..].as_chunks().0[0], &b[len - 8..].as_chunks().0[0]);
    if last != 0 {
        return last.leading_zeros() as usize / 8;
    }
    let mut skipped = 8;
    if len >= 64 {
        let blocks = a.as_rchunks::<32>().1.iter().rev().zip(b.as_rchunks().1.iter().rev());
        skipped = 32 * blocks.take_while(|(x, y)| x == y).count();
    }
    let (a_words, b_words) = (a[..len - skipped].as_rchunks().1, b[..len - skipped].as_rchunks().1);
    for (word, (x, y)) in a_words.iter().rev().zip(b_words.iter().rev()).enumerate() {
        if x != y {
            return skipped + 8 * word + differences(x, y).leading_zeros() as usize / 8;
        }
    }
    len - 8 + differences(a_first, b_first).leading_zeros() as usize / 8
}

/// The bits in which two words differ, with the first byte lowest.
#[inline(always)]
fn differences(a: &[u8; 8], b: &[u8; 8]) -> u64 {
    u64::from_le_bytes(*a) ^ u64::from_le_bytes(*b)
}

/// Up to seven bytes as one word, from loads that may overlap, because a loop would branch on each byte.
/// Only the word's first `bytes.len()` bytes are meaningful.
#[inline(always)]
fn short_word(bytes: &[u8]) -> u64 {
    let len = bytes.len();
    if let (Some(&low), Some(&high)) = (bytes.first_chunk(), bytes.last_chunk()) {
        u64::from(u32::from_le_bytes(low)) | u64::from(u32::from_le_bytes(high)) << (8 * (len - 4))
    } else if len > 0 {
        u64::from(u32::from_le_bytes([bytes[0], bytes[len / 2], bytes[len - 1], 0]))
    } else {
        0
    }
}
