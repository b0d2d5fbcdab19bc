//! Finding the rotated copies of each pattern on shapes. A shape is a line of horizontal and vertical
//! segments: a snake if it is open, and an outline if it is closed. Here n and m count points.
//!
//! A match's position is the number of its first segment, where the segments of all the shapes are
//! numbered consecutively. Its detail says whether it is reversed or mirrored.

pub mod similar;

use std::any::TypeId;
use std::cell::OnceCell;
use std::ops::ControlFlow::{self, Continue};

use bytemuck::cast_slice;

pub use self::similar::Likeness;
use super::dictionary::Dictionary;
use super::find::Letters;
use super::{
    Begin, Input, InputFile, Lengths, Match, Solver, Spelling, Task, Visit, numbered, pick,
};
use crate::lab::formats::{judge, shapes};
use crate::matcher::{Engine, Unsupported};
use crate::probe::{Event, Probe};
use crate::snake::eight_pass::{EightPasses, Path};
use crate::snake::{Mirror, Occurrence, Point, PreparedShape, Shape, ShapeFinder, Side, Turn};

pub const TASK: Task = Task {
    name: "snake",
    alphabet: "Turns",
    label: "snakes",
    suffix: " on snakes",
    input: TypeId::of::<Snakes>,
    own_axes: &[],
    shortest_pattern: 3,
    complete: |_| Ok(()),
    spelling: Some(Spelling {
        spell: spell_as_staircases,
        largest_letter: Turn::MAX_LENGTH as u64 - 1,
        padding: 3,
        multipliers: &[1],
        remark: "staircases whose inner steps are a = 1, b = 2 and so on",
    }),
    sketch: Some(|input| {
        let snakes = Snakes::of(input);
        [&snakes.shapes[0], &snakes.patterns[0]].map(|shape| shape.points().collect())
    }),
    model: None,
    prepares_text: false,
};

pub struct Snakes {
    pub shapes: Vec<Shape>,
    /// Each has at least one corner.
    pub patterns: Vec<Shape>,
    pub mirror: Mirror,
    /// The encoding that [`EightPassKmp`] searches. Like the turns, it is made once and never timed.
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
    pub fn is_one_snake(&self) -> bool {
        matches!(&self.shapes[..], [snake] if !snake.is_closed() && snake.segments() > 1)
    }

    fn paths(&self) -> &[Vec<Path>; 2] {
        let encode = |shapes: &Vec<Shape>| shapes.iter().map(Path::of).collect();
        self.paths.get_or_init(|| [&self.shapes, &self.patterns].map(encode))
    }
}

#[inline(always)]
fn to_match(offset: usize, at: Occurrence) -> Match {
    let detail = u32::from(at.reversed) | u32::from(at.mirrored) << 1;
    Match { pattern: at.pattern as u32, position: offset + at.segment, detail }
}

/// `offset` is that of the shape that the match is on.
pub fn to_occurrence(offset: usize, found: Match) -> Occurrence {
    let (reversed, mirrored) = (found.detail & 1 != 0, found.detail & 2 != 0);
    let (pattern, segment) = (found.pattern as usize, found.position - offset);
    Occurrence { pattern, segment, mirrored, reversed }
}

fn spell_as_staircases(letters: &Letters) -> Box<dyn Input> {
    let words = letters.map(|letter| {
        u8::try_from(letter).map_or(letter as u32, |byte| byte.wrapping_sub(b'a').into()) + 1
    });
    let spell = |word: &Vec<u32>| staircase([1].iter().chain(word).chain(&[1]).copied());
    let patterns = words.patterns.iter().map(spell).collect();
    Box::new(Snakes::new(vec![spell(&words.text)], patterns, Mirror::Excluded))
}

/// The snake with segments of these lengths that turns left and right alternately, and so never touches
/// itself.
pub fn staircase(lengths: impl Iterator<Item = u32>) -> Shape {
    from_segments(lengths.zip([Side::Left, Side::Right].into_iter().cycle()))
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
                        ways.push(Occurrence { pattern, segment: 0, mirrored: false, reversed });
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
        let Occurrence { pattern, segment, reversed, .. } = to_occurrence(0, found);
        format!("pattern {pattern} {}at segment {segment}", if reversed { "reversed " } else { "" })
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
            all if shape.is_closed() => all * usize::from(m <= all),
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

/// A probe that also calls `begin` as each search starts. Only the engine knows when that is.
struct Announcing<'a, P> {
    probe: &'a mut P,
    begin: Begin<'a>,
    memory: [&'a [u8]; 2],
}

impl<P: Probe> Probe for Announcing<'_, P> {
    const IS_OFF: bool = P::IS_OFF;

    #[inline(always)]
    fn record(&mut self, event: Event) {
        if event == Event::Begin {
            (self.begin)(&self.memory);
        }
        self.probe.record(event);
    }
}

/// Any engine searches the shapes' turns. Its time includes both directions of each pattern, and the
/// test of the end segments.
impl<E: Engine<Turn> + Clone + 'static> Solver<Snakes> for E {
    type Prepared = (ShapeFinder<E>, Vec<PreparedShape<E::Indexed>>);

    fn prepare(
        &self,
        input: &Snakes,
        probe: &mut impl Probe,
    ) -> Result<Self::Prepared, Unsupported> {
        let finder = ShapeFinder::new(self.clone(), &input.patterns, input.mirror)?;
        let mut shapes = Vec::with_capacity(input.shapes.len());
        for shape in &input.shapes {
            shapes.push(finder.prepare_shape(shape, probe)?);
        }
        Ok((finder, shapes))
    }

    fn search(
        &self,
        input: &Snakes,
        (finder, prepared): &Self::Prepared,
        probe: &mut impl Probe,
        begin: Begin,
        found: &mut impl FnMut(Match) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        input.shapes_with_offsets().zip(prepared).try_for_each(|((offset, shape), prepared)| {
            let memory = [shape.turns(), finder.searched(shape, prepared)].map(cast_slice);
            let probe = &mut Announcing { probe, begin, memory };
            finder.search(shape, prepared, probe, &mut |at| found(to_match(offset, at)))
        })
    }

    fn searched(&self, input: &Snakes, (finder, prepared): &Self::Prepared) -> Lengths {
        let texts =
            input.shapes.iter().zip(prepared).map(|(shape, own)| finder.searched(shape, own));
        Lengths {
            texts: texts.map(<[Turn]>::len).collect(),
            patterns: finder.inside_lengths().collect(),
        }
    }
}

/// The baseline that does without the turn encoding. It runs KMP on the segments' vectors, once for
/// each rotation and direction of a pattern.
pub struct EightPassKmp;

impl Solver<Snakes> for EightPassKmp {
    type Prepared = Vec<EightPasses>;

    fn prepare(&self, input: &Snakes, _: &mut impl Probe) -> Result<Self::Prepared, Unsupported> {
        let [_, patterns] = input.paths();
        patterns.iter().map(|pattern| EightPasses::new(pattern, input.mirror)).collect()
    }

    fn search(
        &self,
        input: &Snakes,
        prepared: &Self::Prepared,
        probe: &mut impl Probe,
        begin: Begin,
        found: &mut impl FnMut(Match) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        let [paths, _] = input.paths();
        for ((offset, _), path) in input.shapes_with_offsets().zip(paths) {
            for (pattern, passes) in prepared.iter().enumerate() {
                begin(&[cast_slice(&path.steps)]);
                probe.record(Event::Begin);
                passes.search(path, probe, &mut |at| {
                    found(to_match(offset, Occurrence { pattern, ..at }))
                })?;
            }
        }
        Continue(())
    }

    fn searched(&self, input: &Snakes, prepared: &Self::Prepared) -> Lengths {
        let [paths, _] = input.paths();
        Lengths {
            texts: paths.iter().map(|path| path.steps.len().saturating_sub(2)).collect(),
            patterns: prepared.iter().flat_map(EightPasses::inside_lengths).collect(),
        }
    }
}
