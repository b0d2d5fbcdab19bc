//! What changed between two runs, beyond noise.

use std::collections::HashMap;

use super::{Row, Run, Status};

/// The default for the least change in time that counts. Reruns differ by more than their intervals show,
/// as each process has its own memory layout.
pub const THRESHOLD_PERCENT: f64 = 20.0;

/// The factor by which losing half a core can slow a search.
const MAX_NOISE: f64 = 2.5;

pub enum Change<'a> {
    /// The new time over the old.
    Time(f64),
    Status(Status, Status),
    /// A column that does not depend on timing, with its old and new value.
    Count(&'a str, u64, u64),
}

pub struct Difference<'a> {
    pub row: &'a Row,
    pub old: &'a Row,
    pub change: Change<'a>,
    pub is_regression: bool,
}

pub struct Comparison<'a> {
    pub differences: Vec<Difference<'a>>,
    /// The number of cells that both runs have. A cell is one algorithm on one case.
    pub shared: usize,
    /// The number of cells whose time changed, but by no more than the machine or a lack of samples explains.
    pub unjudged: usize,
    /// Counts are compared only if the seeds and the data files are the same.
    pub same_inputs: bool,
}

pub fn compare<'a>(old: &'a Run, new: &'a Run, threshold_percent: f64) -> Comparison<'a> {
    let before: HashMap<(&str, &str), &Row> = old.rows.iter().map(|row| (row.key(), row)).collect();
    let least = 1.0 + threshold_percent / 100.0;
    let same_inputs = (old.manifest.seed, &old.manifest.data_fingerprint)
        == (new.manifest.seed, &new.manifest.data_fingerprint);
    let (old_disturbed, new_disturbed) = (old.disturbed(), new.disturbed());
    let mut comparison =
        Comparison { differences: Vec::new(), shared: 0, unjudged: 0, same_inputs };
    for (old, row) in new.rows.iter().filter_map(|row| Some((*before.get(&row.key())?, row))) {
        comparison.shared += 1;
        let mut note = |change, is_regression| {
            comparison.differences.push(Difference { row, old, change, is_regression })
        };
        let gave_up = |status| matches!(status, Status::Timeout | Status::Skipped);
        if old.status != row.status && !(gave_up(old.status) && gave_up(row.status)) {
            // A skip follows from a timeout, which is the regression if there is one.
            let is_loss = old.status == Status::Ok && row.status != Status::Skipped;
            note(Change::Status(old.status, row.status), is_loss || row.status.is_fault());
            continue;
        }
        if let Some(((then, (old_low, old_high)), (now, (low, high)))) =
            old.time().zip(old.interval()).zip(row.time().zip(row.interval()))
        {
            let ratio = now / then;
            let (factor, allowance) = if ratio > 1.0 {
                (ratio, machine_share(row, old, new_disturbed.get(&row.key())))
            } else {
                (1.0 / ratio, machine_share(old, row, old_disturbed.get(&row.key())))
            };
            // Too few samples give no interval, so only a change that no noise explains counts.
            let lacks_interval = old.has_few_samples() || row.has_few_samples();
            let allowance = if lacks_interval { MAX_NOISE } else { allowance };
            let are_apart = low > old_high || high < old_low;
            if are_apart && factor > least * allowance {
                note(Change::Time(ratio), ratio > 1.0);
            } else if are_apart && factor > least {
                comparison.unjudged += 1;
            }
        }
        let metrics = new
            .manifest
            .metrics
            .iter()
            .filter(|metric| !metric.varies)
            .map(|metric| metric.name.as_str());
        for column in ["matches"].into_iter().chain(metrics) {
            let (before, after) = (old.number(column), row.number(column));
            if let Some((before, after)) =
                before.zip(after).filter(|(before, after)| same_inputs && before != after)
            {
                note(
                    Change::Count(column, before, after),
                    column == "matches" || after as f64 > least * before as f64,
                );
            }
        }
    }
    comparison
}

/// The factor by which a busier machine may have made `slower` take longer than `faster`.
///
/// The machine's slowdown is the ratio of the rows' `calm_ns`, or the slower row's `disturbance` within
/// its own run if that is greater: equally disturbed rows need not be slowed equally. It is squared, as
/// some searches suffer more than the calm loops.
fn machine_share(slower: &Row, faster: &Row, disturbance: Option<&f64>) -> f64 {
    let readings = slower.number("calm_ns").zip(faster.number("calm_ns"));
    let between = readings.map_or(1.0, |(slower, faster)| slower as f64 / faster.max(1) as f64);
    let shift = between.max(disturbance.copied().unwrap_or(1.0));
    if shift > 1.05 { (shift * shift).min(MAX_NOISE) } else { 1.0 }
}
