//! The filters. Each adds candidates such that every match in a part of the text lies within one.

mod candidates;
mod lanes;
mod neighbours;
mod pieces;
mod samples;

use std::borrow::Cow;

use bytemuck::cast_slice;

pub use self::candidates::{Candidate, Candidates};
pub use self::lanes::PatternLanes;
pub use self::neighbours::{Keys, Neighbours};
pub use self::pieces::ExactPieces;
pub use self::samples::{Samples, Sampling};
use super::super::prelude::*;
use crate::symbol::{is_byte, narrow};

/// How [`AutoEdits`](crate::algorithms::AutoEdits) and its twin for mismatches find the stretches that may match.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Method {
    /// No filter: the text is scanned for each pattern.
    Scan,
    /// Of k + 1 pieces of a pattern, one occurs exactly.
    Pieces,
    /// Each position is looked up among the words that are near to a piece.
    Neighbours,
    /// The patterns' last symbols are searched for together, with a pattern in each vector lane.
    Lanes,
    /// Samples of the text are looked up among a pattern's substrings.
    Samples,
}

impl Method {
    /// As the parameter `filter` numbers them.
    pub(super) const ALL: [Self; 5] =
        [Self::Scan, Self::Pieces, Self::Neighbours, Self::Lanes, Self::Samples];
}

#[derive(Clone)]
pub enum Filter<S: Symbol> {
    Pieces(Box<ExactPieces<S>>),
    Neighbours(Box<Neighbours>),
    Lanes(PatternLanes),
    Samples(Samples),
}

impl<S: Symbol> Filter<S> {
    /// Filters the candidates' part of `text`. Breaks if they cost too much.
    pub fn select(
        &self,
        text: &[S],
        candidates: &mut Candidates,
        probe: &mut impl Probe,
    ) -> ControlFlow<()> {
        let (start, len) = (candidates.part.start, candidates.part.len());
        let mut read = || bytes_of(probe.read_slice(text, start, len));
        match self {
            Self::Neighbours(neighbours) => neighbours.select(&read(), candidates),
            Self::Lanes(lanes) => lanes.select(&read(), candidates),
            Self::Samples(samples) => samples.select(text, candidates, probe),
            Self::Pieces(pieces) => pieces.select(text, candidates, probe),
        }
    }
}

fn bytes_of<S: Symbol>(text: &[S]) -> Cow<'_, [u8]> {
    match is_byte::<S>() {
        true => Cow::Borrowed(cast_slice(text)),
        false => text.iter().map(|&symbol| narrow(symbol)).collect(),
    }
}
