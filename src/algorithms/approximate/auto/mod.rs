//! The default matchers with errors.
//!
//! Each has a vector kernel, [`edits`] or [`mismatches`], which finds the matches with a given range of
//! ends. The text is searched in chunks. Where k is small, [`samples`] or [`pieces`] first rules out
//! most of a chunk's ends, and the kernel gets only the rest. If those would cost over half as much as
//! the whole chunk, the filter has failed and the kernel gets the whole chunk. The next chunks are then
//! not filtered: one after the first failure, and twice as many after each later one. With edits, a
//! [`long`] pattern has a way of its own.

mod edits;
mod long;
mod mismatches;
mod pieces;
mod samples;
mod selection;

use std::ops::Range;

use bytemuck::cast_slice;
use fearless_simd::Level;

use self::samples::Samples;
use self::selection::Selection;
use super::pigeonhole::Pieces;
use super::prelude::*;
use crate::algorithms::AutoSet;
use crate::probe::Event;
use crate::structures::masks::Masks;
use crate::structures::vectors::Instructions;

// These are estimates, not tuned values. The experiment `approximate` measures their effect.
/// A chunk has at least this many ends, and at least this many for each symbol of a match.
const CHUNK: usize = 1 << 18;
const CHUNK_PER_SYMBOL: usize = 128;

macro_rules! default_matcher {
    ($name:ident, $about:expr) => {
        impl Algorithm for $name {
            const ABOUT: About = $about.source("needlework").parameters(Instructions::PARAMETERS);

            fn set(&mut self, name: &str, value: u64) -> Result<(), BadParameter> {
                self.instructions.set(name, value)
            }
        }
    };
}

/// The matcher to pick for edits: Myers's bit vectors along eight stretches of the text at once, with
/// Ukkonen's cut-off, and a filter on samples of the text or pieces of the pattern where k is small.
///
/// It takes O(n ⌈m / w⌉) time at worst, like [`Myers`](super::Myers), and O(n ⌈k / w⌉) on random text.
///
/// **Source.** Bit vectors that run along the text, with a stretch in each lane, are the idea of
/// R. Beeloo and R. Groot Koerkamp's Sassy, 2025. Sampling is that of T. Takaoka, "Approximate
/// pattern matching with samples", *ISAAC*, 1994.
///
/// ```
/// use needlework::{algorithms::AutoEdits, approximate::ApproximateFinder};
///
/// let finder = ApproximateFinder::new(AutoEdits::default(), b"needle", 1)?;
/// assert_eq!(finder.find_best(b"a nedle in hay")[0].end, 7);
/// # Ok::<(), needlework::Unsupported>(())
/// ```
#[derive(Clone, Copy, Debug, Default)]
pub struct AutoEdits {
    instructions: Instructions,
}

// The bound: a filter scans n + n/128 symbols, as chunks overlap, and reads each at most 128 times,
// which is the bound of `auto-set`. The kernel reads n, and at most 8(m + k + 64) more in each chunk.
default_matcher!(
    AutoEdits,
    About::new("auto-edits")
        .prepares_lazily()
        .family("edits")
        .cost("O(n ⌈m / w⌉)", "O(m)")
        .bound(Bound::reads("132n + 20m + 1024", |n, m| 132 * n + 20 * m + 1024))
);

/// The matcher to pick for mismatches: counts them in many windows at once until all are over k, and
/// filters by samples of the text where k is small.
///
/// It takes O(nm) time at worst, with up to 64 comparisons in one instruction, and O(nk) on random text.
///
/// ```
/// use needlework::{algorithms::AutoMismatches, approximate::ApproximateFinder};
///
/// let finder = ApproximateFinder::new(AutoMismatches::default(), b"ana", 1)?;
/// assert_eq!(finder.count(b"bandana"), 2);
/// # Ok::<(), needlework::Unsupported>(())
/// ```
#[derive(Clone, Copy, Debug, Default)]
pub struct AutoMismatches {
    instructions: Instructions,
}

// The bound: the samples read n + n/128 symbols. The kernel tries n windows, and at most 256 more in
// each chunk.
default_matcher!(
    AutoMismatches,
    About::new("auto-mismatches")
        .family("mismatches")
        .cost("O(nm)", "O(m)")
        .bound(Bound::reads("(m + 1)(2n + 256)", |n, m| (m + 1) * (2 * n + 256)))
);

/// What a kernel works on. Pattern and text are given as bytes, so that it is compiled once for each
/// width of symbol.
#[derive(Clone, Copy)]
struct KernelInput<'a> {
    level: Level,
    width: usize,
    pattern: &'a [u8],
    k: usize,
    text: &'a [u8],
}

impl<'a> KernelInput<'a> {
    fn new<S: Symbol>(level: Level, pattern: &'a [S], k: usize, text: &'a [S]) -> Self {
        Self {
            level,
            width: size_of::<S>(),
            pattern: cast_slice(pattern),
            k,
            text: cast_slice(text),
        }
    }
}

/// The ends that a match of `shortest` to `longest` symbols can have, in chunks.
fn chunks((shortest, longest): (usize, usize), n: usize) -> impl Iterator<Item = Range<usize>> {
    let len = CHUNK.max(CHUNK_PER_SYMBOL * longest);
    (shortest..=n).step_by(len).map(move |first| first..(first + len).min(n + 1))
}

/// Passes `kernel` ranges of ends that cover every match whose length is within `lengths`. Each call
/// of it has a fixed cost, equal to that of `overhead` ends. `filter` selects among a chunk's ends, and
/// returns false if it gives up or there is no filter.
fn in_chunks<P>(
    lengths: (usize, usize),
    n: usize,
    overhead: usize,
    probe: &mut P,
    filter: &dyn Fn(&mut Selection, &mut P) -> bool,
    kernel: &mut dyn FnMut(Range<usize>, &mut P) -> ControlFlow<()>,
) -> ControlFlow<()> {
    // The number of the next chunk to filter, and how many chunks go unfiltered after the next failure.
    let (mut next_filtered, mut penalty) = (0, 1);
    for (number, chunk) in chunks(lengths, n).enumerate() {
        if number >= next_filtered && chunk.len() > 2 * overhead {
            let mut selection = Selection::new(chunk.clone(), overhead);
            if filter(&mut selection, probe) && selection.is_worthwhile() {
                selection.ranges.into_iter().try_for_each(|ends| kernel(ends, probe))?;
                continue;
            }
            (next_filtered, penalty) = (number + 1 + penalty, 2 * penalty);
        }
        kernel(chunk, probe)?;
    }
    Continue(())
}

#[derive(Clone)]
pub struct EditTables<S: Symbol> {
    letters: edits::Letters,
    samples: Option<Samples>,
    /// Only if there are no samples.
    pieces: Option<Pieces<S>>,
    /// Only a long pattern has them, and it has no samples.
    masks: Option<Vec<Masks<S>>>,
}

impl<S: Symbol> ApproximateMatcher<S> for AutoEdits {
    const ERRORS: Errors = Errors::Edits;
    type Tables = EditTables<S>;

    fn prepare(&self, pattern: &[S], k: usize) -> Result<Self::Tables, Unsupported> {
        let (m, instructions) = (pattern.len(), self.instructions);
        let is_long = m >= long::LEAST_LENGTH;
        let samples =
            if is_long { None } else { Samples::new(pattern, k, Errors::Edits.lengths(m, k)) };
        let pieces = (samples.is_none() && pieces::are_rare(pattern, k, edits::overhead(m, k)))
            .then(|| Pieces::new(AutoSet { instructions }, pattern, k));
        Ok(EditTables {
            letters: edits::Letters::of(pattern),
            samples,
            pieces: pieces.transpose()?,
            masks: is_long.then(|| Masks::in_words(pattern)),
        })
    }

    fn search(
        &self,
        EditTables { letters, samples, pieces, masks }: &Self::Tables,
        pattern: &[S],
        k: usize,
        text: &[S],
        probe: &mut impl Probe,
        found: &mut impl FnMut(usize, usize) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        let (m, words) =
            (pattern.len(), KernelInput::new(self.instructions.level(), pattern, k, text));
        let filter = &|selection: &mut Selection, probe: &mut _| match pieces {
            Some(own) => pieces::select(own, (m, k), text, selection, probe),
            None => samples.as_ref().map(|own| own.select(text, selection, probe)).is_some(),
        };
        let (mut search, lengths) =
            (edits::Search::new(words, letters), Errors::Edits.lengths(m, k));
        let kernel = &mut |ends: Range<usize>, probe: &mut _| {
            if let Some(masks) = masks.as_ref().filter(|_| long::suits_band(&ends, m)) {
                return long::search_band(masks, (m, k), text, ends, probe, found);
            }
            for read in search.run(ends) {
                Probe::record(probe, Event::Read { text: read.start, len: read.len() });
            }
            search.report(found)
        };
        match masks {
            Some(_) => long::for_each_range(pieces.as_ref(), (m, k), text, probe, kernel),
            None => in_chunks(lengths, text.len(), edits::overhead(m, k), probe, filter, kernel),
        }
    }
}

impl<S: Symbol> ApproximateMatcher<S> for AutoMismatches {
    const ERRORS: Errors = Errors::Mismatches;
    type Tables = Option<Samples>;

    fn prepare(&self, pattern: &[S], k: usize) -> Result<Self::Tables, Unsupported> {
        Ok(Samples::new(pattern, k, Errors::Mismatches.lengths(pattern.len(), k)))
    }

    fn search(
        &self,
        samples: &Self::Tables,
        pattern: &[S],
        k: usize,
        text: &[S],
        probe: &mut impl Probe,
        found: &mut impl FnMut(usize, usize) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        let (m, words) =
            (pattern.len(), KernelInput::new(self.instructions.level(), pattern, k, text));
        let filter = &|selection: &mut Selection, probe: &mut _| {
            samples.as_ref().map(|own| own.select(text, selection, probe)).is_some()
        };
        let mut search = mismatches::Search::new(words);
        in_chunks(
            (m, m),
            text.len(),
            mismatches::MAX_WINDOWS,
            probe,
            filter,
            &mut |mut ends, probe| {
                while !ends.is_empty() {
                    let (candidates, distances, tried) = search.run(&mut ends);
                    for mismatches::Tried { windows, positions } in tried {
                        let filter = |i| Event::Filter {
                            pattern: i,
                            text: windows.start + i,
                            len: windows.len().min(text.len() - windows.start - i),
                        };
                        (0..*positions).for_each(|i| probe.record(filter(i)));
                    }
                    for (end, &distance) in candidates.zip(distances).filter(|&(_, &own)| own <= k)
                    {
                        found(end, distance)?;
                    }
                }
                Continue(())
            },
        )
    }
}
