//! Finding copies of each pattern at any size, or with lengths within a tolerance.
//!
//! A match is a run of consecutive segments. If the pattern fits it both forwards and backwards, it is
//! reported once, as forward.

use std::any::{Any, TypeId};
use std::ops::ControlFlow::{self, Continue};

use bytemuck::cast_slice;
use serde::{Deserialize, Serialize};

use super::{Announcing, Snakes, TASK, to_match, vectors};
use crate::lab::task::{Begin, Input, InputFile, Lengths, Match, Model, Solver, Task, Visit};
use crate::matcher::{About, Engine, Unsupported};
use crate::probe::Probe;
use crate::snake::naive::EveryRun;
use crate::snake::{Occurrence, Point, Ratios, ScaledFinder, Shape, TolerantFinder};

pub const TASKS: [Task; 2] = [
    Task {
        name: "scaled",
        alphabet: "Turns+Scaled",
        label: "snakes at any scale",
        suffix: " at any scale",
        input: TypeId::of::<Similar<AnyScale>>,
        shortest_pattern: 4,
        prepares_text: true,
        spelling: None,
        model: Some(Model {
            name: "Scaled",
            exact: &TASK,
            adapt: |exact, _, _| Likeness::Scaled.input(exact.into_type()),
        }),
        ..TASK
    },
    Task {
        name: "tolerant",
        alphabet: "Turns+Tolerant",
        label: "snakes with a tolerance",
        suffix: " with a tolerance",
        input: TypeId::of::<Similar<Within>>,
        own_axes: &["tolerance"],
        complete: |sizes| {
            let fits = sizes.get("tolerance").is_some_and(|&own| own <= 1_000_000_000);
            anyhow::ensure!(fits, "this model needs a `tolerance` of at most 10^9");
            Ok(())
        },
        spelling: None,
        model: Some(Model {
            name: "Tolerant",
            exact: &TASK,
            adapt: |exact, sizes, _| {
                Likeness::Within(sizes["tolerance"] as u32).input(exact.into_type())
            },
        }),
        ..TASK
    },
];

/// How closely an occurrence must resemble its pattern.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Likeness {
    Exact,
    Scaled,
    Within(u32),
}

impl Likeness {
    pub fn task(self) -> &'static Task {
        match self {
            Self::Exact => &TASK,
            Self::Scaled => &TASKS[0],
            Self::Within(_) => &TASKS[1],
        }
    }

    pub fn input(self, snakes: Snakes) -> Box<dyn Input> {
        match self {
            Self::Exact => Box::new(snakes),
            Self::Scaled => Box::new(Similar(snakes, AnyScale)),
            Self::Within(tolerance) => Box::new(Similar(snakes, Within(tolerance))),
        }
    }
}

impl Snakes {
    /// The shapes of an input of any [`Likeness`].
    pub fn of(input: &dyn Input) -> &Self {
        let any = input as &dyn Any;
        let scaled = any.downcast_ref().map(|own: &Similar<AnyScale>| &own.0);
        let tolerant = any.downcast_ref().map(|own: &Similar<Within>| &own.0);
        scaled.or(tolerant).unwrap_or_else(|| input.of_type())
    }
}

pub struct Similar<R>(Snakes, R);

#[derive(Clone, Copy)]
pub struct AnyScale;

#[derive(Clone, Copy)]
pub struct Within(u32);

pub trait Rule: Copy + 'static {
    /// `None` if a copy may have any size.
    fn tolerance(self) -> Option<u32>;
}

impl Rule for AnyScale {
    fn tolerance(self) -> Option<u32> {
        None
    }
}

impl Rule for Within {
    fn tolerance(self) -> Option<u32> {
        Some(self.0)
    }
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

impl<R: Rule> Input for Similar<R> {
    fn lengths(&self) -> Lengths {
        self.0.lengths()
    }

    fn pattern_count(&self) -> usize {
        self.0.pattern_count()
    }

    /// Tries every run, with no turn encoding. Like the exact reference, it handles neither closed
    /// patterns nor mirror images.
    fn reference(&self, visit: Visit) -> ControlFlow<()> {
        for (offset, shape) in self.0.shapes_with_offsets() {
            let (lap, steps) = (shape.segments(), vectors(shape));
            let steps = steps.repeat(if shape.is_closed() { 2 } else { 1 });
            for (pattern, forward) in self.0.patterns.iter().map(vectors).enumerate() {
                let backward = Vec::from_iter(forward.iter().rev().copied());
                let runs =
                    steps.windows(forward.len()).take(if forward.len() <= lap { lap } else { 0 });
                for (segment, run) in runs.enumerate() {
                    let fits = |image: &&Vec<Point>| is_similar(run, image, self.1.tolerance());
                    if let Some(way) = [&forward, &backward].iter().position(fits) {
                        let at =
                            Occurrence { pattern, segment, mirrored: false, reversed: way == 1 };
                        visit(to_match(offset, at))?;
                    }
                }
            }
        }
        Continue(())
    }

    fn describe(&self, found: Match) -> String {
        self.0.describe(found)
    }

    fn memory(&self) -> Vec<&[u8]> {
        self.0.memory()
    }

    fn files(&self) -> Vec<InputFile<'_>> {
        let file = |tolerance: u32| -> InputFile {
            ("tolerance.txt".into(), Box::new(move |out| writeln!(out, "{tolerance}")))
        };
        self.0.files().into_iter().chain(self.1.tolerance().map(file)).collect()
    }

    fn with_patterns(&self, numbers: &[usize]) -> Option<Box<dyn Input>> {
        Some(Box::new(Self(self.0.with_patterns(numbers)?.into_type(), self.1)))
    }
}

/// Calls `find_all` with each shape's index and the shape, and passes the occurrences to `found`.
fn on_each_shape(
    snakes: &Snakes,
    found: &mut impl FnMut(Match) -> ControlFlow<()>,
    mut find_all: impl FnMut(usize, &Shape) -> Vec<Occurrence>,
) -> ControlFlow<()> {
    snakes.shapes_with_offsets().enumerate().try_for_each(|(index, (offset, shape))| {
        find_all(index, shape).into_iter().try_for_each(|at| found(to_match(offset, at)))
    })
}

/// Any engine searches the ratios of neighbouring lengths, which scaling does not change. Computing the
/// ratios is timed as preparation.
impl<E: Engine<u64> + Clone + 'static> Solver<Similar<AnyScale>> for E {
    type Prepared = (ScaledFinder<E>, Vec<Ratios<E::Indexed>>);

    fn prepare(
        &self,
        Similar(snakes, _): &Similar<AnyScale>,
        probe: &mut impl Probe,
    ) -> Result<Self::Prepared, Unsupported> {
        let finder = ScaledFinder::new(self.clone(), &snakes.patterns, snakes.mirror)?;
        let mut shapes = Vec::with_capacity(snakes.shapes.len());
        for shape in &snakes.shapes {
            shapes.push(finder.prepare_shape(shape, probe)?);
        }
        Ok((finder, shapes))
    }

    fn search(
        &self,
        Similar(snakes, _): &Similar<AnyScale>,
        (finder, prepared): &Self::Prepared,
        probe: &mut impl Probe,
        begin: Begin,
        found: &mut impl FnMut(Match) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        on_each_shape(snakes, found, |index, shape| {
            let own = &prepared[index];
            let memory = [cast_slice(&own.segments), cast_slice(&own.text)];
            finder.search(shape, own, &mut Announcing { probe, begin, memory })
        })
    }

    fn searched(&self, _: &Similar<AnyScale>, (finder, prepared): &Self::Prepared) -> Lengths {
        let texts = prepared.iter().map(|own| own.text.len()).collect();
        Lengths { texts, patterns: finder.word_lengths().collect() }
    }
}

/// Each finder has one pattern. As with a matcher, each gets its own time limit and its own cold cache.
fn one_by_one<F>(
    finders: &[F],
    shape: &Shape,
    begin: Begin,
    mut find_all: impl FnMut(&F) -> Vec<Occurrence>,
) -> Vec<Occurrence> {
    let mut all = Vec::new();
    for (pattern, finder) in finders.iter().enumerate() {
        begin(&[cast_slice(shape.turns())]);
        let mut own = find_all(finder);
        own.iter_mut().for_each(|at| at.pattern = pattern);
        if all.is_empty() { all = own } else { all.append(&mut own) }
    }
    all
}

pub struct NaiveRuns;

impl<R: Rule> Solver<Similar<R>> for NaiveRuns {
    type Prepared = Vec<EveryRun>;

    fn prepare(
        &self,
        Similar(snakes, rule): &Similar<R>,
        _: &mut impl Probe,
    ) -> Result<Self::Prepared, Unsupported> {
        snakes
            .patterns
            .chunks(1)
            .map(|one| EveryRun::new(one, snakes.mirror, rule.tolerance()))
            .collect()
    }

    fn search(
        &self,
        Similar(snakes, _): &Similar<R>,
        finders: &Self::Prepared,
        probe: &mut impl Probe,
        begin: Begin,
        found: &mut impl FnMut(Match) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        on_each_shape(snakes, found, |_, shape| {
            one_by_one(finders, shape, begin, |finder| finder.find_all(shape, probe))
        })
    }
}

pub struct AutoTolerant;

impl AutoTolerant {
    pub const ABOUT: About = About::new("auto-tolerant")
        .family("snakes only")
        .cost("O(n log n + nm/64)", "O(n + m)")
        .uncounted();
}

impl Solver<Similar<Within>> for AutoTolerant {
    type Prepared = Vec<TolerantFinder>;

    fn prepare(
        &self,
        Similar(snakes, rule): &Similar<Within>,
        _: &mut impl Probe,
    ) -> Result<Self::Prepared, Unsupported> {
        snakes
            .patterns
            .chunks(1)
            .map(|one| TolerantFinder::new(one, snakes.mirror, rule.0))
            .collect()
    }

    fn search(
        &self,
        Similar(snakes, _): &Similar<Within>,
        finders: &Self::Prepared,
        _: &mut impl Probe,
        begin: Begin,
        found: &mut impl FnMut(Match) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        on_each_shape(snakes, found, |_, shape| {
            one_by_one(finders, shape, begin, |finder| finder.find_all(shape))
        })
    }
}
