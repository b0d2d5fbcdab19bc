use std::cmp::Ordering;
use std::ops::Range;

use super::batch::{Tasks, USUAL_BATCH, batch_len, in_turns, one_as_a_batch};
use super::suffix_array::compare;
use crate::algorithms::prelude::*;
use crate::matcher::TextIndex;
use crate::structures::indexing::{KeyedSuffixes, Keys, PrefixKeys};
use crate::structures::prefetch::prefetch;
use crate::structures::suffix_array;

/// The fastest index here: a suffix array with a table in front, in under 5 bytes a symbol beside the text.
///
/// A word's first symbols give it a key, in the order of the words. The table and the spare bits of the
/// array's entries lead from the pattern's key to the few suffixes that share it, and only those are compared
/// with the pattern. A query on DNA so waits for memory three times, however long the pattern is.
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
                .try_for_each(|start| found(search.number, start))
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
        searches.iter().for_each(|search| counted(search.number, search.matches().len()));
    }
}

/// Two binary searches in one, which share their steps until one finds a match.
#[derive(Clone, Copy)]
struct Search {
    number: usize,
    /// The least and the most that the number of suffixes before the matches can be.
    before: [usize; 2],
    /// The same for that number with the matches.
    through: [usize; 2],
    /// The suffixes that have the pattern's key.
    candidates: [usize; 2],
    /// The suffix to compare next, and its start once that is read.
    next: usize,
    start: Option<usize>,
}

impl Search {
    #[inline(always)]
    fn new(number: usize, Range { start, end }: Range<usize>) -> Self {
        let (all, next) = ([start, end], start.midpoint(end));
        Self { number, before: all, through: all, candidates: all, next, start: None }
    }

    #[inline(always)]
    fn matches(&self) -> Range<usize> {
        self.before[0]..self.through[1]
    }

    /// Takes in how the next suffix compares with the pattern, and chooses another. `false` if none is needed.
    #[inline(always)]
    fn learn(&mut self, suffix: Ordering) -> bool {
        let next = self.next;
        let narrowed = |[low, high]: [usize; 2], is_counted: bool| {
            std::hint::select_unpredictable(
                is_counted,
                [low.max(next + 1), high],
                [low, high.min(next)],
            )
        };
        self.before = narrowed(self.before, suffix.is_lt());
        self.through = narrowed(self.through, suffix.is_le());
        let (Self { before, through, candidates, .. }, has_match) =
            (*self, self.before[1] < self.through[0]);
        // Where one candidate matches, all often do. So the outermost are tried before any bisecting.
        self.next = match before[0] < before[1] {
            true if has_match && before[0] == candidates[0] => before[0],
            true => before[0].midpoint(before[1]),
            false if through[0] >= through[1] => return false,
            false if through[1] == candidates[1] => through[1] - 1,
            false => through[0].midpoint(through[1]),
        };
        true
    }
}

impl<S: Symbol> Index<S> {
    /// Adds a finished search for each pattern that has candidates, in any order. Each loop prefetches for the next.
    #[inline(never)]
    fn search(
        &self,
        patterns: &[&[S]],
        text: &[S],
        searches: &mut Tasks<Search>,
        probe: &mut impl Probe,
    ) {
        let (suffixes, mut all_keys) = (&self.suffixes, Tasks::<Keys>::new());
        for pattern in patterns {
            let keys = self.keys.of_pattern(pattern);
            suffixes.prefetch_buckets(keys);
            all_keys.push(keys);
        }
        all_keys.iter().for_each(|&keys| suffixes.prefetch_entries(keys));
        for (number, &keys) in all_keys.iter().enumerate() {
            let candidates = suffixes.with_keys(keys);
            if !candidates.is_empty() {
                searches.push(Search::new(number, candidates));
            }
        }
        in_turns(
            searches,
            #[inline(always)]
            |search| {
                let pattern = patterns[search.number];
                let Some(start) = search.start.take() else {
                    let start = *search.start.insert(suffixes.start(search.next));
                    prefetch(text, start);
                    prefetch(text, start + pattern.len().min(64) - 1);
                    return true;
                };
                let goes_on = search.learn(compare(text, start, pattern, 0, probe).0);
                suffixes.prefetch(search.next);
                goes_on
            },
        );
    }
}
