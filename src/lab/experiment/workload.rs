//! A workload: a family, and the parameters and sizes to sweep it over.

use std::path::Path;

use anyhow::{Result, ensure};
use ron::value::RawValue;
use serde::ser::{Serialize, SerializeMap, Serializer};
use serde_json::Value;

use super::syntax::{Fields, Source};
use crate::lab::family::{Case, FamilySpec, PatternsFrom};
use crate::lab::registry::Registry;
use crate::lab::registry::values::combinations;
use crate::lab::task::{self, Sizes};

pub struct Workload {
    /// An argument that is swept is an array here.
    family: FamilySpec,
    pub patterns_from: PatternsFrom,
    pub alphabet: Option<String>,
    pub model: Option<String>,
    /// The values on each axis that it names, in the order of the axes.
    pub sweeps: Vec<(&'static str, Vec<usize>)>,
    /// Where it stands in the file, for messages.
    pub place: String,
}

impl Workload {
    /// A workload with no sizes yet. `family` is written as in an experiment.
    pub fn of_family(family: &str, registry: &Registry) -> Result<Self> {
        let family = read_family(family.trim(), &Source::new(family, "the family"), registry)?;
        let patterns_from = PatternsFrom::Family;
        Ok(Self {
            family,
            patterns_from,
            alphabet: None,
            model: None,
            sweeps: Vec::new(),
            place: String::new(),
        })
    }

    pub(super) fn parse<'t>(
        text: &'t RawValue,
        number: usize,
        source: &Source<'t>,
        registry: &Registry,
    ) -> Result<Self> {
        let whole = text.trim().get_ron();
        let Fields(fields) = source.read(whole)?;
        let field = |name: &str| fields.iter().find(|field| field.0 == name).map(|field| field.1);
        let mut axes = task::AXES.to_vec();
        for axis in task::all().flat_map(|task| task.own_axes) {
            axes.extend(Some(axis).filter(|axis| !axes.contains(axis)));
        }
        refuse_unknown(
            &fields,
            &[&["family", "alphabet", "model", "patterns_from"], &axes[..]].concat(),
            source,
        )?;

        let family = field("family").ok_or_else(|| source.error(whole, "`family` is missing"))?;
        let family = read_family(family, source, registry)?;
        let place = format!("{}: workload {number} ({family})", source.line_of(text));
        let word = |name: &str| -> Result<Option<String>> {
            let word: Option<&RawValue> = field(name).map_or(Ok(None), |one| source.read(one))?;
            Ok(word.map(|word| word.trim().get_ron().into()))
        };
        let (alphabet, model) = (word("alphabet")?, word("model")?);
        let mut sweeps = Vec::new();
        for axis in axes {
            if let Some(list) = field(axis).filter(|&list| list != "None") {
                let size = |number: u64| number.try_into().unwrap_or(usize::MAX);
                sweeps.push((axis, source.read_numbers(list)?.into_iter().map(size).collect()));
            }
        }
        let patterns_from =
            field("patterns_from").map_or(Ok(PatternsFrom::Family), |one| source.read(one))?;
        Ok(Self { family, patterns_from, alphabet, model, sweeps, place })
    }

    pub(super) fn case_count(&self) -> usize {
        let arguments = self.family.arguments.iter().map(|(_, value)| each_value(value).len());
        self.sweeps
            .iter()
            .map(|(_, sizes)| sizes.len())
            .chain(arguments)
            .fold(1, usize::saturating_mul)
    }

    /// Smaller cases come first, so that an algorithm that times out can skip the larger ones.
    pub fn cases(&self, registry: &Registry, seed: u64, data: &Path) -> Result<Vec<Case>> {
        let empty =
            |name: &str| format!("`{name}` is an empty list, so there is nothing to measure");
        let (mut arguments, mut sizes) = (Vec::new(), Vec::new());
        for (name, value) in &self.family.arguments {
            ensure!(!each_value(value).is_empty(), empty(name));
            arguments
                .push(each_value(value).iter().map(|one| (name.clone(), one.clone())).collect());
        }
        for (axis, values) in &self.sweeps {
            ensure!(!values.is_empty(), empty(axis));
            let mut values = Vec::from_iter(values.iter().map(|&size| (axis.to_string(), size)));
            values.sort_unstable();
            sizes.push(values);
        }
        let family = registry.get_family(&self.family.name)?;
        let task = (self.alphabet.as_deref(), self.model.as_deref());
        let (points, mut cases) = (combinations(sizes), Vec::new());
        for arguments in combinations(arguments) {
            let written = FamilySpec { name: self.family.name.clone(), arguments };
            for sizes in points.iter().cloned().map(Sizes::from_iter) {
                let from = self.patterns_from.clone();
                cases.push(Case::new(family, written.clone(), task, sizes, from, seed, data)?);
            }
        }
        Ok(cases)
    }
}

fn each_value(argument: &Value) -> &[Value] {
    argument.as_array().map_or(std::slice::from_ref(argument), Vec::as_slice)
}

fn refuse_unknown(fields: &[(String, &str)], known: &[&str], source: &Source) -> Result<()> {
    match fields.iter().find(|(name, _)| !known.contains(&name.as_str())) {
        Some((name, value)) => {
            let known = if known.is_empty() { "none".into() } else { known.join(", ") };
            Err(source.error(value, format!("unknown field `{name}`; those here are {known}")))
        }
        None => Ok(()),
    }
}

/// Reads `Name`, `Name(parameter: value, ...)` or `Name("file")`.
fn read_family<'t>(text: &'t str, source: &Source<'t>, registry: &Registry) -> Result<FamilySpec> {
    let name_len = text.find(|c: char| !c.is_alphanumeric() && c != '_').unwrap_or(text.len());
    let (name, rest) = text.split_at(name_len);
    let family = registry.get_family(name).map_err(|error| source.error(text, error))?;
    let parameters = [family.numbers(), family.files()].concat();
    let fields: Vec<(String, &str)> = match (family.numbers(), family.files()) {
        _ if rest.is_empty() => Vec::new(),
        ([], [file]) => {
            vec![(file.to_string(), source.read::<(&RawValue,)>(rest)?.0.trim().get_ron())]
        }
        _ => source.read::<Fields>(rest)?.0,
    };
    refuse_unknown(&fields, &parameters, source)?;
    let mut arguments = Vec::new();
    for parameter in parameters {
        let missing = || source.error(text, format!("{name} needs its `{parameter}` in brackets"));
        let &(_, value) = fields.iter().find(|field| field.0 == parameter).ok_or_else(missing)?;
        let value: Value = match (family.files().contains(&parameter), value.starts_with('[')) {
            (true, true) => source.read::<Vec<String>>(value)?.into(),
            (true, false) => source.read::<String>(value)?.into(),
            (false, _) => match source.read_numbers(value)?[..] {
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
        fields.end()
    }
}
