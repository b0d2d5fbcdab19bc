//! What a figure shows, apart from where and how.

use super::{Axis, Style};

pub struct Figure {
    pub title: String,
    pub subtitle: String,
    /// All the panels share it.
    pub x: Axis,
    /// One for each measure. If there are several, the panels take them in turn.
    pub ys: Vec<Axis>,
    pub panels: Vec<Panel>,
    pub legend: Vec<Key>,
    /// What the marks mean, under the legend.
    pub footnotes: Vec<String>,
    /// In points, of which an inch has 72.
    pub width: f64,
    /// The height of one panel's frame, if the user has set it.
    pub height: Option<f64>,
}

pub struct Panel {
    pub title: Option<String>,
    pub content: Content,
}

pub enum Content {
    Curves(Vec<Curve>),
    Tiles(Vec<Tile>),
}

#[derive(Clone)]
pub struct Curve {
    pub name: String,
    pub style: Style,
    /// `None` where the line is broken.
    pub marks: Vec<Option<Mark>>,
}

#[derive(Clone, Default)]
pub struct Mark {
    pub x: f64,
    pub y: f64,
    /// The interval around `y`.
    pub band: Option<(f64, f64)>,
    /// The most that `y` may be.
    pub bound: Option<f64>,
    /// A few letters beside it.
    pub label: Option<String>,
    pub is_hollow: bool,
    /// Its tooltip on the page.
    pub tip: String,
}

/// One cell of a map.
pub struct Tile {
    pub column: usize,
    pub row: usize,
    /// If there are several, the remark says whether they tie or are undecided.
    pub winners: Vec<Key>,
    pub remark: String,
}

/// An entry in the legend.
pub struct Key {
    pub name: String,
    pub remark: String,
    pub style: Style,
}
