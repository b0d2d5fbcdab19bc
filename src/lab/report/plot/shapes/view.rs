//! What all pictures of shapes are made of. They are laid out in whole pixels, which keeps their lines sharp.

use super::strokes::rectangles;
use crate::lab::report::plot::Style;
use crate::lab::report::plot::scene::{Anchor, Item, Rect, Scene, Spot, paragraph};
use crate::lab::report::plot::text::wrap;

pub const SHAPE: Style = Style::line(0x969696, 1.0);
pub const FOUND: Style = Style::line(0xD55E00, 3.0);
pub const PATTERN: Style = Style::line(0x0072B2, 3.0);
pub const TITLE: f64 = 21.0;
pub const CAPTION: f64 = 13.5;

impl Scene {
    pub(super) fn in_pixels(title: &str, width: f64, height: f64) -> Self {
        Self { title: title.into(), width, height, is_in_pixels: true, ..Self::default() }
    }

    /// Writes one line from its top left corner, cut short if it needs more than `room`.
    pub(super) fn write(&mut self, text: &str, corner: Spot, size: f64, room: f64) {
        self.items.extend(paragraph(wrap(text, size, room, 1), corner, size, Anchor::Start));
    }

    /// Draws axis-parallel `paths`, with the part `shown` of their plane in the middle of `frame`. It is
    /// undistorted, and its y axis is up.
    pub(super) fn draw(
        &mut self,
        paths: &[impl AsRef<[Spot]>],
        style: Style,
        shown: Rect,
        frame: Rect,
    ) {
        let scale =
            (frame.width() / shown.width()).min(frame.height() / shown.height()).min(f64::MAX);
        let (from, to, near) = (shown.centre(), frame.centre(), frame.grown(1.0));
        let project = |(x, y): Spot| (to.0 + (x - from.0) * scale, to.1 - (y - from.1) * scale);
        let mut segments = Vec::new();
        for ends in paths.iter().flat_map(|path| path.as_ref().windows(2)) {
            let Rect { left, top, right, bottom } =
                Rect::around(&[project(ends[0]), project(ends[1])]);
            if right > near.left && left < near.right && bottom > near.top && top < near.bottom {
                let (low, high) = (frame.nearest((left, top)), frame.nearest((right, bottom)));
                segments.push([low.0, high.0, low.1, high.1].map(|edge| edge.round() as i32));
            }
        }
        for block in rectangles(segments, style.width as i32) {
            let [left, right, top, bottom] = block.map(f64::from);
            self.items.push(Item::Area(Rect { left, top, right, bottom }.corners(), style));
        }
    }

    /// Draws all of one path, as large as fits in `frame`.
    pub(super) fn draw_whole(&mut self, path: &[Spot], style: Style, frame: Rect) {
        self.draw(&[path], style, Rect::around(path), frame);
    }
}
