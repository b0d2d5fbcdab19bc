//! Filtering windows at anchors that adapt to the text.

use std::ops::ControlFlow::{self, Continue};
use std::ops::Range;

use super::sink::Sink;
use super::verifier::Verifier;
use crate::probe::Probe;
use crate::structures::vector_filter::{Batch, MAX_ANCHORS, MAX_BATCH_BYTES, VectorFilter};
use crate::symbol::Symbol;

// The experiment `real-texts` chose these three.
/// One more anchor costs about as much as verifying one candidate in this many bytes.
const BYTES_PER_CANDIDATE: usize = 3072;
/// How many candidates are seen before their rate is judged. An anchor is never dropped, so a few
/// candidates that happen to be close together must not add one.
const MIN_CANDIDATES: usize = 24;
/// Batches double from this size, so that little is wasted if the caller stops at the first match.
const FIRST_BATCH_BYTES: usize = 512;

/// The state of one search.
pub struct Filter<'a, S> {
    vectors: VectorFilter<'a, S>,
    batch: Batch,
    batch_bytes: usize,
    /// The window at which the verifier's counts were last set to zero.
    counted_since: usize,
}

impl<'a, S: Symbol> Filter<'a, S> {
    #[inline(always)]
    pub fn new(vectors: VectorFilter<'a, S>) -> Self {
        Self { vectors, batch: Batch::new(), batch_bytes: FIRST_BATCH_BYTES, counted_since: 0 }
    }

    pub fn anchors(&self) -> usize {
        self.vectors.anchors.as_slice().len()
    }

    /// Finds the occurrences in `windows`, and in later ones if KMP runs past their end. Returns
    /// the first window that it has not searched.
    #[inline(always)]
    pub fn search(
        &mut self,
        mut windows: Range<usize>,
        verifier: &mut Verifier<S>,
        probe: &mut impl Probe,
        sink: &mut impl Sink,
    ) -> ControlFlow<(), usize> {
        while windows.start < windows.end {
            let is_exact = self.vectors.is_exact();
            if is_exact {
                verifier.forget_last();
            }
            if let Some(count) = sink.count().filter(|_| is_exact) {
                *count += self.vectors.count(windows.clone(), probe);
                return Continue(windows.end);
            }
            let end =
                self.vectors.refill(&mut self.batch, windows.clone(), self.batch_bytes, probe);
            self.batch_bytes = MAX_BATCH_BYTES.min(2 * self.batch_bytes);
            for mut block in self.batch.blocks() {
                if is_exact {
                    block.try_for_each(|window| sink.take(window))?;
                } else {
                    verifier.verify(block, probe, sink)?;
                }
            }
            windows.start = end.max(verifier.searched_until);
            if verifier.verified >= MIN_CANDIDATES {
                self.adapt_anchors(windows.start, verifier);
            }
        }
        Continue(windows.start)
    }

    /// Adds anchors that cost less than the verifying that they save.
    #[inline(never)]
    fn adapt_anchors(&mut self, window: usize, verifier: &mut Verifier<S>) {
        let Verifier { verified, failed, mismatch, .. } = *verifier;
        let (m, bytes) =
            (self.vectors.pattern.len(), (window - self.counted_since) * size_of::<S>());
        let matches = verified - failed;
        if m <= MAX_ANCHORS && bytes * (m - self.anchors()) < matches * BYTES_PER_CANDIDATE {
            // With every position as an anchor, even a match needs no verifying.
            (0..m).for_each(|position| self.vectors.anchors.add(position));
        } else if 2 * failed >= MIN_CANDIDATES && bytes < failed * BYTES_PER_CANDIDATE {
            self.vectors.anchors.add(mismatch);
        }
        (verifier.verified, verifier.failed, self.counted_since) = (0, 0, window);
    }
}
