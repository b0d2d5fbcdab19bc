use std::io::{IsTerminal, Write};
use std::path::{Path, PathBuf};
use std::sync::atomic::Ordering::Relaxed;
use std::time::{Duration, Instant};

use anyhow::{Context, anyhow, ensure};
use clap::builder::RangedU64ValueParser;

use super::Exit;
use super::io::{progress_bar, say};
use super::rivals::Rivals;
use crate::lab::competitor::Entry;
use crate::lab::experiment::replay;
use crate::lab::formats::{judge, write_file};
use crate::lab::registry::Registry;
use crate::lab::report::units::whole;
use crate::lab::study::Count;
use crate::lab::study::check::fuzz::{self, Effort};
use crate::lab::study::hunt::{Limit, MAX_M, Objective, Settings, Worst, hunt};
use crate::lab::task::{self, Task};

const TASKS: [&str; 4] = ["find", "snake", "mismatches", "edits"];

/// Search for the input that costs an algorithm most per text symbol, or for a wrong answer
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  needlework hunt -a boyer-moore -m 32 --seconds 8 --out worst
  needlework run worst/replay.ron
  needlework hunt -a kmp --task snake -m 20 --out worst
  needlework hunt -a pigeonhole -m 32 --errors 3 --out worst
  needlework hunt --plugin mine.c -a mine --by wrong --out failure")]
pub struct Args {
    #[arg(short, long)]
    algorithm: String,
    /// The pattern's length, up to 1024, which counts points on a snake. With --by wrong it is the longest to try [default there: 1024]
    #[arg(short, long, value_parser = RangedU64ValueParser::<usize>::new().range(1..=MAX_M as u64))]
    m: Option<usize>,
    /// The problem [default: the first of these that the algorithm solves]
    #[arg(long, value_parser = TASKS)]
    task: Option<String>,
    /// The most mismatches or edits in a match. --by wrong tries many [default: 1]
    #[arg(long, value_name = "K")]
    errors: Option<usize>,
    /// How long to search [default: 8, or 60 with --by wrong]
    #[arg(long, value_name = "S", value_parser = seconds)]
    seconds: Option<Duration>,
    /// Take this many steps instead, which makes a hunt by counts repeatable
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..))]
    steps: Option<u64>,
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
    /// What to maximise, or `wrong` to look for a wrong answer [default: the count that its bound limits; time for plugins and peers]
    #[arg(long, value_name = "MEASURE")]
    by: Option<Goal>,
    /// The size of the alphabet, or on a snake the number of lengths. --by wrong tries many
    #[arg(long, default_value_t = 2, value_parser = clap::value_parser!(u8).range(2..=26))]
    letters: u8,
    /// Where to write pattern.bin, text.bin and replay.ron, or for a snake input.txt
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    #[command(flatten)]
    rivals: Rivals,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Goal {
    Comparisons,
    Reads,
    Time,
    Wrong,
}

fn seconds(text: &str) -> Result<Duration, &'static str> {
    let seconds = text.parse().ok().filter(|&seconds: &f64| seconds > 0.0 && seconds <= 1e7);
    seconds
        .map(Duration::from_secs_f64)
        .ok_or("it must be a number of seconds, more than 0 and at most 10,000,000")
}

pub fn run(args: Args, registry: Registry, out: &mut impl Write) -> anyhow::Result<Exit> {
    let entry = args
        .rivals
        .add_to(registry, args.task.as_deref().or(Some("find")))?
        .get(&args.algorithm)?;
    entry.why_unusable().map_or(Ok(()), |cause| Err(anyhow!("{}: {cause}", entry.name)))?;
    let is_wanted = |task: &&Task| match &args.task {
        Some(name) => task.name == name,
        None => TASKS.contains(&task.name) && entry.takes(task),
    };
    let task = task::all().find(is_wanted).unwrap_or(&task::find::BYTES);
    ensure!(task.model.is_some() || args.errors.is_none(), "--errors is for mismatches and edits");
    let shortest = task.shortest_pattern;
    ensure!(
        args.m.is_none_or(|m| m >= shortest),
        "-m must be at least {shortest} for {}",
        task.label
    );
    let measure = match args.by {
        None => None,
        Some(Goal::Comparisons) => Some(Objective::Count(Count::Comparisons)),
        Some(Goal::Reads) => Some(Objective::Count(Count::Reads)),
        Some(Goal::Time) => Some(Objective::Time),
        Some(Goal::Wrong) => return find_fault(&entry, task, &args, out),
    };
    let m = args.m.context("give the pattern's length with -m")?;
    let errors = args.errors.unwrap_or(task.model.is_some().into());
    ensure!(errors < m, "--errors must be less than -m");
    make_folder(&args.out)?;
    let seconds = args.seconds.unwrap_or(Duration::from_secs(8));
    let limit = args.steps.map_or(Limit::Time(seconds), Limit::Steps);
    let settings =
        Settings { task, m, errors, letters: args.letters, seed: args.seed, measure, limit };

    let bar = progress_bar(args.steps.unwrap_or(seconds.as_millis() as u64));
    let started = Instant::now();
    let (mut logged, is_terminal) = (0.0, std::io::stderr().is_terminal());
    let worst = hunt(&entry, &settings, |steps, best| {
        bar.set_position(if args.steps.is_some() {
            steps
        } else {
            started.elapsed().as_millis() as u64
        });
        bar.set_message(format!("step {steps}: {best:.3} per symbol"));
        if !is_terminal && best > 1.05 * logged {
            say(bar.message());
            logged = best;
        }
    })?;
    drop(bar);

    let saved = save(&entry, &worst, &args.out)?;
    describe(&entry, &worst, out)?;
    writeln!(out, "search: --seed {} --steps {}\n{saved}", args.seed, worst.steps.max(1))?;
    let is_wrong = worst.fault.is_some_and(|fault| !fault.is_excused(&entry));
    Ok(Exit::faulty_if(worst.score.is_err() || is_wrong))
}

fn make_folder(dir: &Path) -> anyhow::Result<()> {
    std::fs::create_dir_all(dir).with_context(|| format!("cannot write to {}", dir.display()))
}

fn find_fault(
    entry: &Entry,
    task: &'static Task,
    args: &Args,
    out: &mut impl Write,
) -> anyhow::Result<Exit> {
    make_folder(&args.out)?;
    let settings = fuzz::Settings { task, m: args.m.unwrap_or(MAX_M), seed: args.seed };
    let (seconds, effort) = (args.seconds.unwrap_or(Duration::from_secs(60)), Effort::default());
    let (bar, started) =
        (progress_bar(args.steps.unwrap_or(seconds.as_millis() as u64)), Instant::now());
    let goes_on = |round: u64| {
        let done = if args.steps.is_some() { round } else { started.elapsed().as_millis() as u64 };
        bar.set_position(done);
        round == 0 || Some(done) < bar.length()
    };
    let fault = fuzz::find_fault(entry, &settings, &effort, &goes_on)?;
    drop(bar);
    let searched = format!("{} symbols of text", whole(effort.symbols.load(Relaxed)));
    match &fault {
        None => writeln!(out, "{}: no wrong answer on {searched}", entry.name)?,
        Some(fault) => {
            writeln!(out, "{}: {fault}", entry.name)?;
            super::check::save(fault, &args.out, out)?;
        }
    }
    writeln!(out, "search: --seed {} --steps {}", args.seed, effort.rounds.load(Relaxed))?;
    Ok(Exit::faulty_if(fault.is_some()))
}

/// Saves the worst input, and returns a line that says where it is.
fn save(entry: &Entry, worst: &Worst, dir: &Path) -> anyhow::Result<String> {
    let n = worst.input.final_n();
    if worst.input.is_snake() {
        let ([snake, pattern], mut input) = (worst.input.shapes(n), Vec::new());
        judge::write_snake(&snake, &pattern, &mut input)?;
        write_file(&dir.join("input.txt"), input)?;
        return Ok(format!("saved: {}", dir.join("input.txt").display()));
    }
    let title = format!("The worst input found for {}", entry.name);
    let mut workload = String::from(r#"family: Given(text: "text.bin", pattern: "pattern.bin")"#);
    if let Some(model) = &worst.input.task.model {
        workload += &format!(", model: {}, errors: [{}]", model.name, worst.input.errors);
    }
    let replay =
        replay::experiment(&title, "seed: 0,", std::slice::from_ref(&entry.name), &workload);
    write_file(&dir.join("pattern.bin"), &worst.input.pattern)?;
    write_file(&dir.join("text.bin"), worst.input.text(n))?;
    let hint = if entry.is_from_command_line() {
        "// Give `needlework run` the same --plugin or --program as the hunt.\n"
    } else {
        ""
    };
    write_file(&dir.join("replay.ron"), hint.to_owned() + &replay)?;
    let with = if entry.is_from_command_line() { ", with --plugin or --program again" } else { "" };
    Ok(format!("replay: {}{with}", dir.join("replay.ron").display()))
}

fn describe(entry: &Entry, worst: &Worst, out: &mut impl Write) -> std::io::Result<()> {
    writeln!(out, "worst input: {}", worst.input)?;
    let unit = worst.measure.unit();
    match &worst.score {
        Ok(score) => writeln!(out, "found: {score:.3} {unit} per symbol")?,
        Err(failure) => writeln!(out, "found: the algorithm {failure}")?,
    }
    if let Some(fault) = &worst.fault {
        writeln!(out, "on this input, {fault}")?;
    }
    if let Some(bound) = entry.about.bound {
        let (n, m) = (worst.input.final_n() as u64, worst.input.m() as u64);
        // A snake is searched in two directions, for the pattern less its ends.
        let (passes, m, note) = match worst.input.is_snake() {
            true => (2, (m - 3).max(1), " in each direction"),
            false => (1, m, ""),
        };
        writeln!(
            out,
            "declared bound: {} {}{note}, or {:.3} per symbol",
            bound.formula,
            bound.unit(),
            (passes * bound.limit(n, m, worst.input.errors as u64)) as f64 / n as f64
        )?;
    }
    worst.best_family.iter().try_for_each(|(family, score)| {
        writeln!(out, "best built-in family: {family}, {score:.3} {unit} per symbol")
    })
}
