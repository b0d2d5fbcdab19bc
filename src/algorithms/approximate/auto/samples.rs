//! Ruling out ends by looking up one gram of the text at a fixed step.
//!
//! The step is so short that any match holds k + 1 of these samples, and so long that they do not
//! overlap. One of them then has no error, and is a gram of the pattern.

use std::ops::Range;

use crate::probe::Probe;
use crate::structures::gram_set::GramSet;
use crate::structures::grams::gram_hash;
use crate::symbol::{SPREAD, Symbol};

// The experiment `approximate` chose these.
/// The lengths of gram to try. The longest that fits is the rarest.
const GRAMS: [usize; 2] = [16, 8];
/// With a step of fewer bytes, the kernels are quicker alone.
const LEAST_STEP: usize = 12;
/// The samples are looked up this many at a time, between tests of the budget.
const BATCH: usize = 1024;

#[derive(Clone)]
pub struct Samples {
    grams: GramSet,
    /// The same grams by another hash. A stranger that passes costs a whole verification.
    again: GramSet,
    step: usize,
    longest_match: usize,
}

impl Samples {
    /// `None` if k is too large for it.
    pub fn new<S: Symbol>(
        pattern: &[S],
        k: usize,
        (shortest, longest_match): (usize, usize),
    ) -> Option<Self> {
        let step = |len: usize| (shortest + 1).saturating_sub(len) / (k + 1);
        let len =
            GRAMS.into_iter().find(|&len| step(len) >= len.max(LEAST_STEP / size_of::<S>()))?;
        let [mut grams, mut again] = [(); 2].map(|()| GramSet::new(len, pattern.len()));
        for hash in pattern.windows(len).map(gram_hash) {
            grams.insert(hash);
            again.insert(hash.wrapping_mul(SPREAD));
        }
        Some(Self { grams, again, step: step(len), longest_match })
    }

    /// The ranges of `ends` that may have a match, in order. Each costs its length and `overhead`, and
    /// if together they cost more than half of `ends`, there is no answer.
    pub fn select<S: Symbol>(
        &self,
        text: &[S],
        ends: Range<usize>,
        overhead: usize,
        probe: &mut impl Probe,
    ) -> Option<Vec<Range<usize>>> {
        let Self { grams, again, step, longest_match } = self;
        // How far after a sample its match may end.
        let reach = longest_match - grams.len;
        let (mut selected, mut cost) = (Vec::<Range<usize>>::new(), 0);
        for first in
            (ends.start.saturating_sub(reach).max(grams.len)..ends.end).step_by(BATCH * step)
        {
            grams.scan(text, first..ends.end.min(first + BATCH * step), *step, probe, |end, _| {
                if !again.may_hold(gram_hash(&text[end - grams.len..end]).wrapping_mul(SPREAD)) {
                    return;
                }
                let new = end.max(ends.start)..ends.end.min(end + reach + 1);
                match selected.last_mut().filter(|last| new.start <= last.end + overhead) {
                    Some(last) => cost += new.end - std::mem::replace(&mut last.end, new.end),
                    None => {
                        cost += new.len() + overhead;
                        selected.push(new);
                    }
                }
            });
            if cost > ends.len() / 2 {
                return None;
            }
        }
        Some(selected)
    }
}
