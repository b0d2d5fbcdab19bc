//! The baseline without the turn encoding: KMP over coordinate steps, for each of the pattern's
//! four rotations in each of its two directions.

use std::ops::ControlFlow::{self, Continue};

use bytemuck::{Pod, Zeroable};

use super::{Mirror, Occurrence, Shape};
use crate::algorithms::Kmp;
use crate::matcher::{About, Bound, Finder, Unsupported};
use crate::probe::Probe;
use crate::symbol::Symbol;

pub const ABOUT: About = About::new("eight-pass-kmp")
    .family("snakes only")
    .cost("O(n + m)", "O(m)")
    .source("the direct solution of Baekjoon 24522")
    .bound(Bound::comparisons("2n - 1 per pass", |n, _| 2 * n - 1));

/// A segment as a vector.
#[derive(Clone, Copy, Debug, Eq, Pod, Zeroable)]
#[repr(C, align(8))]
pub struct Step(i32, i32);

impl Symbol for Step {}

/// One comparison of words. The derived one takes several instructions, which would slow the baseline.
impl PartialEq for Step {
    #[inline]
    fn eq(&self, other: &Self) -> bool {
        self.code() == other.code()
    }
}

impl Step {
    fn fits_in(self, other: Self) -> bool {
        let within = |part: i32, whole: i32| (whole.min(0)..=whole.max(0)).contains(&part);
        within(self.0, other.0) && within(self.1, other.1)
    }
}

/// A shape as vectors. An outline has two laps of them.
pub struct Path {
    pub steps: Vec<Step>,
    pub segments: usize,
    closed: bool,
}

impl Path {
    pub fn of(shape: &Shape) -> Self {
        let vectors = shape.points().zip(shape.points().skip(1));
        let mut steps: Vec<Step> =
            vectors.map(|(a, b)| Step((b.0 - a.0) as i32, (b.1 - a.1) as i32)).collect();
        if shape.is_closed() {
            steps.extend_from_within(..);
        }
        Self { steps, segments: shape.segments(), closed: shape.is_closed() }
    }
}

struct Pass {
    inside: Finder<Step, Kmp>,
    first: Step,
    last: Step,
    occurrence: Occurrence,
}

/// One prepared pattern. Mirror images take eight passes more.
pub struct EightPasses {
    passes: Vec<Pass>,
    segments: usize,
    closed: bool,
}

impl EightPasses {
    pub fn new(pattern: &Path, mirror: Mirror) -> Result<Self, Unsupported> {
        let Path { segments, closed, .. } = *pattern;
        if segments < 2 {
            return Err(Unsupported::new(super::NO_CORNER));
        }
        let (mut passes, mut images) = (Vec::with_capacity(8), Vec::new());
        for (mirrored, reversed) in mirror.images() {
            let mut image: Vec<Step> = pattern.steps[..segments].to_vec();
            if mirrored {
                image.iter_mut().for_each(|step| step.0 = -step.0);
            }
            // The half turn that reversal also makes is among the four rotations.
            if reversed {
                image.reverse();
            }
            let rotate = |image: &mut [Step]| {
                image.iter_mut().for_each(|step| *step = Step(-step.1, step.0))
            };
            while image[0].0 <= 0 {
                rotate(&mut image);
            }
            // A pattern that is its own reversal has only one direction.
            if images.contains(&image) {
                continue;
            }
            for _ in 0..4 {
                let inside = Finder::new(Kmp, &image[1..segments - 1])?;
                let occurrence = Occurrence {
                    pattern: 0,
                    segment: 0,
                    mirrored,
                    reversed,
                    len: segments,
                    is_closed: closed,
                };
                passes.push(Pass {
                    inside,
                    first: image[0],
                    last: image[segments - 1],
                    occurrence,
                });
                rotate(&mut image);
            }
            images.push(image);
        }
        Ok(Self { passes, segments, closed })
    }

    /// The length of the word that each pass searches for.
    pub fn inside_lengths(&self) -> impl Iterator<Item = usize> {
        self.passes.iter().map(|_| self.segments - 2)
    }

    pub fn search(
        &self,
        shape: &Path,
        probe: &mut impl Probe,
        found: &mut impl FnMut(Occurrence) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        let [_, text @ .., _] = &shape.steps[..] else { return Continue(()) };
        if self.segments > shape.segments + 1
            || self.closed && !(shape.closed && shape.segments == self.segments)
        {
            return Continue(());
        }
        let mut congruent = Vec::new();
        for &Pass { ref inside, first, last, occurrence } in &self.passes {
            // After exactly one lap, both ends share a segment.
            let shared = Step(first.0.saturating_add(last.0), first.1.saturating_add(last.1));
            let needed_first = if self.segments > shape.segments { shared } else { first };
            inside.search(text, probe, &mut |segment| {
                let before = shape.steps[segment];
                let after = shape.steps[segment + self.segments - 1];
                if segment < shape.segments
                    && first.fits_in(before)
                    && needed_first.fits_in(before)
                    && last.fits_in(after)
                {
                    let occurrence = Occurrence { segment, ..occurrence };
                    if self.closed { congruent.push(occurrence) } else { found(occurrence)? }
                }
                Continue(())
            })?;
        }
        congruent.into_iter().min_by_key(Occurrence::preference).into_iter().try_for_each(found)
    }
}
