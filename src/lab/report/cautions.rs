//! What a reader must know before quoting a number.

use super::units::{listed, plural, whole};
use crate::lab::results::{
    AlgorithmInfo, CARRIES_WORK_OVER, MISSES_PRECISION, Machine, Prepares, Row, Run, TIMING, Timing,
};

const MAX_NAMED: usize = 20;

pub fn cautions(run: &Run) -> Vec<String> {
    [about_the_run(run), about_algorithms(run), about_cells(run, &Vec::from_iter(&run.rows))]
        .concat()
}

pub fn about_the_run(run: &Run) -> Vec<String> {
    let manifest = &run.manifest;
    let mut cautions = [&run.notes[..], &manifest.notes].concat();
    let mut warn = |text: &str| cautions.push(text.into());
    if manifest.only_counts() {
        warn("Every algorithm was timed on counting, and checked by count alone.");
    }
    if let seeds @ 2.. = manifest.seeds() {
        warn(&format!(
            "Times are medians over {seeds} or more draws of each case. Counts are of the first draw."
        ));
    }
    if manifest.is_cold() {
        warn("Every search took its text from memory, and not from the cache.");
        if manifest.algorithms.iter().any(|info| info.prepares == Prepares::Text) {
            warn(
                "An index that takes batches was cold only at the start of each; `batch=0` makes every query cold.",
            );
        }
    }
    if manifest.machines().any(|machine| !machine.optimised) {
        warn("This was measured by a debug build, so its times mean little. Build with --release.");
    }
    if let Some(missing) = run.missing_shards() {
        warn(&format!("This is only part of the experiment. Missing shards: {missing}."));
    }
    if run.rows_missing() > 0 {
        let rows = plural(run.rows_missing(), "row");
        warn(&format!("The run is unfinished: it lacks {rows}. Complete it with --resume."));
    }
    if run.cpus().len() > 1 {
        let cpus = Vec::from_iter(run.cpus()).join("; ");
        warn(&format!(
            "The cases ran on different CPUs ({cpus}). Ratios within a case hold. \
             Plots that mix CPUs say so, and no time is fitted across them."
        ));
    }
    let first = &manifest.machine;
    let build =
        |own: &Machine| [&own.version, &own.commit, &own.compiler, &own.flags].map(String::clone);
    if manifest.machines().any(|other| build(other) != build(first)) {
        warn("The cases were measured by different builds of the tool.");
    }
    cautions
}

fn about_algorithms(run: &Run) -> Vec<String> {
    let mut cautions = Vec::new();
    let mut warn = |applies: &dyn Fn(&AlgorithmInfo) -> bool, text: &str| {
        let concerned = run.manifest.algorithms.iter().filter(|info| applies(info));
        let names = listed(concerned.map(|info| &info.name), MAX_NAMED);
        if !names.is_empty() {
            cautions.push(format!("{text}: {names}."));
        }
    };
    let is_timed = |info: &AlgorithmInfo, timing: Timing| {
        run.rows.iter().any(|row| row.algorithm == info.name && row.get(TIMING) == timing.name())
    };
    warn(&|info| !info.exact, "These do not claim to be exact, and may be wrong on other inputs");
    warn(
        &|info| info.restarted,
        "Peers that find only a first match are restarted after each match, \
         which is slow where matches are dense",
    );
    warn(
        &|info| info.plugin && !run.manifest.only_counts(),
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

/// About these of the run's rows.
pub fn about_cells(run: &Run, rows: &[&Row]) -> Vec<String> {
    let count = |test: fn(&Row) -> bool| rows.iter().filter(|row| test(row)).count();
    let disturbed = run.disturbed();
    let timed = plural(count(|row| row.time().is_some()), "timed cell");
    let mut cautions = Vec::new();
    let mut warn = |flag: &str, cells: usize, text: &str| {
        if cells > 0 {
            cautions.push(format!("{flag}: in {} of {timed}, {text}.", whole(cells as u64)));
        }
    };
    warn(
        "One process",
        count(Row::is_from_one_process),
        "all samples come from one process, so intervals and verdicts are too sure of themselves",
    );
    warn(
        "First calls",
        count(|row| row.note.contains(CARRIES_WORK_OVER)),
        "a plugin keeps work for its later calls, so only its first pass in each process is timed",
    );
    warn("Imprecise", count(|row| row.note.contains(MISSES_PRECISION)), MISSES_PRECISION);
    warn(
        "Estimate",
        count(Row::is_estimate),
        "cell_ms left time for only some of the patterns, and the time is scaled up to all",
    );
    warn(
        "Few samples",
        count(Row::has_few_samples),
        "there are under six samples, so an interval is rough or missing",
    );
    warn("Noisy", count(Row::is_noisy), "the interval reaches more than 5% from the median");
    warn(
        "Disturbed",
        rows.iter().filter(|row| disturbed.contains_key(&row.key())).count(),
        "a fixed loop ran over 20% slower than when calm, so the machine was busy; \
         --repeat-disturbed measures them again",
    );
    warn(
        "Learned",
        count(Row::was_learned),
        "the input is small enough for the branch predictor to learn, \
         and a first search takes over 25% longer than shown",
    );
    cautions
}
