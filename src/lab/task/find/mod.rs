//! Finding every occurrence of each pattern in a text. A match's position is where it starts.

pub(super) mod examples;
mod mutations;
pub mod notation;
mod solver;
mod words;
mod worst_cases;

use std::any::TypeId;

pub use self::mutations::any_letter;
pub(super) use self::mutations::{MUTATIONS, piece};
pub(super) use self::solver::reduction;
pub use self::words::{Letters, Words};
pub use self::worst_cases::{WORST_CASES, WorstCase};
use super::{Spelling, Task};
use crate::symbol::Symbol;

pub const BYTES: Task = Task { takes_programs: true, ..task::<u8>("U8", "bytes", " on bytes") };
pub const U16: Task = task::<u16>("U16", "U16 symbols", " on U16 symbols");
pub const U32: Task = task::<u32>("U32", "U32 symbols", " on U32 symbols");
pub const U64: Task = task::<u64>("U64", "U64 symbols", " on U64 symbols");

pub const TASKS: [Task; 4] = [BYTES, U16, U32, U64];

const fn task<S: Symbol + Ord + Default + TryFrom<u64>>(
    alphabet: &'static str,
    label: &'static str,
    suffix: &'static str,
) -> Task {
    Task {
        name: "find",
        alphabet,
        label,
        suffix,
        input: TypeId::of::<Words<S>>,
        own_axes: &["pieces"],
        shortest_pattern: 1,
        complete: |_| Ok(()),
        spelling: Some(Spelling {
            spell: |letters| Box::new(letters.map(|code| S::try_from(code).unwrap_or_default())),
            largest_letter: u64::MAX >> (64 - 8 * size_of::<S>()),
            padding: 0,
        }),
        sketch: None,
        model: None,
        prepares_text: false,
        takes_programs: false,
        reduction: Some(reduction::<S>(None)),
        specialists: &[],
        examples: &examples::EXAMPLES,
        mutations: &MUTATIONS,
    }
}
