//! The problems that algorithms compete on.
//!
//! Each has a folder with its input, its right answer, its labels, the ways to solve it, its examples
//! for `check` and its mutations for `hunt`. The files here say what those must provide.
//! Throughout, n is the size of the text and m the size of a pattern.

mod approximate;
mod dictionary;
mod example;
pub mod find;
mod input;
mod model;
pub mod queue;
pub mod similar;
pub mod snake;
mod solving;

use std::any::TypeId;
use std::collections::BTreeMap;

use serde::{Deserialize, Deserializer, Serialize, Serializer};

pub use self::example::{Audience, Candidate, Example, Examples, Mutations, Shrinker, Word, cut};
use self::find::Letters;
pub use self::input::{Input, InputFile, Lengths, Visit, save_files};
use self::model::Model;
pub use self::solving::{Preparation, Prepared, Reduction, Specialist};
use crate::approximate::Errors;
use crate::snake::Point;

/// Every task, on each of its alphabets. A task's first alphabet is its default.
pub fn all() -> impl Iterator<Item = &'static Task> + Clone {
    const ALL: &[&[Task]] =
        &[&find::TASKS, &[snake::TASK], &similar::TASKS, &approximate::TASKS, &[queue::TASK]];
    ALL.iter().copied().flatten()
}

/// The task of a command that is told of none.
pub const DEFAULT: &Task = &find::BYTES;

/// The axes that every task has. An axis is a size that an experiment can vary.
pub const AXES: [&str; 3] = ["n", "m", "patterns"];

/// What a report calls an axis.
pub fn axis_label(axis: &str) -> &str {
    if axis == "pieces" { "piece length" } else { axis }
}

/// A value for each axis.
pub type Sizes = BTreeMap<String, usize>;

/// The points of a text and of its first pattern.
pub type SketchPoints = [Vec<Point>; 2];

/// A problem on one alphabet.
#[derive(Clone, Copy)]
pub struct Task {
    pub name: &'static str,
    /// The task's unique key: the alphabet as experiments write it, followed by `+` and the model's
    /// name if it has a model, as in `U8+Edits`.
    pub alphabet: &'static str,
    /// What a report calls the inputs, such as "bytes".
    pub label: &'static str,
    /// What a report puts after a family's name, such as " on bytes".
    pub suffix: &'static str,
    /// The type of its [`Input`].
    pub input: fn() -> TypeId,
    /// Its axes beyond [`AXES`]. A case need not have them.
    pub own_axes: &'static [&'static str],
    pub shortest_pattern: usize,
    /// Fills in the sizes that have a default, and refuses those that make no sense.
    pub complete: fn(&mut Sizes) -> anyhow::Result<()>,
    /// Present if words can be turned into its inputs. The families of words then serve it too.
    pub spelling: Option<Spelling>,
    /// Gives the points for a picture of an input. It is `None` if the inputs cannot be drawn.
    pub sketch: Option<fn(&dyn Input) -> SketchPoints>,
    pub model: Option<Model>,
    /// Preparing includes work on the text, so the time for a few patterns cannot be scaled up to all.
    pub prepares_text: bool,
    /// Its inputs have a form that a whole program can be given.
    pub takes_programs: bool,
    pub reduction: Option<Reduction>,
    pub specialists: &'static [Specialist],
    pub examples: &'static Examples,
    pub mutations: &'static Mutations,
}

impl Task {
    /// What a model starts from: the exact task, less what serves only that.
    const fn base_of_model(self) -> Self {
        Self { spelling: None, specialists: &[], ..self }
    }

    /// The first task that is solved by finding bytes with these errors.
    pub fn on_bytes(errors: Option<Errors>) -> &'static Self {
        let fits = |own: Reduction| own.symbol_bytes == 1 && own.errors == errors;
        all().find(|task| task.reduction.is_some_and(fits)).expect("each kind of error has a task")
    }

    /// Whether its inputs are words of bytes.
    pub fn is_on_bytes(&'static self) -> bool {
        *self.exact() == find::BYTES
    }
}

/// How words become a task's input.
#[derive(Clone, Copy)]
pub struct Spelling {
    pub spell: fn(&Letters) -> Box<dyn Input>,
    pub largest_letter: u64,
    /// How much n and m exceed the numbers of letters.
    pub padding: usize,
}

impl PartialEq for Task {
    fn eq(&self, other: &Self) -> bool {
        self.alphabet == other.alphabet
    }
}

impl Serialize for Task {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.alphabet.serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for &'static Task {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let alphabet = String::deserialize(deserializer)?;
        all().find(|task| task.alphabet == alphabet).ok_or(serde::de::Error::custom("no such task"))
    }
}
