//! What a reader must know before quoting a number.

use std::collections::{BTreeSet, HashSet};

use super::flags::Flags;
use super::units::{listed, plural, whole};
use crate::lab::results::{
    AlgorithmInfo, Machine, NO_COUNTERS, Prepares, Row, Run, TIMING, Timing,
};

const MAX_NAMED: usize = 20;

/// Some of a run's rows, and what is shown of them.
pub struct Shown<'r> {
    pub run: &'r Run,
    pub rows: Vec<&'r Row>,
    /// Times, or anything else that varies from run to run.
    pub has_times: bool,
    pub has_hardware_counters: bool,
}

/// About the whole run.
pub fn cautions(run: &Run) -> Vec<String> {
    let rows = run.rows.iter().collect();
    Shown { run, rows, has_times: true, has_hardware_counters: true }.cautions()
}

impl Shown<'_> {
    /// Those that concern what is shown, with the gravest first.
    pub fn cautions(&self) -> Vec<String> {
        let about_times = if self.has_times { self.about_times() } else { Vec::new() };
        [about_times, self.about_the_run(), self.about_algorithms(), self.notes()].concat()
    }

    fn algorithms(&self) -> Vec<&AlgorithmInfo> {
        let names: HashSet<&str> = self.rows.iter().map(|row| &*row.algorithm).collect();
        self.run.manifest.algorithms.iter().filter(|info| names.contains(&*info.name)).collect()
    }

    fn about_times(&self) -> Vec<String> {
        let (manifest, mut cautions) = (&self.run.manifest, Vec::new());
        let mut warn = |text: &str| cautions.push(text.into());
        if manifest.machines().any(|machine| !machine.optimised) {
            warn(
                "This was measured by a debug build, so its times mean little. Build with --release.",
            );
        }
        let timed = self.rows.iter().filter(|row| row.time().is_some()).count();
        for (flag, cells) in Flags::new(self.run).counts(&self.rows) {
            let share = format!("{} of {}", whole(cells as u64), plural(timed, "timed cell"));
            warn(&format!("{}: in {share}, {}.", flag.name(), flag.meaning()));
        }
        let cpus = BTreeSet::from_iter(self.rows.iter().map(|row| &*row.cpu));
        if cpus.len() > 1 {
            warn(&format!(
                "The cases ran on different CPUs ({}). Ratios within a case hold. \
                 Plots that mix CPUs say so, and no time is fitted across them.",
                Vec::from_iter(cpus).join("; ")
            ));
        }
        if manifest.only_counts() {
            warn("Every algorithm was timed on counting, and checked by count alone.");
        }
        if manifest.is_cold() {
            warn("Every search took its text from memory, and not from the cache.");
            if self.algorithms().iter().any(|info| info.prepares == Prepares::Text) {
                warn(
                    "An index that takes batches was cold only at the start of each; `batch=0` makes every query cold.",
                );
            }
        }
        cautions
    }

    fn about_the_run(&self) -> Vec<String> {
        let (run, manifest) = (self.run, &self.run.manifest);
        let mut cautions = run.notes.clone();
        if let Some(missing) = run.missing_shards() {
            cautions
                .push(format!("This is only part of the experiment. Missing shards: {missing}."));
        }
        if run.rows_missing() > 0 {
            let rows = plural(run.rows_missing(), "row");
            cautions.push(format!(
                "The run is unfinished: it lacks {rows}. Complete it with --resume."
            ));
        }
        let build = |own: &Machine| {
            [&own.version, &own.commit, &own.compiler, &own.flags].map(String::clone)
        };
        if manifest.machines().any(|other| build(other) != build(&manifest.machine)) {
            cautions.push("The cases were measured by different builds of the tool.".into());
        }
        if let seeds @ 2.. = manifest.seeds() {
            cautions.push(format!(
                "Times are medians over {seeds} or more draws of each case. Counts are of the first draw."
            ));
        }
        cautions
    }

    fn about_algorithms(&self) -> Vec<String> {
        let (algorithms, mut cautions) = (self.algorithms(), Vec::new());
        let mut warn = |applies: &dyn Fn(&AlgorithmInfo) -> bool, text: &str| {
            let concerned = algorithms.iter().filter(|info| applies(info));
            let names = listed(concerned.map(|info| &info.name), MAX_NAMED);
            if !names.is_empty() {
                cautions.push(format!("{text}: {names}."));
            }
        };
        let is_timed = |info: &AlgorithmInfo, timing: Timing| {
            let mut own = self.rows.iter().filter(|row| row.algorithm == info.name);
            self.has_times && own.any(|row| row.get(TIMING) == timing.name())
        };
        warn(
            &|info| !info.exact,
            "These do not claim to be exact, and may be wrong on other inputs",
        );
        warn(
            &|info| info.restarted && self.has_times,
            "Peers that find only a first match are restarted after each match, \
             which is slow where matches are dense",
        );
        warn(
            &|info| info.plugin && !self.run.manifest.only_counts(),
            "These are checked by count alone, and do not pay for reporting positions; \
             with `answer: Count` nobody does",
        );
        warn(
            &|info| is_timed(info, Timing::WholeProcess),
            "These are timed as whole processes, with their start and their input, and are ranked apart",
        );
        warn(
            &|info| is_timed(info, Timing::Own),
            "These programs report their own times, which are not checked",
        );
        cautions
    }

    /// The stored notes. Each is about the hardware counters, about a family or an algorithm that it
    /// starts with, or else about the times.
    fn notes(&self) -> Vec<String> {
        let concerns = |note: &&String| {
            let is_about = |row: &Row| {
                [&row.family, &row.algorithm]
                    .iter()
                    .any(|name| note.starts_with(&format!("{name}: ")))
            };
            if note.starts_with(NO_COUNTERS) {
                self.has_hardware_counters
            } else if self.run.rows.iter().any(is_about) {
                self.rows.iter().any(|row| is_about(row))
            } else {
                self.has_times
            }
        };
        self.run.manifest.notes.iter().filter(concerns).cloned().collect()
    }
}
