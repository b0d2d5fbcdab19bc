//! Searching once with the default matcher, with no finder to keep.

use std::ops::ControlFlow::{self, Break, Continue};

use crate::algorithms::Auto;
use crate::matcher::{Finder, Matcher};
use crate::probe::Off;
use crate::symbol::Symbol;

/// Passes `auto`'s matches to `found`, with no copy of the pattern and no table that one search would
/// not pay for.
#[inline]
fn search_once<S: Symbol>(
    pattern: &[S],
    text: &[S],
    mut found: impl FnMut(usize) -> ControlFlow<()>,
) {
    let auto = Auto::default();
    let _ = match pattern.len() {
        0 => (0..=text.len()).try_for_each(found),
        m if m > text.len() => Continue(()),
        _ => auto.search(&auto.prepare_once(pattern, text), pattern, text, &mut Off, &mut found),
    };
}

/// The starts of all occurrences of `pattern` in `text`, overlapping ones too, in ascending order.
/// The empty pattern occurs at `0..=text.len()`. Takes O(n + m) time.
pub fn find_all<S: Symbol>(pattern: &[S], text: &[S]) -> Vec<usize> {
    let mut starts = Vec::new();
    search_once(pattern, text, |start| {
        starts.push(start);
        Continue(())
    });
    starts
}

/// The number of occurrences of `pattern` in `text`, overlapping ones too.
pub fn count<S: Symbol>(pattern: &[S], text: &[S]) -> usize {
    let auto = Auto::default();
    match pattern.len() {
        0 => text.len() + 1,
        m if m > text.len() => 0,
        _ => auto.count_matches(&auto.prepare_once(pattern, text), pattern, text, &mut Off),
    }
}

/// The start of the first occurrence of `pattern` in `text`.
pub fn find<S: Symbol>(pattern: &[S], text: &[S]) -> Option<usize> {
    let mut first = None;
    search_once(pattern, text, |start| {
        first = Some(start);
        Break(())
    });
    first
}

/// The start of the last occurrence of `pattern` in `text`. The search begins at the text's end.
pub fn rfind<S: Symbol>(pattern: &[S], text: &[S]) -> Option<usize> {
    Finder::new(Auto::default(), pattern).expect("auto declines no pattern").rfind(text)
}
