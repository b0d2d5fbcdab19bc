//! A searcher on each task that comes down to its words, and the tasks' specialists.

use std::ops::ControlFlow::Continue;
use std::sync::Arc;

use anyhow::Result;

use super::{
    Checksum, Competitor, Competitors, Finding, Job, Meter, Phase, Repeats, Sink, agreed_checksum,
};
use crate::lab::heap;
use crate::lab::searcher::{Delivery, MatchBuffer, Recorder, Searchers, Watch};
use crate::lab::task::{self, Input, Lengths, Preparation, Prepared, Reduction, Specialist, Task};

pub fn of_searchers(searchers: &Searchers) -> Competitors {
    let on_task = |task: &'static Task| -> Option<Arc<dyn Competitor>> {
        let reduction = task.reduction.filter(|reduction| reduction.suits(searchers))?;
        Some(Arc::new(InProcess { task, method: Method::Reduced(reduction, searchers.clone()) }))
    };
    task::all().filter_map(on_task).collect()
}

pub fn of_specialist(task: &'static Task, specialist: &'static Specialist) -> Competitors {
    vec![Arc::new(InProcess { task, method: Method::Special(specialist) })]
}

struct InProcess {
    task: &'static Task,
    method: Method,
}

enum Method {
    Reduced(Reduction, Searchers),
    Special(&'static Specialist),
}

impl InProcess {
    fn prepare<'a>(
        &'a self,
        input: &'a dyn Input,
        recorder: Option<&mut Recorder>,
    ) -> Preparation<'a> {
        match &self.method {
            Method::Reduced(reduction, searchers) => {
                (reduction.prepare)(searchers, input, recorder)
            }
            Method::Special(specialist) => (specialist.prepare)(input),
        }
    }
}

fn search(prepared: &dyn Prepared, patterns: usize, job: Job, watch: &mut Watch, found: Sink) {
    let _ = match job {
        Job::Positions => MatchBuffer::run(
            Delivery::AtOnce,
            |buffer| prepared.search(watch, buffer),
            &mut |matches| matches.iter().try_for_each(|&one| found(Finding::Match(one))),
        ),
        Job::Count => {
            let mut counts = vec![0; patterns];
            prepared.count(watch, &mut counts);
            counts.into_iter().try_for_each(|count| found(Finding::Count(count as i64)))
        }
    };
}

impl Competitor for InProcess {
    fn takes(&self, task: &Task) -> bool {
        task == self.task
    }

    fn answer(
        &self,
        input: &dyn Input,
        job: Job,
        on_search: &mut dyn FnMut(),
        found: Sink,
    ) -> Result<()> {
        let watch = &mut Watch { recorder: None, begin: &mut |_| on_search() };
        search(&*self.prepare(input, None)?, input.pattern_count(), job, watch, found);
        Ok(())
    }

    fn observe(
        &self,
        input: &dyn Input,
        job: Job,
        recorder: &mut Recorder,
        found: Sink,
    ) -> Result<Lengths> {
        let prepared = self.prepare(input, Some(recorder))?;
        let watch = &mut Watch { recorder: Some(recorder), begin: &mut |_| () };
        search(&*prepared, input.pattern_count(), job, watch, found);
        Ok(prepared.searched().unwrap_or_else(|| input.lengths()))
    }

    fn index_bytes(&self, input: &dyn Input) -> Result<Option<u64>> {
        let mut recorder = Recorder::default();
        self.prepare(input, Some(&mut recorder))?;
        Ok(recorder.index_bytes)
    }

    fn repeat(
        &self,
        input: &dyn Input,
        job: Job,
        repeats: Repeats,
        meter: &mut dyn Meter,
    ) -> Result<Option<Checksum>> {
        let counted = if job == Job::Count { input.pattern_count() } else { 0 };
        let mut counts = heap::unmetered(|| vec![0; counted]);
        meter.enter(Phase::Prepare);
        for _ in 1..repeats.prepare {
            self.prepare(input, None)?;
        }
        let prepared = self.prepare(input, None)?;
        meter.enter(Phase::Search);
        let checksum = agreed_checksum(repeats.search, |checksum| {
            let watch = &mut Watch { recorder: None, begin: &mut |text| meter.before_search(text) };
            match job {
                Job::Positions => {
                    let search = |buffer: &mut MatchBuffer| prepared.search(watch, buffer);
                    let _ = MatchBuffer::run(Delivery::InBulk, search, &mut |matches| {
                        checksum.add_matches(matches);
                        Continue(())
                    });
                }
                Job::Count => {
                    counts.fill(0);
                    prepared.count(watch, &mut counts);
                    counts.iter().for_each(|&count| checksum.add_count(count as i64));
                }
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
