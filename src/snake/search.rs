//! Shape search over any string-matching engine.

use std::iter::once;
use std::ops::ControlFlow::Continue;

use super::insides::Insides;
use super::{Shape, Turn};
use crate::matcher::{Engine, Unsupported};
use crate::probe::Off;

/// Whether mirror images of a pattern count.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mirror {
    /// Only rotated and shifted copies count.
    Excluded,
    /// Mirror images count too.
    Included,
}

impl Mirror {
    /// The *images* of a pattern that are searched for, as pairs of `(mirrored, reversed)`.
    pub(super) fn images(self) -> impl Iterator<Item = (bool, bool)> {
        let images = [(false, false), (false, true), (true, false), (true, true)];
        images.into_iter().filter(move |&(mirrored, _)| !mirrored || self == Self::Included)
    }
}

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
}

impl Occurrence {
    /// Of the ways in which a symmetric outline matches, the least by this key is reported.
    pub(super) fn preference(&self) -> (bool, bool, usize) {
        (self.mirrored, self.reversed, self.segment)
    }
}

/// Patterns, prepared once for any number of shapes.
///
/// Each distinct set of points counts once. Matches on a closed outline run across its starting
/// point, for at most one lap. A closed pattern matches only a whole congruent outline. A shape
/// that crosses itself is matched in the order it is drawn.
pub struct ShapeFinder<E: Engine<Turn>> {
    engine: E,
    insides: Insides,
    words: Vec<Vec<Turn>>,
    prepared: E::Prepared,
}

impl<E: Engine<Turn>> ShapeFinder<E> {
    /// Prepares `patterns`. Fails if one has no corner, or the engine declines it.
    pub fn new(engine: E, patterns: &[Shape], mirror: Mirror) -> Result<Self, Unsupported> {
        let (insides, words) = Insides::of(patterns, mirror)?;
        Ok(Self { prepared: engine.prepare(&words)?, engine, insides, words })
    }

    /// The number of occurrences. Fails only if the shape is too long for an index.
    pub fn count(&self, shape: &Shape) -> Result<usize, Unsupported> {
        let mut count = 0;
        self.for_each(shape, |_| count += 1)?;
        Ok(count)
    }

    /// All occurrences, in order of pattern and segment. Fails only if the shape is too long for an index.
    pub fn find_all(&self, shape: &Shape) -> Result<Vec<Occurrence>, Unsupported> {
        let mut occurrences = Vec::new();
        self.for_each(shape, |occurrence| occurrences.push(occurrence))?;
        occurrences.sort_unstable();
        Ok(occurrences)
    }

    fn for_each(
        &self,
        shape: &Shape,
        mut visit: impl FnMut(Occurrence),
    ) -> Result<(), Unsupported> {
        let (text, mut ends) = (self.insides.text(shape), self.insides.on(shape));
        let indexed = self.engine.index(&text, &mut Off)?;
        let mut found = |occurrence| {
            visit(occurrence);
            Continue(())
        };
        let _ = ends.find_corners(|| (), &mut found);
        let take = &mut |number, segment| {
            ends.take(number, once(segment)).flatten().try_for_each(&mut found)
        };
        let _ =
            self.engine.search((&self.words, &self.prepared), (&text, &indexed), &mut Off, take);
        ends.finish().for_each(visit);
        Ok(())
    }
}
