//! Hard snakes for the scaled and the tolerant search. All are staircases, so the pattern's turns match
//! at every second segment, and only the lengths decide.

use super::{Case, Family, Generated, Random, Result};
use crate::lab::task::snake::staircase;

/// Makes the segment lengths of a pattern and of a snake, from their numbers of segments and the
/// tolerance.
type Make = fn(usize, usize, usize, &mut Random) -> [Vec<usize>; 2];

pub struct Staircases(&'static str, Make);

pub static FAMILIES: [Staircases; 3] = [
    Staircases("Zoom", zoom),
    Staircases("LateOutlier", late_outlier),
    Staircases("Jitter", jitter),
];

impl Family for Staircases {
    fn name(&self) -> &str {
        self.0
    }

    fn task(&self) -> &str {
        "snake"
    }

    fn shortest_pattern(&self) -> usize {
        4
    }

    fn generate(&self, case: &Case) -> Result<Generated> {
        let lengths =
            self.1(case.m() - 1, case.n() - 1, case.size("tolerance"), &mut case.random());
        let [pattern, snake] =
            lengths.map(|own| staircase(own.into_iter().map(|length| length as u32)));
        Ok(Generated::snakes(snake, vec![pattern; case.patterns()]))
    }
}

/// The pattern has steps of 2 and 3. The snake has the same steps in stretches twice as long as the
/// pattern, and each stretch is scaled by a random factor.
fn zoom(m: usize, n: usize, _: usize, random: &mut Random) -> [Vec<usize>; 2] {
    let steps = |len: usize, scale: usize| (0..len).map(move |i| scale * (2 + i % 2));
    let stretches = std::iter::repeat_with(|| steps(2 * m, random.between(1, 1000)));
    [steps(m, 1).collect(), stretches.flatten().take(n).collect()]
}

/// Equal steps, but the pattern's middle one is just over the tolerance. So each comparison fails only
/// half way along, from whichever end it starts.
fn late_outlier(m: usize, n: usize, tolerance: usize, _: &mut Random) -> [Vec<usize>; 2] {
    let mut pattern = vec![1; m];
    pattern[m / 2] += tolerance + 1;
    [pattern, vec![1; n]]
}

/// Random lengths that are all within the tolerance of each other, except for the snake's middle one.
/// Nearly every run with the right turns matches. Because of that one length, a search cannot conclude
/// that a length of the pattern fits everywhere and skip its tests.
fn jitter(m: usize, n: usize, tolerance: usize, random: &mut Random) -> [Vec<usize>; 2] {
    let [pattern, mut snake] =
        [m, n].map(|len| Vec::from_iter((0..len).map(|_| random.between(1, 1 + tolerance))));
    snake[n / 2] = 2 * tolerance + 2;
    [pattern, snake]
}
