//! Shape search over any string-matching engine.

use std::iter::once;
use std::ops::ControlFlow::Continue;
use std::vec::IntoIter;

use super::insides::Insides;
use super::{Occurrence, Shape, Turn, occurrence};
use crate::matcher::{Engine, IntoEngine, Unsupported};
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

/// Patterns, prepared once for any number of shapes.
///
/// Each distinct set of points counts once. Matches on a closed outline run across its starting
/// point, for at most one lap. A closed pattern matches only a whole congruent outline. A shape
/// that crosses itself is matched in the order it is drawn.
///
/// Each search goes through the whole shape, and fails only if that is too long for an index.
pub struct ShapeFinder<E: Engine<Turn>> {
    engine: E,
    insides: Insides,
    words: Vec<Vec<Turn>>,
    prepared: E::Prepared,
}

impl<E: Engine<Turn>> ShapeFinder<E> {
    /// Prepares `patterns`. Fails if one has no corner, or the algorithm declines it.
    pub fn new(
        algorithm: impl IntoEngine<Turn, E>,
        patterns: &[Shape],
        mirror: Mirror,
    ) -> Result<Self, Unsupported> {
        let engine = algorithm.into_engine();
        let (insides, words) = Insides::of(patterns, mirror)?;
        Ok(Self { prepared: engine.prepare(&words)?, engine, insides, words })
    }

    occurrence::methods_from_find_all!();

    /// The number of occurrences.
    pub fn count(&self, shape: &Shape) -> Result<usize, Unsupported> {
        let mut count = 0;
        self.for_each(shape, |_| count += 1)?;
        Ok(count)
    }

    /// All occurrences, in order of pattern and segment.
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
