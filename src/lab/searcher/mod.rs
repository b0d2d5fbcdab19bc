//! Algorithms on words, with their types erased.
//!
//! This is the only place where the laboratory compiles an algorithm on words: for each width of symbol, once to
//! list matches, once to count them, and once under the [`Recorder`]. Every task and every command
//! reaches it through a [`Searcher`], so the copy that is timed is also the one that is checked.

mod buffer;
mod index;
mod kinds;
#[cfg(feature = "peers")]
pub mod peers;
mod recorder;

use std::any::Any;
use std::ops::ControlFlow;
use std::sync::Arc;

pub use self::buffer::{Delivery, Match, MatchBuffer};
pub use self::kinds::{SetWithErrors, WithErrors};
pub(crate) use self::recorder::with_probe;
pub use self::recorder::{Recorder, Watch};
pub use crate::approximate::Texts;
use crate::approximate::{Errors, SymbolSets};
use crate::lab::results::Prepares;
use crate::matcher::Unsupported;

/// What a searcher makes of the patterns, or of a text. Only that searcher knows its type.
pub type Tables = Box<dyn Any>;

/// [`Tables`] as the type that the searcher gave them.
pub fn own<T: 'static>(tables: &dyn Any) -> &T {
    tables.downcast_ref().expect("this searcher made them")
}

/// Finds any patterns in any text of symbols `S`.
pub trait Searcher<S>: Send + Sync {
    fn kind(&self) -> Kind;

    /// `false` for an index that only counts.
    fn locates(&self) -> bool {
        true
    }

    /// For an index, the most symbols for which this process has the memory.
    fn capacity(&self) -> usize {
        usize::MAX
    }

    /// `errors` is the most that a match may have.
    fn prepare(&self, patterns: &[Vec<S>], errors: usize) -> Result<Tables, Unsupported>;

    /// The same, where some letters stand for sets of symbols.
    fn prepare_with(
        &self,
        _: &[Vec<S>],
        _: &SymbolSets<S>,
        _: usize,
    ) -> Result<Tables, Unsupported> {
        Err(Unsupported::new(
            "it takes no letter that stands for a set; the default algorithm does",
        ))
    }

    fn index(&self, _: Texts<S>, _: Option<&mut Recorder>) -> Result<Tables, Unsupported> {
        Ok(Box::new(()))
    }

    /// A match's position is its start, or with edits its end. Its detail is its distance.
    fn search(
        &self,
        lookup: &Lookup<S>,
        watch: &mut Watch,
        found: &mut MatchBuffer,
    ) -> ControlFlow<()>;

    /// Adds each pattern's number of matches to its count.
    fn count(&self, lookup: &Lookup<S>, watch: &mut Watch, counts: &mut [u64]) {
        MatchBuffer::count(counts, &mut |found| self.search(lookup, watch, found));
    }
}

#[derive(Clone, Copy)]
pub struct Kind {
    pub prepares: Prepares,
    /// `None` if its matches are exact.
    pub errors: Option<Errors>,
}

impl Kind {
    /// What `list` calls it.
    pub fn name(self) -> &'static str {
        match (self.errors, self.prepares) {
            (Some(errors), _) => errors.name(),
            (None, Prepares::EachPattern) => "pattern",
            (None, Prepares::AllPatterns) => "set",
            (None, Prepares::Text) => "index",
        }
    }
}

impl<S> Texts<'_, S> {
    /// Reports every place as a match of the empty pattern that has this number.
    pub(crate) fn match_everywhere(
        self,
        number: usize,
        found: &mut MatchBuffer,
    ) -> ControlFlow<()> {
        let mut places = self.pieces().flat_map(|(offset, piece)| offset..=offset + piece.len());
        places.try_for_each(|start| found.push(Match::new(number, start, 0)))
    }
}

/// All that a search works on.
pub struct Lookup<'a, S> {
    pub patterns: &'a [Vec<S>],
    pub errors: usize,
    /// From [`Searcher::prepare`].
    pub tables: &'a dyn Any,
    pub text: Texts<'a, S>,
    /// From [`Searcher::index`].
    pub index: &'a dyn Any,
    /// The memory that holds the text, which a run with a cold cache evicts.
    pub memory: &'a [&'a [u8]],
}

/// One algorithm's searchers, for each width of symbol that it takes.
#[derive(Clone)]
pub struct Searchers {
    pub kind: Kind,
    pub locates: bool,
    /// A `Box<dyn Searcher<S>>` for those of the symbols of 1, 2, 4 and 8 bytes that it takes.
    by_width: [Option<Arc<dyn Any + Send + Sync>>; 4],
}

impl Searchers {
    pub fn on_one_width<S: 'static>(searcher: impl Searcher<S> + 'static) -> Self {
        let (kind, locates) = (searcher.kind(), searcher.locates());
        Self { kind, locates, by_width: Default::default() }.and(Box::new(searcher))
    }

    pub fn on_bytes(searcher: impl Searcher<u8> + 'static) -> Self {
        Self::on_one_width(searcher)
    }

    pub fn on_every_width<E>(searcher: E) -> Self
    where
        E: Searcher<u8> + Searcher<u16> + Searcher<u32> + Searcher<u64> + Clone + 'static,
    {
        Self::on_bytes(searcher.clone())
            .and::<u16>(Box::new(searcher.clone()))
            .and::<u32>(Box::new(searcher.clone()))
            .and::<u64>(Box::new(searcher))
    }

    fn and<S: 'static>(mut self, searcher: Box<dyn Searcher<S>>) -> Self {
        self.by_width[size_of::<S>().ilog2() as usize] = Some(Arc::new(searcher));
        self
    }

    pub fn is_index(&self) -> bool {
        self.kind.prepares == Prepares::Text
    }

    pub fn has_width(&self, bytes: usize) -> bool {
        self.by_width[bytes.ilog2() as usize].is_some()
    }

    /// Panics unless it has the width of `S`.
    pub fn on<S: 'static>(&self) -> &dyn Searcher<S> {
        let any =
            self.by_width[size_of::<S>().ilog2() as usize].as_ref().expect("it has this width");
        &**any.downcast_ref::<Box<dyn Searcher<S>>>().expect("symbols are unsigned integers")
    }
}
