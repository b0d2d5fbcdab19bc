//! A shape search step by step: the algorithm on the turn encoding, and the test of the ends.
//!
//! An algorithm sees only a symbol's bits, so its steps on turns are its steps on their 32-bit codes.
//! Whether a place counts as a match is taken from a real shape search.

use anyhow::Result;
use bytemuck::cast_slice;
use serde::Serialize;

use super::ends::{self, EndTest};
use super::spelling::Spelling;
use super::steps::{self, Found, Step};
use super::{MAX_PATTERN, MAX_TEXT, Pattern, Traces};
use crate::algorithms::Naive;
use crate::lab::competitor::Entry;
use crate::lab::task::find::{U32, Words};
use crate::lab::task::snake::{TASK, part};
use crate::matcher::EachPattern;
use crate::snake::{Insides, Mirror, Occurrence, Point, Shape, ShapeFinder, Turn};
use crate::symbol::Symbol;

/// Segment i of the snake is the text's symbol i.
#[derive(Serialize)]
pub struct Drawing {
    snake: Vec<Point>,
    pub ways: Vec<Way>,
}

/// The pattern in one of the directions in which it is looked for.
#[derive(Serialize)]
pub struct Way {
    pub name: &'static str,
    points: Vec<Point>,
    /// All of it, with the ends as least lengths.
    spelling: Spelling,
    /// The number of its inside.
    inside: usize,
    #[serde(skip)]
    reversed: bool,
    #[serde(skip)]
    ends: Option<(Turn, u32)>,
}

impl Way {
    fn all(pattern: &Shape, insides: &Insides) -> Vec<Self> {
        let corners = insides.corners.iter().map(|(_, at)| Self::new(pattern, 0, at.reversed));
        let mut ways = Vec::from_iter(corners);
        for (inside, variants) in insides.variants.iter().enumerate() {
            ways.extend(
                variants.iter().map(|own| Self::new(pattern, inside, own.occurrence.reversed)),
            );
        }
        if let [only] = &mut ways[..] {
            only.name = "the same in both directions";
        }
        ways
    }

    fn new(pattern: &Shape, inside: usize, reversed: bool) -> Self {
        let shape = if reversed { pattern.reversed() } else { pattern.clone() };
        let ends = shape.turns().first().copied().zip(shape.tail());
        let mut labels = encoding(&shape, shape.turns().len());
        if let (Some(_), [first, .., last]) = (ends, &mut labels[..]) {
            first.insert(0, '≥');
            last.insert(0, '≥');
        }
        Self {
            name: if reversed { "backwards" } else { "forwards" },
            points: shape.points().collect(),
            spelling: Spelling::of_labels(labels),
            inside,
            reversed,
            ends,
        }
    }

    pub fn is_closed(&self) -> bool {
        self.ends.is_none()
    }

    /// The test of the way with this number, whose inside follows the segment `at`, and the match if there
    /// is one. `found` has the occurrences, of which a closed pattern has at most one.
    fn test(&self, way: usize, snake: &Shape, at: usize, found: &mut Vec<Occurrence>) -> Vec<Step> {
        let len = self.spelling.symbols.len();
        let (test, is_match) = match self.ends {
            Some(ends) => {
                let is_match =
                    found.iter().any(|one| (one.segment, one.reversed) == (at, self.reversed));
                let (first_fits, first) = ends::first(ends.0, snake, at);
                let (last_fits, last) = ends::last(ends, snake, at, len);
                let verdict = if is_match { "Both fit" } else { "No match" };
                let words = format!("The ends at {at}, {}. {first} {last} {verdict}.", self.name);
                (EndTest { at, way, fits: Some([first_fits, last_fits]), words }, is_match)
            }
            None => {
                let is_match = found.pop().is_some();
                let words = ends::outline(snake, len, is_match);
                (EndTest { at: at.saturating_add(1), way, fits: None, words }, is_match)
            }
        };
        let found = Found { at: test.at % snake.segments(), len, way: Some(way) };
        [Step::Ends(test)].into_iter().chain(is_match.then_some(Step::Match(found))).collect()
    }
}

impl Traces {
    pub fn of_snakes(entries: &[Entry], pattern: &Shape, snake: &Shape) -> Result<Self> {
        // An inside needs a segment before it, so the search starts at the second.
        let mut all = Self { offset: 1, ..Self::default() };
        let pattern = all.kept_part("pattern", pattern, MAX_PATTERN);
        let snake = all.kept_part("snake", snake, MAX_TEXT);
        let patterns = std::slice::from_ref(&pattern);
        let (layout, insides) = Insides::of(patterns, Mirror::Excluded)?;
        let (searched, ways) = (layout.text(&snake), Way::all(&pattern, &layout));

        let mut turns = snake.turns().len();
        if snake.is_closed() {
            all.remarks.push(format!(
                "Note: the snake is an outline of {turns} segments, so from {turns} on its symbols go round again."
            ));
            // What is searched, and a segment on each side of it for the ends.
            turns = turns.max(searched.len() + 1) + 1;
        }
        all.text = Spelling::of_labels(encoding(&snake, turns));
        all.title = encoding(&pattern, pattern.turns().len()).join(" ");
        let turns = snake.turns().iter().chain(insides.iter().flatten());
        all.labels = turns.map(|turn| (turn.code(), label(turn))).collect();
        for (number, inside) in insides.iter().enumerate() {
            let own =
                Vec::from_iter(ways.iter().filter(|way| way.inside == number).map(|way| way.name));
            let name = Some(format!("the pattern's inside, {}", own.join(" and ")));
            all.patterns
                .push(Pattern { name, spelling: Spelling::of_labels(inside.iter().map(label)) });
        }

        let codes = |turns: &[Turn]| cast_slice::<Turn, u32>(turns).to_vec();
        let words =
            Words::new(codes(&searched), insides.iter().map(|inside| codes(inside)).collect());
        let finder = ShapeFinder::new(EachPattern(Naive), patterns, Mirror::Excluded)?;
        for entry in entries {
            steps::ensure_traceable(entry, &TASK)?;
            let mut found = finder.find_all(&snake)?;
            let mut test_ends = |inside: usize, at: usize| {
                let own = ways.iter().enumerate().filter(|(_, way)| way.inside == inside);
                own.flat_map(|(number, way)| way.test(number, &snake, at, &mut found)).collect()
            };
            let mut trace = steps::record(entry, &U32, &words, &mut test_ends)?;
            // A pattern of one corner has no inside, and only its ends are tested.
            if insides.is_empty() {
                trace.steps = (0..snake.turns().len()).flat_map(|at| test_ends(0, at)).collect();
                trace.matches = steps::matches(&trace.steps);
            }
            all.add(trace);
        }
        if pattern.is_closed() {
            all.remarks
                .push("Note: a closed pattern has no ends, so all of it is its inside.".into());
        }
        if insides.is_empty() {
            all.remarks.push(
                "Note: a pattern of one corner has no inside, so only its ends are tested.".into(),
            );
        }
        all.drawing = Some(Drawing { snake: snake.points().collect(), ways });
        Ok(all)
    }

    fn kept_part(&mut self, name: &str, shape: &Shape, most: usize) -> Shape {
        let kept = self.kept(name, shape.segments(), most, "segments");
        if kept < shape.segments() { part(shape, 0, kept) } else { shape.clone() }
    }
}

fn label(turn: &Turn) -> String {
    format!("{turn:?}")
}

/// The labels of so many of a shape's turns, which go round an outline again, and of its tail.
fn encoding(shape: &Shape, turns: usize) -> Vec<String> {
    let tail = shape.tail().map(|tail| tail.to_string());
    shape.turns().iter().cycle().take(turns).map(label).chain(tail).collect()
}
