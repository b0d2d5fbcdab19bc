//! Where an occurrence lies in the plane.

use super::plane::Heading;
use super::{Occurrence, Point, Shape};

pub struct Extent {
    /// Where the pattern's first point lands.
    pub start: Point,
    /// Where its last point lands.
    pub end: Point,
    /// How far the pattern is turned anticlockwise, after x is negated if it is mirrored.
    pub degrees: u16,
}

/// A segment at one end of a run, from its corner inside the run to its other end.
type Arm = (Point, Point);

fn heading((from, to): Arm) -> Heading {
    Heading::of((to.0 - from.0, to.1 - from.1))
}

/// The arms on which the pattern's first and last segments lie.
fn arms(occurrence: Occurrence, points: &[Point], pattern: &Shape) -> [Arm; 2] {
    let segment = |index: usize| &points[index % (points.len() - 1)..];
    let (first, last) =
        (segment(occurrence.segment), segment(occurrence.segment + pattern.segments() - 1));
    let (first, last) = ((first[1], first[0]), (last[0], last[1]));
    if occurrence.reversed { [last, first] } else { [first, last] }
}

impl Extent {
    /// The extent of a scaled or tolerant match, which covers its end segments in full. `points` are all
    /// those of its shape.
    pub fn of_run(occurrence: Occurrence, points: &[Point], pattern: &Shape) -> Self {
        let [first, last] = arms(occurrence, points, pattern);
        let (dx, dy) = pattern.heading.advance((0, 0), 1);
        let drawn = Heading::of((if occurrence.mirrored { -dx } else { dx }, dy));
        let degrees = 90 * u16::from(drawn.quarter_turns_to(heading(first).opposite()));
        Self { start: first.1, end: last.1, degrees }
    }

    /// The extent of an exact match. The pattern was drawn from `first_point`, which on an outline may
    /// be in mid-edge.
    pub fn of_copy(
        occurrence: Occurrence,
        points: &[Point],
        pattern: &Shape,
        first_point: Point,
    ) -> Self {
        let [first, last] = arms(occurrence, points, pattern);
        let lead =
            first_point.0.abs_diff(pattern.start.0) + first_point.1.abs_diff(pattern.start.1);
        let start = heading(first).advance(first.0, pattern.turns()[0].length() - lead as u32);
        let end = pattern.tail().map_or(start, |tail| heading(last).advance(last.0, tail));
        Self { start, end, ..Self::of_run(occurrence, points, pattern) }
    }
}
