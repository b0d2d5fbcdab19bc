//! Families of snakes, none of which touches itself.

use std::iter::{repeat_n, repeat_with};

use anyhow::ensure;

use super::builtin::{Builtin, of_snakes};
use super::{Case, Generated, Result};
use crate::lab::task::snake::{from_segments, part, staircase};
use crate::snake::Side::{Left, Right};
use crate::snake::{Encoder, Point, Shape, Side, Turn};

pub const FAMILIES: &[Builtin] = &[
    of_snakes("Staircase", equal_steps),
    of_snakes("UnevenEnds", uneven_ends),
    Builtin {
        default_m: Some(|_| Ok(3)),
        validate: |case| require(case.m() == 3, case, "3 points"),
        ..of_snakes("OneCorner", one_corner)
    },
    Builtin {
        validate: |case| require(case.m() % 2 == 0, case, "an even m"),
        ..of_snakes("OwnReversal", own_reversal)
    },
    Builtin { shortest_pattern: 5, ..of_snakes("MirrorOnly", mirror_only) },
    of_snakes("DistinctLengths", distinct_lengths),
    of_snakes("Spiral", spiral),
    of_snakes("Comb", comb),
    of_snakes("Hilbert", hilbert),
    Builtin {
        numbers: &["lengths"],
        validate: validate_lengths,
        ..of_snakes("RandomSnake", random)
    },
    // These are hard for the scaled and the tolerant search. They are staircases, so the pattern's turns
    // match at every second segment, and only the lengths decide.
    Builtin { shortest_pattern: 4, ..of_snakes("Zoom", zoom) },
    Builtin { shortest_pattern: 4, ..of_snakes("LateOutlier", late_outlier) },
    Builtin { shortest_pattern: 4, ..of_snakes("Jitter", jitter) },
];

fn require(m_suits: bool, case: &Case, need: &str) -> Result<()> {
    ensure!(m_suits, "m = {} does not suit it: it needs {need}", case.m());
    Ok(())
}

fn validate_lengths(case: &Case) -> Result<()> {
    let most = Turn::MAX_LENGTH.into();
    ensure!((1..=most).contains(&case.number("lengths")), "`lengths` must be from 1 to {most}");
    Ok(())
}

/// A staircase of this many points, whose steps repeat these lengths.
fn steps(lengths: &[u32], points: usize) -> Shape {
    staircase(lengths.iter().copied().cycle().take(points - 1))
}

fn pattern_in(case: &Case, pattern: Shape, snake: Shape) -> Result<Generated> {
    Ok(Generated::snakes(snake, vec![pattern; case.patterns()]))
}

/// A snake to cut patterns from. `segment` gives each segment's length and the turn after it.
fn by_segment(case: &Case, segment: &mut dyn FnMut(usize) -> (u32, Side)) -> Result<Generated> {
    Ok(Generated::snakes(from_segments((0..case.n() - 1).map(segment)), Vec::new()))
}

/// Equal steps in equal steps: a match wherever the turns allow.
fn equal_steps(case: &Case) -> Result<Generated> {
    pattern_in(case, steps(&[1], case.m()), steps(&[1], case.n()))
}

/// Equal steps, but the pattern's end segments have two different, shorter lengths. So the pattern
/// differs from its reversal.
fn uneven_ends(case: &Case) -> Result<Generated> {
    let lengths = [1].into_iter().chain(repeat_n(3, case.m() - 3)).chain([2]);
    pattern_in(case, staircase(lengths), steps(&[3], case.n()))
}

/// A pattern of two segments, in a random snake. It has no inner segment, so only the ends decide.
fn one_corner(case: &Case) -> Result<Generated> {
    pattern_in(case, steps(&[2, 3], case.m()), random_snake(case, 4))
}

/// A pattern that reads the same from both ends, and must not count twice.
fn own_reversal(case: &Case) -> Result<Generated> {
    pattern_in(case, steps(&[1, 2], case.m()), steps(&[1, 2], case.n()))
}

/// A pattern whose lengths match everywhere and whose turns never do.
fn mirror_only(case: &Case) -> Result<Generated> {
    pattern_in(case, steps(&[1, 2, 3, 4], case.m()).mirrored(), steps(&[1, 2, 3, 4], case.n()))
}

/// A spiral in which every length is new: an alphabet as large as the text.
fn distinct_lengths(case: &Case) -> Result<Generated> {
    let mut random = case.random();
    by_segment(case, &mut |i| ((2 * i + random.between(1, 2)) as u32, Left))
}

/// The square spiral 1, 1, 2, 2, 3, 3, …
fn spiral(case: &Case) -> Result<Generated> {
    by_segment(case, &mut |i| (i as u32 / 2 + 1, Left))
}

/// Equal teeth.
fn comb(case: &Case) -> Result<Generated> {
    by_segment(case, &mut |i| [(1, Left), (4, Right), (1, Right), (4, Left)][i % 4])
}

/// The start of the Hilbert curve, which repeats itself at every scale.
fn hilbert(case: &Case) -> Result<Generated> {
    let mut encoder = Encoder::new();
    // One more segment than is wanted, so that the last one kept is whole.
    for step in 0.. {
        encoder.push(hilbert_point(step))?;
        if step - encoder.merged() >= case.n() {
            break;
        }
    }
    Ok(Generated::snakes(part(&encoder.finish()?, 0, case.n() - 1), Vec::new()))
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

fn random(case: &Case) -> Result<Generated> {
    Ok(Generated::snakes(random_snake(case, case.number("lengths") as usize), Vec::new()))
}

/// Random lengths from 1 to `longest`, always eastwards, and up or down at random.
fn random_snake(case: &Case, longest: usize) -> Shape {
    let (mut side, mut random) = (Left, case.random());
    from_segments((0..case.n() - 1).map(|i| {
        side = if i % 2 == 1 { side.opposite() } else { *random.choose(&[Left, Right]) };
        (random.between(1, longest) as u32, side)
    }))
}

/// The pattern has steps of 2 and 3. The snake has the same steps in stretches twice as long as the
/// pattern, and each stretch is scaled by a random factor.
fn zoom(case: &Case) -> Result<Generated> {
    let (stretch, mut random) = (2 * (case.m() as u32 - 1), case.random());
    let scales = repeat_with(|| random.between(1, 1000) as u32);
    let lengths = scales.flat_map(|scale| (0..stretch).map(move |i| scale * (2 + i % 2)));
    pattern_in(case, steps(&[2, 3], case.m()), staircase(lengths.take(case.n() - 1)))
}

/// Equal steps, but the pattern's middle one is just over the tolerance. So each comparison fails only
/// half way along, from whichever end it starts.
fn late_outlier(case: &Case) -> Result<Generated> {
    let mut lengths = vec![1; case.m() - 1];
    lengths[(case.m() - 1) / 2] = case.size("tolerance") as u32 + 2;
    pattern_in(case, steps(&lengths, case.m()), steps(&[1], case.n()))
}

/// Random lengths that are all within the tolerance of each other, except for the snake's middle one.
/// Nearly every run with the right turns matches. Because of that one length, a search cannot conclude
/// that a length of the pattern fits everywhere and skip its tests.
fn jitter(case: &Case) -> Result<Generated> {
    let (tolerance, mut random) = (case.size("tolerance"), case.random());
    let mut lengths =
        |points| Vec::from_iter((1..points).map(|_| random.between(1, 1 + tolerance) as u32));
    let (pattern, mut snake) = (lengths(case.m()), lengths(case.n()));
    snake[(case.n() - 1) / 2] = (2 * tolerance + 2) as u32;
    pattern_in(case, steps(&pattern, case.m()), steps(&snake, case.n()))
}
