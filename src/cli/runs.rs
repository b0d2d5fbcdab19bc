//! The run folders that `plot` and `table` read.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};

use super::io::say;
use crate::lab::report::cautions;
use crate::lab::report::query::Data;
use crate::lab::results::Run;

#[derive(clap::Args)]
pub struct Runs {
    /// A run's folder. Several stand side by side, and the column `run` has their names
    #[arg(value_name = "[NAME=]DIR", required = true)]
    dirs: Vec<PathBuf>,
}

impl Runs {
    /// Passes their rows to `use_data`, and then says what a reader must know of them.
    pub fn with_data(&self, use_data: impl FnOnce(&Data) -> Result<()>) -> Result<()> {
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
        use_data(&Data::new(&Vec::from_iter(runs.iter().map(|(label, run)| (&**label, run)))))?;

        let first = &runs[0].1.manifest;
        let setting = (first.inputs(), first.conditions());
        if runs.iter().any(|(_, run)| (run.manifest.inputs(), run.manifest.conditions()) != setting)
        {
            say("warning: the runs differ in their seeds, data files, `answer` or `cache`");
        }
        for (label, run) in &runs {
            cautions(run).iter().for_each(|caution| say(format_args!("{label}: {caution}")));
        }
        Ok(())
    }
}
