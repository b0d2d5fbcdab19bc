//! A built-in family as a row of a table, which gives only what differs from the defaults.

use super::{Case, Family, Generated, Result};
use crate::lab::task::{Task, find, snake};

type OfCase<T> = fn(&Case) -> Result<T>;

/// The fields are the methods of [`Family`].
pub struct Builtin {
    pub name: &'static str,
    pub task: &'static Task,
    pub numbers: &'static [&'static str],
    pub files: &'static [&'static str],
    pub shortest_pattern: usize,
    pub default_n: Option<OfCase<usize>>,
    pub default_m: Option<OfCase<usize>>,
    pub validate: OfCase<()>,
    pub notes: fn(&Case) -> Vec<String>,
    pub generate: OfCase<Generated>,
}

pub const fn of_words(name: &'static str, generate: OfCase<Generated>) -> Builtin {
    Builtin {
        name,
        task: &find::BYTES,
        numbers: &[],
        files: &[],
        shortest_pattern: 1,
        default_n: None,
        default_m: None,
        validate: |_| Ok(()),
        notes: |_| Vec::new(),
        generate,
    }
}

pub const fn of_snakes(name: &'static str, generate: OfCase<Generated>) -> Builtin {
    Builtin { task: &snake::TASK, ..of_words(name, generate) }
}

impl Family for Builtin {
    fn name(&self) -> &str {
        self.name
    }

    fn task(&self) -> &str {
        self.task.name
    }

    fn numbers(&self) -> &[&str] {
        self.numbers
    }

    fn files(&self) -> &[&str] {
        self.files
    }

    fn shortest_pattern(&self) -> usize {
        self.shortest_pattern
    }

    fn default_size(&self, axis: &str, case: &Case) -> Result<Option<usize>> {
        let default = if axis == "n" { self.default_n } else { self.default_m };
        default.map(|size| size(case)).transpose()
    }

    fn validate(&self, case: &Case) -> Result<()> {
        (self.validate)(case)
    }

    fn notes(&self, case: &Case) -> Vec<String> {
        (self.notes)(case)
    }

    fn generate(&self, case: &Case) -> Result<Generated> {
        (self.generate)(case)
    }
}
