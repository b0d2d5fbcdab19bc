//! Families of inputs. An input depends only on the seed and its own case, on every machine.

mod absent;
mod approximate;
mod case;
mod files;
mod patterns;
mod queues;
mod records;
mod sets;
mod similar_snakes;
mod snakes;
mod words;

pub use self::case::{Case, FamilySpec};
pub use self::patterns::{NoPattern, PatternsFrom};
pub use crate::lab::random::Random;
use crate::lab::task::Input;
use crate::lab::task::find::{Letters, WORST_CASES, Words};
use crate::lab::task::snake::Snakes;
use crate::queue::Order;
use crate::snake::{Mirror, Shape};

pub fn builtin() -> impl Iterator<Item = &'static dyn Family> {
    fn each(families: &'static [impl Family]) -> Vec<&'static dyn Family> {
        families.iter().map(|family| family as &dyn Family).collect()
    }
    let groups = [
        each(&WORST_CASES),
        each(&[words::RandomWords]),
        each(&[files::Corpus]),
        each(&[files::Given]),
        each(&[sets::Vocabulary]),
        each(&sets::HARD_SETS),
        each(&approximate::FAMILIES),
        each(&[records::Sequences]),
        each(&[records::Shapes]),
        each(&snakes::FAMILIES),
        each(&[snakes::RandomSnake]),
        each(&similar_snakes::FAMILIES),
        each(&queues::FAMILIES),
    ];
    groups.into_iter().flatten()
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
    Letters(Letters),
    /// Words in upper case. Patterns that are read from a file are converted to match.
    UpperCase(Words<u8>),
    Input(Box<dyn Input>),
}

impl Generated {
    /// Words whose letters are bytes.
    pub fn words(text: Vec<u8>, patterns: Vec<Vec<u8>>) -> Self {
        Self(Material::Letters(Letters::Narrow(Words::new(text, patterns))))
    }

    /// Words whose letters may be larger, but must fit the case's alphabet.
    pub fn wide_words(text: Vec<u64>, patterns: Vec<Vec<u64>>) -> Self {
        Self(Material::Letters(Letters::Wide(Words::new(text, patterns))))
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
