//! Settling everything about a run before any of it is measured.

use std::collections::HashSet;
use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use xxhash_rust::xxh64::Xxh64;

use super::machine::this_machine;
use super::{Experiment, Shard, shards};
use crate::lab::competitor::plugin::compiler::ALIGNMENT_FLAGS;
use crate::lab::competitor::{Entry, Foreign, Origin};
use crate::lab::family::{Case, files_of, is_converted};
use crate::lab::formats::one_line;
use crate::lab::measure::{layout, metric};
use crate::lab::names::values::MAX_VALUES;
use crate::lab::registry::Registry;
use crate::lab::results::{
    AlgorithmInfo, BoundInfo, Column, Domain, FORMAT, Manifest, PATTERNS_MEASURED, PlannedCase,
    Run, Sketch, Unit,
};
use crate::lab::sorting::sort_by_key;
use crate::lab::task::{self, Task};

/// The most cases times algorithms. The plan names each pair.
const MAX_CELLS: usize = 10_000_000;

const UNALIGNED: &str = "This build's linker did not align the functions, so another build can move \
    an algorithm's time by tens of percent.";

/// A case, with its number in the whole experiment and the algorithms to measure on it.
pub type Work<'a> = (usize, &'a Case, Vec<&'a Entry>);

pub struct Plan<'r> {
    pub experiment: Experiment,
    pub manifest: Manifest,
    pub registry: &'r Registry,
    /// Warnings about the inputs, which do not stop the run.
    pub notes: Vec<String>,
    pub(super) entries: Vec<Entry>,
    pub(super) cases: Vec<Case>,
    /// The columns that are not for parameters.
    fixed_columns: Vec<String>,
}

impl<'r> Plan<'r> {
    /// `only`, unless it is empty, replaces the experiment's algorithms. They take the order that they have
    /// in `earlier`, the run that this one resumes.
    pub fn new(
        mut experiment: Experiment,
        registry: &'r Registry,
        data: &Path,
        only: &[String],
        shard: Shard,
        earlier: Option<&Manifest>,
    ) -> Result<Self> {
        let cases = experiment.cases(registry, &std::path::absolute(data)?)?;
        let of_each_task = distinct(&cases, |case| case.task.alphabet.into());
        let tasks = Vec::from_iter(of_each_task.iter().map(|case| case.task));
        let mut entries = choose_algorithms(&experiment, registry, only, &tasks)?;
        if let Some(Manifest { algorithms, .. }) = earlier {
            sort_by_key(&mut entries, |own| algorithms.iter().position(|old| old.name == own.name));
        }
        let (file, count, shards) = (&experiment.file, cases.len(), shard.count);
        ensure!(shards <= count, "{file}: its {count} cases cannot be split into {shards} shards");
        ensure!(
            count * entries.len() <= MAX_CELLS,
            "{file}: {} algorithms on {count} cases are over the limit of {MAX_CELLS} cells",
            entries.len()
        );

        // An algorithm that was asked for by name gets a row even on a case that it does not apply to.
        // The exception is an experiment with models: an algorithm that solves another of its tasks
        // gets no row on this case.
        let by_name = experiment.algorithms.is_some() || !only.is_empty();
        let has_models = tasks.iter().any(|task| task.model.is_some());
        let gets_row = |entry: &Entry, own: &Task| {
            let solves_another =
                tasks.iter().any(|task| task.name != own.name && entry.takes(task));
            entry.takes(own) || by_name && !(has_models && solves_another)
        };
        let mut planned = Vec::new();
        for (case, shard) in cases.iter().zip(shards::assign(&experiment, &cases, &entries, shards))
        {
            let own = entries.iter().filter(|entry| gets_row(entry, case.task));
            let algorithms = own.map(|entry| entry.name.clone()).collect();
            planned.push(PlannedCase { id: case.id(), shard, algorithms });
        }

        experiment.algorithms = Some(entries.iter().map(|entry| entry.name.clone()).collect());
        let json = serde_json::to_string(&experiment)?;
        // A stored run that took a packed file's bytes for its text is of another input.
        let reading = if cases.iter().any(is_converted) { "contents" } else { "" };
        let data_fingerprint = fingerprint(reading, cases.iter().flat_map(files_of).collect())?;
        let (mut hashed, mut code) = (format!("{json}{data_fingerprint}"), Vec::new());
        for foreign in entries.iter().filter_map(Entry::foreign) {
            // Earlier releases compiled without these flags, and their runs can be resumed.
            let alignment = format!(" {}", ALIGNMENT_FLAGS.join(" "));
            hashed.extend(foreign.command.as_ref().map(|own| own.replacen(&alignment, "", 1)));
            code.extend(code_of(foreign));
        }
        let mut notes = input_notes(&cases, registry)?;
        notes.extend(entries.iter().filter_map(peer_note));
        let unavailable = metric::ALL.iter().filter_map(|metric| (metric.why_unavailable)());
        let unavailable = unavailable.chain((!layout::is_code_aligned()).then(|| UNALIGNED.into()));
        let mut manifest = Manifest {
            format: FORMAT,
            title: experiment.title.clone(),
            seed: experiment.seed,
            experiment: json.parse()?,
            fingerprint: fingerprint(&hashed, code)?,
            data_fingerprint,
            machine: this_machine(),
            other_machines: Vec::new(),
            shards: vec![shard.index],
            shard_count: shard.count,
            algorithms: entries.iter().map(describe).collect::<Result<_>>()?,
            cases: planned,
            sketches: sketches(&cases, registry),
            domains: tasks.into_iter().map(domain).collect(),
            axes: Vec::new(),
            metrics: metric::ALL.iter().flat_map(|metric| (metric.columns)()).collect(),
            parameters: Vec::new(),
            notes: notes.iter().map(|note| format!("{note}.")).chain(unavailable).collect(),
        };
        for axis in cases.iter().flat_map(Case::axes) {
            add_column(&mut manifest.axes, axis, task::axis_label(axis));
        }
        if experiment.cell_ms.is_some() {
            let measured = Column::new(PATTERNS_MEASURED, "patterns measured", Unit::Plain);
            manifest.metrics.push(Column { varies: true, ..measured });
        }
        let fixed_columns = Run::empty(manifest.clone()).columns;
        let mut plan =
            Self { experiment, manifest, registry, notes, entries, cases, fixed_columns };
        for case in distinct(&plan.cases, |case| case.family.name.clone()) {
            for entry in &plan.entries {
                for (name, _) in plan.parameters(case, entry) {
                    add_column(&mut plan.manifest.parameters, &name, &name);
                }
            }
        }
        Ok(plan)
    }

    /// The numeric parameters of the family and of the algorithm, by column. A column has the
    /// parameter's name if no other column has it, and else the prefix `family_` or `algorithm_` too.
    pub(super) fn parameters(&self, case: &Case, entry: &Entry) -> Vec<(String, u64)> {
        let mut parameters = Vec::new();
        for (name, value) in &case.family.arguments {
            let prefix = if self.fixed_columns.contains(name) { "family_" } else { "" };
            parameters.extend(value.as_u64().map(|value| (format!("{prefix}{name}"), value)));
        }
        for (name, value) in &entry.parameters {
            let is_taken = self.fixed_columns.contains(name)
                || case.family.arguments.iter().any(|(other, _)| other == name);
            parameters
                .push((format!("{}{name}", if is_taken { "algorithm_" } else { "" }), *value));
        }
        parameters
    }

    /// The plugins that do not compile or load.
    pub fn unusable_plugins(&self) -> impl Iterator<Item = &str> {
        let unusable = self.entries.iter().filter(|own| own.is_plugin() && own.unusable.is_some());
        unusable.map(|entry| entry.name.as_str())
    }

    /// This shard's cases.
    pub fn own_cases(&self) -> Vec<Work<'_>> {
        let mut own = Vec::new();
        for (index, planned) in self.manifest.cases.iter().enumerate() {
            if self.manifest.shards.contains(&planned.shard) {
                let has_row = |entry: &&Entry| planned.algorithms.contains(&entry.name);
                own.push((
                    index + 1,
                    &self.cases[index],
                    self.entries.iter().filter(has_row).collect(),
                ));
            }
        }
        own
    }
}

/// Those that are named, or else all that apply to one of the tasks; and every plugin and program.
fn choose_algorithms(
    experiment: &Experiment,
    registry: &Registry,
    only: &[String],
    tasks: &[&Task],
) -> Result<Vec<Entry>> {
    let (file, mut entries) = (&experiment.file, Vec::<Entry>::new());
    let named = if only.is_empty() { experiment.algorithms.as_deref() } else { Some(only) };
    let mut seen = HashSet::new();
    for (index, name) in named.unwrap_or_default().iter().enumerate() {
        let place = if only.is_empty() { &experiment.algorithm_places[index] } else { "--only" };
        for entry in registry.get_all(name).context(place.to_owned())? {
            let is_new = seen.insert(entry.name.clone());
            entries.extend(is_new.then_some(entry));
        }
        let fits = entries.len() <= MAX_VALUES;
        ensure!(fits, "{place}: an experiment has at most {MAX_VALUES} algorithms");
    }
    let applies = |entry: &Entry| tasks.iter().any(|task| entry.takes(task));
    for entry @ Entry { name, .. } in registry.entries() {
        let is_named = seen.contains(name);
        if entry.is_from_command_line() {
            let hint = if entry.is_plugin() { "" } else { "; for a model, name it with --task" };
            ensure!(applies(entry), "{file}: `{name}` applies to none of its cases{hint}");
        }
        if !is_named && applies(entry) && (named.is_none() || entry.is_from_command_line()) {
            entries.push(entry.clone());
        }
    }
    let is_empty_list = entries.is_empty() && named.is_some();
    ensure!(!is_empty_list, "{file}: `algorithms` is empty; leave it out to run all that apply");
    let any_applies = entries.iter().any(applies);
    ensure!(any_applies, "{file}: none of the chosen algorithms applies to any of its cases");
    Ok(entries)
}

fn add_column(columns: &mut Vec<Column>, name: &str, label: &str) {
    if columns.iter().all(|column| column.name != name) {
        columns.push(Column::new(name, label, Unit::Plain));
    }
}

fn input_notes(cases: &[Case], registry: &Registry) -> Result<Vec<String>> {
    let mut notes = Vec::new();
    for case in distinct(cases, |case| case.family_label() + case.task.alphabet) {
        for note in case.notes(registry.get_family(&case.family.name)?) {
            if !notes.contains(&one_line(&note)) {
                notes.push(one_line(&note));
            }
        }
    }
    Ok(notes)
}

/// A hash of `text` and of the files. Each file comes with the most bytes that are read of it.
fn fingerprint(text: &str, files: Vec<(PathBuf, u64)>) -> Result<String> {
    let mut distinct: Vec<(PathBuf, u64)> = Vec::new();
    for (path, most_read) in files {
        match distinct.iter_mut().find(|(known, _)| *known == path) {
            Some((_, most)) => *most = most_read.max(*most),
            None => distinct.push((path, most_read)),
        }
    }
    let mut hash = Xxh64::new(0);
    hash.update(text.as_bytes());
    for (path, most_read) in distinct {
        let mut add_file = || {
            let file = File::open(&path)?;
            let len = file.metadata()?.len().min(most_read);
            hash.update(&len.to_le_bytes());
            io::copy(&mut file.take(len), &mut hash)
        };
        add_file().with_context(|| path.display().to_string())?;
    }
    Ok(format!("{:016x}", hash.digest()))
}

/// What this build lacks for a peer.
fn peer_note(entry: &Entry) -> Option<String> {
    let lack = entry.unusable.as_deref().or(entry.caution).filter(|_| entry.is_peer())?;
    Some(format!("{}: {lack}", entry.name))
}

fn describe(entry: &Entry) -> Result<AlgorithmInfo> {
    let bound = entry.about.bound;
    let hash = |own: &Foreign| fingerprint("", code_of(own).collect());
    Ok(AlgorithmInfo {
        name: one_line(&entry.name),
        kind: entry.kind.into(),
        prepares: entry.prepares,
        exact: entry.about.exact,
        peer: entry.is_peer(),
        restarted: matches!(entry.origin, Origin::Peer { restarted: true }),
        plugin: !entry.abilities.positions && !entry.is_index_that_only_counts(),
        command: entry.foreign().and_then(|own| own.command.as_deref().map(one_line)),
        compiler: entry.foreign().and_then(|own| own.compiler.as_deref().map(one_line)),
        bound: bound
            .map(|bound| BoundInfo { formula: bound.formula.into(), unit: bound.unit().into() }),
        fingerprint: entry.foreign().map(hash).transpose()?,
    })
}

fn code_of(foreign: &Foreign) -> impl Iterator<Item = (PathBuf, u64)> {
    foreign.files.iter().map(|path| (path.clone(), u64::MAX))
}

/// The first case with each key.
fn distinct(cases: &[Case], key: fn(&Case) -> String) -> Vec<&Case> {
    let mut seen = HashSet::new();
    cases.iter().filter(|case| seen.insert(key(case))).collect()
}

fn domain(task: &Task) -> Domain {
    Domain { alphabet: task.alphabet.into(), label: task.label.into(), suffix: task.suffix.into() }
}

fn sketches(cases: &[Case], registry: &Registry) -> Vec<Sketch> {
    let sketch = |case: &Case| {
        let (draw, family) = (case.task.sketch?, registry.get_family(&case.family.name).ok()?);
        let [shape, pattern] = draw(&*case.miniature(family).ok()?);
        let (family, alphabet) = (case.family.to_string(), case.task.alphabet.into());
        Some(Sketch { family, alphabet, shape, pattern })
    };
    let of_each_family = distinct(cases, |case| case.family.to_string() + case.task.alphabet);
    of_each_family.into_iter().filter_map(sketch).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::algorithms::RollingHash;

    #[test]
    fn too_many_algorithms_or_cells_are_refused() {
        let registry = Registry::default().byte_matcher(RollingHash::default());
        let refusal = |seeds: &[&str]| {
            let names = Vec::from_iter(seeds.iter().map(|own| format!("rolling-hash(seed={own})")));
            let workload = "(family: AllEqual, n: 1..1001, m: 1)";
            let text = format!("(algorithms: {names:?}, workloads: [{workload}])");
            let experiment = Experiment::parse(&text, "e", &registry).unwrap();
            let plan = Plan::new(experiment, &registry, Path::new("."), &[], Shard::WHOLE, None);
            plan.err().unwrap().to_string()
        };
        assert_eq!(
            refusal(&["1..10000"]),
            "e: 10000 algorithms on 1001 cases are over the limit of 10000000 cells"
        );
        assert_eq!(
            refusal(&["1..10000", "0"]),
            "e: line 1: an experiment has at most 10000 algorithms"
        );
    }
}
