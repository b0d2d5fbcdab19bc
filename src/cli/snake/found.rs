//! The occurrences of a shape search, as a list and as a picture.

use std::cmp::Reverse;
use std::io::Write;

use anyhow::Result;

use crate::lab::formats::shapes::Placement;
use crate::lab::report::plot::{Found, Outline, ShapePicture};
use crate::lab::results::guard;
use crate::lab::searcher::Match;
use crate::lab::task::snake::{Snakes, to_occurrence};
use crate::snake::{Extent, Occurrence, Point, Shape};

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
    /// What was found on a shape whose first segment has the position `offset`.
    fn on(&self, shape: &Shape, offset: usize) -> Vec<(Occurrence, Extent)> {
        let before = |end: usize| self.matches.partition_point(|found| found.position < end);
        let points = Vec::from_iter(shape.points());
        let locate = |&found: &Match| {
            let at = to_occurrence(offset, found, &self.snakes.patterns);
            let pattern = &self.snakes.patterns[at.pattern];
            match self.is_exact {
                true => (at, Extent::of_copy(at, &points, pattern, self.first_point)),
                false => (at, Extent::of_run(at, &points, pattern)),
            }
        };
        self.matches[before(offset)..before(offset + shape.segments())].iter().map(locate).collect()
    }

    /// How many times as large as its pattern an occurrence is, by its second segment.
    fn scale(&self, at: Occurrence, shape: &Shape) -> f64 {
        let pattern = &self.snakes.patterns[at.pattern];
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
        for ((offset, shape), placement) in self.snakes.shapes_with_offsets().zip(self.shapes) {
            for (at, extent) in self.on(shape, offset) {
                let (x0, y0) = placement.in_file_units(extent.start);
                let (x1, y1) = placement.in_file_units(extent.end);
                let mut cells = vec![placement.number.to_string(), (at.segment + 1).to_string()];
                cells.push(if at.reversed { "backward" } else { "forward" }.into());
                cells.push(extent.degrees.to_string());
                cells.extend([x0, y0, x1, y1].map(|number| number.to_string()));
                cells.push(at.mirrored.to_string());
                if is_named {
                    cells.push(guard(&placement.label()));
                }
                if self.is_library {
                    cells.push(self.patterns[at.pattern].number.to_string());
                }
                if self.is_scaled {
                    cells.push(self.scale(at, shape).to_string());
                }
                table.write_record(cells)?;
            }
        }
        Ok(table.flush()?)
    }

    /// Of several patterns, the one with the greatest of `counts` is drawn beside the shapes.
    pub fn picture(&self, counts: &[u64]) -> ShapePicture {
        let mut shapes = Vec::new();
        for ((offset, shape), placement) in self.snakes.shapes_with_offsets().zip(self.shapes) {
            let mut found = Vec::new();
            for (at, Extent { start, end, .. }) in self.on(shape, offset) {
                let ends = if at.reversed { [end, start] } else { [start, end] };
                let [from, to] = ends.map(|point| placement.for_drawing(point));
                let segments = self.snakes.patterns[at.pattern].segments();
                found.push(Found { first: at.segment, segments, from, to });
            }
            let points = shape.points().map(|point| placement.for_drawing(point)).collect();
            shapes.push(Outline { number: placement.number, points, found });
        }
        let shown = (0..counts.len()).min_by_key(|&index| Reverse(counts[index])).unwrap_or(0);
        let pattern = self.snakes.patterns[shown].points().map(|(x, y)| (x as f64, y as f64));
        let caption = match self.is_library {
            true => format!("Pattern {}, the commonest", self.patterns[shown].number),
            false => "Pattern".into(),
        };
        ShapePicture { shapes, pattern: pattern.collect(), caption }
    }
}
