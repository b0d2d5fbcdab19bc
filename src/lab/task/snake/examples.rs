//! Examples whose letters are the steps of a snake and of a pattern. Each obeys all the rules of the
//! judge format, even while it is shrunk.

use std::collections::BTreeSet;

use super::{Snakes, suite};
use crate::lab::formats::judge::JUDGE_COORDINATE;
use crate::lab::task::{Example, Examples, Input, Shrinker, Word, cut};
use crate::snake::{Mirror, Point, Shape};

/// Cutting both lines at every pair of places is tried only on a snake this short.
const MAX_FOR_PAIRS: usize = 24;

pub const EXAMPLES: Examples = Examples {
    padding: 1,
    input,
    is_valid,
    suite: |task, _| suite::examples(task, |_, _| {}),
    random: |task, _, m, random| suite::any(task, m, |_, _| {}, random),
    of_length: |_, _| Box::new(std::iter::empty()),
    volume: None,
    simplify,
    show: Example::as_files,
};

#[derive(Clone, Copy, PartialEq)]
pub enum Heading {
    East,
    North,
    West,
    South,
}

/// A segment as a letter.
pub fn step(length: u32, heading: Heading) -> u32 {
    4 * length + heading as u32
}

pub fn length(step: u32) -> u32 {
    step / 4
}

pub fn heading(step: u32) -> Heading {
    [Heading::East, Heading::North, Heading::West, Heading::South][step as usize % 4]
}

pub fn resize(own: &mut u32, length: u32) {
    *own = step(length, heading(*own));
}

/// By a quarter turn to the left.
pub fn rotate(steps: &mut [u32]) {
    steps.iter_mut().for_each(|step| *step = 4 * length(*step) + (*step + 1) % 4);
}

/// The snake, and then the pattern.
pub fn lines(example: &mut Example) -> [&mut Word; 2] {
    [&mut example.text, &mut example.patterns[0]]
}

/// A line's points. It starts at the origin, unless it is enlarged: then its middle is there, so that it
/// can reach the limits on all sides.
pub fn points(steps: &[u32], multiplier: u64) -> Vec<Point> {
    let (mut points, mut x, mut y) = (vec![(0, 0)], 0, 0);
    for &step in steps {
        let length = i64::from(length(step)) * multiplier as i64;
        match heading(step) {
            Heading::East => x += length,
            Heading::North => y += length,
            Heading::West => x -= length,
            Heading::South => y -= length,
        }
        points.push((x, y));
    }
    if multiplier == 1 {
        return points;
    }
    let middle = |axis: fn(&Point) -> i64| {
        let values = points.iter().map(axis);
        values.clone().fold(0, i64::min).midpoint(values.fold(0, i64::max))
    };
    let middle = (middle(|point| point.0), middle(|point| point.1));
    points.iter().map(|(x, y)| (x - middle.0, y - middle.1)).collect()
}

/// The greatest distance from an axis.
pub fn reach(points: &[Point]) -> u64 {
    points.iter().map(|(x, y)| x.unsigned_abs().max(y.unsigned_abs())).fold(0, u64::max)
}

fn input(Example { text, patterns, multiplier, .. }: &Example) -> Box<dyn Input> {
    let shape =
        |steps| Shape::from_points(points(steps, *multiplier)).expect("the example is valid");
    Box::new(Snakes::new(vec![shape(text)], vec![shape(&patterns[0])], Mirror::Excluded))
}

fn is_valid(example: &Example) -> bool {
    let obeys_the_rules = |steps: &Word| {
        let points = points(steps, example.multiplier);
        let is_simple = |shape: Shape| {
            shape.segments() == steps.len() && !shape.is_closed() && shape.self_contact().is_none()
        };
        steps.len() > 1
            && reach(&points) <= JUDGE_COORDINATE
            && Shape::from_points(points).is_ok_and(is_simple)
    };
    example.m() >= example.task.shortest_pattern
        && obeys_the_rules(&example.patterns[0])
        && obeys_the_rules(&example.text)
}

fn simplify(shrinker: &mut Shrinker) {
    cut_from_both(shrinker);
    shorten_segments(shrinker);
    for which in 0..2 {
        shrinker.try_edit(&|example| {
            let line = &mut lines(example)[which];
            while heading(line[0]) != Heading::East {
                rotate(line);
            }
        });
    }
}

/// A match may survive only a cut in both lines at once.
fn cut_from_both(shrinker: &mut Shrinker) {
    let [n, m] = lines(&mut shrinker.best).map(|line| line.len());
    if n > MAX_FOR_PAIRS {
        return;
    }
    for (in_snake, in_pattern) in (0..n).flat_map(|i| (0..m).map(move |j| (i, j))) {
        for size in [1, 2] {
            shrinker.try_edit(&|example| {
                cut(&mut example.text, in_snake, size);
                cut(&mut example.patterns[0], in_pattern, size);
            });
        }
    }
}

/// Shortens all the segments of one length together, and then each segment alone.
fn shorten_segments(shrinker: &mut Shrinker) {
    let shorter = |old: u32| {
        [1, 2, old / 2, old - 1 - old / 16].into_iter().filter(move |new| (1..old).contains(new))
    };
    for old in BTreeSet::from_iter(shrinker.best.letters_mut().map(|step| length(*step))) {
        for new in shorter(old) {
            shrinker.try_edit(&|example| {
                let equally_long = example.letters_mut().filter(|step| length(**step) == old);
                equally_long.for_each(|step| resize(step, new));
            });
        }
    }
    for which in 0..2 {
        for (at, step) in lines(&mut shrinker.best)[which].clone().into_iter().enumerate() {
            for new in shorter(length(step)) {
                if shrinker.try_edit(&|example| resize(&mut lines(example)[which][at], new)) {
                    break;
                }
            }
        }
    }
}
