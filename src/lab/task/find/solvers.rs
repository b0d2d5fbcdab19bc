//! How each kind of algorithm goes through the patterns and the pieces.
//!
//! A single-pattern matcher or an index searches all the pieces for one pattern before it starts on the
//! next pattern. A set matcher searches each piece for all the patterns at once.

use std::ops::ControlFlow::{self, Continue};

use bytemuck::cast_slice;

use super::{Words, occurrence};
use crate::lab::task::{Begin, Match, Solver};
use crate::matcher::{
    AllAtOnce, EachPattern, Engine, Matcher, SetMatcher, TextIndex, ThroughIndex, Unsupported,
};
use crate::probe::{Event, Probe};
use crate::symbol::Symbol;

fn announce<S: Symbol>(words: &Words<S>, probe: &mut impl Probe, begin: Begin) {
    begin(&[cast_slice(&words.text)]);
    probe.record(Event::Begin);
}

impl<S: Symbol + Ord + Default, M: Matcher<S> + 'static> Solver<Words<S>> for EachPattern<M> {
    type Prepared = Vec<Option<M::Tables>>;

    fn prepare(&self, words: &Words<S>, _: &mut impl Probe) -> Result<Self::Prepared, Unsupported> {
        Engine::prepare(self, &words.patterns)
    }

    fn search(
        &self,
        words: &Words<S>,
        prepared: &Self::Prepared,
        probe: &mut impl Probe,
        begin: Begin,
        found: &mut impl FnMut(Match) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        for (number, (pattern, tables)) in words.patterns.iter().zip(prepared).enumerate() {
            announce(words, probe, begin);
            for (offset, piece) in words.pieces() {
                let found = &mut *found;
                let found = &mut move |start| found(occurrence(number, offset + start));
                self.search_one(tables.as_ref(), pattern, piece, probe, found)?;
            }
        }
        Continue(())
    }

    fn count(
        &self,
        words: &Words<S>,
        prepared: &Self::Prepared,
        probe: &mut impl Probe,
        begin: Begin,
        counted: &mut dyn FnMut(u64),
    ) {
        for (pattern, tables) in words.patterns.iter().zip(prepared) {
            announce(words, probe, begin);
            let count = |(_, piece)| self.count_one(tables.as_ref(), pattern, piece, probe) as u64;
            counted(words.pieces().map(count).sum());
        }
    }
}

impl<S: Symbol + Ord + Default, I: TextIndex<S> + 'static> Solver<Words<S>> for ThroughIndex<I> {
    /// An index for each piece.
    type Prepared = Vec<I::Index>;

    fn prepare(
        &self,
        words: &Words<S>,
        probe: &mut impl Probe,
    ) -> Result<Self::Prepared, Unsupported> {
        let mut indexes = Vec::with_capacity(words.pieces().len());
        for (_, piece) in words.pieces() {
            indexes.push(self.index(piece, probe)?);
        }
        Ok(indexes)
    }

    fn search(
        &self,
        words: &Words<S>,
        indexes: &Self::Prepared,
        probe: &mut impl Probe,
        begin: Begin,
        found: &mut impl FnMut(Match) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        for (number, pattern) in words.patterns.iter().enumerate() {
            announce(words, probe, begin);
            for ((offset, piece), index) in words.pieces().zip(indexes) {
                let found = &mut |start| found(occurrence(number, offset + start));
                self.query_one(index, pattern, piece, probe, found)?;
            }
        }
        Continue(())
    }

    fn count(
        &self,
        words: &Words<S>,
        indexes: &Self::Prepared,
        probe: &mut impl Probe,
        begin: Begin,
        counted: &mut dyn FnMut(u64),
    ) {
        for pattern in &words.patterns {
            announce(words, probe, begin);
            let count = |((_, piece), index)| self.count_one(index, pattern, piece, probe) as u64;
            counted(words.pieces().zip(indexes).map(count).sum());
        }
    }
}

impl<S: Symbol + Ord + Default, A: SetMatcher<S> + 'static> Solver<Words<S>> for AllAtOnce<A> {
    type Prepared = <Self as Engine<S>>::Prepared;

    fn prepare(&self, words: &Words<S>, _: &mut impl Probe) -> Result<Self::Prepared, Unsupported> {
        Engine::prepare(self, &words.patterns)
    }

    fn search(
        &self,
        words: &Words<S>,
        prepared: &Self::Prepared,
        probe: &mut impl Probe,
        begin: Begin,
        found: &mut impl FnMut(Match) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        begin(&[cast_slice(&words.text)]);
        words.pieces().try_for_each(|(offset, piece)| {
            let found = &mut |pattern, start| found(occurrence(pattern, offset + start));
            Engine::search(self, (&words.patterns, prepared), (piece, &()), probe, found)
        })
    }

    fn count(
        &self,
        words: &Words<S>,
        prepared: &Self::Prepared,
        probe: &mut impl Probe,
        begin: Begin,
        counted: &mut dyn FnMut(u64),
    ) {
        begin(&[cast_slice(&words.text)]);
        let mut counts = vec![0; words.patterns.len()];
        for (_, piece) in words.pieces() {
            let add = &mut |pattern: usize, count: usize| counts[pattern] += count as u64;
            self.count_all(&words.patterns, prepared, piece, probe, add);
        }
        counts.into_iter().for_each(counted);
    }
}
