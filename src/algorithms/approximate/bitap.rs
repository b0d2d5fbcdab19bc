use super::prelude::*;
use crate::structures::masks::{Masks, WORD_BITS};

/// Wu and Manber's bitap: Shift-And with a *level* of bits for each number of edits d up to k. Its
/// bit i is set if the first i + 1 symbols of the pattern end here with at most d edits.
///
/// A bit comes from its own level by a match, or from the level below by one of the three edits.
///
/// **Departures.** A pattern of over 64 symbols takes several words for each level. It declines a
/// pattern whose levels would take more than 1 GiB.
///
/// **Source.** S. Wu and U. Manber, "Fast text searching allowing errors", *Communications of the
/// ACM* 35(10), 1992, 83–91.
///
/// ```
/// use needlework::{algorithms::Bitap, approximate::ApproximateFinder};
///
/// assert_eq!(ApproximateFinder::new(Bitap, b"ABC", 1)?.count(b"XXABCXX"), 3);
/// # Ok::<(), needlework::Unsupported>(())
/// ```
#[derive(Clone, Copy, Debug, Default)]
pub struct Bitap;

impl Algorithm for Bitap {
    const ABOUT: About = About::new("bitap")
        .family("edits")
        .cost("O(nk ⌈m / w⌉)", "O((k + σ) m / w)")
        .source("Wu and Manber, 1992")
        .departures("A pattern of over 64 symbols takes several words for each level. It declines a pattern \
             whose levels would take more than 1 GiB.")
        .bound(Bound::reads("n", |n, _| n));
}

const MAX_WORDS: usize = 1 << 27;

impl<S: Symbol> ApproximateMatcher<S> for Bitap {
    const ERRORS: Errors = Errors::Edits;
    type Tables = Vec<Masks<S>>;

    fn prepare(&self, pattern: &[S], k: usize) -> Result<Self::Tables, Unsupported> {
        if pattern.len().div_ceil(WORD_BITS).saturating_mul(k + 1) > MAX_WORDS {
            return Err(Unsupported::new("its k + 1 levels of m bits would take more than 1 GiB"));
        }
        Ok(Masks::in_words(pattern))
    }

    fn search(
        &self,
        masks: &Self::Tables,
        pattern: &[S],
        k: usize,
        text: &[S],
        probe: &mut impl Probe,
        found: &mut impl FnMut(usize, usize) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        // For each word of the pattern, all its levels. At first, d deletions give the first d bits.
        let first_bits = |count: usize| if count < WORD_BITS { (1 << count) - 1 } else { u64::MAX };
        let at_first =
            |word: usize| (0..=k).map(move |d| first_bits(d.saturating_sub(word * WORD_BITS)));
        let mut levels: Vec<u64> = (0..masks.len()).flat_map(at_first).collect();
        let (mut carries, whole) = (vec![(0, 0); k + 1], 1 << ((pattern.len() - 1) % WORD_BITS));
        for j in 0..text.len() {
            let symbol = probe.read(text, j);
            let (first, rest) = levels.split_at_mut(k + 1);
            advance(first, masks[0].of(symbol), &mut carries, true);
            for (word, masks) in rest.chunks_exact_mut(k + 1).zip(&masks[1..]) {
                advance(word, masks.of(symbol), &mut carries, false);
            }
            let last = &levels[levels.len() - (k + 1)..];
            if last[k] & whole != 0 {
                found(j + 1, last.partition_point(|level| level & whole == 0))?;
            }
        }
        Continue(())
    }
}

/// Updates one word of every level for a text symbol, whose mask is `equal`. Each level needs two left
/// shifts: of its old bits, and of its old and new bits together. `carries` takes the two bits that
/// those shift out on to the next word. The first word shifts in ones, as the empty prefix always
/// matches.
#[inline(always)]
fn advance(levels: &mut [u64], equal: u64, carries: &mut [(u64, u64)], is_first: bool) {
    let mut by_edit = 0;
    for (level, carry) in levels.iter_mut().zip(carries) {
        let (old, brought) = (*level, if is_first { (1, 1) } else { *carry });
        *level = (old << 1 | brought.0) & equal | by_edit;
        // What the next level gains by one more edit: `old` by an insertion, `old` shifted by a
        // substitution, and the new level shifted by a deletion.
        by_edit = old | (old | *level) << 1 | brought.1;
        *carry = (old >> 63, (old | *level) >> 63);
    }
}
