//! Which stored rows a busy machine has spoiled. The calm loops, which are fixed work that was timed
//! around each sample, show that.

use std::collections::HashMap;

use super::{Row, Run};

const STORES: &str = "calm_ns";
const BRANCHES: &str = "calm_branches_ns";
/// A calm loop that takes over this many times its usual time is disturbed.
pub const TOLERANCE: f64 = 1.2;

/// The usual time of each loop while a CPU was calm, if its rows have one.
pub struct UsualCalm {
    pub stores_ns: Option<f64>,
    pub branches_ns: Option<f64>,
}

impl Run {
    /// A loop's usual time is the median of those that are near the least, which may be a lucky one.
    pub fn usual_calm(&self, cpu: &str) -> UsualCalm {
        let usual = |column: &str| {
            let rows = self.rows.iter().filter(|row| row.cpu == cpu);
            let mut times = Vec::from_iter(rows.filter_map(|row| row.number(column)));
            times.sort_unstable();
            let least = *times.first()? as f64;
            let near = times.partition_point(|&time| time as f64 <= TOLERANCE * least);
            Some(times[(near - 1) / 2] as f64)
        };
        UsualCalm { stores_ns: usual(STORES), branches_ns: usual(BRANCHES) }
    }

    /// The same for each of the run's CPUs.
    pub fn usual_calm_by_cpu(&self) -> HashMap<&str, UsualCalm> {
        self.cpus().into_iter().map(|cpu| (cpu, self.usual_calm(cpu))).collect()
    }

    /// The disturbed rows, each with its loop of branches' ratio to the usual time. A row of the first
    /// release has only the loop of stores.
    pub fn disturbed(&self) -> HashMap<(&str, &str), f64> {
        let usual = self.usual_calm_by_cpu();
        let slowdown = |row: &Row| {
            let usual = &usual[row.cpu.as_str()];
            let ratio = |column, usual: Option<f64>| Some(row.number(column)? as f64 / usual?);
            ratio(BRANCHES, usual.branches_ns).or(ratio(STORES, usual.stores_ns))
        };
        let ratios = self.rows.iter().filter_map(|row| Some((row.key(), slowdown(row)?)));
        ratios.filter(|&(_, ratio)| ratio > TOLERANCE).collect()
    }

    /// Takes out the disturbed rows, so that they count as missing. Returns their number.
    pub fn forget_disturbed(&mut self) -> usize {
        let (disturbed, count) = (self.disturbed(), self.rows.len());
        let calm = self.rows.iter().filter(|row| !disturbed.contains_key(&row.key()));
        self.rows = calm.cloned().collect();
        count - self.rows.len()
    }
}
