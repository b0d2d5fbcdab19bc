//! One point a row, as people type them and as spreadsheets, pandas and numpy save them.

mod layout;

use anyhow::{Context, Result, anyhow, bail, ensure};

pub use self::layout::has_header;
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
    let (mut next_line, mut first_gap) = (0, None);
    for row in layout::rows(text, table.delimiter) {
        let follows = std::mem::replace(&mut next_line, row.line + row.text.lines().count());
        if !table.admits(&row, drawing)? {
            continue;
        }
        if row.line == first_line && table.header.is_empty() && row.text == "0,1" {
            drawing.note_once(format!(
                "line {first_line}: `0,1` is taken as a point; \
                 if it is a pandas header, give --skip {first_line}"
            ));
        } else if row.line > first_line && row.line > follows {
            first_gap.get_or_insert(follows);
        }
        if mark.is_none() && axes.iter().any(|&column| row.cell(column).contains(['.', ','])) {
            mark = Some(decimal_mark(text, &table, axes)?);
        }
        let vertex = vertex(&row, &table, axes, mark.unwrap_or(Mark::Point))?;
        if let Some(column) = shape_column {
            groups.add_labelled(row.cell(column), vertex, drawing)?;
            continue;
        }
        groups.add("", Kind::Path, vertex, drawing)?;
        for column in (0..table.width).filter(|column| !axes.contains(column)) {
            let title = table.header.get(column).filter(|title| !title.is_empty()).cloned();
            let title = title.unwrap_or_else(|| (column + 1).to_string());
            groups.watch(title, row.cell(column), row.line);
        }
    }
    if let (Some(line), None) = (first_gap, shape_column) {
        drawing.note_once(format!(
            "line {line}: the blocks around blank lines are joined into one shape; \
             to keep them apart, number them in a column and give --shape-column"
        ));
    }
    groups.finish(drawing)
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
