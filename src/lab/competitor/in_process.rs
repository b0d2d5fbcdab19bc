//! Algorithms in Rust. This is the only place where their types are erased.

use std::any::{Any, TypeId};
use std::hint::black_box;
use std::marker::PhantomData;
use std::ops::ControlFlow::Continue;
use std::sync::Arc;

use anyhow::Result;

use super::{
    Checksum, Competitor, Competitors, Entry, Finding, Job, Meter, Phase, Recorder, Repeats, Sink,
    agreed_checksum,
};
use crate::lab::task::{Begin, Input, Lengths, Solver, Task};
use crate::matcher::Algorithm;
use crate::probe::{Off, Probe};

pub fn erase<I: Input>(solver: impl Solver<I> + Send + Sync + 'static) -> Arc<dyn Competitor> {
    Arc::new(InProcess(solver, None, PhantomData))
}

/// The same for a solver of only one of the tasks that have this type of input.
pub fn erase_for<I: Input>(
    task: &'static str,
    solver: impl Solver<I> + Send + Sync + 'static,
) -> Arc<dyn Competitor> {
    Arc::new(InProcess(solver, Some(task), PhantomData))
}

/// The entry of an algorithm whose parameters can be set.
pub fn entry<A: Algorithm + Clone + Send + Sync + 'static>(
    algorithm: A,
    kind: &'static str,
    competitors: fn(A) -> Competitors,
) -> Entry {
    let entry = Entry::new(A::ABOUT, kind, competitors(algorithm.clone()));
    let tune = move |parameters: &[(&str, u64)]| {
        let mut tuned = algorithm.clone();
        parameters.iter().try_for_each(|&(name, value)| tuned.set(name, value))?;
        Ok(competitors(tuned))
    };
    Entry { tune: Arc::new(tune), ..entry }
}

/// A solver, and the name of its task if several tasks share the type of input.
struct InProcess<S, I>(S, Option<&'static str>, PhantomData<fn(&I)>);

impl<I: Input, S: Solver<I>> InProcess<S, I> {
    fn answer(
        &self,
        (input, prepared): (&I, &S::Prepared),
        job: Job,
        probe: &mut impl Probe,
        begin: Begin,
        found: Sink,
    ) {
        match job {
            Job::Positions => {
                let found = &mut |at| found(Finding::Match(at));
                let _ = self.0.search(input, prepared, probe, begin, found);
            }
            Job::Count => self.0.count(input, prepared, probe, begin, &mut |count| {
                let _ = found(Finding::Count(count as i64));
            }),
        }
    }
}

impl<I: Input, S: Solver<I> + Send + Sync> Competitor for InProcess<S, I> {
    fn takes(&self, task: &Task) -> bool {
        (task.input)() == TypeId::of::<I>() && self.1.is_none_or(|name| name == task.name)
    }

    fn prepare(&self, input: &dyn Input) -> Result<Box<dyn Any>> {
        Ok(Box::new(self.0.prepare(input.of_type(), &mut Off)?))
    }

    fn search(
        &self,
        input: &dyn Input,
        prepared: &dyn Any,
        job: Job,
        on_search: &mut dyn FnMut(),
        found: Sink,
    ) -> Result<()> {
        let prepared = prepared.downcast_ref().expect("this competitor prepared it");
        self.answer((input.of_type(), prepared), job, &mut Off, &mut |_| on_search(), found);
        Ok(())
    }

    fn observe(
        &self,
        input: &dyn Input,
        job: Job,
        recorder: &mut Recorder,
        found: Sink,
    ) -> Result<Lengths> {
        let input = input.of_type();
        let prepared = self.0.prepare(input, recorder)?;
        self.answer((input, &prepared), job, recorder, &mut |_| (), found);
        Ok(self.0.searched(input, &prepared))
    }

    fn repeat(
        &self,
        input: &dyn Input,
        job: Job,
        repeats: Repeats,
        meter: &mut dyn Meter,
    ) -> Result<Option<Checksum>> {
        let (solver, input) = (&self.0, input.of_type());
        let mut again = 1..repeats.prepare;
        meter.enter(Phase::Prepare);
        let prepared = loop {
            let prepared = black_box(solver.prepare(black_box(input), &mut Off)?);
            if again.next().is_none() {
                break prepared;
            }
        };
        meter.enter(Phase::Search);
        let checksum = agreed_checksum(repeats.search, |checksum| {
            let (input, prepared) = black_box((input, &prepared));
            let begin = &mut |memory: &[&[u8]]| meter.before_search(memory);
            match job {
                Job::Positions => {
                    let _ = solver.search(input, prepared, &mut Off, begin, &mut |at| {
                        checksum.add(Finding::Match(at));
                        Continue(())
                    });
                }
                Job::Count => solver.count(input, prepared, &mut Off, begin, &mut |count| {
                    checksum.add(Finding::Count(count as i64))
                }),
            }
            Ok(())
        });
        // Freeing the tables is part of every preparation, the last one too.
        meter.enter(Phase::Prepare);
        drop(prepared);
        meter.enter(Phase::Untimed);
        checksum
    }
}
