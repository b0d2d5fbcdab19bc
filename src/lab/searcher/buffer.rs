//! Where every search puts its matches.

use std::ops::ControlFlow::{self, Continue};

use arrayvec::ArrayVec;

/// Enough to spread the cost of a dynamic call thinly.
const CAPACITY: usize = 128;
const BLANK: Match = Match { pattern: 0, position: 0, detail: 0 };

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
#[derive(Clone, Copy, PartialEq)]
pub enum Delivery {
    /// Each at once, so that the receiver can stop the search right there.
    AtOnce,
    /// When it is full, which is quicker.
    InBulk,
}

/// A search is compiled for this one type, whoever receives its matches. A match costs it only a store,
/// but one that the compiler cannot leave out, so every position is really produced.
pub struct MatchBuffer<'a> {
    /// To deliver at once, it is kept full of blanks. So a search has only one test to make.
    matches: ArrayVec<Match, CAPACITY>,
    delivery: Delivery,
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
        let mut buffer = MatchBuffer { matches: ArrayVec::new(), delivery, receive };
        if delivery == Delivery::AtOnce {
            buffer.matches.try_extend_from_slice(&[BLANK; CAPACITY]).expect("it is empty");
        }
        search(&mut buffer)?;
        match delivery {
            Delivery::AtOnce => Continue(()),
            Delivery::InBulk => buffer.flush(),
        }
    }

    /// Adds the matches of `search` to their patterns' counts.
    pub fn count(counts: &mut [u64], search: &mut dyn FnMut(&mut MatchBuffer) -> ControlFlow<()>) {
        let _ = Self::run(Delivery::InBulk, search, &mut |matches| {
            matches.iter().for_each(|found| counts[found.pattern as usize] += 1);
            Continue(())
        });
    }

    pub fn delivery(&self) -> Delivery {
        self.delivery
    }

    #[inline(always)]
    pub fn push(&mut self, found: Match) -> ControlFlow<()> {
        match self.matches.try_push(found) {
            Ok(()) => Continue(()),
            Err(_) => self.overflow(found.pattern, found.position, found.detail),
        }
    }

    /// Like a `push` of each, but a batch that fits is stored without a test for each match.
    #[inline(always)]
    pub fn extend(&mut self, mut matches: impl Iterator<Item = Match>) -> ControlFlow<()> {
        let most = matches.size_hint().1.unwrap_or(usize::MAX);
        if self.delivery == Delivery::AtOnce || most > CAPACITY {
            return matches.try_for_each(|found| self.push(found));
        }
        if most > self.matches.remaining_capacity() {
            self.flush()?;
        }
        self.matches.extend(matches);
        Continue(())
    }

    /// Takes the match by its fields, which can then stay in registers.
    #[cold]
    #[inline(never)]
    fn overflow(&mut self, pattern: u32, position: usize, detail: u32) -> ControlFlow<()> {
        let found = Match { pattern, position, detail };
        if self.delivery == Delivery::AtOnce {
            return (self.receive)(&[found]);
        }
        self.flush()?;
        self.matches.push(found);
        Continue(())
    }

    #[inline]
    fn flush(&mut self) -> ControlFlow<()> {
        (self.receive)(&self.matches)?;
        self.matches.clear();
        Continue(())
    }
}
