//! What a `#` at the start of a line means: it may open a comment, a label or a spreadsheet's error.

use anyhow::{Result, bail};

use super::decimal::is_numeric;
use super::wkt::{has_geometry, starts_with_geometry};
use crate::lab::formats::excerpt;

const DELIMITERS: [char; 4] = [',', ';', '|', '\t'];

#[derive(Clone, Copy, PartialEq)]
pub enum Hash {
    Comment,
    /// `#12` before a whole record, which may as well be a record that is commented out.
    Label,
    /// A colour, an error such as `#N/A`, or the `###` of a cell that is too narrow for its number.
    Cell,
    /// A word in capitals or in hexadecimal digits. It is a cell only if its row fits the table.
    Word,
}

impl Hash {
    /// `None` unless the line starts with `#`.
    pub fn of(line: &str) -> Option<Self> {
        let line = line.trim_start();
        let rest = line.strip_prefix('#')?;
        let word = rest.split(|c| c == ' ' || DELIMITERS.contains(&c)).next().unwrap_or(rest);
        let is_colour = word.len() == 6
            && word.bytes().all(|byte| byte.is_ascii_hexdigit())
            && !is_numeric(word);
        let is_capitals = word.len() > 1
            && word.starts_with(char::is_alphabetic)
            && word.chars().all(|c| c.is_uppercase() || "/0!?".contains(c));
        let after_word = &rest[word.len()..];
        Some(if word.chars().all(|c| c == '#') {
            let starts_prose = word.is_empty() && after_word.starts_with([' ', '\t']);
            if !starts_prose && has_values(after_word, 1) { Self::Cell } else { Self::Comment }
        } else if is_capitals && word.contains(['/', '!', '?']) {
            Self::Cell
        } else if starts_with_geometry(rest.trim_start_matches('"')) {
            Self::Comment
        } else if has_geometry(rest) || has_values(after_word, 2) {
            if is_colour { Self::Cell } else { Self::Label }
        } else if is_colour || is_capitals {
            Self::Word
        } else {
            Self::Comment
        })
    }
}

pub fn is_comment(line: &str) -> bool {
    Hash::of(line) == Some(Hash::Comment)
}

/// Whether at least `least` cells follow a row's first word, and they are not prose.
fn has_values(rest: &str, least: usize) -> bool {
    let is_value = |cell: &str| is_numeric(cell) || cell.chars().all(|c| c == '#');
    if rest.contains(DELIMITERS) {
        let cells = rest.split(DELIMITERS).skip(1).map(|cell| cell.trim_matches([' ', '"']));
        let mut cells = cells.filter(|cell| !cell.is_empty());
        return cells.clone().count() >= least && cells.any(is_value);
    }
    rest.split_whitespace().count() >= least && rest.split_whitespace().all(is_value)
}

/// Whether a line holds a geometry or a point.
pub fn is_record(line: &str) -> bool {
    let cells = line.split(|c| c == ' ' || c == '"' || DELIMITERS.contains(&c));
    cells.filter(|cell| is_numeric(cell)).count() >= 2 || has_geometry(line)
}

/// Labels that start with `#` are plain only if every record has one.
pub fn refuse_doubtful_labels(text: &str) -> Result<()> {
    let is_label = |line: &str| Hash::of(line) == Some(Hash::Label);
    let is_unlabelled = |line: &str| Hash::of(line).is_none() && is_record(line);
    match (1..).zip(text.lines()).find(|(_, line)| is_label(line)) {
        Some((number, line)) if text.lines().any(is_unlabelled) => bail!(
            "line {number}: it is ambiguous whether {} is data or is commented out; \
             give --hash data or --hash comment",
            excerpt(line.trim())
        ),
        _ => Ok(()),
    }
}
