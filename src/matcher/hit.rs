//! A match as the finders give it, and the choice of matches that do not overlap.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::ops::Range;

/// A match of one of a finder's patterns. Hits sort by start, and then by pattern and by end.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub struct Hit {
    /// The offset of its first symbol.
    pub start: usize,
    /// The pattern's number, from 0.
    pub pattern: usize,
    /// The offset just after its last symbol.
    pub end: usize,
    /// Its number of errors, which is 0 in an exact search.
    pub distance: usize,
}

impl Hit {
    pub(crate) fn exact(pattern: usize, start: usize, len: usize) -> Self {
        Self { start, pattern, end: start + len, distance: 0 }
    }

    /// Where it lies in the text.
    pub fn range(&self) -> Range<usize> {
        self.start..self.end
    }
}

/// Of the hits that start where the first does, the one with the fewest errors, and then the longest.
pub fn best_at_first_start(hits: impl Iterator<Item = Hit>) -> Option<Hit> {
    let mut hits = hits.peekable();
    let start = hits.peek()?.start;
    let rivals = hits.take_while(|hit| hit.start == start);
    rivals.min_by_key(|hit| (hit.distance, Reverse(hit.end), hit.pattern))
}

/// Takes the leftmost match, and the first of the longest that start there. Then it goes on from that one's
/// end, but skips an empty match right there. The matches come by ascending start, in blocks, and those with
/// one start are in one block.
pub fn leftmost_longest<T: Copy>(
    blocks: impl IntoIterator<Item = Vec<T>>,
    range: impl Fn(&T) -> Range<usize> + Copy,
) -> impl Iterator<Item = T> {
    let longest_at_each_start = move |mut block: Vec<T>| {
        block.dedup_by(|later, kept| {
            let is_rival = range(later).start == range(kept).start;
            if is_rival && range(later).end > range(kept).end {
                *kept = *later;
            }
            is_rival
        });
        block
    };
    disjoint(blocks.into_iter().flat_map(longest_at_each_start), range)
}

/// Of matches that come by ascending start, keeps each that lies beyond the last that was kept.
pub fn disjoint<T>(
    matches: impl Iterator<Item = T>,
    range: impl Fn(&T) -> Range<usize>,
) -> impl Iterator<Item = T> {
    let mut last_end = None;
    matches.filter(move |found| {
        let Range { start, end } = range(found);
        let is_beyond = last_end.is_none_or(|last_end| start >= last_end && end > last_end);
        if is_beyond {
            last_end = Some(end);
        }
        is_beyond
    })
}

/// Takes the hits by fewest errors, then leftmost and then longest, and keeps each that overlaps none that
/// was kept. Returns those by ascending start.
#[inline]
pub fn closest_disjoint(mut hits: Vec<Hit>) -> impl Iterator<Item = Hit> {
    hits.sort_unstable_by_key(|hit| (hit.distance, hit.start, Reverse(hit.end), hit.pattern));
    let mut by_start = BTreeMap::<usize, Hit>::new();
    for hit in hits {
        let before_its_end = by_start.range(..hit.end).next_back();
        if before_its_end.is_none_or(|(_, kept)| kept.end <= hit.start) {
            by_start.insert(hit.start, hit);
        }
    }
    by_start.into_values()
}
