//! A workload: a family, and the parameters and sizes to sweep it over.

use std::path::Path;

use anyhow::{Result, ensure};
use ron::value::RawValue;
use serde::ser::{Serialize, SerializeMap, Serializer};
use serde_json::Value;

use super::syntax::{EMPTY_LIST, Source};
use crate::lab::competitor::Job;
use crate::lab::family::{Case, FamilySpec, PatternsFrom, choose_task};
use crate::lab::names::values::combinations;
use crate::lab::registry::Registry;
use crate::lab::task::{self, Sizes};

/// Messages leave out the arguments of a family that is longer than this.
const MAX_SHOWN: usize = 200;

#[derive(Default)]
pub struct Workload {
    /// An argument that is swept is an array here.
    family: FamilySpec,
    pub patterns_from: PatternsFrom,
    pub alphabet: Option<String>,
    pub model: Option<String>,
    /// The values on each axis that it names, in the order of the axes.
    pub sweeps: Vec<(&'static str, Vec<usize>)>,
    /// Empty unless the experiment has both answers.
    pub(super) answers: Vec<Job>,
    /// Where it stands in the file, for messages.
    pub place: String,
}

impl Workload {
    /// A workload with no sizes yet. `family` is written as in an experiment.
    pub fn of_family(family: &str, registry: &Registry) -> Result<Self> {
        let family = read_family(family.trim(), &Source::new(family, "the family"), registry)?;
        Ok(Self { family, ..Self::default() })
    }

    pub(super) fn parse<'t>(
        text: &'t str,
        number: usize,
        source: &Source<'t>,
        registry: &Registry,
    ) -> Result<Self> {
        let mut axes = task::AXES.to_vec();
        for axis in task::all().flat_map(|task| task.own_axes) {
            if !axes.contains(axis) {
                axes.push(axis);
            }
        }
        let known =
            [&["family", "alphabet", "model", "patterns_from", "answer"], &axes[..]].concat();
        let fields = source.fields(text, "Workload", &known)?;
        let family =
            fields.text("family").ok_or_else(|| source.error(text, "`family` is missing"))?;
        let family = read_family(family, source, registry)?;
        let mut sweeps = Vec::new();
        for axis in axes {
            if let Some(list) = fields.text(axis) {
                let size = |number: u64| number.try_into().unwrap_or(usize::MAX);
                sweeps.push((axis, source.numbers(list)?.into_iter().map(size).collect()));
            }
        }
        let word = |value: &RawValue| value.trim().get_ron().into();
        let in_full = family.to_string();
        let shown = if in_full.len() <= MAX_SHOWN { &in_full } else { &family.name };
        Ok(Self {
            place: format!("{}: workload {number} ({shown})", source.line_of(text)),
            family,
            patterns_from: fields.read("patterns_from")?.unwrap_or_default(),
            alphabet: fields.read("alphabet")?.map(word),
            model: fields.read("model")?.map(word),
            sweeps,
            answers: fields.one_or_more("answer")?,
        })
    }

    /// An empty list, which is refused later, does not hide the length of the others.
    pub(super) fn case_count(&self) -> usize {
        let arguments = self.family.arguments.iter().map(|(_, value)| each_value(value).len());
        let sizes = self.sweeps.iter().map(|(_, sizes)| sizes.len());
        let lists = sizes.chain(arguments).chain([self.answers.len()]);
        lists.map(|len| len.max(1)).fold(1, usize::saturating_mul)
    }

    /// Smaller cases come first, so that an algorithm that times out can skip the larger ones.
    pub fn cases(&self, registry: &Registry, seed: u64, data: &Path) -> Result<Vec<Case>> {
        let (mut arguments, mut sizes) = (Vec::new(), Vec::new());
        for (name, value) in &self.family.arguments {
            let values = each_value(value);
            ensure!(!values.is_empty(), "`{name}` {EMPTY_LIST}");
            arguments.push(values.iter().map(|one| (name.clone(), one.clone())).collect());
        }
        for (axis, mut values) in self.sweeps.clone() {
            ensure!(!values.is_empty(), "`{axis}` {EMPTY_LIST}");
            values.sort_unstable();
            sizes.push(values.iter().map(|&size| (axis.to_string(), size)).collect());
        }
        let family = registry.get_family(&self.family.name)?;
        let task = choose_task(family, self.alphabet.as_deref(), self.model.as_deref())?;
        let (points, mut cases) = (combinations(sizes), Vec::new());
        for arguments in combinations(arguments) {
            for sizes in &points {
                let case = Case {
                    family: FamilySpec { name: family.name().into(), arguments: arguments.clone() },
                    task,
                    sizes: Sizes::from_iter(sizes.clone()),
                    patterns_from: self.patterns_from.clone(),
                    answer: None,
                    padding: 0,
                    seed,
                    data: data.into(),
                };
                cases.push(case.complete(family)?);
            }
        }
        if self.answers.is_empty() {
            return Ok(cases);
        }
        let with =
            |&job: &Job| cases.iter().map(move |case| Case { answer: Some(job), ..case.clone() });
        Ok(self.answers.iter().flat_map(with).collect())
    }
}

fn each_value(argument: &Value) -> &[Value] {
    argument.as_array().map_or(std::slice::from_ref(argument), Vec::as_slice)
}

/// Reads `Name`, `Name(parameter: value, ...)` or `Name("file")`.
fn read_family<'t>(text: &'t str, source: &Source<'t>, registry: &Registry) -> Result<FamilySpec> {
    let name_len = text.find(|c: char| !c.is_alphanumeric() && c != '_').unwrap_or(text.len());
    let (name, rest) = text.split_at(name_len);
    let family = registry.get_family(name).map_err(|error| source.error(text, error))?;
    let parameters = [family.numbers(), family.files()].concat();
    let values = match (family.numbers(), family.files()) {
        _ if rest.is_empty() => vec![None; parameters.len()],
        ([], [_]) => vec![Some(source.read::<(&RawValue,)>(rest)?.0.trim().get_ron())],
        _ => {
            let fields = source.fields(rest, "Family", &parameters)?;
            parameters.iter().map(|parameter| fields.text(parameter)).collect()
        }
    };
    let mut arguments = Vec::new();
    for (&parameter, value) in parameters.iter().zip(values) {
        let missing = || source.error(text, format!("{name} needs its `{parameter}` in brackets"));
        let value = value.ok_or_else(missing)?;
        let value: Value = match (family.files().contains(&parameter), value.starts_with('[')) {
            (true, true) => source.read::<Vec<String>>(value)?.into(),
            (true, false) => source.read::<String>(value)?.into(),
            (false, _) => match source.numbers(value)?[..] {
                [one] => one.into(),
                ref all => all.into(),
            },
        };
        arguments.push((parameter.into(), value));
    }
    Ok(FamilySpec { name: name.into(), arguments })
}

/// An object whose fields keep their order.
struct Object<'a, T>(&'a [(String, T)]);

impl<T: Serialize> Serialize for Object<'_, T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.0.iter().map(|(name, value)| (name, value)))
    }
}

/// The form in `run.json`. The family is written as serde would write an enum variant of that name.
impl Serialize for Workload {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let (mut fields, name) = (serializer.serialize_map(None)?, self.family.name.clone());
        match &self.family.arguments[..] {
            [] => fields.serialize_entry("family", &name),
            [(_, Value::String(file))] => {
                fields.serialize_entry("family", &Object(&[(name, file)]))
            }
            all => fields.serialize_entry("family", &Object(&[(name, Object(all))])),
        }?;
        self.alphabet.iter().try_for_each(|name| fields.serialize_entry("alphabet", name))?;
        self.model.iter().try_for_each(|name| fields.serialize_entry("model", name))?;
        self.sweeps.iter().try_for_each(|(axis, sizes)| fields.serialize_entry(axis, sizes))?;
        if self.patterns_from != PatternsFrom::Family {
            fields.serialize_entry("patterns_from", &self.patterns_from)?;
        }
        if !self.answers.is_empty() {
            fields.serialize_entry("answer", &self.answers)?;
        }
        fields.end()
    }
}
