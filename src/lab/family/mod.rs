//! Families of inputs. An input depends only on the seed and its own case, on every machine.

mod absent;
mod builtin;
mod case;
mod data;
mod files;
mod patterns;
mod queues;
mod records;
mod snakes;
mod survey;
mod tasks;
mod words;

pub use self::case::{Case, FamilySpec};
pub use self::files::{files_of, is_converted};
pub use self::patterns::{PatternsFrom, Unmeasurable};
pub use self::tasks::choose_task;
pub use crate::lab::random::Random;
use crate::lab::task::Input;
use crate::lab::task::find::{Letters, WORST_CASES, Words};
use crate::lab::task::snake::Snakes;
use crate::queue::Order;
use crate::snake::{Mirror, Shape};

pub fn builtin() -> impl Iterator<Item = &'static dyn Family> {
    let tables =
        [words::FAMILIES, files::FAMILIES, records::FAMILIES, snakes::FAMILIES, queues::FAMILIES];
    let worst_cases = WORST_CASES.iter().map(|family| family as &dyn Family);
    worst_cases.chain(tables.into_iter().flatten().map(|family| family as &dyn Family))
}

/// What a family's methods return. Any error converts into it, and the user reads its message.
pub type Result<T> = anyhow::Result<T>;

/// A generator of inputs, which experiments and `generate` know by name.
///
/// ```
/// use needlework::family::{Case, Family, Generated, Result};
///
/// /// `Runs(length: 5)`: runs of five equal letters.
/// struct Runs;
///
/// impl Family for Runs {
///     fn name(&self) -> &str {
///         "Runs"
///     }
///
///     fn numbers(&self) -> &[&str] {
///         &["length"]
///     }
///
///     fn generate(&self, case: &Case) -> Result<Generated> {
///         let length = case.number("length").max(1) as usize;
///         let text = (0..case.n()).map(|i| b"ab"[i / length % 2]).collect();
///         Ok(Generated::words(text, Vec::new()))
///     }
/// }
///
/// let registry = needlework::Registry::builtin().family(Runs);
/// ```
pub trait Family: Send + Sync + 'static {
    /// Its name, of letters, digits and underscores.
    fn name(&self) -> &str;

    /// The task that its inputs are of: `"find"`, `"snake"` or `"queue"`. The words of a `"find"`
    /// family can be spelt in any alphabet, and as snakes.
    fn task(&self) -> &str {
        "find"
    }

    /// The names of its parameters that are whole numbers.
    fn numbers(&self) -> &[&str] {
        &[]
    }

    /// The names of its parameters that are data files. If one is all that the family takes, it is
    /// written without its name, as in `Corpus("bible.txt")`.
    fn files(&self) -> &[&str] {
        &[]
    }

    /// The least [`Case::m`] for which the family can make its input. With 0, the family also states
    /// that its text does not depend on m, so that patterns from a file may be longer than the text.
    fn shortest_pattern(&self) -> usize {
        1
    }

    /// The value of `"n"` or `"m"` if a workload leaves it out. The case's sizes may not be set yet, so
    /// use only its parameters.
    fn default_size(&self, axis: &str, case: &Case) -> Result<Option<usize>> {
        let _ = (axis, case);
        Ok(None)
    }

    /// Refuses a case that it cannot generate, before anything is measured.
    fn validate(&self, case: &Case) -> Result<()> {
        let _ = case;
        Ok(())
    }

    /// Warnings about a case that do not stop it from running. They are printed, and shown in the
    /// report.
    fn notes(&self, case: &Case) -> Vec<String> {
        let _ = case;
        Vec::new()
    }

    /// Makes the input, which must have the case's sizes and depend on nothing but the case. If its
    /// patterns differ in length, m is the longest.
    fn generate(&self, case: &Case) -> Result<Generated>;
}

/// A family's input. If it has no patterns, they are cut from its text at random.
pub struct Generated(Material);

enum Material {
    /// If they are in upper case, patterns that are read from a file are converted to match.
    Letters {
        letters: Letters,
        in_upper_case: bool,
    },
    Input(Box<dyn Input>),
}

impl Generated {
    /// Words whose letters are bytes.
    pub fn words(text: Vec<u8>, patterns: Vec<Vec<u8>>) -> Self {
        let letters = Letters::Narrow(Words::new(text, patterns));
        Self(Material::Letters { letters, in_upper_case: false })
    }

    /// Words whose letters may be larger, but must fit the case's alphabet.
    pub fn wide_words(text: Vec<u64>, patterns: Vec<Vec<u64>>) -> Self {
        let letters = Letters::Wide(Words::new(text, patterns));
        Self(Material::Letters { letters, in_upper_case: false })
    }

    /// A snake and its patterns, none of them closed.
    pub fn snakes(snake: Shape, patterns: Vec<Shape>) -> Self {
        Self::input(Snakes::new(vec![snake], patterns, Mirror::Excluded))
    }

    /// The elements to take from a rotating queue.
    pub fn queue(order: Order) -> Self {
        Self::input(order)
    }

    pub(crate) fn input(input: impl Input) -> Self {
        Self(Material::Input(Box::new(input)))
    }
}
