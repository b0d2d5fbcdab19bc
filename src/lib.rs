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
//!   They all have `find`, `rfind`, `find_iter`, `find_disjoint`, `find_all` and `count`.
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
//! | `peers` | no | StringZilla, Sassy, genedex, the aho-corasick crate and other libraries as competitors |

pub mod algorithms;
pub mod approximate;
pub mod matcher;
mod one_call;
pub mod probe;
pub mod queue;
pub mod snake;
pub mod structures;
mod symbol;
pub mod text;

pub use matcher::{Finder, Hit, IndexedText, Matcher, SetFinder, Unsupported};
pub use one_call::{count, find, find_all, rfind};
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

#[cfg(doctest)]
#[doc = include_str!("../docs/library.md")]
struct TheManualsExamples;
