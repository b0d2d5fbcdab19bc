//! Splitting a table into rows and cells.

use anyhow::{Context, Result, ensure};

use super::Drawing;

pub const OPEN_QUOTE: &str = "a quote opens here, and is never closed";

pub struct Row<'t> {
    pub line: usize,
    /// As the file has it. A quoted cell can make it several lines.
    pub text: &'t str,
    /// Trimmed, and without empty cells at the end.
    pub cells: Vec<String>,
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
        let mut cells = match delimiter {
            b' ' => {
                let words = record.iter().flat_map(|cell| cell.split('\t'));
                words.filter(|word| !word.is_empty()).map(String::from).collect()
            }
            _ => Vec::from_iter(record.iter().map(|cell| cell.trim().to_owned())),
        };
        while cells.pop_if(|cell| cell.is_empty()).is_some() {}
        Some(Row { line: start.line() as usize + blank_lines, text: raw.trim(), cells })
    });
    all.filter(|row| !row.cells.is_empty())
}

/// `csv` sees a quote only right after the delimiter.
pub fn without_spaces_before_quotes(text: &str, delimiter: u8) -> std::borrow::Cow<'_, str> {
    let spaced = format!("{} \"", delimiter as char);
    match text.contains(&spaced) {
        true => text.replace(&spaced, &format!("{}\"", delimiter as char)).into(),
        false => text.into(),
    }
}

/// Whether a cell is what some program writes for a missing value.
pub fn is_missing(cell: &str) -> bool {
    let words = ["", "nan", "inf", "null", "none", "na", "n/a", "\\n", "?"];
    words.iter().any(|word| word.eq_ignore_ascii_case(cell))
}

/// A `#` starts a comment, unless it starts a colour such as `#ff0000` or a spreadsheet's error such
/// as `#N/A`.
pub fn is_comment(line: &str) -> bool {
    let Some(rest) = line.trim_start().strip_prefix('#') else { return false };
    let word = rest.split([' ', '\t', ',', ';', '|']).next().unwrap_or(rest);
    let is_colour = word.len() == 6 && word.bytes().all(|byte| byte.is_ascii_hexdigit());
    let is_error = word.len() > 1
        && word.starts_with(char::is_alphabetic)
        && word.chars().all(|c| c.is_uppercase() || "/0!?".contains(c));
    !is_colour && !is_error
}

/// The column that `flag` gives by its number from 1, or by its name in the header.
pub fn column(flag: &str, name: &str, header: &[String], width: usize) -> Result<usize> {
    let column = match name.parse::<usize>() {
        Ok(number) => number.checked_sub(1).filter(|&column| column < width),
        Err(_) => named(header, name).try_into().ok().map(|[only]: [usize; 1]| only),
    };
    column
        .with_context(|| format!("{flag} names `{name}`, which is not one of the {width} columns"))
}

/// The columns called `name`, or failing that, those with it as a word: `X (mm)`, `pos_x`, `xcoord`.
pub fn named(header: &[String], name: &str) -> Vec<usize> {
    let name = name.to_lowercase();
    let having = |test: &dyn Fn(&str) -> bool| {
        Vec::from_iter((0..header.len()).filter(|&column| test(&header[column].to_lowercase())))
    };
    let exact = having(&|cell| cell == name);
    if !exact.is_empty() {
        return exact;
    }
    having(&|cell| {
        let words = cell.replace("coord", " ").replace("pos", " ");
        cell.split(|c: char| !c.is_alphanumeric()).any(|word| word == name) || words.trim() == name
    })
}

impl Row<'_> {
    pub fn cell(&self, column: usize) -> &str {
        self.cells.get(column).map_or("", String::as_str)
    }

    pub fn last_line(&self) -> usize {
        self.line + self.text.matches('\n').count()
    }

    pub fn has_open_quote(&self) -> bool {
        self.text.matches('"').count() % 2 == 1
    }

    /// A stray quote swallows the lines after it. Only a geometry is expected to take several.
    pub fn check_quotes(&self, geometries: &[usize], drawing: &mut Drawing) -> Result<()> {
        let (line, last) = (self.line, self.last_line());
        let is_closed = last == line || !self.has_open_quote();
        ensure!(is_closed, "line {line}: {OPEN_QUOTE}");
        let mut others = (0..self.cells.len()).filter(|column| !geometries.contains(column));
        if last > line && others.any(|column| self.cell(column).contains('\n')) {
            let inside = (line..).zip(self.text.lines()).skip(1);
            inside.for_each(|(line, text)| drawing.pass_over(line, text));
        }
        Ok(())
    }
}
