//! The positions that the filter starts with.

use crate::probe::Probe;
use crate::structures::vector_filter::{Anchors, fixed_anchors};
use crate::symbol::{SPREAD, Symbol};

// The experiment `real-texts` chose these three.
/// The sample is this many pieces of this many symbols, evenly spaced.
const SAMPLE: (usize, usize) = (8, 64);
/// On a shorter text, sampling costs more than it can save.
const MIN_SAMPLED_TEXT: usize = 1 << 16;
/// Only the pattern's start is searched for rare symbols.
const MAX_CONSIDERED: usize = 64;

pub fn first<S: Symbol>(pattern: &[S], text: &[S], probe: &mut impl Probe) -> Anchors {
    let fixed = || Anchors::of(fixed_anchors(pattern.len()).into_iter().take(3));
    from_sample(pattern, text, probe).unwrap_or_else(fixed)
}

/// The two positions whose symbols are rarest in a sample of the text, if it is worth taking one.
fn from_sample<S: Symbol>(pattern: &[S], text: &[S], probe: &mut impl Probe) -> Option<Anchors> {
    if text.len() < MIN_SAMPLED_TEXT || pattern.len() <= 2 {
        return None;
    }
    let bucket = |symbol: S| (symbol.code().wrapping_mul(SPREAD) >> 56) as usize;
    let (pieces, len) = SAMPLE;
    let mut seen = [0u16; 256];
    for piece in 0..pieces {
        probe
            .read_slice(text, text.len() / pieces * piece, len)
            .iter()
            .for_each(|&symbol| seen[bucket(symbol)] += 1);
    }
    let positions = 0..pattern.len().min(MAX_CONSIDERED);
    let rarest = positions.clone().min_by_key(|&i| seen[bucket(pattern[i])])?;
    // Adjacent symbols are correlated in real text, so a neighbour of the rarest filters less well
    // than its frequency suggests.
    let weight =
        |&i: &usize| (1 + seen[bucket(pattern[i])]) * if i.abs_diff(rarest) == 1 { 4 } else { 1 };
    Some(Anchors::of([rarest, positions.filter(|&i| i != rarest).min_by_key(weight)?]))
}
