//! What a plugin does with memory on the examples that it gets right: whether it leaks, and how much of its
//! padding a file for SMART uses. It has a worker of its own, so that it cannot disturb the check.

use std::cell::Cell;
use std::time::Duration;

use anyhow::Result;
use serde::{Deserialize, Serialize};

use super::reach::{Reach, exercise};
use crate::lab::competitor::Entry;
use crate::lab::competitor::plugin::memory::left_by;
use crate::lab::measure::worker::Worker;
use crate::lab::measure::{Outcome, Trial};
use crate::lab::registry::Registry;
use crate::lab::report::units::plural;
use crate::lab::results::Prepares;
use crate::lab::study::batch;
use crate::lab::task::Example;

pub const SERVICE: &str = "survey";
/// glibc counts the free blocks in this cache as allocated.
const NO_ALLOCATOR_CACHE: (&str, &str) = ("GLIBC_TUNABLES", "glibc.malloc.tcache_count=0");
/// A table that is made once is no leak, so memory must be left by this many searches in a row.
const LEAKING_SEARCHES: usize = 3;
/// What one example may leak.
const MAX_LEAKED: usize = 32 << 20;
/// Words are first put at any address, which gives distances to the byte. Code with aligned loads of
/// vectors crashes then, and gets this alignment.
const VECTOR_BYTES: usize = 64;

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Findings {
    reach: Reach,
    /// The bytes that each search leaked, on the first example where any did.
    leak: Option<usize>,
    is_aligned: bool,
    is_cut_short: bool,
}

impl Findings {
    /// Sentences that lack their subject.
    pub fn sentences(&self) -> Vec<String> {
        let how_far = if self.is_aligned { "at least " } else { "up to " };
        let mut sentences = self.reach.sentences(how_far, true);
        sentences.extend(self.reach.is_beyond_padding.then(|| "leaves its padding".into()));
        let leak = |bytes| format!("leaks memory, from {} in each search", plural(bytes, "byte"));
        sentences.extend(self.leak.map(leak));
        let cut_short = "crashed or hung on other copies of its input, so it may do more";
        sentences.extend(self.is_cut_short.then(|| cut_short.into()));
        sentences
    }

    /// SMART's interface has no rule against a leak, and many of its files have one.
    pub fn has_fault(&self, entry: &Entry) -> bool {
        self.reach.is_beyond_padding || self.leak.is_some() && !entry.has_padding()
    }

    /// Drops patterns, if those that a plugin takes one by one would leak too much for one worker.
    pub fn spare_memory(&self, entry: &Entry, example: &mut Example) {
        if let Some(bytes) = self.leak.filter(|_| entry.prepares == Prepares::EachPattern) {
            example.patterns.truncate((MAX_LEAKED / bytes).max(1));
        }
    }

    fn extend(&mut self, entry: &Entry, example: &Example) -> Result<()> {
        let input = example.input();
        let trial = Trial::new(entry, example.task, &*input)?;
        if self.leak.is_none() {
            let leak = |_| Some(left_by(|| exercise(trial))).filter(|&bytes| bytes > 0);
            let leaks: Option<Vec<usize>> = (0..LEAKING_SEARCHES).map(leak).collect();
            let is_for_each = entry.prepares == Prepares::EachPattern;
            let searches = if is_for_each { example.searches().max(1) } else { 1 };
            self.leak = leaks.and_then(|all| Some(all.last()?.div_ceil(searches)));
        }
        if entry.has_padding() && !self.reach.is_beyond_padding {
            self.reach.extend(trial, if self.is_aligned { VECTOR_BYTES } else { 1 })?;
        }
        Ok(())
    }
}

/// The first example of a batch comes with what is known so far. The reply to each is what is known after
/// it, if that is new.
pub fn serve(registry: &Registry) -> ! {
    let known = Cell::new(Findings::default());
    batch::serve(registry, |entry, (example, given): &(Example, Option<Findings>)| {
        let before = given.unwrap_or(known.get());
        let mut after = before;
        after.extend(entry, example).or_else(|error| Outcome::of_error(error).map(drop))?;
        known.set(after);
        Ok((after != before).then_some(after))
    })
}

pub struct Survey<'a> {
    entry: &'a Entry,
    worker: Worker,
    pub findings: Findings,
}

impl<'a> Survey<'a> {
    pub fn of(entry: &'a Entry) -> Self {
        let worker = Worker::new(SERVICE, entry, None).with_variables(&[NO_ALLOCATOR_CACHE]);
        Self { entry, worker, findings: Findings::default() }
    }

    /// `time_limit` is that for checking these examples.
    pub fn take(&mut self, examples: &[&Example], time_limit: Duration) -> Result<()> {
        let Self { entry, worker, findings } = self;
        while !findings.is_cut_short {
            let with_findings = |(at, &example)| (example, (at == 0).then_some(*findings));
            let inputs = Vec::from_iter(examples.iter().enumerate().map(with_findings));
            match batch::apply::<Option<Findings>>(worker, entry, &inputs, 20 * time_limit, None)? {
                Ok(replies) => {
                    *findings = replies.into_iter().flatten().last().unwrap_or(*findings);
                    break;
                }
                Err(_) if entry.has_padding() && !findings.is_aligned => findings.is_aligned = true,
                Err(_) => findings.is_cut_short = true,
            }
        }
        Ok(())
    }
}
