//! What a reader must know before quoting a number.

use super::units::{listed, plural, whole};
use crate::lab::results::{AlgorithmInfo, Row, Run, TIMING, Timing};

const MAX_NAMED: usize = 20;

pub fn cautions(run: &Run) -> Vec<String> {
    [about_the_run(run), about_algorithms(run), about_cells(run)].concat()
}

fn about_the_run(run: &Run) -> Vec<String> {
    let manifest = &run.manifest;
    let mut cautions = [&run.notes[..], &manifest.notes].concat();
    if manifest.only_counts() {
        cautions.push("Every algorithm was timed on counting, and checked by count alone.".into());
    }
    if manifest.is_cold() {
        cautions.push("Every search took its text from memory, and not from the cache.".into());
    }
    if manifest.machines().any(|machine| !machine.optimised) {
        cautions.push(
            "This was measured by a debug build, so its times mean little. Build with --release."
                .into(),
        );
    }
    let missing = manifest.name_shards(&manifest.missing_shards());
    if !missing.is_empty() {
        cautions.push(format!("This is only part of the experiment. Missing shards: {missing}."));
    }
    if run.rows_missing() > 0 {
        let rows = plural(run.rows_missing(), "row");
        cautions
            .push(format!("The run is unfinished: it lacks {rows}. Complete it with --resume."));
    }
    if run.cpus().len() > 1 {
        let cpus = Vec::from_iter(run.cpus()).join("; ");
        cautions.push(format!(
            "The cases ran on different CPUs ({cpus}). Ratios within a case hold. \
             Plots that mix CPUs say so, and no time is fitted across them."
        ));
    }
    let first = &manifest.machine;
    if manifest.machines().any(|m| m.version != first.version || m.compiler != first.compiler) {
        cautions.push(
            "The cases were measured by different versions of the tool or of the compiler.".into(),
        );
    }
    cautions
}

fn about_algorithms(run: &Run) -> Vec<String> {
    let caution = |applies: &dyn Fn(&AlgorithmInfo) -> bool, text: &str| {
        let concerned = run.manifest.algorithms.iter().filter(|info| applies(info));
        let names: Vec<&str> = concerned.map(|info| info.name.as_str()).collect();
        (!names.is_empty()).then(|| format!("{text}: {}.", listed(&names, MAX_NAMED)))
    };
    let is_timed = |info: &AlgorithmInfo, timing: Timing| {
        let is_so = |row: &Row| row.cells.get(TIMING).is_some_and(|own| own == timing.name());
        run.rows.iter().any(|row| row.algorithm == info.name && is_so(row))
    };
    let cautions = [
        caution(
            &|info| !info.exact,
            "These do not claim to be exact, and may be wrong on other inputs",
        ),
        caution(
            &|info| info.restarted,
            "Peers that find only a first match are restarted after each match, \
             which is slow where matches are dense",
        ),
        caution(
            &|info| info.plugin && !run.manifest.only_counts(),
            "These are checked by count alone, and do not pay for reporting positions; \
             with `answer: Count` nobody does",
        ),
        caution(
            &|info| is_timed(info, Timing::WholeProcess),
            "These are timed as whole processes, with their start and their input, and are ranked apart",
        ),
        caution(
            &|info| is_timed(info, Timing::Own),
            "These programs report their own times, which are not checked",
        ),
    ];
    cautions.into_iter().flatten().collect()
}

fn about_cells(run: &Run) -> Vec<String> {
    let count = |test: fn(&Row) -> bool| run.rows.iter().filter(|row| test(row)).count();
    let timed = plural(count(|row| row.time().is_some()), "timed cell");
    let caution = |flag: &str, cells: usize, text: &str| {
        (cells > 0).then(|| format!("{flag}: in {} of {timed}, {text}.", whole(cells as u64)))
    };
    let cautions = [
        caution(
            "Estimate",
            count(Row::is_estimate),
            "cell_ms left time for only some of the patterns, and the time is scaled up to all",
        ),
        caution(
            "Few samples",
            count(Row::has_few_samples),
            "cell_ms left too little time for an interval",
        ),
        caution("Noisy", count(Row::is_noisy), "the interval reaches more than 5% from the median"),
        caution(
            "Disturbed",
            run.disturbed().len(),
            "a fixed loop ran over 20% slower than when calm, so the machine was busy; \
             --repeat-disturbed measures them again",
        ),
        caution(
            "Learned",
            count(Row::was_learned),
            "the input is small enough for the branch predictor to learn, \
             and a first search takes over 25% longer than shown",
        ),
    ];
    cautions.into_iter().flatten().collect()
}
