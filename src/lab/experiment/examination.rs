//! What each algorithm goes through on a case before it is sampled.

use std::time::Duration;

use anyhow::Result;

use super::Plan;
use super::cell::{Calls, Cell};
use super::service::{Calibration, Purpose, Step};
use super::workers::Workers;
use crate::lab::competitor::{Entry, Job};
use crate::lab::measure::Outcome;
use crate::lab::measure::sample::TOO_LONG_TO_JUDGE;
use crate::lab::results::{Prepares, Row, Status, skip_after_timeout};

/// A pass that takes longer than this has more branches than a branch predictor can learn.
const LEARNABLE: Duration = Duration::from_millis(1);
/// About what timing with a scrambled predictor costs.
const PASSES_TO_SCRAMBLE: u32 = 80;
/// The check, the metrics and the minimum number of samples together take about as long as this many
/// passes.
const PASSES_IN_FULL: u32 = 12;

/// `timeouts` has the rows of the cases before that timed out.
pub fn examine<'a>(
    plan: &'a Plan,
    workers: &mut Workers<'a>,
    entry: &'a Entry,
    timeouts: &[Row],
) -> Result<Cell<'a>> {
    let (case, mut cell) =
        (&workers.case, Cell::new(entry, plan.experiment.cell_ms, workers.case.seed));
    let mut row = cell.row(plan, case);
    if let Some(cause) = &entry.unusable {
        cell.outcome = Outcome::new(Status::Unsupported, cause);
    } else if !entry.takes(case.task) {
        cell.outcome = Outcome::new(Status::Unsupported, "it does not take this alphabet");
    } else if entry.is_index_that_only_counts() && plan.experiment.answer(case) == Job::Positions {
        cell.outcome =
            Outcome::new(Status::Unsupported, "it only counts, which takes `answer: Count`");
    } else if skip_after_timeout(&mut row, timeouts, &plan.manifest) {
        cell.outcome = Outcome::new(row.status, row.note);
    } else if plan.experiment.cell_ms.is_some()
        && entry.prepares == Prepares::EachPattern
        && !case.task.prepares_text
    {
        examine_on_affordable_patterns(workers, &mut cell)?;
    } else {
        examine_on(workers, &mut cell, workers.case.patterns())?;
    }
    if entry.is_plugin() {
        cell.calls = calls_to_time(plan, workers, &mut cell)?;
    }
    time_scrambled(workers, &mut cell)?;
    Ok(cell)
}

/// Examines the algorithm on more and more of the patterns, until it can estimate how many
/// `cell_ms` allows. Times differ more between patterns than between samples, so it keeps all the
/// patterns if there is time for the check and one sample.
fn examine_on_affordable_patterns<'a>(
    workers: &mut Workers<'a>,
    cell: &mut Cell<'a>,
) -> Result<()> {
    let (all, mut tried) = (workers.case.patterns(), 1);
    loop {
        examine_on(workers, cell, tried)?;
        let Some(calibration) = cell.calibration.filter(|_| tried < all) else { return Ok(()) };
        let pass = calibration.pass_time();
        // While a try is cheap and far from all the patterns, a larger one gives a better estimate.
        if pass < cell.time_left / 200 && 8 * tried < all / 4 {
            tried *= 8;
            continue;
        }
        let searches = (cell.time_left.div_duration_f64(pass) * tried as f64) as usize;
        // A third each for the check, the calibrating pass and a sample.
        let patterns = if searches >= 2 * all { all } else { searches / 3 };
        return if patterns > tried { examine_on(workers, cell, patterns) } else { Ok(()) };
    }
}

fn examine_on<'a>(workers: &mut Workers<'a>, cell: &mut Cell<'a>, patterns: usize) -> Result<()> {
    cell.patterns = (patterns < workers.case.patterns()).then_some(patterns);
    let has_all = cell.patterns.is_none();
    let metrics_up_to = if has_all { cell.time_left / PASSES_IN_FULL } else { Duration::ZERO };
    if let Some((outcome, calibration)) = workers.ask(cell, Step::Examine { metrics_up_to })? {
        (cell.outcome, cell.calibration) = (outcome, Some(calibration));
    }
    Ok(())
}

/// Checks the answer on a later draw of the case. The counts stay those of the first.
pub fn examine_again<'a>(workers: &mut Workers<'a>, cell: &mut Cell<'a>) -> Result<()> {
    let step = Step::Examine { metrics_up_to: Duration::ZERO };
    let reply: Option<(Outcome, Calibration)> = workers.ask(cell, step)?;
    cell.calibration = reply
        .zip(cell.calibration)
        .map(|((_, new), old)| Calibration { has_metrics: old.has_metrics, ..new });
    Ok(())
}

/// A plugin's later calls are timed only if it is seen to keep no work for them.
fn calls_to_time<'a>(plan: &'a Plan, workers: &Workers, cell: &mut Cell<'a>) -> Result<Calls> {
    let Some(pass) = cell.calibration.map(|own| own.pass_time()) else { return Ok(Calls::Any) };
    if pass >= TOO_LONG_TO_JUDGE || cell.time_left / PASSES_IN_FULL < pass {
        return Ok(Calls::FirstUntested);
    }
    let unused = &mut Workers::new(&plan.experiment, workers.case.clone(), Purpose::Timing);
    // A plugin may not survive having its variables set back, which is no fault of its own.
    let first_failure = cell.first_failure.take();
    let carries_work_over = unused.try_to_ask(cell, Step::TestCarryOver)?.unwrap_or(true);
    cell.first_failure = first_failure;
    Ok(if carries_work_over { Calls::FirstAsItKeepsWork } else { Calls::Any })
}

/// For a quick algorithm, measures how much longer it takes with the branch predictor scrambled.
fn time_scrambled<'a>(workers: &mut Workers<'a>, cell: &mut Cell<'a>) -> Result<()> {
    let Some(calibration) = cell.calibration else { return Ok(()) };
    let (pass, is_repeated) = (calibration.pass_time(), cell.calls == Calls::Any);
    if cell.entry.abilities.in_process
        && is_repeated
        && pass < LEARNABLE
        && PASSES_TO_SCRAMBLE * pass < cell.time_left
    {
        cell.unlearned_ns = workers.ask(cell, Step::TimeScrambled(calibration.repeats))?;
    }
    Ok(())
}
