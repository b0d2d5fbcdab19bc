//! Ruling out ends by exact pieces of the pattern, as [`Pigeonhole`](crate::algorithms::Pigeonhole)
//! does. It is slower than sampling, but works with more errors.

use std::ops::ControlFlow::{Break, Continue};

use super::super::pigeonhole::Pieces;
use super::selection::Selection;
use crate::probe::{Event, Probe};
use crate::structures::grams::effective_alphabet;
use crate::symbol::Symbol;

// The experiments `filtering` and `approximate` chose these.
/// Pieces are used only if the chance that one occurs at a given offset, times the cost of verifying
/// there, is at most this.
const MAX_EXPECTED_COST: f64 = 0.06;
/// The most letters that a text is assumed to have, since natural language repeats itself more than the
/// number of its letters suggests.
const MAX_LETTERS: f64 = 6.0;
/// The filter gives up on a chunk that has more than one occurrence of a piece for this many ends.
const ENDS_PER_OCCURRENCE: usize = 128;

/// Whether the pieces would be rare enough in a text like the pattern. A call of the kernel costs as
/// much as `overhead` ends.
pub fn are_rare<S: Symbol>(pattern: &[S], k: usize, overhead: usize) -> bool {
    let words = effective_alphabet(pattern).min(MAX_LETTERS).powf((pattern.len() / (k + 1)) as f64);
    (k + 1) as f64 / words * overhead as f64 <= MAX_EXPECTED_COST
}

/// A probe for a search in the part of the text from `offset` on. It passes on only comparisons and
/// reads, with their positions in the whole text.
struct InPart<'p, P> {
    probe: &'p mut P,
    offset: usize,
}

impl<P: Probe> Probe for InPart<'_, P> {
    const IS_OFF: bool = P::IS_OFF;

    #[inline(always)]
    fn record(&mut self, mut event: Event) {
        if let Event::Compare { text, .. } | Event::Filter { text, .. } | Event::Read { text, .. } =
            &mut event
        {
            *text += self.offset;
            self.probe.record(event);
        }
    }
}

/// For each occurrence of a piece, adds the ends within k of where the pattern would end with no edits.
/// Returns false if it gives up.
pub fn select<S: Symbol>(
    pieces: &Pieces<S>,
    (m, k): (usize, usize),
    text: &[S],
    selection: &mut Selection,
    probe: &mut impl Probe,
) -> bool {
    let chunk = selection.chunk.clone();
    let (offset, mut ends) = (chunk.start.saturating_sub(m + k), Vec::new());
    let search =
        pieces.search(&text[offset..chunk.end - 1], &mut InPart { probe, offset }, &mut |end| {
            ends.push(offset + end);
            // One match has up to k + 1 whole pieces.
            if ends.len() > k + chunk.len() / ENDS_PER_OCCURRENCE {
                Break(())
            } else {
                Continue(())
            }
        });
    ends.sort_unstable();
    ends.into_iter().for_each(|end| selection.add(end.saturating_sub(k)..end + k + 1));
    search.is_continue()
}
