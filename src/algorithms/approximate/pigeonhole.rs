use std::ops::Range;

use super::myers;
use super::prelude::*;
use crate::algorithms::AutoSet;
use crate::matcher::SetMatcher;
use crate::structures::masks::{Masks, WORD_BITS};
use crate::structures::vector_filter::Block;

/// The pigeonhole filter: if the pattern is cut into k + 1 pieces, k edits leave at least one unchanged.
///
/// [`AutoSet`] finds the pieces. Each tells where a match would end, give or take k, and
/// [`Myers`](super::Myers) verifies the text before those ends. It pays while the pieces are long
/// enough to be rare.
///
/// **Departures.** The paper finds the pieces by Shift-Or, and verifies by bitap. Here, stretches to
/// verify that overlap are joined, so no symbol is verified twice.
///
/// **Source.** S. Wu and U. Manber, "Fast text searching allowing errors", *Communications of the
/// ACM* 35(10), 1992, 83–91.
///
/// ```
/// use needlework::{algorithms::Pigeonhole, approximate::ApproximateFinder};
///
/// assert_eq!(ApproximateFinder::new(Pigeonhole, b"ABC", 1)?.count(b"XXABCXX"), 3);
/// # Ok::<(), needlework::Unsupported>(())
/// ```
#[derive(Clone, Copy, Debug, Default)]
pub struct Pigeonhole;

impl Algorithm for Pigeonhole {
    const ABOUT: About = About::new("pigeonhole")
        .family("edits")
        .cost("O(nk + n ⌈m / w⌉)", "O(n / w + σ m / w)")
        .source("Wu and Manber, 1992")
        .departures(
            "It finds the pieces by auto-set, and verifies by myers. Stretches to verify that \
             overlap are joined.",
        )
        .prepares_lazily()
        .bound(Bound::reads("129n + m + 256", |n, m| 129 * n + m + 256));
}

/// Where the piece with this number lies, of `count` pieces of a pattern of m.
pub fn piece(m: usize, count: usize, number: usize) -> Range<usize> {
    number * m / count..(number + 1) * m / count
}

impl<S: Symbol> ApproximateMatcher<S> for Pigeonhole {
    const ERRORS: Errors = Errors::Edits;
    type Tables = (<AutoSet as SetMatcher<S>>::Tables, Vec<usize>, Vec<Masks<S>>);

    fn prepare(&self, pattern: &[S], k: usize) -> Result<Self::Tables, Unsupported> {
        let places = (0..=k).map(|number| piece(pattern.len(), k + 1, number));
        let pieces = Vec::from_iter(places.clone().map(|place| &pattern[place]));
        // From each piece's start to the pattern's end.
        let rests = places.map(|place| pattern.len() - place.start).collect();
        Ok((AutoSet::default().prepare(&pieces)?, rests, Masks::in_words(pattern)))
    }

    fn search(
        &self,
        (pieces, rests, masks): &Self::Tables,
        pattern: &[S],
        k: usize,
        text: &[S],
        probe: &mut impl Probe,
        found: &mut impl FnMut(usize, usize) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        let (n, m) = (text.len(), pattern.len());
        // A bit for each offset at which the pattern would end, going by some occurrence of a piece.
        let mut ends = vec![0u64; (n + m) / WORD_BITS + 1];
        let _ = AutoSet::default().search(pieces, text, probe, &mut |piece, start| {
            let end = start + rests[piece];
            ends[end / WORD_BITS] |= 1 << (end % WORD_BITS);
            Continue(())
        });
        let mut verify = |part: Range<usize>| myers::scan(masks, (m, k), text, part, probe, found);
        let mut part = 0..0;
        for (word, &bits) in ends.iter().enumerate() {
            for end in (Block { first: word * WORD_BITS, bits }) {
                // The match starts and ends within k of where it would with no edits.
                let start = end.saturating_sub(m + k);
                if start > part.end {
                    verify(std::mem::replace(&mut part, start..start))?;
                }
                part.end = n.min(end + k);
            }
        }
        verify(part)
    }
}
