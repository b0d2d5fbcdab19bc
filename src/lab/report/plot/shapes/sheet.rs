//! Shapes side by side: the commonest classes of congruent ones, or a family's snake and its pattern.

use super::view::{CAPTION, PATTERN, SHAPE, TITLE};
use crate::lab::formats::shapes::Placement;
use crate::lab::report::plot::Style;
use crate::lab::report::plot::scene::{Rect, Scene};
use crate::lab::report::units::{plural, whole};
use crate::lab::results::Sketch;
use crate::snake::{Point, Shape};

const COLUMNS: usize = 6;
const MAX_SHOWN: usize = 4 * COLUMNS;
/// The side of a class's square, and the room for the title.
const SIDE: f64 = 200.0;
const TOP: f64 = 76.0;

pub struct ClassSheet<'a> {
    pub shapes: &'a [Shape],
    pub placements: &'a [Placement],
    /// The indices of each class's shapes, with the largest class first.
    pub classes: &'a [Vec<usize>],
}

/// Draws a shape in `frame`, with a caption above that.
fn add_shape(scene: &mut Scene, caption: &str, points: &[Point], style: Style, frame: Rect) {
    scene.write(caption, (frame.left, frame.top - 24.0), CAPTION, frame.width() + 20.0);
    let path = Vec::from_iter(points.iter().map(|&(x, y)| (x as f64, y as f64)));
    scene.draw_whole(&path, Style { width: 2.0, ..style }, frame);
}

impl ClassSheet<'_> {
    pub fn scene(&self) -> Scene {
        let (shapes, classes) = (plural(self.shapes.len(), "shape"), self.classes.len());
        let noun = if classes == 1 { "class" } else { "classes" };
        let title = format!("{shapes} in {} {noun}", whole(classes as u64));
        let (room, rows) = (COLUMNS as f64 * SIDE, classes.min(MAX_SHOWN).div_ceil(COLUMNS));
        let mut scene = Scene::in_pixels(&title, room + 20.0, TOP + rows as f64 * SIDE);
        scene.write(&title, (20.0, 10.0), TITLE, room);
        let subtitle = "The commonest come first. Each is drawn at its own scale.";
        scene.write(subtitle, (20.0, 40.0), CAPTION, room);
        for (index, members) in self.classes.iter().take(MAX_SHOWN).enumerate() {
            let (column, row) = ((index % COLUMNS) as f64, (index / COLUMNS) as f64);
            let corner = (20.0 + column * SIDE, TOP + 24.0 + row * SIDE);
            let frame = Rect::new(corner, SIDE - 40.0, SIDE - 48.0);
            let number = self.placements[members[0]].number;
            let caption = format!("{} like shape {number}", whole(members.len() as u64));
            let points = Vec::from_iter(self.shapes[members[0]].points());
            add_shape(&mut scene, &caption, &points, PATTERN, frame);
        }
        scene
    }
}

impl Sketch {
    pub fn scene(&self) -> Scene {
        let mut scene = Scene::in_pixels("A small snake and its pattern", 420.0, 140.0);
        let frame = |left, width| Rect::new((left, 24.0), width, 110.0);
        add_shape(&mut scene, "a small snake", &self.shape, SHAPE, frame(4.0, 260.0));
        add_shape(&mut scene, "its pattern", &self.pattern, PATTERN, frame(300.0, 110.0));
        scene
    }
}
