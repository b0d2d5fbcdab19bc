//! The table of what changed between two runs, beyond noise. A cell is one algorithm on one case.

use std::collections::HashMap;

use super::Table;
use crate::lab::report::units::whole;
use crate::lab::results::{Row, Run, Status, Unit};

/// The factor by which losing half a core can slow a search.
const MAX_NOISE: f64 = 2.5;

#[derive(Default)]
pub struct Comparison {
    pub changes: Table,
    pub has_regressed: bool,
    /// The number of cells that both runs have.
    pub shared: usize,
    /// The number of cells whose time changed, but by no more than the machine or a lack of samples explains.
    pub unjudged: usize,
}

impl Comparison {
    /// `least` is the least factor that counts. Counts are compared only if the inputs are the same.
    pub fn new(old: &Run, new: &Run, least: f64) -> Self {
        let changes =
            Table::new("", "", "", &["case", "algorithm", "what", "old", "new", "change"]);
        let mut all = Self { changes, ..Self::default() };
        let before: HashMap<_, _> = old.rows.iter().map(|row| (row.key(), row)).collect();
        let disturbed = [old.disturbed(), new.disturbed()];
        let steady = new.manifest.metrics.iter().filter(|metric| !metric.varies);
        let counts =
            Vec::from_iter(["matches"].into_iter().chain(steady.map(|metric| &*metric.name)));
        let has_same_inputs = old.manifest.inputs() == new.manifest.inputs();
        for new in &new.rows {
            let Some(&old) = before.get(&new.key()) else { continue };
            all.shared += 1;
            let gave_up = |status| matches!(status, Status::Timeout | Status::Skipped);
            if old.status != new.status && !(gave_up(old.status) && gave_up(new.status)) {
                // A skip follows from a timeout, which is the regression if there is one.
                let is_loss = old.status == Status::Ok && new.status != Status::Skipped;
                let change = ["status", old.status.name(), new.status.name(), ""];
                all.note(new, change, is_loss || new.status.is_fault());
                continue;
            }
            let disturbances = disturbed.each_ref().map(|rows| rows.get(&new.key()).copied());
            all.compare_times(old, new, disturbances, least);
            for &column in counts.iter().filter(|_| has_same_inputs) {
                if let (Some(then), Some(now)) = (old.number(column), new.number(column))
                    && then != now
                {
                    let is_regression = column == "matches" || now as f64 > least * then as f64;
                    all.note(new, [column, &whole(then), &whole(now), ""], is_regression);
                }
            }
        }
        all
    }

    fn compare_times(&mut self, old: &Row, new: &Row, disturbances: [Option<f64>; 2], least: f64) {
        let Some((then, (old_low, old_high))) = old.time().zip(old.interval()) else { return };
        let Some((now, (low, high))) = new.time().zip(new.interval()) else { return };
        let (factor, is_slower) = (now.max(then) / now.min(then), now > then);
        let allowance = match is_slower {
            // Too few samples give no interval, so only a change that no noise explains counts.
            _ if old.has_few_samples() || new.has_few_samples() => MAX_NOISE,
            true => machine_share(new, old, disturbances[1]),
            false => machine_share(old, new, disturbances[0]),
        };
        let are_apart = low > old_high || high < old_low;
        if are_apart && factor > least * allowance {
            let way = if is_slower { "slower" } else { "faster" };
            let change = format!("{:+.0}% {way}", 100.0 * (now / then - 1.0));
            let [then, now] = [then, now].map(|ns| Unit::Nanoseconds.show(ns));
            self.note(new, ["time", &then, &now, &change], is_slower);
        } else if are_apart && factor > least {
            self.unjudged += 1;
        }
    }

    fn note(&mut self, row: &Row, [what, old, new, change]: [&str; 4], is_regression: bool) {
        self.has_regressed |= is_regression;
        let mut parts = vec![change, if is_regression { "regression" } else { "" }];
        parts.retain(|part| !part.is_empty());
        let labels = [&row.case, &row.algorithm, what, old, new, &parts.join(": ")];
        self.changes.push_labelled(None, &labels, &[]);
    }
}

/// The factor by which a busier machine may have made `slower` take longer than `faster`.
///
/// The machine's slowdown is the ratio of the rows' `calm_ns`, or the slower row's `disturbance` within
/// its own run if that is greater: equally disturbed rows need not be slowed equally. It is squared, as
/// some searches suffer more than the calm loops.
fn machine_share(slower: &Row, faster: &Row, disturbance: Option<f64>) -> f64 {
    let readings = slower.number("calm_ns").zip(faster.number("calm_ns"));
    let between = readings.map_or(1.0, |(slower, faster)| slower as f64 / faster.max(1) as f64);
    let shift = between.max(disturbance.unwrap_or(1.0));
    if shift > 1.05 { (shift * shift).min(MAX_NOISE) } else { 1.0 }
}
