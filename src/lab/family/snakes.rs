//! Families of snakes, none of which touches itself.
//!
//! In the generators here, m and n count segments. Each is one less than the case's size, which counts
//! points.

use anyhow::ensure;

use super::{Case, Family, Generated, Random, Result};
use crate::lab::task::snake::{from_segments, part, staircase};
use crate::snake::Side::{Left, Right};
use crate::snake::{Encoder, Point, Shape, Turn};

pub struct SnakeFamily(&'static str, Make);

enum Make {
    /// The function that makes a pattern and a snake from their numbers of segments, a test of whether
    /// the case's m suits it, and that requirement in words.
    Pair(fn(usize, usize, &mut Random) -> (Shape, Shape), fn(usize) -> bool, &'static str),
    /// A snake to cut patterns from.
    Snake(fn(usize, &mut Random) -> Shape),
}

pub static FAMILIES: [SnakeFamily; 9] = [
    SnakeFamily("Staircase", Make::Pair(equal_steps, |_| true, "")),
    SnakeFamily("UnevenEnds", Make::Pair(uneven_ends, |_| true, "")),
    SnakeFamily("OneCorner", Make::Pair(one_corner, |m| m == 3, "3 points")),
    SnakeFamily("OwnReversal", Make::Pair(own_reversal, |m| m % 2 == 0, "an even m")),
    SnakeFamily("MirrorOnly", Make::Pair(mirror_only, |m| m >= 5, "at least 5 points")),
    SnakeFamily("DistinctLengths", Make::Snake(distinct_lengths)),
    SnakeFamily("Spiral", Make::Snake(spiral)),
    SnakeFamily("Comb", Make::Snake(comb)),
    SnakeFamily("Hilbert", Make::Snake(hilbert)),
];

impl Family for SnakeFamily {
    fn name(&self) -> &str {
        self.0
    }

    fn task(&self) -> &str {
        "snake"
    }

    fn default_size(&self, axis: &str, _: &Case) -> Result<Option<usize>> {
        Ok((self.0 == "OneCorner" && axis == "m").then_some(3))
    }

    fn validate(&self, case: &Case) -> Result<()> {
        if let Make::Pair(_, takes, needed) = self.1 {
            ensure!(takes(case.m()), "m = {} does not suit it: it needs {needed}", case.m());
        }
        Ok(())
    }

    fn generate(&self, case: &Case) -> Result<Generated> {
        let (m, n, random) = (case.m() - 1, case.n() - 1, &mut case.random());
        Ok(match self.1 {
            Make::Snake(make) => Generated::snakes(make(n, random), Vec::new()),
            Make::Pair(make, ..) => {
                let (pattern, snake) = make(m, n, random);
                Generated::snakes(snake, vec![pattern; case.patterns()])
            }
        })
    }
}

pub struct RandomSnake;

impl Family for RandomSnake {
    fn name(&self) -> &str {
        "RandomSnake"
    }

    fn task(&self) -> &str {
        "snake"
    }

    fn numbers(&self) -> &[&str] {
        &["lengths"]
    }

    fn validate(&self, case: &Case) -> Result<()> {
        let most = Turn::MAX_LENGTH.into();
        ensure!((1..=most).contains(&case.number("lengths")), "`lengths` must be from 1 to {most}");
        Ok(())
    }

    fn generate(&self, case: &Case) -> Result<Generated> {
        let snake = random(case.n() - 1, case.number("lengths") as u32, &mut case.random());
        Ok(Generated::snakes(snake, Vec::new()))
    }
}

fn repeating_steps(lengths: &[u32], segments: usize) -> Shape {
    staircase(lengths.iter().copied().cycle().take(segments))
}

/// Equal steps in equal steps: a match wherever the turns allow.
fn equal_steps(m: usize, n: usize, _: &mut Random) -> (Shape, Shape) {
    (repeating_steps(&[1], m), repeating_steps(&[1], n))
}

/// Equal steps, but the pattern's end segments have two different, shorter lengths. So the pattern
/// differs from its reversal.
fn uneven_ends(m: usize, n: usize, _: &mut Random) -> (Shape, Shape) {
    (
        staircase([1].into_iter().chain(std::iter::repeat_n(3, m - 2)).chain([2])),
        repeating_steps(&[3], n),
    )
}

/// A pattern of two segments, in a random snake. It has no inner segment, so only the ends decide.
fn one_corner(m: usize, n: usize, source: &mut Random) -> (Shape, Shape) {
    (repeating_steps(&[2, 3], m), random(n, 4, source))
}

/// A pattern that reads the same from both ends, and must not count twice.
fn own_reversal(m: usize, n: usize, _: &mut Random) -> (Shape, Shape) {
    (repeating_steps(&[1, 2], m), repeating_steps(&[1, 2], n))
}

/// A pattern whose lengths match everywhere and whose turns never do.
fn mirror_only(m: usize, n: usize, _: &mut Random) -> (Shape, Shape) {
    (repeating_steps(&[1, 2, 3, 4], m).mirrored(), repeating_steps(&[1, 2, 3, 4], n))
}

/// A spiral in which every length is new: an alphabet as large as the text.
fn distinct_lengths(n: usize, random: &mut Random) -> Shape {
    from_segments((0..n).map(|i| ((2 * i + random.between(1, 2)) as u32, Left)))
}

/// The square spiral 1, 1, 2, 2, 3, 3, …
fn spiral(n: usize, _: &mut Random) -> Shape {
    from_segments((0..n).map(|i| (i as u32 / 2 + 1, Left)))
}

/// Equal teeth.
fn comb(n: usize, _: &mut Random) -> Shape {
    from_segments([(1, Left), (4, Right), (1, Right), (4, Left)].into_iter().cycle().take(n))
}

/// The start of the Hilbert curve, which repeats itself at every scale.
fn hilbert(n: usize, _: &mut Random) -> Shape {
    let mut encoder = Encoder::new();
    // One more segment than is wanted, so that the last one kept is whole.
    for step in 0.. {
        encoder.push(hilbert_point(step)).expect("the curve takes unit steps and never goes back");
        if step - encoder.merged() > n {
            break;
        }
    }
    part(&encoder.finish().expect("the curve has a length"), 0, n)
}

/// The curve's point after `step` unit steps. Each pair of bits of `step`, from the lowest, places the
/// curve so far in one quarter of a square twice its size.
fn hilbert_point(step: usize) -> Point {
    (0..16).fold((0, 0), |(x, y), level| {
        let side = 1 << level;
        match step >> (2 * level) & 3 {
            0 => (y, x),
            1 => (x, y + side),
            2 => (x + side, y + side),
            _ => (2 * side - 1 - y, side - 1 - x),
        }
    })
}

/// Random lengths from 1 to `lengths`, always eastwards, and up or down at random.
fn random(n: usize, lengths: u32, random: &mut Random) -> Shape {
    let mut side = Left;
    from_segments((0..n).map(|i| {
        side = if i % 2 == 1 { side.opposite() } else { [Left, Right][random.below(2)] };
        (random.between(1, lengths as usize) as u32, side)
    }))
}
