//! Showing a part of the plane, with its axis-parallel segments, in a part of a picture.

use plotters::prelude::*;

use super::strokes::rectangles;
use super::{Canvas, Drawn};

pub type Spot = (f64, f64);
pub type Segment = (Spot, Spot);

/// A rectangle of the plane.
#[derive(Clone, Copy)]
pub struct Bounds {
    pub low: Spot,
    pub high: Spot,
}

impl Bounds {
    pub fn of(spots: impl IntoIterator<Item = Spot>) -> Self {
        let empty = Self { low: (f64::MAX, f64::MAX), high: (f64::MIN, f64::MIN) };
        spots.into_iter().fold(empty, |Self { low, high }, (x, y)| Self {
            low: (low.0.min(x), low.1.min(y)),
            high: (high.0.max(x), high.1.max(y)),
        })
    }

    pub fn size(self) -> Spot {
        (self.high.0 - self.low.0, self.high.1 - self.low.1)
    }

    pub fn area(self) -> f64 {
        self.size().0 * self.size().1
    }
}

/// A rectangle of the picture: left, top, width and height.
pub type Frame = (i32, i32, i32, i32);

/// Shows `bounds` in the middle of `frame`, undistorted, with the y axis up.
pub struct Viewport {
    frame: Frame,
    centre: Spot,
    pixels_per_unit: f64,
}

impl Viewport {
    pub fn new(bounds: Bounds, frame: Frame) -> Self {
        let (width, height) = bounds.size();
        let pixels_per_unit =
            (f64::from(frame.2) / width).min(f64::from(frame.3) / height).min(f64::MAX);
        Self {
            frame,
            centre: (bounds.low.0 + width / 2.0, bounds.low.1 + height / 2.0),
            pixels_per_unit,
        }
    }

    /// From the frame's top left corner.
    fn project(&self, (x, y): Spot) -> Spot {
        let (width, height) = (f64::from(self.frame.2), f64::from(self.frame.3));
        (
            width / 2.0 + (x - self.centre.0) * self.pixels_per_unit,
            height / 2.0 - (y - self.centre.1) * self.pixels_per_unit,
        )
    }

    pub fn draw<B: DrawingBackend>(
        &self,
        canvas: &Canvas<B>,
        segments: impl Iterator<Item = Segment>,
        colour: RGBColor,
        width: i32,
    ) -> Drawn<B> {
        let left = self.frame.0;
        let top = self.frame.1;
        let right = f64::from(self.frame.2);
        let bottom = f64::from(self.frame.3);
        let visible = segments
            .map(|(from, to)| Bounds::of([self.project(from), self.project(to)]))
            .filter_map(|Bounds { low, high }| {
                let clamp = |(x, y): Spot| {
                    (x.clamp(0.0, right).round() as i32, y.clamp(0.0, bottom).round() as i32)
                };
                (high.0 > -1.0 && high.1 > -1.0 && low.0 < right + 1.0 && low.1 < bottom + 1.0)
                    .then(|| (clamp(low), clamp(high)))
            });
        rectangles(visible.collect(), width).into_iter().try_for_each(|(low, high)| {
            let corners = [low, high].map(|(x, y)| (left + x, top + y));
            canvas.area.draw(&Rectangle::new(corners, colour.filled()))
        })
    }
}
