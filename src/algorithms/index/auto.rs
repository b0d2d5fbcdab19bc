use std::cmp::Ordering;
use std::hint::select_unpredictable;
use std::ops::Range;

use super::batch::{Tasks, USUAL_BATCH, batch_len, in_turns, one_as_a_batch};
use super::suffix_array::compare;
use crate::algorithms::prelude::*;
use crate::matcher::TextIndex;
use crate::structures::indexing::{KeyedSuffixes, PrefixKeys};
use crate::structures::prefetch::prefetch;
use crate::structures::suffix_array;

/// The index for speed: a suffix array with a table in front, in under 5 bytes a symbol beside the text.
///
/// A word's first symbols give it a key, in the order of the words. The table and the spare bits of the
/// array's entries lead from the pattern's key to the few suffixes that share it, and only those are compared
/// with the pattern. So a query on DNA waits for memory three times, however long the pattern is.
///
/// Building counts as one read per symbol. Making a pattern's key is not counted, as it reads no text.
///
/// ```
/// use needlework::{IndexedText, algorithms::AutoIndex};
///
/// let text = IndexedText::new(AutoIndex::default(), b"mississippi")?;
/// assert_eq!(text.count_each(["issi", "p"]), [2, 2]);
/// assert_eq!(text.find_each(["issi", "p"]), [[1, 4], [8, 9]]);
/// # Ok::<(), needlework::Unsupported>(())
/// ```
#[derive(Clone, Copy, Debug)]
pub struct AutoIndex {
    batch: usize,
}

impl Default for AutoIndex {
    fn default() -> Self {
        Self { batch: USUAL_BATCH }
    }
}

impl Algorithm for AutoIndex {
    const ABOUT: About = About::new("auto-index")
        .family("many patterns")
        .cost("O(n log σ), then O(m log n + matches)", "O(n)")
        .source("needlework")
        .parameters("batch (default 64; 0: one query at a time)")
        .bound(Bound::comparisons("2m(log2 n + 2)", |n, m| 2 * m * u64::from(n.ilog2() + 2)));

    fn set(&mut self, name: &str, value: u64) -> Result<(), BadParameter> {
        self.batch = batch_len(name, value)?;
        Ok(())
    }
}

#[derive(Clone)]
pub struct Index<S> {
    keys: PrefixKeys<S>,
    suffixes: KeyedSuffixes,
}

impl<S: Symbol> TextIndex<S> for AutoIndex {
    type Index = Index<S>;
    const BUILDING_BYTES: usize = 9;

    fn build(&self, text: &[S], probe: &mut impl Probe) -> Result<Index<S>, Unsupported> {
        let suffixes = suffix_array(probe.read_slice(text, 0, text.len()))?;
        let keys = PrefixKeys::new(text);
        Ok(Index { suffixes: KeyedSuffixes::new(suffixes, &keys.of_suffixes(text)), keys })
    }

    one_as_a_batch!();

    fn batch_len(&self) -> usize {
        self.batch
    }

    fn query_each(
        &self,
        index: &Index<S>,
        patterns: &[&[S]],
        text: &[S],
        probe: &mut impl Probe,
        found: &mut impl FnMut(usize, usize) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        let mut searches = Tasks::new();
        index.search(patterns, text, &mut searches, probe);
        searches.iter().try_for_each(|search| {
            index
                .suffixes
                .starts(search.matches())
                .try_for_each(|start| found(search.number as usize, start))
        })
    }

    fn count_each(
        &self,
        index: &Index<S>,
        patterns: &[&[S]],
        text: &[S],
        probe: &mut impl Probe,
        counted: &mut impl FnMut(usize, usize),
    ) {
        let mut searches = Tasks::new();
        index.search(patterns, text, &mut searches, probe);
        searches.iter().for_each(|search| counted(search.number as usize, search.matches().len()));
    }
}

/// Two binary searches in one, which share their steps until one finds a match.
#[derive(Clone, Copy)]
struct Search {
    number: u32,
    /// The least and the most that the number of suffixes before the matches can be.
    before: [u32; 2],
    /// The same for that number with the matches.
    through: [u32; 2],
    /// The suffixes that have the pattern's key.
    candidates: [u32; 2],
    /// The suffix to compare next.
    next: u32,
}

impl Search {
    #[inline(always)]
    fn new(number: usize, all: [u32; 2]) -> Self {
        let next = all[0].midpoint(all[1]);
        Self { number: number as u32, before: all, through: all, candidates: all, next }
    }

    #[inline(always)]
    fn matches(&self) -> Range<usize> {
        self.before[0] as usize..self.through[1] as usize
    }

    fn reason(&self) -> String {
        let Self { candidates: [first, end], next, .. } = self;
        format!(
            "The pattern's key leaves the sorted suffixes {first}..{end}, and the search among \
             them tries number {next}."
        )
    }

    /// Takes in how the next suffix compares with the pattern, and chooses another. `false` if none is needed.
    #[inline(always)]
    fn learn(&mut self, suffix: Ordering) -> bool {
        let Self { before, through, candidates, next, .. } = self;
        for ([low, high], is_counted) in [(&mut *before, suffix.is_lt()), (through, suffix.is_le())]
        {
            *low = select_unpredictable(is_counted, (*next + 1).max(*low), *low);
            *high = select_unpredictable(is_counted, *high, (*next).min(*high));
        }
        let (range, outermost, is_untried) = match before[0] < before[1] {
            true => (*before, before[0], before[0] == candidates[0]),
            false => (*through, through[1].wrapping_sub(1), through[1] == candidates[1]),
        };
        // Where one candidate matches, all often do. So the outermost are tried before any bisecting.
        let has_match = before[1] < through[0];
        *next =
            select_unpredictable(has_match & is_untried, outermost, range[0].midpoint(range[1]));
        range[0] < range[1]
    }
}

impl<S: Symbol> Index<S> {
    /// Adds a finished search for each pattern that has candidates.
    #[inline(never)]
    fn search(
        &self,
        patterns: &[&[S]],
        text: &[S],
        searches: &mut Tasks<Search>,
        probe: &mut impl Probe,
    ) {
        let suffixes = &self.suffixes;
        let all_keys = Tasks::from_iter(patterns.iter().map(|own| self.keys.of_pattern(own)));
        all_keys.iter().for_each(|&keys| suffixes.prefetch_ends(keys));
        let mut all_ends = Tasks::from_iter(all_keys.iter().map(|&keys| suffixes.ends(keys)));
        let mut long = Tasks::from_iter(all_ends.iter_mut().flatten().filter(|end| end.is_long()));
        in_turns(
            &mut long,
            |end| suffixes.prefetch_bisect(end),
            |end| {
                suffixes.bisect(end);
                end.is_long()
            },
        );
        drop(long);
        all_ends.iter().for_each(|ends| suffixes.prefetch_finish(ends));
        for (number, &[first, last]) in all_ends.iter().enumerate() {
            let candidates = [suffixes.finish(first), suffixes.finish(last)];
            if candidates[0] < candidates[1] {
                searches.push(Search::new(number, candidates));
            }
        }
        let pattern_and_start =
            |own: &Search| (patterns[own.number as usize], suffixes.start(own.next));
        in_turns(
            searches,
            |search| {
                let (pattern, start) = pattern_and_start(search);
                prefetch(text, start);
                prefetch(text, start + pattern.len().min(64) - 1);
            },
            #[inline(always)]
            |search| {
                let (pattern, start) = pattern_and_start(search);
                probe.why(|| search.reason());
                search.learn(compare(text, start, pattern, 0, probe).0)
            },
        );
    }
}
