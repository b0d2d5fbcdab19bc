//! Measuring all the algorithms of one case: each is examined, and then all are sampled in rounds.

use std::time::{Duration, Instant};

use anyhow::Result;
use serde::de::DeserializeOwned;

use super::Plan;
use super::cell::Cell;
use super::service::{Request, Step};
use super::workers::Workers;
use crate::lab::competitor::Entry;
use crate::lab::family::{Case, Random};
use crate::lab::measure::Outcome;
use crate::lab::measure::calm::Calm;
use crate::lab::measure::clock::LONG_PASS;
use crate::lab::measure::sample::{Sample, Sampling};
use crate::lab::results::statistics::MIN_SAMPLES;
use crate::lab::results::{Prepares, Row, Status, skip_after_timeout};

const ROUNDS: usize = 20;
/// A pass that takes longer than this has more branches than a branch predictor can learn.
const LEARNABLE: Duration = Duration::from_millis(1);
/// The check, the metrics and the minimum number of samples together take about as long as this many
/// passes.
const PASSES_IN_FULL: u32 = 12;
/// What a request may take beyond the time of its passes.
const DEADLINE_SLACK: Duration = Duration::from_millis(500);
/// The share of a case's time that examining usually takes.
const EXAMINING: f64 = 0.35;

struct Runner<'a> {
    plan: &'a Plan<'a>,
    case: &'a Case,
    workers: Workers<'a>,
    sample_time: Duration,
}

/// `earlier` has the rows of the cases before. `progress` is called with the share of the case that is
/// done.
pub fn measure(
    plan: &Plan,
    case: &Case,
    entries: &[&Entry],
    earlier: &[Row],
    calm: &mut Calm,
    progress: &mut dyn FnMut(f64),
) -> Result<Vec<Row>> {
    let workers = Workers::new(&plan.experiment, case);
    let mut runner = Runner { plan, case, workers, sample_time: plan.experiment.sample_time() };
    let mut cells = Vec::new();
    for entry in entries {
        progress(EXAMINING * cells.len() as f64 / entries.len() as f64);
        cells.push(runner.examine(entry, earlier)?);
    }
    runner.sample_in_rounds(&mut cells, calm, progress)?;
    cells.iter_mut().try_for_each(|cell| runner.time_scrambled(cell))?;
    Ok(cells.iter().map(|cell| cell.row(plan, case)).collect())
}

impl<'a> Runner<'a> {
    fn examine(&mut self, entry: &'a Entry, earlier: &[Row]) -> Result<Cell<'a>> {
        let mut cell = Cell::new(entry, self.plan.experiment.cell_ms);
        let mut row = cell.row(self.plan, self.case);
        if let Some(cause) = entry.why_unusable() {
            cell.outcome = Outcome::new(Status::Unsupported, cause);
        } else if !entry.takes(self.case.task) {
            cell.outcome = Outcome::new(Status::Unsupported, "it does not take this alphabet");
        } else if skip_after_timeout(&mut row, earlier, &self.plan.manifest) {
            cell.outcome = Outcome::new(row.status, row.note);
        } else if self.plan.experiment.cell_ms.is_some()
            && entry.prepares == Prepares::EachPattern
            && !self.case.task.prepares_text
        {
            self.examine_on_affordable_patterns(&mut cell)?;
        } else {
            self.examine_on(&mut cell, self.case.patterns())?;
        }
        if let Some(calibration) = cell.calibration {
            let passes_in =
                |time: Duration| time.div_duration_f64(calibration.pass_time()) as usize;
            let wanted = passes_in(self.sample_time).clamp(MIN_SAMPLES, ROUNDS);
            cell.wanted_samples = wanted.min(passes_in(cell.time_left).saturating_add(1));
            if calibration.pass_time() >= LONG_PASS || cell.wanted_samples == 1 {
                cell.samples.push(calibration.first);
            }
        }
        Ok(cell)
    }

    /// Examines the algorithm on more and more of the patterns, until it can estimate how many
    /// `cell_ms` allows. Times differ more between patterns than between samples, so it keeps all the
    /// patterns if there is time for the check and one sample.
    fn examine_on_affordable_patterns(&mut self, cell: &mut Cell<'a>) -> Result<()> {
        let (all, mut tried) = (self.case.patterns(), 1);
        loop {
            self.examine_on(cell, tried)?;
            let Some(calibration) = cell.calibration.filter(|_| tried < all) else { return Ok(()) };
            let pass = calibration.pass_time();
            if pass < cell.time_left / 200 && 8 * tried < all / 4 {
                tried *= 8;
                continue;
            }
            let searches = (cell.time_left.div_duration_f64(pass) * tried as f64) as usize;
            let patterns = if searches >= 2 * all { all } else { searches / 3 };
            return if patterns > tried { self.examine_on(cell, patterns) } else { Ok(()) };
        }
    }

    fn examine_on(&mut self, cell: &mut Cell<'a>, patterns: usize) -> Result<()> {
        cell.patterns = (patterns < self.case.patterns()).then_some(patterns);
        cell.calibration = None;
        let has_all = cell.patterns.is_none();
        let metrics_up_to = if has_all { cell.time_left / PASSES_IN_FULL } else { Duration::ZERO };
        if let Some((outcome, calibration)) = self.ask(cell, Step::Examine { metrics_up_to })? {
            (cell.outcome, cell.calibration) = (outcome, Some(calibration));
        }
        Ok(())
    }

    fn sample_in_rounds(
        &mut self,
        cells: &mut [Cell<'a>],
        calm: &mut Calm,
        progress: &mut dyn FnMut(f64),
    ) -> Result<()> {
        let mut cells: Vec<&mut Cell> =
            cells.iter_mut().filter(|cell| cell.calibration.is_some()).collect();
        let mut random = Random::new(self.case.seed, "rounds");
        let waiting_budget = calm.waiting_budget();
        for round in 1..=ROUNDS {
            // A new order in each round, so that no algorithm always follows the same one.
            random.shuffle(&mut cells);
            // If this case has waited for calm for longer than its whole sampling time, it takes only
            // the minimum of samples. A few calm samples are worth more than many disturbed ones.
            if waiting_budget - calm.waiting_budget() > self.sample_time * cells.len() as u32 {
                for cell in &mut cells {
                    cell.wanted_samples = cell.wanted_samples.min(MIN_SAMPLES);
                }
            }
            for cell in &mut cells {
                // A slow algorithm's few samples are spread over all the rounds.
                if cell.samples.len() * ROUNDS < cell.wanted_samples * round {
                    self.sample(cell, calm)?;
                }
            }
            progress(EXAMINING + (1.0 - EXAMINING) * round as f64 / ROUNDS as f64);
        }
        Ok(())
    }

    fn sample(&mut self, cell: &mut Cell<'a>, calm: &mut Calm) -> Result<()> {
        let Some(calibration) = cell.calibration else { return Ok(()) };
        let (pass, repeats) = (calibration.pass_time(), calibration.repeats);
        if cell.time_left < pass / 2 && !cell.samples.is_empty() {
            return Ok(());
        }
        let slice = self.sample_time / ROUNDS as u32;
        let needed = slice.max(pass) * (cell.wanted_samples - cell.samples.len()) as u32;
        let wait = calm.longest_wait().min(cell.time_left.saturating_sub(needed) / 2);
        let (checksum, calm_limit) = (calibration.first.pass.checksum, calm.limit());
        let sampling =
            Sampling { checksum, repeats, slice, is_long: pass > slice, calm_limit, wait };
        if let Some(sample) = self.ask::<Sample>(cell, Step::Sample(sampling))? {
            calm.note(sample.reading, sample.waited);
            cell.samples.push(sample);
        }
        Ok(())
    }

    /// For a quick algorithm, measures how much longer it takes with the branch predictor scrambled.
    fn time_scrambled(&mut self, cell: &mut Cell<'a>) -> Result<()> {
        let Some(calibration) = cell.calibration else { return Ok(()) };
        let pass = calibration.pass_time();
        if cell.entry.abilities.in_process && pass < LEARNABLE && 40 * pass < cell.time_left {
            cell.unlearned_ns = self.ask(cell, Step::TimeScrambled(calibration.repeats))?;
        }
        Ok(())
    }

    /// `None` if there is no reply, in which case the cell's outcome says why.
    fn ask<Reply: DeserializeOwned>(
        &mut self,
        cell: &mut Cell<'a>,
        step: Step,
    ) -> Result<Option<Reply>> {
        let mut time_limit = Duration::from_millis(self.plan.experiment.timeout_ms);
        if let Some(calibration) = cell.calibration {
            time_limit += 4 * calibration.elapsed.max(calibration.pass_time()) + DEADLINE_SLACK;
        }
        if matches!(step, Step::TimeScrambled(_)) {
            time_limit *= 10;
        }
        let (algorithm, patterns) = (cell.entry.name.clone(), cell.patterns);
        let request = Request::Measure { algorithm, patterns, step, time_limit };
        let (worker, started) = (self.workers.of(cell.entry)?, Instant::now());
        let reply = worker.ask(&request, &mut cell.first_failure)?;
        cell.time_left = cell.time_left.saturating_sub(started.elapsed());
        if let Err(outcome) = &reply {
            (cell.outcome, cell.calibration) = (outcome.clone(), None);
        }
        Ok(reply.ok())
    }
}
