//! A case, which describes one input: a family with its parameters, a task, and one value of each size.

use std::fmt;
use std::path::{Path, PathBuf};

use anyhow::{Context, bail, ensure};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::{Family, Generated, Material, PatternsFrom, Random};
use crate::lab::formats::MAX_SIZE;
use crate::lab::task::find::Letters;
use crate::lab::task::{self, Input, Sizes, Task};

const MAX_PATTERNS: usize = 1_000_000;

/// A family's name and arguments, as in `Random(sigma: 4)`.
#[derive(Clone, Serialize, Deserialize)]
pub struct FamilySpec {
    pub name: String,
    /// Numbers and names of files, in the order that the family declares them.
    pub arguments: Vec<(String, Value)>,
}

impl FamilySpec {
    /// `quote` writes one argument.
    pub fn show(&self, quote: impl Fn(&Value) -> String) -> String {
        let named = |(name, value): &(String, Value)| format!("{name}: {}", quote(value));
        match &self.arguments[..] {
            [] => self.name.clone(),
            [(_, file @ Value::String(_))] => format!("{}({})", self.name, quote(file)),
            all => format!("{}({})", self.name, Vec::from_iter(all.iter().map(named)).join(", ")),
        }
    }
}

/// Seeds depend on this text, so it must never change.
impl fmt::Display for FamilySpec {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.show(Value::to_string))
    }
}

/// What a [`Family`] is asked to generate.
#[derive(Clone, Serialize, Deserialize)]
pub struct Case {
    pub(crate) family: FamilySpec,
    pub(crate) task: &'static Task,
    pub(crate) sizes: Sizes,
    pub(crate) patterns_from: PatternsFrom,
    /// How much n and m exceed what the family generates, as when its words become snakes.
    pub(super) padding: usize,
    pub(crate) seed: u64,
    /// The folder that the family's file names start from.
    pub(crate) data: PathBuf,
}

impl Case {
    /// The letters of the text, the points of a snake, or the elements of a queue.
    pub fn n(&self) -> usize {
        self.sizes["n"] - self.padding
    }

    /// The same for each pattern. It is at most [`n`](Self::n).
    pub fn m(&self) -> usize {
        self.sizes["m"] - self.padding
    }

    /// The number of patterns.
    pub fn patterns(&self) -> usize {
        self.sizes["patterns"]
    }

    /// The most errors that a match may have. It is 0 unless the model is `Mismatches` or `Edits`.
    pub fn errors(&self) -> usize {
        self.size("errors")
    }

    /// The size on an axis that only some tasks have, or 0.
    pub(super) fn size(&self, axis: &str) -> usize {
        self.sizes.get(axis).copied().unwrap_or(0)
    }

    /// The value of a parameter. Panics unless it is among [`Family::numbers`].
    pub fn number(&self, name: &str) -> u64 {
        self.argument(name).and_then(Value::as_u64).expect("the family declares this number")
    }

    /// The path of a data file. Panics unless it is among [`Family::files`].
    pub fn file(&self, name: &str) -> PathBuf {
        let file = self.argument(name).and_then(Value::as_str);
        self.data.join(file.expect("the family declares this file"))
    }

    /// Random numbers that depend on the seed, the family, its parameters and n, but not on m. So a
    /// family can give the same text for every m.
    pub fn random(&self) -> Random {
        Random::new(self.seed, &format!("{}/{}", self.family, self.sizes["n"]))
    }

    fn argument(&self, name: &str) -> Option<&Value> {
        self.family.arguments.iter().find(|(known, _)| known == name).map(|(_, value)| value)
    }

    /// Fills in the sizes that are left out, and refuses a case that cannot be generated.
    pub(crate) fn new(
        family: &dyn Family,
        written: FamilySpec,
        (alphabet, model): (Option<&str>, Option<&str>),
        sizes: Sizes,
        patterns_from: PatternsFrom,
        seed: u64,
        data: &Path,
    ) -> anyhow::Result<Self> {
        let task = choose_model(choose_task(family, alphabet)?, model)?;
        let spelling = task.exact().spelling.as_ref().filter(|_| family.task() == "find");
        let padding = spelling.map_or(0, |spelling| spelling.padding);
        let has_words = task.exact().name == "find" || patterns_from == PatternsFrom::Family;
        ensure!(has_words, "{} have no `patterns_from`", task.label);
        let mut case =
            Self { family: written, task, sizes, patterns_from, padding, seed, data: data.into() };
        case.take_sizes_from_list()?;
        case.sizes.entry("patterns".into()).or_insert(1);
        for axis in ["n", "m"] {
            if let Some(size) = family.default_size(axis, &case)? {
                case.sizes.entry(axis.into()).or_insert(size.saturating_add(padding));
            }
        }
        (task.complete)(&mut case.sizes)?;
        case.validate(family)?;
        Ok(case)
    }

    fn validate(&self, family: &dyn Family) -> anyhow::Result<()> {
        for axis in self.sizes.keys() {
            ensure!(
                self.axes().any(|own| own == axis),
                "{} have no `{axis}`{}",
                self.task.label,
                model_with(axis, self.task)
            );
        }
        for axis in task::AXES {
            ensure!(self.sizes.contains_key(axis), "`{axis}` is missing");
        }
        let [n, m, patterns] = self.main_sizes();
        ensure!(n <= MAX_SIZE, "n = {n} is over the limit of {MAX_SIZE}");
        // A file's patterns may be too long for the text, unless the family makes its text from m.
        let is_listed = matches!(self.patterns_from, PatternsFrom::File(_));
        let apart = "give these sizes workloads of their own";
        ensure!(
            m <= n || is_listed && family.shortest_pattern() == 0,
            "m = {m} is more than n = {n}; {apart}"
        );
        if let Some(&piece) = self.sizes.get("pieces") {
            ensure!(piece > 0, "`pieces` is the length of a piece, so it cannot be 0");
            ensure!(m <= piece || is_listed, "m = {m} is more than a piece of {piece}; {apart}");
        }
        let most = MAX_PATTERNS;
        ensure!((1..=most).contains(&patterns), "`patterns` must be from 1 to {most}");
        ensure!(
            is_listed || m.saturating_mul(patterns) <= MAX_SIZE,
            "{patterns} patterns of {m} are over the limit of {MAX_SIZE} in all"
        );
        let shortest = self.task.shortest_pattern.max(family.shortest_pattern() + self.padding);
        ensure!(m >= shortest, "m = {m} is too small: this family needs at least {shortest}");
        family.validate(self)
    }

    pub(crate) fn axes(&self) -> impl Iterator<Item = &'static str> {
        task::AXES
            .iter()
            .chain(self.task.own_axes)
            .copied()
            .filter(|&axis| self.sizes.contains_key(axis))
    }

    /// The value of the column `family`. Cases that differ in it are never drawn as one curve.
    pub(crate) fn family_label(&self) -> String {
        match &self.patterns_from {
            PatternsFrom::Family => self.family.to_string(),
            other => format!("{}, patterns_from: {other:?}", self.family),
        }
    }

    /// Warnings about the family's input and the file of patterns. They do not stop the case from
    /// running.
    pub(crate) fn notes(&self, family: &dyn Family) -> Vec<String> {
        let of_list = self.pattern_list().into_iter().flatten().flat_map(|list| list.notes());
        let all = family.notes(self).into_iter().chain(of_list);
        all.map(|note| format!("{}: {note}", self.family_label())).collect()
    }

    /// The name that stored results know the case by.
    pub(crate) fn id(&self) -> String {
        let key = |axis: &'static str| if axis == "patterns" { "k" } else { axis };
        let sizes: String =
            self.axes().map(|axis| format!("/{}={}", key(axis), self.sizes[axis])).collect();
        format!("{}/{}{sizes}", self.family_label(), self.task.alphabet)
    }

    /// n, m and the number of patterns.
    pub(crate) fn main_sizes(&self) -> [usize; 3] {
        task::AXES.map(|axis| self.sizes[axis])
    }

    /// Its data files, each with the most bytes that are read of it.
    pub(crate) fn files(&self) -> impl Iterator<Item = (PathBuf, u64)> {
        let list =
            if let PatternsFrom::File(name) = &self.patterns_from { Some(&**name) } else { None };
        let names = self.family.arguments.iter().filter_map(|(_, value)| value.as_str());
        let most_read = super::files::most_bytes_read(&self.family.name);
        names.chain(list).map(move |name| (self.data.join(name), most_read))
    }

    pub(crate) fn generate(&self, family: &dyn Family) -> anyhow::Result<Box<dyn Input>> {
        let mut input = self.spell(family.generate(self)?)?;
        let [n, m, patterns] = self.main_sizes();
        let wrong_sizes = format!("{}: the family's input does not have these sizes", self.id());
        ensure!(input.lengths().texts.iter().sum::<usize>() == n, wrong_sizes);
        let has_cut_patterns = input.pattern_count() == 0;
        if has_cut_patterns {
            self.cut_patterns(&mut *input)?;
        }
        let is_listed = matches!(self.patterns_from, PatternsFrom::File(_));
        let lengths = input.lengths().patterns;
        ensure!(
            is_listed || lengths.len() == patterns && lengths.iter().max() == Some(&m),
            wrong_sizes
        );
        // The patterns are chosen first, so that they are the same for every length of piece.
        self.sizes.get("pieces").inspect(|&&len| input.cut_into_pieces(len));
        let slack = self.task.slack_axis().map_or(0, |axis| self.sizes[axis]);
        Ok(self.task.loosen(input, slack, has_cut_patterns.then(|| self.cuts())))
    }

    fn spell(&self, Generated(material): Generated) -> anyhow::Result<Box<dyn Input>> {
        let task = self.task.exact();
        let (mut letters, in_upper_case, spelling) = match (material, &task.spelling) {
            (Material::Letters(letters), Some(spelling)) => (letters, false, spelling),
            (Material::UpperCase(words), Some(spelling)) => {
                (Letters::Narrow(words), true, spelling)
            }
            (Material::Input(input), _) if input.data().type_id() == (task.input)() => {
                return Ok(input);
            }
            _ => bail!("{}: the family's input is not of the task that it declares", self.id()),
        };
        match &mut letters {
            Letters::Narrow(words) => self.choose_patterns(words, in_upper_case)?,
            Letters::Wide(words) => {
                self.choose_patterns(words, in_upper_case)?;
                let largest = words.patterns.iter().flatten().chain(&words.text).max();
                let fits = largest <= Some(&spelling.largest_letter);
                ensure!(fits, "{}: the family's letters do not fit this alphabet", self.id());
            }
        }
        Ok(match letters {
            // Bytes need no spelling, and a copy would double the memory for a large text.
            Letters::Narrow(words) if task.is_on_bytes() => Box::new(words),
            letters => (spelling.spell)(&letters),
        })
    }

    /// A small member of the same family, to show what it looks like.
    pub(crate) fn miniature(&self, family: &dyn Family) -> anyhow::Result<Box<dyn Input>> {
        let mut small = self.clone();
        for (axis, most) in task::AXES.into_iter().zip([48, 10, 1]) {
            small.sizes.insert(axis.into(), self.sizes[axis].min(most));
        }
        small.validate(family)?;
        small.generate(family)
    }
}

/// The tasks that loosen `exact`, each with its model's name.
fn models(exact: &Task) -> impl Iterator<Item = (&'static str, &'static Task)> {
    task::all().filter_map(move |task| {
        let model = task.model.as_ref().filter(|model| model.exact == exact)?;
        Some((model.name, task))
    })
}

/// The end of an error message, which names a model that has this axis. It is empty if none has.
fn model_with(axis: &str, task: &'static Task) -> String {
    let having = models(task.exact()).find(|(_, task)| task.own_axes.contains(&axis));
    having.map_or(String::new(), |(name, _)| format!(" without a `model` such as {name}"))
}

fn choose_model(exact: &'static Task, model: Option<&str>) -> anyhow::Result<&'static Task> {
    let all = || [("Exact", exact)].into_iter().chain(models(exact));
    let wanted = all().find(|(name, _)| model.is_none_or(|model| model.eq_ignore_ascii_case(name)));
    wanted.map(|(_, task)| task).with_context(|| {
        let names = Vec::from_iter(all().map(|(name, _)| name)).join(", ");
        format!("the models on {} are {names}", exact.label)
    })
}

fn choose_task(family: &dyn Family, alphabet: Option<&str>) -> anyhow::Result<&'static Task> {
    let possible = task::all().filter(|task| {
        task.name == family.task() || family.task() == "find" && task.spelling.is_some()
    });
    let is_wanted =
        |task: &&Task| alphabet.is_none_or(|name| task.alphabet.eq_ignore_ascii_case(name));
    possible.clone().find(is_wanted).with_context(|| {
        match &possible.map(|task| task.alphabet).collect::<Vec<_>>()[..] {
            [] => format!("there is no task `{}`", family.task()),
            [only] => format!("this family's alphabet is always {only}"),
            all => format!("this family's alphabet is one of {}", all.join(", ")),
        }
    })
}
