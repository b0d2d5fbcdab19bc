//! Tables for LaTeX that need only the package booktabs, and that fit the page.
//!
//! A wide table is split by its columns and a long one by its lines, into parts between which a
//! page may break. TeX then sets each part in the largest size at which it fits the line.

use super::{Cell, Table, column_widths};
use crate::lab::formats::one_line;
use crate::lab::report::units::distinct;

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
        'α' => r"$\alpha$".into(),
        'β' => r"$\beta$".into(),
        'γ' => r"$\gamma$".into(),
        'δ' => r"$\delta$".into(),
        'λ' => r"$\lambda$".into(),
        'µ' | 'μ' => r"$\mu$".into(),
        'π' => r"$\pi$".into(),
        'σ' => r"$\sigma$".into(),
        'Σ' => r"$\Sigma$".into(),
        _ if letter.is_ascii() || ACCENTED.contains(letter) => letter.into(),
        _ => return None,
    })
}

pub fn escape(text: &str) -> String {
    let as_code = |c: char| format!(r"\needleworkchar{{{c}}}{{{:04X}}}", u32::from(c));
    one_line(text).chars().map(|c| escape_letter(c).unwrap_or_else(|| as_code(c))).collect()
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

/// Splits the items after the first, which every part repeats, into parts whose sizes add up to at most
/// `room`. A part is the indices of its items, and has at least one more than the first if there is one.
fn split(sizes: &[usize], room: usize) -> Vec<Vec<usize>> {
    let (mut parts, mut part, mut used) = (Vec::new(), vec![0], 0);
    for (index, &size) in sizes.iter().enumerate().skip(1) {
        if part.len() > 1 && used + size > room {
            parts.push(std::mem::replace(&mut part, vec![0]));
            used = 0;
        }
        part.push(index);
        used += size;
    }
    parts.push(part);
    parts
}

/// A file with the tables one under another. `note` is set beneath them.
pub fn document(tables: &[Table], note: &str, characters: usize) -> String {
    let about = escape(&format!("{}. {}", tables[0].title, tables[0].caption));
    let mut text = format!(
        "% {about}\n% Needs \\usepackage{{booktabs}}. Outside a float, a page may break between its parts.\n{CHARACTER_MACRO}\n{FIT_MACRO}\n"
    );
    text.extend(tables.iter().map(|table| parts(table, characters)));
    if !note.is_empty() {
        text += &format!("{{\\footnotesize\\raggedright\\noindent {}\\par}}\n", escape(note));
    }
    text
}

fn parts(table: &Table, characters: usize) -> String {
    let (mut lines, mut numeric) = (table.cells(), table.numeric_columns());
    let padded = |cell: &Cell| 1 + width(cell).min(WIDEST_CELL);
    // Each part repeats the first column. If that does not tell the lines apart, they are numbered.
    let are_distinct =
        distinct(lines.iter().map(|line| &*line[0].text).collect()).len() == lines.len();
    if !are_distinct && column_widths(&lines, padded).iter().sum::<usize>() > characters {
        for (number, line) in lines.iter_mut().enumerate() {
            line.insert(0, Cell::text(if number == 0 { "#".into() } else { number.to_string() }));
        }
        numeric.insert(0, true);
    }
    let widths = column_widths(&lines, padded);
    let height =
        |line: &Vec<Cell>| line.iter().map(width).fold(1, usize::max).div_ceil(WIDEST_CELL);

    let mut text = String::new();
    for down in split(&Vec::from_iter(lines.iter().map(height)), MAX_LINES) {
        for across in split(&widths, characters.saturating_sub(widths[0])) {
            let set = |&line: &usize| {
                let cells = across.iter().map(|&column| render(&lines[line][column]));
                Vec::from_iter(cells).join(" & ") + " \\\\\n"
            };
            let sides: String =
                across.iter().map(|&at| if numeric[at] { 'r' } else { 'l' }).collect();
            text += &format!(
                "\\needleworkfit{{%\n\\begin{{tabular}}{{@{{}}{sides}@{{}}}}\n\\toprule\n"
            );
            if let Some(heading) = &table.heading {
                let (span, heading) = (across.len(), render(&Cell::text(heading)));
                text += &format!("\\multicolumn{{{span}}}{{@{{}}l}}{{\\itshape {heading}}} \\\\\n");
            }
            let (header, body) = (set(&0), String::from_iter(down[1..].iter().map(set)));
            text += &format!("{header}\\midrule\n{body}\\bottomrule\n\\end{{tabular}}}}\n");
        }
    }
    text
}
