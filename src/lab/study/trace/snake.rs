//! A shape search step by step: the algorithm on the turn encoding, and the test of the ends.
//!
//! An algorithm sees only a symbol's bits, so its steps on turns are its steps on their 32-bit codes.
//! Whether the ends fit is taken from a real shape search.

use std::collections::BTreeSet;
use std::ops::ControlFlow::Continue;

use anyhow::Result;
use bytemuck::cast_slice;

use super::steps::{self, Action};
use super::{MAX_PATTERN, MAX_TEXT, Pattern, Traces};
use crate::lab::competitor::{Entry, Job};
use crate::lab::task::find::{U32, Words};
use crate::lab::task::snake::{Snakes, TASK, part, to_occurrence};
use crate::snake::{Insides, Mirror, Shape, Turn};
use crate::symbol::Symbol;

/// One direction in which a pattern is looked for.
struct Way {
    /// The number of its inside. A pattern of one corner has none.
    inside: Option<usize>,
    reversed: bool,
    ends: Option<(Turn, u32)>,
}

fn ways(insides: &Insides) -> Vec<Way> {
    let mut ways = Vec::new();
    for &(ends, at) in &insides.corners {
        ways.push(Way { inside: None, reversed: at.reversed, ends: Some(ends) });
    }
    for (number, variants) in insides.variants.iter().enumerate() {
        for own in variants {
            ways.push(Way {
                inside: Some(number),
                reversed: own.occurrence.reversed,
                ends: own.ends,
            });
        }
    }
    ways
}

impl Traces {
    pub fn of_snakes(entries: &[Entry], pattern: &Shape, snake: &Shape) -> Result<Self> {
        let mut all = Self::default();
        let mut cut = |name: &str, shape: &Shape, most: usize| match all.kept(
            name,
            shape.segments(),
            most,
            "segments",
        ) {
            kept if kept < shape.segments() => part(shape, 0, kept),
            _ => shape.clone(),
        };
        let (pattern, snake) =
            (cut("pattern", pattern, MAX_PATTERN), cut("snake", snake, MAX_TEXT));
        let (layout, insides) = Insides::of(std::slice::from_ref(&pattern), Mirror::Excluded)?;
        let (searched, ways) = (layout.text(&snake), ways(&layout));

        // On a closed outline a match may wrap around, so the search goes on past the last turn.
        let laps = snake.turns().iter().cycle().take(snake.turns().len().max(searched.len() + 1));
        all.text = laps.map(label).chain(snake.tail().map(|tail| tail.to_string())).collect();
        all.title = encoding(&pattern);
        let turns = snake.turns().iter().chain(insides.iter().flatten());
        all.labels = turns.map(|turn| (turn.code(), label(turn))).collect();
        for (slot, inside) in insides.iter().enumerate() {
            let own = ways.iter().filter(|way| way.inside == Some(slot));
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
        let segments = pattern.segments();
        let snakes = Snakes::new(vec![snake], vec![pattern], Mirror::Excluded);
        for entry in entries {
            let mut found = occurrences(entry, &snakes)?;
            anyhow::ensure!(
                entry.takes(&U32),
                "{} does not search the turn encoding, so it cannot be traced",
                entry.name
            );
            let mut test_ends = |inside: Option<usize>, at: usize| {
                let own = ways.iter().filter(|way| way.inside == inside);
                Vec::from_iter(own.flat_map(|way| test(way, at, segments, &all.text, &mut found)))
            };
            let corners = (0..snakes.shapes[0].turns().len()).flat_map(|at| test_ends(None, at));
            let corners = Vec::from_iter(corners);
            let (mut trace, is_whole) =
                steps::record(entry, &U32, &words, 1, |slot, at| test_ends(Some(slot), at))?;
            // A pattern of one corner has no inside, and only its ends are tested.
            if insides.is_empty() {
                trace.steps.truncate(1);
            }
            for action in corners {
                trace.matches.extend(if let Action::Match { at, .. } = action {
                    Some(at)
                } else {
                    None
                });
                trace.steps.push(steps::Step { action, facts: Vec::new() });
            }
            all.add((trace, is_whole));
        }
        Ok(all)
    }
}

fn label(turn: &Turn) -> String {
    format!("{turn:?}")
}

fn encoding(shape: &Shape) -> String {
    let tail = shape.tail().map(|tail| tail.to_string());
    Vec::from_iter(shape.turns().iter().map(label).chain(tail)).join(" ")
}

fn direction(way: &Way) -> &'static str {
    if way.reversed { "backwards" } else { "forwards" }
}

/// The first segment of each occurrence, and whether it is reversed.
fn occurrences(entry: &Entry, snakes: &Snakes) -> Result<BTreeSet<(usize, bool)>> {
    let mut found = BTreeSet::new();
    entry.on(&TASK)?.answer(snakes, Job::Positions, &mut || (), &mut |finding| {
        let occurrence = finding.as_match().map(|one| to_occurrence(0, one));
        found.extend(occurrence.map(|one| (one.segment, one.reversed)));
        Continue(())
    })?;
    Ok(found)
}

/// The steps that show the test of the pattern's two end segments, in one direction, from the segment
/// `at` on. A match follows if they fit.
fn test(
    way: &Way,
    at: usize,
    len: usize,
    text: &[String],
    found: &mut BTreeSet<(usize, bool)>,
) -> Vec<Action> {
    let (at, fits, text) = match way.ends {
        Some((first, last)) => {
            let fits = found.remove(&(at, way.reversed));
            let has = |segment: usize| {
                text.get(segment).or(text.get(segment % text.len())).map_or("", |own| own)
            };
            let (before, after, verdict) =
                (has(at), has(at + len - 1), if fits { "They fit" } else { "They do not fit" });
            let text = format!(
                "The ends, {}: the first needs at least {first:?}, and has {before}; the last needs a length of {last}, and has {after}. {verdict}.",
                direction(way)
            );
            (at, fits, text)
        }
        None => {
            let fits = found.pop_first().is_some();
            let verdict = if fits { "This is one" } else { "This is none, or is counted already" };
            (at + 1, fits, format!("A closed pattern matches only a whole outline. {verdict}."))
        }
    };
    let ends = Action::Ends { at, len, pattern: way.inside.unwrap_or(0), fits, text };
    [ends].into_iter().chain(fits.then_some(Action::Match { at, len })).collect()
}
