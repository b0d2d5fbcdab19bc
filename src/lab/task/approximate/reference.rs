//! The right answers with errors.

use std::ops::ControlFlow::{self, Continue};

use crate::approximate::Errors;
use crate::lab::searcher::Match;
use crate::lab::task::Visit;
use crate::lab::task::find::Words;

pub fn matches<S: Eq>(words: &Words<S>, errors: Errors, k: usize, visit: Visit) -> ControlFlow<()> {
    for (number, pattern) in words.patterns.iter().enumerate() {
        for (offset, piece) in words.pieces() {
            let visit =
                |at: usize, distance: usize| visit(Match::new(number, offset + at, distance));
            match errors {
                Errors::Mismatches => by_counting(pattern, k, piece, visit)?,
                Errors::Edits => by_table(pattern, k, piece, visit)?,
            }
        }
    }
    Continue(())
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
