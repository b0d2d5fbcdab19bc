//! From an experiment file to stored rows.
//!
//! [`file`] reads the workloads, and [`plan`] makes cases of them. The [`pipeline`] gives each case's
//! [`case_run`] its turns, in which it sends requests to [`workers`], which [`service`] answers. Each
//! algorithm's [`cell`] becomes a row, and the rows go to the run's folder.

pub mod bundled;
mod case_run;
mod cell;
mod disturbed;
mod examination;
mod file;
mod machine;
mod pipeline;
mod plan;
mod plugins;
pub mod repeat;
pub mod replay;
pub mod service;
mod shards;
mod syntax;
mod workers;
mod workload;

use std::collections::HashSet;

use anyhow::{bail, ensure};

pub use self::file::Experiment;
pub use self::plan::Plan;
pub use self::plugins::entry_of_plugin;
pub use self::shards::Shard;
pub use self::workload::Workload;
use crate::lab::measure::calm::Calm;
use crate::lab::measure::other_work::Ticks;
use crate::lab::results::{Folder, Row, Run};

/// Loads the run in `folder` to continue it, and fails unless it is of the same experiment. With
/// `repeat_disturbed`, the rows that a busy machine spoiled are dropped, to be measured again.
pub fn resume(plan: &Plan, folder: &Folder, repeat_disturbed: bool) -> anyhow::Result<Run> {
    let mut run = Run::load(folder.path())?;
    let (stored, wanted, dir) = (&run.manifest, &plan.manifest, folder.path().display());
    if let Some(difference) = stored.difference(wanted) {
        bail!(
            "{dir}: these have changed since this run: {difference}. Leave out --resume to start anew"
        );
    }
    ensure!(
        (&stored.shards, stored.shard_count) == (&wanted.shards, wanted.shard_count),
        "{dir}: it holds another share of the experiment: shard {:?} of {}",
        stored.shards,
        stored.shard_count
    );
    if repeat_disturbed {
        let count = run.forget_disturbed();
        run.notes.push(format!("disturbed cells to measure again: {count}"));
    }
    if run.rows_missing() > 0 {
        run.add_columns_of(&Run::empty(wanted.clone()));
        if let Some(copy) = folder.reopen(&run)? {
            run.notes
                .push(format!("results.csv is rewritten; as it was, it is {}", copy.display()));
        }
        run.manifest.add_machine(&wanted.machine);
        folder.write_manifest(&run.manifest)?;
    }
    Ok(run)
}

/// Measures the rows that `run` lacks, and stores each case's rows as soon as that case ends.
/// `progress` is called with the current case's name, and an estimate of the share of the work that is
/// done. With `repeat_disturbed`, samples wait for the machine to be as calm as in the stored rows.
pub fn complete(
    plan: &Plan,
    folder: &Folder,
    run: &mut Run,
    repeat_disturbed: bool,
    mut progress: impl FnMut(&str, f64),
) -> anyhow::Result<()> {
    let cells = run.rows_missing();
    if cells == 0 {
        return Ok(());
    }
    let stored: HashSet<(&str, &str)> = run.rows.iter().map(Row::key).collect();
    let mut work = plan.own_cases();
    for (_, case, entries) in &mut work {
        entries.retain(|entry| !stored.contains(&(&case.id(), &entry.name)));
    }
    work.retain(|(.., entries)| !entries.is_empty());
    let ticks = Ticks::now();
    let mut calm = Calm::survey(plan.experiment.sample_time(), cells);
    let cpu = &plan.manifest.machine.cpu;
    if repeat_disturbed {
        calm.insist_on(run.usual_calm(cpu).branches_ns);
    }
    let mut measured = Vec::new();
    pipeline::measure(
        plan,
        &work,
        &run.rows,
        &mut calm,
        &mut progress,
        &mut |number, case_run| {
            let (mut rows, seeds) = (case_run.rows(), case_run.cells.iter().map(|cell| cell.seed));
            replay::save_faults(plan, number, case_run.case, seeds.zip(&mut rows), folder.path())?;
            folder.append(&run.columns, &rows)?;
            measured.extend(rows);
            Ok(())
        },
    )?;
    run.rows.extend(measured);
    let by_programs = ticks.zip(Ticks::now()).and_then(|(start, end)| start.caution(end));
    let by_loop = run.usual_calm(cpu).branches_ns.and_then(|usual| calm.caution(usual));
    if let Some(caution) = by_programs.or(by_loop) {
        run.manifest.notes.push(caution);
        folder.write_manifest(&run.manifest)?;
    }
    Ok(())
}
