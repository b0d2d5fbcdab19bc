//! Looking for a wrong answer for as long as the user allows, in rounds of two kinds.
//!
//! A round of *structure* examines small random inputs of the kinds that the suite has. A round of
//! *volume* looks for absent patterns in a long random text, as fast as the algorithm can: a hash of 30
//! bits that is not verified gives a false match after about 2³⁰ windows, whatever its constants are.

use std::ops::ControlFlow::Continue;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::time::Duration;

use anyhow::{Result, anyhow, ensure};
use serde::{Deserialize, Serialize};

use super::shrink::shrink;
use super::{CheckError, Examiner, audience, is_valid};
use crate::lab::competitor::{Entry, Finding, Job};
use crate::lab::measure::Outcome;
use crate::lab::measure::worker::Worker;
use crate::lab::random::Random;
use crate::lab::registry::Registry;
use crate::lab::results::Status;
use crate::lab::study::batch;
use crate::lab::task::{Example, Task};
use crate::matcher::Unsupported;

pub const SERVICE: &str = "volume";
const STRUCTURE_SYMBOLS: usize = 60_000;
/// The first `FIRST_ROUNDS` rounds are of structure, and after them one in `STRUCTURE_EVERY` is.
const FIRST_ROUNDS: u64 = 32;
const STRUCTURE_EVERY: u64 = 3;

pub struct Fuzzer<'a> {
    entry: &'a Entry,
    /// One task, on each alphabet that the algorithm takes.
    tasks: Vec<&'static Task>,
    /// The longest pattern.
    m: usize,
    seed: u64,
    pub rounds: AtomicU64,
    /// The text symbols that were searched rightly.
    pub symbols: AtomicU64,
    has_ended: AtomicBool,
}

/// A round's number, and the example that failed in it.
type Fault = (u64, Example, Outcome);

impl<'a> Fuzzer<'a> {
    pub fn new(entry: &'a Entry, task: &Task, m: usize, seed: u64) -> Result<Self> {
        let (rounds, symbols, has_ended) = Default::default();
        Ok(Self {
            entry,
            tasks: entry.tasks(Some(task.name))?,
            m,
            seed,
            rounds,
            symbols,
            has_ended,
        })
    }

    /// Runs rounds on every core for as long as `goes_on` accepts the next round's number. Returns the
    /// fault of the earliest round that has one, shrunk.
    pub fn find_fault(&self, goes_on: &(dyn Fn(u64) -> bool + Sync)) -> Result<Option<CheckError>> {
        let work = || {
            let fault = self.run_rounds(goes_on);
            self.has_ended.store(true, Relaxed);
            fault
        };
        let faults: Result<Vec<Option<Fault>>> = std::thread::scope(|scope| {
            let cores = std::thread::available_parallelism().map_or(1, usize::from);
            let threads = Vec::from_iter((0..cores).map(|_| scope.spawn(work)));
            threads.into_iter().map(|thread| thread.join().expect("no thread panics")).collect()
        });
        let Self { entry, m, .. } = self;
        if let Some((_, example, outcome)) = faults?.into_iter().flatten().min_by_key(|own| own.0) {
            let smallest = shrink(example, outcome, &mut Examiner::in_worker(entry))?;
            return smallest.explain(entry).map(Some);
        }
        let declined = format!("{} declines patterns of up to {m} symbols", entry.name);
        ensure!(self.symbols.load(Relaxed) > 0, Unsupported::new(declined));
        Ok(None)
    }

    fn run_rounds(&self, goes_on: &dyn Fn(u64) -> bool) -> Result<Option<Fault>> {
        let mut examiner = Examiner::in_worker(self.entry);
        let mut worker = Worker::new(SERVICE, self.entry, None);
        let has_volume = self.tasks[0].examples.volume.is_some();
        while !self.has_ended.load(Relaxed) && goes_on(self.rounds.load(Relaxed)) {
            let round = self.rounds.fetch_add(1, Relaxed);
            let random = &mut Random::new(self.seed, &format!("round {round}"));
            let is_structure = round < FIRST_ROUNDS || round.is_multiple_of(STRUCTURE_EVERY);
            let examples = if has_volume && !is_structure {
                self.suspects(&mut worker, random)?
            } else {
                self.structure(random)
            };
            let outcomes = examiner.each(&examples)?.map_err(|Outcome { note, .. }| {
                let name = &self.entry.name;
                anyhow!("{name} crashed on a series of inputs, but on none alone: {note}")
            })?;
            for (example, outcome) in examples.into_iter().zip(outcomes) {
                match outcome {
                    None if example.searches() > 0 => self.count_symbols(example.n()),
                    Some(outcome) if outcome.status != Status::Unsupported => {
                        return Ok(Some((round, example, outcome)));
                    }
                    _ => {}
                }
            }
        }
        Ok(None)
    }

    fn count_symbols(&self, symbols: usize) {
        self.symbols.fetch_add(symbols as u64, Relaxed);
    }

    fn structure(&self, random: &mut Random) -> Vec<Example> {
        let (mut examples, mut size, audience) = (Vec::new(), 0, audience(self.entry));
        while size < STRUCTURE_SYMBOLS && !(audience.is_program && examples.len() == 8) {
            // The first alphabet gets half of the examples, and its share of the rest.
            let task =
                if random.below(2) == 0 { self.tasks[0] } else { random.choose(&self.tasks) };
            let example = (task.examples.random)(task, audience, self.m, random);
            if example.m() <= self.m && is_valid(&example, self.entry) {
                size += example.size();
                examples.push(example);
            }
        }
        examples
    }

    /// Runs a round of volume, and returns the examples that are worth a full check: one whose pattern
    /// was found, or all after a crash.
    fn suspects(&self, worker: &mut Worker, random: &mut Random) -> Result<Vec<Example>> {
        let volume = Volume { task: self.tasks[0], m: self.m, seed: random.below_u64(u64::MAX) };
        let reply = batch::apply(worker, self.entry, &[&volume], Duration::from_secs(60), None)?;
        let suspect = match reply.map(|sightings| sightings[0]) {
            Err(_) => None,
            Ok(Sighting::Pattern(number)) => Some(number),
            Ok(Sighting::NoneIn(symbols)) => {
                self.count_symbols(symbols);
                return Ok(Vec::new());
            }
        };
        let Example { task, text, patterns, .. } = volume.example();
        let suspects = suspect.map_or(&patterns[..], |number| &patterns[number..=number]);
        Ok(suspects
            .iter()
            .map(|one| Example::new(task, (text.clone(), vec![one.clone()])))
            .collect())
    }
}

/// A round of volume. Its example is too long to send, so the worker makes it too.
#[derive(Serialize, Deserialize)]
struct Volume {
    task: &'static Task,
    m: usize,
    seed: u64,
}

impl Volume {
    fn example(&self) -> Example {
        let make = self.task.examples.volume.expect("the task has rounds of volume");
        make(self.task, self.m, &mut Random::new(self.seed, "volume"))
    }
}

#[derive(Clone, Copy, Serialize, Deserialize)]
enum Sighting {
    /// The number of text symbols that were searched, which is 0 if the patterns were declined.
    NoneIn(usize),
    /// The number of the first pattern that the algorithm finds, or fails on.
    Pattern(usize),
}

pub fn serve(registry: &Registry) -> ! {
    batch::serve(registry, first_found)
}

fn first_found(entry: &Entry, volume: &Volume) -> Result<Sighting> {
    let (example, mut are_found) = (volume.example(), Vec::new());
    let mut take = |count: Finding| {
        are_found.push(!matches!(count, Finding::Count(0)));
        Continue(())
    };
    let searched =
        entry.on(volume.task)?.answer(&*example.input(), Job::Count, &mut || (), &mut take);
    let patterns = example.patterns.len();
    Ok(match (searched, are_found.iter().position(|&is_found| is_found)) {
        (Err(error), _) if error.is::<Unsupported>() => Sighting::NoneIn(0),
        (Err(_), _) => Sighting::Pattern(are_found.len().min(patterns - 1)),
        (Ok(()), Some(number)) => Sighting::Pattern(number),
        (Ok(()), None) => Sighting::NoneIn(patterns * example.n()),
    })
}
