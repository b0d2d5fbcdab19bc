//! How an algorithm is run, and what it can report. Each kind of competitor has a file or a folder.

mod entry;
mod in_process;
pub mod outcome;
pub mod plugin;
pub mod program;

use std::hint::black_box;
use std::ops::ControlFlow;

use anyhow::{Context, Result, ensure};
use serde::{Deserialize, Serialize};
use tempfile::TempDir;

pub use self::entry::{Abilities, Competitors, Entry, Foreign, Origin};
pub use crate::lab::results::Job;
use crate::lab::searcher::{Match, Recorder};
use crate::lab::task::{Input, Lengths, Task};
use crate::matcher::Unsupported;

/// An algorithm at work on one task. To decline an input, a method returns the
/// error [`Unsupported`].
pub trait Competitor: Send + Sync {
    fn takes(&self, task: &Task) -> bool;

    /// Tells it that every later call has these same texts, and no pattern longer than the longest
    /// here. A plugin can then copy its texts once.
    fn keep_texts(&self, _: &dyn Input) {}

    /// A plugin's static variables as they are now, if they can be found.
    fn variables(&self) -> Result<Option<plugin::Variables>> {
        Ok(None)
    }

    /// Reads the texts, so that the next search finds them in the cache.
    fn warm(&self, input: &dyn Input) {
        input.memory().into_iter().for_each(read_into_cache);
    }

    /// Prepares and searches once, untimed. `on_search` is called as each pass over the text begins.
    fn answer(
        &self,
        input: &dyn Input,
        job: Job,
        on_search: &mut dyn FnMut(),
        found: Sink,
    ) -> Result<()>;

    /// Prepares and searches while the recorder counts the steps. Returns the lengths that the
    /// algorithm's declared bound applies to.
    fn observe(&self, _: &dyn Input, _: Job, _: &mut Recorder, _: Sink) -> Result<Lengths> {
        Err(Unsupported::new("it does not report its steps").into())
    }

    /// Builds its index, and returns the size if that is known.
    fn index_bytes(&self, _: &dyn Input) -> Result<Option<u64>> {
        Ok(None)
    }

    /// Prepares and searches at full speed, and tells `meter` what it is doing. Returns the
    /// answer's checksum, unless the repeated searches disagree.
    fn repeat(
        &self,
        input: &dyn Input,
        job: Job,
        repeats: Repeats,
        meter: &mut dyn Meter,
    ) -> Result<Option<Checksum>>;
}

/// For a plugin or a program.
fn check_name(name: &str) -> Result<()> {
    ensure!(!name.is_empty(), "its name is empty");
    ensure!(!name.contains(char::is_control), "its name has a control character");
    Ok(())
}

/// For the files of a plugin or a program.
pub fn temporary_folder() -> Result<TempDir> {
    let folder = tempfile::Builder::new().prefix("needlework-").tempdir();
    folder.context("cannot make a temporary folder")
}

pub fn read_into_cache(memory: &[u8]) {
    black_box(memory.iter().step_by(64).fold(0, |sum, byte| sum ^ byte));
}

/// Measures a competitor's phases. The defaults measure nothing.
pub trait Meter {
    /// Ends the current phase and starts this one. A meter that measures time returns the nanoseconds
    /// of the phase that ended.
    fn enter(&mut self, _: Phase) -> f64 {
        0.0
    }

    /// A search is about to read this memory.
    fn before_search(&mut self, _: &[&[u8]]) {}

    /// Adds `ns`, which may be negative, to a phase's time. A competitor that has a clock of its own
    /// corrects the measured time with it.
    fn add_ns(&mut self, _: Phase, _ns: f64) {}

    /// Notes that the time is that of a whole process, including its start and the reading of its
    /// input.
    fn times_a_process(&mut self) {}
}

pub struct Unmetered;

impl Meter for Unmetered {}

pub type Sink<'a> = &'a mut dyn FnMut(Finding) -> ControlFlow<()>;

/// A part of an answer.
#[derive(Clone, Copy)]
pub enum Finding {
    Match(Match),
    /// The total for the next pattern, when the job is to count.
    Count(i64),
}

impl Finding {
    pub fn as_match(self) -> Option<Match> {
        if let Self::Match(found) = self { Some(found) } else { None }
    }
}

/// What the time from now on is spent on.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Phase {
    Prepare,
    Search,
    /// Work that is not the algorithm's.
    Untimed,
}

/// How often each phase runs in one pass, so that it lasts long enough to be timed. A pass is one call
/// of `Competitor::repeat`.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Repeats {
    pub prepare: u32,
    pub search: u32,
    /// No untimed call may come before the timed one.
    pub is_first: bool,
}

impl Repeats {
    pub const ONCE: Self = Self::new(1, 1);
    /// For a competitor that might keep work from an earlier call.
    pub const FIRST: Self = Self { is_first: true, ..Self::ONCE };

    pub const fn new(prepare: u32, search: u32) -> Self {
        Self { prepare, search, is_first: false }
    }
}

/// A hash of an answer that does not depend on the order of its matches. Every timed search gives one.
#[derive(Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Checksum {
    findings: u64,
    sum: u64,
}

impl Checksum {
    pub fn add_matches(&mut self, matches: &[Match]) {
        for &Match { pattern, position, detail } in matches {
            let rest = u64::from(pattern) | u64::from(detail) << 32;
            self.add(position as u64 ^ rest.rotate_left(28));
        }
    }

    pub fn add_count(&mut self, count: i64) {
        self.add(count as u64 ^ self.findings << 32);
    }

    fn add(&mut self, word: u64) {
        self.findings += 1;
        self.sum = self.sum.wrapping_add(word.wrapping_mul(word | 1));
    }
}

/// Runs `search` several times. Returns the checksum of its answers, unless they disagree.
fn agreed_checksum(
    times: u32,
    mut search: impl FnMut(&mut Checksum) -> Result<()>,
) -> Result<Option<Checksum>> {
    let (mut first, mut all_agree) = (None, true);
    for _ in 0..times {
        let mut checksum = Checksum::default();
        search(&mut checksum)?;
        all_agree &= *first.get_or_insert(checksum) == checksum;
    }
    Ok(first.filter(|_| all_agree))
}
