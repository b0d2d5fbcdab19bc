//! Drawing in whole pixels, which suits shapes on a grid.

use anyhow::anyhow;
use plotters::coord::Shift;
use plotters::prelude::*;

use crate::lab::report::plot::text;

pub type Drawn<B> = Result<(), DrawingAreaErrorKind<<B as DrawingBackend>::ErrorType>>;

pub trait Picture {
    fn size(&self) -> (u32, u32);

    fn draw<B: DrawingBackend>(&self, canvas: &Canvas<B>) -> Drawn<B>;

    fn svg(&self) -> anyhow::Result<String> {
        let mut svg = String::new();
        let canvas =
            Canvas { area: SVGBackend::with_string(&mut svg, self.size()).into_drawing_area() };
        let drawn = self.draw(&canvas).and_then(|()| canvas.area.present());
        drawn.map_err(|error| anyhow!("cannot draw: {error}"))?;
        drop(canvas);
        Ok(svg.replace(" opacity=\"1\"", ""))
    }
}

pub struct Canvas<B: DrawingBackend> {
    pub area: DrawingArea<B, Shift>,
}

impl<B: DrawingBackend> Canvas<B> {
    /// Writes one line from its top left corner, cut short at `width`.
    pub fn write(&self, words: &str, place: (i32, i32), size: u32, width: u32) -> Drawn<B> {
        // plotters divides a font's size by 1.24 when it writes SVG.
        let line = text::wrap(words, f64::from(size) / 1.24, width.into(), 1).concat();
        self.area.draw_text(&line, &text::font(size.into()).color(&RGBColor(34, 34, 34)), place)
    }
}
