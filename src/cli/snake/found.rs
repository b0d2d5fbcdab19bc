//! The occurrences of a shape search, as a list and as a picture.

use std::cmp::Reverse;
use std::io::Write;

use anyhow::Result;

use crate::lab::formats::shapes::Placement;
use crate::lab::report::plot::{Found, Outline, ShapePicture};
use crate::lab::results::guard;
use crate::lab::searcher::Match;
use crate::lab::task::snake::{Snakes, to_occurrence};
use crate::snake::{Extent, Occurrence, Point};

const COLUMNS: &str = "shape,segment,direction,rotation,start_x,start_y,end_x,end_y,mirrored";

pub struct Findings<'a> {
    pub snakes: &'a Snakes,
    pub shapes: &'a [Placement],
    pub patterns: &'a [Placement],
    /// The pattern's first point as it was given, which on a closed outline may be in the
    /// middle of an edge.
    pub first_point: Point,
    pub is_exact: bool,
    pub is_scaled: bool,
    pub is_library: bool,
    /// Sorted by position.
    pub matches: Vec<Match>,
}

impl Findings<'_> {
    /// Each shape's index and points, and what was found on it.
    fn by_shape(&self) -> impl Iterator<Item = (usize, Vec<Point>, Vec<(Occurrence, Extent)>)> {
        let mut rest = &self.matches[..];
        self.snakes.shapes_with_offsets().enumerate().map(move |(index, (offset, shape))| {
            let (points, own) = (Vec::from_iter(shape.points()), rest);
            rest = &own[own.partition_point(|found| found.position < offset + shape.segments())..];
            let locate = |&found: &Match| {
                let at = to_occurrence(offset, found);
                let pattern = &self.snakes.patterns[at.pattern];
                match self.is_exact {
                    true => (at, Extent::of_copy(at, &points, pattern, self.first_point)),
                    false => (at, Extent::of_run(at, &points, pattern)),
                }
            };
            let found = own[..own.len() - rest.len()].iter().map(locate).collect();
            (index, points, found)
        })
    }

    /// How many times as large as its pattern an occurrence is, by its second segment.
    fn scale(&self, at: Occurrence, shape: usize) -> f64 {
        let (shape, pattern) = (&self.snakes.shapes[shape], &self.snakes.patterns[at.pattern]);
        let own = shape.turns()[(at.segment + 1) % shape.segments()];
        let model = pattern.turns()[if at.reversed { pattern.segments() - 2 } else { 1 }];
        f64::from(own.length()) / f64::from(model.length())
    }

    pub fn list(&self, out: &mut impl Write) -> Result<()> {
        let is_named = !matches!(self.shapes, [only] if only.name.is_empty() && only.number == 1);
        let extra = [("name", is_named), ("pattern", self.is_library), ("scale", self.is_scaled)];
        let mut table = csv::Writer::from_writer(out);
        let extra = extra.into_iter().filter_map(|(name, is_there)| is_there.then_some(name));
        table.write_record(COLUMNS.split(',').chain(extra))?;
        for (index, _, found) in self.by_shape() {
            let shape = &self.shapes[index];
            for (at, extent) in found {
                let [(x0, y0), (x1, y1)] =
                    [extent.start, extent.end].map(|end| shape.in_file_units(end));
                let mut cells = vec![shape.number.to_string(), (at.segment + 1).to_string()];
                cells.push(if at.reversed { "backward" } else { "forward" }.into());
                cells.push(extent.degrees.to_string());
                cells.extend([x0, y0, x1, y1].map(|number| number.to_string()));
                cells.push(at.mirrored.to_string());
                cells.extend(is_named.then(|| guard(&shape.label())));
                cells.extend(self.is_library.then(|| self.patterns[at.pattern].number.to_string()));
                cells.extend(self.is_scaled.then(|| self.scale(at, index).to_string()));
                table.write_record(cells)?;
            }
        }
        Ok(table.flush()?)
    }

    /// Of several patterns, the one with the greatest of `counts` is drawn beside the shapes.
    pub fn picture(&self, counts: &[u64]) -> ShapePicture {
        let outline = |(index, points, found): (usize, Vec<Point>, Vec<(Occurrence, Extent)>)| {
            let placement: &Placement = &self.shapes[index];
            let along_the_shape = |(at, Extent { start, end, .. }): (Occurrence, Extent)| {
                let ends = if at.reversed { [end, start] } else { [start, end] };
                let [from, to] = ends.map(|point| placement.for_drawing(point));
                Found {
                    first: at.segment,
                    segments: self.snakes.patterns[at.pattern].segments(),
                    from,
                    to,
                }
            };
            Outline {
                number: placement.number,
                points: points.iter().map(|&point| placement.for_drawing(point)).collect(),
                found: found.into_iter().map(along_the_shape).collect(),
            }
        };
        let shown = (0..counts.len()).min_by_key(|&index| Reverse(counts[index])).unwrap_or(0);
        ShapePicture {
            shapes: self.by_shape().map(outline).collect(),
            pattern: self.snakes.patterns[shown]
                .points()
                .map(|(x, y)| (x as f64, y as f64))
                .collect(),
            caption: match self.is_library {
                true => format!("Pattern {}, the commonest", self.patterns[shown].number),
                false => "Pattern".into(),
            },
        }
    }
}
