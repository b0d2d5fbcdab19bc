//! A case, which describes one input: a family with its parameters, a task, and one value of each size.

use std::fmt;
use std::path::PathBuf;

use anyhow::{Context, bail, ensure};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::tasks::{models, task_of};
use super::{Family, Generated, Material, PatternsFrom, Random};
use crate::lab::formats::MAX_SIZE;
use crate::lab::results::Job;
use crate::lab::task::find::Letters;
use crate::lab::task::{self, Input, Sizes, Task};

const MAX_PATTERNS: usize = 1_000_000;

/// A family's name and arguments, as in `Random(sigma: 4)`.
#[derive(Clone, Default, Serialize, Deserialize)]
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
    /// The value of the column `answer`, if the experiment has both. The input does not depend on it.
    pub(crate) answer: Option<Job>,
    /// How much n and m exceed what the family generates, as when its words become snakes.
    pub(crate) padding: usize,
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
    pub(crate) fn complete(mut self, family: &dyn Family) -> anyhow::Result<Self> {
        let makes_words = task_of(family)?.is_on_bytes();
        if makes_words && let Some(spelling) = self.task.exact().spelling {
            self.padding = spelling.padding;
        }
        let has_words = makes_words && self.padding == 0;
        let has_own_patterns = self.patterns_from == PatternsFrom::Family;
        ensure!(has_words || has_own_patterns, "{} have no `patterns_from`", self.task.label);
        self.take_sizes_from_list()?;
        self.sizes.entry("patterns".into()).or_insert(1);
        for axis in ["n", "m"] {
            if !self.sizes.contains_key(axis)
                && let Some(size) = family.default_size(axis, &self)?
            {
                self.sizes.insert(axis.into(), size.saturating_add(self.padding));
            }
        }
        (self.task.complete)(&mut self.sizes)?;
        self.validate(family)?;
        Ok(self)
    }

    fn validate(&self, family: &dyn Family) -> anyhow::Result<()> {
        if let Some(axis) = self.sizes.keys().find(|&axis| self.axes().all(|own| own != axis)) {
            let lack = format!("{} have no `{axis}`", self.task.label);
            match models(self.task.exact())
                .iter()
                .find(|(_, task)| task.own_axes.contains(&&**axis))
            {
                Some((model, _)) => bail!("{lack} without a `model` such as {model}"),
                None => bail!(lack),
            }
        }
        for axis in task::AXES {
            ensure!(self.sizes.contains_key(axis), "`{axis}` is missing");
        }
        let [n, m, patterns] = self.main_sizes();
        ensure!(n <= MAX_SIZE, "n = {n} is over the limit of {MAX_SIZE}");
        // A file's patterns may be too long for the text, unless the family makes its text from m.
        let is_listed = self.patterns_from.file().is_some();
        let apart = "give these sizes workloads of their own";
        let may_be_longer = is_listed && family.shortest_pattern() == 0;
        ensure!(m <= n || may_be_longer, "m = {m} is more than n = {n}; {apart}");
        if let Some(&piece) = self.sizes.get("pieces") {
            ensure!(piece > 0, "`pieces` is the length of a piece, so it cannot be 0");
            ensure!(m <= piece || is_listed, "m = {m} is more than a piece of {piece}; {apart}");
        }
        let most = MAX_PATTERNS;
        ensure!((1..=most).contains(&patterns), "`patterns` must be from 1 to {most}");
        let fits = is_listed || m.saturating_mul(patterns) <= MAX_SIZE;
        ensure!(fits, "{patterns} patterns of {m} are over the limit of {MAX_SIZE} in all");
        let shortest = self.task.shortest_pattern.max(family.shortest_pattern() + self.padding);
        ensure!(m >= shortest, "m = {m} is too small: this family needs at least {shortest}");
        family.validate(self)
    }

    pub(crate) fn axes(&self) -> impl Iterator<Item = &'static str> {
        let possible = task::AXES.iter().chain(self.task.own_axes).copied();
        possible.filter(|&axis| self.sizes.contains_key(axis))
    }

    /// The value of the column `family`. Cases that differ in it are never drawn as one curve.
    pub(crate) fn family_label(&self) -> String {
        match &self.patterns_from {
            PatternsFrom::Family => self.family.to_string(),
            other => format!("{}, patterns_from: {other:?}", self.family),
        }
    }

    /// Warnings about the family's input. They do not stop the case from running.
    pub(crate) fn notes(&self, family: &dyn Family) -> Vec<String> {
        family.notes(self).iter().map(|note| format!("{}: {note}", self.family_label())).collect()
    }

    /// The name that stored results know the case by.
    pub(crate) fn id(&self) -> String {
        self.input_id() + &self.answer.map_or(String::new(), |job| format!("/answer={job:?}"))
    }

    fn input_id(&self) -> String {
        let key = |axis: &'static str| if axis == "patterns" { "k" } else { axis };
        let sizes: String =
            self.axes().map(|axis| format!("/{}={}", key(axis), self.sizes[axis])).collect();
        format!("{}/{}{sizes}", self.family_label(), self.task.alphabet)
    }

    /// The case as `seeds` draws it for the `number`th time, counted from 0. Later draws have nothing in
    /// common with other cases', so that their errors are independent.
    pub(crate) fn draw(&self, number: usize) -> Self {
        let mut random = Random::new(self.seed, &format!("{}/draw {number}", self.input_id()));
        let seed = if number == 0 { self.seed } else { random.below_u64(u32::MAX.into()) };
        Self { seed, ..self.clone() }
    }

    /// n, m and the number of patterns.
    pub(crate) fn main_sizes(&self) -> [usize; 3] {
        task::AXES.map(|axis| self.sizes[axis])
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
        let is_listed = self.patterns_from.file().is_some();
        let lengths = input.lengths().patterns;
        let has_sizes = lengths.len() == patterns && lengths.iter().max() == Some(&m);
        ensure!(has_sizes || is_listed, wrong_sizes);
        // The patterns are chosen first, so that they are the same for every length of piece.
        if let Some(&len) = self.sizes.get("pieces") {
            input.cut_into_pieces(len);
        }
        let slack = self.task.slack_axis().map_or(0, |axis| self.sizes[axis]);
        Ok(self.task.loosen(input, slack, has_cut_patterns.then(|| self.cuts())))
    }

    fn spell(&self, Generated(material): Generated) -> anyhow::Result<Box<dyn Input>> {
        let task = self.task.exact();
        let other_task = || format!("{}: the family's input is not of its own task", self.id());
        let (mut letters, in_upper_case) = match material {
            Material::Letters { letters, in_upper_case } => (letters, in_upper_case),
            Material::Input(input) if input.data().type_id() == (task.input)() => return Ok(input),
            Material::Input(_) => bail!(other_task()),
        };
        let spelling = task.spelling.with_context(other_task)?;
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
