//! A table with a column of geometries. Of its other columns, only one is read, for the names.

use std::cell::LazyCell;

use anyhow::{Result, ensure};

use super::parser::{Tokens, has_geometry, is_lost_geometry, is_present};
use crate::lab::formats::excerpt;
use crate::lab::formats::shapes::drawing::Drawing;
use crate::lab::formats::shapes::hashes::is_comment;
use crate::lab::formats::shapes::hints::Hints;
use crate::lab::formats::shapes::table::{Row, Table, is_missing, named, rows};

/// A cell's tokens, after PostGIS's `SRID=4326;`.
fn tokens<'r>(row: &'r Row, column: usize) -> Tokens<'r> {
    let cell = row.cell(column);
    let after_system = cell.strip_prefix("SRID=").and_then(|rest| rest.split_once(';'));
    Tokens { rest: after_system.map_or(cell, |(_, rest)| rest), line: row.line }
}

/// It is a table if the first geometry is a whole cell, in quotes or under a header.
pub fn find(sample: &str, delimiter: u8) -> Option<Table> {
    let rows = Vec::from_iter(rows(sample, delimiter).filter(|row| !is_comment(row.text)));
    let start = rows.iter().position(|row| is_present(row.text))?;
    let first = &rows[start];
    // The sample may end within a quoted cell.
    let is_whole = |own: usize| first.cell(own).ends_with([')', 'Y']) || first.has_open_quote();
    let is_geometry = |&own: &usize| tokens(first, own).starts_geometry() && is_whole(own);
    let mut geometries = Vec::from_iter((0..first.cells.len()).filter(is_geometry));
    let column = *geometries.first()?;
    let is_title = |cell: &str| {
        !is_missing(cell) && !cell.contains(['(', ')', '-']) && !is_lost_geometry(cell)
    };
    let above = rows[..start].iter().rfind(|row| is_title(row.cell(column)));
    let (line, header) = above.map_or((0, Vec::new()), |row| (row.line, row.cells.clone()));
    let is_quoted = first.text.contains(&format!("\"{}", first.cell(column)));
    if !is_quoted && header.len() < first.cells.len().max(2) {
        return None;
    }
    let titled = ["wkt", "geometry", "geom"].map(|title| named(&header, title)).concat();
    let mut header_line = None;
    if geometries.iter().any(|column| titled.contains(column)) {
        geometries.retain(|column| titled.contains(column));
        header_line = Some(line);
    }
    let width = first.cells.len().max(header.len());
    Some(Table { delimiter, header, header_line, first_line: line + 1, width, geometries })
}

pub fn read(text: &str, table: &Table, hints: &Hints, drawing: &mut Drawing) -> Result<()> {
    let titled = ["name", "label", "id", "fid"].map(|title| named(&table.header, title)).concat();
    let name_column = match &hints.shape_column {
        Some(name) => Some(table.column("--shape-column", name)?),
        None => titled.into_iter().chain(0..table.width).find(|at| !table.geometries.contains(at)),
    };
    for row in rows(text, table.delimiter) {
        if !table.admits(&row, drawing)? {
            continue;
        }
        let (has_slipped, is_header) =
            (LazyCell::new(|| has_slipped(&row, table)), row.cells == table.header);
        // The first cell past the row's end stands for all of those.
        let within = table.geometries.partition_point(|&column| column < row.cells.len());
        for &column in table.geometries.iter().take(within + 1) {
            let mut tokens = tokens(&row, column);
            if tokens.starts_geometry() {
                tokens.geometry(name_column.map_or("", |column| row.cell(column)), drawing)?;
            } else if (is_header || is_blank(row.cell(column))) && !*has_slipped {
                drawing.pass_over(row.line, row.text);
                continue;
            }
            let rest = tokens.rest.trim();
            ensure!(rest.is_empty(), "line {}: {} is no WKT geometry", tokens.line, excerpt(rest));
        }
    }
    Ok(())
}

/// Whether the cell is empty, or a rule.
fn is_blank(cell: &str) -> bool {
    is_missing(cell) || cell.chars().all(|c| "-+=:".contains(c))
}

/// Whether a geometry stands in another column.
fn has_slipped(row: &Row, table: &Table) -> bool {
    table.other_cells(row).any(has_geometry)
}
