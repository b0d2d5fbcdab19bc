use super::prelude::*;
use crate::structures::masks::{Masks, WORD_BITS};

/// Shift-Add: keeps a small counter for each prefix of the pattern, with its mismatches against the
/// end of the text so far. A shift and an addition update all the counters in a word.
///
/// A counter has just enough bits for k, and one more into which it overflows. The overflows are
/// moved to a second word, where they stay set.
///
/// **Departures.** A pattern whose counters outgrow one word takes several.
///
/// **Source.** R. Baeza-Yates and G. H. Gonnet, "A new approach to text searching", *Communications
/// of the ACM* 35(10), 1992, 74–82. <https://doi.org/10.1145/135239.135243>
///
/// ```
/// use needlework::{algorithms::ShiftAdd, approximate::ApproximateFinder};
///
/// assert_eq!(ApproximateFinder::new(ShiftAdd, b"ana", 1)?.count(b"bandana"), 2);
/// # Ok::<(), needlework::Unsupported>(())
/// ```
#[derive(Clone, Copy, Debug, Default)]
pub struct ShiftAdd;

impl Algorithm for ShiftAdd {
    const ABOUT: About = About::new("shift-add")
        .family("mismatches")
        .cost("O(n ⌈m log(k) / w⌉)", "O(σ m log(k) / w)")
        .source("Baeza-Yates and Gonnet, 1992")
        .departures("A pattern whose counters outgrow one word takes several.")
        .bound(Bound::reads("n", |n, _| n));
}

fn counter_bits(k: usize) -> usize {
    k.max(1).ilog2() as usize + 2
}

#[derive(Clone, Copy)]
struct Word {
    counts: u64,
    overflows: u64,
}

impl Word {
    const NO_MATCH: Self = Self { counts: 0, overflows: u64::MAX };
}

impl<S: Symbol> ApproximateMatcher<S> for ShiftAdd {
    const ERRORS: Errors = Errors::Mismatches;
    type Tables = Vec<Masks<S>>;

    fn prepare(&self, pattern: &[S], k: usize) -> Result<Self::Tables, Unsupported> {
        let bits = counter_bits(k);
        Ok(pattern.chunks(WORD_BITS / bits).map(|part| Masks::new(part, |i| i * bits)).collect())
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
        // With its length known, a single word stays in registers.
        match masks.len() {
            1 => scan(&masks[..1], &mut [Word::NO_MATCH], (pattern.len(), k), text, probe, found),
            words => scan(
                masks,
                &mut vec![Word::NO_MATCH; words],
                (pattern.len(), k),
                text,
                probe,
                found,
            ),
        }
    }
}

#[inline(always)]
fn scan<S: Symbol>(
    masks: &[Masks<S>],
    words: &mut [Word],
    (m, k): (usize, usize),
    text: &[S],
    probe: &mut impl Probe,
    found: &mut impl FnMut(usize, usize) -> ControlFlow<()>,
) -> ControlFlow<()> {
    let (bits, per_word) = (counter_bits(k), WORD_BITS / counter_bits(k));
    let lowest_bits = (0..per_word).fold(0u64, |all, i| all | 1 << (i * bits));
    let (highest_bits, counter) = (lowest_bits << (bits - 1), (1 << bits) - 1);
    // The bit offsets of a word's highest counter, and of the whole pattern's counter in the last word.
    let (top, whole) = ((per_word - 1) * bits, (m - 1) % per_word * bits);
    for j in 0..text.len() {
        let (symbol, mut carry) = (probe.read(text, j), (0, 0));
        for (word, masks) in words.iter_mut().zip(masks) {
            let counts =
                (word.counts << bits).wrapping_add(carry.0 + (lowest_bits ^ masks.of(symbol)));
            let overflows = word.overflows << bits | carry.1 | counts & highest_bits;
            carry = (word.counts >> top & counter, word.overflows >> top & counter);
            *word = Word { counts: counts & !highest_bits, overflows };
        }
        let Word { counts, overflows } = words[words.len() - 1];
        let distance = ((counts | overflows & highest_bits) >> whole & counter) as usize;
        if distance <= k {
            found(j + 1, distance)?;
        }
    }
    Continue(())
}
