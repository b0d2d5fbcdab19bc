//! Shape files as people have them. Each reader adds figures of exact decimals to a [`Drawing`],
//! and [`place`] puts them all on one integer grid.
//!
//! The readers keep one rule: every line is used, or is blank or a header, or is named in a note
//! or an error.

pub(super) mod decimal;
mod drawing;
mod grid;
mod groups;
mod hints;
mod json;
mod moves;
mod placement;
mod points;
mod table;
mod text;
mod wkt;

use std::io::Read;

use anyhow::Result;

pub use self::decimal::Decimal;
pub use self::drawing::Drawing;
pub use self::grid::{Layer, Rules, place};
pub use self::hints::{Format, Hints};
pub use self::moves::is_moves;
pub use self::placement::Placement;
use self::table::without_spaces_before_quotes;
pub use self::text::{MAX_BYTES, refuse_size};
pub use self::wkt::{is_present as is_wkt, write as write_wkt};

pub fn read(mut source: impl Read, hints: &Hints) -> Result<Drawing> {
    let mut drawing = Drawing::default();
    let text = text::read(&mut source, hints.skip, &mut drawing)?;
    match hints.format.unwrap_or_else(|| detect(text::sample(&text), hints)) {
        Format::Points => points::read(&without_spaces_before_quotes(text), hints, &mut drawing)?,
        Format::Wkt => wkt::read(&without_spaces_before_quotes(text), hints, &mut drawing)?,
        Format::Json => json::read(&text, hints, &mut drawing)?,
        _ => moves::read(&text, hints, &mut drawing)?,
    }
    drawing.finish()
}

fn detect(sample: &str, hints: &Hints) -> Format {
    if sample.trim_start().starts_with(['[', '{']) {
        Format::Json
    } else if wkt::is_present(sample) {
        Format::Wkt
    } else if moves::are_present(sample) && !points::has_header(sample, hints) {
        Format::Moves
    } else {
        Format::Points
    }
}
