use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::io::Write;
use std::path::PathBuf;

use anyhow::{Result, ensure};

use super::io::say;
use crate::lab::names::pair;
use crate::lab::report::cautions::Shown;
use crate::lab::report::query::{Data, Query, Record};
use crate::lab::report::table::Table;
use crate::lab::report::units::{decimal, listed, plural, ratio_lines};
use crate::lab::results::ratio::{Estimate, Margin, Ratio};
use crate::lab::results::{Row, Run, Status};

/// Say whether A is faster than B in stored results, with a 95% interval
#[derive(clap::Args)]
#[command(after_help = "\
It prints A's time over B's for each case, and then for the geometric mean. The verdict is faster or
slower if the interval lies wholly on that side of 1 and the ratio is beyond the margin, equal if it lies
wholly within the margin, and else undecided. A run with both answers has a mean for each.

Examples:
  needlework compare reports/quick z kmp --where family=Staircase
  needlework compare reports/quick auto rivals --best 'rivals=kmp,z' --value search")]
pub struct Args {
    dir: PathBuf,
    a: String,
    b: String,
    /// Keep the cases with this value, glob, list or range
    #[arg(long = "where", value_name = "COLUMN=VALUE", value_parser = pair)]
    conditions: Vec<(String, String)>,
    /// Let A or B be this name, for the fastest of the other matching algorithms on each case
    #[arg(long, value_name = "NAME=GLOB", value_parser = pair)]
    best: Vec<(String, String)>,
    /// The time to compare
    #[arg(long, value_name = "MEASURE", default_value = "total", value_parser = ["total", "search", "prepare"])]
    value: String,
    /// Times within this count as equal
    #[arg(long, value_name = "PERCENT", default_value_t)]
    margin: Margin,
}

pub fn run(args: Args, out: &mut impl Write) -> Result<()> {
    let run = Run::load(&args.dir)?;
    let query = Query { conditions: args.conditions, best: args.best, ..Query::default() };
    let records = query.select(&Data::new(&[("", &run)]))?;
    let time = |row: &Row| if args.value == "total" { row.total() } else { row.phase(&args.value) };
    let time = |row: &Row| time(row).filter(|_| row.status == Status::Ok);
    let [of_a, of_b] = query.sides(&records, [&args.a, &args.b], &time)?;
    let by_case: HashMap<&str, &Record> = of_b.iter().map(|b| (&*b.row.case, b)).collect();

    let mut lines = Table::new("", "", "", &["case", "ratio", "interval", "verdict", "members"]);
    let (mut compared, mut obstacles, mut failed) = (Vec::new(), Vec::new(), BTreeSet::new());
    let mut by_answer: BTreeMap<&str, Vec<Ratio>> = BTreeMap::new();
    for a in &of_a {
        let Some(&b) = by_case.get(&*a.row.case) else { continue };
        failed.extend([a, b].iter().filter(|own| own.has_failed).map(|own| &own.row.algorithm));
        let (case, members) = (&a.row.case, members(&query, [(&args.a, a.row), (&args.b, b.row)]));
        match ratio(a.row, b.row, &time) {
            Ok(ratio) => {
                let interval = format!("{} to {}", decimal(ratio.low), decimal(ratio.high));
                let (value, verdict) = (decimal(ratio.value), ratio.verdict(args.margin).name());
                lines.push_labelled(&[case, &value, &interval, verdict, &members], &[]);
                by_answer.entry(a.row.answer()).or_default().push(ratio);
                compared.extend([a.row, b.row]);
            }
            Err(obstacle) => {
                let verdict = format!("not compared: {obstacle}");
                lines.push_labelled(&[case, "-", "-", &verdict, ""], &[]);
                obstacles.push(obstacle);
            }
        }
    }
    let (both, obstacles_met) = (format!("{} and {}", args.a, args.b), listed(&obstacles, 4));
    ensure!(!lines.lines.is_empty(), "{both} have no case in common");
    ensure!(!compared.is_empty(), "{both} cannot be compared on any case: {obstacles_met}");
    let means = by_answer.iter().filter_map(|(answer, ratios)| {
        Some(ratio_lines(answer, Ratio::mean(ratios)?, args.margin))
    });
    write!(out, "{}{}", lines.body_as_text(), String::from_iter(means))?;

    // This only keeps the output before the messages. A failure to write is reported by the last flush.
    let _ = out.flush();
    if !obstacles.is_empty() {
        let cases = plural(obstacles.len(), "case");
        say(format_args!("warning: the verdict leaves out {cases}: {obstacles_met}"));
    }
    if args.value == "total" && of_a.iter().chain(&of_b).all(|record| record.is_index()) {
        say(
            "note: these times include building the indexes; --value search compares their queries",
        );
    }
    for algorithm in failed {
        say(format_args!("warning: {algorithm} was wrong or crashed in this run"));
    }
    let shown = Shown { run: &run, rows: compared, has_times: true, has_hardware_counters: false };
    shown.cautions().iter().for_each(say);
    Ok(())
}

/// Says which algorithm a name of --best stands for on one case.
fn members(query: &Query, sides: [(&str, &Row); 2]) -> String {
    let groups = sides.iter().filter(|(name, _)| query.best.iter().any(|group| group.0 == *name));
    Vec::from_iter(groups.map(|(name, row)| format!("{name} is {}", row.algorithm))).join(", ")
}

/// The error says why the two times cannot be compared.
fn ratio(a: &Row, b: &Row, time: &dyn Fn(&Row) -> Option<Estimate>) -> Result<Ratio, String> {
    let total = |row: &Row| {
        let status = if row.status == Status::Ok { "not timed" } else { row.status.name() };
        time(row).ok_or(format!("{} is `{status}`", row.algorithm))
    };
    let ratio = Ratio::paired(&total(a)?, &total(b)?);
    let are_alike = a.is_whole_process() == b.is_whole_process();
    are_alike.then_some(ratio).ok_or("only one is timed as a whole process".into())
}
