//! The commonest classes of congruent shapes, side by side.

use plotters::prelude::*;

use super::view::{Bounds, Viewport};
use super::{Canvas, Drawn, PATTERN, Picture, segments};
use crate::lab::formats::shapes::Placement;
use crate::lab::report::units::{plural, whole};
use crate::snake::Shape;

const COLUMNS: usize = 6;
const MAX_SHOWN: usize = 4 * COLUMNS;
/// The side of a class's square, and the room for the title, in pixels.
const SIDE: usize = 200;
const TOP: usize = 76;

pub struct ClassSheet<'a> {
    pub shapes: &'a [Shape],
    pub placements: &'a [Placement],
    /// The indices of each class's shapes, with the largest class first.
    pub classes: &'a [Vec<usize>],
}

impl Picture for ClassSheet<'_> {
    fn size(&self) -> (u32, u32) {
        let rows = self.classes.len().min(MAX_SHOWN).div_ceil(COLUMNS);
        ((COLUMNS * SIDE + 20) as u32, (TOP + rows * SIDE) as u32)
    }

    fn draw<B: DrawingBackend>(&self, canvas: &Canvas<B>) -> Drawn<B> {
        canvas.area.fill(&WHITE)?;
        let (classes, width) = (self.classes.len(), (COLUMNS * SIDE) as u32);
        let noun = if classes == 1 { "class" } else { "classes" };
        let title =
            format!("{} in {} {noun}", plural(self.shapes.len(), "shape"), whole(classes as u64));
        canvas.write(&title, (20, 12), 26, width)?;
        canvas.write(
            "The commonest come first. Each is drawn at its own scale.",
            (20, 42),
            17,
            width,
        )?;
        for (index, members) in self.classes.iter().take(MAX_SHOWN).enumerate() {
            let (left, top) =
                ((20 + index % COLUMNS * SIDE) as i32, (TOP + index / COLUMNS * SIDE) as i32);
            let caption = format!(
                "{} like shape {}",
                whole(members.len() as u64),
                self.placements[members[0]].number
            );
            canvas.write(&caption, (left, top), 17, SIDE as u32 - 20)?;
            let spots =
                Vec::from_iter(self.shapes[members[0]].points().map(|(x, y)| (x as f64, y as f64)));
            let frame = (left, top + 24, SIDE as i32 - 40, SIDE as i32 - 48);
            Viewport::new(Bounds::of(spots.iter().copied()), frame).draw(
                canvas,
                segments(&spots),
                PATTERN,
                2,
            )?;
        }
        Ok(())
    }
}
