//! Where every search puts its matches.

use std::ops::ControlFlow::{self, Continue};

use arrayvec::ArrayVec;

/// Enough to spread the cost of a dynamic call thinly.
const CAPACITY: usize = 64;

/// One item of an answer.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Match {
    pub pattern: u32,
    pub position: usize,
    /// What else the task tells of that position, in the task's own encoding.
    pub detail: u32,
}

impl Match {
    #[inline(always)]
    pub fn new(pattern: usize, position: usize, detail: usize) -> Self {
        Self { pattern: pattern as u32, position, detail: detail as u32 }
    }
}

/// When a [`MatchBuffer`] passes its matches on.
#[derive(Clone, Copy)]
pub enum Delivery {
    /// Each at once, so that the receiver can stop the search right there.
    AtOnce,
    /// When it is full, which is quicker.
    InBulk,
}

/// A search is compiled for this one type, whoever receives its matches. A match costs it only a store,
/// but one that the compiler cannot leave out, so every position is really produced.
pub struct MatchBuffer<'a> {
    matches: ArrayVec<Match, CAPACITY>,
    full_at: usize,
    receive: &'a mut dyn FnMut(&[Match]) -> ControlFlow<()>,
}

impl MatchBuffer<'_> {
    /// Passes all the matches of `search` to `receive`, until that breaks.
    #[inline]
    pub fn run(
        delivery: Delivery,
        search: impl FnOnce(&mut MatchBuffer) -> ControlFlow<()>,
        receive: &mut dyn FnMut(&[Match]) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        let full_at = match delivery {
            Delivery::AtOnce => 1,
            Delivery::InBulk => CAPACITY,
        };
        let mut buffer = MatchBuffer { matches: ArrayVec::new(), full_at, receive };
        search(&mut buffer)?;
        if buffer.matches.is_empty() { Continue(()) } else { buffer.flush() }
    }

    /// Adds the matches of `search` to their patterns' counts.
    pub fn count(counts: &mut [u64], search: &mut dyn FnMut(&mut MatchBuffer) -> ControlFlow<()>) {
        let _ = Self::run(Delivery::InBulk, search, &mut |matches| {
            matches.iter().for_each(|found| counts[found.pattern as usize] += 1);
            Continue(())
        });
    }

    pub fn delivery(&self) -> Delivery {
        if self.full_at == 1 { Delivery::AtOnce } else { Delivery::InBulk }
    }

    #[inline(always)]
    pub fn push(&mut self, found: Match) -> ControlFlow<()> {
        // It is never full here. Unlike `push`, this adds no code for a panic to the search.
        let _ = self.matches.try_push(found);
        if self.matches.len() == self.full_at { self.flush() } else { Continue(()) }
    }

    #[cold]
    #[inline(never)]
    fn flush(&mut self) -> ControlFlow<()> {
        let flow = (self.receive)(&self.matches);
        self.matches.clear();
        flow
    }
}
