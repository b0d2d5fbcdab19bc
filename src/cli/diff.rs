use std::collections::BTreeSet;
use std::io::Write;
use std::path::PathBuf;

use anyhow::ensure;

use super::Exit;
use super::io::say;
use crate::lab::report::table::{Cell, Table};
use crate::lab::report::units::{plural, whole};
use crate::lab::results::diff::{Change, Difference, THRESHOLD_PERCENT, compare};
use crate::lab::results::{Machine, Run, Unit};

/// Show the cells that changed beyond noise between two runs; exit 1 on a regression
#[derive(clap::Args)]
#[command(after_help = "Example:\n  needlework diff reports/quick/earlier/1 reports/quick")]
pub struct Args {
    old: PathBuf,
    new: PathBuf,
    /// The least change in time that counts
    #[arg(long, value_name = "PERCENT", default_value_t = THRESHOLD_PERCENT)]
    threshold: f64,
    /// Compare the shared cells only. Otherwise a cell that is missing is a regression
    #[arg(long)]
    partial: bool,
}

pub fn run(args: Args, out: &mut impl Write) -> anyhow::Result<Exit> {
    ensure!(args.threshold >= 0.0, "--threshold must be at least 0");
    let (old, new) = (Run::load(&args.old)?, Run::load(&args.new)?);
    old.notes.iter().chain(&new.notes).for_each(say);
    let comparison = compare(&old, &new, args.threshold);
    ensure!(
        comparison.shared > 0,
        "{} and {} have no case and algorithm in common",
        args.old.display(),
        args.new.display()
    );

    let machine =
        |m: &Machine| format!("{} ({}, {}, {})", m.host, m.cpu, m.os, m.cpu_features.join(" "));
    let build =
        |m: &Machine| format!("{} {}", m.compiler, if m.optimised { "release" } else { "debug" });
    for (what, describe) in
        [("machines", &machine as &dyn Fn(&Machine) -> String), ("builds", &build)]
    {
        let [before, after] = [&old, &new].map(|run| {
            Vec::from_iter(run.manifest.machines().map(describe).collect::<BTreeSet<_>>())
                .join("; ")
        });
        if before != after {
            say(format_args!(
                "warning: the {what} differ, so times may too: {before} against {after}"
            ));
        }
    }
    let [before, after] = [&old, &new].map(|run| run.manifest.conditions().join(", "));
    if before != after {
        say(format_args!(
            "warning: `answer` or `cache` differs, so the times are of different work: ({before}) against ({after})"
        ));
    }
    if !comparison.same_inputs {
        say(
            "warning: the seeds or the data files differ, so the inputs do, and counts are not compared",
        );
    }
    let gone = old.rows.len() - comparison.shared;
    let added = new.rows.len() - comparison.shared;
    if gone + added > 0 {
        say(format_args!(
            "warning: not compared are {} of the old run and {added} of the new",
            plural(gone, "cell")
        ));
    }

    if comparison.unjudged > 0 {
        let cells = plural(comparison.unjudged, "cell");
        say(format_args!(
            "warning: {cells} moved with the machine's own speed or had too few samples, and could not be judged; run again when it is quiet"
        ));
    }

    let mut table = Table::new("", "", "", &["case", "algorithm", "what", "old", "new", "change"]);
    for difference in &comparison.differences {
        table.push(
            None,
            [difference.row.case.clone(), difference.row.algorithm.clone()]
                .into_iter()
                .chain(describe(difference))
                .map(Cell::text),
        );
    }
    if !table.lines.is_empty() {
        write!(out, "{}", table.to_text())?;
    }
    let changes = plural(table.lines.len(), "change");
    let judged = plural(comparison.shared - comparison.unjudged, "cell");
    writeln!(
        out,
        "{changes} beyond noise in {judged} judged, of {} shared",
        whole(comparison.shared as u64)
    )?;
    let lacks_cells = !args.partial && gone + old.rows_missing() + new.rows_missing() > 0;
    if lacks_cells {
        say(
            "error: a run is unfinished, or the new one lacks cells of the old; --partial allows it",
        );
    }
    let has_regressed = comparison.differences.iter().any(|difference| difference.is_regression);
    Ok(Exit::faulty_if(has_regressed || lacks_cells))
}

fn describe(difference: &Difference) -> [String; 4] {
    let verdict = if difference.is_regression { "regression" } else { "" }.to_owned();
    match difference.change {
        Change::Time(ratio) => {
            let [old, new] = [difference.old, difference.row]
                .map(|row| Unit::Nanoseconds.show(row.time().unwrap_or(0.0)));
            [
                "time".into(),
                old,
                new,
                format!(
                    "{:+.0}% {}",
                    100.0 * (ratio - 1.0),
                    if ratio > 1.0 { "slower: regression" } else { "faster" }
                ),
            ]
        }
        Change::Status(old, new) => ["status".into(), old.to_string(), new.to_string(), verdict],
        Change::Count(column, old, new) => [column.into(), whole(old), whole(new), verdict],
    }
}
