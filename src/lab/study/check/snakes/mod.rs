//! Examples of the snake problem. Each obeys all the rules of the judge format, even while it is shrunk.

mod suite;

use std::collections::BTreeSet;

use anyhow::Result;
use serde::{Deserialize, Serialize};

use super::Example;
use super::shrink::{Shrinker, cut, falling_sizes};
use crate::lab::competitor::Entry;
use crate::lab::family::Random;
use crate::lab::formats::judge::JUDGE_COORDINATE;
use crate::lab::task::snake::{Likeness, Snakes, vectors};
use crate::lab::task::{Input, Task};
use crate::snake::{Mirror, Point, Shape};

/// Cutting both lines at every pair of places is tried only on a snake this short.
const MAX_FOR_PAIRS: usize = 24;

/// The snake and the pattern, and how alike they must be.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct SnakeAndPattern([Line; 2], Likeness);

/// A polyline, valid or not.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
struct Line {
    start: Point,
    steps: Vec<Point>,
}

fn length((x, y): Point) -> i64 {
    (x + y).abs()
}

fn resize(step: &mut Point, length: i64) {
    *step = (step.0.signum() * length, step.1.signum() * length);
}

impl Line {
    fn points(&self) -> impl Iterator<Item = Point> {
        let after_steps = self.steps.iter().scan(self.start, |at, step| {
            *at = (at.0 + step.0, at.1 + step.1);
            Some(*at)
        });
        [self.start].into_iter().chain(after_steps)
    }

    /// `None` unless it is valid in the judge format.
    fn shape(&self) -> Option<Shape> {
        let is_near = |(x, y): Point| x.unsigned_abs().max(y.unsigned_abs()) <= JUDGE_COORDINATE;
        let shape =
            Shape::from_points(self.points()).ok().filter(|_| self.points().all(is_near))?;
        let has_only_corners = self.steps.len() > 1 && shape.segments() == self.steps.len();
        (has_only_corners && !shape.is_closed() && shape.self_contact().is_none()).then_some(shape)
    }

    fn rotate(&mut self) {
        self.steps.iter_mut().chain([&mut self.start]).for_each(|(x, y)| (*x, *y) = (-*y, *x));
    }

    /// Removes `size` steps from `at` on. After a cut at the start, the rest of the line
    /// stays where it is.
    fn cut(&mut self, at: usize, size: usize) {
        if at == 0 {
            self.start = self.points().take(size + 1).last().unwrap_or(self.start);
        }
        cut(&mut self.steps, at, size);
    }
}

impl SnakeAndPattern {
    pub fn of(shapes: &[Shape; 2]) -> Self {
        let line = |shape: &Shape| Line {
            start: shape.points().next().unwrap_or_default(),
            steps: vectors(shape),
        };
        Self(shapes.each_ref().map(line), Likeness::Exact)
    }
}

impl Example for SnakeAndPattern {
    const SERVICE: &'static str = "check-snakes";

    fn suite(task: &str, _: &Entry) -> Vec<Self> {
        let random = &mut Random::new(0, task);
        suite::examples()
            .into_iter()
            .map(|example| suite::loosened(example, task, random))
            .collect()
    }

    fn random(task: &str, m: usize, _: &Entry, random: &mut Random) -> Option<Self> {
        let most = (2 << random.below(10)).min(m.max(3) - 1);
        Some(suite::loosened(suite::candidate(most, random), task, random))
            .filter(|example| example.0[1].steps.len() < m.max(3))
    }

    fn task(&self) -> &'static Task {
        self.1.task()
    }

    fn input(&self) -> Box<dyn Input> {
        let [snake, pattern] =
            self.0.each_ref().map(|line| line.shape().expect("the example is valid"));
        self.1.input(Snakes::new(vec![snake], vec![pattern], Mirror::Excluded))
    }

    fn sizes(&self) -> (usize, Vec<usize>) {
        (self.0[0].steps.len() + 1, vec![self.0[1].steps.len() + 1])
    }

    fn is_valid(&self, _: &Entry) -> bool {
        self.0[1].steps.len() + 1 >= self.task().shortest_pattern
            && self.0.iter().all(|line| line.shape().is_some())
    }

    fn shrink_once(shrinker: &mut Shrinker<Self>) -> Result<()> {
        shrinker.cut_segments()?;
        shrinker.shorten_segments()?;
        for which in 0..2 {
            shrinker.try_edit(|example| example.0[which].start = (0, 0))?;
            shrinker.try_edit(|example| {
                while example.0[which].steps[0].0 <= 0 {
                    example.0[which].rotate();
                }
            })?;
        }
        Ok(())
    }
}

impl Shrinker<'_, '_, SnakeAndPattern> {
    /// Cuts from each line alone, and then from both at once, as a match may survive only that.
    fn cut_segments(&mut self) -> Result<()> {
        let len = |example: &SnakeAndPattern, which: usize| example.0[which].steps.len();
        for size in falling_sizes(len(&self.best, 0).max(len(&self.best, 1))) {
            for which in 0..2 {
                self.sweep(
                    size,
                    |example| len(example, which),
                    |example, at| example.0[which].cut(at, size),
                )?;
            }
            let in_both = |example: &mut SnakeAndPattern, at| {
                example.0.iter_mut().for_each(|line| line.cut(at, size))
            };
            self.sweep(size, |example| len(example, 1), in_both)?;
        }
        let (n, m) = (len(&self.best, 0), len(&self.best, 1));
        let pairs = (0..n).flat_map(|i| (0..m).flat_map(move |j| [(i, j, 1), (i, j, 2)]));
        for (in_snake, in_pattern, size) in pairs.take_while(|_| n <= MAX_FOR_PAIRS) {
            self.try_edit(|SnakeAndPattern([snake, pattern], _)| {
                snake.cut(in_snake, size);
                pattern.cut(in_pattern, size);
            })?;
        }
        Ok(())
    }

    /// Shortens all the segments of one length together, and then each segment alone.
    fn shorten_segments(&mut self) -> Result<()> {
        let shorter = |old: i64| {
            [1, 2, old / 2, old - 1 - old / 16]
                .into_iter()
                .filter(move |new| (1..old).contains(new))
        };
        let steps = self.best.0.iter().flat_map(|line| &line.steps);
        for old in BTreeSet::from_iter(steps.copied().map(length)) {
            for new in shorter(old) {
                self.try_edit(|example| {
                    let all = example.0.iter_mut().flat_map(|line| &mut line.steps);
                    all.filter(|step| length(**step) == old).for_each(|step| resize(step, new));
                })?;
            }
        }
        for which in 0..2 {
            for at in 0..self.best.0[which].steps.len() {
                for new in shorter(length(self.best.0[which].steps[at])) {
                    if self.try_edit(|example| resize(&mut example.0[which].steps[at], new))? {
                        break;
                    }
                }
            }
        }
        Ok(())
    }
}
