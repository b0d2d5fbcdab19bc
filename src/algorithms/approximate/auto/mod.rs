//! The default matchers with errors.
//!
//! Each has a vector kernel, [`edits`] or [`mismatches`], which finds the matches with a given range
//! of ends. The text is searched in chunks. Where k is small, [`samples`] first rules out most of a
//! chunk's ends, and the kernel gets only the rest. If that would cost over half of what the whole
//! chunk does, the kernel gets the whole chunk, and a growing number of chunks after it.

mod edits;
mod mismatches;
mod samples;

use std::ops::Range;

use bytemuck::cast_slice;
use fearless_simd::Level;

use self::samples::Samples;
use super::prelude::*;
use crate::probe::Event;
use crate::structures::vectors::Instructions;

// The experiment `approximate` chose these.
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
/// Ukkonen's cut-off, and a filter on samples of the text where k is small.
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

// The samples read n + n/128 symbols, and the kernel n. Each chunk adds at most 8(m + k + 64).
default_matcher!(
    AutoEdits,
    About::new("auto-edits")
        .family("edits")
        .cost("O(n ⌈m / w⌉)", "O(m)")
        .bound(Bound::reads("3n + 20m + 1024", |n, m| 3 * n + 20 * m + 1024))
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

// The samples read n + n/128 symbols. The kernel tries n windows, and at most 256 more in each chunk.
default_matcher!(
    AutoMismatches,
    About::new("auto-mismatches")
        .family("mismatches")
        .cost("O(nm)", "O(m)")
        .bound(Bound::reads("(m + 1)(2n + 256)", |n, m| (m + 1) * (2 * n + 256)))
);

/// What a kernel works on. Its words are bytes, so that it is compiled once for each width of symbol.
#[derive(Clone, Copy)]
struct Words<'a> {
    level: Level,
    width: usize,
    pattern: &'a [u8],
    k: usize,
    text: &'a [u8],
}

#[derive(Clone)]
pub struct Tables {
    level: Level,
    samples: Option<Samples>,
    /// The fewest and the most symbols in a match.
    lengths: (usize, usize),
}

impl Tables {
    fn new<S: Symbol>(instructions: Instructions, errors: Errors, pattern: &[S], k: usize) -> Self {
        let lengths = errors.lengths(pattern.len(), k);
        Self { level: instructions.level(), samples: Samples::new(pattern, k, lengths), lengths }
    }

    fn words<'a, S: Symbol>(&self, pattern: &'a [S], k: usize, text: &'a [S]) -> Words<'a> {
        let (pattern, text) = (cast_slice(pattern), cast_slice(text));
        Words { level: self.level, width: size_of::<S>(), pattern, k, text }
    }

    /// Passes `kernel` all the ends that may have a match. A call costs as much as `overhead` more ends.
    fn search<S: Symbol, P: Probe>(
        &self,
        text: &[S],
        probe: &mut P,
        overhead: usize,
        kernel: &mut dyn FnMut(Range<usize>, &mut P) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        let (shortest, longest) = self.lengths;
        let chunk = CHUNK.max(CHUNK_PER_SYMBOL * longest);
        // How many more chunks go unfiltered, and how many will after the filter next fails.
        let (mut unfiltered, mut penalty) = (0usize, 1);
        for first in (shortest..=text.len()).step_by(chunk) {
            let ends = first..(first + chunk).min(text.len() + 1);
            let samples = self.samples.as_ref().filter(|_| unfiltered == 0);
            let selected = samples.and_then(|own| own.select(text, ends.clone(), overhead, probe));
            unfiltered = unfiltered.saturating_sub(1);
            if samples.is_some() && selected.is_none() {
                (unfiltered, penalty) = (penalty, 2 * penalty);
            }
            match selected {
                Some(selected) => selected.into_iter().try_for_each(|ends| kernel(ends, probe))?,
                None => kernel(ends, probe)?,
            }
        }
        Continue(())
    }
}

impl<S: Symbol> ApproximateMatcher<S> for AutoEdits {
    const ERRORS: Errors = Errors::Edits;
    type Tables = (Tables, edits::Letters);

    fn prepare(&self, pattern: &[S], k: usize) -> Result<Self::Tables, Unsupported> {
        Ok((Tables::new(self.instructions, Errors::Edits, pattern, k), edits::Letters::of(pattern)))
    }

    fn search(
        &self,
        (tables, letters): &Self::Tables,
        pattern: &[S],
        k: usize,
        text: &[S],
        probe: &mut impl Probe,
        found: &mut impl FnMut(usize, usize) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        let mut search = edits::Search::new(tables.words(pattern, k, text), letters);
        let overhead = search.overhead();
        tables.search(text, probe, overhead, &mut |ends, probe| {
            for read in search.run(ends) {
                probe.record(Event::Read { text: read.start, len: read.len() });
            }
            search.report(found)
        })
    }
}

impl<S: Symbol> ApproximateMatcher<S> for AutoMismatches {
    const ERRORS: Errors = Errors::Mismatches;
    type Tables = Tables;

    fn prepare(&self, pattern: &[S], k: usize) -> Result<Tables, Unsupported> {
        Ok(Tables::new(self.instructions, Errors::Mismatches, pattern, k))
    }

    fn search(
        &self,
        tables: &Tables,
        pattern: &[S],
        k: usize,
        text: &[S],
        probe: &mut impl Probe,
        found: &mut impl FnMut(usize, usize) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        let mut search = mismatches::Search::new(tables.words(pattern, k, text));
        tables.search(text, probe, mismatches::MAX_WINDOWS, &mut |mut ends, probe| {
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
                for (end, &distance) in candidates.zip(distances).filter(|&(_, &own)| own <= k) {
                    found(end, distance)?;
                }
            }
            Continue(())
        })
    }
}
