//! Shape search as string matching.
//!
//! A pattern's first and last segments, its *ends*, need only be no longer than the shape's. That is not
//! an equivalence relation, so no string matcher can test it. A matcher finds the *inside*, the turns
//! between the ends, and the ends are tested afterwards.

use std::borrow::Cow;
use std::ops::ControlFlow;

use super::ends::{Ends, Segments};
use super::occurrence::each_once;
use super::{Mirror, Occurrence, Shape, Turn};
use crate::matcher::Unsupported;

/// An image of a pattern, without its inside.
pub struct Variant {
    /// All but its `segment` is known in advance.
    pub occurrence: Occurrence,
    /// The number of inner segments, kept here to spare each match a look-up.
    inside: usize,
    /// A closed pattern has none.
    pub ends: Option<Ends>,
}

/// What a match of each inside stands for.
pub struct Insides {
    /// For each inside, the variants that have it.
    pub variants: Vec<Vec<Variant>>,
    /// The variants of one corner, which leave a matcher nothing to find.
    pub corners: Vec<(Ends, Occurrence)>,
    longest: usize,
}

impl Insides {
    /// Also returns the words that a matcher must find. Fails if a pattern has no corner.
    pub fn of(patterns: &[Shape], mirror: Mirror) -> Result<(Self, Vec<Vec<Turn>>), Unsupported> {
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
                let occurrence = Occurrence::of((number, pattern), mirrored, reversed);
                let length = inside.len();
                // Variants with equal encodings cover equal sets of points, so only the first is kept.
                if let Some(ends) = ends.filter(|_| inside.is_empty()) {
                    if corners[own_corners..].iter().all(|&(known, _)| known != ends) {
                        corners.push((ends, occurrence));
                    }
                    continue;
                }
                let slot = (own..insides.len())
                    .find(|&slot| insides[slot] == inside)
                    .unwrap_or_else(|| {
                        insides.push(inside);
                        variants.push(Vec::new());
                        insides.len() - 1
                    });

                if variants[slot].iter().all(|variant| variant.ends != ends) {
                    variants[slot].push(Variant { occurrence, inside: length, ends });
                }
            }
        }
        let longest = insides.iter().map(Vec::len).max().unwrap_or(0);
        Ok((Self { variants, corners, longest }, insides))
    }

    /// What the matcher searches. It leaves out the shape's first turn, as an inside needs a segment
    /// before it. On an outline it goes on into a second lap.
    pub fn text<'s>(&self, shape: &'s Shape) -> Cow<'s, [Turn]> {
        let turns = shape.turns();
        match turns.get(1..).filter(|_| !self.variants.is_empty()) {
            Some(rest) if shape.is_closed() => {
                [rest, &turns[..self.longest.min(turns.len())]].concat().into()
            }
            rest => rest.unwrap_or_default().into(),
        }
    }

    pub fn on<'a>(&'a self, shape: &'a Shape) -> EndTest<'a> {
        EndTest { insides: self, segments: Segments::of(shape), congruent: Vec::new() }
    }
}

/// Turns the matches on one shape into occurrences.
pub struct EndTest<'a> {
    insides: &'a Insides,
    segments: Segments<'a>,
    /// The matches of closed patterns. A symmetric outline matches in several ways, and counts once.
    congruent: Vec<Occurrence>,
}

impl EndTest<'_> {
    /// Finds the patterns of one corner. `begin` is called before each pass over the shape.
    pub fn find_corners(
        &self,
        mut begin: impl FnMut(),
        mut found: impl FnMut(Occurrence) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        self.insides.corners.iter().try_for_each(|&(ends, occurrence)| {
            begin();
            self.segments
                .for_each_corner(ends, |segment| found(Occurrence { segment, ..occurrence }))
        })
    }

    /// Takes some matches of the inside with this number. For each open variant that has it, returns the
    /// occurrences among them.
    #[inline(always)]
    pub fn take(
        &mut self,
        number: usize,
        matches: impl Iterator<Item = usize> + Clone,
    ) -> impl Iterator<Item = impl Iterator<Item = Occurrence>> {
        let (segments, variants) = (self.segments, &self.insides.variants[number]);
        for &Variant { occurrence, inside, ends } in variants {
            if ends.is_none() && segments.is_outline_of(inside) {
                for segment in matches.clone() {
                    self.keep(Occurrence { segment: (segment + 1) % inside, ..occurrence });
                }
            }
        }
        variants.iter().filter_map(move |&Variant { occurrence, inside, ends }| {
            let fits = segments.test(inside, ends?);
            let fitting = matches.clone().filter(move |&segment| fits(segment));
            Some(fitting.map(move |segment| Occurrence { segment, ..occurrence }))
        })
    }

    /// Kept out of the search loop, because matches of closed patterns are rare.
    #[cold]
    #[inline(never)]
    fn keep(&mut self, new: Occurrence) {
        self.congruent.push(new);
    }

    /// The occurrences of closed patterns, once all matches are taken.
    pub fn finish(self) -> impl Iterator<Item = Occurrence> {
        each_once(self.congruent).into_iter()
    }
}
