//! Searching a text that is too short to pay for any setting up.

use std::ops::ControlFlow::{self, Continue};

use fearless_simd::Level;

use super::sink::Sink;
use super::verifier::Verifier;
use crate::probe::Probe;
use crate::structures::vector_filter::{Block, fixed_anchors, next_block};
use crate::structures::vectors::BLOCK_BYTES;
use crate::symbol::Symbol;

/// A text is short if its windows start within this many bytes. Chosen by the experiment
/// `short-real-texts`.
pub const MAX_BYTES: usize = 4096;

#[inline(always)]
pub fn search<S: Symbol>(
    level: Level,
    pattern: &[S],
    text: &[S],
    probe: &mut impl Probe,
    sink: &mut impl Sink,
) -> ControlFlow<()> {
    let block = next_block(level, pattern, text, 0, probe);
    if block.bits == 0 {
        Continue(())
    } else {
        search_from_block(block, level, pattern, text, probe, sink)
    }
}

// Kept apart, so that a text without a candidate saves no registers and builds no verifier.
#[inline(never)]
fn search_from_block<S: Symbol>(
    mut block: Block,
    level: Level,
    pattern: &[S],
    text: &[S],
    probe: &mut impl Probe,
    sink: &mut impl Sink,
) -> ControlFlow<()> {
    let mut verifier = Verifier::new(level, pattern, text);
    loop {
        if pattern.len() > fixed_anchors(pattern.len()).len() {
            verifier.verify(block, probe, sink)?;
        } else if let Some(count) = sink.count() {
            *count += block.bits.count_ones() as usize;
        } else {
            block.try_for_each(|window| sink.take(window))?;
        }
        let next = verifier.searched_until.max(block.first + BLOCK_BYTES / size_of::<S>());
        if next > text.len() - pattern.len() {
            return Continue(());
        }
        block = next_block(level, pattern, text, next, probe);
    }
}
