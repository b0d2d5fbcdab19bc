//! The run folders that `plot`, `table` and `diff` read.

use std::collections::{BTreeSet, HashSet};
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};

use super::io::say;
use crate::lab::report::cautions::Shown;
use crate::lab::report::query::{Data, Grid, Record};
use crate::lab::results::{Machine, Run};

#[derive(clap::Args)]
pub struct Runs {
    /// A run's folder. Several stand side by side, and the column `run` has their names
    #[arg(value_name = "[NAME=]DIR", required = true)]
    dirs: Vec<PathBuf>,
}

impl Runs {
    /// Passes their rows to `show`, and then says what a reader must know of the grids that it has shown.
    pub fn with_data(&self, show: impl FnOnce(&Data) -> Result<Vec<Grid>>) -> Result<()> {
        let last_parts = HashSet::<_>::from_iter(self.dirs.iter().map(|dir| dir.file_name()));
        let mut runs: Vec<(String, Run)> = Vec::new();
        for dir in &self.dirs {
            let short = dir.file_name().filter(|_| last_parts.len() == self.dirs.len());
            let (label, dir) = match dir.to_str().and_then(|text| text.split_once('=')) {
                Some((label, rest)) if !dir.exists() => (label.into(), Path::new(rest)),
                _ => (short.unwrap_or(dir.as_ref()).display().to_string(), dir.as_path()),
            };
            ensure!(runs.iter().all(|(known, _)| *known != label), "two runs are named `{label}`");
            runs.push((label, Run::load(dir)?));
        }
        let data = Data::new(&Vec::from_iter(runs.iter().map(|(label, run)| (&**label, run))));
        let grids = show(&data)?;
        grids[0].notes.iter().for_each(|note| say(format_args!("note: {note}")));

        runs[1..].iter().for_each(|(_, run)| warn_if_unlike(&runs[0].1, run));
        let has_times = grids.iter().any(|grid| grid.measure.is_noisy);
        let has_hardware_counters = grids.iter().any(|grid| grid.measure.is_hardware_counter);
        let used = data.subset(&|own| grids[0].sources.contains(&own.key()));
        for part in used.split(&|record| record.run_label.into()) {
            let Record { run, run_label, .. } = part.records[0];
            let rows = part.records.iter().map(|record| record.row).collect();
            for caution in (Shown { run, rows, has_times, has_hardware_counters }).cautions() {
                say(format_args!("{run_label}: {caution}"));
            }
        }
        Ok(())
    }
}

pub fn warn_if_unlike(old: &Run, new: &Run) {
    let warn = |what: &str, describe: fn(&Machine) -> String| {
        let all = |run: &Run| BTreeSet::from_iter(run.manifest.machines().map(describe));
        let [before, after] = [old, new].map(|run| Vec::from_iter(all(run)).join("; "));
        if before != after {
            say(format!("warning: the {what} differ, so times may too: {before} against {after}"));
        }
    };
    warn("machines", |m| format!("{} ({}, {}, {})", m.host, m.cpu, m.os, m.cpu_features.join(" ")));
    warn("builds", |m| {
        format!("{} {} {}", m.compiler, if m.optimised { "release" } else { "debug" }, m.flags)
    });
    let [before, after] = [old, new].map(|run| run.manifest.conditions().join(", "));
    if before != after {
        say(format!(
            "warning: `answer` or `cache` differs, so the times are of different work: ({before}) against ({after})"
        ));
    }
    if old.manifest.inputs() != new.manifest.inputs() {
        say("warning: the seeds or the data files differ, so the inputs do");
    }
}
