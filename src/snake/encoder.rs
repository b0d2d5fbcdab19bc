//! From points to turns, one point at a time.

use super::plane::{Heading, Point};
use super::{Shape, ShapeError, Side, Turn};

impl Shape {
    /// The shape through `points`, which are not kept.
    ///
    /// Repeated points and points in mid-edge are merged. A last point equal to the first closes the
    /// outline, and if that point is in mid-edge, the whole edge is the first segment.
    pub fn from_points(points: impl IntoIterator<Item = Point>) -> Result<Self, ShapeError> {
        let mut encoder = Encoder::new();
        points.into_iter().try_for_each(|point| encoder.push(point))?;
        encoder.finish()
    }
}

/// Builds a shape by the rules of [`Shape::from_points`].
#[derive(Clone, Debug, Default)]
pub struct Encoder {
    pub(crate) start: Option<Point>,
    first_heading: Heading,
    turns: Vec<Turn>,
    /// The segment being drawn ends at `point`. Its length is 0 only before the first step.
    point: Point,
    heading: Heading,
    length: u32,
    merged: usize,
}

impl Encoder {
    /// An encoder with no points.
    pub fn new() -> Self {
        Self::default()
    }

    /// Draws on to `point`. After an error the encoder is as it was.
    #[inline(always)]
    pub fn push(&mut self, point: Point) -> Result<(), ShapeError> {
        if self.start.is_none() {
            (self.start, self.point) = (Some(point), point);
            return Ok(());
        }
        let (across, up) = (point.0 != self.point.0, point.1 != self.point.1);
        if across == up {
            if across {
                return Err(ShapeError::Diagonal);
            }
            self.merged += 1;
            return Ok(());
        }
        // One of the two differences is 0.
        let distance = point.0.abs_diff(self.point.0) | point.1.abs_diff(self.point.1);
        let mut length = checked_length(distance)?;
        let heading = Heading::of((point.0 - self.point.0, point.1 - self.point.1));
        let bend = self.heading.quarter_turns_to(heading);
        if self.length == 0 {
            self.first_heading = heading;
        } else if bend % 2 == 1 {
            self.turns.push(Turn::pack(self.length, side(bend)));
        } else if bend == 0 {
            length = checked_length(distance + u64::from(self.length))?;
            self.merged += 1;
        } else {
            return Err(ShapeError::DoublesBack);
        }
        (self.point, self.heading, self.length) = (point, heading, length);
        Ok(())
    }

    /// How many points so far were repeats or lay in mid-edge.
    #[cfg_attr(not(feature = "lab"), allow(dead_code, reason = "the readers of files ask"))]
    pub fn merged(&self) -> usize {
        self.merged
    }

    /// The shape drawn so far.
    pub fn finish(self) -> Result<Shape, ShapeError> {
        let Self { first_heading: heading, mut turns, length, .. } = self;
        let mut start = self.start.filter(|_| length > 0).ok_or(ShapeError::NoLength)?;
        if self.point != start {
            return Ok(Shape { start, heading, turns, tail: Some(length) });
        }
        match self.heading.quarter_turns_to(heading) {
            0 => {
                turns[0] = Turn::pack(
                    checked_length(u64::from(length + turns[0].length()))?,
                    turns[0].side(),
                );
                start = heading.opposite().advance(start, length);
            }
            2 => return Err(ShapeError::DoublesBack),
            bend => turns.push(Turn::pack(length, side(bend))),
        }
        Ok(Shape { start, heading, turns, tail: None })
    }
}

#[inline]
fn side(quarter_turns: u8) -> Side {
    std::hint::select_unpredictable(quarter_turns == 1, Side::Left, Side::Right)
}

#[inline]
fn checked_length(length: u64) -> Result<u32, ShapeError> {
    if length <= Turn::MAX_LENGTH.into() { Ok(length as u32) } else { Err(ShapeError::TooLong) }
}
