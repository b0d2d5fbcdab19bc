use std::io::Write;

use super::runs::Runs;
use crate::lab::report::figure::length;
use crate::lab::report::query::Query;
use crate::lab::report::table::{Table, latex, pivot};

/// The width of a digit in LaTeX's footnote size, in points.
const DIGIT: f64 = 4.25;

#[derive(Clone, Copy, Default, clap::ValueEnum)]
enum Format {
    #[default]
    Markdown,
    /// Needs the package booktabs
    Latex,
    /// Plain numbers, with times in nanoseconds
    Csv,
}

/// Print a table of algorithms from stored results
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  needlework table reports/quick --columns m --where family=Staircase --where n=30000
  needlework table reports/paper --columns m --facet family --best 'HC=hc*' --format latex")]
pub struct Args {
    #[command(flatten)]
    runs: Runs,
    /// A column that varies, such as n, m, patterns, sigma, q or pieces
    #[arg(long, value_name = "AXIS")]
    columns: String,
    /// total, search, prepare, throughput, comparisons, reads, operations, memory, bits, build, occurrence, index_bytes, or a hardware counter
    #[arg(long, value_name = "MEASURE", default_value = "total")]
    value: String,
    #[arg(long, value_enum, default_value_t)]
    format: Format,
    /// A wider LaTeX table is split by its columns [default: one column of a two-column article]
    #[arg(long, value_name = "LENGTH", value_parser = length)]
    width: Option<f64>,
    #[command(flatten)]
    query: Query,
}

pub fn run(args: Args, out: &mut impl Write) -> anyhow::Result<()> {
    args.runs.with_data(|data| {
        let mut grid = args.query.grid(data, &args.value, &[&args.columns])?;
        match args.format {
            Format::Markdown => {
                let tables = Vec::from_iter(pivot::tables(&grid).iter().map(Table::to_markdown));
                write!(out, "{}", tables.join("\n"))?;
            }
            Format::Latex => {
                let tables = pivot::tables(&grid);
                let characters =
                    args.width.map_or(latex::COLUMN_CHARACTERS, |width| (width / DIGIT) as usize);
                write!(out, "{}", latex::document(&tables, &tables[0].caption, characters))?;
            }
            Format::Csv => {
                let (file, notes) = pivot::csv(&grid)?;
                grid.notes.extend(notes);
                out.write_all(&file)?;
            }
        }
        // This only keeps the output before the notes. A failure to write is reported by the last flush.
        let _ = out.flush();
        Ok(vec![grid])
    })
}
