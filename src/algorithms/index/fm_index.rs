use std::ops::Range;

use super::batch::{Tasks, USUAL_BATCH, batch_len, in_turns, one_as_a_batch};
use crate::algorithms::prelude::*;
use crate::matcher::TextIndex;
use crate::probe::Event;
use crate::structures::indexing::{Alphabet, Bwt, Descent, Endings, Rows, Samples};
use crate::structures::suffix_array;
use crate::structures::vectors::with_bit_instructions;

/// Keeps the Burrows-Wheeler transform in about the space of the text's entropy, and needs no text.
///
/// The suffixes that start with a word are adjacent in sorted order. A *backward search* finds those of
/// the pattern by putting its symbols in front one at a time, from the last, with two ranks for each. To
/// locate a match, it steps back through the text until it meets a start that was sampled.
///
/// It wins where space is short. Building counts as one read per symbol, and a query counts a comparison
/// for each pattern symbol that it takes.
///
/// **Departures.** The transform is in a Huffman-shaped wavelet tree with four children to a node, so DNA
/// needs one cache line for a rank. It takes 2.29 bits for each node on a symbol's path. A table of up to
/// half a bit a symbol gives the rows of the pattern's last few symbols, and a bit a symbol marks the samples.
///
/// **Source.** P. Ferragina and G. Manzini, "Indexing compressed text", *Journal of the ACM* 52(4), 2005,
/// 552–581. <https://doi.org/10.1145/1082036.1082039>
///
/// ```
/// use needlework::{IndexedText, algorithms::FmIndex};
///
/// let text = IndexedText::owning(FmIndex::with_sample(8), b"mississippi".to_vec())?;
/// assert_eq!(text.find_all(b"issi"), [1, 4]);
/// assert_eq!(text.count_each(["p", "ss", "x"]), [2, 2, 0]);
/// # Ok::<(), needlework::Unsupported>(())
/// ```
#[derive(Clone, Copy, Debug)]
pub struct FmIndex {
    sample: u32,
    batch: usize,
}

impl FmIndex {
    /// It keeps every `sample`th start, and locates a match in fewer steps than that. With 0 it keeps none
    /// and is meant to count: locating a pattern then takes a walk through the whole text.
    pub fn with_sample(sample: u32) -> Self {
        Self { sample, batch: USUAL_BATCH }
    }
}

impl Default for FmIndex {
    fn default() -> Self {
        Self::with_sample(32)
    }
}

impl Algorithm for FmIndex {
    const ABOUT: About = About::new("fm-index")
        .family("many patterns")
        .cost("O(n log σ), then O((m + sample · matches) log σ)", "O(n log σ / w + n / sample + σ)")
        .source("Ferragina and Manzini, 2005")
        .departures(
            "The transform is in a Huffman-shaped wavelet tree with four children to a node. A table \
             gives the rows of the pattern's last few symbols.",
        )
        .parameters("sample (default 32; 0 only counts), batch (default 64; 0: one query at a time)")
        .bound(Bound::reads("n + m", |n, m| n + m));

    fn set(&mut self, name: &str, value: u64) -> Result<(), BadParameter> {
        match name {
            "sample" => self.sample = BadParameter::check(name, value, name, 0..=1 << 20)? as u32,
            "batch" => self.batch = batch_len(name, value)?,
            _ => return Err(BadParameter::unknown(name, "`sample` and `batch`")),
        }
        Ok(())
    }
}

#[derive(Clone)]
pub struct Index<S> {
    alphabet: Alphabet<S>,
    bwt: Bwt,
    endings: Endings,
    samples: Option<Samples>,
}

impl<S: Symbol> TextIndex<S> for FmIndex {
    type Index = Index<S>;
    const NEEDS_TEXT: bool = false;
    const BUILDING_BYTES: usize = 9;

    fn build(&self, text: &[S], probe: &mut impl Probe) -> Result<Index<S>, Unsupported> {
        let suffixes = suffix_array(probe.read_slice(text, 0, text.len()))?;
        let (alphabet, counts) = Alphabet::of(text);
        let samples = (self.sample > 0).then(|| Samples::new(&suffixes, self.sample));
        let bwt = Bwt::new(text, suffixes, (&alphabet, &counts));
        Ok(Index { endings: Endings::new(&bwt, counts.len()), alphabet, bwt, samples })
    }

    one_as_a_batch!();

    fn batch_len(&self) -> usize {
        self.batch
    }

    fn locates(&self) -> bool {
        self.sample > 0
    }

    fn query_each(
        &self,
        index: &Index<S>,
        patterns: &[&[S]],
        _: &[S],
        probe: &mut impl Probe,
        found: &mut impl FnMut(usize, usize) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        let mut searches = Tasks::new();
        index.search(patterns, &mut searches, probe);
        let Some(samples) = &index.samples else {
            return searches.iter().enumerate().try_for_each(|(number, own)| {
                locate_unsampled(&index.bwt, own.rows(), &mut |start| found(number, start))
            });
        };
        let mut all = searches
            .iter()
            .enumerate()
            .flat_map(|(number, own)| own.rows().map(move |row| Walk::new(number, row)));
        let mut walks = Tasks::new();
        loop {
            walks.extend(all.by_ref().take(USUAL_BATCH));
            if walks.is_empty() {
                return Continue(());
            }
            locate(&index.bwt, samples, &mut walks);
            walks.drain(..).try_for_each(|walk| found(walk.number, walk.start as usize))?;
        }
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
        for (number, search) in searches.iter().enumerate() {
            counted(number, search.rows().len());
        }
    }
}

/// A backward search. `rows` start with all of the pattern but `rest`.
#[derive(Clone, Copy)]
struct Search<'p, S> {
    rest: &'p [S],
    rows: Rows,
    descent: Descent,
}

impl<S> Search<'_, S> {
    fn rows(&self) -> Range<u32> {
        self.rows[0]..self.rows[1]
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
        let Self { alphabet, bwt, endings, .. } = self;
        let splits = Tasks::from_iter(patterns.iter().map(|own| endings.split(own, alphabet)));
        for (&pattern, split) in patterns.iter().zip(&splits) {
            let (rest, rows) = split
                .map_or((pattern, bwt.all_rows()), |(rest, ending)| (rest, endings.rows(ending)));
            for position in (rest.len()..pattern.len()).rev() {
                probe.record(Event::Transition { pattern: position });
            }
            searches.push(Search { rest, rows, descent: Descent::default() });
        }
        let prefetch = |search: &Search<S>| search.rows.iter().for_each(|&row| bwt.prefetch(row));
        with_bit_instructions(
            #[inline(always)]
            || {
                in_turns(
                    searches,
                    prefetch,
                    #[inline(always)]
                    |own| self.step(own, probe),
                )
            },
        );
    }

    /// Goes down one node of the wavelet tree, after taking the next symbol if it needs one. `false` once the
    /// search is finished.
    #[inline(always)]
    fn step(&self, Search { rest, rows, descent }: &mut Search<S>, probe: &mut impl Probe) -> bool {
        if descent.is_over() {
            let Some(&symbol) = rest.split_off_last() else { return false };
            probe.record(Event::Transition { pattern: rest.len() });
            let Some(letter) = self.alphabet.letter(symbol) else {
                *rows = [0, 0];
                return false;
            };
            *descent = self.bwt.begin(letter, rows);
        }
        *rows = self.bwt.narrow(descent, *rows);
        rows[0] < rows[1]
    }
}

/// From a match back through the text.
#[derive(Clone, Copy)]
struct Walk {
    number: usize,
    row: u32,
    descent: Descent,
    /// How far the match starts after the suffix in `row`, and in the end where it starts.
    start: u32,
}

impl Walk {
    fn new(number: usize, row: u32) -> Self {
        Self { number, row, descent: Descent::default(), start: 0 }
    }

    /// Goes down one node of the wavelet tree. `false` if it is at a sampled row.
    #[inline(always)]
    fn step(&mut self, bwt: &Bwt, samples: &Samples) -> bool {
        if self.descent.is_over() {
            if samples.has(self.row) {
                return false;
            }
            self.start += 1;
        }
        self.row = bwt.follow(&mut self.descent, self.row);
        true
    }
}

fn locate(bwt: &Bwt, samples: &Samples, walks: &mut [Walk]) {
    let prefetch = |walk: &Walk| {
        bwt.prefetch(walk.row);
        // Within the tree it is no row, but a needless prefetch costs less than a branch.
        samples.prefetch(walk.row);
    };
    with_bit_instructions(
        #[inline(always)]
        || {
            in_turns(
                walks,
                prefetch,
                #[inline(always)]
                |walk| walk.step(bwt, samples),
            );
            walks.iter_mut().for_each(|walk| walk.start += samples.start(walk.row));
        },
    );
}

/// Walks from the empty suffix to the whole text, and reports the suffixes that are in `rows`.
fn locate_unsampled(
    bwt: &Bwt,
    rows: Range<u32>,
    found: &mut dyn FnMut(usize) -> ControlFlow<()>,
) -> ControlFlow<()> {
    let (mut row, mut descent) = (0, Descent::default());
    let (mut start, mut left) = (bwt.all_rows()[1] as usize - 1, rows.len());
    while left > 0 {
        row = bwt.follow(&mut descent, row);
        start -= usize::from(descent.is_over());
        if descent.is_over() && rows.contains(&row) {
            found(start)?;
            left -= 1;
        }
    }
    Continue(())
}
