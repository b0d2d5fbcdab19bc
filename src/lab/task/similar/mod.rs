//! Finding copies of each pattern at any size, or with lengths within a tolerance.
//!
//! A match is a run of consecutive segments. If the pattern fits it both forwards and backwards, it is
//! reported once, as forward.

mod solver;

use std::ops::ControlFlow::{self, Continue};

use super::snake::examples::{EXAMPLES, length, lines, resize};
use super::snake::{self, Snakes, suite, to_match, vectors};
use super::{Example, Examples, Model, Task, Visit};
use crate::lab::random::Random;
use crate::snake::{Occurrence, Point};

pub const TASKS: [Task; 2] = [SCALED, TOLERANT];

pub const SCALED: Task = Task {
    name: "scaled",
    alphabet: "Turns+Scaled",
    label: "snakes at any scale",
    suffix: " at any scale",
    shortest_pattern: 4,
    model: Some(Model::new("Scaled", &snake::TASK, |input, _, visit| {
        reference(input.of_type(), None, visit)
    })),
    prepares_text: true,
    reduction: Some(solver::ON_RATIOS),
    specialists: &[solver::NAIVE_SCALED],
    examples: &Examples {
        suite: |task, _| suite::examples(task, enlarge),
        random: |task, _, m, random| suite::any(task, m, enlarge, random),
        ..EXAMPLES
    },
    ..snake::TASK.base_of_model()
};

pub const TOLERANT: Task = Task {
    name: "tolerant",
    alphabet: "Turns+Tolerant",
    label: "snakes with a tolerance",
    suffix: " with a tolerance",
    own_axes: &["tolerance"],
    complete: |sizes| {
        let fits = sizes.get("tolerance").is_some_and(|&own| own <= 1_000_000_000);
        anyhow::ensure!(fits, "this model needs a `tolerance` of at most 10^9");
        Ok(())
    },
    model: Some(Model {
        slack_axis: Some("tolerance"),
        ..Model::new("Tolerant", &snake::TASK, |input, tolerance, visit| {
            reference(input.of_type(), Some(tolerance as u32), visit)
        })
    }),
    reduction: None,
    specialists: &[solver::NAIVE_TOLERANT, solver::AUTO_TOLERANT],
    examples: &Examples {
        suite: |task, _| suite::examples(task, stretch),
        random: |task, _, m, random| suite::any(task, m, stretch, random),
        ..EXAMPLES
    },
    ..snake::TASK.base_of_model()
};

/// Scales the snake and the pattern, each by its own factor.
fn enlarge(example: &mut Example, random: &mut Random) {
    for line in lines(example) {
        let scale = random.between(1, 3) as u32;
        line.iter_mut().for_each(|step| resize(step, scale * length(*step)));
    }
}

/// Chooses a tolerance, and lengthens the pattern's segments by up to one more than that.
fn stretch(example: &mut Example, random: &mut Random) {
    example.slack = random.below(3);
    let most = example.slack + random.below(2);
    for step in &mut example.patterns[0] {
        resize(step, length(*step) + random.between(0, most) as u32);
    }
}

/// Tries every run, with no turn encoding. Like the exact reference, it handles neither closed
/// patterns nor mirror images.
fn reference(snakes: &Snakes, tolerance: Option<u32>, visit: Visit) -> ControlFlow<()> {
    for (offset, shape) in snakes.shapes_with_offsets() {
        let (lap, steps) = (shape.segments(), vectors(shape));
        let steps = steps.repeat(if shape.is_closed() { 2 } else { 1 });
        for (pattern, forward) in snakes.patterns.iter().map(vectors).enumerate() {
            let backward = Vec::from_iter(forward.iter().rev().copied());
            let runs =
                steps.windows(forward.len()).take(if forward.len() <= lap { lap } else { 0 });
            for (segment, run) in runs.enumerate() {
                let fits = |image: &&Vec<Point>| is_similar(run, image, tolerance);
                if let Some(way) = [&forward, &backward].iter().position(fits) {
                    let image =
                        Occurrence::of((pattern, &snakes.patterns[pattern]), false, way == 1);
                    visit(to_match(offset, Occurrence { segment, ..image }))?;
                }
            }
        }
    }
    Continue(())
}

/// Whether `run` turns as `image` does, and has lengths within the tolerance of the image's. With no
/// tolerance, the lengths must be in proportion instead. The run's two end segments may be longer.
fn is_similar(run: &[Point], image: &[Point], tolerance: Option<u32>) -> bool {
    let length = |(x, y): Point| (x + y).abs();
    let seen_from =
        |(a, b): Point, (x, y): Point| ((a * x + b * y).signum(), (a * y - b * x).signum());
    (0..image.len()).all(|i| {
        let (own, wanted, slack) = match tolerance {
            Some(tolerance) => (length(run[i]), length(image[i]), tolerance.into()),
            None => (length(run[i]) * length(image[1]), length(image[i]) * length(run[1]), 0),
        };
        let is_end = i == 0 || i == image.len() - 1;
        seen_from(run[0], run[i]) == seen_from(image[0], image[i])
            && own >= wanted - slack
            && (is_end || own <= wanted + slack)
    })
}
