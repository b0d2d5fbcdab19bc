//! The rows and columns of a table, whether of points or of geometries.

use anyhow::{Context, Result, ensure};

use super::drawing::Drawing;
use super::hashes::{Hash, is_record};

pub const OPEN_QUOTE: &str = "a quote opens here, and is never closed";

pub struct Row<'t> {
    pub line: usize,
    /// As the file has it. A quoted cell can make it several lines.
    pub text: &'t str,
    /// Trimmed, and without empty cells at the end.
    pub cells: Vec<String>,
}

impl Row<'_> {
    pub fn cell(&self, column: usize) -> &str {
        self.cells.get(column).map_or("", String::as_str)
    }

    pub fn has_open_quote(&self) -> bool {
        self.text.matches('"').count() % 2 == 1
    }
}

/// `csv` sees a quote only right after the delimiter.
pub fn without_spaces_before_quotes(mut text: String) -> String {
    if text.contains(" \"") {
        for delimiter in [',', ';', '|', '\t'] {
            text = text.replace(&format!("{delimiter} \""), &format!("{delimiter}\""));
        }
    }
    text
}

/// The rows that are not blank. As a delimiter, a space stands for any run of blanks.
pub fn rows(text: &str, delimiter: u8) -> impl Iterator<Item = Row<'_>> {
    let mut builder = csv::ReaderBuilder::new();
    builder.delimiter(delimiter).has_headers(false).flexible(true);
    let (mut reader, mut record) = (builder.from_reader(text.as_bytes()), csv::StringRecord::new());
    let all = std::iter::from_fn(move || {
        let start = reader.position().clone();
        // Flexible records of valid UTF-8 in memory have no errors.
        reader.read_record(&mut record).ok().filter(|&has_more| has_more)?;
        let raw = &text[start.byte() as usize..reader.position().byte() as usize];
        let blank_lines = raw.len() - raw.trim_start_matches('\n').len();
        let mut cells = Vec::new();
        for cell in &record {
            match delimiter {
                b' ' => cells.extend(cell.split('\t').filter(|w| !w.is_empty()).map(String::from)),
                _ => cells.push(cell.trim().to_owned()),
            }
        }
        while cells.pop_if(|cell| cell.is_empty()).is_some() {}
        Some(Row { line: start.line() as usize + blank_lines, text: raw.trim(), cells })
    });
    all.filter(|row| !row.cells.is_empty())
}

#[derive(Default)]
pub struct Table {
    pub delimiter: u8,
    /// Empty if there is none.
    pub header: Vec<String>,
    /// Only a header that names x and y, or the geometries, is known to be one. Another may be a
    /// damaged row, and is passed over with a note.
    pub header_line: Option<usize>,
    /// Where the data starts.
    pub first_line: usize,
    pub width: usize,
    /// The columns that hold WKT, in order. A table of points has none.
    pub geometries: Vec<usize>,
}

impl Table {
    pub fn is_data(&self, row: &Row) -> bool {
        // A geometry that has lost its quotes makes a row too wide, but does not make it prose.
        let is_too_wide = row.cells.len() > self.width && self.geometries.is_empty();
        let is_prose = match Hash::of(row.text) {
            Some(Hash::Comment) => true,
            Some(Hash::Word) => row.cells.len() < self.width || is_too_wide,
            _ => false,
        };
        row.line >= self.first_line && !is_prose
    }

    /// The cells outside the columns of geometries.
    pub fn other_cells<'r>(&self, row: &'r Row) -> impl Iterator<Item = &'r str> {
        let others = (0..row.cells.len()).filter(|own| self.geometries.binary_search(own).is_err());
        others.map(|column| row.cell(column))
    }

    /// Whether the row is data. Notes the lines that are not, and refuses those that a stray quote has
    /// swallowed: only geometries are expected to take several.
    pub fn admits(&self, row: &Row, drawing: &mut Drawing) -> Result<bool> {
        if row.text.contains('\n') {
            ensure!(!row.has_open_quote(), "line {}: {OPEN_QUOTE}", row.line);
            let mut swallowed = self.other_cells(row).flat_map(|cell| cell.lines().skip(1));
            let is_row = |line: &str| line.contains(char::from(self.delimiter)) && is_record(line);
            ensure!(
                !swallowed.any(is_row),
                "line {}: a quote opens here, and takes in a later line that looks like a row",
                row.line
            );
        }
        let is_data = self.is_data(row);
        if !is_data && Some(row.line) != self.header_line {
            drawing.pass_over(row.line, row.text);
        }
        Ok(is_data)
    }

    /// The column that `flag` gives by its number from 1, or by its name in the header.
    pub fn column(&self, flag: &str, name: &str) -> Result<usize> {
        let column = match (name.parse::<usize>(), &named(&self.header, name)[..]) {
            (Ok(number), _) => number.checked_sub(1).filter(|&column| column < self.width),
            (Err(_), &[only]) => Some(only),
            (Err(_), _) => None,
        };
        column.with_context(|| {
            format!("{flag} names `{name}`, which is not one of the {} columns", self.width)
        })
    }
}

/// The columns called `name`, or failing that, those with it as a word: `X (mm)`, `pos_x`, `xcoord`.
pub fn named(header: &[String], name: &str) -> Vec<usize> {
    let (name, mut exact, mut loose) = (name.to_lowercase(), Vec::new(), Vec::new());
    for (column, title) in header.iter().enumerate() {
        let title = title.to_lowercase();
        let has_word = title.split(|c: char| !c.is_alphanumeric()).any(|word| word == name);
        if title == name {
            exact.push(column);
        } else if has_word || title.replace("coord", " ").replace("pos", " ").trim() == name {
            loose.push(column);
        }
    }
    if exact.is_empty() { loose } else { exact }
}

/// Whether a cell is what some program writes for a missing value.
pub fn is_missing(cell: &str) -> bool {
    let words = ["", "nan", "inf", "null", "none", "na", "n/a", "\\n", "?"];
    words.iter().any(|word| word.eq_ignore_ascii_case(cell))
}
