//! Ruling out ends by looking up one gram of the text at a fixed step.
//!
//! These grams are the *samples*. The step is short enough that any match holds k + 1 of them, and long
//! enough that they do not overlap. One of them then has no error, and is a gram of the pattern.

use super::selection::Selection;
use crate::probe::Probe;
use crate::structures::gram_set::GramSet;
use crate::structures::grams::gram_hash;
use crate::symbol::{SPREAD, Symbol};

// The experiment `approximate` chose these.
/// The lengths of gram to try. The longest that fits is the rarest.
const GRAMS: [usize; 2] = [16, 8];
/// With a step of fewer bytes, the kernels are quicker alone.
const LEAST_STEP: usize = 12;
/// This many samples are looked up between two tests of whether the selection is still worth making.
const BATCH: usize = 1024;

#[derive(Clone)]
pub struct Samples {
    grams: GramSet,
    /// The same grams under a second hash, because each false hit costs a call of the kernel.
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

    /// Adds the ends of every match that could hold a sample which is in the pattern. It stops once the
    /// selection costs too much.
    pub fn select<S: Symbol>(&self, text: &[S], selection: &mut Selection, probe: &mut impl Probe) {
        let Self { grams, again, step, longest_match } = self;
        // How far after a sample its match may end.
        let (reach, ends) = (longest_match - grams.len, selection.chunk.clone());
        let mut first = ends.start.saturating_sub(reach).max(grams.len);
        while first < ends.end && selection.is_worthwhile() {
            let batch = first..ends.end.min(first + BATCH * step);
            first = batch.end;
            grams.scan(text, batch, *step, probe, |end| {
                if again.may_hold(gram_hash(&text[end - grams.len..end]).wrapping_mul(SPREAD)) {
                    selection.add(end..end + reach + 1);
                }
            });
        }
    }
}
