//! Tables for LaTeX that need only the package booktabs, and that fit the page.
//!
//! A wide table is split by its columns and a long one by its lines, into parts between which a
//! page may break. TeX then sets each part in the largest size at which it fits the line.

use std::ops::Range;

use super::{Cell, Table};
use crate::lab::formats::one_line;

/// How many characters a part may have across. That fits one column of a two-column article.
pub const COLUMN_CHARACTERS: usize = 64;
const MAX_LINES: usize = 36;
/// A longer text is wrapped.
const WIDEST_CELL: usize = 24;

/// pdfLaTeX lacks most scripts, so there a letter that it cannot set is written as its code.
pub const CHARACTER_MACRO: &str =
    r"\providecommand{\needleworkchar}[2]{\ifdefined\Umathcode#1\else{\tiny U+#2}\fi}%";

/// Sets each part in the largest font that fits. A later part is never set larger, so that the parts of
/// one table look alike.
const FIT_MACRO: &str = r"\providecommand{\needleworktry}[2]{\ifdim\wd0>\linewidth
  \def\needleworksize{#1\tabcolsep=.35em\relax}\sbox0{\needleworksize#2}\fi}%
\providecommand{\needleworkfit}[1]{\par\sbox0{\needleworksize#1}%
  \needleworktry\small{#1}\needleworktry\footnotesize{#1}\needleworktry\scriptsize{#1}\needleworktry\tiny{#1}%
  \ifdefined\resizebox\ifdim\wd0>\linewidth\sbox0{\resizebox{\linewidth}{!}{\needleworksize#1}}\fi\fi
  \setbox2=\box0 \noindent\usebox2\par\smallskip}%
\def\needleworksize{}%";

const GREEK: [(char, &str); 10] = [
    ('α', "alpha"),
    ('β', "beta"),
    ('γ', "gamma"),
    ('δ', "delta"),
    ('λ', "lambda"),
    ('µ', "mu"),
    ('μ', "mu"),
    ('π', "pi"),
    ('σ', "sigma"),
    ('Σ', "Sigma"),
];
/// The letters beyond ASCII that LaTeX's default fonts have.
const ACCENTED: &str =
    "àáâãäåæçèéêëìíîïñòóôõöøùúûüýÿßÀÁÂÃÄÅÆÇÈÉÊËÌÍÎÏÑÒÓÔÕÖØÙÚÛÜÝćčěğłńőœřśşšűźżžĆČŁŒŚŠŽ";

/// `None` for a letter that needs the macro.
fn escape_letter(letter: char) -> Option<String> {
    Some(match letter {
        '&' | '%' | '$' | '#' | '_' | '{' | '}' => format!("\\{letter}"),
        // After a line's `\\`, these would be read as its options.
        '[' | ']' | '*' => format!("{{{letter}}}"),
        '\\' => r"\textbackslash{}".into(),
        '~' => r"\textasciitilde{}".into(),
        '^' => r"\textasciicircum{}".into(),
        '<' => r"\textless{}".into(),
        '>' => r"\textgreater{}".into(),
        '|' => r"\textbar{}".into(),
        '"' => r"\texttt{\char34}".into(),
        '`' => r"\texttt{\char18}".into(),
        '×' => r"$\times$".into(),
        '≈' => r"$\approx$".into(),
        '†' => r"$\dagger$".into(),
        '…' => r"\dots{}".into(),
        '–' => "--".into(),
        _ if letter.is_ascii() || ACCENTED.contains(letter) => letter.into(),
        _ => format!("$\\{}$", GREEK.iter().find(|greek| greek.0 == letter)?.1),
    })
}

pub fn escape(text: &str) -> String {
    let as_code =
        |letter: char| format!(r"\needleworkchar{{{letter}}}{{{:04X}}}", u32::from(letter));
    one_line(text)
        .chars()
        .map(|letter| escape_letter(letter).unwrap_or_else(|| as_code(letter)))
        .collect()
}

/// In widths of a digit, erring on the wide side.
fn letter_width(letter: char) -> f64 {
    match letter {
        _ if escape_letter(letter).is_none() => 8.0,
        '.' | ',' | ' ' | 'i' | 'l' | '-' | '(' | ')' => 0.7,
        'a'..='z' if !"mw".contains(letter) => 1.05,
        '0'..='9' | '{' | '}' | '[' | ']' | '\\' | '/' | '|' | '_' | '"' | ':' => 1.0,
        _ => 1.6,
    }
}

fn width(cell: &Cell) -> usize {
    let plain: f64 = cell.text.chars().chain(cell.superscript.chars()).map(letter_width).sum();
    (plain * if cell.bold { 1.15 } else { 1.0 }).ceil() as usize
}

/// Lets a line break after a slash, and within a word that would not fit a wrapped cell.
fn breakable(text: &str) -> String {
    let (mut escaped, mut unbroken) = (String::new(), 0.0);
    for letter in text.chars() {
        if unbroken + letter_width(letter) > WIDEST_CELL as f64 / 1.2 {
            escaped += r"\allowbreak{}";
            unbroken = 0.0;
        }
        escaped += &escape(&letter.to_string());
        escaped += if letter == '/' { r"\allowbreak{}" } else { "" };
        unbroken = if " /".contains(letter) { 0.0 } else { unbroken + letter_width(letter) };
    }
    escaped
}

fn render(cell: &Cell) -> String {
    let is_wrapped = width(cell) > WIDEST_CELL;
    let mut text = if is_wrapped { breakable(&cell.text) } else { escape(&cell.text) };
    text = if cell.bold { format!(r"\textbf{{{text}}}") } else { text };
    if !cell.superscript.is_empty() {
        text += &format!(r"\textsuperscript{{{}}}", escape(&cell.superscript));
    }
    if is_wrapped {
        format!(r"\parbox[t]{{{}em}}{{\raggedright {text}\strut}}", WIDEST_CELL / 2)
    } else {
        text
    }
}

/// Splits items of these sizes into runs of at most `room`, but of at least one item.
fn runs(sizes: &[usize], room: usize) -> Vec<Range<usize>> {
    let (mut runs, mut used): (Vec<Range<usize>>, usize) = (Vec::new(), 0);
    for (index, &size) in sizes.iter().enumerate() {
        match runs.last_mut().filter(|_| used + size <= room) {
            Some(run) => (run.end, used) = (index + 1, used + size),
            None => {
                runs.push(index..index + 1);
                used = size;
            }
        }
    }
    runs
}

/// A file with the tables one under another. `note` is set beneath them.
pub fn document(tables: &[Table], note: &str, characters: usize) -> String {
    let about = tables
        .first()
        .map_or(String::new(), |table| escape(&format!("{}. {}", table.title, table.caption)));
    let parts: String = tables.iter().map(|table| table.latex_parts(characters)).collect();
    let note = if note.is_empty() {
        String::new()
    } else {
        format!("{{\\footnotesize\\raggedright\\noindent {}\\par}}\n", escape(note))
    };
    format!(
        "% {about}\n% Needs \\usepackage{{booktabs}}. Outside a float, a page may break between its parts.\n{CHARACTER_MACRO}\n{FIT_MACRO}\n{parts}{note}"
    )
}

impl Table {
    fn latex_parts(&self, characters: usize) -> String {
        let header = Vec::from_iter(self.columns.iter().map(Cell::text));
        let mut grid = Vec::from_iter(
            [header].into_iter().chain(self.lines.iter().map(|line| line.cells.clone())),
        );
        let mut numeric = self.numeric_columns();
        let widths = |grid: &[Vec<Cell>]| -> Vec<usize> {
            (0..grid[0].len())
                .map(|column| {
                    1 + grid
                        .iter()
                        .map(|line| width(&line[column]).min(WIDEST_CELL))
                        .max()
                        .unwrap_or(0)
                })
                .collect()
        };
        // Each part repeats the first column. If that does not tell the lines apart, they are numbered.
        let first_cells =
            std::collections::HashSet::<&str>::from_iter(grid.iter().map(|line| &*line[0].text));
        if widths(&grid).iter().sum::<usize>() > characters && first_cells.len() < grid.len() {
            for (number, line) in grid.iter_mut().enumerate() {
                line.insert(
                    0,
                    Cell::text(if number == 0 { "#".into() } else { number.to_string() }),
                );
            }
            numeric.insert(0, true);
        }
        let widths = widths(&grid);
        let mut across = runs(&widths[1..], characters.saturating_sub(widths[0]));
        across.extend(across.is_empty().then_some(0..0));
        let height = |line: &Vec<Cell>| {
            line.iter().map(|cell| width(cell).div_ceil(WIDEST_CELL)).fold(1, usize::max)
        };

        let mut text = String::new();
        for lines in runs(&Vec::from_iter(grid[1..].iter().map(height)), MAX_LINES) {
            for columns in &across {
                let columns =
                    Vec::from_iter([0].into_iter().chain(columns.start + 1..columns.end + 1));
                let set = |line: &Vec<Cell>| {
                    Vec::from_iter(columns.iter().map(|&column| render(&line[column]))).join(" & ")
                        + " \\\\\n"
                };
                let alignment: String =
                    columns.iter().map(|&column| if numeric[column] { 'r' } else { 'l' }).collect();
                let heading = self.heading.as_ref().map_or(String::new(), |heading| {
                    format!(
                        "\\multicolumn{{{}}}{{@{{}}l}}{{\\itshape {}}} \\\\\n",
                        columns.len(),
                        render(&Cell::text(heading))
                    )
                });
                let body: String = grid[1..][lines.clone()].iter().map(set).collect();
                text += &format!(
                    "\\needleworkfit{{%\n\\begin{{tabular}}{{@{{}}{alignment}@{{}}}}\n\\toprule\n{heading}{}\\midrule\n{body}\\bottomrule\n\\end{{tabular}}}}\n",
                    set(&grid[0])
                );
            }
        }
        text
    }
}
