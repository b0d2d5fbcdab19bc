//! One point a row, as people type them and as spreadsheets, pandas and numpy save them.

mod layout;

use anyhow::{Context, Result, anyhow, bail, ensure};

pub use self::layout::has_header;
use super::blocks::Blocks;
use super::decimal::{Decimal, Mark};
use super::drawing::{Drawing, Kind, Vertex};
use super::groups::Groups;
use super::hints::Hints;
use super::table::{Row, Table};
use crate::lab::formats::excerpt;

pub fn read(text: &str, hints: &Hints, drawing: &mut Drawing) -> Result<()> {
    let table = layout::find_table(text, hints)?;
    let first_line = table.first_line;
    let (axes, shape_column) = layout::columns(text, &table, hints)
        .with_context(|| format!("line {}", table.header_line.unwrap_or(first_line)))?;
    let (mut groups, mut mark) = (Groups::default(), hints.decimal);
    let header = table.header_line.and_then(|line| text.lines().nth(line - 1));
    let mut blocks = Blocks::new(text, (header, first_line), hints, drawing);
    refuse_pandas_header(text, &table, hints)?;
    for row in layout::rows(text, table.delimiter) {
        if !table.admits(&row, drawing)? {
            continue;
        }
        if mark.is_none() && axes.iter().any(|&column| row.cell(column).contains(['.', ','])) {
            mark = Some(decimal_mark(text, &table, axes)?);
        }
        let vertex = vertex(&row, &table, axes, mark.unwrap_or(Mark::Point))?;
        if let Some(column) = shape_column {
            groups.add_labelled(row.cell(column), vertex, drawing)?;
            continue;
        }
        if blocks.starts_shape(row.line) {
            std::mem::take(&mut groups).finish(hints)?;
        }
        groups.add("", Kind::Path, vertex, drawing)?;
        groups.next_row();
        for column in (0..row.cells.len()).filter(|column| !axes.contains(column)) {
            let title = table.header.get(column).filter(|title| !title.is_empty()).cloned();
            let title = title.unwrap_or_else(|| (column + 1).to_string());
            groups.watch(title, row.cell(column), row.line);
        }
    }
    groups.finish(hints)?;
    blocks.finish(2)
}

/// pandas calls two columns with no names 0 and 1. A file that also ends there is a closed outline.
fn refuse_pandas_header(text: &str, table: &Table, hints: &Hints) -> Result<()> {
    let (mut rows, line) = (layout::data(text, table), table.first_line);
    let is_suspect = |row: Row| row.text == "0,1";
    let is_doubtful = hints.skip.is_none()
        && table.header.is_empty()
        && rows.next().is_some_and(is_suspect)
        && !rows.last().is_some_and(is_suspect);
    ensure!(
        !is_doubtful,
        "line {line}: it is ambiguous whether `0,1` is a point or a header from pandas; \
         give --skip 0 to read it, or --skip {line} to leave it out"
    );
    Ok(())
}

fn vertex(row: &Row, table: &Table, [x, y]: [usize; 2], mark: Mark) -> Result<Vertex> {
    let (line, values, width) = (row.line, row.cells.len(), table.width);
    ensure!(values <= width, "line {line}: it has {values} values, where the table has {width}");
    let may_be_title = line == table.first_line && table.header_line.is_none();
    let number = |column: usize, axis: &str| {
        ensure!(!row.cell(column).is_empty(), "line {line}: the point has no {axis}");
        Decimal::parse(row.cell(column), mark).map_err(|error| match may_be_title {
            true => anyhow!("line {line}: {error}; if it is a title, give --skip {line}"),
            false => anyhow!("line {line}: {error}"),
        })
    };
    Ok(Vertex { x: number(x, "x")?, y: number(y, "y")?, line })
}

/// A number such as 0,5 settles the mark for the whole file; 1,234 does not.
fn decimal_mark(text: &str, table: &Table, axes: [usize; 2]) -> Result<Mark> {
    let usual = if table.delimiter == b';' { Mark::Comma } else { Mark::Point };
    let (unusual, mut doubtful) = (usual.symbols().1, None);
    for row in layout::data(text, table) {
        for cell in axes.map(|column| row.cell(column)) {
            match (Mark::Point.reads(cell), Mark::Comma.reads(cell)) {
                (true, false) => return Ok(Mark::Point),
                (false, true) => return Ok(Mark::Comma),
                (true, true) if doubtful.is_none() && cell.contains(unusual) => {
                    doubtful = Some((row.line, excerpt(cell)));
                }
                _ => {}
            }
        }
    }
    let Some((line, cell)) = doubtful else { return Ok(usual) };
    bail!(
        "line {line}: {cell} is ambiguous: `{unusual}` may mark decimals or thousands; \
         give --decimal point or --decimal comma"
    )
}
