//! Pictures of shapes: occurrences highlighted, with the pattern and close-ups beside them.

mod sheet;
mod strokes;
mod view;

use std::slice::from_ref;

pub use self::sheet::ClassSheet;
use self::view::{CAPTION, FOUND, PATTERN, SHAPE, TITLE};
use super::Style;
use super::scene::{Item, Rect, Scene, Spot};
use crate::lab::report::units::{plural, whole};

const MAIN: Rect = Rect::new((20.0, 70.0), 880.0, 790.0);
/// Shapes that lie on top of each other are laid side by side, this many at most.
const MAX_TILES: usize = 100;
/// A close-up shows this many segments of a longer occurrence.
const CLOSE_UP_SEGMENTS: usize = 300;

pub struct Outline {
    /// The shape's number in its file.
    pub number: usize,
    pub points: Vec<Spot>,
    pub found: Vec<Found>,
}

/// An occurrence: from a spot on segment `first`, along the shape, to a spot on the last of its segments.
pub struct Found {
    pub first: usize,
    pub segments: usize,
    pub from: Spot,
    pub to: Spot,
}

pub struct ShapePicture {
    pub shapes: Vec<Outline>,
    pub pattern: Vec<Spot>,
    pub caption: String,
}

impl Outline {
    /// Past the last segment of an outline comes the first.
    fn corner(&self, index: usize) -> Spot {
        self.points[index % (self.points.len() - 1)]
    }

    /// The segments that occurrences cover, with each whole one once however many overlap.
    fn covered(&self, found: &[Found]) -> Vec<[Spot; 2]> {
        let (mut covered, mut done) = (Vec::new(), 0);
        for &Found { first, segments, from, to } in found {
            let last = first + segments - 1;
            covered.extend([[from, self.corner(first + 1)], [self.corner(last), to]]);
            for index in done.max(first + 1)..last {
                covered.push([self.corner(index), self.corner(index + 1)]);
            }
            done = done.max(last);
        }
        covered
    }
}

impl ShapePicture {
    pub fn scene(&self) -> Scene {
        let mut occurrences = Vec::new();
        for shape in &self.shapes {
            occurrences.extend(shape.found.iter().map(|found| (shape, found)));
        }
        let (count, shapes) = (occurrences.len(), plural(self.shapes.len(), "shape"));
        let title = format!("{} in {shapes}", plural(count, "occurrence"));
        let mut scene = Scene::in_pixels(&title, 1200.0, 880.0);
        scene.write(&title, (MAIN.left, 10.0), TITLE, MAIN.width());

        let area = |rect: Rect| rect.width() * rect.height();
        let all = Rect::around(self.shapes.iter().flat_map(|shape| &shape.points));
        let apart: f64 = self.shapes.iter().map(|shape| area(Rect::around(&shape.points))).sum();
        // Holes lie within their polygons, so some overlap is still one drawing.
        if apart > 3.0 * area(all) {
            add_tiles(&mut scene, &self.shapes);
        } else {
            add_shapes(&mut scene, &self.shapes, all, MAIN);
        }

        let frame = add_box(&mut scene, 0, &self.caption);
        scene.draw_whole(&self.pattern, PATTERN, frame);
        let mut picks = if count == 0 { vec![] } else { vec![0, count / 2, count - 1] };
        picks.dedup();
        for (slot, pick) in (1..).zip(picks) {
            let (shape, found) = occurrences[pick];
            add_close_up(&mut scene, slot, shape, found);
        }
        scene
    }
}

fn add_shapes(scene: &mut Scene, shapes: &[Outline], shown: Rect, frame: Rect) {
    let paths = Vec::from_iter(shapes.iter().map(|shape| &shape.points[..]));
    let covered = Vec::from_iter(shapes.iter().flat_map(|shape| shape.covered(&shape.found)));
    scene.draw(&paths, SHAPE, shown, frame);
    scene.draw(&covered, FOUND, shown, frame);
}

fn add_tiles(scene: &mut Scene, shapes: &[Outline]) {
    let (with, without): (Vec<_>, Vec<_>) =
        shapes.iter().partition(|shape| !shape.found.is_empty());
    let (shown, all) = (shapes.len().min(MAX_TILES), whole(shapes.len() as u64));
    let caption = format!(
        "The shapes overlap, so each is drawn apart at its own scale: {shown} of {all}, those with occurrences first."
    );
    scene.write(&caption, (MAIN.left, 40.0), CAPTION, MAIN.width());
    let columns = (shown as f64).sqrt().ceil() as usize;
    let [width, height] = [MAIN.width(), MAIN.height()].map(|side| (side / columns as f64).floor());
    for (tile, shape) in with.into_iter().chain(without).take(shown).enumerate() {
        let left = MAIN.left + (tile % columns) as f64 * width;
        let top = MAIN.top + (tile / columns) as f64 * height;
        scene.write(&shape.number.to_string(), (left, top - 1.0), 10.5, width);
        let frame = Rect::new((left + 4.0, top + 14.0), width - 14.0, height - 22.0);
        add_shapes(scene, from_ref(shape), Rect::around(&shape.points), frame);
    }
}

/// One occurrence alone, with some of its surroundings.
fn add_close_up(scene: &mut Scene, slot: u32, shape: &Outline, found: &Found) {
    let mut spots = vec![found.from];
    for step in 1..found.segments.min(CLOSE_UP_SEGMENTS) {
        spots.push(shape.corner(found.first + step));
    }
    if found.segments <= CLOSE_UP_SEGMENTS {
        spots.push(found.to);
    }
    let tight = Rect::around(&spots);
    let shown = tight.grown(0.4 * tight.width().max(tight.height()));
    let frame =
        add_box(scene, slot, &format!("Shape {}, segment {}", shape.number, found.first + 1));
    scene.draw(&[&shape.points[..]], SHAPE, shown, frame);
    scene.draw(&shape.covered(from_ref(found)), FOUND, shown, frame);
}

/// Adds a titled box to the column on the right, and returns the room inside it.
fn add_box(scene: &mut Scene, slot: u32, title: &str) -> Rect {
    let rect = Rect::new((930.0, 62.0 + 208.0 * f64::from(slot)), 250.0, 180.0);
    scene.write(title, (rect.left, rect.top - 22.0), CAPTION, rect.width());
    scene.items.push(Item::Line(rect.corners(), Style::line(0xD2D2D2, 1.0)));
    rect.grown(-8.0)
}
