//! One job for all three kinds of algorithm: find k patterns in a text.

use std::iter::once;
use std::ops::ControlFlow;

use super::built::{Built, batches};
use super::sinks;
use super::{Matcher, SetMatcher, TextIndex, Unsupported};
use crate::probe::{Event, Probe};
use crate::symbol::Symbol;

/// Finds any patterns in any text. The empty pattern occurs at `0..=n`.
///
/// [`IntoEngine`] makes one of any algorithm.
pub trait Engine<S: Symbol> {
    /// What is computed from the patterns.
    type Prepared;
    /// What is computed from the text.
    type Indexed;

    /// Preprocesses the patterns.
    fn prepare(&self, patterns: &[Vec<S>]) -> Result<Self::Prepared, Unsupported>;

    /// Preprocesses the text.
    fn index(&self, text: &[S], probe: &mut impl Probe) -> Result<Self::Indexed, Unsupported>;

    /// Passes the pattern's number and the start of every occurrence to `found`, until it breaks.
    fn search(
        &self,
        patterns: (&[Vec<S>], &Self::Prepared),
        text: (&[S], &Self::Indexed),
        probe: &mut impl Probe,
        found: &mut impl FnMut(usize, usize) -> ControlFlow<()>,
    ) -> ControlFlow<()>;
}

/// An algorithm, or an engine. One that is of several kinds must be wrapped, to say which is meant.
pub trait IntoEngine<S: Symbol, E: Engine<S>> {
    /// Wraps it in [`EachPattern`], [`ThroughIndex`] or [`AllAtOnce`], unless it is an engine.
    fn into_engine(self) -> E;
}

impl<S: Symbol, E: Engine<S>> IntoEngine<S, E> for E {
    fn into_engine(self) -> E {
        self
    }
}

impl<S: Symbol, M: Matcher<S>> IntoEngine<S, EachPattern<M>> for M {
    fn into_engine(self) -> EachPattern<M> {
        EachPattern(self)
    }
}

impl<S: Symbol, I: TextIndex<S>> IntoEngine<S, ThroughIndex<I>> for I {
    fn into_engine(self) -> ThroughIndex<I> {
        ThroughIndex(self)
    }
}

impl<S: Symbol, A: SetMatcher<S>> IntoEngine<S, AllAtOnce<A>> for A {
    fn into_engine(self) -> AllAtOnce<A> {
        AllAtOnce(self)
    }
}

/// The engine that runs a [`Matcher`] over the text once per pattern.
#[derive(Clone, Copy, Debug, Default)]
pub struct EachPattern<M>(pub M);

impl<M> EachPattern<M> {
    /// The tables for one pattern; the empty pattern needs none.
    pub(super) fn prepare_one<S: Symbol>(
        &self,
        pattern: &[S],
    ) -> Result<Option<M::Tables>, Unsupported>
    where
        M: Matcher<S>,
    {
        (!pattern.is_empty()).then(|| self.0.prepare(pattern)).transpose()
    }

    // Kept apart from its caller, so that the search loop has the registers to itself.
    #[inline(never)]
    pub(crate) fn search_one<S: Symbol>(
        &self,
        tables: Option<&M::Tables>,
        pattern: &[S],
        text: &[S],
        probe: &mut impl Probe,
        found: &mut impl FnMut(usize) -> ControlFlow<()>,
    ) -> ControlFlow<()>
    where
        M: Matcher<S>,
    {
        match tables {
            None => (0..text.len() + 1).try_for_each(found),
            Some(_) if pattern.len() > text.len() => ControlFlow::Continue(()),
            Some(tables) => sinks::search((&self.0, tables), pattern, text, probe, found),
        }
    }

    #[inline(never)]
    pub(crate) fn count_one<S: Symbol>(
        &self,
        tables: Option<&M::Tables>,
        pattern: &[S],
        text: &[S],
        probe: &mut impl Probe,
    ) -> usize
    where
        M: Matcher<S>,
    {
        match tables {
            None => text.len() + 1,
            Some(_) if pattern.len() > text.len() => 0,
            Some(tables) => self.0.count_matches(tables, pattern, text, probe),
        }
    }
}

impl<S: Symbol, M: Matcher<S>> Engine<S> for EachPattern<M> {
    type Prepared = Vec<Option<M::Tables>>;
    type Indexed = ();

    #[inline(never)]
    fn prepare(&self, patterns: &[Vec<S>]) -> Result<Self::Prepared, Unsupported> {
        let mut prepared = Vec::with_capacity(patterns.len());
        for pattern in patterns {
            prepared.push(self.prepare_one(pattern)?);
        }
        Ok(prepared)
    }

    fn index(&self, _: &[S], _: &mut impl Probe) -> Result<(), Unsupported> {
        Ok(())
    }

    fn search(
        &self,
        (patterns, prepared): (&[Vec<S>], &Self::Prepared),
        (text, ()): (&[S], &()),
        probe: &mut impl Probe,
        found: &mut impl FnMut(usize, usize) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        for (number, (pattern, tables)) in patterns.iter().zip(prepared).enumerate() {
            probe.record(Event::Begin);
            self.search_one(tables.as_ref(), pattern, text, probe, &mut |at| found(number, at))?;
        }
        ControlFlow::Continue(())
    }
}

/// The engine that builds a [`TextIndex`] and queries it for each pattern.
#[derive(Clone, Copy, Debug, Default)]
pub struct ThroughIndex<I>(pub I);

impl<S: Symbol, I: TextIndex<S>> Engine<S> for ThroughIndex<I> {
    type Prepared = ();
    type Indexed = Built<S, I::Index>;

    fn prepare(&self, _: &[Vec<S>]) -> Result<(), Unsupported> {
        Ok(())
    }

    fn index(&self, text: &[S], probe: &mut impl Probe) -> Result<Self::Indexed, Unsupported> {
        Built::new(&self.0, once(text), probe)
    }

    fn search(
        &self,
        (patterns, ()): (&[Vec<S>], &()),
        (text, built): (&[S], &Self::Indexed),
        probe: &mut impl Probe,
        found: &mut impl FnMut(usize, usize) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        batches(&self.0, patterns).try_for_each(|(first, batch)| {
            probe.record(Event::Begin);
            built.locate((&self.0, text), batch, probe, &mut |own, at| found(first + own, at))
        })
    }
}

/// The engine that runs a [`SetMatcher`] over the text once.
#[derive(Clone, Copy, Debug, Default)]
pub struct AllAtOnce<A>(pub A);

impl<A> AllAtOnce<A> {
    /// [`SetMatcher::count_matches`], with empty patterns allowed.
    pub(crate) fn count_all<S: Symbol>(
        &self,
        patterns: &[Vec<S>],
        (tables, numbers): &(A::Tables, Vec<usize>),
        text: &[S],
        probe: &mut impl Probe,
        counted: &mut impl FnMut(usize, usize),
    ) where
        A: SetMatcher<S>,
    {
        probe.record(Event::Begin);
        empty_patterns(patterns, numbers).for_each(|empty| counted(empty, text.len() + 1));
        if !numbers.is_empty() {
            self.0.count_matches(tables, text, probe, &mut |k, count| counted(numbers[k], count));
        }
    }
}

fn empty_patterns<S>(patterns: &[Vec<S>], others: &[usize]) -> impl Iterator<Item = usize> {
    // If no pattern is empty, the list is not scanned. On a short text that would dominate the time.
    let patterns = if others.len() < patterns.len() { patterns } else { &[] };
    (0..patterns.len()).filter(|&number| patterns[number].is_empty())
}

impl<S: Symbol, A: SetMatcher<S>> Engine<S> for AllAtOnce<A> {
    /// The tables of the patterns that are not empty, and the numbers of those patterns.
    type Prepared = (A::Tables, Vec<usize>);
    type Indexed = ();

    fn prepare(&self, patterns: &[Vec<S>]) -> Result<Self::Prepared, Unsupported> {
        let (numbers, patterns): (Vec<usize>, Vec<&[S]>) = patterns
            .iter()
            .map(Vec::as_slice)
            .enumerate()
            .filter(|(_, pattern)| !pattern.is_empty())
            .unzip();
        Ok((self.0.prepare(&patterns)?, numbers))
    }

    fn index(&self, _: &[S], _: &mut impl Probe) -> Result<(), Unsupported> {
        Ok(())
    }

    fn search(
        &self,
        (patterns, (tables, numbers)): (&[Vec<S>], &Self::Prepared),
        (text, ()): (&[S], &()),
        probe: &mut impl Probe,
        found: &mut impl FnMut(usize, usize) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        probe.record(Event::Begin);
        for empty in empty_patterns(patterns, numbers) {
            (0..=text.len()).try_for_each(|at| found(empty, at))?;
        }
        if numbers.is_empty() {
            return ControlFlow::Continue(());
        }
        self.0.search(tables, text, probe, &mut |number, at| found(numbers[number], at))
    }
}
