//! Finding each pattern with up to k mismatches, or up to k edits.
//!
//! A match's position is its start for mismatches, and its end for edits. Its detail is its distance.
//! On a snake, a symbol is a segment with the corner after it, and the pattern goes one way only.

use std::any::TypeId;
use std::ops::ControlFlow::{self, Continue};

use anyhow::{Context, Result, ensure};

use super::find::{self, Words};
use super::snake::{self, Snakes};
use super::{Begin, Input, InputFile, Lengths, Match, Model, Sizes, Solver, Task, Visit};
use crate::approximate::{self, ApproximateMatcher, Errors};
use crate::lab::random::Random;
use crate::matcher::Unsupported;
use crate::probe::{Event, Probe};
use crate::snake::Shape;
use crate::symbol::Symbol;

/// Makes the tasks of one model, one for each alphabet. `$words` is the function that turns the exact
/// task's input into words.
macro_rules! tasks {
    ($errors:ident, $name:literal) => {
        [
            tasks!($errors, $name, "U8", "bytes", u8, find::TASKS[0], words),
            tasks!($errors, $name, "U16", "U16 symbols", u16, find::TASKS[1], words),
            tasks!($errors, $name, "U32", "U32 symbols", u32, find::TASKS[2], words),
            tasks!($errors, $name, "U64", "U64 symbols", u64, find::TASKS[3], words),
            Task {
                own_axes: &["errors"],
                complete: |sizes| refuse_errors(sizes, 2),
                ..tasks!($errors, $name, "Turns", "snakes", u32, snake::TASK, turns)
            },
        ]
    };
    ($errors:ident, $name:literal, $alphabet:literal, $label:literal, $symbol:ty, $exact:expr, $words:expr) => {
        Task {
            name: $name,
            alphabet: concat!($alphabet, "+", stringify!($errors)),
            label: concat!($label, " with ", $name),
            suffix: concat!(" on ", $label, " with ", $name),
            input: TypeId::of::<WordsWithErrors<$symbol>>,
            own_axes: &["pieces", "errors"],
            complete: |sizes| refuse_errors(sizes, 0),
            spelling: None,
            sketch: None,
            model: Some(Model {
                name: stringify!($errors),
                exact: &$exact,
                adapt: |exact, sizes, random| {
                    let near = WordsWithErrors::<$symbol> {
                        words: $words(exact),
                        errors: Errors::$errors,
                        k: sizes["errors"],
                    };
                    Box::new(near.with_planted_errors(random))
                },
            }),
            ..$exact
        }
    };
}

/// The first of each is on bytes.
pub static MISMATCHES: [Task; 5] = tasks!(Mismatches, "mismatches");
pub static EDITS: [Task; 5] = tasks!(Edits, "edits");

/// The task on bytes.
pub fn task(errors: Errors) -> &'static Task {
    if errors == Errors::Edits { &EDITS[0] } else { &MISMATCHES[0] }
}

/// Requires `errors` to be given, and to be less than the pattern's number of symbols. That is m minus
/// `spare`, as a snake of m points has only m - 2 turns.
fn refuse_errors(sizes: &mut Sizes, spare: usize) -> Result<()> {
    let k = *sizes.get("errors").context("this model needs `errors`, as in `errors: [1, 3]`")?;
    let symbols = sizes.get("m").map_or(usize::MAX, |m| m.saturating_sub(spare));
    ensure!(k < symbols, "errors = {k} must be less than the pattern's {symbols} symbols");
    Ok(())
}

fn words<S: Symbol + Ord + Default>(input: Box<dyn Input>) -> Words<S> {
    input.into_type()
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

/// An input in which a match may have up to `k` errors.
pub struct WordsWithErrors<S> {
    pub words: Words<S>,
    pub errors: Errors,
    pub k: usize,
}

impl<S: Symbol> WordsWithErrors<S> {
    /// Gives each pattern k random changes that keep its length, so that it still has a match. The new
    /// symbols are drawn from the text, and some may be the old ones.
    fn with_planted_errors(mut self, random: Option<Random>) -> Self {
        let (Words { text, patterns, .. }, Some(random)) = (&mut self.words, &mut { random })
        else {
            return self;
        };
        for pattern in patterns {
            let mut left = self.k;
            while left > 0 {
                let (at, new) = (random.below(pattern.len()), text[random.below(text.len())]);
                if self.errors == Errors::Edits && left >= 2 && random.below(2) == 0 {
                    pattern.remove(random.below(pattern.len()));
                    pattern.insert(at, new);
                    left -= 2;
                } else {
                    pattern[at] = new;
                    left -= 1;
                }
            }
        }
        self
    }
}

/// Visits the start and the distance of each window with at most k mismatches.
fn by_counting<S: Eq>(
    pattern: &[S],
    k: usize,
    text: &[S],
    mut visit: impl FnMut(usize, usize) -> ControlFlow<()>,
) -> ControlFlow<()> {
    text.windows(pattern.len()).enumerate().try_for_each(|(start, window)| {
        let mut distance = 0;
        // Within a chunk, the mismatches are counted without a branch.
        let parts = window.chunks(32).zip(pattern.chunks(32));
        let is_near = parts.into_iter().all(|(own, wanted)| {
            distance += own.iter().zip(wanted).filter(|(a, b)| a != b).count();
            distance <= k
        });
        if is_near { visit(start, distance) } else { Continue(()) }
    })
}

/// Visits the end and the distance of each match with at most k edits. The edit-distance table is
/// filled a row at a time, for one strip of the text after another. A strip is abandoned at its first
/// row with no cell of at most k, as no later row can have one.
fn by_table<S: Eq>(
    pattern: &[S],
    k: usize,
    text: &[S],
    mut visit: impl FnMut(usize, usize) -> ControlFlow<()>,
) -> ControlFlow<()> {
    let longest = pattern.len() + k;
    let width = (4 * longest).max(512);
    for first in (0..text.len()).step_by(width) {
        // No match is longer than `longest`, so one that ends after `first` starts here or later.
        let start = first.saturating_sub(longest);
        let strip = &text[start..text.len().min(first + width)];
        let mut row = vec![0u32; strip.len() + 1];
        for (i, symbol) in (1..).zip(pattern) {
            let from_above = |(above, own): (&[u32], &S)| {
                (above[0] + u32::from(own != symbol)).min(above[1] + 1)
            };
            row = [i].into_iter().chain(row.windows(2).zip(strip).map(from_above)).collect();
            let (mut left, mut least) = (i, i);
            for cell in &mut row {
                left = (*cell).min(left + 1);
                (*cell, least) = (left, least.min(left));
            }
            if least as usize > k {
                break;
            }
        }
        let ends = (start..).zip(row).filter(|&(end, cell)| end > first && cell as usize <= k);
        ends.into_iter().try_for_each(|(end, cell)| visit(end, cell as usize))?;
    }
    Continue(())
}

impl<S: Symbol + Ord + Default> Input for WordsWithErrors<S> {
    fn lengths(&self) -> Lengths {
        self.words.lengths()
    }

    fn pattern_count(&self) -> usize {
        self.words.pattern_count()
    }

    fn errors(&self) -> usize {
        self.k
    }

    fn shortest_match(&self, m: usize) -> usize {
        self.errors.lengths(m, self.k).0
    }

    fn reference(&self, visit: Visit) -> ControlFlow<()> {
        for (number, pattern) in (0..).zip(&self.words.patterns) {
            for (offset, piece) in self.words.pieces() {
                let visit = |at: usize, distance: usize| {
                    visit(Match { pattern: number, position: offset + at, detail: distance as u32 })
                };
                match self.errors {
                    Errors::Mismatches => by_counting(pattern, self.k, piece, visit)?,
                    Errors::Edits => by_table(pattern, self.k, piece, visit)?,
                }
            }
        }
        Continue(())
    }

    fn describe(&self, Match { pattern, position, detail }: Match) -> String {
        let place = if self.errors == Errors::Edits { "ending at" } else { "at" };
        format!("pattern {pattern} {place} {position} with distance {detail}")
    }

    fn is_ordered(&self) -> bool {
        true
    }

    fn memory(&self) -> Vec<&[u8]> {
        self.words.memory()
    }

    fn files(&self) -> Vec<InputFile<'_>> {
        let errors: InputFile = ("errors.txt".into(), Box::new(|out| writeln!(out, "{}", self.k)));
        self.words.files().into_iter().chain([errors]).collect()
    }

    fn with_patterns(&self, numbers: &[usize]) -> Option<Box<dyn Input>> {
        Some(Box::new(Self { words: self.words.with_patterns(numbers)?.into_type(), ..*self }))
    }
}

/// Takes one pattern through all the pieces before the next.
pub struct WithErrors<M>(pub M);

impl<S: Symbol + Ord + Default, M: ApproximateMatcher<S, Tables: 'static>>
    Solver<WordsWithErrors<S>> for WithErrors<M>
{
    type Prepared = Vec<M::Tables>;

    fn prepare(
        &self,
        near: &WordsWithErrors<S>,
        _: &mut impl Probe,
    ) -> Result<Self::Prepared, Unsupported> {
        near.words
            .patterns
            .iter()
            .map(|pattern| approximate::prepare(&self.0, pattern, near.k))
            .collect()
    }

    fn search(
        &self,
        near: &WordsWithErrors<S>,
        prepared: &Self::Prepared,
        probe: &mut impl Probe,
        begin: Begin,
        found: &mut impl FnMut(Match) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        for (number, (pattern, tables)) in (0..).zip(near.words.patterns.iter().zip(prepared)) {
            begin(&[bytemuck::cast_slice(&near.words.text)]);
            probe.record(Event::Begin);
            let before_end = if M::ERRORS == Errors::Mismatches { pattern.len() } else { 0 };
            for (offset, piece) in near.words.pieces() {
                let found = &mut *found;
                let found = &mut move |end: usize, distance: usize| {
                    let position = (offset + end).wrapping_sub(before_end);
                    found(Match { pattern: number, position, detail: distance as u32 })
                };
                approximate::search((&self.0, tables), pattern, near.k, piece, probe, found)?;
            }
        }
        Continue(())
    }
}
