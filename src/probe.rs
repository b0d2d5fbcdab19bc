//! Watching an algorithm work.
//!
//! An algorithm looks at the text only through its [`Probe`]. The probe is a type parameter, so
//! one body of code is timed (with [`Off`]), counted (with [`Counts`]) and traced (with a `Vec`).
//!
//! ```
//! use needlework::{Finder, algorithms::Kmp, probe::Counts};
//! use std::ops::ControlFlow;
//!
//! let mut counts = Counts::default();
//! let finder = Finder::new(Kmp, b"GCAGAGAG")?;
//! let _ = finder.search(b"GCATCGCAGAGAGTATACAGTACG", &mut counts, &mut |_| ControlFlow::Continue(()));
//! assert_eq!(counts.comparisons, 18);
//! # Ok::<(), needlework::Unsupported>(())
//! ```

use std::ops::Range;

use crate::symbol::Symbol;

/// One step of a search. `pattern` and `text` are positions in those two.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each variant describes its fields")]
pub enum Event {
    /// The search for the next pattern, or for a whole set of patterns, begins.
    Begin,
    /// The pattern now lies against the text at `start`.
    Window { start: usize },
    /// `len` pairs were compared from left to right. All were equal, except perhaps the last.
    Compare { pattern: usize, text: usize, len: usize, last_equal: bool },
    /// One pattern symbol was compared with `len` text symbols at once.
    Filter { pattern: usize, text: usize, len: usize },
    /// `len` text symbols were read for a table look-up or a hash.
    Read { text: usize, len: usize },
    /// An index looked up one pattern symbol among a state's transitions: one comparison.
    Transition { pattern: usize },
}

#[cfg(feature = "lab")]
impl Event {
    /// The positions of the text that this step looked at.
    pub(crate) fn looked_at(self) -> Range<usize> {
        match self {
            Self::Compare { text, len, .. }
            | Self::Filter { text, len, .. }
            | Self::Read { text, len } => text..text.saturating_add(len),
            Self::Begin | Self::Window { .. } | Self::Transition { .. } => 0..0,
        }
    }
}

/// What an algorithm knows at some step, for a trace to show. A value, table or span is shown until
/// the next of the same name.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each variant describes its fields")]
pub enum Note {
    /// A sentence about this step.
    Text(String),
    /// Why the next window lies where it does. The notes between this one and that window belong to the shift.
    Why(String),
    /// Something that the algorithm keeps, such as a hash.
    Value { name: &'static str, value: String },
    /// A table of numbers, and the index of the entry that this step uses.
    Table { name: &'static str, entries: Vec<i64>, used: Option<usize> },
    /// A number for each of some symbols, by their [`code`](Symbol::code), and one for every `other`.
    /// `used` is the symbol that this step looks up.
    SymbolTable { name: &'static str, entries: Vec<(u64, i64)>, other: i64, used: Option<u64> },
    /// A part of the text. An empty one is not shown.
    Span { name: &'static str, text: Range<usize> },
    /// A new state of an automaton. `depth` is the length of the longest word that leads to it. `edges`
    /// has the symbol's code and the target of each transition that it has so far.
    State { state: usize, depth: usize, edges: Vec<(u64, usize)> },
    /// A transition by the symbol with this [`code`](Symbol::code), in place of any earlier one.
    Edge { from: usize, symbol: u64, to: usize },
    /// A state's suffix or failure link, in place of any earlier one.
    Link { from: usize, to: usize },
    /// The state that the algorithm is in.
    Visit { state: usize },
}

/// Receives the steps of a search.
pub trait Probe {
    /// Whether it notes nothing, so that a search under it may be timed.
    #[doc(hidden)]
    const IS_OFF: bool = false;

    /// Takes note of one step.
    fn record(&mut self, event: Event);

    /// Notes that the window has moved to `start`.
    #[inline(always)]
    fn window(&mut self, start: usize) {
        self.record(Event::Window { start });
    }

    /// Reports a number that the algorithm remembers from the last window, such as how many symbols are
    /// known to match. Call it right after [`window`](Self::window), once for each such number. If there
    /// is only one, the call may be left out when it is 0. Only the `analyse` command needs it.
    #[inline(always)]
    fn carry(&mut self, value: usize) {
        let _ = value;
    }

    /// Offers a note for a trace. Only a trace calls `note`, so elsewhere it costs nothing.
    #[inline(always)]
    fn note(&mut self, note: impl FnOnce() -> Note) {
        let _ = note;
    }

    /// Offers the reason for the next [`window`](Self::window), as a [`Note::Why`]. Call it after the last
    /// look at this one.
    #[inline(always)]
    fn why<T: Into<String>>(&mut self, reason: impl FnOnce() -> T) {
        self.note(|| Note::Why(reason().into()));
    }

    /// Compares `pattern[i]` with `text[j]`: one comparison, which is also one read.
    #[inline(always)]
    fn equal<S: Symbol>(&mut self, pattern: &[S], i: usize, text: &[S], j: usize) -> bool {
        let last_equal = pattern[i] == text[j];
        self.record(Event::Compare { pattern: i, text: j, len: 1, last_equal });
        last_equal
    }

    /// Returns `text[j]`: one read.
    #[inline(always)]
    fn read<S: Symbol>(&mut self, text: &[S], j: usize) -> S {
        self.record(Event::Read { text: j, len: 1 });
        text[j]
    }

    /// Returns `text[start..start + len]`: `len` reads.
    #[inline(always)]
    fn read_slice<'t, S: Symbol>(&mut self, text: &'t [S], start: usize, len: usize) -> &'t [S] {
        self.record(Event::Read { text: start, len });
        &text[start..start + len]
    }
}

/// The probe that notes nothing and compiles to nothing.
#[derive(Clone, Copy, Debug, Default)]
pub struct Off;

impl Probe for Off {
    const IS_OFF: bool = true;

    #[inline(always)]
    fn record(&mut self, _: Event) {}
}

/// The probe that counts.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Counts {
    /// Tests of a pattern symbol against a text symbol.
    pub comparisons: u64,
    /// Looks at a text symbol for any purpose, comparisons included.
    pub reads: u64,
}

impl Probe for Counts {
    #[inline(always)]
    fn record(&mut self, event: Event) {
        match event {
            Event::Compare { len, .. } | Event::Filter { len, .. } => {
                self.comparisons += len as u64;
                self.reads += len as u64;
            }
            Event::Transition { .. } => {
                self.comparisons += 1;
                self.reads += 1;
            }
            Event::Read { len, .. } => self.reads += len as u64,
            Event::Begin | Event::Window { .. } => {}
        }
    }
}

impl Probe for Vec<Event> {
    fn record(&mut self, event: Event) {
        self.push(event);
    }
}
