//! Whether a pattern's first and last segments fit on a shape.

use std::ops::ControlFlow::{self, Continue};

use super::{Shape, Turn};
use crate::structures::vector_filter::Block;

/// A pattern's first turn, and the length of its last segment.
pub type Ends = (Turn, u32);

/// A shape's segments, borrowed in a form that stays in registers during a search.
#[derive(Clone, Copy)]
pub struct Segments<'s> {
    turns: &'s [Turn],
    tail: Option<u32>,
}

impl<'s> Segments<'s> {
    pub fn of(shape: &'s Shape) -> Self {
        Self { turns: shape.turns(), tail: shape.tail() }
    }

    pub fn is_outline_of(self, segments: usize) -> bool {
        self.tail.is_none() && self.turns.len() == segments
    }

    /// [`fits`](Self::fits) for many segments. Away from the shape's end it takes only two loads.
    #[inline(always)]
    pub fn test(self, inside: usize, ends: Ends) -> impl Fn(usize) -> bool {
        let afters = self.turns.get(inside + 1..).unwrap_or_default();
        let befores = &self.turns[..afters.len()];
        move |segment| match (befores.get(segment), afters.get(segment)) {
            (Some(&before), Some(after)) => fit_between(before, after.length(), ends),
            _ => self.fits(segment, inside, ends),
        }
    }

    /// Whether the ends fit on either side of the `inside` segments that follow `segment`.
    #[cold]
    #[inline(never)]
    fn fits(self, segment: usize, inside: usize, ends: Ends) -> bool {
        let Self { turns, tail } = self;
        let Some(&before) = turns.get(segment) else { return false };
        let after = segment + 1 + inside;
        let length_after = match (turns.get(after), tail) {
            (Some(turn), _) => turn.length(),
            (None, Some(tail)) => tail,
            (None, None) if inside + 1 < turns.len() => turns[after - turns.len()].length(),
            // After exactly one lap, both ends share a segment.
            (None, None) if inside + 1 == turns.len() => {
                before.length().saturating_sub(ends.0.length())
            }
            (None, None) => 0,
        };
        fit_between(before, length_after, ends)
    }

    /// Visits each segment at whose end a pattern of one corner fits.
    #[inline]
    pub fn for_each_corner(
        self,
        ends: Ends,
        mut visit: impl FnMut(usize) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        let Some(last) = self.turns.len().checked_sub(1) else { return Continue(()) };
        // Testing 64 corners at once, and then visiting those that fit, avoids a mispredicted branch for
        // each.
        for start in (0..last).step_by(64) {
            let bits = fitting_corners(&self.turns[start..=last.min(start + 64)], ends);
            Block { first: start, bits }.try_for_each(&mut visit)?;
        }
        if self.fits(last, 0, ends) { visit(last) } else { Continue(()) }
    }
}

/// One bit for each corner between two of `turns`, which is set if `ends` fit there.
#[inline(never)]
fn fitting_corners(turns: &[Turn], ends: Ends) -> u64 {
    let mut flags = [0; 64];
    for ((flag, &before), after) in flags.iter_mut().zip(turns).zip(&turns[1..]) {
        *flag = u8::from(fit_between(before, after.length(), ends));
    }
    as_bits(&flags)
}

/// One bit for each byte, which is 0 or 1. The multiplication gathers eight of them in the top byte.
#[inline(always)]
fn as_bits(flags: &[u8; 64]) -> u64 {
    flags.as_chunks().0.iter().rfold(0, |bits, &eight| {
        bits << 8 | u64::from_le_bytes(eight).wrapping_mul(0x0102_0408_1020_4080) >> 56
    })
}

/// Whether both ends are long enough and the first corner bends the right way. The three tests are
/// combined in one sign bit, as on a random snake each would be a branch that is hard to predict.
#[inline(always)]
fn fit_between(before: Turn, length_after: u32, (first, last): Ends) -> bool {
    let spare = |length: u32, needed: u32| length as i32 - needed as i32;
    let other_side = i32::from(before.side() != first.side());
    (spare(before.length(), first.length()) | spare(length_after, last) | other_side << 31) >= 0
}
