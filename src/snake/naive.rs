//! The baseline of the scaled and the tolerant search: every run is tried, a segment at a time.

use super::occurrence::each_once;
use super::runs::Image;
use super::{Mirror, Occurrence, Shape, Turn};
use crate::matcher::Unsupported;
use crate::probe::{Event, Probe};

pub struct EveryRun {
    images: Vec<Image>,
    /// `None` for the scaled search, in which a copy may have any size.
    tolerance: Option<u32>,
}

impl EveryRun {
    pub fn new(
        patterns: &[Shape],
        mirror: Mirror,
        tolerance: Option<u32>,
    ) -> Result<Self, Unsupported> {
        if tolerance.is_none() {
            super::scaled::require_two_corners(patterns)?;
        }
        Ok(Self { images: Image::all(patterns, mirror), tolerance })
    }

    pub fn find_all(&self, shape: &Shape, probe: &mut impl Probe) -> Vec<Occurrence> {
        let (segments, mut found) = (shape.unrolled_for(&self.images), Vec::new());
        for image in &self.images {
            for start in 0..image.starts(shape) {
                let fits = |i: usize| {
                    let last_equal = self.fits(image, &segments[start..], i);
                    probe.record(Event::Compare {
                        pattern: i,
                        text: start + i,
                        len: 1,
                        last_equal,
                    });
                    last_equal
                };
                if (0..image.segments.len()).all(fits) {
                    found.push(Occurrence { segment: start, ..image.occurrence });
                }
            }
        }
        each_once(found)
    }

    /// Whether segment `i` of the run, with the corner after it, is like the image's.
    fn fits(&self, image: &Image, run: &[Turn], i: usize) -> bool {
        let (pattern, inner) = (&image.segments, image.inner());
        let length = |turn: Turn| i64::from(turn.length());
        let (excess, allowed) = match self.tolerance {
            Some(tolerance) => (length(run[i]) - length(pattern[i]), tolerance.into()),
            None => (length(run[i]) * length(pattern[1]) - length(pattern[i]) * length(run[1]), 0),
        };
        (i >= inner.end || run[i].side() == pattern[i].side())
            && excess >= -allowed
            && (excess <= allowed || !inner.contains(&i))
    }
}
