//! Which stored rows a busy machine has spoiled. The calm loops, which are fixed work that was timed
//! around each sample, show that.

use std::collections::HashMap;

use super::{Row, Run};

const CALM_COLUMNS: [&str; 2] = ["calm_ns", "calm_branches_ns"];
/// A calm loop that takes over this many times its usual time is disturbed.
pub const TOLERANCE: f64 = 1.2;

impl Run {
    /// The usual time of the loop of stores, and of the loop of branches, while `cpu` was calm. It is the
    /// median of the times that are near the least, as the least itself may be a lucky one.
    pub fn usual_calm(&self, cpu: &str) -> [Option<f64>; 2] {
        CALM_COLUMNS.map(|column| {
            let rows = self.rows.iter().filter(|row| row.cpu == cpu);
            let mut times = Vec::from_iter(rows.filter_map(|row| row.number(column)));
            times.sort_unstable();
            let least = *times.first()? as f64;
            let near = times.partition_point(|&time| time as f64 <= TOLERANCE * least);
            Some(times[(near - 1) / 2] as f64)
        })
    }

    /// The same for each of the run's CPUs.
    pub fn usual_calm_by_cpu(&self) -> HashMap<&str, [Option<f64>; 2]> {
        self.cpus().into_iter().map(|cpu| (cpu, self.usual_calm(cpu))).collect()
    }

    /// The disturbed rows, each with the greater of its calm loops' ratios to their usual times.
    pub fn disturbed(&self) -> HashMap<(&str, &str), f64> {
        let usual = self.usual_calm_by_cpu();
        let slowdown = |row: &Row| {
            let loops = CALM_COLUMNS.into_iter().zip(usual[row.cpu.as_str()]);
            let ratios =
                loops.filter_map(|(column, usual)| Some(row.number(column)? as f64 / usual?));
            ratios.fold(0.0, f64::max)
        };
        let ratios = self.rows.iter().map(|row| (row.key(), slowdown(row)));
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
