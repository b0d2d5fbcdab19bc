//! The longest stretch of segments that occurs twice.
//!
//! Each shape is written in both directions. Turns sort by their length first, so runs that differ only in
//! the corner after their last segment are adjacent in the suffix array. If some length has a repeat, so has
//! every shorter one. So a binary search finds the longest, with one scan of the array for each length that
//! it tries.

use super::{Shape, Turn};
use crate::structures::shared_prefixes::{ranks, shared_prefixes};
use crate::structures::{TooLong, suffix_array};

/// Where a run of segments lies.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub struct Place {
    /// The shape's number, from 0.
    pub shape: usize,
    /// The run's first segment in the shape's own direction, from 0.
    pub segment: usize,
}

/// Two different runs with the same lengths and turns. They may overlap.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Repeat {
    /// The length of each run.
    pub segments: usize,
    /// The earlier one comes first.
    pub places: [Place; 2],
    /// Whether they are the same in opposite directions.
    pub reversed: bool,
}

/// A longest repeat, within one shape or between two, or `None` if all the segments differ in length. On
/// an outline a run may cross the starting point, and uses no segment twice. For n segments it takes
/// O(n log² n) time at worst, and fails if n is over 2²⁶.
///
/// ```
/// use needlework::snake::{Shape, longest_repeat};
///
/// let stairs = Shape::from_points([(0, 0), (2, 0), (2, 1), (4, 1), (4, 2), (9, 2)])?;
/// assert_eq!(longest_repeat(&[stairs])?.map(|repeat| repeat.segments), Some(2));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn longest_repeat(shapes: &[Shape]) -> Result<Option<Repeat>, TooLong> {
    // A segment is written in two directions, and on an outline in two laps.
    TooLong::check(shapes.iter().map(Shape::segments).sum::<usize>().saturating_mul(4))?;
    let index = Index::new(shapes)?;
    let (mut longest, mut known) = (None, 0);
    let mut too_long = shapes.iter().map(Shape::segments).max().unwrap_or(0) + 1;
    while known + 1 < too_long {
        let segments = usize::midpoint(known, too_long);
        match index.repeat_of(segments) {
            None => too_long = segments,
            found => (longest, known) = (found, segments),
        }
    }
    Ok(longest)
}

struct Index<'a> {
    shapes: &'a [Shape],
    /// Where each shape starts in the text, forwards and then backwards.
    starts: Vec<usize>,
    suffixes: Vec<u32>,
    /// How many segments each of those shares with the one before.
    shared: Vec<u32>,
    /// The most segments in a run that starts where each does. None starts in an outline's second lap.
    room: Vec<u32>,
}

impl<'a> Index<'a> {
    fn new(shapes: &'a [Shape]) -> Result<Self, TooLong> {
        let (mut text, mut starts) = (Vec::new(), Vec::new());
        for (shape, reversed) in shapes.iter().flat_map(|shape| [(shape, false), (shape, true)]) {
            starts.push(text.len());
            text.extend(shape.image(false, reversed).unrolled(shape.segments() - 1));
        }
        let suffixes = suffix_array(&text)?;
        let ranks = ranks(&suffixes);
        let shared = shared_segments(&text, &suffixes, &ranks);
        let mut room = vec![0; text.len()];
        for (word, &start) in starts.iter().enumerate() {
            let (n, is_closed) = (shapes[word / 2].segments(), shapes[word / 2].is_closed());
            for (segment, &rank) in ranks[start..start + n].iter().enumerate() {
                room[rank as usize] = if is_closed { n } else { n - segment } as u32;
            }
        }
        Ok(Self { shapes, starts, suffixes, shared, room })
    }

    fn repeat_of(&self, segments: usize) -> Option<Repeat> {
        // The rank of the first run in the current group of suffixes that start alike.
        let mut first = None;
        for rank in 0..self.suffixes.len() {
            if (self.shared[rank] as usize) < segments {
                first = None;
            }
            if (self.room[rank] as usize) < segments || *first.get_or_insert(rank) == rank {
                continue;
            }
            let (place, reversed) = self.run(rank, segments);
            let (other, other_reversed) = self.run(first?, segments);
            // A run that equals its own reversal is no repeat.
            if other != place {
                let places = [place.min(other), place.max(other)];
                return Some(Repeat { segments, places, reversed: reversed != other_reversed });
            }
        }
        None
    }

    /// The run that starts with the suffix of this rank, and whether it is written backwards.
    fn run(&self, rank: usize, segments: usize) -> (Place, bool) {
        let position = self.suffixes[rank] as usize;
        let word = self.starts.partition_point(|&start| start <= position) - 1;
        let (shape, reversed, start) = (word / 2, word % 2 == 1, position - self.starts[word]);
        let n = self.shapes[shape].segments();
        let segment = if reversed { (2 * n - start - segments) % n } else { start };
        (Place { shape, segment }, reversed)
    }
}

/// The LCP array, with one more where the first turns that differ have the same length.
fn shared_segments(text: &[Turn], suffixes: &[u32], ranks: &[u32]) -> Vec<u32> {
    let mut shared = shared_prefixes(text, suffixes, ranks);
    for (pair, turns) in suffixes.windows(2).zip(shared.iter_mut().skip(1)) {
        let next_length =
            |suffix: u32| text.get((suffix + *turns) as usize).map(|turn| turn.length());
        *turns += u32::from(next_length(pair[0]) == next_length(pair[1]));
    }
    shared
}
