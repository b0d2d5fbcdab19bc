//! A figure once everything has its place. Lengths are in points, and y runs downwards.

use super::{Axis, Curve, Style};

pub type Spot = (f64, f64);

pub const TEXT: f64 = 7.5;
pub const SMALL_TEXT: f64 = 6.0;
pub const TICK_GAP: f64 = 3.0;
pub const GRID: Style = Style::line(0xE4E4E4, 0.4);
pub const BORDER: Style = Style::line(0x555555, 0.5);
pub const BOUND_DASH: &[f64] = &[1.0, 2.0];
pub const BAND_OPACITY: f64 = 0.18;

#[derive(Default)]
pub struct Scene {
    pub width: f64,
    pub height: f64,
    pub title: String,
    pub plots: Vec<Plot>,
    /// Items that belong together. A group that is an entry of the legend has its series' name.
    pub groups: Vec<(Option<String>, Vec<Item>)>,
}

#[derive(Clone, Copy)]
pub struct Frame {
    pub left: f64,
    pub top: f64,
    pub width: f64,
    pub height: f64,
}

/// Curves in a frame. The axes have only the ticks that there is room for.
pub struct Plot {
    pub frame: Frame,
    pub x: Axis,
    pub y: Axis,
    pub curves: Vec<Curve>,
}

#[derive(Clone, Copy)]
pub enum Anchor {
    Start,
    Middle,
    End,
    /// In the middle, and reading upwards.
    Upright,
}

pub enum Item {
    /// `at` is on its baseline.
    Text {
        at: Spot,
        text: String,
        size: f64,
        anchor: Anchor,
    },
    Line {
        points: Vec<Spot>,
        style: Style,
    },
    Marker {
        at: Spot,
        style: Style,
        is_hollow: bool,
    },
    Area {
        corners: Vec<Spot>,
        style: Style,
        opacity: f64,
    },
    /// Small, in a series' colour, and centred above `at`.
    Label {
        at: Spot,
        text: String,
        style: Style,
    },
    /// A tooltip on the page.
    Tip {
        at: Spot,
        text: String,
    },
}

impl Frame {
    pub fn bottom(self) -> f64 {
        self.top + self.height
    }

    pub fn corners(self) -> Vec<Spot> {
        let (left, top, right, bottom) =
            (self.left, self.top, self.left + self.width, self.bottom());
        vec![(left, top), (right, top), (right, bottom), (left, bottom), (left, top)]
    }
}

impl Plot {
    pub fn place(&self, x: f64, y: f64) -> Spot {
        (
            self.frame.left + self.frame.width * self.x.share(x),
            self.frame.bottom() - self.frame.height * self.y.share(y),
        )
    }
}
