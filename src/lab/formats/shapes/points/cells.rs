//! How the cells of a table of points are written: its delimiter, brackets and decimal mark.

use anyhow::{Result, bail};

use crate::lab::formats::excerpt;
use crate::lab::formats::shapes::Mark;
use crate::lab::formats::shapes::decimal::is_grouped;
use crate::lab::formats::shapes::rows::{self, Row};

/// The rows, without the brackets around a whole point, and without units that stand apart, as in
/// the header `x (mm) y (mm)`.
pub fn rows(text: &str, delimiter: u8) -> impl Iterator<Item = Row<'_>> {
    rows::rows(text, delimiter).map(move |mut row| {
        row.cells.retain_mut(|cell| {
            let is_enclosed = cell.starts_with(['(', '[']) && cell.ends_with([')', ']']);
            let is_unit = is_enclosed && !cell.contains(|c: char| c.is_ascii_digit());
            let bare = cell.trim_matches(|c: char| c.is_whitespace() || "()[]'".contains(c));
            // Round brackets around one number may mean a minus, so they stay.
            if bare.len() < cell.len() && !(is_enclosed && cell.starts_with('(')) {
                *cell = bare.to_owned();
            }
            delimiter != b' ' || !(is_unit || cell.is_empty() || cell == "#")
        });
        row
    })
}

/// Whether a cell is a number under some decimal mark.
pub fn is_numeric(cell: &str) -> bool {
    let cell = cell.strip_prefix(['-', '+']).unwrap_or(cell);
    let is_digit = |c: char| c.is_ascii_digit() || c == '.';
    let is_group = |group: &str| group.bytes().take_while(u8::is_ascii_digit).count() == 3;
    cell.starts_with(is_digit)
        && cell.ends_with(is_digit)
        && cell.chars().all(|c| is_digit(c) || ",eE+-' ".contains(c))
        && cell.split(' ').skip(1).all(is_group)
        && cell.match_indices(['-', '+']).all(|(at, _)| cell[..at].ends_with(['e', 'E']))
}

pub fn numbers(row: &Row) -> usize {
    row.cells.iter().filter(|cell| is_numeric(cell)).count()
}

pub fn index(row: &Row, column: usize) -> Option<u64> {
    row.cell(column).trim_end_matches(".0").parse().ok()
}

/// The delimiter that makes the most numbers and the fewest other cells. On a tie the later wins.
pub fn delimiter(sample: &str, mark: Option<Mark>) -> u8 {
    let is_torn = |row: &Row| row.cells.iter().any(|cell| !is_numeric(cell) || cell.contains(' '));
    let merit = |row: Row| match numbers(&row) {
        0 | 1 => 0,
        numbers => 2 * numbers.min(3) - 3 * usize::from(is_torn(&row)),
    };
    let score = |&delimiter: &u8| -> usize {
        rows(&rows::without_spaces_before_quotes(sample, delimiter), delimiter).map(merit).sum()
    };
    let is_possible = |&c: &u8| c != b',' || mark != Some(Mark::Comma) || sample.contains('"');
    b" |,\t;".iter().copied().filter(is_possible).max_by_key(score).unwrap_or(b' ')
}

/// A number such as 0,5 settles the mark for the whole file; 1,234 does not.
pub fn decimal_mark<'t>(
    data: impl Iterator<Item = Row<'t>>,
    axes: [usize; 2],
    delimiter: u8,
) -> Result<Mark> {
    let usual = if delimiter == b';' { Mark::Comma } else { Mark::Point };
    let mut doubtful = None;
    for row in data {
        for cell in axes.map(|column| row.cell(column)).into_iter().filter(|cell| is_numeric(cell))
        {
            let Some(last) = cell.chars().rfind(|c| ".,".contains(*c)) else { continue };
            let (as_decimal, as_grouping) =
                if last == '.' { (Mark::Point, Mark::Comma) } else { (Mark::Comma, Mark::Point) };
            if !is_grouped(cell, last) {
                return Ok(as_decimal);
            } else if cell.matches(last).count() > 1 {
                return Ok(as_grouping);
            } else if as_decimal != usual {
                doubtful.get_or_insert_with(|| (row.line, excerpt(cell), last));
            }
        }
    }
    let Some((line, cell, mark)) = doubtful else { return Ok(usual) };
    bail!(
        "line {line}: {cell} is ambiguous: `{mark}` may mark decimals or thousands; \
         give --decimal point or --decimal comma"
    )
}
