//! Aligning a pattern with the end of a text, to show the errors of a match.

use std::iter::repeat_n;

use super::{Errors, SymbolSets};
use crate::symbol::Symbol;

/// One column of an [`Alignment`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Step {
    /// The pattern's letter matches the text's symbol.
    Match,
    /// It does not.
    Mismatch,
    /// The text has a symbol that the pattern lacks.
    Insertion,
    /// The text lacks a symbol of the pattern.
    Deletion,
}

/// How a pattern lies against a match.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Alignment {
    /// The offset of the match's first symbol.
    pub start: usize,
    /// From left to right.
    pub steps: Vec<Step>,
}

/// How many symbols of the pattern and of the text are aligned, counted from their ends.
type Progress = (usize, usize);

impl Alignment {
    pub(super) fn new<S: Symbol>(
        errors: Errors,
        pattern: &[S],
        sets: &SymbolSets<S>,
        text: &[S],
    ) -> Self {
        match errors {
            Errors::Mismatches => Self::by_mismatches(pattern, sets, text),
            Errors::Edits => Self::by_edits(pattern, sets, text),
        }
    }

    fn by_mismatches<S: Symbol>(pattern: &[S], sets: &SymbolSets<S>, text: &[S]) -> Self {
        let start = text.len() - pattern.len();
        let step =
            |(&a, &b): (&S, &S)| if sets.matches(a, b) { Step::Match } else { Step::Mismatch };
        Self { start, steps: pattern.iter().zip(&text[start..]).map(step).collect() }
    }

    /// Works backwards from both ends. With e edits, the aligned parts differ in length by at most e,
    /// and for each such difference only the alignment that gets furthest matters (Ukkonen, 1985).
    fn by_edits<S: Symbol>(pattern: &[S], sets: &SymbolSets<S>, text: &[S]) -> Self {
        let (m, n) = (pattern.len(), text.len());
        let slide = |(i, j): Progress| {
            let pairs = pattern[..m - i].iter().rev().zip(text[..n - j].iter().rev());
            let equal = pairs.take_while(|&(&a, &b)| sets.matches(a, b)).count();
            (i + equal, j + equal)
        };
        // `waves[e][slot]` has e edits, and `slot - e` more symbols of the text than of the pattern.
        let mut waves = vec![vec![Some(slide((0, 0)))]];
        let mut slot = loop {
            let last = &waves[waves.len() - 1];
            if let Some(slot) = last.iter().position(|own| own.is_some_and(|(i, _)| i == m)) {
                break slot;
            }
            let next = |slot: usize| best_edit(last, slot, n).map(|(after, ..)| slide(after));
            waves.push((0..last.len() + 2).map(next).collect());
        };

        let (mut matched, length) = waves[waves.len() - 1][slot].unwrap_or_default();
        let mut steps = Vec::new();
        for pair in waves.windows(2).rev() {
            let (after, step, from) = best_edit(&pair[0], slot, n).expect("the slot was reached");
            steps.extend(repeat_n(Step::Match, matched - after.0).chain([step]));
            // Every edit but an insertion uses up a symbol of the pattern.
            matched = if step == Step::Insertion { after.0 } else { after.0 - 1 };
            slot = from;
        }
        steps.extend(repeat_n(Step::Match, matched));
        Self { start: n - length, steps }
    }
}

/// The edit that gets furthest into `slot` of the next wave: the progress after it, its kind, and the
/// slot of `wave` that it comes from.
fn best_edit(wave: &[Option<Progress>], slot: usize, n: usize) -> Option<(Progress, Step, usize)> {
    let edits =
        [(Step::Deletion, 0, (1, 0)), (Step::Insertion, 2, (0, 1)), (Step::Mismatch, 1, (1, 1))];
    let possible = edits.into_iter().filter_map(|(step, back, (in_pattern, in_text))| {
        let from = slot.checked_sub(back)?;
        let (i, j) = (*wave.get(from)?)?;
        (j + in_text <= n).then_some(((i + in_pattern, j + in_text), step, from))
    });
    possible.max_by_key(|&(after, ..)| after)
}
