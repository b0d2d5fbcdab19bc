//! Choosing a workload's task, from its family, alphabet and model.

use anyhow::Context;

use super::Family;
use crate::lab::task::{self, Task};

/// `exact` and the tasks that loosen it, each with its model's name.
pub fn models(exact: &'static Task) -> Vec<(&'static str, &'static Task)> {
    let tasks = task::all().filter(|task| task.exact() == exact);
    tasks.map(|task| (task.model.map_or("Exact", |model| model.name), task)).collect()
}

/// The task that the family declares, on its default alphabet.
pub fn task_of(family: &dyn Family) -> anyhow::Result<&'static Task> {
    let name = family.task();
    task::all().find(|task| task.name == name).with_context(|| format!("there is no task `{name}`"))
}

/// The task of a workload that names this family, alphabet and model.
pub fn choose_task(
    family: &dyn Family,
    alphabet: Option<&str>,
    model: Option<&str>,
) -> anyhow::Result<&'static Task> {
    let own = task_of(family)?;
    let suits = |task: &&Task| *task == own || own.is_on_bytes() && task.spelling.is_some();
    let alphabets = Vec::from_iter(task::all().filter(suits).map(|task| (task.alphabet, task)));
    let always = if alphabets.len() == 1 { "always" } else { "one of" };
    let exact = choose(&alphabets, alphabet, &format!("this family's alphabet is {always}"))?;
    choose(&models(exact), model, &format!("the models on {} are", exact.label))
}

/// The task with the `wanted` name, or the first if none is wanted. An error lists the names after
/// `preface`.
fn choose(
    tasks: &[(&str, &'static Task)],
    wanted: Option<&str>,
    preface: &str,
) -> anyhow::Result<&'static Task> {
    let names = Vec::from_iter(tasks.iter().map(|&(name, _)| name));
    let index =
        names.iter().position(|name| wanted.is_none_or(|own| own.eq_ignore_ascii_case(name)));
    Ok(tasks[index.with_context(|| format!("{preface} {}", names.join(", ")))?].1)
}
