use std::io::Write;
use std::path::PathBuf;

use anyhow::ensure;

use super::Exit;
use super::io::say;
use super::runs::warn_if_unlike;
use crate::lab::report::table::diff::Comparison;
use crate::lab::report::units::{plural, ratio_lines, whole};
use crate::lab::results::ratio::Margin;
use crate::lab::results::{Row, Run};

/// Show the cells that changed beyond noise between two runs; exit 1 on a regression
#[derive(clap::Args)]
#[command(after_help = "Example:\n  needlework diff reports/quick/earlier/1 reports/quick")]
pub struct Args {
    old: PathBuf,
    new: PathBuf,
    /// Times within this count as equal
    #[arg(long, visible_alias = "threshold", value_name = "PERCENT", default_value_t)]
    margin: Margin,
    /// Compare the shared cells only. Otherwise a cell that is missing is a regression
    #[arg(long)]
    partial: bool,
}

pub fn run(args: Args, out: &mut impl Write) -> anyhow::Result<Exit> {
    let (old, new) = (Run::load(&args.old)?, Run::load(&args.new)?);
    old.notes.iter().chain(&new.notes).for_each(say);
    let Comparison { table, changes, has_regressed, shared, undecided, overall } =
        Comparison::new(&old, &new, args.margin);
    let both = format!("{} and {}", args.old.display(), args.new.display());
    let is_named_alike = old.manifest.has_both_answers() == new.manifest.has_both_answers();
    let cause = if is_named_alike {
        ""
    } else {
        "; one has both answers, which are then part of its cases' names"
    };
    ensure!(shared > 0, "{both} have no case and algorithm in common{cause}");

    warn_if_unlike(&old, &new);
    if old.rows.iter().chain(&new.rows).any(Row::is_from_one_process) {
        say(
            "warning: some cells have all their samples from one process, so their intervals are too narrow",
        );
    }
    if old.manifest.inputs() != new.manifest.inputs() {
        say("note: counts are not compared");
    }
    let (gone, added) = (old.rows.len() - shared, new.rows.len() - shared);
    if gone + added > 0 {
        let gone = plural(gone, "cell");
        say(format!("warning: not compared are {gone} of the old run and {added} of the new"));
    }
    if undecided > 0 {
        let cells = plural(undecided, "cell");
        say(format!(
            "warning: {cells} could not be judged, and may be slower or faster; `precision` or a quieter machine narrows the intervals"
        ));
    }
    if !table.lines.is_empty() {
        write!(out, "{}", table.to_text())?;
    }
    let (changes, judged) = (plural(changes, "change"), plural(shared - undecided, "cell"));
    let [shared, undecided] = [shared, undecided].map(|count| whole(count as u64));
    writeln!(
        out,
        "{changes} beyond noise in {judged} judged, of {shared} shared; {undecided} undecided"
    )?;
    for (answer, ratio) in overall {
        write!(out, "{}", ratio_lines(&answer, ratio, args.margin))?;
    }
    let lacks_cells = !args.partial && gone + old.rows_missing() + new.rows_missing() > 0;
    if lacks_cells {
        say(
            "error: a run is unfinished, or the new one lacks cells of the old; --partial allows it",
        );
    }
    Ok(Exit::faulty_if(has_regressed || lacks_cells))
}
