use std::io::{IsTerminal, Write};
use std::path::{Path, PathBuf};
use std::sync::atomic::Ordering::Relaxed;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail, ensure};
use clap::builder::RangedU64ValueParser;
use indicatif::ProgressBar;

use super::Exit;
use super::io::say;
use super::progress::progress_bar;
use super::rivals::Rivals;
use crate::lab::competitor::Entry;
use crate::lab::experiment::replay;
use crate::lab::formats::write_file;
use crate::lab::registry::Registry;
use crate::lab::report::units::{ratio_lines, whole};
use crate::lab::results::ratio::Margin;
use crate::lab::study::Count;
use crate::lab::study::check::fuzz::Fuzzer;
use crate::lab::study::hunt::{Hunter, Length, MAX_M, Objective, Terrain, Worst};
use crate::lab::task::{self, Example, Sizes, Task, save_files};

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
    #[arg(long, value_parser = super::task_names())]
    task: Option<String>,
    /// The most mismatches or edits in a match. --by wrong tries many [default: 1]
    #[arg(long, value_name = "K")]
    errors: Option<usize>,
    /// How far a length may be off in a near copy of a snake. --by wrong tries several [default: 1]
    #[arg(long, value_name = "T")]
    tolerance: Option<usize>,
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
    /// The size of the alphabet, on a snake the number of lengths, and in a queue of places to take from. --by wrong tries many
    #[arg(long, default_value_t = 2, value_parser = clap::value_parser!(u8).range(2..=26))]
    letters: u8,
    /// Where to write pattern.bin, text.bin and replay.ron, or for a snake or a queue input.txt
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

pub fn run(args: Args, registry: Registry, out: &mut impl Write) -> Result<Exit> {
    let name = args.task.as_deref();
    let (only, for_programs) = ([args.algorithm.clone()], name.or(Some(task::DEFAULT.name)));
    let entry = args.rivals.add_to(registry, &only, for_programs)?.get(&args.algorithm)?;
    if let Some(cause) = &entry.unusable {
        bail!("{}: {cause}", entry.name);
    }
    let task = entry.tasks(name)?[0];
    let (slack, shortest) = (slack(&args, task)?, task.shortest_pattern);
    let is_long_enough = args.m.is_none_or(|m| m >= shortest);
    ensure!(is_long_enough, "-m must be at least {shortest} for {}", task.label);
    let wanted = match args.by {
        None => None,
        Some(Goal::Comparisons) => Some(Objective::Count(Count::Comparisons)),
        Some(Goal::Reads) => Some(Objective::Count(Count::Reads)),
        Some(Goal::Time) => Some(Objective::Time),
        Some(Goal::Wrong) => return find_fault(&entry, task, &args, out),
    };
    let m = args.m.context("give the pattern's length with -m")?;
    let mut sizes = Sizes::from([("m".into(), m), ("patterns".into(), 1)]);
    sizes.extend(task.slack_axis().map(|axis| (axis.into(), slack)));
    (task.complete)(&mut sizes)?;

    let terrain = Terrain { task, m, slack, letters: args.letters.into() };
    let (budget, mut hunter) = (Budget::start(&args, 8)?, Hunter::new(&entry, terrain));
    let (mut logged, is_terminal) = (0.0, std::io::stderr().is_terminal());
    let worst = hunter.hunt(wanted, args.seed, &mut |steps, best| {
        budget.bar.set_message(format!("step {steps}: {best:.3} per symbol"));
        if !is_terminal && best > 1.05 * logged {
            say(budget.bar.message());
            logged = best;
        }
        budget.allows(steps)
    })?;
    drop(budget);

    let example = terrain.example(&worst.candidate, terrain.n(Length::Final));
    let saved = save(&entry, &example, &args.out)?;
    describe(&entry, task, &worst, hunter.objective.unit(), out)?;
    writeln!(out, "search: --seed {} --steps {}\n{saved}", args.seed, hunter.steps.max(1))?;
    let is_wrong = worst.fault.is_some_and(|fault| !fault.is_excused(&entry));
    Ok(Exit::faulty_if(worst.score.is_err() || is_wrong))
}

/// How far off a match may be. Each option is named after the axis that it sets.
fn slack(args: &Args, task: &Task) -> Result<usize> {
    for (axis, given) in [("errors", args.errors), ("tolerance", args.tolerance)] {
        let applies = task.slack_axis() == Some(axis);
        ensure!(applies || given.is_none(), "the task {} has no --{axis}", task.name);
    }
    Ok(task.slack_axis().map_or(0, |_| args.errors.or(args.tolerance).unwrap_or(1)))
}

/// The steps or the time that a hunt may take, and how much of that it has used.
struct Budget {
    /// Its length is the number of steps, or of milliseconds.
    bar: ProgressBar,
    /// `None` if steps are counted.
    started: Option<Instant>,
}

impl Budget {
    /// Fails at once if the result could not be saved.
    fn start(args: &Args, default_seconds: u64) -> Result<Self> {
        let dir = args.out.display();
        std::fs::create_dir_all(&args.out).with_context(|| format!("cannot write to {dir}"))?;
        let time = args.seconds.unwrap_or(Duration::from_secs(default_seconds));
        let bar = progress_bar(args.steps.unwrap_or(time.as_millis() as u64));
        Ok(Self { bar, started: args.steps.is_none().then(Instant::now) })
    }

    /// Whether there is room for more than these steps. There always is for one.
    fn allows(&self, steps: u64) -> bool {
        let used = self.started.map_or(steps, |started| started.elapsed().as_millis() as u64);
        self.bar.set_position(used);
        steps == 0 || Some(used) < self.bar.length()
    }
}

fn find_fault(entry: &Entry, task: &Task, args: &Args, out: &mut impl Write) -> Result<Exit> {
    let fuzzer = Fuzzer::new(entry, task, args.m.unwrap_or(MAX_M), args.seed)?;
    let budget = Budget::start(args, 60)?;
    let fault = fuzzer.find_fault(&|round| budget.allows(round))?;
    drop(budget);
    let symbols = whole(fuzzer.symbols.load(Relaxed));
    match &fault {
        None => writeln!(out, "{}: no wrong answer on {symbols} symbols of text", entry.name)?,
        Some(fault) => {
            writeln!(out, "{}: {fault}", entry.name)?;
            super::check::save(fault, &args.out, out)?;
        }
    }
    writeln!(out, "search: --seed {} --steps {}", args.seed, fuzzer.rounds.load(Relaxed))?;
    Ok(Exit::faulty_if(fault.is_some()))
}

/// Saves the worst input, and returns a line that says where it is.
fn save(entry: &Entry, example: &Example, dir: &Path) -> Result<String> {
    let (task, files) = (example.task, save_files(example.input().files_to_keep(), dir)?);
    // An experiment can be given only bytes.
    if !task.is_on_bytes() {
        return Ok(format!("saved: {}", files[0].display()));
    }
    let mut workload = String::from(r#"family: Given(text: "text.bin", pattern: "pattern.bin")"#);
    workload.extend(task.model.map(|model| format!(", model: {}", model.name)));
    workload.extend(task.slack_axis().map(|axis| format!(", {axis}: [{}]", example.slack)));
    let title = format!("The worst input found for {}", entry.name);
    let settings =
        if entry.is_index_that_only_counts() { "seed: 0, answer: Count," } else { "seed: 0," };
    let replay = replay::experiment(&title, settings, std::slice::from_ref(&entry.name), &workload);
    let (hint, with) = match entry.is_from_command_line() {
        true => (
            "// Give `needlework run` the same --plugin or --program as the hunt.\n",
            ", with --plugin or --program again",
        ),
        false => ("", ""),
    };
    write_file(&dir.join("replay.ron"), hint.to_owned() + &replay)?;
    Ok(format!("replay: {}{with}", dir.join("replay.ron").display()))
}

fn describe(
    entry: &Entry,
    task: &'static Task,
    worst: &Worst,
    unit: &str,
    out: &mut impl Write,
) -> Result<()> {
    writeln!(out, "worst input: {}", (task.mutations.show)(&worst.candidate))?;
    match &worst.score {
        Ok(score) => writeln!(out, "found: {:.3} {unit} per symbol", score.cost)?,
        Err(failure) => writeln!(out, "found: the algorithm {failure}")?,
    }
    if let Some(fault) = &worst.fault {
        writeln!(out, "on this input, {fault}")?;
    }
    if let Some(bound) = entry.about.bound {
        let allowed = worst.score.as_ref().ok().and_then(|score| score.bound);
        let rate = allowed.map_or(String::new(), |rate| format!(", or {rate:.3} per symbol"));
        // Any other input is first turned into words, which may take several passes.
        let each = if task.is_on_bytes() { "" } else { " in each pass" };
        writeln!(out, "declared bound: {} {}{each}{rate}", bound.formula, bound.unit())?;
    }
    if let Some((family, cost)) = worst.best_family {
        writeln!(out, "best built-in family: {family}, {cost:.3} {unit} per symbol")?;
    }
    if let Some(ratio) = worst.over_family {
        writeln!(out, "the time on the input found, over that on the family's:")?;
        write!(out, "{}", ratio_lines("", ratio, Margin::default()))?;
    }
    Ok(())
}
