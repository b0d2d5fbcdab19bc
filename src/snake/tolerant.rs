//! Finding a pattern whose lengths may be a little off.
//!
//! "Within a tolerance" is not an equivalence relation, so no string matcher can test it. The turns must
//! still be equal, and a string matcher finds where they are. Those runs are then tested 64 at a time,
//! as bits. For each segment of the pattern, a bit set has the shape's segments that are near enough to
//! it in length. The pattern's segments are taken from short to long, so each of the shape's enters and
//! leaves that set at most once.

use std::ops::Range;
use std::vec::IntoIter;

use super::runs::Image;
use super::{Mirror, Occurrence, Shape, Side, Turn, occurrence};
use crate::algorithms::Auto;
use crate::matcher::{Finder, Unsupported};

/// Patterns, prepared to be found with a tolerance. For n segments and a pattern of m, a search takes
/// O(n log n + nm/64) time at worst, and far less where few runs have the pattern's turns.
///
/// An occurrence is a run of as many segments as the pattern has, with the same turns. Each inner
/// segment is within the tolerance of the pattern's, and each end is at least the pattern's less the
/// tolerance. A run counts once, however many ways it fits. On an outline it may cross the starting
/// point. A closed pattern matches only a whole outline, once.
///
/// ```
/// use needlework::snake::{Mirror, Shape, TolerantFinder};
///
/// let step = [Shape::from_points([(0, 0), (5, 0), (5, 10), (10, 10)])?];
/// let drawn = Shape::from_points([(0, 0), (4, 0), (4, 11), (20, 11)])?;
/// assert_eq!(TolerantFinder::new(&step, Mirror::Excluded, 1)?.find_all(&drawn).len(), 1);
/// assert_eq!(TolerantFinder::new(&step, Mirror::Excluded, 0)?.find_all(&drawn).len(), 0);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct TolerantFinder {
    searches: Vec<Search>,
    tolerance: u32,
}

#[derive(Clone, Debug)]
struct Search {
    image: Image,
    turns: Finder<u8, Auto>,
    /// The length and the number of each inner segment, from short to long.
    inner: Vec<(u32, usize)>,
}

fn sides(segments: &[Turn]) -> Vec<u8> {
    segments.iter().map(|turn| u8::from(turn.side() == Side::Right)).collect()
}

fn by_length(segments: &[Turn], part: Range<usize>) -> Vec<(u32, usize)> {
    let mut sorted = Vec::from_iter(part.map(|number| (segments[number].length(), number)));
    sorted.sort_unstable();
    sorted
}

impl TolerantFinder {
    /// Prepares `patterns`. Fails if one has no corner.
    pub fn new(patterns: &[Shape], mirror: Mirror, tolerance: u32) -> Result<Self, Unsupported> {
        if patterns.iter().any(|pattern| pattern.turns().is_empty()) {
            return Err(Unsupported::new(super::NO_CORNER));
        }
        let prepare = |image: Image| {
            let turns = Finder::new(Auto::default(), &sides(&image.segments[..image.inner().end]))?;
            Ok(Search { inner: by_length(&image.segments, image.inner()), turns, image })
        };
        let searches = Image::all(patterns, mirror)
            .into_iter()
            .map(prepare)
            .collect::<Result<_, Unsupported>>()?;
        Ok(Self { searches, tolerance })
    }

    /// The first occurrence along the shape, and the longest of those that start there.
    pub fn find(&self, shape: &Shape) -> Option<Occurrence> {
        occurrence::first(&self.find_all(shape))
    }

    /// The occurrence that starts last, and the longest of those.
    pub fn rfind(&self, shape: &Shape) -> Option<Occurrence> {
        occurrence::last(&self.find_all(shape))
    }

    /// All occurrences, in order of segment and pattern.
    #[inline]
    pub fn find_iter(&self, shape: &Shape) -> IntoIter<Occurrence> {
        occurrence::along(self.find_all(shape))
    }

    /// From the first occurrence on, the leftmost and longest that share no segment.
    #[inline]
    pub fn find_disjoint(&self, shape: &Shape) -> IntoIter<Occurrence> {
        occurrence::disjoint(self.find_all(shape), shape)
    }

    /// The number of occurrences.
    pub fn count(&self, shape: &Shape) -> usize {
        self.find_all(shape).len()
    }

    /// All occurrences, in order of pattern and segment.
    pub fn find_all(&self, shape: &Shape) -> Vec<Occurrence> {
        let segments = shape.unrolled_for(self.searches.iter().map(|search| &search.image));
        let (sides, mut sorted, mut found) = (sides(&segments), None, Vec::new());
        for Search { image, turns, inner } in &self.searches {
            let starts = image.starts(shape);
            let is_long_enough = |start: usize, end: usize| {
                segments[start + end].length().saturating_add(self.tolerance)
                    >= image.segments[end].length()
            };
            let ends_fit = |&start: &usize| {
                image.occurrence.is_closed
                    || is_long_enough(start, 0) && is_long_enough(start, image.segments.len() - 1)
            };
            let mut runs = turns
                .find_iter(&sides)
                .take_while(|&start| start < starts)
                .filter(ends_fit)
                .peekable();
            if runs.peek().is_some() {
                let sorted = sorted.get_or_insert_with(|| by_length(&segments, 0..segments.len()));
                let mut runs = Bits::of(runs, starts);
                self.keep_near_lengths(&mut runs, inner, sorted);
                found.extend(
                    (0..starts)
                        .filter(|&start| runs.has(start))
                        .map(|segment| Occurrence { segment, ..image.occurrence }),
                );
            }
        }
        occurrence::each_once(found)
    }

    /// Removes the runs with an inner segment that is not within the tolerance. `runs` has the first
    /// segment of each run. Both lists of segments are sorted by length.
    fn keep_near_lengths(&self, runs: &mut Bits, pattern: &[(u32, usize)], shape: &[(u32, usize)]) {
        // `near` has the segments of `shape[low..high]`.
        let (mut near, mut low, mut high) = (Bits::of([], shape.len()), 0, 0);
        let mut words = 0..runs.0.len() - 1;
        for &(length, offset) in pattern {
            while high < shape.len() && shape[high].0 <= length.saturating_add(self.tolerance) {
                near.flip(shape[high].1);
                high += 1;
            }
            while low < high && shape[low].0 < length.saturating_sub(self.tolerance) {
                near.flip(shape[low].1);
                low += 1;
            }
            if high - low < shape.len() {
                words = runs.keep_shifted(&near, offset, words);
            }
        }
    }
}

/// A set of numbers, with one word to spare at the end.
struct Bits(Vec<u64>);

impl Bits {
    fn of(members: impl IntoIterator<Item = usize>, limit: usize) -> Self {
        let mut bits = Self(vec![0; limit.div_ceil(64) + 1]);
        members.into_iter().for_each(|member| bits.flip(member));
        bits
    }

    fn flip(&mut self, number: usize) {
        self.0[number / 64] ^= 1 << (number % 64);
    }

    fn has(&self, number: usize) -> bool {
        self.0[number / 64] >> (number % 64) & 1 == 1
    }

    /// Keeps each member that is in `other` once `offset` is added to it. All members lie in the range
    /// `words`. Returns that range, narrowed to the members that are left.
    fn keep_shifted(&mut self, other: &Self, offset: usize, words: Range<usize>) -> Range<usize> {
        let (own, shift) = (&mut self.0[words.clone()], offset as u32 % 64);
        for (word, pair) in own.iter_mut().zip(other.0[words.start + offset / 64..].windows(2)) {
            // The second word is shifted in two steps, as one shift by 64 would overflow.
            *word &= pair[0] >> shift | (pair[1] << 1) << (63 - shift);
        }
        let first = own.iter().position(|&word| word != 0).unwrap_or(0);
        let end = own.iter().rposition(|&word| word != 0).map_or(0, |last| last + 1);
        words.start + first..words.start + end
    }
}
