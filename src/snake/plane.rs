//! Points and directions on the integer grid.

use super::Side;

/// `(x, y)`, with the y axis pointing up.
pub type Point = (i64, i64);

/// A direction along an axis, in quarter turns anticlockwise from east.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Heading(u8);

impl Heading {
    /// The direction of a step in which exactly one coordinate changes.
    #[inline]
    pub fn of((dx, dy): Point) -> Self {
        let (is_vertical, is_backwards) = (dy != 0, (dx | dy) < 0);
        Self(u8::from(is_vertical) + 2 * u8::from(is_backwards))
    }

    #[inline]
    pub fn quarter_turns_to(self, other: Self) -> u8 {
        other.0.wrapping_sub(self.0) % 4
    }

    pub fn turned(self, side: Side) -> Self {
        let quarter_turns = if side == Side::Left { 1 } else { 3 };
        Self((self.0 + quarter_turns) % 4)
    }

    pub fn opposite(self) -> Self {
        Self((self.0 + 2) % 4)
    }

    pub fn advance(self, (x, y): Point, length: u32) -> Point {
        let (dx, dy) = [(1, 0), (0, 1), (-1, 0), (0, -1)][usize::from(self.0)];
        (x + dx * i64::from(length), y + dy * i64::from(length))
    }
}
