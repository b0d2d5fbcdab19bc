//! A table on the page, with its filters and its files.

use std::collections::HashMap;
use std::path::Path;

use maud::{Markup, html};

use crate::lab::report::plot::Style;
use crate::lab::report::query::Data;
use crate::lab::report::table::{Cell, Table};
use crate::lab::report::units::{distinct, plural};
use crate::lab::results::Run;
use crate::lab::sorting::sort_by;

/// A longer table would make the page slow, and a part of it could not be sorted or filtered truly.
const MAX_LINES: usize = 10_000;
/// A table of up to this many lines needs no filters.
const FEW_LINES: usize = 20;

pub fn table(run: &Run, data: &Data, table: &Table, dir: &Path) -> Markup {
    let Table { name, title, caption, columns, lines, .. } = table;
    let numeric = table.numeric_columns();
    let styles: HashMap<&str, usize> =
        data.records.iter().map(|record| (&*record.row.algorithm, record.style)).collect();
    let tint = |cell: &Cell| {
        let style = styles.get(cell.tint.as_deref()?)?;
        Some(format!("background:{}38", Style::nth(*style).hex()))
    };
    html! {
        h3 { (title) }
        p.aside {
            (caption) " Also in "
            a href={ "tables/" (name) ".md" } { "tables/" (name) ".md" } " and "
            a href={ "tables/" (name) ".tex" } { ".tex" } "."
        }
        @if lines.len() > MAX_LINES {
            p { "Its " (plural(lines.len(), "row")) " are only in those files." }
        } @else {
            div.table data-name=(name) {
                @if lines.len() > FEW_LINES { (filters(run, table)) }
                div.scroll tabindex="0" role="region" aria-label=(title) {
                    table {
                        thead { tr { @for (column, &numeric) in columns.iter().zip(&numeric) {
                            th.number[numeric] { button { (column) } }
                        } } }
                        tbody { @for line in lines { tr { @for (cell, &numeric) in line.iter().zip(&numeric) {
                            @let is_aligned_alone = numeric && cell.number.is_none();
                            td class=[is_aligned_alone.then_some("number")] data-sort=[cell.number] style=[tint(cell)] {
                                (content(cell, dir))
                            }
                        } } } }
                    }
                }
            }
        }
    }
}

fn content(cell: &Cell, dir: &Path) -> Markup {
    let file = cell.file.as_deref().filter(|file| dir.join(file).is_file());
    html! {
        @if let Some((before, file)) = file.and_then(|file| cell.text.strip_suffix(file).zip(Some(file))) {
            (before) a href=(file) { (file) }
        } @else if cell.bold {
            b { (cell.text) }
        } @else {
            (cell.text)
        }
    }
}

/// A menu for each column that tells cases or algorithms apart, if some lines share a value of it.
fn filters(run: &Run, table: &Table) -> Markup {
    let is_key = |column: &str| {
        ["family", "algorithm", "status", "index", "loses to"].contains(&column)
            || run.manifest.axes.iter().any(|axis| axis.label == column)
    };
    let keys = table.columns.iter().enumerate().filter(|(_, column)| is_key(column));
    let menus = keys.map(|(index, column)| (index, column, values(table, index)));
    html! {
        p.filters.aside {
            @for (index, column, values) in menus.filter(|menu| (2..table.lines.len()).contains(&menu.2.len())) {
                label {
                    (column) " "
                    select name={ (table.name) "." (column) } data-column=(index) {
                        option value="" { "all" }
                        @for value in values { option value=(value) { (value) } }
                    }
                }
            }
            output {}
        }
    }
}

/// Numbers ascend, and names are as they first appear.
fn values(table: &Table, column: usize) -> Vec<&str> {
    let mut cells = Vec::from_iter(table.lines.iter().map(|line| &line[column]));
    let number = |cell: &Cell| cell.number.unwrap_or(f64::MAX);
    sort_by(&mut cells, |a, b| number(a).total_cmp(&number(b)));
    distinct(cells.into_iter().map(|cell| &*cell.text).collect())
}
