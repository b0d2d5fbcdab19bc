//! Measuring all the algorithms of one case: each is examined, and then all are sampled in rounds.
//!
//! A round has new processes, and takes at most one sample of each algorithm. So the samples are
//! independent at the highest level that varies, which is what an interval must cover (Kalibera and
//! Jones, "Rigorous benchmarking in reasonable time", ISMM 2013).

use std::time::Duration;

use anyhow::Result;

use super::cell::{Calls, Cell};
use super::examination::{examine, examine_again};
use super::service::{Purpose, Step};
use super::workers::Workers;
use super::{Experiment, Plan, disturbed};
use crate::lab::competitor::program::TIMES_ITSELF_SOMETIMES;
use crate::lab::competitor::{Entry, Repeats};
use crate::lab::family::{Case, Random};
use crate::lab::measure::Outcome;
use crate::lab::measure::calm::Calm;
use crate::lab::measure::sample::{Sample, Sampling};
use crate::lab::results::statistics::MIN_SAMPLES;
use crate::lab::results::{Row, Status, precision};

const ROUNDS: usize = 20;
/// The most that `precision` adds to a cell's time, if the experiment has no `cell_ms`.
const TIME_FOR_PRECISION: Duration = Duration::from_secs(10);

pub struct CaseRun<'a> {
    plan: &'a Plan<'a>,
    pub case: &'a Case,
    pub cells: Vec<Cell<'a>>,
    /// The rounds that it has had, and those that were planned after the first.
    round: usize,
    planned_rounds: usize,
    random: Random,
}

impl<'a> CaseRun<'a> {
    /// Examines the algorithms. `timeouts` has the rows of the cases before that timed out.
    pub fn start(
        plan: &'a Plan,
        case: &'a Case,
        entries: &[&'a Entry],
        timeouts: &[Row],
    ) -> Result<Self> {
        let workers = &mut Workers::new(&plan.experiment, case.clone(), Purpose::Checking);
        let cells = entries.iter().map(|entry| examine(plan, workers, entry, timeouts));
        let (cells, random) = (cells.collect::<Result<_>>()?, Random::new(case.seed, "rounds"));
        Ok(Self { plan, case, cells, round: 0, planned_rounds: 1, random })
    }

    pub fn is_done(&self) -> bool {
        !self.cells.iter().any(Cell::wants_a_sample)
    }

    /// An estimate, from 0 to 1.
    pub fn share_done(&self) -> f64 {
        if self.is_done() { 1.0 } else { (self.round as f64 / self.planned_rounds as f64).min(1.0) }
    }

    pub fn rows(&self) -> Vec<Row> {
        self.cells.iter().map(|cell| cell.row(self.plan, self.case)).collect()
    }

    pub fn take_round(&mut self, calm: &mut Calm) -> Result<()> {
        let experiment = &self.plan.experiment;
        let draw = if experiment.seeds.is_some() { self.round } else { 0 };
        self.round += 1;
        // A slow algorithm's few samples are spread over all the rounds. With `seeds`, all take the
        // same draws.
        let is_due = |cell: &&mut Cell| {
            let is_behind =
                cell.samples.len() * self.planned_rounds < cell.wanted_samples * self.round;
            cell.wants_a_sample() && (is_behind || draw > 0)
        };
        let mut due = Vec::from_iter(self.cells.iter_mut().filter(is_due));
        // A new order in each round, so that no algorithm always follows the same one.
        self.random.shuffle(&mut due);

        if draw > 0 {
            let workers = &mut Workers::new(experiment, self.case.draw(draw), Purpose::Checking);
            due.iter_mut().try_for_each(|cell| examine_again(workers, cell))?;
        }
        let workers = &mut Workers::new(experiment, self.case.draw(draw), Purpose::Timing);
        for cell in &mut due {
            let is_newly_examined = draw > 0 || self.round == 1;
            match cell.sample_from_examination().filter(|_| is_newly_examined) {
                Some(sample) => cell.samples.push(sample),
                None => sample(workers, cell, experiment, calm)?,
            }
        }
        if self.round == 1 {
            let starting_share = workers.starting_time / due.len().max(1) as u32;
            self.plan_rounds(starting_share);
        }
        if experiment.seeds.is_none() {
            let (limit, may_wait) = (calm.limit_to_keep(), !calm.longest_wait().is_zero());
            disturbed::replace(&mut self.cells, limit, may_wait);
        }
        self.ask_for_precision();
        Ok(())
    }

    /// Sets each cell's number of samples. `starting_share` is what starting processes costs one sample. With
    /// that and the warm-up, the samples may take twice `sample_ms`.
    fn plan_rounds(&mut self, starting_share: Duration) {
        let experiment = &self.plan.experiment;
        for cell in &mut self.cells {
            let Some(calibration) = cell.calibration else { continue };
            let each = calibration.least_sample_time();
            let fitting = (2 * experiment.sample_time()).div_duration_f64(each + starting_share);
            let wanted = experiment.seeds.unwrap_or((fitting as usize).clamp(MIN_SAMPLES, ROUNDS));
            let affordable = cell.time_left.div_duration_f64(each) as usize;
            cell.wanted_samples = wanted.min(affordable.saturating_add(1));
            self.planned_rounds = self.planned_rounds.max(cell.wanted_samples);
        }
    }

    fn ask_for_precision(&mut self) {
        let experiment = &self.plan.experiment;
        let Some(precision) = experiment.precision.filter(|_| self.is_done()) else { return };
        for cell in &mut self.cells {
            cell.wanted_samples = precision::samples_wanted(&cell.totals_ns(), precision);
            if experiment.cell_ms.is_none() {
                cell.time_left = cell.time_left.min(TIME_FOR_PRECISION);
            }
        }
    }
}

fn sample<'a>(
    workers: &mut Workers<'a>,
    cell: &mut Cell<'a>,
    experiment: &Experiment,
    calm: &mut Calm,
) -> Result<()> {
    let Some(calibration) = cell.calibration else { return Ok(()) };
    let slice = experiment.sample_time() / ROUNDS as u32;
    let can_do_without = experiment.seeds.is_none()
        && cell.can_be_judged()
        && cell.has_enough_samples_within(calm.limit_to_keep());
    let longest_wait = if can_do_without { calm.longest_spare_wait() } else { calm.longest_wait() };
    let each = slice.max(calibration.least_sample_time());
    let needed = each * (cell.wanted_samples.max(MIN_SAMPLES) - cell.samples.len()) as u32;
    let sampling = Sampling {
        checksum: calibration.first.pass.checksum,
        repeats: if cell.calls == Calls::Any { calibration.repeats } else { Repeats::FIRST },
        slice,
        pass_time: calibration.pass_time(),
        calm_limit: calm.limit(),
        wait: longest_wait.min(cell.time_left.saturating_sub(needed) / 2),
    };
    let Some(sample) = workers.ask::<Sample>(cell, Step::Sample(sampling))? else { return Ok(()) };
    calm.note(sample.reading, sample.waited);
    cell.samples.push(sample);
    if sample.pass.is_whole_process != calibration.first.pass.is_whole_process {
        cell.fail(Outcome::new(Status::Wrong, TIMES_ITSELF_SOMETIMES), &workers.case);
    }
    Ok(())
}
