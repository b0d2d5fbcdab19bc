//! Finding copies of a pattern at any size.
//!
//! The ratio of two neighbouring lengths does not change with the scale. In lowest terms, and with
//! the corner between them, it is a symbol of 64 bits, so any matcher finds the inner segments.

use std::ops::ControlFlow::Continue;
use std::vec::IntoIter;

use super::runs::Image;
use super::{Mirror, Occurrence, Shape, Side, Turn, occurrence};
use crate::matcher::{Engine, IntoEngine, Unsupported};
use crate::probe::Off;

/// Patterns, prepared to be found at any scale, in time linear in the shape if the engine is linear.
///
/// An occurrence is a run of as many segments as the pattern has. For some factor s > 0, each inner
/// segment is s times the pattern's, and each end is at least that. A run counts once, however many ways
/// it fits. On an outline it may cross the starting point. A closed pattern matches only a whole
/// outline, once. A search fails only if the shape is too long for an index.
///
/// ```
/// use needlework::algorithms::Auto;
/// use needlework::snake::{Mirror, ScaledFinder, Shape};
///
/// let step = Shape::from_points([(0, 0), (2, 0), (2, 2), (4, 2)])?;
/// let larger = Shape::from_points([(0, 0), (9, 0), (9, 3), (12, 3)])?;
/// let finder = ScaledFinder::new(Auto::default(), &[step], Mirror::Excluded)?;
/// let found = finder.find_all(&larger)?;
/// assert_eq!(finder.scale(found[0], &larger), (3, 2));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct ScaledFinder<E: Engine<u64>> {
    engine: E,
    proportions: Proportions,
    words: Vec<Vec<u64>>,
    prepared: E::Prepared,
}

/// What a match of each word of ratios stands for: the images of the patterns, in order of pattern.
pub struct Proportions(Vec<Image>);

/// A shape's segments, and the ratios that a matcher searches.
pub struct Ratios {
    pub segments: Vec<Turn>,
    pub text: Vec<u64>,
}

pub(super) fn require_two_corners(patterns: &[Shape]) -> Result<(), Unsupported> {
    match patterns.iter().all(|pattern| pattern.segments() > 2) {
        true => Ok(()),
        false => Err(Unsupported::new("a pattern of any size needs at least two corners")),
    }
}

pub(super) fn gcd(mut a: u32, mut b: u32) -> u32 {
    while b > 0 {
        (a, b) = (b, a % b);
    }
    a
}

fn lowest_terms(a: Turn, b: Turn) -> (u32, u32) {
    let divisor = gcd(a.length(), b.length());
    (a.length() / divisor, b.length() / divisor)
}

/// A symbol for each pair of neighbours.
fn ratios(segments: &[Turn]) -> Vec<u64> {
    let symbol = |pair: &[Turn]| {
        let (first, second) = lowest_terms(pair[0], pair[1]);
        u64::from(first) << 32 | u64::from(second) << 1 | u64::from(pair[0].side() == Side::Right)
    };
    segments.windows(2).map(symbol).collect()
}

impl<E: Engine<u64>> ScaledFinder<E> {
    /// Prepares `patterns`. Fails if one has no inner segment to fix the scale, or the algorithm declines it.
    pub fn new(
        algorithm: impl IntoEngine<u64, E>,
        patterns: &[Shape],
        mirror: Mirror,
    ) -> Result<Self, Unsupported> {
        let engine = algorithm.into_engine();
        let (proportions, words) = Proportions::of(patterns, mirror)?;
        Ok(Self { prepared: engine.prepare(&words)?, engine, proportions, words })
    }

    occurrence::methods_from_find_all!();

    /// The number of occurrences.
    pub fn count(&self, shape: &Shape) -> Result<usize, Unsupported> {
        Ok(self.find_all(shape)?.len())
    }

    /// All occurrences, in order of pattern and segment.
    pub fn find_all(&self, shape: &Shape) -> Result<Vec<Occurrence>, Unsupported> {
        let Self { engine, proportions, words, prepared } = self;
        let (ratios, mut found) = (proportions.ratios(shape), Vec::new());
        let text = (&ratios.text[..], &engine.index(&ratios.text, &mut Off)?);
        let _ = engine.search((words, prepared), text, &mut Off, &mut |number, at| {
            found.extend(proportions.occurrence(shape, &ratios, number, at));
            Continue(())
        });
        Ok(occurrence::each_once(found))
    }

    /// How many times as large as its pattern an occurrence is, as a fraction in lowest terms.
    /// Panics unless this finder found it on this shape.
    pub fn scale(&self, occurrence: Occurrence, shape: &Shape) -> (u32, u32) {
        let is_laid_so =
            |image: &&Image| Occurrence { segment: 0, ..occurrence } == image.occurrence;
        let image = self
            .proportions
            .images_of(occurrence.pattern)
            .iter()
            .find(is_laid_so)
            .expect("this finder found it");
        let inner = image.inner().start;
        lowest_terms(
            shape.turns()[(occurrence.segment + inner) % shape.segments()],
            image.segments[inner],
        )
    }
}

impl Proportions {
    /// Also returns the words that a matcher must find: the ratios of each image's inner segments.
    pub fn of(patterns: &[Shape], mirror: Mirror) -> Result<(Self, Vec<Vec<u64>>), Unsupported> {
        require_two_corners(patterns)?;
        let images = Image::all(patterns, mirror);
        let words = images.iter().map(|image| ratios(&image.segments[image.inner()])).collect();
        Ok((Self(images), words))
    }

    pub fn ratios(&self, shape: &Shape) -> Ratios {
        let segments = shape.unrolled_for(&self.0);
        Ratios { text: ratios(&segments), segments }
    }

    /// The occurrence, if any, that a match of the word with this number stands for.
    #[inline]
    pub fn occurrence(
        &self,
        shape: &Shape,
        ratios: &Ratios,
        number: usize,
        at: usize,
    ) -> Option<Occurrence> {
        let image = &self.0[number];
        let segment = at.checked_sub(image.inner().start)?;
        let fits = segment < image.starts(shape) && rest_fits(image, &ratios.segments[segment..]);
        fits.then_some(Occurrence { segment, ..image.occurrence })
    }

    fn images_of(&self, pattern: usize) -> &[Image] {
        let before =
            |pattern: usize| self.0.partition_point(|image| image.occurrence.pattern < pattern);
        &self.0[before(pattern)..before(pattern + 1)]
    }
}

/// Tests what the ratios of the inner segments leave open: the corners around those, and the ends.
fn rest_fits(image: &Image, run: &[Turn]) -> bool {
    let (pattern, last) = (&image.segments, image.segments.len() - 1);
    let turns_alike = |i: usize| run[i].side() == pattern[i].side();
    if image.occurrence.is_closed {
        return turns_alike(last);
    }
    let product = |a: Turn, b: Turn| u64::from(a.length()) * u64::from(b.length());
    let is_long_enough = |i: usize| product(run[i], pattern[1]) >= product(pattern[i], run[1]);
    turns_alike(0) && turns_alike(last - 1) && is_long_enough(0) && is_long_enough(last)
}
