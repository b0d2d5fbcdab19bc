//! Settling everything about a run before any of it is measured.

use std::collections::BTreeSet;
use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use anyhow::{Context, ensure};
use xxhash_rust::xxh64::Xxh64;

use super::machine::this_machine;
use super::{Experiment, Shard, shards};
use crate::lab::competitor::{Entry, Origin};
use crate::lab::family::Case;
use crate::lab::formats::one_line;
use crate::lab::measure::metric;
use crate::lab::registry::Registry;
use crate::lab::results::{
    AlgorithmInfo, BoundInfo, Column, Domain, FORMAT, Manifest, PATTERNS_MEASURED, PlannedCase,
    Run, Sketch, Unit,
};
use crate::lab::task;

pub struct Plan<'r> {
    pub experiment: Experiment,
    pub manifest: Manifest,
    pub registry: &'r Registry,
    entries: Vec<Entry>,
    cases: Vec<Case>,
}

impl<'r> Plan<'r> {
    /// `only`, unless it is empty, replaces the experiment's algorithms.
    pub fn new(
        mut experiment: Experiment,
        registry: &'r Registry,
        data: &Path,
        only: &[String],
        shard: Shard,
    ) -> anyhow::Result<Self> {
        let file = experiment.file.clone();
        let cases = experiment.cases(registry, &std::path::absolute(data)?)?;
        let entries = choose_algorithms(&experiment, registry, only, &cases)?;
        let applies = |case: &Case| entries.iter().any(|entry| entry.takes(case.task));
        ensure!(
            cases.iter().any(applies),
            "{file}: none of the chosen algorithms applies to any of its cases"
        );
        ensure!(
            shard.count <= cases.len(),
            "{file}: its {} cases cannot be split into {} shards",
            cases.len(),
            shard.count
        );

        for added in registry.entries().iter().filter(|entry| entry.is_from_command_line()) {
            let name = &added.name;
            ensure!(entries.iter().any(|entry| entry.name == *name), "--only leaves out `{name}`");
            let applies = cases.iter().any(|case| added.takes(case.task));
            ensure!(applies, "{file}: `{name}` applies to none of its cases");
        }

        // An algorithm that was asked for by name gets a row even on a case that it does not apply to.
        // The exception is an experiment with models: an algorithm that solves another of its tasks
        // gets no row on this case.
        let by_name = experiment.algorithms.is_some() || !only.is_empty();
        let tasks =
            Vec::from_iter(distinct(cases.iter().map(|case| case.task), |task| task.alphabet));
        let has_models = tasks.iter().any(|task| task.model.is_some());
        let is_for_other_cases = |entry: &Entry, case: &Case| {
            has_models && tasks.iter().any(|task| task.name != case.task.name && entry.takes(task))
        };
        let names = |case: &Case| -> Vec<String> {
            entries
                .iter()
                .filter(|entry| {
                    entry.takes(case.task) || by_name && !is_for_other_cases(entry, case)
                })
                .map(|entry| entry.name.clone())
                .collect()
        };
        let planned = cases.iter().zip(shards::assign(&experiment, &cases, &entries, shard.count));
        experiment.algorithms = Some(entries.iter().map(|entry| entry.name.clone()).collect());
        let data_fingerprint = fingerprint("", cases.iter().flat_map(Case::files))?;
        let foreign = || entries.iter().filter_map(Entry::foreign);
        let plugins = foreign().flat_map(|own| own.files.clone()).map(|path| (path, u64::MAX));
        let commands: String = foreign().flat_map(|own| own.command.clone()).collect();
        let input_notes = input_notes(&cases, registry)?;
        let unavailable = metric::ALL.iter().filter_map(|metric| (metric.why_unavailable)());
        let mut manifest = Manifest {
            format: FORMAT,
            title: experiment.title.clone(),
            seed: experiment.seed,
            experiment: serde_json::to_value(&experiment)?,
            fingerprint: fingerprint(
                &(serde_json::to_string(&experiment)? + &data_fingerprint + &commands),
                plugins,
            )?,
            data_fingerprint,
            machine: this_machine(),
            other_machines: Vec::new(),
            shards: vec![shard.index],
            shard_count: shard.count,
            algorithms: entries.iter().map(describe).collect(),
            cases: planned
                .map(|(case, shard)| PlannedCase { id: case.id(), shard, algorithms: names(case) })
                .collect(),
            sketches: sketches(&cases, registry),
            domains: distinct(&cases, |case| case.task.alphabet).map(domain).collect(),
            axes: distinct(cases.iter().flat_map(Case::axes), |&axis| axis)
                .map(|axis| Column::new(axis, task::axis_label(axis), Unit::Plain))
                .collect(),
            metrics: metric::ALL.iter().flat_map(|metric| (metric.columns)()).collect(),
            parameters: Vec::new(),
            notes: input_notes.iter().map(|note| format!("{note}.")).chain(unavailable).collect(),
        };
        let measured = Column::new(PATTERNS_MEASURED, "patterns measured", Unit::Plain);
        manifest.metrics.extend(experiment.cell_ms.map(|_| Column { varies: true, ..measured }));
        manifest.parameters = parameter_columns(&manifest, &cases, &entries);
        experiment.notes.extend(input_notes);
        Ok(Self { experiment, manifest, registry, entries, cases })
    }

    /// The family's and the algorithm's parameters, by the names of their columns.
    pub(super) fn parameters(&self, case: &Case, entry: &Entry) -> Vec<(String, u64)> {
        let is_free =
            |name: &str| self.manifest.parameters.iter().any(|column| column.name == name);
        parameters(case, entry, is_free)
    }

    /// This shard's cases, each with its number in the whole experiment and its algorithms.
    pub fn own_cases(&self) -> impl Iterator<Item = (usize, &Case, Vec<&Entry>)> {
        let all = self.cases.iter().zip(&self.manifest.cases).enumerate();
        all.filter(|(_, (_, planned))| self.manifest.shards.contains(&planned.shard)).map(
            |(index, (case, planned))| {
                (
                    index + 1,
                    case,
                    self.entries
                        .iter()
                        .filter(|entry| planned.algorithms.contains(&entry.name))
                        .collect(),
                )
            },
        )
    }
}

fn choose_algorithms(
    experiment: &Experiment,
    registry: &Registry,
    only: &[String],
    cases: &[Case],
) -> anyhow::Result<Vec<Entry>> {
    let mut entries: Vec<Entry> = Vec::new();
    let mut add = |name: &str, place: String| {
        for entry in registry.get_all(name).context(place.clone())? {
            let is_new = entries.iter().all(|known| known.name != entry.name);
            ensure!(is_new, "{place}: `{}` is listed twice", entry.name);
            entries.push(entry);
        }
        Ok(())
    };
    match (only, &experiment.algorithms) {
        ([_, ..], _) => only.iter().try_for_each(|name| add(name, "--only".into()))?,
        (_, Some(names)) => {
            names.iter().enumerate().try_for_each(|(index, name)| {
                add(name, experiment.algorithm_places[index].clone())
            })?;
            let plugins = registry.entries().iter().filter(|entry| entry.is_from_command_line());
            entries.extend(plugins.filter(|entry| !names.contains(&entry.name)).cloned());
        }
        (_, None) => {
            let applies = |entry: &&Entry| {
                entry.is_from_command_line() || cases.iter().any(|case| entry.takes(case.task))
            };
            entries.extend(registry.entries().iter().filter(applies).cloned());
        }
    }
    let file = &experiment.file;
    ensure!(
        !entries.is_empty() || experiment.algorithms.is_none(),
        "{file}: `algorithms` is empty; leave it out to run all that apply"
    );
    Ok(entries)
}

/// The numeric parameters of the family and of the algorithm, by column. A column has the parameter's
/// name if no other column has it, and else that name with the prefix `family_` or `algorithm_`.
fn parameters(case: &Case, entry: &Entry, is_free: impl Fn(&str) -> bool) -> Vec<(String, u64)> {
    let of_family = case.family.arguments.iter().filter_map(|(name, value)| {
        Some((if is_free(name) { name.clone() } else { format!("family_{name}") }, value.as_u64()?))
    });
    let of_algorithm = entry.parameters.iter().map(|(name, value)| {
        let is_free = is_free(name) && case.family.arguments.iter().all(|(other, _)| other != name);
        (if is_free { name.clone() } else { format!("algorithm_{name}") }, *value)
    });
    of_family.chain(of_algorithm).collect()
}

fn parameter_columns(manifest: &Manifest, cases: &[Case], entries: &[Entry]) -> Vec<Column> {
    let taken = Run::empty(manifest.clone()).columns;
    let is_free = |name: &str| taken.iter().all(|column| column != name);
    let all = distinct(cases, |case| &case.family.name)
        .flat_map(|case| entries.iter().flat_map(move |entry| parameters(case, entry, is_free)));
    distinct(all, |(name, _)| name.clone())
        .map(|(name, _)| Column::new(&name, &name, Unit::Plain))
        .collect()
}

fn input_notes(cases: &[Case], registry: &Registry) -> anyhow::Result<Vec<String>> {
    let mut notes = Vec::new();
    for case in distinct(cases, |case| (case.family_label(), case.task.alphabet)) {
        notes.extend(
            case.notes(registry.get_family(&case.family.name)?).iter().map(|note| one_line(note)),
        );
    }
    Ok(distinct(notes, String::clone).collect())
}

/// A hash of `text`, and of the first `MAX_SIZE` bytes of each file.
fn fingerprint(text: &str, files: impl Iterator<Item = (PathBuf, u64)>) -> anyhow::Result<String> {
    let mut hash = Xxh64::new(0);
    hash.update(text.as_bytes());
    let files = Vec::from_iter(files);
    for (path, _) in distinct(&files, |(path, _)| path) {
        let limits = files.iter().filter(|(own, _)| own == path).map(|&(_, most)| most);
        let most_read = limits.max().unwrap_or(0);
        let mut add_file = || {
            let file = File::open(path)?;
            let len = file.metadata()?.len().min(most_read);
            hash.update(&len.to_le_bytes());
            io::copy(&mut file.take(len), &mut hash)
        };
        add_file().with_context(|| path.display().to_string())?;
    }
    Ok(format!("{:016x}", hash.digest()))
}

fn describe(entry: &Entry) -> AlgorithmInfo {
    let bound = entry.about.bound;
    AlgorithmInfo {
        name: one_line(&entry.name),
        kind: entry.kind.into(),
        prepares: entry.prepares,
        exact: entry.about.exact,
        peer: entry.is_peer(),
        restarted: matches!(entry.origin, Origin::Peer { restarted: true }),
        plugin: !entry.abilities.positions,
        command: entry.foreign().and_then(|own| own.command.as_deref().map(one_line)),
        compiler: entry.foreign().and_then(|own| own.compiler.as_deref().map(one_line)),
        bound: bound
            .map(|bound| BoundInfo { formula: bound.formula.into(), unit: bound.unit().into() }),
    }
}

/// The first item with each key.
fn distinct<T, K: Ord>(
    items: impl IntoIterator<Item = T>,
    key: impl Fn(&T) -> K,
) -> impl Iterator<Item = T> {
    let mut seen = BTreeSet::new();
    items.into_iter().filter(move |item| seen.insert(key(item)))
}

fn domain(Case { task, .. }: &Case) -> Domain {
    Domain { alphabet: task.alphabet.into(), label: task.label.into(), suffix: task.suffix.into() }
}

fn sketches(cases: &[Case], registry: &Registry) -> Vec<Sketch> {
    let sketch = |case: &Case| {
        let (draw, family) = (case.task.sketch?, registry.get_family(&case.family.name).ok()?);
        let [shape, pattern] = draw(&*case.miniature(family).ok()?);
        let (family, alphabet) = (case.family.to_string(), case.task.alphabet.into());
        Some(Sketch { family, alphabet, shape, pattern })
    };
    distinct(cases, |case| (case.family.to_string(), case.task.alphabet))
        .filter_map(sketch)
        .collect()
}
