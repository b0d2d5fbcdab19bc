//! The task's input and its right answer.

use std::any::Any;
use std::cell::OnceCell;
use std::ops::ControlFlow::{self, Continue};

use bytemuck::cast_slice;

use crate::lab::formats::{judge, shapes};
use crate::lab::searcher::Match;
use crate::lab::task::dictionary::Dictionary;
use crate::lab::task::input::{Input, InputFile, Lengths, Visit, numbered, pick};
use crate::snake::eight_pass::Path;
use crate::snake::{Mirror, Occurrence, Point, Shape, Side, Turn};

pub struct Snakes {
    pub shapes: Vec<Shape>,
    /// Each has at least one corner.
    pub patterns: Vec<Shape>,
    pub mirror: Mirror,
    /// The encoding that `eight-pass-kmp` searches. Like the turns, it is made once and never timed.
    paths: OnceCell<[Vec<Path>; 2]>,
}

impl Snakes {
    pub fn new(shapes: Vec<Shape>, patterns: Vec<Shape>, mirror: Mirror) -> Self {
        Self { shapes, patterns, mirror, paths: OnceCell::new() }
    }

    /// Each shape, paired with the number of segments in the shapes before it.
    pub fn shapes_with_offsets(&self) -> impl Iterator<Item = (usize, &Shape)> {
        self.shapes.iter().scan(0, |next: &mut usize, shape| {
            Some((std::mem::replace(next, *next + shape.segments()), shape))
        })
    }

    /// Whether the text is a single open shape with a corner, which is all that the judge format can
    /// hold.
    fn is_one_snake(&self) -> bool {
        matches!(&self.shapes[..], [snake] if !snake.is_closed() && snake.segments() > 1)
    }

    pub(super) fn paths(&self) -> &[Vec<Path>; 2] {
        let encode = |shapes: &Vec<Shape>| shapes.iter().map(Path::of).collect();
        self.paths.get_or_init(|| [&self.shapes, &self.patterns].map(encode))
    }
}

/// The bits of a match's `detail`.
const REVERSED: u32 = 1;
const MIRRORED: u32 = 2;

#[inline(always)]
pub fn to_match(offset: usize, at: Occurrence) -> Match {
    let detail = u32::from(at.reversed) * REVERSED + u32::from(at.mirrored) * MIRRORED;
    Match { pattern: at.pattern as u32, position: offset + at.segment, detail }
}

/// `offset` is that of the shape that the match is on.
pub fn to_occurrence(offset: usize, found: Match, patterns: &[Shape]) -> Occurrence {
    let (reversed, mirrored) = (found.detail & REVERSED != 0, found.detail & MIRRORED != 0);
    let (pattern, segment) = (found.pattern as usize, found.position - offset);
    Occurrence { segment, ..Occurrence::of((pattern, &patterns[pattern]), mirrored, reversed) }
}

pub fn vectors(shape: &Shape) -> Vec<Point> {
    shape.points().zip(shape.points().skip(1)).map(|(a, b)| (b.0 - a.0, b.1 - a.1)).collect()
}

fn rotate(vectors: &mut [Point]) {
    vectors.iter_mut().for_each(|(x, y)| (*x, *y) = (-*y, *x));
}

fn covers(whole: Point, part: Point) -> bool {
    (whole.0.signum(), whole.1.signum()) == (part.0.signum(), part.1.signum())
        && (whole.0 + whole.1).abs() >= (part.0 + part.1).abs()
}

impl Input for Snakes {
    fn data(&self) -> &dyn Any {
        self
    }

    fn lengths(&self) -> Lengths {
        let points = |shapes: &[Shape]| shapes.iter().map(|shape| shape.segments() + 1).collect();
        Lengths { texts: points(&self.shapes), patterns: points(&self.patterns) }
    }

    fn pattern_count(&self) -> usize {
        self.patterns.len()
    }

    /// Compares the segments' vectors directly, with no turn encoding. Each pattern has up to eight
    /// images: four rotations, forwards and backwards. The dictionary finds an image's inner segments,
    /// and then its two end segments must fit on those of the shape.
    ///
    /// It handles neither closed patterns nor mirror images, as no family has them.
    fn reference(&self, visit: Visit) -> ControlFlow<()> {
        let (mut images, mut ways) = (Vec::new(), Vec::new());
        for (pattern, shape) in self.patterns.iter().enumerate() {
            let (mut image, first) = (vectors(shape), images.len());
            for reversed in [false, true] {
                for _ in 0..4 {
                    rotate(&mut image);
                    if !images[first..].contains(&image) {
                        images.push(image.clone());
                        ways.push(Occurrence::of((pattern, shape), false, reversed));
                    }
                }
                // Walking a path backwards also negates its vectors. That is a half turn, which the
                // four rotations already cover.
                image.reverse();
            }
        }
        let inside = |image: &Vec<Point>| image[1..image.len() - 1].to_vec();
        let insides: Vec<Vec<Point>> = images.iter().map(inside).collect();
        let mut dictionary = Dictionary::new(&insides, 0);
        for (offset, shape) in self.shapes_with_offsets() {
            let (lap, steps) = (shape.segments(), vectors(shape));
            let steps = steps.repeat(if shape.is_closed() { 2 } else { 1 });
            let [_, inner @ .., _] = &steps[..] else { continue };
            let test = |way: usize, segment: usize| {
                let (image, last) = (&images[way], images[way].len() - 1);
                let (head, tail) = (image[0], image[last]);
                // A pattern that goes right round an outline starts and ends on the same segment, so
                // its two ends must fit on that segment together.
                let both = (head.0 + tail.0, head.1 + tail.1);
                let is_within_a_lap = last < lap || last == lap && covers(steps[segment], both);
                let fits = covers(steps[segment], head) && covers(steps[segment + last], tail);
                match segment < lap && is_within_a_lap && fits {
                    true => visit(to_match(offset, Occurrence { segment, ..ways[way] })),
                    false => Continue(()),
                }
            };
            dictionary.search(inner, |_| None, test)?;
        }
        Continue(())
    }

    fn describe(&self, found: Match) -> String {
        let way = if found.detail & REVERSED != 0 { "reversed " } else { "" };
        format!("pattern {} {way}at segment {}", found.pattern, found.position)
    }

    fn memory(&self) -> Vec<&[u8]> {
        self.shapes.iter().map(|shape| cast_slice(shape.turns())).collect()
    }

    fn files(&self) -> Vec<InputFile<'_>> {
        if !self.is_one_snake() {
            return vec![
                ("shapes.wkt".into(), Box::new(|out| shapes::write_wkt(&self.shapes, out))),
                ("patterns.wkt".into(), Box::new(|out| shapes::write_wkt(&self.patterns, out))),
            ];
        }
        let file = |index: usize| -> InputFile {
            let (snake, pattern) = (&self.shapes[0], &self.patterns[index]);
            (
                numbered("snake", index, "in"),
                Box::new(|out| judge::write_snake(snake, pattern, out)),
            )
        };
        (0..self.patterns.len()).map(file).collect()
    }

    /// On an outline, a pattern may start at any segment. It must leave at least one segment out, or it
    /// would be closed.
    fn places(&self, m: usize) -> Vec<usize> {
        let places = |shape: &Shape| match shape.segments() {
            all if shape.is_closed() && m <= all => all,
            _ if shape.is_closed() => 0,
            all => (all + 2).saturating_sub(m),
        };
        self.shapes.iter().map(places).collect()
    }

    fn cut_patterns(&mut self, places: &[(usize, usize)], m: usize) {
        let cut = |&(shape, start): &(usize, usize)| part(&self.shapes[shape], start, m - 1);
        self.patterns = places.iter().map(cut).collect();
    }

    fn with_patterns(&self, numbers: &[usize]) -> Option<Box<dyn Input>> {
        let fewer = Self::new(self.shapes.clone(), pick(&self.patterns, numbers), self.mirror);
        if self.paths.get().is_some() {
            fewer.paths();
        }
        Some(Box::new(fewer))
    }
}

/// The snake with these segments, each with the corner after it. The last corner is not used.
pub fn from_segments(segments: impl Iterator<Item = (u32, Side)>) -> Shape {
    let mut turns: Vec<Turn> = segments.map(|(length, side)| Turn::pack(length, side)).collect();
    let tail = turns.pop().map_or(0, Turn::length);
    Shape::from_turns(turns, tail).expect("generated segments have a length")
}

/// The part of a shape that has `segments` segments from `start` on. On an outline it may run
/// across the starting point.
pub fn part(shape: &Shape, start: usize, segments: usize) -> Shape {
    let tail = shape.tail().map(|length| Turn::pack(length, Side::Left));
    let turns = shape.turns()[start..].iter().chain(&tail).chain(shape.turns()).take(segments);
    from_segments(turns.map(|turn| (turn.length(), turn.side())))
}
