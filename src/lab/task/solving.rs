//! How an algorithm is put to work on a task's input.

use std::ops::ControlFlow;

use super::{Input, Lengths};
use crate::approximate::Errors;
use crate::lab::searcher::{MatchBuffer, Recorder, Searcher, Searchers, Tables, Watch};
use crate::matcher::texts::Batch;
use crate::matcher::{About, Unsupported};
use crate::structures::TooLong;

/// An algorithm that is ready to search one input, any number of times.
pub trait Prepared {
    fn search(&self, watch: &mut Watch, found: &mut MatchBuffer) -> ControlFlow<()>;

    /// Adds each pattern's answer to its count.
    fn count(&self, watch: &mut Watch, counts: &mut [u64]) {
        MatchBuffer::count(counts, &mut |found| self.search(watch, found));
    }

    /// The lengths of the words that the algorithm itself sees, to which its declared bound applies.
    /// `None` if they are the input's own.
    fn searched(&self) -> Option<Lengths> {
        None
    }
}

pub type Preparation<'a> = Result<Box<dyn Prepared + 'a>, Unsupported>;

/// How a task comes down to finding words, so that every searcher of those words solves it.
#[derive(Clone, Copy)]
pub struct Reduction {
    pub symbol_bytes: usize,
    /// `None` if the words must match exactly.
    pub errors: Option<Errors>,
    pub prepare: for<'a> fn(&'a Searchers, &'a dyn Input, Option<&mut Recorder>) -> Preparation<'a>,
}

impl Reduction {
    pub fn suits(&self, searchers: &Searchers) -> bool {
        searchers.kind.errors == self.errors && searchers.has_width(self.symbol_bytes)
    }
}

/// Declines an index that only counts, for a task that tests each match further.
pub fn require_positions(searchers: &Searchers) -> Result<(), Unsupported> {
    let cause = "it only counts, and a match's ends are tested at its position";
    if searchers.locates { Ok(()) } else { Err(Unsupported::new(cause)) }
}

/// Lays the texts end to end, and builds one index of them all.
pub fn index_together<S: Copy>(
    searcher: &dyn Searcher<S>,
    texts: &[&[S]],
    recorder: Option<&mut Recorder>,
) -> Result<(Batch<S>, Tables), Unsupported> {
    TooLong::check(texts.iter().map(|text| text.len()).sum())?;
    let mut all = Batch::new();
    texts.iter().for_each(|text| all.add(text));
    let index = searcher.index(all.texts(), recorder)?;
    Ok((all, index))
}

/// An algorithm for one task alone.
pub struct Specialist {
    pub about: About,
    pub prepare: for<'a> fn(&'a dyn Input) -> Preparation<'a>,
}
