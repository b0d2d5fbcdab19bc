//! An algorithm as the commands know it.

use std::ffi::OsString;
use std::path::PathBuf;
use std::sync::Arc;

use anyhow::{Context, Result, ensure};
use serde::{Deserialize, Serialize};

use super::plugin::sources::Source;
use super::{Competitor, Job, in_process};
use crate::approximate::Errors;
use crate::lab::names::with_parameters;
use crate::lab::results::Prepares;
use crate::lab::searcher::Searchers;
use crate::lab::task::{self, Specialist, Task};
use crate::matcher::{About, BadParameter};

/// What a competitor can report. Whether it counts its steps is stated in its [`About`].
#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Abilities {
    /// It gives positions, and not only their number.
    pub positions: bool,
    /// It gives each pattern's positions in ascending order.
    pub in_order: bool,
    /// It runs inside the worker, and not as a process of its own.
    pub in_process: bool,
    /// All its memory comes from Rust's allocator.
    pub heap: bool,
}

/// Where an entry comes from.
#[derive(Clone)]
pub enum Origin {
    BuiltIn,
    /// Another library. One that finds only the first match is restarted after each.
    Peer {
        restarted: bool,
    },
    /// The crate that uses this one.
    User,
    CommandLine(Foreign),
}

/// A plugin or a program. Each runs in a worker process that no other algorithm uses.
#[derive(Clone, Default)]
pub struct Foreign {
    /// The command-line arguments that add it to a worker's registry.
    pub arguments: Vec<OsString>,
    /// What to give `--plugin` for it.
    pub source: Option<Source>,
    /// The files that it is made of. A run can be resumed only while they are unchanged.
    pub files: Vec<PathBuf>,
    /// The command that compiled the plugin, without its files, or that starts the program.
    pub command: Option<String>,
    /// The first line that the plugin's compiler prints for `--version`.
    pub compiler: Option<String>,
    /// It has SMART's interface, and so may use the memory around its input.
    pub has_padding: bool,
}

/// An algorithm's competitors, one for each task that it takes.
pub type Competitors = Vec<Arc<dyn Competitor>>;
/// Makes an algorithm's searchers anew with other parameters.
type Tuner = dyn Fn(&[(&str, u64)]) -> Result<Searchers, BadParameter> + Send + Sync;

/// An algorithm as the commands know it, with its parameters set.
#[derive(Clone)]
pub struct Entry {
    pub name: String,
    pub parameters: Vec<(String, u64)>,
    pub about: About,
    /// What `list` calls it.
    pub kind: &'static str,
    pub prepares: Prepares,
    pub abilities: Abilities,
    pub origin: Origin,
    /// Why it cannot run at all.
    pub unusable: Option<String>,
    /// What a reader of its times must know.
    pub caution: Option<&'static str>,
    pub competitors: Competitors,
    /// Only an algorithm on words has them, and a plugin only in its worker.
    pub searchers: Option<Searchers>,
    pub tune: Arc<Tuner>,
}

impl Entry {
    pub fn is_index(&self) -> bool {
        self.prepares == Prepares::Text
    }

    /// An algorithm in Rust that takes no parameters.
    pub fn new(about: About, kind: &'static str, competitors: Competitors) -> Self {
        Self {
            name: about.name.into(),
            parameters: Vec::new(),
            about,
            kind,
            prepares: Prepares::EachPattern,
            abilities: Abilities { positions: true, in_order: true, in_process: true, heap: true },
            origin: Origin::User,
            unusable: None,
            caution: None,
            competitors,
            searchers: None,
            tune: Arc::new(|_| Err(BadParameter::new("it has no parameters"))),
        }
    }

    pub fn of_searchers(about: About, searchers: Searchers) -> Self {
        let (kind, prepares) = (searchers.kind.name(), searchers.kind.prepares);
        let mut entry = Self::new(about, kind, in_process::of_searchers(&searchers));
        entry.abilities.in_order = prepares == Prepares::EachPattern;
        entry.abilities.positions = searchers.locates;
        Self { prepares, searchers: Some(searchers), ..entry }
    }

    /// The errors that it allows, if it is an algorithm on words.
    pub fn errors(&self) -> Option<Errors> {
        self.searchers.as_ref()?.kind.errors
    }

    pub fn of_specialist(task: &'static Task, specialist: &'static Specialist) -> Self {
        Self::new(specialist.about, task.name, in_process::of_specialist(task, specialist))
    }

    /// A copy with these parameters set and added to its name, as in `hash-q(q=4)`.
    pub fn tuned(&self, parameters: &[(&str, u64)]) -> Result<Self> {
        if parameters.is_empty() {
            return Ok(self.clone());
        }
        let searchers = (self.tune)(parameters)?;
        Ok(Self {
            name: with_parameters(&self.name, parameters),
            parameters: parameters.iter().map(|&(name, value)| (name.into(), value)).collect(),
            abilities: Abilities { positions: searchers.locates, ..self.abilities },
            competitors: in_process::of_searchers(&searchers),
            searchers: Some(searchers),
            ..self.clone()
        })
    }

    pub fn on(&self, task: &Task) -> Result<&dyn Competitor> {
        let competitor = self.competitors.iter().find(|competitor| competitor.takes(task));
        Ok(&**competitor
            .with_context(|| format!("{} does not search {}", self.name, task.label))?)
    }

    pub fn takes(&self, task: &Task) -> bool {
        self.competitors.iter().any(|competitor| competitor.takes(task))
    }

    /// The tasks that it takes, or those of them that have this name. Fails if there is none.
    pub fn tasks(&self, name: Option<&str>) -> Result<Vec<&'static Task>> {
        let is_wanted =
            |task: &&Task| name.is_none_or(|name| task.name == name) && self.takes(task);
        let tasks = Vec::from_iter(task::all().filter(is_wanted));
        let name = name.unwrap_or_default();
        ensure!(!tasks.is_empty(), "{} does not solve the task {name}", self.name);
        Ok(tasks)
    }

    /// The job that it does when asked for `wanted`.
    pub fn job(&self, wanted: Job) -> Job {
        if self.abilities.positions { wanted } else { Job::Count }
    }

    /// Locating can take an index far longer than counting, so its count cannot stand in for its positions.
    pub fn is_index_that_only_counts(&self) -> bool {
        self.is_index() && !self.abilities.positions
    }

    pub fn is_peer(&self) -> bool {
        matches!(self.origin, Origin::Peer { .. })
    }

    pub fn foreign(&self) -> Option<&Foreign> {
        if let Origin::CommandLine(foreign) = &self.origin { Some(foreign) } else { None }
    }

    pub fn is_from_command_line(&self) -> bool {
        self.foreign().is_some()
    }

    pub fn is_plugin(&self) -> bool {
        self.is_from_command_line() && self.abilities.in_process
    }

    pub fn has_padding(&self) -> bool {
        self.foreign().is_some_and(|foreign| foreign.has_padding)
    }

    pub fn worker_arguments(&self) -> &[OsString] {
        self.foreign().map_or(&[], |foreign| &foreign.arguments)
    }
}
