//! A table, and its forms for a terminal, Markdown and LaTeX. Every cell is text in all of them.

pub mod latex;
pub mod pivot;

use crate::lab::formats::one_line;

#[derive(Default)]
pub struct Table {
    /// Its file's stem.
    pub name: String,
    pub title: String,
    pub caption: String,
    pub columns: Vec<String>,
    pub lines: Vec<Line>,
    /// If the table is one block of several, the title of that block.
    pub heading: Option<String>,
}

pub struct Line {
    /// The algorithm that it is about, if it is about one.
    pub algorithm: Option<String>,
    pub cells: Vec<Cell>,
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
        Self::number(value.into().map(|value| value as f64), |value| {
            super::units::whole(value as u64)
        })
    }

    pub fn bold_if(self, bold: bool) -> Self {
        Self { bold, ..self }
    }
}

impl Table {
    pub fn new(name: &str, title: &str, caption: &str, columns: &[&str]) -> Self {
        let columns = columns.iter().map(|column| one_line(column)).collect();
        Self {
            name: name.into(),
            title: one_line(title),
            caption: one_line(caption),
            columns,
            ..Self::default()
        }
    }

    pub fn push(&mut self, algorithm: Option<&str>, cells: impl IntoIterator<Item = Cell>) {
        self.lines.push(Line {
            algorithm: algorithm.map(str::to_owned),
            cells: cells.into_iter().collect(),
        });
    }

    pub fn numeric_columns(&self) -> Vec<bool> {
        (0..self.columns.len())
            .map(|column| self.lines.iter().any(|line| line.cells[column].number.is_some()))
            .collect()
    }

    /// The header and then each line, with every cell rendered.
    fn grid(&self, render: impl Fn(&Cell) -> String) -> Vec<Vec<String>> {
        let header = self.columns.iter().map(|column| render(&Cell::text(column))).collect();
        std::iter::once(header)
            .chain(self.lines.iter().map(|line| line.cells.iter().map(&render).collect()))
            .collect()
    }

    pub fn to_text(&self) -> String {
        let grid = self.grid(|cell| cell.text.clone());
        let numeric = self.numeric_columns();
        let widths: Vec<usize> = (0..numeric.len())
            .map(|column| grid.iter().map(|line| line[column].chars().count()).max().unwrap_or(0))
            .collect();
        let pad = |(column, text): (usize, &String)| {
            let padding = " ".repeat(widths[column] - text.chars().count());
            if numeric[column] { padding + text } else { format!("{text}{padding}") }
        };
        grid.iter()
            .map(|line| {
                line.iter()
                    .enumerate()
                    .map(pad)
                    .collect::<Vec<_>>()
                    .join("  ")
                    .trim_end()
                    .to_owned()
                    + "\n"
            })
            .collect()
    }

    pub fn to_markdown(&self) -> String {
        let mut grid = self.grid(|cell| {
            let text = if cell.bold {
                format!("**{}**", markdown(cell.text.trim()))
            } else {
                markdown(&cell.text)
            };
            if cell.superscript.is_empty() {
                text
            } else {
                format!("{text}<sup>{}</sup>", markdown(&cell.superscript))
            }
        });
        grid.insert(
            1,
            self.numeric_columns()
                .iter()
                .map(|&numeric| if numeric { "--:" } else { "---" }.into())
                .collect(),
        );
        let lines: String = grid.iter().map(|line| format!("| {} |\n", line.join(" | "))).collect();
        let caption = Some(markdown(&self.caption)).filter(|caption| !caption.is_empty());
        let heading = self.heading.as_ref().map(|heading| format!("### {}", markdown(heading)));
        Vec::from_iter(caption.into_iter().chain(heading).chain([lines])).join("\n\n")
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
