//! Following a search, with the probe that counts every step and can keep the first ones.

use std::cell::Cell;
use std::rc::Rc;

use super::Tables;
use crate::lab::heap;
use crate::matcher::Unsupported;
use crate::probe::{Counts, Event, Note, Probe};

#[derive(Default)]
pub struct Recorder {
    pub counts: Counts,
    pub events: Vec<Event>,
    /// How many more events to keep.
    pub left_to_keep: usize,
    /// The number of events and notes, shared so that a sink can tell which ones came before a match.
    pub kept: Rc<Cell<usize>>,
    /// The values passed to `carry`, each paired with the number of events before it.
    pub carried: Vec<(usize, usize)>,
    /// The notes, each paired with the number of events before it. `None` if they are not wanted.
    pub notes: Option<Vec<(usize, Note)>>,
    /// The size of the index that was built, if it is known.
    pub index_bytes: Option<u64>,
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
            self.kept.set(self.kept.get() + 1);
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
        self.kept.set(self.kept.get() + 1);
    }
}

type IndexAndSize = (Tables, Option<u64>);

/// Runs `build`, and tells the recorder, if there is one, the index's size. That is the heap memory
/// that it keeps, unless `build` returns another size, and `text_bytes`.
pub fn build_sized(
    recorder: Option<&mut Recorder>,
    text_bytes: usize,
    build: &mut dyn FnMut(Option<&mut Recorder>) -> Result<IndexAndSize, Unsupported>,
) -> Result<Tables, Unsupported> {
    let Some(recorder) = recorder else { return Ok(build(None)?.0) };
    heap::start();
    let built = build(Some(recorder));
    let held = heap::stop().map(|usage| usage.held);
    let (index, size) = built?;
    recorder.index_bytes = size.or(held).map(|bytes| bytes.saturating_add(text_bytes as u64));
    Ok(index)
}

/// Who follows a search.
pub struct Watch<'a> {
    /// `None` if the search runs at full speed.
    pub recorder: Option<&'a mut Recorder>,
    /// Is called as each pass over the text begins, with the memory that holds the text.
    pub begin: &'a mut dyn FnMut(&[&[u8]]),
}

impl Watch<'_> {
    pub fn announce(&mut self, memory: &[&[u8]]) {
        (self.begin)(memory);
        if let Some(recorder) = &mut self.recorder {
            recorder.record(Event::Begin);
        }
    }
}

/// Evaluates `$body` with `$probe` as the recorder if there is one, and else as the probe that is off.
macro_rules! with_probe {
    ($recorder:expr, |$probe:ident| $body:expr) => {
        match $recorder.as_deref_mut() {
            Some($probe) => $body,
            None => {
                let $probe = &mut $crate::probe::Off;
                $body
            }
        }
    };
}
pub(crate) use with_probe;
