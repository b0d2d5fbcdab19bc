//! Suffix sorting by induction (SA-IS).
//!
//! A suffix is *S-type* if it is smaller than the suffix after it, and *L-type* if it is larger. An
//! *LMS* (leftmost S-type) suffix is an S-type suffix that follows an L-type one, and an *LMS
//! substring* runs from the start of one LMS suffix to the start of the next, inclusive. A *bucket*
//! is the part of the suffix array whose suffixes start with one letter.
//!
//! The order of the LMS suffixes determines that of all the others. It is found by naming each LMS
//! substring by its rank, and sorting the suffixes of that word of names, which is at most half as
//! long. The paper ends the text with a sentinel; here the empty suffix plays that part.

use super::TooLong;
use super::buckets::bucket_bounds;
use super::prefetch::prefetch;
use crate::matcher::common_prefix;
use crate::probe::Off;
use crate::symbol::{Symbol, is_byte};

/// Marks an entry whose suffix comes right after an S-type one, so that no table of types is needed. An
/// entry of 0 is either an empty slot or the suffix at 0. A scan skips both, as no suffix precedes that
/// one.
const AFTER_S: u32 = 1 << 31;
/// How many entries ahead a scan prefetches. Chosen by the experiment `indexes`.
pub(super) const AHEAD: usize = 32;

/// The starts of the text's suffixes in lexicographic order of [`Symbol::code`]. Takes O(n) time
/// on any alphabet, by SA-IS: see [`SuffixArrayIndex`](crate::algorithms::SuffixArrayIndex).
///
/// ```
/// assert_eq!(needlework::structures::suffix_array(b"banana")?, [5, 3, 1, 0, 4, 2]);
/// # Ok::<(), needlework::structures::TooLong>(())
/// ```
pub fn suffix_array<S: Symbol>(text: &[S]) -> Result<Vec<u32>, TooLong> {
    TooLong::check(text.len())?;
    let largest = text.iter().map(|symbol| symbol.code()).max().unwrap_or(0);
    let mut order = vec![0; text.len()];
    if largest < text.len().max(256) as u64 {
        sort_suffixes(text, largest as usize + 1, &mut order);
    } else {
        let (ranks, letters) = rank_symbols(text);
        sort_suffixes(&ranks, letters, &mut order);
    }
    Ok(order)
}

/// Replaces each symbol by its rank among the text's different symbols, by a radix sort. Also returns
/// how many of those there are.
fn rank_symbols<S: Symbol>(text: &[S]) -> (Vec<u32>, usize) {
    let mut order: Vec<u32> = (0..text.len() as u32).collect();
    let mut sorted = order.clone();
    for byte in 0..size_of::<S>() {
        let digit = |symbol: S| usize::from((symbol.code() >> (8 * byte)) as u8);
        let mut slots = bucket_bounds(text.iter().map(|&symbol| digit(symbol)), 256);
        for &i in &order {
            let slot = &mut slots[digit(text[i as usize])];
            sorted[*slot as usize] = i;
            *slot += 1;
        }
        std::mem::swap(&mut order, &mut sorted);
    }
    let (mut ranks, mut letters) = (sorted, 0);
    for equal in order.chunk_by(|&i, &j| text[i as usize] == text[j as usize]) {
        equal.iter().for_each(|&i| ranks[i as usize] = letters);
        letters += 1;
    }
    (ranks, letters as usize)
}

/// Turns `order`, which is all zeros, into the suffix array of a text with symbols below `letters`.
fn sort_suffixes<S: Symbol>(text: &[S], letters: usize, order: &mut [u32]) {
    let n = text.len();
    if n == 0 {
        return;
    }
    let bounds = bucket_bounds(text.iter().map(|symbol| symbol.code() as usize), letters);
    let lms = lms_suffixes(text);

    // Inducing from the LMS suffixes in any order sorts them by their LMS substrings.
    let mut tails = bounds[1..].to_vec();
    for &start in &lms {
        let tail = &mut tails[text[start as usize].code() as usize];
        *tail -= 1;
        order[*tail as usize] = start;
    }
    induce::<S, true>(text, &bounds, order);

    // LMS suffixes are never adjacent, so each has a free slot at half its start.
    let (free, sorted) = order.split_at_mut(n - lms.len());
    let names = name_substrings(text, &lms, sorted, free);
    if names < lms.len() {
        let reduced: Vec<u32> = lms.iter().map(|&start| free[start as usize / 2]).collect();
        sorted.fill(0);
        sort_suffixes(&reduced, names, sorted);
        sorted.iter_mut().for_each(|k| *k = lms[*k as usize]);
    }

    // Each bucket's LMS suffixes move to its end. They are already side by side, and never move to the
    // right, so none is overwritten before it has moved.
    let mut from = n - lms.len();
    for (bucket, &tail) in bounds.windows(2).zip(&tails) {
        let (head, tail, end) = (bucket[0] as usize, tail as usize, bucket[1] as usize);
        order.copy_within(from..from + end - tail, tail);
        order[head..tail].fill(0);
        from += end - tail;
    }
    induce::<S, false>(text, &bounds, order);
}

/// The starts of the LMS suffixes, in ascending order.
fn lms_suffixes<S: Symbol>(text: &[S]) -> Vec<u32> {
    let mut starts = vec![0; text.len() / 2 + 1];
    // The last suffix is L-type, because the empty suffix is the smallest of all.
    let (mut found, mut is_s_type) = (0, false);
    for (before, pair) in text.windows(2).enumerate().rev() {
        // A suffix is S-type if its letter is less than the next, or equal and the next is S-type.
        let is_after_s = pair[0].code() < pair[1].code() + u64::from(is_s_type);
        // Every start is written and few are kept, which spares a branch.
        starts[found] = before as u32 + 1;
        found += usize::from(is_s_type & !is_after_s);
        is_s_type = is_after_s;
    }
    starts.truncate(found);
    starts.shrink_to_fit();
    starts.reverse();
    starts
}

/// Puts the name of each LMS substring in `names`, at half its start. Returns how many differ.
fn name_substrings<S: Symbol>(text: &[S], lms: &[u32], sorted: &[u32], names: &mut [u32]) -> usize {
    // Until it has its name, the slot holds the distance to the next LMS suffix.
    for (k, &start) in lms.iter().enumerate() {
        names[start as usize / 2] = lms.get(k + 1).map_or(text.len() as u32, |&next| next) - start;
    }
    let (mut different, mut previous) = (0, &text[..0]);
    for (k, &start) in sorted.iter().enumerate() {
        if let Some(&later) = sorted.get(k + AHEAD) {
            prefetch(names, later as usize / 2);
            prefetch(text, later as usize);
        }
        let (start, slot) = (start as usize, &mut names[start as usize / 2]);
        // The last LMS substring runs past the end of the text, and equals no other.
        let substring = text.get(start..=start + *slot as usize).unwrap_or(&[]);
        let len = substring.len();
        let is_equal = len == previous.len()
            && len > 0
            && common_prefix(substring, 0..len, previous, 0, &mut Off) == len;
        different += u32::from(!is_equal);
        (*slot, previous) = (different - 1, substring);
    }
    different as usize
}

/// The LMS suffixes are at the ends of their buckets. A scan from the left places each L-type suffix
/// on meeting the suffix after it, and a scan from the right does the same for the S-type.
///
/// With `ONLY_LMS`, it keeps just the LMS suffixes, in their new order, at the end of `order`.
fn induce<S: Symbol, const ONLY_LMS: bool>(text: &[S], bounds: &[u32], order: &mut [u32]) {
    let n = order.len();
    let letter = |i: usize| text[i].code() as usize;
    let look_ahead = |order: &[u32], buckets: &[u32], near: usize, far: usize| {
        let before = |slot: usize| order.get(slot).map(|&entry| (entry & !AFTER_S) as usize);
        prefetch(text, before(far).unwrap_or(0).wrapping_sub(2));
        if !is_byte::<S>() {
            prefetch(buckets, letter(before(near).unwrap_or(0).saturating_sub(1)));
        }
    };

    let mut heads = bounds.to_vec();
    let push_front = |order: &mut [u32], heads: &mut [u32], i: usize| {
        let (head, is_after_s) = (&mut heads[letter(i)], letter(i.saturating_sub(1)) < letter(i));
        order[*head as usize] = i as u32 | if is_after_s { AFTER_S } else { 0 };
        *head += 1;
    };
    push_front(order, &mut heads, n - 1);
    for slot in 0..n {
        look_ahead(order, &heads, slot + AHEAD, slot + 2 * AHEAD);
        let entry = order[slot];
        if (1..AFTER_S).contains(&entry) {
            if ONLY_LMS {
                order[slot] = 0;
            }
            push_front(order, &mut heads, entry as usize - 1);
        }
    }

    let (tails, mut kept) = (&mut heads[..bounds.len() - 1], n);
    tails.copy_from_slice(&bounds[1..]);
    for slot in (0..n).rev() {
        look_ahead(order, tails, slot.wrapping_sub(AHEAD), slot.wrapping_sub(2 * AHEAD));
        let entry = order[slot];
        if entry >= AFTER_S {
            order[slot] = entry - AFTER_S;
            let i = (entry - AFTER_S) as usize - 1;
            let is_after_s = (i > 0) & (letter(i.saturating_sub(1)) <= letter(i));
            let tail = &mut tails[letter(i)];
            *tail -= 1;
            order[*tail as usize] = i as u32 | if is_after_s { AFTER_S } else { 0 };
        } else if ONLY_LMS {
            // Every entry is written and an empty one is not kept, which spares a branch.
            order[kept - 1] = entry;
            kept -= usize::from(entry != 0);
        }
    }
}
