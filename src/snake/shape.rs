//! A polyline in its turn encoding.

use super::plane::{Heading, Point};
use super::{Side, Turn};

/// Why points do not make a shape.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum ShapeError {
    /// Both coordinates change in one step.
    #[error("the segment is diagonal")]
    Diagonal,
    /// A step goes back along the one before.
    #[error("the line doubles back on itself")]
    DoublesBack,
    /// A segment is longer than [`Turn::MAX_LENGTH`].
    #[error("the segment is longer than {} units", Turn::MAX_LENGTH)]
    TooLong,
    /// There are not two different points.
    #[error("there are too few points: a shape needs two different ones")]
    NoLength,
}

/// An axis-parallel polyline: an open snake, or a closed outline. It takes 4 bytes per corner.
///
/// ```
/// use needlework::snake::Shape;
///
/// let shape = Shape::from_points([(0, 0), (3, 0), (3, 2), (7, 2)])?;
/// assert_eq!(format!("{:?}", shape.turns()), "[3L, 2R]");
/// assert_eq!(shape.tail(), Some(4));
/// assert_eq!(shape.reversed().points().next(), Some((7, 2)));
/// # Ok::<(), needlework::snake::ShapeError>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Shape {
    pub(super) start: Point,
    pub(super) heading: Heading,
    pub(super) turns: Vec<Turn>,
    pub(super) tail: Option<u32>,
}

impl Shape {
    /// The open shape that leaves the origin eastwards, makes `turns`, and goes on for `tail`.
    pub fn from_turns(turns: Vec<Turn>, tail: u32) -> Result<Self, ShapeError> {
        if tail > Turn::MAX_LENGTH {
            Err(ShapeError::TooLong)
        } else if tail == 0 || turns.iter().any(|turn| turn.length() == 0) {
            Err(ShapeError::NoLength)
        } else {
            Ok(Self { start: (0, 0), heading: Heading::default(), turns, tail: Some(tail) })
        }
    }

    /// Each segment that ends in a corner: all but the last, or all of a closed outline.
    pub fn turns(&self) -> &[Turn] {
        &self.turns
    }

    /// The length of an open shape's last segment. `None` for a closed outline.
    pub fn tail(&self) -> Option<u32> {
        self.tail
    }

    /// Whether the shape ends where it starts.
    pub fn is_closed(&self) -> bool {
        self.tail.is_none()
    }

    /// The number of segments.
    pub fn segments(&self) -> usize {
        if self.is_closed() { self.turns.len() } else { self.turns.len() + 1 }
    }

    /// The ends and corners in order: one more than there are segments.
    pub fn points(&self) -> impl Iterator<Item = Point> {
        let (mut point, mut heading) = (self.start, self.heading);
        let tail = self.tail.map(|length| Turn::pack(length, Side::Left));
        std::iter::once(point).chain(self.turns.iter().copied().chain(tail).map(move |turn| {
            point = heading.advance(point, turn.length());
            heading = heading.turned(turn.side());
            point
        }))
    }

    /// The same points, drawn from the other end. Left and right swap.
    pub fn reversed(&self) -> Self {
        let (before, start) =
            self.points().fold((self.start, self.start), |(_, last), point| (last, point));
        let heading = Heading::of((start.0 - before.0, start.1 - before.1)).opposite();
        Self { start, heading, ..self.reversed_anywhere() }
    }

    /// A reversed copy that may lie elsewhere, which spares a walk to the far end.
    pub(super) fn reversed_anywhere(&self) -> Self {
        // Going backwards, each segment is followed by the corner that came before it. For an outline's
        // first segment, that is the last corner.
        let back = |length: u32, corner: &Turn| Turn::pack(length, corner.side().opposite());
        let mut turns = Vec::with_capacity(self.turns.len());
        if let Some((first, last)) = self.turns.first().zip(self.turns.last()) {
            if let Some(tail) = self.tail {
                turns.push(back(tail, last));
            }
            turns.extend(self.turns.windows(2).rev().map(|pair| back(pair[1].length(), &pair[0])));
            if self.is_closed() {
                turns.push(back(first.length(), last));
            }
        }
        let tail = self.tail.map(|tail| self.turns.first().map_or(tail, |first| first.length()));
        Self { start: (0, 0), heading: self.heading, turns, tail }
    }

    /// The mirror image, starting at the origin in the same direction.
    pub fn mirrored(&self) -> Self {
        let turns = self
            .turns
            .iter()
            .map(|turn| Turn::pack(turn.length(), turn.side().opposite()))
            .collect();
        Self { start: (0, 0), turns, ..*self }
    }
}
