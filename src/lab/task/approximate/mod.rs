//! Finding each pattern with up to k mismatches, or up to k edits.
//!
//! A match's position is its start for mismatches, and its end for edits. Its detail is its distance.
//! On a snake, a symbol is a segment with the corner after it, and the pattern goes one way only.

mod examples;
mod reference;

use anyhow::{Context, Result, ensure};

use super::find::{self, Words};
use super::snake::{self, Snakes};
use super::{Input, Model, Sizes, Task};
use crate::approximate::Errors;
use crate::lab::random::Random;
use crate::lab::searcher::Match;
use crate::snake::Shape;
use crate::symbol::Symbol;

/// The task with these errors on one alphabet. `$words` turns the exact task's input into words.
macro_rules! task {
    ($errors:ident, $name:literal, Turns) => {
        Task {
            own_axes: &["errors"],
            complete: |sizes| refuse_errors(sizes, 2),
            examples: snake::TASK.examples,
            takes_programs: false,
            ..task!($errors, $name, "Turns", "snakes", u32, snake::TASK, turns)
        }
    };
    ($errors:ident, $name:literal, $alphabet:literal, $label:literal, $symbol:ty, $exact:expr) => {
        task!($errors, $name, $alphabet, $label, $symbol, $exact, <dyn Input>::into_type)
    };
    ($errors:ident, $name:literal, $alphabet:literal, $label:literal, $symbol:ty, $exact:expr, $words:expr) => {
        Task {
            name: $name,
            alphabet: concat!($alphabet, "+", stringify!($errors)),
            label: concat!($label, " with ", $name),
            suffix: concat!(" on ", $label, " with ", $name),
            own_axes: &["pieces", "errors"],
            complete: |sizes| refuse_errors(sizes, 0),
            sketch: None,
            model: Some(Model {
                name: stringify!($errors),
                exact: &$exact,
                slack_axis: Some("errors"),
                adapt: |exact, k, random| {
                    plant::<$symbol>($words(exact), Errors::$errors, k, random)
                },
                reference: |input, k, visit| {
                    reference::matches::<$symbol>(input.of_type(), Errors::$errors, k, visit)
                },
                describe: |_, found| describe(Errors::$errors, found),
                shortest_match: |m, k| Errors::$errors.lengths(m, k).0,
            }),
            reduction: Some(find::reduction::<$symbol>(Some(Errors::$errors))),
            examples: &examples::EXAMPLES,
            ..$exact.base_of_model()
        }
    };
}

pub const TASKS: [Task; 10] = [
    task!(Mismatches, "mismatches", "U8", "bytes", u8, find::BYTES),
    task!(Mismatches, "mismatches", "U16", "U16 symbols", u16, find::U16),
    task!(Mismatches, "mismatches", "U32", "U32 symbols", u32, find::U32),
    task!(Mismatches, "mismatches", "U64", "U64 symbols", u64, find::U64),
    task!(Mismatches, "mismatches", Turns),
    task!(Edits, "edits", "U8", "bytes", u8, find::BYTES),
    task!(Edits, "edits", "U16", "U16 symbols", u16, find::U16),
    task!(Edits, "edits", "U32", "U32 symbols", u32, find::U32),
    task!(Edits, "edits", "U64", "U64 symbols", u64, find::U64),
    task!(Edits, "edits", Turns),
];

/// Requires `errors` to be given, and to be less than the pattern's number of symbols. That is m minus
/// `spare`, as a snake of m points has only m - 2 turns.
fn refuse_errors(sizes: &mut Sizes, spare: usize) -> Result<()> {
    let k = *sizes.get("errors").context("this model needs `errors`, as in `errors: [1, 3]`")?;
    let symbols = sizes.get("m").map_or(usize::MAX, |m| m.saturating_sub(spare));
    ensure!(k < symbols, "errors = {k} must be less than the pattern's {symbols} symbols");
    Ok(())
}

/// The shapes' turns as words. Each shape becomes one piece of the text.
fn turns(snakes: Box<dyn Input>) -> Words<u32> {
    let Snakes { shapes, patterns, .. } = snakes.into_type();
    let word = |shape: &Shape| bytemuck::cast_slice(shape.turns()).to_vec();
    let mut words = Words::new(Vec::new(), patterns.iter().map(word).collect());
    for (number, shape) in shapes.iter().enumerate() {
        words.breaks.extend((number > 0).then_some(words.text.len() as u32));
        words.text.extend(word(shape));
    }
    words
}

/// Gives each pattern k random changes that keep its length, so that it still has a match. The new
/// symbols are drawn from the text, and some may be the old ones. Without `random` nothing changes.
fn plant<S: Symbol + Ord + Default>(
    mut words: Words<S>,
    errors: Errors,
    k: usize,
    random: Option<Random>,
) -> Box<dyn Input> {
    let Some(mut random) = random else { return Box::new(words) };
    for pattern in &mut words.patterns {
        let mut left = k;
        while left > 0 {
            let (at, new) = (random.below(pattern.len()), *random.choose(&words.text));
            if errors == Errors::Edits && left >= 2 && random.below(2) == 0 {
                pattern.remove(random.below(pattern.len()));
                pattern.insert(at, new);
                left -= 2;
            } else {
                pattern[at] = new;
                left -= 1;
            }
        }
    }
    Box::new(words)
}

fn describe(errors: Errors, Match { pattern, position, detail }: Match) -> String {
    let place = if errors == Errors::Edits { "ending at" } else { "at" };
    format!("pattern {pattern} {place} {position} with distance {detail}")
}
