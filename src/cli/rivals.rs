//! The competitors that are named on the command line.

use std::path::PathBuf;

use anyhow::{Context, Result, bail};

use super::io::say;
use super::parallel::for_each_in_order;
use super::progress::progress_bar;
use crate::lab::competitor::plugin::sources::{self, Source, compiler_variable};
use crate::lab::competitor::plugin::{Description, compiler};
use crate::lab::competitor::{Entry, Foreign, program};
use crate::lab::experiment::entry_of_plugin;
use crate::lab::names::{matching, with_parameters};
use crate::lab::registry::Registry;
use crate::lab::report::units::listed;

/// How many of the rivals that are left out a note names.
const MAX_NAMED: usize = 8;

#[derive(clap::Args)]
pub struct Rivals {
    /// Add C or C++ code: a shared library, a .c or .cpp file, a folder of them, or a glob
    ///
    /// It has needlework's interface, from needlework.h, or SMART's, or that of a Pizza&Chili index.
    /// Sources are compiled with CC or CXX, CFLAGS [default: -O3 -march=native] and LDLIBS. NAME
    /// replaces the file's name, or goes before those of several files. 'hc{q}.c' adds each file with a
    /// number there, as hc(q=3) and so on. 'mine.c(BITS=8..12)' is built once with each -DBITS.
    #[arg(long = "plugin", value_name = "[NAME=]PATH")]
    plugins: Vec<PathBuf>,
    /// Add a whole program, started without a shell
    ///
    /// It reads a snake or a queue in the judge format on standard input. For words it gets two
    /// more arguments, the pattern's file and the text's. With a --task that has errors or a
    /// tolerance, that number is one more argument. It prints the count or cost alone on a line, and
    /// may add a line `time_ns: N` with its own timing.
    #[arg(long = "program", value_name = "NAME=COMMAND")]
    programs: Vec<String>,
}

impl Rivals {
    pub fn is_empty(&self) -> bool {
        self.plugins.is_empty() && self.programs.is_empty()
    }

    /// Unless `only` is empty, it leaves out those that none of its names stands for. With a `task`, the
    /// programs take only that one's inputs.
    pub fn add_to(
        &self,
        mut registry: Registry,
        only: &[String],
        task: Option<&str>,
    ) -> Result<Registry> {
        let (mut programs, mut plugins) = (Vec::new(), Vec::new());
        for argument in &self.programs {
            let place = format!("--program {argument}");
            programs.push(program::entry(argument, task).context(place)?);
        }
        for argument in &self.plugins {
            let place = format!("plugin {}", argument.display());
            plugins.extend(sources::list(argument).context(place)?);
        }
        let names = programs.iter().map(|entry| entry.name.clone());
        let left_out = left_out(names.chain(plugins.iter().map(Source::name)).collect(), only);
        programs.retain(|entry| !left_out.contains(&entry.name));
        plugins.retain(|source| !left_out.contains(&source.name()));
        if !left_out.is_empty() {
            say(format_args!("note: not chosen, and left out: {}", listed(&left_out, MAX_NAMED)));
        }

        let count = programs.len() + plugins.len();
        for entry in programs {
            let place = format!("--program {}", entry.name);
            registry.add(entry).context(place)?;
        }
        let failures = add_plugins(&plugins, &mut registry)?;
        if !failures.is_empty() && failures.len() == count {
            bail!("{}", failures[0]);
        }
        failures.iter().for_each(|failure| say(format_args!("note: {failure}")));
        for name in registry.replaced() {
            say(format_args!("note: your `{name}` takes the place of the built-in one"));
        }
        Ok(registry)
    }
}

fn left_out(names: Vec<String>, only: &[String]) -> Vec<String> {
    let all = Vec::from_iter(names.iter().map(String::as_str));
    let chosen = Vec::from_iter(only.iter().flat_map(|wanted| matching(wanted, &all)));
    let is_left_out = |name: &&String| !only.is_empty() && !chosen.contains(&name.as_str());
    names.iter().filter(is_left_out).cloned().collect()
}

/// Returns why each of those that are unusable is so.
fn add_plugins(plugins: &[Source], registry: &mut Registry) -> Result<Vec<String>> {
    let (bar, mut failures) = (progress_bar(plugins.len() as u64), Vec::new());
    bar.set_message("building the plugins");
    let build = |source: &Source| entry_of_plugin(&source.name(), compiler::build(source)?);
    for_each_in_order(plugins, build, |source, mut entry| {
        bar.inc(1);
        let settings = with_parameters("", &source.settings);
        let place = format!("plugin {}{settings}", source.path.display());
        if !source.is_required
            && let Err(error) = &entry
        {
            failures.push(format!("{place}: {error:#}"));
            entry = Ok(unusable(source, format!("{error:#}")));
        }
        entry.and_then(|entry| registry.add(entry)).context(place)
    })?;
    Ok(failures)
}

/// The entry of a file that cannot be compiled or loaded. Its rows say why.
fn unusable(source: &Source, cause: String) -> Entry {
    let kept = compiler_variable(&source.path).map(|_| source.clone());
    let foreign = Foreign { source: kept, ..Foreign::default() };
    Entry { unusable: Some(cause), ..Description::unknown().entry(&source.name(), foreign, None) }
}
