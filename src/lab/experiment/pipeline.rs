//! Taking the cases' rounds in turn, so that each case's samples are spread over many seconds.
//!
//! A machine's speed drifts from second to second. Samples that were taken in one go would agree with
//! each other better than with a rerun. So a new case starts at each step, every open case then has one
//! round, and the cases end one by one in their order.

use std::collections::VecDeque;
use std::time::{Duration, Instant};

use anyhow::{Context, Result};

use super::Plan;
use super::case_run::CaseRun;
use super::plan::Work;
use super::shards::guess_cost;
use crate::lab::measure::calm::Calm;
use crate::lab::results::{Row, Status};

/// No case starts while the open ones have had this much time, as an interruption loses their samples.
const MOST_UNSAVED: Duration = Duration::from_secs(20);

struct Open<'a> {
    number: usize,
    run: CaseRun<'a>,
    /// Its estimated share of the whole run.
    weight: f64,
    spent: Duration,
}

/// Measures all of `work`, and passes each case to `store` with its number. `stored` has the rows of an
/// earlier part of the run. `progress` gets the current case's name and the share that is done.
pub fn measure<'a>(
    plan: &'a Plan,
    work: &[Work<'a>],
    stored: &[Row],
    calm: &mut Calm,
    progress: &mut dyn FnMut(&str, f64),
    store: &mut dyn FnMut(usize, &CaseRun) -> Result<()>,
) -> Result<()> {
    let cost = |(_, case, entries): &Work| guess_cost(&plan.experiment, case, entries) as f64;
    let whole_cost: f64 = work.iter().map(cost).sum();
    let is_timeout = |row: &Row| row.status == Status::Timeout;
    let mut timeouts = Vec::from_iter(stored.iter().filter(|row| is_timeout(row)).cloned());
    let (mut waiting, mut open, mut done) = (work.iter(), VecDeque::<Open>::new(), 0.0);
    while waiting.len() + open.len() > 0 {
        if open.iter().map(|one| one.spent).sum::<Duration>() < MOST_UNSAVED
            && let Some(next @ (number, case, entries)) = waiting.next()
        {
            progress(&case.id(), done);
            let started = Instant::now();
            let run = CaseRun::start(plan, case, entries, &timeouts).context(case.id())?;
            timeouts.extend(run.rows().into_iter().filter(is_timeout));
            let weight = cost(next) / whole_cost;
            open.push_back(Open { number: *number, run, weight, spent: started.elapsed() });
            done += weight * open[open.len() - 1].run.share_done();
        }
        for Open { run, weight, spent, .. } in open.iter_mut().filter(|one| !one.run.is_done()) {
            let (id, share, started) = (run.case.id(), run.share_done(), Instant::now());
            progress(&id, done);
            run.take_round(calm).context(id)?;
            *spent += started.elapsed();
            done += *weight * (run.share_done() - share);
        }
        while let Some(Open { number, run, .. }) = open.front().filter(|one| one.run.is_done()) {
            timeouts.extend(run.rows().into_iter().filter(is_timeout));
            store(*number, run)?;
            open.pop_front();
        }
    }
    Ok(())
}
