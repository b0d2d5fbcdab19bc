//! Shape search over any string-matching engine.
//!
//! A pattern's first and last segments, its *ends*, need only be no longer than the shape's. That is not
//! an equivalence relation, so no string matcher can test it. The engine matches the *inside*, the turns
//! between the ends, and the ends are checked afterwards.

use std::ops::ControlFlow::{self, Continue};

use super::ends::{Ends, Segments};
use super::runs::each_once;
use super::{Shape, Turn};
use crate::matcher::{Engine, Unsupported};
use crate::probe::{Event, Off, Probe};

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

/// One way to lay a pattern along a shape.
struct Variant {
    /// All but its `segment` is known in advance.
    occurrence: Occurrence,
    /// The number of inner segments, kept here to spare each match a look-up.
    inside: usize,
    /// A closed pattern has none.
    ends: Option<Ends>,
}

/// Patterns, prepared once for any number of shapes.
///
/// Each distinct set of points counts once. Matches on a closed outline run across its starting
/// point, for at most one lap. A closed pattern matches only a whole congruent outline. A shape
/// that crosses itself is matched in the order it is drawn.
pub struct ShapeFinder<E: Engine<Turn>> {
    engine: E,
    insides: Vec<Vec<Turn>>,
    /// For each inside, the variants that have it.
    variants: Vec<Vec<Variant>>,
    prepared: E::Prepared,
    /// The variants of one corner, which leave the engine nothing to match.
    corners: Vec<(Ends, Occurrence)>,
}

/// One direction in which a pattern is looked for.
#[cfg(feature = "lab")]
pub struct Way {
    /// The number of its inside. A pattern of one corner has none.
    pub inside: Option<usize>,
    pub reversed: bool,
    pub ends: Option<Ends>,
}

/// What a search needs of a shape, beyond the shape itself.
pub struct PreparedShape<I> {
    /// An outline's turns, which go on into a second lap.
    laps: Option<Vec<Turn>>,
    indexed: I,
}

/// The `insides`, `variants` and `corners` of a [`ShapeFinder`].
type Layout = (Vec<Vec<Turn>>, Vec<Vec<Variant>>, Vec<(Ends, Occurrence)>);

fn lay_out(patterns: &[Shape], mirror: Mirror) -> Result<Layout, Unsupported> {
    let (mut insides, mut variants) = (Vec::new(), Vec::<Vec<Variant>>::new());
    let mut corners: Vec<(Ends, Occurrence)> = Vec::new();
    for (number, pattern) in patterns.iter().enumerate() {
        if pattern.turns().is_empty() {
            return Err(Unsupported::new(super::NO_CORNER));
        }
        let (own, own_corners) = (insides.len(), corners.len());
        for (mirrored, reversed) in mirror.images() {
            let Shape { turns: mut inside, tail, .. } = pattern.image(mirrored, reversed);
            let ends = tail.map(|tail| (inside.remove(0), tail));
            let occurrence = Occurrence { pattern: number, segment: 0, mirrored, reversed };
            let length = inside.len();
            // Variants with equal encodings cover equal sets of points, so only the first is kept.
            if let Some(ends) = ends.filter(|_| inside.is_empty()) {
                if corners[own_corners..].iter().all(|&(known, _)| known != ends) {
                    corners.push((ends, occurrence));
                }
                continue;
            }
            let slot =
                (own..insides.len()).find(|&slot| insides[slot] == inside).unwrap_or_else(|| {
                    insides.push(inside);
                    variants.push(Vec::new());
                    insides.len() - 1
                });

            if variants[slot].iter().all(|variant| variant.ends != ends) {
                variants[slot].push(Variant { occurrence, inside: length, ends });
            }
        }
    }
    Ok((insides, variants, corners))
}

impl<E: Engine<Turn>> ShapeFinder<E> {
    /// Prepares `patterns`. Fails if one has no corner, or the engine declines it.
    pub fn new(engine: E, patterns: &[Shape], mirror: Mirror) -> Result<Self, Unsupported> {
        let (insides, variants, corners) = lay_out(patterns, mirror)?;
        Ok(Self { prepared: engine.prepare(&insides)?, engine, insides, variants, corners })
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
        let _ = self.search(
            shape,
            &self.prepare_shape(shape, &mut Off)?,
            &mut Off,
            &mut |occurrence| {
                visit(occurrence);
                Continue(())
            },
        );
        Ok(())
    }

    #[cfg(feature = "lab")]
    pub(crate) fn insides(&self) -> &[Vec<Turn>] {
        &self.insides
    }

    #[cfg(feature = "lab")]
    pub(crate) fn ways(&self) -> impl Iterator<Item = Way> {
        let corners = self.corners.iter().map(|&(ends, at)| Way {
            inside: None,
            reversed: at.reversed,
            ends: Some(ends),
        });
        corners.chain(self.variants.iter().enumerate().flat_map(|(slot, variants)| {
            variants.iter().map(move |own| Way {
                inside: Some(slot),
                reversed: own.occurrence.reversed,
                ends: own.ends,
            })
        }))
    }

    /// The lengths of the words that the engine searches for.
    pub(crate) fn inside_lengths(&self) -> impl Iterator<Item = usize> {
        self.insides.iter().map(Vec::len)
    }

    pub(crate) fn prepare_shape(
        &self,
        shape: &Shape,
        probe: &mut impl Probe,
    ) -> Result<PreparedShape<E::Indexed>, Unsupported> {
        let laps = shape.is_closed().then(|| {
            let (turns, longest) = (shape.turns(), self.inside_lengths().max().unwrap_or(0));
            [turns, &turns[..longest.min(turns.len())]].concat()
        });
        Ok(PreparedShape { indexed: self.engine.index(self.text(shape, &laps), probe)?, laps })
    }

    pub(crate) fn searched<'s>(
        &self,
        shape: &'s Shape,
        prepared: &'s PreparedShape<E::Indexed>,
    ) -> &'s [Turn] {
        self.text(shape, &prepared.laps)
    }

    /// What the engine searches. It leaves out the shape's first turn, as an inside needs a segment
    /// before it.
    fn text<'s>(&self, shape: &'s Shape, laps: &'s Option<Vec<Turn>>) -> &'s [Turn] {
        let turns = laps.as_deref().unwrap_or(shape.turns());
        turns.get(1..).filter(|_| !self.insides.is_empty()).unwrap_or_default()
    }

    pub(crate) fn search(
        &self,
        shape: &Shape,
        prepared: &PreparedShape<E::Indexed>,
        probe: &mut impl Probe,
        found: &mut impl FnMut(Occurrence) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        let segments = Segments::of(shape);
        for &(ends, occurrence) in &self.corners {
            probe.record(Event::Begin);
            segments
                .for_each_corner(ends, |segment| found(Occurrence { segment, ..occurrence }))?;
        }
        // A symmetric outline matches in several ways, and counts once.
        let mut congruent = Vec::new();
        let text = (self.searched(shape, prepared), &prepared.indexed);
        let variants = &self.variants[..];
        let kept = &mut congruent;
        let emit = &mut *found;
        self.engine.search(
            (&self.insides, &self.prepared),
            text,
            probe,
            &mut move |slot, segment| {
                for &Variant { occurrence, inside, ends } in &variants[slot] {
                    match ends {
                        Some(ends) if segments.fits(segment, inside, ends) => {
                            emit(Occurrence { segment, ..occurrence })?
                        }
                        None if segments.is_outline_of(inside) => {
                            keep(kept, Occurrence { segment: (segment + 1) % inside, ..occurrence })
                        }
                        _ => {}
                    }
                }
                Continue(())
            },
        )?;
        each_once(congruent, &|_| true).into_iter().try_for_each(found)
    }
}

/// Kept out of the search loop, because matches of closed patterns are rare.
#[cold]
#[inline(never)]
fn keep(congruent: &mut Vec<Occurrence>, new: Occurrence) {
    congruent.push(new);
}
