use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::bail;

use super::io::say;
use crate::lab::report;
use crate::lab::results::merge::merge;
use crate::lab::results::{Folder, Run};

/// The report and `results.csv` have the rest.
const FAULTS_PRINTED: usize = 20;

/// Redraw a report from stored results, merging shards if there are several folders
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  needlework report reports/quick
  needlework report reports/big/shard-* --out reports/big/merged")]
pub struct Args {
    #[arg(value_name = "DIR", required = true)]
    dirs: Vec<PathBuf>,
    /// Where to write [default: the folder itself, or reports/merged for several]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// Merge even if shards are missing or unfinished
    #[arg(long)]
    partial: bool,
}

pub fn run(args: Args, out: &mut impl Write) -> anyhow::Result<()> {
    let run = merge(&args.dirs)?;
    let is_merge = args.dirs.len() > 1;
    if is_merge && !args.partial {
        if let Some(shards) = run.missing_shards() {
            bail!("missing shards: {shards}; give their folders too, or --partial");
        }
        if let Some(shards) = run.unfinished_shards() {
            bail!("unfinished shards: {shards}; complete them with --resume, or give --partial");
        }
    }
    let default_dir = if is_merge { Path::new("reports/merged") } else { &args.dirs[0] };
    let folder = Folder::lock(args.out.as_deref().unwrap_or(default_dir))?;
    if is_merge || !folder.is_at(&args.dirs[0]) {
        say_where(folder.store_copy(&run, &args.dirs)?);
    }
    publish(&run, &folder, out)
}

/// Tells where an earlier run was set aside.
pub fn say_where(earlier: Option<PathBuf>) {
    if let Some(place) = earlier {
        say(format_args!("the earlier run is now in {}", place.display()));
    }
}

/// Writes the report, and prints its rankings and faults.
pub fn publish(run: &Run, folder: &Folder, out: &mut impl Write) -> anyhow::Result<()> {
    let report::Brief { rankings, mut faults, cautions } = report::write(run, folder.path())?;
    let unprinted = faults.lines.len().saturating_sub(FAULTS_PRINTED);
    faults.lines.truncate(FAULTS_PRINTED);
    let tables = rankings.into_iter().chain([faults]);
    for table in tables.filter(|table| !table.lines.is_empty()) {
        writeln!(out, "{}\n{}\n\n{}", table.title, table.caption, table.to_text())?;
    }
    if unprinted > 0 {
        writeln!(out, "The report has {unprinted} more.")?;
    }
    // This only keeps the output before the messages. A failure to write is reported by the last flush.
    let _ = out.flush();
    cautions.iter().for_each(say);
    say(format_args!("report: {}", folder.path().join("index.html").display()));
    Ok(())
}
