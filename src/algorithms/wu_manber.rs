use super::hash_q::by_last_gram;
use super::prelude::*;
use crate::matcher::SetMatcher;
use crate::structures::TooLong;
use crate::structures::buckets::Buckets;
use crate::structures::grams::gram_hash;

/// Wu-Manber: [`Horspool`](super::Horspool) for a set of patterns.
///
/// The window is as long as the shortest pattern, and that much of each pattern is its head. With
/// many patterns every single symbol ends some head, so the shift is looked up by the window's last
/// gram. Where it is zero, the patterns whose heads end in that gram are verified, unless their
/// first two symbols already rule them out.
///
/// **Departures.** Grams are hashed by a multiplication. Their length is the paper's log_σ(2M), for
/// heads of M symbols in all, but up to 8, where the paper's program keeps to 2 or 3.
///
/// **Source.** S. Wu and U. Manber, "A fast algorithm for multi-pattern searching", Technical Report
/// TR-94-17, Department of Computer Science, University of Arizona, 1994.
///
/// ```
/// use needlework::{SetFinder, algorithms::WuManber};
///
/// let finder = SetFinder::new(WuManber, ["he", "she", "hers"])?;
/// assert_eq!(finder.count_each(b"ushers and heroes"), [2, 1, 1]);
/// # Ok::<(), needlework::Unsupported>(())
/// ```
#[derive(Clone, Copy, Debug, Default)]
pub struct WuManber;

impl Algorithm for WuManber {
    const ABOUT: About = About::new("wu-manber")
        .family("many patterns")
        .cost("O(nkm)", "O(km)")
        .source("Wu and Manber, 1994")
        .departures(
            "Hashes by a multiplication, and takes grams of up to 8 symbols by the paper's \
             formula, where its program keeps to 2 or 3.",
        )
        .bound(Bound::reads("(m + 10)n", |n, m| (m + 10) * n));
}

const MAX_GRAM: usize = 8;
const PREFIX: usize = 2;

#[derive(Clone)]
pub struct Tables<S> {
    patterns: Vec<Vec<S>>,
    head: usize,
    gram: usize,
    /// For each slot, how far the nearest gram in it is from the end of a head.
    shifts: Vec<u16>,
    /// For each pattern, the hash of its prefix and its number, sorted by the slot of its head's
    /// last gram.
    candidates: Buckets<(u32, u32)>,
}

#[inline(always)]
fn slot<S: Symbol>(gram: &[S], slots: usize) -> usize {
    (gram_hash(gram) >> (64 - slots.trailing_zeros())) as usize
}

#[inline(always)]
fn prefix_hash<S: Symbol>(prefix: &[S]) -> u32 {
    (gram_hash(prefix) >> 32) as u32
}

/// Long enough that at most half of all grams are in some head.
fn gram_length<S: Symbol>(patterns: &[&[S]], head: usize) -> usize {
    let sample = patterns.iter().flat_map(|pattern| &pattern[..head]).take(1024);
    let mut letters: Vec<u64> = sample.map(|symbol| symbol.code()).collect();
    letters.sort_unstable();
    letters.dedup();
    let length = (2.0 * (head * patterns.len()) as f64).log(letters.len().max(2) as f64);
    (length.ceil() as usize).clamp(1, head.min(MAX_GRAM))
}

impl<S: Symbol> SetMatcher<S> for WuManber {
    type Tables = Tables<S>;

    fn prepare(&self, patterns: &[&[S]]) -> Result<Tables<S>, Unsupported> {
        TooLong::check_total(patterns)?;
        let head = patterns.iter().map(|pattern| pattern.len()).min().unwrap_or(1);
        let gram = gram_length(patterns, head);
        let slots = (8 * head * patterns.len()).next_power_of_two().clamp(1 << 8, 1 << 20);
        let short = |shift: usize| u16::try_from(shift).unwrap_or(u16::MAX);

        let mut shifts = vec![short(head - gram + 1); slots];
        for pattern in patterns {
            for (distance, one) in pattern[..head].windows(gram).rev().enumerate() {
                let shift = &mut shifts[slot(one, slots)];
                *shift = short(distance).min(*shift);
            }
        }

        let placed = patterns.iter().zip(0..).map(|(pattern, number)| {
            let last_slot = slot(&pattern[head - gram..head], slots);
            (last_slot, (prefix_hash(&pattern[..head.min(PREFIX)]), number))
        });
        let candidates = Buckets::new(placed, slots);
        let patterns = patterns.iter().map(|pattern| pattern.to_vec()).collect();
        Ok(Tables { patterns, head, gram, shifts, candidates })
    }

    fn search(
        &self,
        tables: &Tables<S>,
        text: &[S],
        probe: &mut impl Probe,
        found: &mut impl FnMut(usize, usize) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        let &Tables { ref patterns, head, gram, ref shifts, ref candidates } = tables;
        let mut window = 0;
        while window + head <= text.len() {
            probe.window(window);
            let slot = slot(probe.read_slice(text, window + head - gram, gram), shifts.len());
            if shifts[slot] > 0 {
                probe.why(|| by_last_gram(gram, shifts[slot].into()));
                window += usize::from(shifts[slot]);
                continue;
            }
            let prefix = prefix_hash(probe.read_slice(text, window, head.min(PREFIX)));
            for &(own_prefix, number) in candidates.get(slot) {
                let pattern = || &patterns[number as usize];
                let may_match = own_prefix == prefix && window + pattern().len() <= text.len();
                if may_match && verify(pattern(), text, window, probe) {
                    found(number as usize, window)?;
                }
            }
            probe.why(|| "The window's last gram had the hash of a pattern's, which rules out no later window.");
            window += 1;
        }
        Continue(())
    }
}
