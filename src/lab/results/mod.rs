//! The stored form of a run, and statistics over it. `docs/formats.md` is the contract.

mod csv_file;
mod difference;
pub mod disturbance;
mod folder;
pub mod kit;
mod manifest;
pub mod merge;
mod migration;
pub mod precision;
pub mod ratio;
mod row;
#[cfg(test)]
mod simulation;
mod skipping;
pub mod statistics;

use std::collections::{BTreeSet, HashSet};

pub use csv_file::guard;
pub use folder::Folder;
pub use kit::Kit;
pub use manifest::*;
pub use row::{
    ANSWER, CARRIES_WORK_OVER, INDEX_BYTES, Job, MISSES_PRECISION, PATTERNS_MEASURED, REPLAY_WITH,
    Row, SAMPLED_OVER, SEEDS, Status, TIMING, Timing,
};
pub use skipping::skip_after_timeout;

/// `run.json` and `results.csv`.
pub struct Run {
    pub manifest: Manifest,
    /// The header of `results.csv`.
    pub columns: Vec<String>,
    pub rows: Vec<Row>,
    /// Warnings about the stored files, such as a truncated last line.
    pub notes: Vec<String>,
}

impl Run {
    /// Adds the columns and notes that only `other` has. It may be of a later version, or
    /// have been edited.
    pub fn add_columns_of(&mut self, other: &Self) {
        fn add<T: Clone>(own: &mut Vec<T>, others: &[T], name: fn(&T) -> &String) {
            for (index, other) in others.iter().enumerate() {
                if own.iter().all(|known| name(known) != name(other)) {
                    own.insert(index.min(own.len()), other.clone());
                }
            }
        }
        add(&mut self.columns, &other.columns, |name| name);
        add(&mut self.manifest.axes, &other.manifest.axes, |axis| &axis.name);
        add(&mut self.manifest.metrics, &other.manifest.metrics, |metric| &metric.name);
        add(&mut self.manifest.parameters, &other.manifest.parameters, |column| &column.name);
        add(&mut self.manifest.notes, &other.manifest.notes, |note| note);
    }

    /// How many of the rows that its shards should have are not there yet.
    pub fn rows_missing(&self) -> usize {
        self.gaps().len()
    }

    /// The shards that it holds only in part, as `2/8, 5/8`.
    pub fn unfinished_shards(&self) -> Option<String> {
        let gaps = self.gaps();
        self.name_shards(&|shard| gaps.contains(shard))
    }

    pub fn missing_shards(&self) -> Option<String> {
        self.name_shards(&|shard| !self.manifest.shards.contains(shard))
    }

    fn name_shards(&self, is_named: &dyn Fn(&usize) -> bool) -> Option<String> {
        let count = self.manifest.shard_count;
        let names =
            Vec::from_iter((1..=count).filter(is_named).map(|shard| format!("{shard}/{count}")));
        (!names.is_empty()).then(|| names.join(", "))
    }

    /// The shard of each row that it lacks.
    fn gaps(&self) -> Vec<usize> {
        let stored: HashSet<(&str, &str)> = self.rows.iter().map(Row::key).collect();
        let mut gaps = Vec::new();
        let Manifest { cases, shards, .. } = &self.manifest;
        for case in cases.iter().filter(|case| shards.contains(&case.shard)) {
            let lacking =
                case.algorithms.iter().filter(|&name| !stored.contains(&(&case.id, name)));
            gaps.extend(lacking.map(|_| case.shard));
        }
        gaps
    }

    /// The rows in which an exact algorithm was wrong, or in which any algorithm crashed.
    pub fn faults(&self) -> impl Iterator<Item = &Row> {
        self.rows.iter().filter(|row| match row.status {
            Status::Wrong => self.manifest.is_exact(&row.algorithm),
            status => status == Status::Crashed,
        })
    }

    /// The different CPUs that the rows were measured on.
    pub fn cpus(&self) -> BTreeSet<&str> {
        self.rows.iter().map(|row| row.cpu.as_str()).collect()
    }
}
