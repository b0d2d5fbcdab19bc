//! The stretches of one chunk that a filter leaves to be verified.

use std::ops::ControlFlow::{self, Break, Continue};
use std::ops::Range;

use super::super::costs::CANDIDATE;

/// A stretch of the text in which a pattern may match.
#[derive(Clone)]
pub struct Candidate {
    /// The pattern's place in its group.
    pub pattern: usize,
    pub stretch: Range<usize>,
}

#[derive(Default)]
pub struct Candidates {
    all: Vec<Candidate>,
    /// The part of the text that is filtered.
    pub part: Range<usize>,
    /// What may still be spent, and for how many more things.
    pub budget: f64,
    pub charges: usize,
}

impl Candidates {
    pub fn start(&mut self, part: Range<usize>, budget: f64, charges: usize) {
        self.all.clear();
        (self.part, self.budget, self.charges) = (part, budget, charges);
    }

    /// Breaks if the filter can no longer pay.
    #[inline]
    pub fn charge(&mut self, cost: f64) -> ControlFlow<()> {
        if self.budget < cost || self.charges == 0 {
            return Break(());
        }
        (self.budget, self.charges) = (self.budget - cost, self.charges - 1);
        Continue(())
    }

    /// Adds the `len` symbols before `end`, which counts from the part's start, as far as they are in the
    /// part.
    #[inline]
    pub fn add(&mut self, pattern: usize, end: usize, len: usize) -> ControlFlow<()> {
        self.charge(CANDIDATE)?;
        let in_text = |offset: usize| self.part.end.min(self.part.start + offset);
        let stretch = in_text(end.saturating_sub(len))..in_text(end);
        self.all.push(Candidate { pattern, stretch });
        Continue(())
    }

    /// Sorts them by pattern and start, and joins those that share at least `overlap(pattern)` symbols.
    pub fn join(&mut self, overlap: &dyn Fn(usize) -> usize) {
        self.all.sort_unstable_by_key(|own| (own.pattern, own.stretch.start));
        self.all.dedup_by(|next, last| {
            let (start, end) = (next.stretch.start, next.stretch.end);
            let is_joined =
                next.pattern == last.pattern && start + overlap(last.pattern) <= last.stretch.end;
            if is_joined {
                last.stretch.end = last.stretch.end.max(end);
            }
            is_joined
        });
    }

    pub fn iter(&self) -> impl Iterator<Item = &Candidate> {
        self.all.iter()
    }
}
