//! A pattern's place on a shape, and the orders in which the finders give those.

use std::cmp::Reverse;
use std::ops::Range;
use std::vec::IntoIter;

use super::Shape;
use crate::matcher::hit::leftmost_longest;

/// A set of points on a shape that is a copy of a pattern.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub struct Occurrence {
    /// The pattern's number, from 0.
    pub pattern: usize,
    /// The first segment of the shape that it lies on, from 0.
    pub segment: usize,
    /// Whether it is the pattern's mirror image.
    pub mirrored: bool,
    /// Whether the pattern runs against the shape's direction.
    pub reversed: bool,
    /// The pattern's number of segments.
    pub(crate) len: usize,
    pub(crate) is_closed: bool,
}

impl Occurrence {
    /// One image of a pattern, at the shape's start.
    pub(crate) fn of((number, pattern): (usize, &Shape), mirrored: bool, reversed: bool) -> Self {
        let (len, is_closed) = (pattern.segments(), pattern.is_closed());
        Self { pattern: number, segment: 0, mirrored, reversed, len, is_closed }
    }

    /// The segments that it lies on. Across an outline's starting point, the numbers go on into a second lap.
    pub fn range(&self) -> Range<usize> {
        self.segment..self.segment + self.len
    }

    /// Of the ways in which a symmetric outline matches, the least by this key is reported.
    pub(super) fn preference(&self) -> (bool, bool, usize) {
        (self.mirrored, self.reversed, self.segment)
    }
}

/// The occurrences in order of segment and pattern.
#[inline]
pub fn along(mut all: Vec<Occurrence>) -> IntoIter<Occurrence> {
    all.sort_unstable_by_key(|&at| (at.segment, at));
    all.into_iter()
}

/// The first along the shape, and the longest of those.
pub fn first(all: &[Occurrence]) -> Option<Occurrence> {
    all.iter().copied().min_by_key(|&at| (at.segment, Reverse(at.len), at))
}

/// The last along the shape, and the longest of those.
pub fn last(all: &[Occurrence]) -> Option<Occurrence> {
    all.iter().copied().min_by_key(|&at| (Reverse(at.segment), Reverse(at.len), at))
}

/// From the [`first`] on, the leftmost and longest that share no segment.
#[inline]
pub fn disjoint(mut all: Vec<Occurrence>, shape: &Shape) -> IntoIter<Occurrence> {
    if let Some(first) = first(&all) {
        // On an outline, none may come round to the first.
        all.retain(|&at| at == first || at.range().end <= first.segment + shape.segments());
    }
    Vec::from_iter(leftmost_longest([along(all).collect()], Occurrence::range)).into_iter()
}

/// Keeps one occurrence for each run, and one for each closed pattern, in order of pattern and segment.
pub fn each_once(mut found: Vec<Occurrence>) -> Vec<Occurrence> {
    let run = |at: &Occurrence| (at.pattern, if at.is_closed { 0 } else { at.segment });
    found.sort_by_key(|at| (run(at), at.preference()));
    found.dedup_by_key(|at| run(at));
    found
}

/// The methods that follow from a `find_all` that may fail.
macro_rules! methods_from_find_all {
    () => {
        /// The first occurrence along the shape, and the longest of those that start there.
        pub fn find(&self, shape: &Shape) -> Result<Option<Occurrence>, Unsupported> {
            Ok(occurrence::first(&self.find_all(shape)?))
        }

        /// The occurrence that starts last, and the longest of those.
        pub fn rfind(&self, shape: &Shape) -> Result<Option<Occurrence>, Unsupported> {
            Ok(occurrence::last(&self.find_all(shape)?))
        }

        /// All occurrences, in order of segment and pattern.
        pub fn find_iter(&self, shape: &Shape) -> Result<IntoIter<Occurrence>, Unsupported> {
            Ok(occurrence::along(self.find_all(shape)?))
        }

        /// From the first occurrence on, the leftmost and longest that share no segment.
        pub fn find_disjoint(&self, shape: &Shape) -> Result<IntoIter<Occurrence>, Unsupported> {
            Ok(occurrence::disjoint(self.find_all(shape)?, shape))
        }
    };
}
pub(super) use methods_from_find_all;
