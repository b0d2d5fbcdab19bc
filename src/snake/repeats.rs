//! The longest stretch of segments that occurs twice.
//!
//! Each shape is written in both directions, with a symbol for each length and one for each turn. Equal
//! runs are then adjacent in the suffix array. If some length has a repeat, so has every shorter one. So
//! a binary search finds the longest, with one scan of the array for each length that it tries.

use super::{Shape, Side};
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
/// O(n log² n) time at worst, and fails if n is over 2²⁵.
///
/// ```
/// use needlework::snake::{Shape, longest_repeat};
///
/// let stairs = Shape::from_points([(0, 0), (2, 0), (2, 1), (4, 1), (4, 2), (9, 2)])?;
/// assert_eq!(longest_repeat(&[stairs])?.map(|repeat| repeat.segments), Some(2));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn longest_repeat(shapes: &[Shape]) -> Result<Option<Repeat>, TooLong> {
    // A segment takes two symbols, in two directions, and on an outline in two laps.
    TooLong::check(shapes.iter().map(Shape::segments).sum::<usize>().saturating_mul(8))?;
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
    /// How many symbols each of those shares with the one before.
    shared: Vec<u32>,
}

impl<'a> Index<'a> {
    fn new(shapes: &'a [Shape]) -> Result<Self, TooLong> {
        let (mut text, mut starts) = (Vec::new(), Vec::new());
        for (shape, reversed) in shapes.iter().flat_map(|shape| [(shape, false), (shape, true)]) {
            starts.push(text.len());
            for turn in shape.image(false, reversed).unrolled(shape.segments() - 1) {
                // The two sides are 0 and 1, so the lengths start at 2.
                text.extend([turn.length() + 1, u32::from(turn.side() == Side::Right)]);
            }
        }
        let suffixes = suffix_array(&text)?;
        let shared = shared_prefixes(&text, &suffixes, &ranks(&suffixes));
        Ok(Self { shapes, starts, suffixes, shared })
    }

    fn repeat_of(&self, segments: usize) -> Option<Repeat> {
        // The first run in the current group of suffixes that start alike.
        let mut first: Option<(Place, bool)> = None;
        let is_like_previous = |rank: usize| {
            self.shared.get(rank).is_some_and(|&shared| shared as usize >= 2 * segments - 1)
        };
        for (rank, &suffix) in self.suffixes.iter().enumerate() {
            if !is_like_previous(rank) {
                first = None;
                if !is_like_previous(rank + 1) {
                    continue;
                }
            }
            let Some((place, reversed)) = self.run_at(suffix as usize, segments) else { continue };
            // A run that equals its own reversal is no repeat.
            let (other, other_reversed) = *first.get_or_insert((place, reversed));
            if other != place {
                let places = [place.min(other), place.max(other)];
                return Some(Repeat { segments, places, reversed: reversed != other_reversed });
            }
        }
        None
    }

    /// The run that starts at a position of the text, if one does, and whether it is written backwards.
    fn run_at(&self, position: usize, segments: usize) -> Option<(Place, bool)> {
        let word = self.starts.partition_point(|&start| start <= position) - 1;
        let (shape, reversed, start) =
            (word / 2, word % 2 == 1, (position - self.starts[word]) / 2);
        let n = self.shapes[shape].segments();
        let fits = if self.shapes[shape].is_closed() {
            start < n && segments <= n
        } else {
            start + segments <= n
        };
        (fits && position.is_multiple_of(2)).then(|| {
            let segment = if reversed { (2 * n - start - segments) % n } else { start };
            (Place { shape, segment }, reversed)
        })
    }
}
