//! Shape files as people have them. Each reader adds figures of exact decimals to a [`Drawing`],
//! and [`place`] puts them all on one integer grid.
//!
//! The readers keep one rule: every line is used, or is blank or a header, or is named in a note
//! or an error.

mod decimal;
mod drawing;
mod grid;
mod json;
mod moves;
mod placement;
mod points;
mod rows;
mod text;
mod wkt;

use std::io::Read;

use anyhow::Result;

pub use self::decimal::{Decimal, Mark};
pub use self::drawing::Drawing;
pub use self::grid::{Layer, Rules, place};
pub use self::moves::is_moves;
pub use self::placement::Placement;
pub use self::text::{MAX_BYTES, refuse_size};
pub use self::wkt::{is_present as is_wkt, write as write_wkt};

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum Format {
    /// One point a row.
    Points,
    /// GeoJSON, pairs in an array, or arrays of those.
    Json,
    /// Moves such as R8,U5,L5, all of one shape.
    Moves,
    /// Moves, with one shape on each line.
    MovesPerLine,
    /// Moves such as R4,L2, each a turn and then a walk, all of one shape.
    Turns,
    /// Turns, with one shape on each line.
    TurnsPerLine,
    /// LINESTRING, POLYGON and their MULTI forms.
    Wkt,
}

/// The flags that settle an ambiguous file.
#[derive(Clone, Debug, Default, clap::Args)]
pub struct Hints {
    /// The format of the shapes [default: detected]
    #[arg(long)]
    pub format: Option<Format>,
    /// The columns that hold x and y, by name or by number from 1
    #[arg(long, value_name = "X,Y")]
    pub columns: Option<String>,
    /// The column that tells shapes apart and names them, by name or by number from 1
    #[arg(long, value_name = "C")]
    pub shape_column: Option<String>,
    /// The decimal mark [default: detected]
    #[arg(long, value_name = "MARK")]
    pub decimal: Option<Mark>,
    /// Ignore the first lines of the file
    #[arg(long, value_name = "LINES", default_value_t = 0)]
    pub skip: usize,
    /// The file is meant to hold many shapes, so a line of several moves is one.
    #[arg(skip)]
    pub is_library: bool,
}

impl Hints {
    /// The two halves of `--columns`.
    fn axes(&self) -> Option<(&str, &str)> {
        self.columns.as_deref()?.split_once(',').map(|(x, y)| (x.trim(), y.trim()))
    }

    pub fn has_turns(&self) -> bool {
        matches!(self.format, Some(Format::Turns | Format::TurnsPerLine))
    }
}

pub fn read(source: impl Read, hints: &Hints) -> Result<Drawing> {
    let mut drawing = Drawing::default();
    let text = text::read(source, hints.skip, &mut drawing)?;
    match hints.format.unwrap_or_else(|| detect(text::sample(&text), hints)) {
        Format::Points => points::read(&text, hints, &mut drawing)?,
        Format::Json => json::read(&text, hints, &mut drawing)?,
        Format::Wkt => wkt::read(&text, hints, &mut drawing)?,
        _ => moves::read(&text, hints, &mut drawing)?,
    }
    drawing.finish()
}

fn detect(sample: &str, hints: &Hints) -> Format {
    if sample.trim_start().starts_with(['[', '{']) {
        Format::Json
    } else if wkt::is_present(sample) {
        Format::Wkt
    } else if !points::has_header(sample, hints) && moves::are_present(sample) {
        Format::Moves
    } else {
        Format::Points
    }
}
