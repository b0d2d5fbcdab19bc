//! The filter for long patterns, which looks up one gram of the text at a long step.

use std::ops::Range;

use crate::algorithms::auto_set::chunk::CHUNK;
use crate::algorithms::auto_set::marks::{Candidates, Marks};
use crate::algorithms::auto_set::patterns::Tail;
use crate::probe::Probe;
use crate::structures::gram_set::GramSet;
use crate::structures::grams::gram_hash;
use crate::structures::vector_filter::Block;
use crate::structures::vectors::BLOCK_BYTES;
use crate::symbol::Symbol;

// The experiment `sets` chose these.
/// Beyond this many grams in all, or this long a step, false hits cost more than the longer step saves.
const MAX_GRAMS: usize = 1 << 16;
const MAX_STEP: usize = 128;
/// A look-up, and each byte of its gram.
const LOOK_UP_COST: f64 = 10.0;
const BYTE_COST: f64 = 0.25;

#[derive(Clone)]
pub struct Skip {
    /// The grams of each pattern that end less than a step before it does. If the text's gram at one end
    /// is not among them, no pattern ends there or within a step after it.
    grams: GramSet,
    step: usize,
    shortest: usize,
}

/// The length of a gram, and the step. The bound on reads needs the gram to be at most twice the step.
fn gram_and_step(shortest: usize, patterns: usize) -> (usize, usize) {
    let len = if shortest >= 64 { 32 } else { 16 };
    (len, (MAX_GRAMS / patterns).clamp(len / 2, MAX_STEP).min(shortest - len + 1))
}

impl Skip {
    pub const SHORTEST: usize = 24;

    /// `None` if a pattern is too short.
    pub fn cost(tails: &[Tail], width: usize) -> Option<f64> {
        let shortest = tails.iter().map(|tail| tail.len as usize).min()?;
        let (len, step) =
            (shortest >= Self::SHORTEST).then(|| gram_and_step(shortest, tails.len()))?;
        Some((LOOK_UP_COST + BYTE_COST * (len * width) as f64) / step as f64)
    }

    pub fn new<S: Symbol>(patterns: &[&[S]]) -> Self {
        let shortest = patterns.iter().map(|pattern| pattern.len()).min().expect("there is one");
        let (len, step) = gram_and_step(shortest, patterns.len());
        let mut grams = GramSet::new(len, patterns.len() * step);
        for pattern in patterns {
            pattern.windows(len).rev().take(step).for_each(|gram| grams.insert(gram_hash(gram)));
        }
        Self { grams, step, shortest }
    }

    pub fn mark<'a, S: Symbol>(
        &self,
        text: &[S],
        ends: Range<usize>,
        marks: &'a mut Marks,
        probe: &mut impl Probe,
    ) -> Candidates<'a> {
        let (mut marked, mut has_hit) = ([0; CHUNK / BLOCK_BYTES], false);
        let possible = ends.start.max(self.shortest)..ends.end;
        self.grams.scan(text, possible, self.step, probe, |hit| {
            let (from, to) = (hit - ends.start, (hit + self.step).min(ends.end) - ends.start);
            for first in (from - from % BLOCK_BYTES..to).step_by(BLOCK_BYTES) {
                let mut block = Block { first, bits: u64::MAX };
                block.skip_to(from);
                block.stop_at(to);
                marked[first / BLOCK_BYTES] |= block.bits;
            }
            has_hit = true;
        });
        if !has_hit {
            return Candidates::default();
        }
        marks.runs(&marked[..ends.len().div_ceil(BLOCK_BYTES)])
    }
}
