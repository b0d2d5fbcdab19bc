//! The competitors that are named on the command line.

use std::path::PathBuf;

use anyhow::{Context, Result, bail};

use super::io::say;
use super::parallel::for_each_in_order;
use super::progress::progress_bar;
use crate::lab::competitor::plugin::sources::{self, Source};
use crate::lab::competitor::{Entry, program};
use crate::lab::experiment::try_to_open;
use crate::lab::registry::Registry;

#[derive(clap::Args)]
pub struct Rivals {
    /// Add a C function `search`: a shared library, a .c or .cpp file, or a folder of them
    ///
    /// Files written for SMART run as they are. Sources are compiled with CC or CXX, and CFLAGS
    /// [default: -O3 -march=native]. NAME replaces the file's name, or goes before those in a folder.
    #[arg(long = "plugin", value_name = "[NAME=]PATH")]
    plugins: Vec<PathBuf>,
    /// Add a whole program, started without a shell
    ///
    /// It reads a snake or a queue in the judge format on standard input. For words it gets two
    /// more arguments, the pattern's file and the text's. It prints the count or cost alone on a
    /// line, and may add a line `time_ns: N` with its own timing.
    #[arg(long = "program", value_name = "NAME=COMMAND")]
    programs: Vec<String>,
}

impl Rivals {
    pub fn is_empty(&self) -> bool {
        self.plugins.is_empty() && self.programs.is_empty()
    }

    /// With a `task`, the programs take only that one's inputs.
    pub fn add_to(&self, mut registry: Registry, task: Option<&str>) -> Result<Registry> {
        for argument in &self.programs {
            let added =
                program::entry(argument, task).and_then(|entry| registry.add(opened(entry)?));
            added.with_context(|| format!("--program {argument}"))?;
        }
        let mut all: Vec<Source> = Vec::new();
        for argument in &self.plugins {
            let place = format!("plugin {}", argument.display());
            all.extend(sources::list(argument).context(place)?);
        }
        let (bar, mut failures) = (progress_bar(all.len() as u64), Vec::new());
        bar.set_message("building the plugins");
        let build = |source: &Source| opened(source.build()?);
        for_each_in_order(&all, build, |source, mut entry| {
            bar.inc(1);
            let place = format!("plugin {}", source.path.display());
            if !source.is_required
                && let Err(error) = &entry
            {
                failures.push(format!("{place}: {error:#}"));
                entry = Ok(source.unusable(format!("{error:#}")));
            }
            entry.and_then(|entry| registry.add(entry)).context(place)
        })?;
        drop(bar);
        if !failures.is_empty() && failures.len() == all.len() + self.programs.len() {
            bail!("{}", failures[0]);
        }
        failures.iter().for_each(|failure| say(format_args!("note: {failure}")));
        for name in registry.replaced() {
            say(format_args!("note: your `{name}` takes the place of the built-in one"));
        }
        Ok(registry)
    }
}

fn opened(entry: Entry) -> Result<Entry> {
    try_to_open(&entry).map(|()| entry)
}
