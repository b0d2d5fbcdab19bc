//! The conformance suite: a fixed series of inputs, and a smallest one for each kind of failure.

mod examine;
mod examiner;
mod example;
pub mod fuzz;
mod queues;
mod shrink;
mod snakes;
mod tally;
mod words;

use anyhow::{Context, ensure};

use self::examiner::Examiner;
use self::example::{Example, time_limit};
use self::snakes::SnakeAndPattern;
use self::tally::Tally;
use self::words::WordExample;
use crate::lab::competitor::Entry;
use crate::lab::measure::Outcome;
use crate::lab::registry::Registry;
use crate::lab::results::Status;
use crate::lab::task;
use crate::snake::Shape;

/// Each task's own suite. Without a task, an algorithm gets the first that it takes.
const SUITES: &[Suite] = &[
    Suite::of::<WordExample>("find"),
    Suite::of::<SnakeAndPattern>("snake"),
    Suite::of::<SnakeAndPattern>("scaled"),
    Suite::of::<SnakeAndPattern>("tolerant"),
    Suite::of::<WordExample>("mismatches"),
    Suite::of::<WordExample>("edits"),
    Suite::of::<queues::Queue>("queue"),
];

struct Suite {
    task: &'static str,
    service: &'static str,
    serve: fn(&Registry) -> !,
    run: fn(&str, &Entry, Scope, bool) -> Verdict,
}

impl Suite {
    const fn of<E: Example>(task: &'static str) -> Self {
        let serve = |registry: &Registry| super::batch::serve(registry, examine::examine::<E>);
        Self { task, service: E::SERVICE, serve, run: run_suite::<E> }
    }
}

/// The part of the suites to run.
#[derive(Clone, Copy, Default)]
pub struct Scope<'a> {
    pub task: Option<&'a str>,
    pub max_m: Option<usize>,
}

/// The outer error is not the algorithm's fault.
type Verdict = anyhow::Result<Result<Passed, CheckError>>;

/// How much of the suite an algorithm took.
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct Passed {
    /// The searches that it got right.
    pub searches: usize,
    /// The searches that it declined.
    pub declined: usize,
    /// If it declined most of the suite, how much, and which pattern lengths it was given instead.
    pub(crate) narrow: Option<tally::Narrow>,
}

/// Why a check did not pass. `Display` and `Debug` both show the full message, so `unwrap` does too.
#[derive(thiserror::Error)]
#[error("{message}")]
pub struct CheckError {
    message: String,
    wrong_answer: bool,
    /// The names and contents of the failing input's files, and of its right answer.
    pub(crate) files: Vec<(String, Vec<u8>)>,
}

impl CheckError {
    fn of(failure: &Outcome, message: String) -> Self {
        Self { message, wrong_answer: failure.status == Status::Wrong, files: Vec::new() }
    }

    fn brief(failure: Outcome) -> Self {
        Self::of(&failure, failure.to_string())
    }

    fn other(message: String) -> Self {
        Self { message, wrong_answer: false, files: Vec::new() }
    }

    /// Whether the algorithm only answered wrongly, as opposed to crashing, hanging or not being found.
    pub fn is_wrong_answer(&self) -> bool {
        self.wrong_answer
    }

    /// An algorithm that does not claim to be exact may be wrong, but may not crash or hang.
    pub(crate) fn is_excused(&self, entry: &Entry) -> bool {
        self.wrong_answer && !entry.about.exact
    }
}

impl std::fmt::Debug for CheckError {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.write_str(&self.message)
    }
}

/// Runs the conformance suite on the named algorithm, in this process, for use in a test.
///
/// It checks positions, their order, stopping early, counting, the declared bound, and that every read is
/// reported to the probe, on every alphabet that the algorithm takes. A wrong answer, a panic or a hang
/// is shrunk to a minimal input. A hung thread cannot be stopped and an abort cannot be caught; the
/// `check` command uses a worker process, and has neither limit.
///
/// ```
/// # use needlework::algorithms::Horspool as MyMatcher;
/// let registry = needlework::Registry::default().matcher(MyMatcher);
/// needlework::check(&registry, "horspool").unwrap();
/// ```
pub fn check(registry: &Registry, algorithm: &str) -> Result<Passed, CheckError> {
    let verdict = registry.get(algorithm).and_then(|entry| run(&entry, Scope::default(), false));
    verdict.unwrap_or_else(|error| Err(CheckError::other(format!("{error:#}"))))
}

/// The same, in a worker process.
pub fn check_in_worker(entry: &Entry, scope: Scope) -> Verdict {
    run(entry, scope, true)
}

/// What is wrong, if anything, with one search of bytes in a worker process.
pub fn check_words(
    entry: &Entry,
    (task, errors): (&'static task::Task, usize),
    pattern: &[u8],
    text: &[u8],
) -> anyhow::Result<Option<CheckError>> {
    Ok(Examiner::in_worker(entry)
        .fault(&WordExample::of_bytes(pattern, text).with_errors(task, errors))?
        .map(CheckError::brief))
}

/// The same for a snake and a pattern.
pub fn check_snakes(entry: &Entry, shapes: &[Shape; 2]) -> anyhow::Result<Option<CheckError>> {
    Ok(Examiner::in_worker(entry).fault(&SnakeAndPattern::of(shapes))?.map(CheckError::brief))
}

/// Whether the algorithm solves the named task. With none, whether it is a matcher.
pub fn solves(entry: &Entry, name: Option<&str>) -> bool {
    task::all().any(|task| {
        name.map_or(task.spelling.is_some(), |name| task.name == name) && entry.takes(task)
    })
}

/// Serves as the worker of the suite that has this `service`. Returns only if there is no such suite.
pub fn serve(service: &str, registry: &Registry) {
    if let Some(suite) = SUITES.iter().find(|suite| suite.service == service) {
        (suite.serve)(registry);
    }
}

fn run(entry: &Entry, scope: Scope, in_worker: bool) -> Verdict {
    // Words can be spelt in the alphabet of any matcher, even one that takes only snakes.
    let is_matcher = scope.task.is_none() && solves(entry, None);
    let is_wanted = |suite: &&Suite| {
        is_matcher
            || scope.task.is_none_or(|task| task == suite.task) && solves(entry, Some(suite.task))
    };
    let task = scope.task.unwrap_or_default();
    let suite = SUITES.iter().find(is_wanted);
    let suite = suite.with_context(|| format!("{} does not solve the task {task}", entry.name))?;
    (suite.run)(suite.task, entry, scope, in_worker)
}

fn run_suite<E: Example>(task: &str, entry: &Entry, scope: Scope, in_worker: bool) -> Verdict {
    let examiner = if in_worker { Examiner::in_worker(entry) } else { Examiner::on_threads(entry) };
    let mut tally = Tally::new(examiner, scope);
    let examples =
        Vec::from_iter(E::suite(task, entry).into_iter().filter(|example| tally.wants(example)));
    ensure!(!examples.is_empty(), "no example has so short a pattern");
    tally.run(examples)?;
    tally.try_the_lengths_it_takes()?;
    tally.verdict()
}
