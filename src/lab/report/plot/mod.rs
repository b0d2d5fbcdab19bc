//! Drawing. A [`Figure`] or a picture of shapes is laid out as a [`Scene`], which is written as SVG
//! or for pgfplots. PNG and PDF are made from the SVG.

mod axis;
mod export;
mod figure;
mod labels;
mod layout;
mod pgf;
mod scene;
mod shapes;
mod style;
mod svg;
mod text;

pub use self::axis::{Axis, extent};
pub use self::export::Format;
pub use self::figure::{Content, Curve, Figure, Key, Mark, Panel, Tile};
pub use self::scene::Scene;
pub use self::shapes::{ClassSheet, Found, Outline, ShapePicture};
pub use self::style::Style;
pub use self::text::needs_another_font;
