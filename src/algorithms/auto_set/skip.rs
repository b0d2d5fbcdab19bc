//! Ruling out ends for long patterns, by looking up one gram of the text at a fixed step.

use crate::structures::gram_set::GramSet;
use crate::structures::grams::gram_hash;
use crate::symbol::Symbol;

// The experiment `sets` chose these. The bound on reads needs a gram to be at most twice the step.
/// Pairs of a least pattern length and the gram length to use from there on.
const GRAMS: [(usize, usize); 3] = [(64, 32), (24, 16), (11, 8)];
/// Beyond this many grams in all, or this long a step, false hits cost more than the longer step saves.
const MAX_GRAMS: usize = 1 << 16;
const MAX_STEP: usize = 128;

/// The grams of each pattern that end less than a step before it does. If the text's gram at one end
/// is not among them, no pattern ends there or within a step after it.
#[derive(Clone)]
pub struct Skip {
    pub grams: GramSet,
    pub step: usize,
}

impl Skip {
    /// `None` if the patterns are too short.
    pub fn new<S: Symbol>(patterns: &[&[S]], shortest: usize) -> Option<Self> {
        let &(_, len) = GRAMS.iter().find(|&&(least, _)| shortest >= least)?;
        let step = (MAX_GRAMS / patterns.len()).clamp(len / 2, MAX_STEP).min(shortest - len + 1);
        let mut grams = GramSet::new(len, patterns.len() * step);
        for pattern in patterns {
            pattern.windows(len).rev().take(step).for_each(|gram| grams.insert(gram_hash(gram)));
        }
        Some(Self { grams, step })
    }
}
