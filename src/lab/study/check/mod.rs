//! The conformance suite: each task's examples, and a smallest one for each kind of failure.

mod examine;
mod examiner;
pub mod fuzz;
mod pace;
mod reach;
mod shrink;
pub mod survey;
mod tally;

use anyhow::ensure;

use self::examiner::Examiner;
pub use self::examiner::{SERVICE, serve};
use self::tally::Tally;
use crate::lab::competitor::Entry;
use crate::lab::measure::Outcome;
use crate::lab::registry::Registry;
use crate::lab::results::{Prepares, Status};
use crate::lab::task::{Audience, Example};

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
    /// It was too slow for all the examples.
    pub(crate) was_thinned: bool,
    pub(crate) memory: survey::Findings,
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
/// reported to the probe, on every task and alphabet that it takes. A wrong answer, a panic or a hang
/// is shrunk to a minimal input. A hung thread cannot be stopped and an abort cannot be caught; the
/// `check` command uses a worker process, and has neither limit.
///
/// ```
/// # use needlework::algorithms::Horspool as MyMatcher;
/// let registry = needlework::Registry::default().matcher(MyMatcher);
/// needlework::check(&registry, "horspool").unwrap();
/// ```
pub fn check(registry: &Registry, algorithm: &str) -> Result<Passed, CheckError> {
    let entry = registry.get(algorithm);
    let verdict = entry.and_then(|entry| run(Examiner::on_threads(&entry), Scope::default()));
    verdict.unwrap_or_else(|error| Err(CheckError::other(format!("{error:#}"))))
}

/// The same, in a worker process.
pub fn check_in_worker(entry: &Entry, scope: Scope) -> Verdict {
    run(Examiner::in_worker(entry), scope)
}

/// What is wrong, if anything, with one search in a worker process.
pub fn check_one(entry: &Entry, example: &Example) -> anyhow::Result<Option<CheckError>> {
    let failure = Examiner::in_worker(entry).fault(example)?;
    Ok(failure.map(|failure| CheckError::of(&failure, failure.to_string())))
}

fn run(examiner: Examiner, scope: Scope) -> Verdict {
    let entry = examiner.entry;
    let tasks = entry.tasks(scope.task)?;
    let mut tally = Tally::new(examiner, tasks[0], scope.max_m);
    let mut has_examples = false;
    for task in tasks {
        let mut examples = (task.examples.suite)(task, audience(entry));
        examples.retain(|example| tally.wants(example) && is_valid(example, entry));
        has_examples |= !examples.is_empty();
        tally.run(examples)?;
    }
    ensure!(has_examples, "no example has so short a pattern");
    tally.try_the_lengths_it_takes()?;
    tally.verdict()
}

fn audience(entry: &Entry) -> Audience {
    let prepares_sets = entry.prepares == Prepares::AllPatterns;
    Audience { prepares_sets, is_program: !entry.abilities.in_process }
}

/// A program is not given an empty word, as no `Engine` handles that case for it.
fn is_valid(example: &Example, entry: &Entry) -> bool {
    let has_empty_word = example.patterns.iter().chain([&example.text]).any(Vec::is_empty);
    (entry.abilities.in_process || !has_empty_word) && (example.task.examples.is_valid)(example)
}
