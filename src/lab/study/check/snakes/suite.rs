//! Snakes with patterns that match them, or only just fail to.

use super::{JUDGE_COORDINATE, Line, SnakeAndPattern, length, resize};
use crate::lab::family::Random;
use crate::lab::task::snake::Likeness;

/// The most segments in a snake, and how many snakes have up to that many.
const SIZES: [(usize, usize); 6] = [(2, 60), (3, 150), (5, 300), (9, 300), (40, 120), (1500, 12)];

/// The fewest points come first.
pub fn examples() -> Vec<SnakeAndPattern> {
    let random = &mut Random::new(0, "check");
    let mut all = Vec::new();
    for (most, count) in SIZES {
        let candidates = std::iter::repeat_with(|| candidate(most, random));
        let is_valid =
            |example: &SnakeAndPattern| example.0.iter().all(|line| line.shape().is_some());
        all.extend(candidates.filter(is_valid).take(count));
    }
    all.sort_by_key(|example| example.0.iter().map(|line| line.steps.len()).sum::<usize>());
    all
}

pub fn candidate(most: usize, random: &mut Random) -> SnakeAndPattern {
    let snake = walk(random.between(most / 2 + 1, most), random);
    let pattern = match random.below(8) {
        0 => walk(random.between(2, most + 1), random),
        _ => near_copy(&snake, random),
    };
    let mut lines = [snake, pattern];
    // Some reach the judge's limits, where 32 bits overflow.
    let reach =
        lines.iter().flat_map(Line::points).map(|(x, y)| x.abs().max(y.abs())).max().unwrap_or(1);
    let scale = if random.below(8) == 0 { 2 * JUDGE_COORDINATE as i64 / reach } else { 1 };
    for line in &mut lines {
        line.steps.iter_mut().for_each(|step| resize(step, scale * length(*step)));
        let middle = |axis: fn((i64, i64)) -> i64| {
            let all = || line.points().map(axis);
            all().min().zip(all().max()).map_or(0, |(low, high)| low.midpoint(high))
        };
        let shift = if scale == 1 { random.below(7) as i64 } else { 0 };
        line.start = (shift - middle(|point| point.0), -middle(|point| point.1));
        (0..random.below(4)).for_each(|_| line.rotate());
    }
    SnakeAndPattern(lines, Likeness::Exact)
}

/// For the scaled task, each line is enlarged. For the tolerant one, the pattern's lengths grow by
/// up to one more than the tolerance.
pub fn loosened(
    SnakeAndPattern(mut lines, _): SnakeAndPattern,
    task: &str,
    random: &mut Random,
) -> SnakeAndPattern {
    let likeness = match task {
        "scaled" => {
            for line in &mut lines {
                let scale = random.between(1, 3) as i64;
                line.steps.iter_mut().for_each(|step| resize(step, scale * length(*step)));
            }
            Likeness::Scaled
        }
        "tolerant" => {
            let tolerance = random.below(3);
            let growth = tolerance + random.between(1, 2);
            lines[1]
                .steps
                .iter_mut()
                .for_each(|step| resize(step, length(*step) + random.below(growth) as i64));
            Likeness::Within(tolerance as u32)
        }
        _ => Likeness::Exact,
    };
    SnakeAndPattern(lines, likeness)
}

/// Its lengths and turns often repeat, so that matches overlap and patterns are symmetric.
fn walk(segments: usize, random: &mut Random) -> Line {
    let period = if random.below(3) == 0 { segments } else { random.between(1, 4) };
    let longest = random.between(1, 4);
    let block = Vec::from_iter(
        (0..period).map(|_| (random.between(1, longest) as i64, [1, -1][random.below(2)])),
    );
    // A long walk would touch itself, unless it keeps eastwards.
    let keeps_east = segments > 12 || random.below(3) == 0;
    let step = |(index, &(length, sign)): (usize, &(i64, i64))| match index % 2 {
        0 => (if keeps_east { length } else { sign * length }, 0),
        _ => (0, sign * length),
    };
    let mut line = Line {
        start: (0, 0),
        steps: block.iter().cycle().take(segments).enumerate().map(step).collect(),
    };
    if random.below(3) == 0 {
        resize(&mut line.steps[random.below(segments)], random.between(1, 5) as i64);
    }
    line
}

/// A part of the snake, perhaps reversed, mirrored, or with some lengths changed.
fn near_copy(snake: &Line, random: &mut Random) -> Line {
    let longest = random.between(2, snake.steps.len());
    let len = random.between(2, longest);
    let mut steps = snake.steps[random.below(snake.steps.len() - len + 1)..][..len].to_vec();
    for (at, one_in) in [(0, 3), (len - 1, 3), (random.below(len), 8)] {
        if random.below(one_in) == 0 {
            let new = random.between(1, length(steps[at]) as usize + 1);
            resize(&mut steps[at], new as i64);
        }
    }
    if random.below(2) == 0 {
        steps.reverse();
    }
    if random.below(6) == 0 {
        steps.iter_mut().for_each(|step| step.1 = -step.1);
    }
    Line { start: (0, 0), steps }
}
