//! Where a table's points start, and which columns hold x and y.

use anyhow::{Context, Result, anyhow, bail, ensure};

use super::cells::{self, is_numeric, numbers};
use crate::lab::formats::shapes::rows::{OPEN_QUOTE, Row, column, is_comment, is_missing, named};
use crate::lab::formats::shapes::{Drawing, Hints};

#[derive(Default)]
pub struct Layout {
    /// Only a header that names x and y is known to be one. Another is passed over with a note.
    pub header_line: Option<usize>,
    header: Vec<String>,
    pub first_line: usize,
    pub width: usize,
    pub axes: [usize; 2],
    /// A column of numbers that is left out only because it rises.
    pub index_column: Option<usize>,
    pub shape_column: Option<usize>,
}

/// A first point with a slip in it must be an error, and not pass for a title.
fn looks_like_data(row: &Row) -> bool {
    let is_value = |cell: &String| {
        cell.chars().count() == 1
            || is_missing(cell)
            || cell.contains(|c: char| c.is_ascii_digit() || c == '#')
    };
    let is_slip = numbers(row) == 1 && row.cells.len() >= 2 && row.cells.iter().all(is_value);
    let is_pandas_header = row.cells == ["", "0", "1"];
    !is_comment(row.text) && !is_pandas_header && (numbers(row) >= 2 || is_slip)
}

fn names_both_axes(row: &Row, hints: &Hints) -> bool {
    let (x, y) = hints.axes().filter(|(x, _)| !is_numeric(x)).unwrap_or(("x", "y"));
    let (xs, ys) = (named(&row.cells, x), named(&row.cells, y));
    !xs.is_empty() && !ys.is_empty() && xs != ys && !looks_like_data(row)
}

pub fn has_header(sample: &str, hints: &Hints) -> bool {
    let delimiter = cells::delimiter(sample, hints.decimal);
    let names = |row: Row| !is_comment(row.text) && names_both_axes(&row, hints);
    cells::rows(sample, delimiter).take_while(|row| !looks_like_data(row)).any(names)
}

/// The header that names x and y, if there is one, and the first row of data.
fn find_start(rows: &[Row], hints: &Hints) -> Result<(Option<usize>, usize)> {
    let is_plain = |row: &Row| !is_comment(row.text) && numbers(row) == row.cells.len().max(2);
    let title_rows = rows.windows(2).take_while(|pair| !pair.iter().all(is_plain)).count();
    let is_header = |&at: &usize| names_both_axes(&rows[at], hints);
    let Some(first) = (0..rows.len().min(title_rows + 1)).find(is_header) else {
        let start = rows.iter().position(looks_like_data);
        return Ok((
            None,
            start.context("it holds no points, moves or WKT: no row has two numbers")?,
        ));
    };
    // A title may speak of x and y too.
    let before_data = (first..rows.len()).take_while(|&at| !looks_like_data(&rows[at]));
    let header = before_data.filter(is_header).last().unwrap_or(first);
    let is_units = |row: &Row| {
        !row.text.contains(|c: char| c.is_ascii_digit() || c == '#')
            && row.cells.iter().all(|cell| cell.is_empty() || !is_missing(cell))
    };
    let below = header + 1 + usize::from(rows.get(header + 1).is_some_and(is_units));
    let start = (below..rows.len()).find(|&at| !is_comment(rows[at].text));
    let no_points = || format!("line {}: there are no points below the header", rows[header].line);
    Ok((Some(header), start.with_context(no_points)?))
}

impl Layout {
    pub fn of(sample: &str, delimiter: u8, hints: &Hints, drawing: &mut Drawing) -> Result<Self> {
        let rows = Vec::from_iter(cells::rows(sample, delimiter));
        let (named_header, start) = find_start(&rows, hints).map_err(|error| {
            // An open quote may have swallowed all the points, and so hidden the delimiter too.
            let open =
                (1..).zip(sample.lines()).find(|(_, text)| text.matches('"').count() % 2 == 1);
            open.map_or(error, |(line, _)| anyhow!("line {line}: {OPEN_QUOTE}"))
        })?;
        let data = Vec::from_iter(rows[start..].iter().filter(|row| !is_comment(row.text)));
        let (line, width) = (data[0].line, data[0].cells.len());
        let above = rows[..start].last().filter(|row| row.cells.len() == width);
        let header = named_header.map(|at| &rows[at]).or(above);
        if header.is_none() && delimiter == b',' && data[0].cells == ["0", "1"] {
            drawing.note_once(format!(
                "line {line}: `0,1` is taken as a point; if it is a pandas header, give --skip {line}"
            ));
        }

        let mut header = header.map_or(Vec::new(), |row| row.cells.clone());
        // R and some databases leave the index column out of the header.
        if header.len() + 1 == width && rises(&data, 0) {
            header.insert(0, String::new());
        }
        let header_line = named_header.map(|at| rows[at].line);
        ensure!(
            header_line.is_none() || hints.columns.is_some() || width <= header.len(),
            "line {line}: it has {width} values under a header of {}; \
             if commas mark decimals, use another delimiter",
            header.len()
        );
        let width = width.max(header.len());
        let mut layout = Self { header_line, header, first_line: line, width, ..Self::default() };
        let at = header_line.unwrap_or(line);
        layout.choose_columns(&data, hints).with_context(|| format!("line {at}"))?;
        Ok(layout)
    }

    fn choose_columns(&mut self, data: &[&Row], hints: &Hints) -> Result<()> {
        let given = |flag: &str, name: &str| column(flag, name, &self.header, self.width);
        let shape_column = hints.shape_column.as_ref().map(|name| given("--shape-column", name));
        self.shape_column = shape_column.transpose()?;
        let has_numbers = |&column: &usize| {
            Some(column) != self.shape_column && data.iter().any(|row| is_numeric(row.cell(column)))
        };
        self.axes = if hints.columns.is_some() {
            let (x, y) =
                hints.axes().context("--columns takes two columns, as in --columns 2,3")?;
            [given("--columns", x)?, given("--columns", y)?]
        } else if self.header_line.is_some() {
            match ["x", "y"].map(|axis| named(&self.header, axis)).concat()[..] {
                [x, y] => [x, y],
                _ => bail!("it is ambiguous which columns are x and y; give --columns X,Y"),
            }
        } else {
            match Vec::from_iter((0..self.width).filter(has_numbers))[..] {
                [x, y] => [x, y],
                [index, x, y] if self.header.get(index).is_some_and(String::is_empty) => [x, y],
                // A rising x would make a straight line, so a rising first column is an index.
                [index, x, y] if rises(data, index) => {
                    self.index_column = Some(index).filter(|_| self.shape_column.is_none());
                    [x, y]
                }
                [] | [_] if self.width == 2 => [0, 1],
                [] | [_] => bail!("a point needs two numbers"),
                ref columns => bail!(
                    "it is ambiguous which of {} columns of numbers are x and y; put one point on \
                     each row, and give a header, --columns X,Y or --shape-column C",
                    columns.len()
                ),
            }
        };
        let [x, y] = self.axes;
        let are_distinct = x != y && self.shape_column.is_none_or(|shape| shape != x && shape != y);
        ensure!(are_distinct, "one column is named twice among x, y and the shape");
        Ok(())
    }

    pub fn is_data(&self, row: &Row) -> bool {
        let is_prose = row.text.starts_with('#') && row.cells.len() != self.width;
        row.line >= self.first_line && !is_comment(row.text) && !is_prose
    }

    pub fn title(&self, column: usize) -> &str {
        self.header.get(column).map_or("", String::as_str)
    }
}

fn rises(data: &[&Row], column: usize) -> bool {
    let indices = Vec::from_iter(data.iter().map(|row| cells::index(row, column)));
    indices.len() > 2 && indices[0].is_some() && indices.is_sorted_by(|a, b| a < b)
}
