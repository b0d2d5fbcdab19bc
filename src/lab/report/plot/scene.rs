//! A drawing once everything has its place. y runs downwards.

use super::{Axis, Curve, Mark, Style};

pub type Spot = (f64, f64);

pub const TEXT: f64 = 7.5;
pub const SMALL_TEXT: f64 = 6.0;
/// From one baseline to the next, as a multiple of the text's size.
pub const LEADING: f64 = 1.3;
pub const TICK_GAP: f64 = 3.0;
pub const BORDER: Style = Style::line(0x555555, 0.5);
pub const BOUND_DASH: &[f64] = &[1.0, 2.0];

#[derive(Default)]
pub struct Scene {
    pub title: String,
    pub width: f64,
    pub height: f64,
    /// Its lengths are in pixels, and not in points.
    pub is_in_pixels: bool,
    pub plots: Vec<Plot>,
    pub items: Vec<Item>,
    /// The entries of the legend, each with its series' name.
    pub keys: Vec<(String, Vec<Item>)>,
    /// What a page says of a spot when it is pointed at.
    pub tips: Vec<(Spot, String)>,
}

pub enum Item {
    /// One line, with a spot on its baseline.
    Text(Spot, String, Font),
    Line(Vec<Spot>, Style),
    Area(Vec<Spot>, Style),
    Marker(Spot, Style),
}

#[derive(Clone, Copy)]
pub struct Font {
    pub size: f64,
    pub anchor: Anchor,
    /// The series whose colour it has, if it is not black.
    pub tint: Option<Style>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Anchor {
    Start,
    Middle,
    End,
    /// In the middle, and reading upwards.
    Upright,
}

/// Black lines of text, each under the one before. `(x, y)` is at the top of the first.
pub fn paragraph(lines: Vec<String>, (x, y): Spot, size: f64, anchor: Anchor) -> Vec<Item> {
    let mut items = Vec::new();
    for (number, line) in lines.into_iter().enumerate() {
        let down = size * (0.9 + LEADING * number as f64);
        let at = if anchor == Anchor::Upright { (x + down, y) } else { (x, y + down) };
        items.push(Item::Text(at, line, Font { size, anchor, tint: None }));
    }
    items
}

#[derive(Clone, Copy)]
pub struct Rect {
    pub left: f64,
    pub top: f64,
    pub right: f64,
    pub bottom: f64,
}

impl Rect {
    pub const fn new((left, top): Spot, width: f64, height: f64) -> Self {
        Self { left, top, right: left + width, bottom: top + height }
    }

    /// The least one that holds all the `spots`.
    pub fn around<'s>(spots: impl IntoIterator<Item = &'s Spot>) -> Self {
        let mut rect = Self { left: f64::MAX, top: f64::MAX, right: f64::MIN, bottom: f64::MIN };
        for &(x, y) in spots {
            (rect.left, rect.right) = (rect.left.min(x), rect.right.max(x));
            (rect.top, rect.bottom) = (rect.top.min(y), rect.bottom.max(y));
        }
        rect
    }

    pub fn grown(self, by: f64) -> Self {
        Self::new(
            (self.left - by, self.top - by),
            self.width() + 2.0 * by,
            self.height() + 2.0 * by,
        )
    }

    pub fn width(self) -> f64 {
        self.right - self.left
    }

    pub fn height(self) -> f64 {
        self.bottom - self.top
    }

    pub fn centre(self) -> Spot {
        (self.left.midpoint(self.right), self.top.midpoint(self.bottom))
    }

    pub fn holds(self, other: Self) -> bool {
        other.corners().into_iter().all(|corner| self.nearest(corner) == corner)
    }

    pub fn overlaps(self, other: Self) -> bool {
        (self.left < other.right && other.left < self.right)
            && (self.top < other.bottom && other.top < self.bottom)
    }

    /// The spot in it that is nearest to `(x, y)`.
    pub fn nearest(self, (x, y): Spot) -> Spot {
        (x.max(self.left).min(self.right), y.max(self.top).min(self.bottom))
    }

    /// The first is repeated at the end.
    pub fn corners(self) -> Vec<Spot> {
        let Self { left, top, right, bottom } = self;
        vec![(left, top), (right, top), (right, bottom), (left, bottom), (left, top)]
    }
}

/// Curves in a frame. The axes have only the ticks that there is room for.
pub struct Plot {
    pub frame: Rect,
    pub x: Axis,
    pub y: Axis,
    pub curves: Vec<Curve>,
}

/// A line or an area of a curve, in the units of the axes.
pub struct Trace {
    /// `None` where it is broken.
    pub points: Vec<Option<Spot>>,
    pub style: Style,
    pub is_area: bool,
}

impl Plot {
    pub fn place(&self, (x, y): Spot) -> Spot {
        let frame = self.frame;
        (
            frame.left + frame.width() * self.x.share(x),
            frame.bottom - frame.height() * self.y.share(y),
        )
    }

    pub fn holds(&self, mark: &Mark) -> bool {
        self.x.holds(mark.x) && self.y.holds(mark.y)
    }

    /// The curve's line, its bounds and its bands, without what is more than `reach` frames away.
    pub fn traces(&self, curve: &Curve, reach: f64) -> Vec<Trace> {
        let is_near =
            |&(x, y): &Spot| self.x.share(x).abs() < reach && self.y.share(y).abs() < reach;
        let along = |height: fn(&Mark) -> Option<f64>| {
            let point = |mark: &Mark| Some((mark.x, height(mark)?)).filter(is_near);
            Vec::from_iter(curve.marks.iter().map(|mark| mark.as_ref().and_then(point)))
        };
        let bare = Style::line(curve.style.colour, 0.6);
        let dotted = Style { dash: BOUND_DASH, ..bare };
        let mut traces = vec![
            Trace { points: along(|mark| Some(mark.y)), style: curve.style, is_area: false },
            Trace { points: along(|mark| mark.bound), style: dotted, is_area: false },
        ];
        let (low, high) = (along(|mark| Some(mark.band?.0)), along(|mark| Some(mark.band?.1)));
        let ends = Vec::from_iter(low.into_iter().zip(high).map(|(low, high)| low.zip(high)));
        for stretch in ends.split(Option::is_none) {
            let mut points = Vec::from_iter(stretch.iter().flatten().map(|ends| Some(ends.0)));
            points.extend(stretch.iter().flatten().rev().map(|ends| Some(ends.1)));
            // The band of a lone point has no area, so it is a thick line.
            let style = Style { width: 3.0, opacity: Some(0.18), ..bare };
            traces.push(Trace { points, style, is_area: stretch.len() > 1 });
        }
        traces.retain(|trace| trace.points.iter().any(Option::is_some));
        traces
    }
}
