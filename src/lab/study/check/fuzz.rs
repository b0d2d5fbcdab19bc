//! Looking for a wrong answer for as long as the user allows, in rounds of two kinds.
//!
//! A round of *structure* examines small random inputs of the kinds that the suite has. A round of
//! *volume* looks for absent patterns in a long random text, as fast as the algorithm can: a hash of 30
//! bits that is not verified gives a false match after about 2³⁰ windows, whatever its constants are.

use std::ops::ControlFlow::Continue;
use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::time::Duration;

use anyhow::Result;
use serde::{Deserialize, Serialize};

use super::example::{Example, longest_pattern, symbols};
use super::shrink::shrink;
use super::{CheckError, Examiner, SnakeAndPattern, WordExample};
use crate::lab::competitor::{Entry, Finding, Job};
use crate::lab::family::Random;
use crate::lab::measure::worker::Worker;
use crate::lab::registry::Registry;
use crate::lab::results::Status;
use crate::lab::study::batch;
use crate::lab::task::Task;
use crate::lab::task::find::{BYTES, Words};
use crate::matcher::Unsupported;

pub const SERVICE: &str = "volume";
const STRUCTURE_SYMBOLS: usize = 60_000;
/// A round of volume has this many patterns, and a text of this length.
const VOLUME: (usize, usize) = (16, 1 << 20);
/// The first `FIRST_ROUNDS` rounds are of structure, and after them one in `STRUCTURE_EVERY` is.
const FIRST_ROUNDS: u64 = 32;
const STRUCTURE_EVERY: u64 = 3;

pub struct Settings {
    pub task: &'static Task,
    /// The longest pattern.
    pub m: usize,
    pub seed: u64,
}

/// The numbers of rounds and of text symbols that were searched rightly.
#[derive(Default)]
pub struct Effort {
    pub rounds: AtomicU64,
    pub symbols: AtomicU64,
}

pub fn serve(registry: &Registry) -> ! {
    batch::serve(registry, |entry, &(seed, m): &(u64, usize)| first_found(entry, seed, m))
}

/// Runs rounds on every core for as long as `goes_on` accepts the next round's number. Returns the fault
/// of the earliest round that has one, shrunk.
pub fn find_fault(
    entry: &Entry,
    settings: &Settings,
    effort: &Effort,
    goes_on: &(dyn Fn(u64) -> bool + Sync),
) -> Result<Option<CheckError>> {
    entry.on(settings.task)?;
    match settings.task.name {
        "snake" => in_rounds::<SnakeAndPattern>(entry, settings, effort, goes_on, None),
        "find" => in_rounds(entry, settings, effort, goes_on, Some(WordExample::of_bytes)),
        _ => in_rounds::<WordExample>(entry, settings, effort, goes_on, None),
    }
}

/// Makes an example of a pattern and a text, if the task has rounds of volume.
type OfBytes<E> = Option<fn(&[u8], &[u8]) -> E>;

fn in_rounds<E: Example>(
    entry: &Entry,
    settings: &Settings,
    effort: &Effort,
    goes_on: &(dyn Fn(u64) -> bool + Sync),
    of_bytes: OfBytes<E>,
) -> Result<Option<CheckError>> {
    let (found, has_ended, was_taken) =
        (Mutex::new(Vec::new()), AtomicBool::new(false), AtomicBool::new(false));
    let work = || -> Result<()> {
        let (mut examiner, mut worker) =
            (Examiner::in_worker(entry), Worker::new(SERVICE, entry, None));
        while !has_ended.load(Relaxed) && goes_on(effort.rounds.load(Relaxed)) {
            let round = effort.rounds.fetch_add(1, Relaxed);
            let random = &mut Random::new(settings.seed, &format!("round {round}"));
            let examples = match of_bytes
                .filter(|_| round >= FIRST_ROUNDS && !round.is_multiple_of(STRUCTURE_EVERY))
            {
                None => structure(entry, settings, random),
                Some(of_bytes) => volume(entry, settings.m, &mut worker, random, effort, of_bytes)?,
            };
            let outcomes = examiner.each(&examples)?.map_err(|crash| {
                anyhow::anyhow!(
                    "{} crashed on a series of inputs, but on none alone: {}",
                    entry.name,
                    crash.note
                )
            })?;
            for (example, outcome) in examples.into_iter().zip(outcomes) {
                match outcome {
                    None if example.searches() > 0 => {
                        was_taken.store(true, Relaxed);
                        effort.symbols.fetch_add(example.sizes().0 as u64, Relaxed);
                    }
                    None => {}
                    Some(outcome) if outcome.status == Status::Unsupported => {}
                    Some(outcome) => {
                        found.lock().expect("no thread panics").push((round, example, outcome));
                        return Ok(());
                    }
                }
            }
        }
        Ok(())
    };
    std::thread::scope(|scope| {
        let until_one_ends = || (work(), has_ended.store(true, Relaxed)).0;
        let cores = std::thread::available_parallelism().map_or(1, usize::from);
        let threads = Vec::from_iter((0..cores).map(|_| scope.spawn(until_one_ends)));
        threads.into_iter().try_for_each(|thread| thread.join().expect("no thread panics"))
    })?;
    match found.into_inner().expect("no thread panics").into_iter().min_by_key(|found| found.0) {
        Some((_, example, outcome)) => {
            shrink(example, outcome, &mut Examiner::in_worker(entry))?.explain(entry).map(Some)
        }
        None if was_taken.into_inner() => Ok(None),
        None => Err(Unsupported::new(format!(
            "{} declines patterns of up to {} symbols",
            entry.name, settings.m
        ))
        .into()),
    }
}

fn structure<E: Example>(entry: &Entry, settings: &Settings, random: &mut Random) -> Vec<E> {
    let (mut examples, mut size, m) = (Vec::new(), 0, settings.m);
    // A program starts anew for each example.
    while size < STRUCTURE_SYMBOLS && (entry.abilities.in_process || examples.len() < 8) {
        if let Some(example) = E::random(settings.task.name, m, entry, random)
            .filter(|own| own.is_valid(entry) && longest_pattern(own) <= m.max(3))
        {
            size += symbols(&example);
            examples.push(example);
        }
    }
    examples
}

/// The examples that are worth a full check: one whose pattern was found, or all after a crash.
fn volume<E>(
    entry: &Entry,
    m: usize,
    worker: &mut Worker,
    random: &mut Random,
    effort: &Effort,
    of_bytes: fn(&[u8], &[u8]) -> E,
) -> Result<Vec<E>> {
    let seed = random.below_u64(u64::MAX);
    let reply = batch::apply::<Found>(worker, entry, &[(seed, m)], Duration::from_secs(60), None)?;
    let suspects = match reply.map(|found| found[0]) {
        Err(_) => 0..VOLUME.0,
        Ok(Found::Pattern(number)) => number..number + 1,
        Ok(Found::Declined) => return Ok(Vec::new()),
        Ok(Found::Nothing) => {
            effort.symbols.fetch_add((VOLUME.0 * VOLUME.1) as u64, Relaxed);
            return Ok(Vec::new());
        }
    };
    let Words { text, patterns, .. } = absent_patterns(seed, m);
    Ok(suspects.map(|number| of_bytes(&patterns[number], &text)).collect())
}

/// Random patterns of one length, with letters enough that they almost surely do not occur.
fn absent_patterns(seed: u64, longest: usize) -> Words<u8> {
    let random = &mut Random::new(seed, "volume");
    let m = random.between(12, 40).min(longest);
    let letters: &[usize] = if m >= 12 { &[26, 256] } else { &[256] };
    let letters = letters[random.below(letters.len())];
    let mut word =
        |len: usize| (0..len).map(|_| b'a'.wrapping_add(random.below(letters) as u8)).collect();
    Words::new(word(VOLUME.1), (0..VOLUME.0).map(|_| word(m)).collect())
}

#[derive(Clone, Copy, Serialize, Deserialize)]
enum Found {
    Nothing,
    /// The number of the first pattern that the algorithm finds, or fails on.
    Pattern(usize),
    Declined,
}

fn first_found(entry: &Entry, seed: u64, m: usize) -> Result<Found> {
    let (words, competitor, mut counts) = (absent_patterns(seed, m), entry.on(&BYTES)?, Vec::new());
    let searched = competitor.prepare(&words).and_then(|prepared| {
        competitor.search(&words, &*prepared, Job::Count, &mut || (), &mut |finding| {
            counts.push(!matches!(finding, Finding::Count(0)));
            Continue(())
        })
    });
    match searched {
        Err(error) if error.is::<Unsupported>() => Ok(Found::Declined),
        Err(_) => Ok(Found::Pattern(counts.len().min(VOLUME.0 - 1))),
        Ok(()) => {
            Ok(counts.iter().position(|&is_found| is_found).map_or(Found::Nothing, Found::Pattern))
        }
    }
}
