//! Comparing a run of consecutive symbols, for the algorithms whose shift depends on its length.
//!
//! Most of their runs are short. A branch on each symbol lets the CPU predict the next window and
//! go on, whereas it must wait for a length computed from a word. So a run's first symbols are
//! tested singly, and the rest a word at a time. The counts are those of a symbol-by-symbol loop.

use std::ops::Range;

use crate::matcher::{common_prefix, common_suffix};
use crate::probe::Probe;
use crate::symbol::Symbol;

/// How many symbols of a run are tested one at a time. With only 2, a search takes about twice as long
/// on dense matches of a pattern with period 3 to 5.
pub const TESTED_SINGLY: usize = 8;

/// [`common_prefix`], quicker on short runs.
#[inline(always)]
pub fn match_forward<S: Symbol>(
    pattern: &[S],
    part: Range<usize>,
    text: &[S],
    window: usize,
    probe: &mut impl Probe,
) -> usize {
    for matched in 0..TESTED_SINGLY {
        let i = part.start + matched;
        if i >= part.end || !probe.equal(pattern, i, text, window + i) {
            return matched;
        }
    }
    let rest = part.start + TESTED_SINGLY..part.end;
    if rest.is_empty() {
        return TESTED_SINGLY;
    }
    TESTED_SINGLY + common_prefix(pattern, rest, text, window, probe)
}

/// [`common_suffix`], quicker on short runs.
#[inline(always)]
pub fn match_backward<S: Symbol>(
    pattern: &[S],
    part: Range<usize>,
    text: &[S],
    window: usize,
    probe: &mut impl Probe,
) -> usize {
    for matched in 0..TESTED_SINGLY {
        let end = part.end - matched;
        if end <= part.start || !probe.equal(pattern, end - 1, text, window + end - 1) {
            return matched;
        }
    }
    let rest = part.start..part.end - TESTED_SINGLY;
    if rest.is_empty() {
        return TESTED_SINGLY;
    }
    TESTED_SINGLY + common_suffix(pattern, rest, text, window, probe)
}
