//! String matching over any alphabet, shape search on axis-parallel polylines, and a
//! laboratory that checks, counts, times and plots the algorithms.
//!
//! ```
//! assert_eq!(needlework::find_all(b"ana", b"banana"), [1, 3]);
//! assert_eq!(needlework::count(&[7u64, 7], &[7, 7, 7]), 2);
//! assert_eq!(needlework::find(b"x", b"banana"), None);
//! ```
//!
//! - [`Finder`] prepares a pattern once, with any of the [`algorithms`]. [`SetFinder`] prepares many,
//!   and [`IndexedText`] prepares a text.
//! - [`text`] searches a `&str`, and [`Finder::search_reader`] a file or any other stream.
//! - [`approximate`] allows mismatches or edits.
//! - [`snake`] finds rotated shapes, and [`queue`] solves the rotating queue.
//! - [`Matcher`] is the trait to implement for an algorithm of your own.
//!
//! # Features
//!
//! | Feature | Default | Adds |
//! |---|---|---|
//! | `lab` | yes | `Registry`, `family`, `check` and the command line, `cli::main` |
//! | `heap-meter` | yes | A global allocator that measures peak memory. Turn it off to use your own |
//! | `peers` | no | StringZilla, rust-bio, libsais, daachorse and the aho-corasick crate as competitors |

pub mod algorithms;
pub mod approximate;
pub mod matcher;
pub mod probe;
pub mod queue;
pub mod snake;
pub mod structures;
mod symbol;
pub mod text;

use std::ops::ControlFlow::{self, Break, Continue};

use algorithms::Auto;
use probe::Off;

pub use matcher::{Finder, IndexedText, Matcher, SetFinder, Unsupported};
pub use probe::Probe;
pub use symbol::Symbol;

#[cfg(feature = "lab")]
#[doc(hidden)]
pub mod bench;
#[cfg(feature = "lab")]
pub mod cli;
#[cfg(feature = "lab")]
mod lab;

/// Generators of inputs, for [`Registry::family`].
#[cfg(feature = "lab")]
pub mod family {
    pub use crate::lab::family::{Case, Family, Generated, Random, Result};
}

#[cfg(feature = "lab")]
pub use lab::{
    registry::Registry,
    study::check::{CheckError, Passed, check},
};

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
