use super::batch::{Tasks, USUAL_BATCH, batch_len, in_turns, one_as_a_batch};
use crate::algorithms::prelude::*;
use crate::matcher::TextIndex;
use crate::probe::Event;
use crate::structures::indexing::{Alphabet, Rows, Runs, Toehold};
use crate::structures::suffix_array;

/// An FM-index whose size follows r, the number of runs in the Burrows-Wheeler transform, and not n.
///
/// Its backward search also keeps track of where one match starts. Each further match follows from the one
/// before it by a search among r numbers. It needs no text.
///
/// It wins on a text that is many near copies of one, where r is far below n. On any other it is larger than a
/// suffix array. Its steps are counted as those of [`FmIndex`](crate::algorithms::FmIndex) are.
///
/// **Departures.** The runs of all the letters are in one sorted array, in place of a wavelet tree and sparse
/// bit vectors. A step is then one search on any alphabet, and a run takes about 5 log n bits.
///
/// **Source.** T. Gagie, G. Navarro and N. Prezza, "Fully functional suffix trees and optimal text searching
/// in BWT-runs bounded space", *Journal of the ACM* 67(1), 2020, article 2. <https://doi.org/10.1145/3375890>
///
/// ```
/// use needlework::{IndexedText, algorithms::RIndex};
///
/// let text = IndexedText::owning(RIndex::default(), b"GATTACA".repeat(1000))?;
/// assert_eq!(text.count(b"CAGA"), 999);
/// assert_eq!(text.find(b"CAGA"), Some(5));
/// # Ok::<(), needlework::Unsupported>(())
/// ```
#[derive(Clone, Copy, Debug)]
pub struct RIndex {
    batch: usize,
}

impl Default for RIndex {
    fn default() -> Self {
        Self { batch: USUAL_BATCH }
    }
}

impl Algorithm for RIndex {
    const ABOUT: About = About::new("r-index")
        .family("many patterns")
        .cost("O(n log σ), then O((m + matches) log r) for r runs", "O(r)")
        .source("Gagie, Navarro and Prezza, 2020")
        .departures(
            "The runs of all the letters are in one sorted array, in place of a wavelet tree and sparse \
             bit vectors. A run takes about 5 log n bits.",
        )
        .parameters("batch (default 64; 0: one query at a time)")
        .bound(Bound::reads("n + m", |n, m| n + m));

    fn set(&mut self, name: &str, value: u64) -> Result<(), BadParameter> {
        self.batch = batch_len(name, value)?;
        Ok(())
    }
}

#[derive(Clone)]
pub struct Index<S> {
    alphabet: Alphabet<S>,
    runs: Runs,
}

impl<S: Symbol> TextIndex<S> for RIndex {
    type Index = Index<S>;
    const NEEDS_TEXT: bool = false;
    /// On a text with no repeats, which is known only once it is sorted.
    const BUILDING_BYTES: usize = 24;

    fn build(&self, text: &[S], probe: &mut impl Probe) -> Result<Index<S>, Unsupported> {
        let suffixes = suffix_array(probe.read_slice(text, 0, text.len()))?;
        let (alphabet, counts) = Alphabet::of(text);
        Ok(Index { runs: Runs::new(text, &suffixes, (&alphabet, &counts)), alphabet })
    }

    one_as_a_batch!();

    fn batch_len(&self) -> usize {
        self.batch
    }

    fn query_each(
        &self,
        index: &Index<S>,
        patterns: &[&[S]],
        _: &[S],
        probe: &mut impl Probe,
        found: &mut impl FnMut(usize, usize) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        let (runs, mut searches) = (&index.runs, Tasks::new());
        index.search(patterns, &mut searches, probe);
        let matched = searches.iter().enumerate().filter(|(_, search)| search.count() > 0);
        let mut walks = Tasks::from_iter(
            matched.map(|(number, own)| (number, runs.start(own.toehold), own.count())),
        );
        let mut flow = Continue(());
        in_turns(
            &mut walks,
            |&(_, start, _)| runs.prefetch_neighbour(start),
            #[inline(always)]
            |(number, start, left)| {
                if flow.is_continue() {
                    flow = found(*number, *start as usize);
                }
                *left -= 1;
                if *left == 0 || flow.is_break() {
                    return false;
                }
                *start = runs.neighbour(*start);
                true
            },
        );
        flow
    }

    fn count_each(
        &self,
        index: &Index<S>,
        patterns: &[&[S]],
        _: &[S],
        probe: &mut impl Probe,
        counted: &mut impl FnMut(usize, usize),
    ) {
        let mut searches = Tasks::new();
        index.search(patterns, &mut searches, probe);
        searches.iter().enumerate().for_each(|(number, search)| counted(number, search.count()));
    }
}

/// A backward search. `rows` start with all of the pattern but `rest`.
#[derive(Clone, Copy)]
struct Search<'p, S> {
    rest: &'p [S],
    rows: Rows,
    toehold: Toehold,
}

impl<S> Search<'_, S> {
    fn count(&self) -> usize {
        (self.rows[1] - self.rows[0]) as usize
    }
}

impl<S: Symbol> Index<S> {
    /// Adds a finished search for each pattern.
    #[inline(never)]
    fn search<'p>(
        &self,
        patterns: &[&'p [S]],
        searches: &mut Tasks<Search<'p, S>>,
        probe: &mut impl Probe,
    ) {
        let Self { alphabet, runs } = self;
        let (rows, toehold) = (runs.all_rows(), Toehold::default());
        searches.extend(patterns.iter().map(|&rest| Search { rest, rows, toehold }));
        in_turns(
            searches,
            |Search { rest, rows, .. }| {
                if let Some(letter) = rest.last().and_then(|&next| alphabet.letter(next)) {
                    runs.prefetch_prepend(letter, *rows);
                }
            },
            #[inline(always)]
            |Search { rest, rows, toehold }| {
                let Some(&symbol) = rest.split_off_last() else { return false };
                probe.record(Event::Transition { pattern: rest.len() });
                *rows = match alphabet.letter(symbol) {
                    Some(letter) => runs.prepend(letter, *rows, toehold),
                    None => [0, 0],
                };
                rows[0] < rows[1]
            },
        );
    }
}
