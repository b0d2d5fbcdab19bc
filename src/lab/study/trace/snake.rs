//! A shape search step by step: the algorithm on the turn encoding, and the test of the ends.
//!
//! An algorithm sees only a symbol's bits, so its steps on turns are its steps on their 32-bit codes.
//! Whether the ends fit is taken from a real shape search.

use anyhow::Result;
use bytemuck::cast_slice;

use super::steps::{self, Step};
use super::{MAX_PATTERN, MAX_TEXT, Pattern, Traces};
use crate::algorithms::Naive;
use crate::lab::competitor::Entry;
use crate::lab::task::find::{U32, Words};
use crate::lab::task::snake::{TASK, part};
use crate::matcher::EachPattern;
use crate::snake::{Insides, Mirror, Occurrence, Shape, ShapeFinder, Turn};
use crate::symbol::Symbol;

/// One direction in which a pattern is looked for.
struct Way {
    /// The number of its inside.
    inside: usize,
    reversed: bool,
    ends: Option<(Turn, u32)>,
}

fn ways(insides: &Insides) -> Vec<Way> {
    let mut ways = Vec::new();
    for &(ends, at) in &insides.corners {
        ways.push(Way { inside: 0, reversed: at.reversed, ends: Some(ends) });
    }
    for (inside, variants) in insides.variants.iter().enumerate() {
        for own in variants {
            ways.push(Way { inside, reversed: own.occurrence.reversed, ends: own.ends });
        }
    }
    ways
}

impl Traces {
    pub fn of_snakes(entries: &[Entry], pattern: &Shape, snake: &Shape) -> Result<Self> {
        // An inside needs a segment before it, so the search starts at the second.
        let mut all = Self { offset: 1, ..Self::default() };
        let pattern = all.kept_part("pattern", pattern, MAX_PATTERN);
        let snake = all.kept_part("snake", snake, MAX_TEXT);
        let patterns = std::slice::from_ref(&pattern);
        let (layout, insides) = Insides::of(patterns, Mirror::Excluded)?;
        let (searched, ways) = (layout.text(&snake), ways(&layout));

        // On a closed outline a match may wrap around, so the search goes on past the last turn.
        all.text = encoding(&snake, snake.turns().len().max(searched.len() + 1));
        all.title = encoding(&pattern, pattern.turns().len()).join(" ");
        let turns = snake.turns().iter().chain(insides.iter().flatten());
        all.labels = turns.map(|turn| (turn.code(), label(turn))).collect();
        for (number, inside) in insides.iter().enumerate() {
            let own = ways.iter().filter(|way| way.inside == number);
            let mut directions = Vec::from_iter(own.map(direction));
            if ways.len() == 1 {
                directions = vec!["the same in both directions"];
            }
            let name = Some(format!("the pattern's inside, {}", directions.join(" and ")));
            all.patterns.push(Pattern { name, symbols: inside.iter().map(label).collect() });
        }
        all.drawing = Some([&snake, &pattern].map(|shape| shape.points().collect()));

        let codes = |turns: &[Turn]| cast_slice::<Turn, u32>(turns).to_vec();
        let words =
            Words::new(codes(&searched), insides.iter().map(|inside| codes(inside)).collect());
        let finder = ShapeFinder::new(EachPattern(Naive), patterns, Mirror::Excluded)?;
        for entry in entries {
            steps::ensure_traceable(entry, &TASK)?;
            let mut found = finder.find_all(&snake)?;
            let mut test_ends = |inside: usize, at: usize| {
                let own = ways.iter().filter(|way| way.inside == inside);
                own.flat_map(|way| all.test(way, at, pattern.segments(), &mut found)).collect()
            };
            let mut trace = steps::record(entry, &U32, &words, &mut test_ends)?;
            // A pattern of one corner has no inside, and only its ends are tested.
            if insides.is_empty() {
                trace.steps = (0..snake.turns().len()).flat_map(|at| test_ends(0, at)).collect();
                trace.matches = steps::matches(&trace.steps);
            }
            all.add(trace);
        }
        Ok(all)
    }

    fn kept_part(&mut self, name: &str, shape: &Shape, most: usize) -> Shape {
        let kept = self.kept(name, shape.segments(), most, "segments");
        if kept < shape.segments() { part(shape, 0, kept) } else { shape.clone() }
    }

    /// The steps that show the test of the pattern's two end segments, in one direction, from the segment
    /// `at` on. If they fit, a match follows. `found` has the occurrences, of which a closed pattern has at most one.
    fn test(&self, way: &Way, at: usize, len: usize, found: &mut Vec<Occurrence>) -> Vec<Step> {
        let (at, fits, text) = match way.ends {
            Some((first, last)) => {
                let fits =
                    found.iter().any(|one| (one.segment, one.reversed) == (at, way.reversed));
                let [before, after] =
                    [at, at + len - 1].map(|end| &self.text[end % self.text.len()]);
                let verdict = if fits { "They fit" } else { "They do not fit" };
                let text = format!(
                    "The ends, {}: the first needs at least {first:?}, and has {before}; the last needs a length of {last}, and has {after}. {verdict}.",
                    direction(way)
                );
                (at, fits, text)
            }
            None => {
                let fits = found.pop().is_some();
                let verdict =
                    if fits { "This is one" } else { "This is none, or is counted already" };
                (at + 1, fits, format!("A closed pattern matches only a whole outline. {verdict}."))
            }
        };
        let ends = Step::Ends { at, len, pattern: way.inside, fits, text };
        if fits { vec![ends, Step::Match { at, len }] } else { vec![ends] }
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

fn direction(way: &Way) -> &'static str {
    if way.reversed { "backwards" } else { "forwards" }
}
