//! What the user says of a file.

use super::decimal::Mark;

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

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum HashRows {
    /// The # is part of the row's label.
    Data,
    /// The row is commented out.
    Comment,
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
    #[arg(long, value_name = "LINES")]
    pub skip: Option<usize>,
    /// Read one shape, whatever blank lines or other columns suggest
    #[arg(long, conflicts_with_all = ["split", "shape_column"])]
    pub join: bool,
    /// Read a shape from each block of rows between blank lines
    #[arg(long, conflicts_with = "shape_column")]
    pub split: bool,
    /// What a row is that starts with # and holds a whole point or geometry
    #[arg(long, value_name = "MEANING")]
    pub hash: Option<HashRows>,
    /// The file is meant to hold many shapes, so a block, or a line of several moves, is one.
    #[arg(skip)]
    pub is_library: bool,
}

impl Hints {
    /// The two halves of `--columns`.
    pub(super) fn axes(&self) -> Option<(&str, &str)> {
        self.columns.as_deref()?.split_once(',').map(|(x, y)| (x.trim(), y.trim()))
    }

    pub fn has_turns(&self) -> bool {
        matches!(self.format, Some(Format::Turns | Format::TurnsPerLine))
    }
}
