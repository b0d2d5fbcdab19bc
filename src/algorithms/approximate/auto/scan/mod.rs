//! Finding one pattern's matches with a given range of ends, in vectors and with no filter.

pub mod edits;
pub mod mismatches;

use bytemuck::cast_slice;
use fearless_simd::Level;

use super::Problem;
use super::pattern::{Letters, Pattern};
use crate::symbol::Symbol;

/// What a scan works on. Pattern and text are given as bytes, so that it is compiled once for each width
/// of symbol.
#[derive(Clone, Copy)]
pub struct Words<'a> {
    level: Level,
    width: usize,
    pattern: &'a [u8],
    letters: &'a Letters,
    k: usize,
    text: &'a [u8],
}

impl<'a> Words<'a> {
    pub(super) fn new<S: Symbol>(problem: Problem, pattern: &'a Pattern<S>, text: &'a [S]) -> Self {
        Self {
            level: problem.level,
            width: size_of::<S>(),
            pattern: cast_slice(&pattern.symbols),
            letters: &pattern.letters,
            k: problem.k,
            text: cast_slice(text),
        }
    }
}
