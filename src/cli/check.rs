use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::ensure;

use super::Exit;
use super::parallel::for_each_in_order;
use super::rivals::Rivals;
use crate::lab::competitor::Entry;
use crate::lab::formats::{one_line, write_file};
use crate::lab::registry::Registry;
use crate::lab::report::units::whole;
use crate::lab::study::check::{CheckError, Passed, Scope, check_in_worker};
use crate::lab::task;

/// Run the conformance suite, and shrink any failure to a smallest input
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  needlework check -a turbo-bm
  needlework check --plugin smart/source/algos --max-m 1024
  needlework check --task snake --program 'mine=python3 snake.py' --out failure")]
pub struct Args {
    /// [default: the plugins and programs if there are any, and else every algorithm]
    #[arg(short, long, value_name = "A,B")]
    algorithm: Vec<String>,
    /// The problem to check [default: all that the algorithm solves; find for a program]
    #[arg(long, value_parser = super::task_names())]
    task: Option<String>,
    /// The longest pattern to try
    #[arg(long, value_name = "M", value_parser = clap::value_parser!(u32).range(1..))]
    max_m: Option<u32>,
    /// Save the smallest failing input and its right answer; with several algorithms, in a folder for each
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    #[command(flatten)]
    rivals: Rivals,
}

pub fn run(args: Args, registry: Registry, out: &mut impl Write) -> anyhow::Result<Exit> {
    let scope = Scope { task: args.task.as_deref(), max_m: args.max_m.map(|m| m as usize) };
    let only = super::names(&args.algorithm);
    let registry = args.rivals.add_to(registry, &only, scope.task.or(Some(task::DEFAULT.name)))?;
    let mut entries = super::entries(&args.algorithm, &registry)?;
    if entries.is_empty() {
        let is_wanted = |entry: &&Entry| match args.rivals.is_empty() {
            true => entry.tasks(scope.task).is_ok(),
            false => entry.is_from_command_line(),
        };
        entries.extend(registry.entries().iter().filter(is_wanted).cloned());
    }
    ensure!(!entries.is_empty(), "there is no algorithm to check");
    let mut faulty = false;
    let check = |entry: &Entry| entry.unusable.is_none().then(|| check_in_worker(entry, scope));
    for_each_in_order(&entries, check, |entry, verdict| {
        let name = &entry.name;
        match verdict.transpose()? {
            None => writeln!(
                out,
                "{name}: not checked, as {}",
                one_line(entry.unusable.as_deref().unwrap_or(""))
            )?,
            Some(Ok(passed)) => writeln!(out, "{name}: {}", describe(passed, entry))?,
            Some(Err(failure)) => {
                let excused = failure.is_excused(entry);
                let excuse = if excused { " (not exact, as it declares)" } else { "" };
                writeln!(out, "{name}{excuse}: {failure}")?;
                faulty |= !excused;
                if let Some(dir) = &args.out {
                    save(&failure, &super::folder_for(name, dir, entries.len()), out)?;
                }
            }
        }
        Ok(out.flush()?)
    })?;
    Ok(Exit::faulty_if(faulty))
}

fn describe(passed: Passed, entry: &Entry) -> String {
    let by_count = if entry.abilities.positions { "" } else { ", by count alone" };
    let [searches, declined] = [passed.searches, passed.declined].map(|count| whole(count as u64));
    let narrow = passed.narrow.map(|narrow| {
        let tried = narrow.lengths.map(|(least, most)| {
            format!(
                ", so it got more patterns of lengths that it takes, from m = {least} to {most}"
            )
        });
        format!("declined {}% of the suite{}", narrow.declined_percent, tried.unwrap_or_default())
    });
    let thinned = passed.was_thinned.then(|| "is slow, and got only a share of the suite".into());
    let remarks =
        Vec::from_iter(narrow.into_iter().chain(thinned).chain(passed.memory.sentences()));
    let but = if remarks.is_empty() { "" } else { ", but it " };
    format!(
        "pass ({searches} searches{by_count}; {declined} declined){but}{}",
        remarks.join(", and ")
    )
}

pub(super) fn save(failure: &CheckError, dir: &Path, out: &mut impl Write) -> anyhow::Result<()> {
    for (name, contents) in &failure.files {
        write_file(&dir.join(name), contents)?;
        writeln!(out, "  saved:    {}", dir.join(name).display())?;
    }
    Ok(())
}
