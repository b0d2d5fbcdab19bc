//! The probe that counts every step, and can keep the first ones.

use std::cell::Cell;
use std::rc::Rc;

use crate::probe::{Counts, Event, Note, Probe};

#[derive(Default)]
pub struct Recorder {
    pub counts: Counts,
    pub events: Vec<Event>,
    /// How many more events to keep.
    pub left_to_keep: usize,
    /// The length of `events`, shared so that a sink can tell which ones came before a match.
    pub kept: Rc<Cell<usize>>,
    /// The values passed to `carry`, each paired with the number of events before it.
    pub carried: Vec<(usize, usize)>,
    /// The notes, each paired with the number of events before it. `None` if they are not wanted.
    pub notes: Option<Vec<(usize, Note)>>,
}

impl Probe for Recorder {
    #[inline(always)]
    fn record(&mut self, event: Event) {
        self.counts.record(event);
        if self.left_to_keep > 0 {
            self.keep(event);
        }
    }

    #[inline(always)]
    fn carry(&mut self, value: usize) {
        if self.left_to_keep > 0 {
            self.carried.push((self.events.len(), value));
        }
    }

    #[inline(always)]
    fn note(&mut self, note: impl FnOnce() -> Note) {
        if let Some(notes) = self.notes.as_mut().filter(|_| self.left_to_keep > 0) {
            notes.push((self.events.len(), note()));
        }
    }
}

impl Recorder {
    pub fn keeping(events: usize) -> Self {
        Self { left_to_keep: events, ..Self::default() }
    }

    #[cold]
    fn keep(&mut self, event: Event) {
        self.left_to_keep -= 1;
        self.events.push(event);
        self.kept.set(self.events.len());
    }
}
