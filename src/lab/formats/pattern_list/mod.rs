//! A file of patterns: one on each line, in each record of FASTA, or in each row of a table.

mod doubts;

use std::ops::ControlFlow::Continue;

use anyhow::{Context, Result, ensure};

pub use self::doubts::Doubt;
use super::contents::{self, Source, without_mark};
use super::{MAX_SIZE, sequences};

const DELIMITERS: [u8; 3] = *b"\t;,";

/// Whether these bytes are lines of text, and so were hardly meant as one pattern.
pub fn looks_like_lines(bytes: &[u8]) -> bool {
    let is_text = |byte: &u8| !byte.is_ascii_control() || byte.is_ascii_whitespace();
    bytes.contains(&b'\n') && bytes.iter().all(is_text)
}

#[derive(Clone, Copy)]
pub enum Layout<'a> {
    /// Records if it is FASTA or FASTQ, and else lines.
    Detected,
    Lines,
    /// A column of a table, by its number from 1, or by its name in the header.
    Column(&'a str),
}

#[derive(Default)]
pub struct PatternList {
    /// None is empty, unless it is the only one.
    pub patterns: Vec<Vec<u8>>,
    /// Each pattern's line or record, from 1.
    pub numbers: Vec<usize>,
    /// How many lines or records there are, blank ones too.
    pub places: usize,
    /// The line of each record's header, if it has records.
    headers: Vec<u64>,
}

impl PatternList {
    pub fn of_one(pattern: Vec<u8>) -> Self {
        Self { patterns: vec![pattern], numbers: vec![1], places: 1, headers: Vec::new() }
    }

    pub fn read(source: Source, layout: Layout) -> Result<Self> {
        let (bytes, mut list) = (contents::read_all(source, MAX_SIZE)?, Self::default());
        match layout {
            Layout::Detected if sequences::are_records(&bytes) => return Self::of_records(&bytes),
            Layout::Detected | Layout::Lines => lines(&bytes).for_each(|line| list.push(line)),
            Layout::Column(column) => list.push_column(&bytes, column)?,
        }
        let has_pattern = list.patterns.iter().any(|pattern| !pattern.trim_ascii().is_empty());
        ensure!(has_pattern, "it holds no pattern; write one on each line");
        Ok(list)
    }

    pub fn of_records(bytes: &[u8]) -> Result<Self> {
        let mut list = Self::default();
        sequences::read(Box::new(bytes), |record| {
            list.push(record.letters);
            list.headers.push(record.line);
            Ok(Continue(()))
        })?;
        ensure!(!list.patterns.is_empty(), "it holds no sequence");
        Ok(list)
    }

    /// Where a pattern stands in its file, for messages.
    pub fn place(&self, index: usize) -> String {
        let number = self.numbers[index];
        match self.headers.get(number - 1) {
            Some(line) => format!("record {number} (from line {line})"),
            None => format!("line {number}"),
        }
    }

    pub fn drop_empty(&mut self) {
        let all = self.numbers.drain(..).zip(self.patterns.drain(..));
        (self.numbers, self.patterns) = all.filter(|(_, pattern)| !pattern.is_empty()).unzip();
    }

    fn push(&mut self, pattern: &[u8]) {
        self.places += 1;
        if !pattern.is_empty() {
            self.patterns.push(pattern.to_vec());
            self.numbers.push(self.places);
        }
    }

    fn push_column(&mut self, bytes: &[u8], name: &str) -> Result<()> {
        // `csv` has its own rules for line ends and marks, so it is given one row for each line.
        let (mut rows, mut line_numbers) = (vec![b'\n'], Vec::new());
        for (line, text) in (1..).zip(lines(bytes)) {
            let text = &text[..text.iter().rposition(|&byte| byte != b'\r').map_or(0, |at| at + 1)];
            ensure!(
                !text.contains(&b'\r'),
                "line {line}: it has a CR, where other lines end in LF; save it with LF"
            );
            line_numbers.extend((!text.is_empty()).then_some(line));
            rows.extend(text.iter().chain(b"\n"));
        }
        let mut table = csv::ReaderBuilder::new();
        table.delimiter(delimiter(bytes)).has_headers(false).flexible(true);
        let mut table = table.from_reader(&rows[..]);
        let (mut column, mut row) = (name.parse::<usize>().ok(), csv::ByteRecord::new());
        for line in line_numbers {
            table.read_byte_record(&mut row)?;
            ensure!(
                !row.as_slice().contains(&b'\n'),
                "line {line}: a quoted cell goes on in the next line"
            );
            row.trim();
            let Some(column) = column else {
                // A title may stand above the header.
                let at = row.iter().position(|title| title.eq_ignore_ascii_case(name.as_bytes()));
                column = at.map(|at| at + 1);
                continue;
            };
            let cell = row.get(column.wrapping_sub(1)).or(row.as_slice().is_empty().then_some(b""));
            self.places = line - 1;
            self.push(cell.with_context(|| format!("line {line}: it has no column {column}"))?);
        }
        ensure!(column.is_some(), "no column is `{name}`");
        self.places = lines(bytes).count();
        Ok(())
    }
}

/// The one that most rows have, if half of them do. Otherwise the table has one column.
fn delimiter(table: &[u8]) -> u8 {
    let rows = || lines(table).filter(|row| !matches!(row.trim_ascii(), [] | [b'#', ..]));
    let rows_with = |own: &u8| rows().filter(|row| row.contains(own)).count();
    let commonest = DELIMITERS.into_iter().rev().max_by_key(rows_with);
    commonest.filter(|own| 2 * rows_with(own) >= rows().count()).unwrap_or(b'\t')
}

/// Lines may end in any of the usual ways. Files that were joined may each bring a byte order mark.
fn lines(bytes: &[u8]) -> impl Iterator<Item = &[u8]> {
    let end = if bytes.contains(&b'\n') { b'\n' } else { b'\r' };
    bytes.split_inclusive(move |&byte| byte == end).map(|line| {
        let line = line.strip_suffix(b"\n").unwrap_or(line);
        without_mark(line.strip_suffix(b"\r").unwrap_or(line))
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn rows_keep_their_lines_however_those_end() {
        let read = |text: &str| PatternList::read(Box::new(text.as_bytes()), Layout::Column("1"));
        for text in [
            "a,1\n\nb,2",
            "a,1\r\rb,2\r",
            "a,1\r\r\n\r\r\nb,2\r\r\n",
            "\u{FEFF}a,1\n\u{FEFF}\n\u{FEFF}b,2\n",
        ] {
            let list = read(text).unwrap();
            assert_eq!(list.patterns, [b"a", b"b"], "{text:?}");
            assert_eq!(list.numbers, [1, 3], "{text:?}");
        }
        let refusal = |text| read(text).err().unwrap().to_string();
        assert!(refusal("\na\rb").starts_with("line 2: it has a CR"));
        for text in ["a\n\"b\n\"\nc\n", "a\r\"b\rc\"\r"] {
            assert_eq!(refusal(text), "line 2: a quoted cell goes on in the next line");
        }
    }
}
