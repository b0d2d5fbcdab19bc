//! One algorithm on one case, while it is being measured, and the row that comes of it.

use std::time::Duration;

use super::Plan;
use super::service::Calibration;
use crate::lab::competitor::{Entry, Job};
use crate::lab::family::Case;
use crate::lab::formats::one_line;
use crate::lab::measure::Outcome;
use crate::lab::measure::clock::LONG_PASS;
use crate::lab::measure::sample::{Sample, TOO_LONG_TO_JUDGE};
use crate::lab::measure::worker::FirstFailure;
use crate::lab::results::statistics::{CLOCK_FACTOR, MIN_SAMPLES, at_least, median, time_interval};
use crate::lab::results::{
    ANSWER, CARRIES_WORK_OVER, INDEX_BYTES, MISSES_PRECISION, PATTERNS_MEASURED, Row, SAMPLED_OVER,
    SEEDS, Status, TIMING, Timing, precision,
};

/// Which of an algorithm's calls may be timed.
#[derive(Clone, Copy, PartialEq)]
pub enum Calls {
    Any,
    /// Only the first pass in each process, as the plugin carries work over to later ones.
    FirstAsItKeepsWork,
    /// The same, as the plugin is too slow to be tested for that.
    FirstUntested,
}

pub struct Cell<'a> {
    pub entry: &'a Entry,
    pub outcome: Outcome,
    pub first_failure: FirstFailure,
    /// Only an algorithm that has been right so far has one.
    pub calibration: Option<Calibration>,
    /// How many of the patterns it is measured on, if there is no time for all.
    pub patterns: Option<usize>,
    pub calls: Calls,
    pub wanted_samples: usize,
    pub samples: Vec<Sample>,
    pub unlearned_ns: Option<f64>,
    /// How much of `cell_ms` it has left.
    pub time_left: Duration,
    /// The seed of the draw that it failed on, or else the case's own.
    pub seed: u64,
}

impl<'a> Cell<'a> {
    pub fn new(entry: &'a Entry, cell_ms: Option<u64>, seed: u64) -> Self {
        Self {
            entry,
            outcome: Outcome::default(),
            first_failure: None,
            calibration: None,
            patterns: None,
            calls: Calls::Any,
            wanted_samples: 1,
            samples: Vec::new(),
            unlearned_ns: None,
            time_left: cell_ms.map_or(Duration::MAX, Duration::from_millis),
            seed,
        }
    }

    pub fn fail(&mut self, outcome: Outcome, case: &Case) {
        (self.outcome, self.calibration, self.seed) = (outcome, None, case.seed);
    }

    pub fn wants_a_sample(&self) -> bool {
        let Some(calibration) = self.calibration else { return false };
        let has_time = self.time_left >= calibration.pass_time() / 2;
        self.samples.is_empty() || has_time && self.samples.len() < self.wanted_samples
    }

    /// The calibrating pass, if it was long enough to be a sample or there is no time for another.
    pub fn sample_from_examination(&self) -> Option<Sample> {
        let calibration = self.calibration.filter(|_| self.calls == Calls::Any)?;
        let pass = calibration.pass_time();
        (pass >= LONG_PASS || pass > self.time_left).then_some(calibration.first)
    }

    /// Whether the calm loops can tell which of its samples were disturbed.
    pub fn can_be_judged(&self) -> bool {
        self.calibration.is_some_and(|calibration| calibration.pass_time() < TOO_LONG_TO_JUDGE)
    }

    pub fn has_enough_samples_within(&self, limit: f64) -> bool {
        self.samples.iter().filter(|sample| sample.reading.is_within(limit)).count() >= MIN_SAMPLES
    }

    pub fn totals_ns(&self) -> Vec<f64> {
        self.samples.iter().map(|sample| sample.pass.total_ns()).collect()
    }

    pub fn row(&self, plan: &Plan, case: &Case) -> Row {
        let (machine, mut outcome) = (&plan.manifest.machine, self.outcome.clone());
        if self.patterns.is_some() {
            // A count over some of the patterns would be read as one over all.
            outcome.values.clear();
        }
        if self.calls == Calls::FirstAsItKeepsWork {
            // The hardware counters saw later calls.
            outcome.values.retain(|column, _| column == "matches" || column == INDEX_BYTES);
        }
        self.add_remarks(&mut outcome, plan, case);
        let sizes = case.sizes.iter().map(|(axis, &size)| (axis.clone(), size as u64));
        let numbers = sizes.chain(plan.parameters(case, self.entry)).chain(outcome.values);
        if outcome.status == Status::Timeout {
            let ms = plan.experiment.timeout_ms;
            outcome.note = format!("a search or its preparation took more than {ms} ms");
        }
        let mut row = Row {
            case: case.id(),
            family: case.family_label(),
            alphabet: case.task.alphabet.into(),
            algorithm: one_line(&self.entry.name),
            status: outcome.status,
            note: one_line(&outcome.note),
            host: machine.host.clone(),
            cpu: machine.cpu.clone(),
            cells: numbers.map(|(column, value)| (column, value.to_string())).collect(),
        };
        row.cells.extend(case.answer.map(|job| (ANSWER.into(), format!("{job:?}"))));
        if self.calibration.is_some() {
            // No number of samples would reach a `precision` that had to hold at other clock speeds.
            let clock_factor = if plan.experiment.precision.is_some() { 1.0 } else { CLOCK_FACTOR };
            self.add_times(&mut row, case, clock_factor);
            let level = if plan.experiment.seeds.is_some() { SEEDS } else { "processes" };
            row.cells.insert(SAMPLED_OVER.into(), level.into());
            let measured = self.patterns.unwrap_or(case.patterns()).to_string();
            row.cells.extend(plan.experiment.cell_ms.map(|_| (PATTERNS_MEASURED.into(), measured)));
            row.cells.extend(self.timing().map(|timing| (TIMING.into(), timing.name().into())));
        }
        row
    }

    /// `None` if the worker's own clock timed the algorithm alone.
    fn timing(&self) -> Option<Timing> {
        let is_whole_process = self.samples.iter().any(|sample| sample.pass.is_whole_process);
        let timing = if is_whole_process { Timing::WholeProcess } else { Timing::Own };
        (!self.entry.abilities.in_process).then_some(timing)
    }

    /// What a reader must know of how it was checked and timed.
    fn add_remarks(&self, outcome: &mut Outcome, plan: &Plan, case: &Case) {
        let Some(calibration) = self.calibration else {
            if let (Status::Wrong, Some(some)) = (outcome.status, self.patterns) {
                outcome.add_note(&format!(
                    "patterns are numbered among the {some} that cell_ms left time for"
                ));
            }
            return;
        };
        if self.entry.job(plan.experiment.answer(case)) == Job::Count {
            outcome.add_note("checked by count alone");
        }
        if let Some(timing) = self.timing() {
            outcome.add_note(timing.remark());
        }
        if self.calls == Calls::FirstAsItKeepsWork {
            outcome.add_note(CARRIES_WORK_OVER);
        }
        let precision = plan.experiment.precision;
        if precision.is_some_and(|share| !precision::is_reached(&self.totals_ns(), share)) {
            outcome.add_note(MISSES_PRECISION);
        }
        if let Some(crash) = self.first_failure.as_ref().filter(|first| first.status.is_fault()) {
            outcome.add_note(&format!("once, but not again, it {crash}"));
        }
        let (all, samples) = (case.patterns(), self.samples.len());
        let mut left = |time: &str| outcome.add_note(&format!("cell_ms left {time}"));
        if let Some(some) = self.patterns {
            left(&format!(
                "time for {some} of the {all} patterns, and the times are scaled up to all"
            ));
        }
        let least = plan.experiment.seeds.unwrap_or(MIN_SAMPLES);
        if samples < least {
            left(&format!("time for {samples} of {least} samples"));
        }
        if !calibration.has_metrics {
            left("no time to count steps or memory");
        }
    }

    fn add_times(&self, row: &mut Row, case: &Case, clock_factor: f64) {
        let scale = self.patterns.map_or(1.0, |some| case.patterns() as f64 / some as f64);
        let each =
            |ns: fn(&Sample) -> f64| Vec::from_iter(self.samples.iter().map(|one| scale * ns(one)));
        let prepare = each(|sample| sample.pass.prepare_ns.unwrap_or(0.0));
        let search = each(|sample| sample.pass.search_ns);
        let total = each(|sample| sample.pass.total_ns());
        let stores = Vec::from_iter(self.samples.iter().map(|sample| sample.reading.stores_ns));
        let branches = Vec::from_iter(self.samples.iter().map(|sample| sample.reading.branches_ns));
        let has_phases = self.samples.iter().any(|sample| sample.pass.prepare_ns.is_some());
        let interval = median(&total).zip(time_interval(&total));
        let (low, high) = interval.map(|(time, own)| at_least(clock_factor, time, own)).unzip();
        let unlearned =
            median(&total).zip(self.unlearned_ns).map(|(total, more)| total + scale * more);
        for (column, values) in [
            ("prepare_ns", median(&prepare).filter(|_| has_phases).as_slice()),
            ("search_ns", median(&search).as_slice()),
            ("total_ns", median(&total).as_slice()),
            ("total_ns_low", low.as_slice()),
            ("total_ns_high", high.as_slice()),
            ("samples", &[total.len() as f64]),
            ("calm_ns", median(&stores).as_slice()),
            ("calm_branches_ns", median(&branches).as_slice()),
            ("unlearned_ns", unlearned.as_slice()),
            ("prepare_samples_ns", &prepare),
            ("search_samples_ns", &search),
        ] {
            let numbers: Vec<String> = values.iter().map(|value| format!("{value:.0}")).collect();
            if !numbers.is_empty() {
                row.cells.insert(column.into(), numbers.join(" "));
            }
        }
    }
}
