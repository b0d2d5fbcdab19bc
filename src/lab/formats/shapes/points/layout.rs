//! How a table of points is split, where its points start, and which columns hold x and y.

use anyhow::{Context, Result, bail, ensure};

use crate::lab::formats::shapes::decimal::{Mark, is_numeric};
use crate::lab::formats::shapes::hashes::is_comment;
use crate::lab::formats::shapes::hints::Hints;
use crate::lab::formats::shapes::table::{self, Row, Table, is_missing, named};
use crate::lab::formats::shapes::text::sample;

/// The rows, without the brackets around a whole point, and without units that stand apart, as in
/// the header `x (mm) y (mm)`.
pub fn rows(text: &str, delimiter: u8) -> impl Iterator<Item = Row<'_>> {
    table::rows(text, delimiter).map(move |mut row| {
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

pub fn data<'t>(text: &'t str, table: &Table) -> impl Iterator<Item = Row<'t>> {
    rows(text, table.delimiter).filter(|row| table.is_data(row))
}

fn numbers(row: &Row) -> usize {
    row.cells.iter().filter(|cell| is_numeric(cell)).count()
}

/// The delimiter that makes the most numbers and the fewest other cells. On a tie the later wins.
fn delimiter(sample: &str, mark: Option<Mark>) -> u8 {
    let merit = |row: Row| {
        let is_whole = row.cells.iter().all(|cell| is_numeric(cell) && !cell.contains(' '));
        match numbers(&row).min(3) {
            0 | 1 => 0,
            numbers if is_whole => 2 * numbers,
            numbers => 2 * numbers - 3,
        }
    };
    let score = |&delimiter: &u8| rows(sample, delimiter).map(merit).sum::<usize>();
    let is_possible = |&c: &u8| c != b',' || mark != Some(Mark::Comma) || sample.contains('"');
    b" |,\t;".iter().copied().filter(is_possible).max_by_key(score).unwrap_or(b' ')
}

/// A first point with a slip in it must be an error, and not pass for a title.
fn looks_like_data(row: &Row) -> bool {
    let is_value = |cell: &String| {
        cell.chars().count() == 1
            || is_missing(cell)
            || cell.contains(|c: char| c.is_ascii_digit() || c == '#')
    };
    let is_slip = numbers(row) == 1 && row.cells.len() >= 2 && row.cells.iter().all(is_value);
    let is_lost = |cell: &String| !cell.is_empty() && is_missing(cell) || cell.starts_with('#');
    let is_lost_point = row.cells.len() >= 2 && row.cells.iter().all(is_lost);
    let is_pandas_header = row.cells == ["", "0", "1"];
    !is_comment(row.text) && !is_pandas_header && (numbers(row) >= 2 || is_slip || is_lost_point)
}

fn is_units(row: &Row) -> bool {
    !row.text.contains(|c: char| c.is_ascii_digit() || c == '#')
        && row.cells.iter().all(|cell| cell.is_empty() || !is_missing(cell))
}

/// The last row above the points that names x and y. A title may speak of them too, and may hold
/// numbers, but no title is two rows of numbers alone.
fn find_header(rows: &[Row], hints: &Hints) -> Option<usize> {
    let (x, y) = hints.axes().filter(|(x, _)| !is_numeric(x)).unwrap_or(("x", "y"));
    let is_plain = |row: &Row| numbers(row) == row.cells.len().max(2) && !is_comment(row.text);
    let mut header = None;
    for (at, row) in rows.iter().enumerate() {
        if !looks_like_data(row) {
            let (xs, ys) = (named(&row.cells, x), named(&row.cells, y));
            if !xs.is_empty() && !ys.is_empty() && xs != ys {
                header = Some(at);
            }
        } else if header.is_some() || is_plain(row) && rows.get(at + 1).is_some_and(is_plain) {
            break;
        }
    }
    header
}

pub fn has_header(sample: &str, hints: &Hints) -> bool {
    let rows = Vec::from_iter(rows(sample, delimiter(sample, hints.decimal)));
    find_header(&rows, hints).is_some_and(|at| !is_comment(rows[at].text))
}

pub fn find_table(text: &str, hints: &Hints) -> Result<Table> {
    let delimiter = delimiter(sample(text), hints.decimal);
    let rows = Vec::from_iter(rows(sample(text), delimiter));
    let named_header = find_header(&rows, hints);
    let start = match named_header {
        Some(header) => (header + 1..rows.len())
            .find(|&at| !(is_comment(rows[at].text) || at == header + 1 && is_units(&rows[at]))),
        None => rows.iter().position(looks_like_data),
    };
    let Some(start) = start else {
        // An open quote may have swallowed all the points, and so hidden the delimiter too.
        for (line, text) in (1..).zip(sample(text).lines()) {
            ensure!(text.matches('"').count() % 2 == 0, "line {line}: {}", table::OPEN_QUOTE);
        }
        bail!("it holds no points, moves or WKT: no row has two numbers");
    };
    let (first_line, values) = (rows[start].line, rows[start].cells.len());
    let above = start.checked_sub(1).filter(|&at| rows[at].cells.len() == values);
    let header = named_header.or(above).map_or(Vec::new(), |at| rows[at].cells.clone());
    let (header_line, width) = (named_header.map(|at| rows[at].line), values.max(header.len()));
    let mut table = Table { delimiter, header, header_line, first_line, width, ..Table::default() };
    // R and some databases leave the index column out of the header.
    if table.header.len() + 1 == values && rises(sample(text), &table, 0) {
        table.header.insert(0, String::new());
    }
    ensure!(
        header_line.is_none() || hints.columns.is_some() || values <= table.header.len(),
        "line {first_line}: it has {values} values under a header of {}; \
         if commas mark decimals, use another delimiter",
        table.header.len()
    );
    Ok(table)
}

/// The columns of x and y, and the shape column.
pub fn columns(text: &str, table: &Table, hints: &Hints) -> Result<([usize; 2], Option<usize>)> {
    let shape = hints.shape_column.as_ref().map(|name| table.column("--shape-column", name));
    let shape = shape.transpose()?;
    let mut axes = Vec::new();
    if hints.columns.is_some() {
        let (x, y) = hints.axes().context("--columns takes two columns, as in --columns 2,3")?;
        axes = vec![table.column("--columns", x)?, table.column("--columns", y)?];
    } else if table.header_line.is_some() {
        axes = [named(&table.header, "x"), named(&table.header, "y")].concat();
    } else if table.width == 2 {
        axes = vec![0, 1];
    } else {
        let rows = Vec::from_iter(data(sample(text), table));
        let has_numbers = |column: usize| rows.iter().any(|row| is_numeric(row.cell(column)));
        axes.extend((0..table.width).filter(|&own| Some(own) != shape && has_numbers(own)));
        // pandas gives its index no title. A rising x would make a straight line.
        if let [first, _, _] = axes[..]
            && (table.header.get(first).is_some_and(String::is_empty) || rises(text, table, first))
        {
            axes.remove(0);
        }
    }
    ensure!(axes.len() >= 2, "a point needs two numbers");
    let [x, y] = axes[..] else {
        bail!(
            "it is ambiguous which columns are x and y; put one point on each row, and give a \
             header, --columns X,Y or --shape-column C"
        );
    };
    let are_distinct = x != y && shape != Some(x) && shape != Some(y);
    ensure!(are_distinct, "one column is named twice among x, y and the shape");
    Ok(([x, y], shape))
}

/// Whether a column is an index: three or more whole numbers, each above the last.
fn rises(text: &str, table: &Table, column: usize) -> bool {
    let (mut last, mut count) = (None, 0);
    for row in data(text, table) {
        let index = row.cell(column).trim_end_matches(".0").parse::<u64>().ok();
        if index <= last {
            return false;
        }
        (last, count) = (index, count + 1);
    }
    count > 2
}
