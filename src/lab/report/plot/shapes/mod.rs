//! Pictures of shapes: occurrences highlighted, with the pattern and close-ups beside them.

mod canvas;
mod sheet;
mod strokes;
mod view;

use plotters::prelude::*;

pub use self::canvas::Picture;
use self::canvas::{Canvas, Drawn};
pub use self::sheet::ClassSheet;
use self::view::{Bounds, Frame, Segment, Spot, Viewport};
use crate::lab::report::units::{plural, whole};
use crate::lab::results::Sketch;

const SHAPE: RGBColor = RGBColor(150, 150, 150);
const FOUND: RGBColor = RGBColor(213, 94, 0);
const PATTERN: RGBColor = RGBColor(0, 114, 178);
const MAIN: Frame = (20, 70, 880, 790);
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

fn segments(points: &[Spot]) -> impl Iterator<Item = Segment> {
    points.windows(2).map(|pair| (pair[0], pair[1]))
}

impl Outline {
    fn bounds(&self) -> Bounds {
        Bounds::of(self.points.iter().copied())
    }

    /// Past the last segment of an outline comes the first.
    fn corner(&self, index: usize) -> Spot {
        self.points[index % (self.points.len() - 1)]
    }

    /// What occurrences cover, with each whole segment once however many overlap.
    fn covered(&self, found: &[Found]) -> Vec<Segment> {
        let (mut covered, mut done) = (Vec::new(), 0);
        for &Found { first, segments, from, to } in found {
            let last = first + segments - 1;
            covered.extend([(from, self.corner(first + 1)), (self.corner(last), to)]);
            covered.extend(
                (done.max(first + 1)..last)
                    .map(|index| (self.corner(index), self.corner(index + 1))),
            );
            done = done.max(last);
        }
        covered
    }
}

impl ShapePicture {
    fn draw_shapes<B: DrawingBackend>(
        &self,
        canvas: &Canvas<B>,
        shapes: &[Outline],
        view: &Viewport,
    ) -> Drawn<B> {
        view.draw(canvas, shapes.iter().flat_map(|shape| segments(&shape.points)), SHAPE, 1)?;
        view.draw(canvas, shapes.iter().flat_map(|shape| shape.covered(&shape.found)), FOUND, 3)
    }

    fn draw_tiles<B: DrawingBackend>(&self, canvas: &Canvas<B>) -> Drawn<B> {
        let mut order: Vec<usize> = (0..self.shapes.len()).collect();
        order.sort_by_key(|&index| self.shapes[index].found.is_empty());
        order.truncate(MAX_TILES);
        let (shown, all) = (order.len(), whole(self.shapes.len() as u64));
        let caption = format!(
            "The shapes overlap, so each is drawn apart at its own scale: {shown} of {all}, those with occurrences first."
        );
        canvas.write(&caption, (20, 42), 17, 880)?;
        let columns = (shown as f64).sqrt().ceil() as i32;
        let (width, height) = (MAIN.2 / columns, MAIN.3 / columns);
        order.into_iter().zip(0..).try_for_each(|(index, tile)| {
            let left = MAIN.0 + tile % columns * width;
            let top = MAIN.1 + tile / columns * height;
            canvas.write(&self.shapes[index].number.to_string(), (left, top), 13, width as u32)?;
            let view = Viewport::new(
                self.shapes[index].bounds(),
                (left + 4, top + 14, width - 14, height - 22),
            );
            self.draw_shapes(canvas, &self.shapes[index..=index], &view)
        })
    }

    /// The first, the middle and the last occurrence, each alone.
    fn draw_close_ups<B: DrawingBackend>(&self, canvas: &Canvas<B>) -> Drawn<B> {
        let all: Vec<(usize, &Found)> = self
            .shapes
            .iter()
            .enumerate()
            .flat_map(|(index, shape)| shape.found.iter().map(move |found| (index, found)))
            .collect();
        let mut picks = vec![0, all.len() / 2, all.len().saturating_sub(1)];
        picks.dedup();
        picks.into_iter().filter_map(|pick| all.get(pick)).zip(1..).try_for_each(
            |(&(index, found), slot)| {
                let shape = &self.shapes[index];
                let corners = (1..found.segments.min(CLOSE_UP_SEGMENTS))
                    .map(|step| shape.corner(found.first + step));
                let bounds = Bounds::of(
                    corners
                        .chain([found.from])
                        .chain((found.segments <= CLOSE_UP_SEGMENTS).then_some(found.to)),
                );
                let margin = 0.4 * bounds.size().0.max(bounds.size().1);
                let low = (bounds.low.0 - margin, bounds.low.1 - margin);
                let high = (bounds.high.0 + margin, bounds.high.1 + margin);
                let view = panel(
                    canvas,
                    slot,
                    &format!("Shape {}, segment {}", shape.number, found.first + 1),
                    Bounds { low, high },
                )?;
                view.draw(canvas, segments(&shape.points), SHAPE, 1)?;
                view.draw(canvas, shape.covered(std::slice::from_ref(found)).into_iter(), FOUND, 3)
            },
        )
    }
}

/// A titled box in the column on the right.
fn panel<B: DrawingBackend>(
    canvas: &Canvas<B>,
    slot: i32,
    title: &str,
    bounds: Bounds,
) -> Result<Viewport, DrawingAreaErrorKind<B::ErrorType>> {
    let (left, top, width, height) = (930, 42 + 208 * slot, 250, 180);
    canvas.write(title, (left, top), 17, width as u32)?;
    canvas.area.draw(&Rectangle::new(
        [(left, top + 20), (left + width, top + 20 + height)],
        RGBColor(210, 210, 210),
    ))?;
    Ok(Viewport::new(bounds, (left + 8, top + 28, width - 16, height - 16)))
}

impl Picture for ShapePicture {
    fn size(&self) -> (u32, u32) {
        (1200, 880)
    }

    fn draw<B: DrawingBackend>(&self, canvas: &Canvas<B>) -> Drawn<B> {
        canvas.area.fill(&WHITE)?;
        let found = self.shapes.iter().map(|shape| shape.found.len()).sum();
        canvas.write(
            &format!("{} in {}", plural(found, "occurrence"), plural(self.shapes.len(), "shape")),
            (20, 12),
            26,
            880,
        )?;
        let whole = Bounds::of(self.shapes.iter().flat_map(|shape| shape.points.iter().copied()));
        // Holes lie within their polygons, so some overlap is still one drawing.
        if self.shapes.iter().map(|shape| shape.bounds().area()).sum::<f64>() > 3.0 * whole.area() {
            self.draw_tiles(canvas)?;
        } else {
            self.draw_shapes(canvas, &self.shapes, &Viewport::new(whole, MAIN))?;
        }
        panel(canvas, 0, &self.caption, Bounds::of(self.pattern.iter().copied()))?.draw(
            canvas,
            segments(&self.pattern),
            PATTERN,
            3,
        )?;
        self.draw_close_ups(canvas)
    }
}

impl Picture for Sketch {
    fn size(&self) -> (u32, u32) {
        (420, 140)
    }

    fn draw<B: DrawingBackend>(&self, canvas: &Canvas<B>) -> Drawn<B> {
        let parts = [
            ("a small snake", &self.shape, (4, 24, 260, 110), SHAPE),
            ("its pattern", &self.pattern, (300, 24, 110, 110), PATTERN),
        ];
        parts.into_iter().try_for_each(|(title, points, frame, colour)| {
            let spots: Vec<Spot> = points.iter().map(|&(x, y)| (x as f64, y as f64)).collect();
            canvas.write(title, (frame.0, 4), 16, 200)?;
            Viewport::new(Bounds::of(spots.iter().copied()), frame).draw(
                canvas,
                segments(&spots),
                colour,
                2,
            )
        })
    }
}
