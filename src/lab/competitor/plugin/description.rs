//! What the runner knows of a plugin, which it never loads.

use std::sync::Arc;

use anyhow::{Result, bail};
use serde::{Deserialize, Serialize};
use tempfile::TempDir;

use super::ABOUT;
use crate::lab::competitor::{
    Abilities, Checksum, Competitor, Entry, Foreign, Job, Meter, Origin, Repeats, Sink,
};
use crate::lab::names;
use crate::lab::results::Prepares;
use crate::lab::searcher::Kind;
use crate::lab::task::{self, Input, Task};

#[derive(Serialize, Deserialize)]
pub struct Description {
    tasks: Vec<&'static Task>,
    prepares: Prepares,
    abilities: Abilities,
    has_padding: bool,
}

impl Description {
    pub fn of(entry: &Entry) -> Self {
        let tasks = task::all().filter(|task| entry.takes(task)).collect();
        let (prepares, abilities) = (entry.prepares, entry.abilities);
        Self { tasks, prepares, abilities, has_padding: entry.has_padding() }
    }

    /// Of a plugin that is not loaded yet, or cannot be. It might be for any task.
    pub fn unknown() -> Self {
        let abilities =
            Abilities { positions: true, in_order: false, in_process: true, heap: false };
        let (tasks, prepares) = (task::all().collect(), Prepares::EachPattern);
        Self { tasks, prepares, abilities, has_padding: false }
    }

    /// The entry keeps the temporary `folder` with its library from being removed.
    pub fn entry(self, name: &str, foreign: Foreign, folder: Option<TempDir>) -> Entry {
        let Self { tasks, prepares, abilities, has_padding } = self;
        let errors = tasks[0].reduction.and_then(|reduction| reduction.errors);
        let in_a_worker = Arc::new(InAWorker { tasks, _folder: folder });
        Entry {
            name: name.into(),
            parameters: names::numbers(name),
            prepares,
            abilities,
            origin: Origin::CommandLine(Foreign { has_padding, ..foreign }),
            ..Entry::new(ABOUT, Kind { prepares, errors }.name(), vec![in_a_worker])
        }
    }
}

/// Stands for the plugin's competitors.
struct InAWorker {
    tasks: Vec<&'static Task>,
    _folder: Option<TempDir>,
}

const NOT_HERE: &str = "a plugin runs only in a worker";

impl Competitor for InAWorker {
    fn takes(&self, task: &Task) -> bool {
        self.tasks.contains(&task)
    }

    fn answer(&self, _: &dyn Input, _: Job, _: &mut dyn FnMut(), _: Sink) -> Result<()> {
        bail!(NOT_HERE)
    }

    fn repeat(
        &self,
        _: &dyn Input,
        _: Job,
        _: Repeats,
        _: &mut dyn Meter,
    ) -> Result<Option<Checksum>> {
        bail!(NOT_HERE)
    }
}
