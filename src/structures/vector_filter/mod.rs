//! Testing a few pattern positions, the *anchors*, against many windows at once. A window that
//! matches at every anchor is a *candidate*.
//!
//! The probe records each filtered window once, and where filtering stops depends only on the symbols.
//! So counts depend neither on the instruction set nor on where the text lies in memory.

mod kernels;

use std::ops::Range;

use bytemuck::cast_slice;
use fearless_simd::Level;

use self::kernels::FilterInput;
use super::vectors::BLOCK_BYTES;
use crate::probe::{Event, Probe};
use crate::symbol::Symbol;

/// The most positions that a filter tests.
pub const MAX_ANCHORS: usize = 8;
const MAX_BLOCKS: usize = u64::BITS as usize;
/// The most bytes of windows in a batch, which may begin and end within a block.
pub const MAX_BATCH_BYTES: usize = (MAX_BLOCKS - 1) * BLOCK_BYTES;

/// Why a search moves to a candidate, for a trace.
pub const NEXT_CANDIDATE: &str =
    "Only a window that passed the filter can match, so the next of those is taken.";

/// Positions in the pattern.
#[derive(Clone, Copy, Debug, Default)]
pub struct Anchors {
    positions: [usize; MAX_ANCHORS],
    len: usize,
}

impl Anchors {
    pub(crate) fn of(positions: impl IntoIterator<Item = usize>) -> Self {
        let mut anchors = Self::default();
        positions.into_iter().for_each(|position| anchors.add(position));
        anchors
    }

    pub(crate) fn as_slice(&self) -> &[usize] {
        &self.positions[..self.len]
    }

    /// Does nothing if the position is an anchor already, or if there are [`MAX_ANCHORS`].
    pub(crate) fn add(&mut self, position: usize) {
        if self.len < MAX_ANCHORS && !self.as_slice().contains(&position) {
            self.positions[self.len] = position;
            self.len += 1;
        }
    }
}

/// Up to 64 consecutive windows: the first, and a bit for each that is a candidate.
#[derive(Clone, Copy, Debug)]
pub struct Block {
    pub first: usize,
    pub bits: u64,
}

impl Block {
    /// Forgets the candidates before `window`.
    #[inline(always)]
    pub fn skip_to(&mut self, window: usize) {
        self.bits &= u64::MAX.unbounded_shl(window.saturating_sub(self.first).min(64) as u32);
    }

    /// Forgets the candidates from `window` on.
    #[inline(always)]
    pub fn stop_at(&mut self, window: usize) {
        let mut later = *self;
        later.skip_to(window);
        self.bits ^= later.bits;
    }
}

/// The candidates, in ascending order.
impl Iterator for Block {
    type Item = usize;

    #[inline(always)]
    fn next(&mut self) -> Option<usize> {
        let window = self.first + std::num::NonZero::new(self.bits)?.trailing_zeros() as usize;
        self.bits &= self.bits - 1;
        Some(window)
    }
}

/// The candidates among consecutive windows, in up to 64 blocks.
pub struct Batch {
    /// The first windows of the first two blocks. The first block may be short, so that the rest are
    /// aligned.
    starts: (usize, usize),
    per_block: usize,
    bits: [u64; MAX_BLOCKS],
    /// A bit for each block that has a candidate.
    occupied: u64,
}

impl Batch {
    #[inline]
    pub fn new() -> Self {
        Self { starts: (0, 0), per_block: 0, bits: [0; _], occupied: 0 }
    }

    /// The blocks that have a candidate.
    #[inline(always)]
    pub fn blocks(&self) -> impl Iterator<Item = Block> {
        Block { first: 0, bits: self.occupied }.map(|k| {
            let first =
                if k == 0 { self.starts.0 } else { self.starts.1 + (k - 1) * self.per_block };
            Block { first, bits: self.bits[k] }
        })
    }
}

/// A pattern's anchors, laid against a text.
pub struct VectorFilter<'a, S> {
    pub level: Level,
    pub anchors: Anchors,
    pub pattern: &'a [S],
    pub text: &'a [S],
}

impl<S: Symbol> VectorFilter<'_, S> {
    /// Whether every candidate is a match.
    #[inline]
    pub fn is_exact(&self) -> bool {
        self.anchors.len == self.pattern.len()
    }

    /// Filters `windows` up to the first candidate, and then the windows that start in the next `bytes`
    /// bytes. That second part does not branch on candidates, as frequent ones would be mispredicted.
    /// Returns the first window that it has not filtered.
    #[inline]
    pub fn refill(
        &self,
        batch: &mut Batch,
        windows: Range<usize>,
        bytes: usize,
        probe: &mut impl Probe,
    ) -> usize {
        let len = bytes.min(MAX_BATCH_BYTES) / size_of::<S>();
        let end = kernels::refill(self.level, &self.input(), windows.clone(), len, batch);
        record(self.anchors.as_slice(), windows.start..end, probe);
        end
    }

    /// The number of candidates among `windows`.
    #[inline]
    pub fn count(&self, windows: Range<usize>, probe: &mut impl Probe) -> usize {
        record(self.anchors.as_slice(), windows.clone(), probe);
        kernels::count(self.level, &self.input(), windows)
    }

    fn input(&self) -> FilterInput<'_> {
        FilterInput {
            width: size_of::<S>(),
            anchors: self.anchors.as_slice(),
            pattern: cast_slice(self.pattern),
            text: cast_slice(self.text),
        }
    }
}

/// Four anchors that need no look at the text. For m ≤ 4, the first m are all the positions.
#[inline(always)]
pub fn fixed_anchors(m: usize) -> [usize; 4] {
    [m - 1, 0, m / 2, m / 4]
}

/// The first block with a candidate for the [`fixed_anchors`], from the window `from` on, or else
/// the last block. It needs no setting up, and so suits a short text.
#[inline(always)]
pub fn next_block<S: Symbol>(
    level: Level,
    pattern: &[S],
    text: &[S],
    from: usize,
    probe: &mut impl Probe,
) -> Block {
    let block = kernels::next_block(level, pattern, text, from);
    let end = (block.first + BLOCK_BYTES / size_of::<S>()).min(text.len() - pattern.len() + 1);
    record(&fixed_anchors(pattern.len())[..pattern.len().min(4)], from..end, probe);
    block
}

#[inline(always)]
fn record(anchors: &[usize], windows: Range<usize>, probe: &mut impl Probe) {
    probe.why(|| {
        format!(
            "The filter tests the next windows, {} in all, at the pattern's positions {anchors:?}.",
            windows.len()
        )
    });
    probe.window(windows.start);
    for &i in anchors {
        probe.record(Event::Filter { pattern: i, text: windows.start + i, len: windows.len() });
    }
}
