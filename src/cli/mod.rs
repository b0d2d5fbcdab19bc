//! The command line, with one file for each command.

mod analyse;
mod check;
mod compare;
mod diff;
mod experiments;
mod find;
mod generate;
mod help;
mod hunt;
mod inspect;
mod io;
mod list;
mod parallel;
mod plot;
mod progress;
mod queue;
mod report;
mod rivals;
mod run;
mod runs;
mod shape_input;
mod shapes;
mod snake;
mod table;
mod trace;
mod worker;

use std::collections::HashSet;
use std::io::{ErrorKind, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use clap::builder::PossibleValuesParser;
use clap::{CommandFactory, FromArgMatches, Parser, Subcommand};

use crate::lab::competitor::Entry;
use crate::lab::measure::limits;
use crate::lab::names::values::split_list;
use crate::lab::registry::Registry;
use crate::lab::task;
use crate::matcher::Unsupported;

/// String-matching research: check, count, time and plot matchers, on words and on snakes.
#[derive(Parser)]
#[command(
    name = "needlework",
    version,
    after_help = "\
Examples:
  needlework run quick
  needlework find --count GATTACA genome.txt
  needlework snake outlines.wkt --pattern 'R1 U0.5'
  needlework hunt -a horspool -m 32 --out worst

Exit: 0 done; 1 a wrong or crashed algorithm, or a regression; 2 bad input; 3 pattern declined."
)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    Run(run::Args),
    Report(report::Args),
    Plot(Box<plot::Args>),
    Table(table::Args),
    Compare(compare::Args),
    Diff(diff::Args),
    List(list::Args),
    Experiments(experiments::Args),
    Find(find::Args),
    Snake(snake::Args),
    Shapes(shapes::Args),
    Queue(queue::Args),
    Generate(generate::Args),
    Inspect(inspect::Args),
    Check(check::Args),
    #[command(alias = "analyze")]
    Analyse(analyse::Args),
    Hunt(hunt::Args),
    Trace(trace::Args),
    /// Print a completion script for a shell
    #[command(after_help = "Example:\n  needlework completions bash > needlework.bash")]
    Completions {
        shell: clap_complete::Shell,
    },
    #[command(hide = true)]
    Worker(worker::Args),
}

/// How a command that did its work ends.
enum Exit {
    Fine,
    /// An exact algorithm was wrong or crashed, or there is a regression.
    Faulty,
}

impl Exit {
    fn faulty_if(faulty: bool) -> Self {
        if faulty { Self::Faulty } else { Self::Fine }
    }
}

/// The tasks that `--task` can name.
fn task_names() -> PossibleValuesParser {
    let mut names = Vec::from_iter(task::all().map(|task| task.name));
    names.dedup();
    PossibleValuesParser::new(names)
}

/// Splits lists such as `kmp,hash-q(q=4)`.
fn names(lists: &[String]) -> Vec<String> {
    lists.iter().flat_map(|list| split_list(list)).map(String::from).collect()
}

/// The algorithms in such lists, where one name may stand for a range of them.
fn entries(lists: &[String], registry: &Registry) -> anyhow::Result<Vec<Entry>> {
    let each: anyhow::Result<Vec<_>> =
        names(lists).iter().map(|name| registry.get_all(name)).collect();
    let mut seen = HashSet::new();
    Ok(each?.into_iter().flatten().filter(|entry| seen.insert(entry.name.clone())).collect())
}

/// Where one algorithm's files go: in a folder of its own if there are several.
fn folder_for(algorithm: &str, dir: &Path, algorithms: usize) -> PathBuf {
    if algorithms > 1 { dir.join(algorithm.replace(['/', '\\', '.'], "_")) } else { dir.into() }
}

/// Runs the `needlework` command line on the algorithms in `registry`.
///
/// Call it first in your `main`, with the same registry every time: measurements run in worker
/// processes, which are your executable, started again.
pub fn main(registry: Registry) -> ExitCode {
    limits::survive_file_size_limit();
    let parsed = Cli::from_arg_matches(&help::with_groups(Cli::command()).get_matches());
    let Cli { command } = parsed.unwrap_or_else(|error| error.exit());
    // In a worker, running out of memory is a crash of the algorithm, which the runner reports.
    if !matches!(command, Command::Worker(_)) {
        limits::exit_when_out_of_memory();
    }
    let error = match dispatch(command, registry) {
        Ok(Exit::Fine) => return ExitCode::SUCCESS,
        Ok(Exit::Faulty) => return ExitCode::from(1),
        Err(error) => error,
    };
    if error.chain().any(is_broken_pipe) {
        return ExitCode::SUCCESS;
    }
    io::say(format_args!("error: {error:#}"));
    ExitCode::from(if error.is::<Unsupported>() { 3 } else { 2 })
}

fn is_broken_pipe(cause: &(dyn std::error::Error + 'static)) -> bool {
    let cause = match cause.downcast_ref().map(csv::Error::kind) {
        Some(csv::ErrorKind::Io(inner)) => Some(inner),
        _ => cause.downcast_ref::<std::io::Error>(),
    };
    cause.is_some_and(|cause| cause.kind() == ErrorKind::BrokenPipe)
}

fn dispatch(command: Command, registry: Registry) -> anyhow::Result<Exit> {
    let has_verdict = matches!(
        command,
        Command::Run(_)
            | Command::Diff(_)
            | Command::Check(_)
            | Command::Analyse(_)
            | Command::Hunt(_)
    );
    let out = &mut io::Output::new(has_verdict);
    let fine = |()| Exit::Fine;
    let exit = match command {
        Command::Run(args) => run::run(args, registry, out),
        Command::Report(args) => report::run(args, out).map(fine),
        Command::Plot(args) => plot::run(*args).map(fine),
        Command::Table(args) => table::run(args, out).map(fine),
        Command::Compare(args) => compare::run(args, out).map(fine),
        Command::Diff(args) => diff::run(args, out),
        Command::List(args) => list::run(args, &registry, out).map(fine),
        Command::Experiments(args) => experiments::run(args, &registry, out).map(fine),
        Command::Find(args) => find::run(args, &registry, out).map(fine),
        Command::Snake(args) => snake::run(args, &registry, out).map(fine),
        Command::Shapes(args) => shapes::run(args, out).map(fine),
        Command::Queue(args) => queue::run(args, &registry, out).map(fine),
        Command::Generate(args) => generate::run(args, &registry, out).map(fine),
        Command::Inspect(args) => inspect::run(args, out).map(fine),
        Command::Check(args) => check::run(args, registry, out),
        Command::Analyse(args) => analyse::run(args, &registry, out).map(fine),
        Command::Hunt(args) => hunt::run(args, registry, out),
        Command::Trace(args) => trace::run(args, &registry, out).map(fine),
        Command::Worker(args) => worker::run(args, registry).map(fine),
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Cli::command(), "needlework", &mut script);
            Ok(out.write_all(&script).map(fine)?)
        }
    }?;
    out.flush()?;
    Ok(exit)
}
