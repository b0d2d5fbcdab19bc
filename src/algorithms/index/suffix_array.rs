use std::cmp::Ordering;

use crate::algorithms::prelude::*;
use crate::matcher::TextIndex;
use crate::structures::suffix_array;

/// Sorts the text's suffixes in linear time, by SA-IS. Those that start with a pattern are then
/// adjacent, and two binary searches find them.
///
/// It wins when there are very many patterns, and is far smaller than a suffix automaton. Building
/// counts as one read per symbol, however often the sort returns to it.
///
/// **Departures.** Keeps no LCP arrays, so a query takes O(m log n), not Manber and Myers's O(m +
/// log n).
///
/// **Sources.**
/// - U. Manber and G. Myers, "Suffix arrays: a new method for on-line string searches", *SIAM
///   Journal on Computing* 22(5), 1993, 935–948. <https://doi.org/10.1137/0222058>
/// - G. Nong, S. Zhang and W. H. Chan, "Linear suffix array construction by almost pure
///   induced-sorting", *Data Compression Conference*, 2009, 193–202.
///   <https://doi.org/10.1109/DCC.2009.42>
///
/// ```
/// use needlework::{IndexedText, algorithms::SuffixArrayIndex};
///
/// let text = IndexedText::new(SuffixArrayIndex, b"mississippi")?;
/// assert_eq!(text.find_all(b"issi"), [1, 4]);
/// assert_eq!(text.count(b"p"), 2);
/// # Ok::<(), needlework::Unsupported>(())
/// ```
#[derive(Clone, Copy, Debug, Default)]
pub struct SuffixArrayIndex;

impl Algorithm for SuffixArrayIndex {
    const ABOUT: About = About::new("suffix-array")
        .family("many patterns")
        .cost("O(n), then O(m log n + matches)", "O(n)")
        .source("Manber and Myers, 1993; Nong, Zhang and Chan, 2009")
        .departures(
            "Keeps no LCP arrays, so a query takes O(m log n), not Manber and Myers's O(m + log \
             n).",
        )
        .bound(Bound::comparisons("2m(log2 n + 1)", |n, m| 2 * m * u64::from(n.ilog2() + 1)));
}

impl<S: Symbol> TextIndex<S> for SuffixArrayIndex {
    type Index = Vec<u32>;
    const BUILDING_BYTES: usize = 9;

    fn build(&self, text: &[S], probe: &mut impl Probe) -> Result<Vec<u32>, Unsupported> {
        Ok(suffix_array(probe.read_slice(text, 0, text.len()))?)
    }

    fn query(
        &self,
        suffixes: &Vec<u32>,
        pattern: &[S],
        text: &[S],
        probe: &mut impl Probe,
        found: &mut impl FnMut(usize) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        let matches = starting_with(suffixes, pattern, text, probe);
        matches.iter().try_for_each(|&start| found(start as usize))
    }

    fn count_matches(
        &self,
        suffixes: &Vec<u32>,
        pattern: &[S],
        text: &[S],
        probe: &mut impl Probe,
    ) -> usize {
        starting_with(suffixes, pattern, text, probe).len()
    }
}

fn starting_with<'s, S: Symbol>(
    suffixes: &'s [u32],
    pattern: &[S],
    text: &[S],
    probe: &mut impl Probe,
) -> &'s [u32] {
    let suffixes = &suffixes[count_below(suffixes, false, pattern, text, probe)..];
    &suffixes[..count_below(suffixes, true, pattern, text, probe)]
}

/// How many of the sorted suffixes come before the pattern or, with `or_match`, start with it.
fn count_below<S: Symbol>(
    suffixes: &[u32],
    or_match: bool,
    pattern: &[S],
    text: &[S],
    probe: &mut impl Probe,
) -> usize {
    let (mut low, mut high) = (0, suffixes.len());
    // How long a prefix the pattern shares with the suffix before `low`, and with that at `high`.
    // Every suffix between them shares at least the shorter of the two.
    let (mut low_shared, mut high_shared) = (0, 0);
    while low < high {
        let middle = low.midpoint(high);
        let known = usize::min(low_shared, high_shared);
        probe.why(|| bisection(or_match, high - low));
        let (suffix, shared) = compare(text, suffixes[middle] as usize, pattern, known, probe);
        if suffix.is_lt() || suffix.is_eq() && or_match {
            (low, low_shared) = (middle + 1, shared);
        } else {
            (high, high_shared) = (middle, shared);
        }
    }
    low
}

/// How the suffix at `start`, cut to the pattern's length, compares with the pattern, and how many symbols
/// they share. They are known to share `known`.
#[inline(always)]
pub fn compare<S: Symbol>(
    text: &[S],
    start: usize,
    pattern: &[S],
    known: usize,
    probe: &mut impl Probe,
) -> (Ordering, usize) {
    probe.window(start);
    let available = pattern.len().min(text.len() - start);
    let shared = known + common_prefix(pattern, known..available, text, start, probe);
    let order = match pattern.get(shared) {
        None => Ordering::Equal,
        Some(symbol) => text.get(start + shared).map(|own| own.code()).cmp(&Some(symbol.code())),
    };
    probe.note(|| verdict(order));
    (order, shared)
}

fn bisection(or_match: bool, left: usize) -> String {
    let edge = if or_match { "end" } else { "start" };
    format!(
        "The binary search for the {edge} of the matches tries the middle of the sorted suffixes \
         left, {left} in all."
    )
}

fn verdict(order: Ordering) -> Note {
    let relation = match order {
        Ordering::Less => "sorts before",
        Ordering::Equal => "starts with",
        Ordering::Greater => "sorts after",
    };
    Note::Text(format!("The suffix at this window {relation} the pattern."))
}
