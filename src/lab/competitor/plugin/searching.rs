//! A plugin that is a searcher, as a competitor.
//!
//! Unlike Rust code, it can break its interface, as by reporting a match outside the text. A searcher
//! has no way to say so. It leaves a note here, which makes the answer wrong.

use std::cell::Cell;
use std::sync::Arc;

use anyhow::Result;

use super::library::{Library, Names};
use super::{ABOUT, Variables};
use crate::lab::competitor::outcome::Outcome;
use crate::lab::competitor::{Checksum, Competitor, Entry, Job, Meter, Repeats, Sink};
use crate::lab::results::Status;
use crate::lab::searcher::Searchers;
use crate::lab::task::{Input, Task};

thread_local! {
    static BREACH: Cell<Option<String>> = const { Cell::new(None) };
}

/// `breach` is a sentence that lacks its subject. Only the first one of a call is kept.
#[cold]
pub fn note_breach(breach: String) {
    BREACH.set(BREACH.take().or(Some(breach)));
}

fn unless_breached<T>(result: Result<T>) -> Result<T> {
    BREACH.take().map_or(result, |breach| Err(Outcome::new(Status::Wrong, breach).into()))
}

/// `anchor` is one of the library's functions. Nothing says that a search leaves its tables as they were,
/// so each search that is timed gets new ones.
pub fn entry(searchers: Searchers, library: &'static Library, anchor: Names) -> Entry {
    let mut entry = Entry::of_searchers(ABOUT.prepares_lazily(), searchers);
    entry.abilities.in_order = false;
    for competitor in &mut entry.competitors {
        *competitor = Arc::new(Searching { inner: competitor.clone(), library, anchor });
    }
    entry
}

struct Searching {
    inner: Arc<dyn Competitor>,
    library: &'static Library,
    anchor: Names,
}

impl Competitor for Searching {
    fn takes(&self, task: &Task) -> bool {
        self.inner.takes(task)
    }

    fn variables(&self) -> Result<Option<Variables>> {
        self.library.variables(self.anchor)
    }

    fn answer(
        &self,
        input: &dyn Input,
        job: Job,
        on_search: &mut dyn FnMut(),
        found: Sink,
    ) -> Result<()> {
        unless_breached(self.inner.answer(input, job, on_search, found))
    }

    fn index_bytes(&self, input: &dyn Input) -> Result<Option<u64>> {
        unless_breached(self.inner.index_bytes(input))
    }

    fn repeat(
        &self,
        input: &dyn Input,
        job: Job,
        repeats: Repeats,
        meter: &mut dyn Meter,
    ) -> Result<Option<Checksum>> {
        unless_breached(self.inner.repeat(input, job, repeats, meter))
    }
}
