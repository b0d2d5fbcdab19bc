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
    /// The last gram of each pattern, which is tested at each end that is not skipped.
    last_grams: GramSet,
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
        let mut last_grams = GramSet::new(if shortest >= 32 { 32 } else { 16 }, patterns.len());
        for pattern in patterns {
            pattern.windows(len).rev().take(step).for_each(|gram| grams.insert(gram_hash(gram)));
            last_grams.insert(gram_hash(&pattern[pattern.len() - last_grams.len..]));
        }
        Self { grams, step, last_grams, shortest }
    }

    /// Also returns how many ends were not skipped.
    pub fn mark<'a, S: Symbol>(
        &self,
        text: &[S],
        ends: Range<usize>,
        marks: &'a mut Marks,
        probe: &mut impl Probe,
    ) -> (Candidates<'a>, usize) {
        let (mut marked, mut hashed) = ([0; CHUNK / BLOCK_BYTES], 0);
        let possible = ends.start.max(self.shortest)..ends.end;
        self.grams.scan(text, possible, self.step, probe, |hit, probe| {
            let near = hit..ends.end.min(hit + self.step);
            hashed += near.len();
            self.last_grams.scan(text, near, 1, probe, |end, _| {
                let end = end - ends.start;
                marked[end / BLOCK_BYTES] |= 1 << (end % BLOCK_BYTES);
            });
        });
        if hashed == 0 {
            return (Candidates::default(), 0);
        }
        let mut marker = marks.marker(ends.len(), BLOCK_BYTES);
        let blocks = (0..ends.len()).step_by(BLOCK_BYTES).zip(marked);
        for (first, bits) in blocks.filter(|&(_, bits)| bits != 0) {
            marker.set_bits(Block { first, bits });
        }
        (marker.finish(), hashed)
    }
}
