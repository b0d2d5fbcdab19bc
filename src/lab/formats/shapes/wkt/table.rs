//! A table with a column of geometries. Of its other columns, only one is read, for the names.

use anyhow::{Result, ensure};

use super::parser::{Tokens, geometry};
use crate::lab::formats::excerpt;
use crate::lab::formats::shapes::rows::{
    Row, column, is_comment, is_missing, named, rows, without_spaces_before_quotes,
};
use crate::lab::formats::shapes::{Drawing, Hints};

pub struct Table {
    delimiter: u8,
    header: Vec<String>,
    header_line: Option<usize>,
    /// A header that does not name the geometries may be a damaged row, so it gets a note.
    is_header_certain: bool,
    width: usize,
    geometries: Vec<usize>,
}

/// A cell's tokens, after PostGIS's `SRID=4326;`.
fn tokens<'r>(row: &'r Row, column: usize) -> Tokens<'r> {
    let cell = row.cell(column);
    let after_system = cell.strip_prefix("SRID=").and_then(|rest| rest.split_once(';'));
    Tokens { rest: after_system.map_or(cell, |(_, rest)| rest), line: row.line }
}

/// The sample may end within a quoted cell.
fn has_geometry(row: &Row, column: usize) -> bool {
    let cell = row.cell(column);
    tokens(row, column).starts_geometry() && (cell.ends_with([')', 'Y']) || row.has_open_quote())
}

impl Table {
    /// It is a table if the first geometry is a whole cell, in quotes or under a header.
    pub fn find(sample: &str) -> Option<Self> {
        let tables = b"|\t;,".iter().filter_map(|&delimiter| {
            Self::with_delimiter(&without_spaces_before_quotes(sample, delimiter), delimiter)
        });
        tables.max_by_key(|table| table.width)
    }

    fn with_delimiter(sample: &str, delimiter: u8) -> Option<Self> {
        let rows = Vec::from_iter(rows(sample, delimiter).filter(|row| !is_comment(row.text)));
        let start = rows.iter().position(|row| super::is_present(row.text))?;
        let first = &rows[start];
        let mut geometries =
            Vec::from_iter((0..first.cells.len()).filter(|&column| has_geometry(first, column)));
        let column = *geometries.first()?;
        let is_title = |cell: &str| !is_missing(cell) && !cell.contains(['(', ')', '-']);
        let header = rows[..start].iter().rfind(|row| is_title(row.cell(column)));
        let is_quoted = first.text.contains(&format!("\"{}", first.cell(column)));
        if !is_quoted && header.is_none_or(|header| header.cells.len() < first.cells.len().max(2)) {
            return None;
        }
        let (header_line, header) = header.map(|row| (row.line, row.cells.clone())).unzip();
        let header = header.unwrap_or_default();
        let titled = ["wkt", "geometry", "geom"].map(|title| named(&header, title)).concat();
        let is_header_certain = geometries.iter().any(|column| titled.contains(column));
        if is_header_certain {
            geometries.retain(|column| titled.contains(column));
        }
        let width = first.cells.len().max(header.len());
        Some(Self { delimiter, header, header_line, is_header_certain, width, geometries })
    }

    fn name_column(&self, hints: &Hints) -> Result<Option<usize>> {
        if let Some(name) = &hints.shape_column {
            return column("--shape-column", name, &self.header, self.width).map(Some);
        }
        let titled =
            ["name", "label", "id", "fid"].map(|title| named(&self.header, title)).concat();
        Ok(titled.into_iter().chain(0..self.width).find(|column| !self.geometries.contains(column)))
    }

    pub fn read(&self, text: &str, hints: &Hints, drawing: &mut Drawing) -> Result<()> {
        let name_column = self.name_column(hints)?;
        for row in rows(&without_spaces_before_quotes(text, self.delimiter), self.delimiter) {
            row.check_quotes(&self.geometries, drawing)?;
            let is_prose = row.text.starts_with('#') && row.cells.len() < self.width;
            if self.is_header_certain && Some(row.line) == self.header_line {
                continue;
            }
            if is_comment(row.text) || is_prose || Some(row.line) <= self.header_line {
                drawing.pass_over(row.line, row.text);
            } else {
                self.read_row(&row, name_column.map_or("", |column| row.cell(column)), drawing)?;
            }
        }
        Ok(())
    }

    fn read_row(&self, row: &Row, name: &str, drawing: &mut Drawing) -> Result<()> {
        for &column in &self.geometries {
            let mut tokens = tokens(row, column);
            if tokens.starts_geometry() {
                geometry(&mut tokens, name, drawing)?;
            } else if !tokens.rest.contains(['(', ')']) {
                drawing.pass_over(row.line, row.text);
                continue;
            }
            let rest = tokens.rest.trim();
            ensure!(rest.is_empty(), "line {}: {} is no WKT geometry", tokens.line, excerpt(rest));
        }
        Ok(())
    }
}
