//! The run folders that `plot` and `table` read.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};

use super::io::say;
use crate::lab::report::cautions::Shown;
use crate::lab::report::query::{Data, Grid, Record};
use crate::lab::results::Run;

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

        let first = &runs[0].1.manifest;
        let setting = (first.inputs(), first.conditions());
        if runs.iter().any(|(_, run)| (run.manifest.inputs(), run.manifest.conditions()) != setting)
        {
            say("warning: the runs differ in their seeds, data files, `answer` or `cache`");
        }
        let has_times = grids.iter().any(|grid| grid.measure.is_noisy);
        let has_hardware_counters = grids.iter().any(|grid| grid.measure.is_hardware_counter());
        let used = data.records.iter().copied().filter(|own| grids[0].sources.contains(&own.key()));
        for part in data.with_only(used.collect()).split(&|record| record.run_label.into()) {
            let Record { run, run_label, .. } = part.records[0];
            let rows = part.records.iter().map(|record| record.row).collect();
            for caution in (Shown { run, rows, has_times, has_hardware_counters }).cautions() {
                say(format_args!("{run_label}: {caution}"));
            }
        }
        Ok(())
    }
}
