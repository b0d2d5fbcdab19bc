//! Whole programs in any language, started once for each pattern. They give only a count.

mod child;

use std::fs::File;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::{Arc, OnceLock};

use anyhow::{Context, Result, bail, ensure};

pub use self::child::{Leftovers, report_leftovers_to};
use super::outcome::Outcome;
use super::{
    Abilities, Checksum, Competitor, Entry, Finding, Foreign, Job, Meter, Origin, Phase, Repeats,
    Sink, Unmetered, agreed_checksum,
};
use crate::lab::formats::excerpt;
use crate::lab::results::Status;
use crate::lab::task::{self, Input, Task, save_files};
use crate::matcher::{About, Unsupported};

pub const TIMES_ITSELF_SOMETIMES: &str = "prints `time_ns` only sometimes";

/// `argument` is `NAME=COMMAND`. With a `task`, the program takes only that one's inputs.
pub fn entry(argument: &str, task: Option<&str>) -> Result<Entry> {
    let (name, command) = argument.split_once('=').context("write it as NAME=COMMAND")?;
    let name = name.trim();
    super::check_name(name)?;
    let words = shlex::split(command).context("its command has a quote that is not closed")?;
    ensure!(!words.is_empty(), "its command is empty");
    require_executable(words[0].as_ref())?;
    let mut arguments = vec![format!("--program={argument}").into()];
    arguments.extend(task.map(|task| format!("--task={task}").into()));
    let foreign = Foreign {
        arguments,
        files: words.iter().map(PathBuf::from).filter(|path| path.is_file()).collect(),
        command: Some(command.trim().into()),
        ..Foreign::default()
    };
    let program = Program { words, task: task.map(String::from), times_itself: OnceLock::new() };
    let about = About::new("program").family("program").source("a whole program").uncounted();
    Ok(Entry {
        name: name.into(),
        abilities: Abilities { positions: false, in_order: false, in_process: false, heap: false },
        origin: Origin::CommandLine(foreign),
        ..Entry::new(about, "program", vec![Arc::new(program)])
    })
}

struct Program {
    words: Vec<String>,
    task: Option<String>,
    /// Whether it printed `time_ns` the first time that it was timed.
    times_itself: OnceLock<bool>,
}

impl Program {
    /// Passes each pattern's count to `counted`, and the program's own time if it gave one.
    fn run_all(
        &self,
        input: &dyn Input,
        meter: &mut dyn Meter,
        on_search: &mut dyn FnMut(),
        counted: &mut dyn FnMut(i64, Option<f64>) -> Result<()>,
    ) -> Result<()> {
        let folder = child::Scratch::new()?;
        let mut files = input.files();
        // A model's slack is its last file, but a program gets it as an argument.
        let has_slack = task::all().any(|own| self.takes(own) && own.slack_axis().is_some());
        let slack = files.pop_if(|_| has_slack).map(|_| input.slack().to_string());
        let files = save_files(files, folder.path())?;
        // Words are saved as the text's file and then one file for each pattern. Any other input is one
        // file in the judge format for each pattern, which goes to standard input.
        let all_are =
            |wanted: &str| files.iter().all(|path| path.extension() == Some(wanted.as_ref()));
        let (text, patterns) = match &files[..] {
            [text, patterns @ ..] if all_are("bin") => (Some(text), patterns),
            patterns if all_are("in") => (None, patterns),
            _ => bail!(Unsupported::new("a program takes one text, or one open snake")),
        };
        for file in patterns {
            let mut command = Command::new(&self.words[0]);
            command.args(&self.words[1..]);
            match text {
                Some(text) => command.args([file, text]).stdin(Stdio::null()),
                None => command.stdin(File::open(file)?),
            };
            command.args(&slack);
            on_search();
            let (output, process_ns) = child::run(command, &folder, meter)?;
            let (count, own_ns) = read_output(&output)?;
            match own_ns {
                Some(own_ns) => meter.add_ns(Phase::Search, own_ns - process_ns),
                None => meter.times_a_process(),
            }
            counted(count, own_ns)?;
        }
        Ok(())
    }
}

/// Parses a program's output into its count and, if it printed one, its own time in nanoseconds.
fn read_output(output: &str) -> Result<(i64, Option<f64>)> {
    let (mut count, mut own_ns) = (None, None);
    let lines = output.trim_start_matches('\u{FEFF}').lines().map(str::trim);
    for line in lines.filter(|line| !line.is_empty()) {
        let is_understood = match line.strip_prefix("time_ns:") {
            Some(time) => {
                let time = time.trim().parse().ok().filter(|ns| (0.0..1e18).contains(ns));
                time.is_some_and(|ns| own_ns.replace(ns).is_none())
            }
            None => line.parse().is_ok_and(|number| count.replace(number).is_none()),
        };
        let rule = "one whole number alone on a line, and at most one line `time_ns: N`";
        ensure!(
            is_understood,
            wrong(&format!("prints {}, but may print only {rule}", excerpt(line)))
        );
    }
    Ok((count.ok_or(wrong("prints no count"))?, own_ns))
}

fn wrong(fault: &str) -> Outcome {
    Outcome::new(Status::Wrong, fault)
}

fn is_executable(path: &Path) -> bool {
    #[cfg(unix)]
    return path.is_file() && rustix::fs::access(path, rustix::fs::Access::EXEC_OK).is_ok();
    #[cfg(not(unix))]
    return path.is_file() || path.with_extension("exe").is_file();
}

fn require_executable(program: &Path) -> Result<()> {
    let is_bare = program.components().count() == 1;
    let folders = std::env::var_os("PATH").filter(|_| is_bare).unwrap_or_default();
    let is_on_path = std::env::split_paths(&folders)
        .any(|folder| folder != Path::new("") && is_executable(&folder.join(program)));
    let shown = program.display();
    match (is_bare, program.exists()) {
        _ if is_on_path || !is_bare && is_executable(program) => Ok(()),
        (true, true) => bail!("cannot start `{shown}`: it is not on the PATH; write ./{shown}"),
        (false, true) => bail!("cannot start `{shown}`: it is not executable"),
        (_, false) => bail!("cannot start `{shown}`: no such program"),
    }
}

impl Competitor for Program {
    fn takes(&self, task: &Task) -> bool {
        // Nothing in its input tells a program of a model, so it must be named.
        task.takes_programs
            && self.task.as_ref().map_or(task.model.is_none(), |own| own == task.name)
    }

    fn answer(
        &self,
        input: &dyn Input,
        _: Job,
        on_search: &mut dyn FnMut(),
        found: Sink,
    ) -> Result<()> {
        self.run_all(input, &mut Unmetered, on_search, &mut |count, _| {
            let _ = found(Finding::Count(count));
            Ok(())
        })
    }

    fn repeat(
        &self,
        input: &dyn Input,
        _: Job,
        repeats: Repeats,
        meter: &mut dyn Meter,
    ) -> Result<Option<Checksum>> {
        agreed_checksum(repeats.search, |checksum| {
            self.run_all(input, meter, &mut || (), &mut |count, own_ns| {
                let did_at_first = *self.times_itself.get_or_init(|| own_ns.is_some());
                ensure!(own_ns.is_some() == did_at_first, wrong(TIMES_ITSELF_SOMETIMES));
                checksum.add_count(count);
                Ok(())
            })
        })
    }
}
