//! A table, and its forms for a terminal, Markdown and LaTeX. Every cell is text in all of them.

pub mod diff;
pub mod latex;
pub mod pivot;

use super::units::whole;
use crate::lab::formats::one_line;

#[derive(Default)]
pub struct Table {
    /// Its file's stem.
    pub name: String,
    pub title: String,
    pub caption: String,
    pub columns: Vec<String>,
    pub lines: Vec<Vec<Cell>>,
    /// If the table is one block of several, the title of that block.
    pub heading: Option<String>,
}

#[derive(Clone, Default)]
pub struct Cell {
    pub text: String,
    /// The value that it is sorted by. A column with such a cell is aligned to the right.
    pub number: Option<f64>,
    /// Set small and high after the text.
    pub superscript: String,
    /// A winner.
    pub bold: bool,
    /// The algorithm whose colour it takes on the page.
    pub tint: Option<String>,
    /// A file of the run's folder, whose path ends the text.
    pub file: Option<String>,
}

impl Cell {
    pub fn text(text: impl AsRef<str>) -> Self {
        Self { text: one_line(text.as_ref()), ..Self::default() }
    }

    /// "n/a" for what was not measured.
    pub fn number(value: Option<f64>, show: impl Fn(f64) -> String) -> Self {
        Self { number: value, ..Self::text(value.map_or("n/a".into(), show)) }
    }

    pub fn count(value: impl Into<Option<u64>>) -> Self {
        Self::number(value.into().map(|value| value as f64), |value| whole(value as u64))
    }

    pub fn bold_if(self, bold: bool) -> Self {
        Self { bold, ..self }
    }

    pub fn undecided_if(self, is_undecided: bool) -> Self {
        Self { text: self.text + if is_undecided { "?" } else { "" }, ..self }
    }
}

impl Table {
    pub fn new(name: &str, title: &str, caption: &str, columns: &[&str]) -> Self {
        let columns = columns.iter().map(|column| one_line(column)).collect();
        let (title, caption) = (one_line(title), one_line(caption));
        Self { name: name.into(), title, caption, columns, ..Self::default() }
    }

    pub fn push(&mut self, cells: impl IntoIterator<Item = Cell>) {
        self.lines.push(Vec::from_iter(cells));
    }

    /// Adds a line that starts with plain texts.
    pub fn push_labelled(&mut self, labels: &[&str], cells: &[Cell]) {
        self.push(labels.iter().map(Cell::text).chain(cells.iter().cloned()));
    }

    pub fn numeric_columns(&self) -> Vec<bool> {
        let is_numeric = |at: usize| self.lines.iter().any(|line| line[at].number.is_some());
        (0..self.columns.len()).map(is_numeric).collect()
    }

    /// The header and then each line.
    fn cells(&self) -> Vec<Vec<Cell>> {
        let mut cells = vec![self.columns.iter().map(Cell::text).collect()];
        cells.extend(self.lines.iter().cloned());
        cells
    }

    pub fn to_text(&self) -> String {
        let (lines, numeric) = (self.cells(), self.numeric_columns());
        let widths = column_widths(&lines, |cell| cell.text.chars().count());
        let pad = |(column, Cell { text, .. }): (usize, &Cell)| {
            let padding = " ".repeat(widths[column] - text.chars().count());
            if numeric[column] { padding + text } else { text.clone() + &padding }
        };
        let padded = |line: &[Cell]| Vec::from_iter(line.iter().enumerate().map(pad)).join("  ");
        lines.iter().map(|line| format!("{}\n", padded(line).trim_end())).collect()
    }

    /// The same without the header.
    pub fn body_as_text(&self) -> String {
        self.to_text().split_inclusive('\n').skip(1).collect()
    }

    pub fn to_markdown(&self) -> String {
        let mut text = String::new();
        if !self.caption.is_empty() {
            text += &format!("{}\n\n", markdown(&self.caption));
        }
        if let Some(heading) = &self.heading {
            text += &format!("### {}\n\n", markdown(heading));
        }
        let mut lines = self.cells();
        let rule = |is_numeric: bool| Cell::text(if is_numeric { "--:" } else { "---" });
        lines.insert(1, self.numeric_columns().into_iter().map(rule).collect());
        for line in lines {
            text +=
                &format!("| {} |\n", Vec::from_iter(line.iter().map(markdown_cell)).join(" | "));
        }
        text
    }
}

fn column_widths(lines: &[Vec<Cell>], width: fn(&Cell) -> usize) -> Vec<usize> {
    let widest = |column: usize| lines.iter().map(|line| width(&line[column])).fold(0, usize::max);
    (0..lines[0].len()).map(widest).collect()
}

fn markdown_cell(Cell { text, superscript, bold, .. }: &Cell) -> String {
    let text = if *bold { format!("**{}**", markdown(text.trim())) } else { markdown(text) };
    if superscript.is_empty() {
        text
    } else {
        format!("{text}<sup>{}</sup>", markdown(superscript))
    }
}

pub fn markdown(text: &str) -> String {
    let escape = |c: char| match c {
        '<' => "&lt;".into(),
        '>' => "&gt;".into(),
        '&' => "&amp;".into(),
        '\\' | '`' | '*' | '_' | '[' | ']' | '|' | '~' | '$' | '#' => format!("\\{c}"),
        _ => c.to_string(),
    };
    one_line(text).chars().map(escape).collect()
}
