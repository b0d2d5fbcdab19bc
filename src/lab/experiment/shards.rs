//! Splitting an experiment's cases into shares of about equal cost.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::str::FromStr;

use super::Experiment;
use crate::lab::competitor::Entry;
use crate::lab::family::Case;

/// Share `index` of `count`, counted from 1.
#[derive(Clone, Copy, Debug)]
pub struct Shard {
    pub index: usize,
    pub count: usize,
}

impl Shard {
    pub const WHOLE: Self = Self { index: 1, count: 1 };
}

impl FromStr for Shard {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let (index, count) = text.split_once('/').unwrap_or_default();
        match (index.parse(), count.parse()) {
            (Ok(index), Ok(count)) if (1..=count).contains(&index) => Ok(Self { index, count }),
            _ => Err("write I/N with I from 1 to N, as in 2/8"),
        }
    }
}

/// A rough estimate of a case's time in nanoseconds. It uses no measurement, so that every host divides
/// the cases in the same way.
pub fn guess_cost(experiment: &Experiment, case: &Case, entries: &[&Entry]) -> u128 {
    let algorithms = entries.iter().filter(|entry| entry.takes(case.task)).count() as u128;
    // About nine passes at a few nanoseconds a symbol. The factor log m allows for the algorithms that
    // become quadratic.
    let [n, m, patterns] = case.main_sizes().map(|size| size as u128);
    let work_ns = 30 * n * patterns * u128::from(1 + m.ilog2());
    let most_ns = experiment.cell_ms.map_or(u128::MAX, |ms| u128::from(ms) * 1_000_000);
    1 + algorithms * most_ns.min(u128::from(experiment.sample_ms) * 1_000_000 + work_ns)
}

/// Returns each case's shard. The costliest case is assigned first, and each goes to the shard with the
/// least cost so far.
pub fn assign(
    experiment: &Experiment,
    cases: &[Case],
    entries: &[Entry],
    count: usize,
) -> Vec<usize> {
    let entries = Vec::from_iter(entries);
    let costs = cases.iter().map(|case| Reverse(guess_cost(experiment, case, &entries)));
    let mut order = Vec::from_iter(costs.zip(0..));
    order.sort_unstable();
    let mut loads = BinaryHeap::from_iter((1..=count).map(|shard| Reverse((0, shard))));
    let mut shards = vec![1; cases.len()];
    for (Reverse(cost), index) in order {
        let Reverse((load, shard)) = &mut *loads.peek_mut().expect("there is a shard");
        *load += cost;
        shards[index] = *shard;
    }
    shards
}
