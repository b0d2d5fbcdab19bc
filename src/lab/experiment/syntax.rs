//! Reading a RON file piece by piece, with errors that give their place and their likely cause.

use std::cell::RefCell;
use std::fmt::{self, Display};

use anyhow::{Result, anyhow, ensure};
use ron::extensions::Extensions;
use ron::value::RawValue;
use serde::de::{Deserialize, Deserializer, MapAccess, Visitor};

use super::file::MAX_CASES;
use crate::lab::formats::LineIndex;
use crate::lab::registry::values;

const THOUSANDS: &str = "write numbers without separators, or with underscores, as in 10_000";

pub struct Source<'t> {
    file: &'t str,
    text: &'t str,
    lines: LineIndex<'t>,
    pub notes: RefCell<Vec<String>>,
}

/// The fields of a struct in the order written, with each value as a slice of the text.
pub struct Fields<'t>(pub Vec<(String, &'t str)>);

impl<'t> Source<'t> {
    pub fn new(text: &'t str, file: &'t str) -> Self {
        Self { file, text, lines: LineIndex::new(text), notes: RefCell::default() }
    }

    /// Parses `part`. In all these methods it must be a slice of the file's text, as its address gives
    /// the line and column of an error.
    pub fn read<T: Deserialize<'t>>(&self, part: &'t str) -> Result<T> {
        let dialect = ron::Options::default().with_default_extension(Extensions::IMPLICIT_SOME);
        dialect.from_str(part).map_err(|error| {
            let ron::error::Position { line, col } = error.span.start;
            let before: usize = part.split_inclusive('\n').take(line - 1).map(str::len).sum();
            let from_line = &part[before..];
            let at = from_line.char_indices().nth(col - 1).map_or(from_line.len(), |(at, _)| at);
            self.error(&from_line[at..], error.code)
        })
    }

    /// Reads a number, a range, or a list of those. It refuses `[10,000]`, which RON would read as two
    /// numbers.
    pub fn read_numbers(&self, part: &'t str) -> Result<Vec<u64>> {
        let items: Vec<&RawValue> = match part.starts_with(['[', 'S']) {
            true => self.read::<Option<_>>(part)?.unwrap_or_default(),
            false => vec![self.read(part)?],
        };
        let mut numbers = Vec::new();
        for item in items.iter().map(|item| item.trim().get_ron()) {
            match item.contains("..") {
                true => {
                    numbers.extend(values::parse(item).map_err(|error| self.error(item, error))?)
                }
                false => numbers.push(self.read(item)?),
            }
            ensure!(
                numbers.len() <= MAX_CASES,
                self.error(part, format!("an experiment has at most {MAX_CASES} cases"))
            );
        }
        if let Some(group) = thousands_groups(part).find(|group| group.starts_with('0')) {
            return Err(self.error(group, "a comma ends a number here"));
        }
        if part.contains(", ") && thousands_groups(part).next().is_some() {
            let line = self.lines.line_of(part);
            let note = format!("{}: line {line}: each comma ends a number; {THOUSANDS}", self.file);
            self.notes.borrow_mut().push(note);
        }
        Ok(numbers)
    }

    pub fn error(&self, part: &str, cause: impl Display) -> anyhow::Error {
        let offset = part.as_ptr().addr() - self.text.as_ptr().addr();
        let line_start = self.text[..offset].rfind('\n').map_or(0, |end| end + 1);
        let line = self.lines.line_at(offset);
        let column = self.text[line_start..offset].chars().count() + 1;
        let near: String = self.text[offset..].trim_start().chars().take(4).collect();
        let hint = if near.contains(['“', '”', '„', '‘', '’', '\'']) {
            "; use straight double quotes, and not curly or single ones".into()
        } else if self.text[..offset].ends_with(',') && is_thousands_group(part) {
            format!("; {THOUSANDS}")
        } else {
            String::new()
        };
        anyhow!("{}:{line}:{column}: {cause}{hint} (line {line}, column {column})", self.file)
    }

    pub fn line_of(&self, part: &RawValue) -> String {
        format!("{}: line {}", self.file, self.lines.line_of(part.trim().get_ron()))
    }
}

/// The rest of `text` after each comma that could separate thousands.
fn thousands_groups(text: &str) -> impl Iterator<Item = &str> {
    let after_digit = |&(at, _): &(usize, &str)| text[..at].ends_with(|c: char| c.is_ascii_digit());
    let rests = text.match_indices(',').filter(after_digit).map(|(at, _)| &text[at + 1..]);
    rests.filter(|rest| is_thousands_group(rest))
}

fn is_thousands_group(text: &str) -> bool {
    text.bytes().take_while(u8::is_ascii_digit).count() == 3
}

impl<'t> Deserialize<'t> for Fields<'t> {
    fn deserialize<D: Deserializer<'t>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_struct("Workload", &[], Self(Vec::new()))
    }
}

impl<'t> Visitor<'t> for Fields<'t> {
    type Value = Self;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("fields in brackets")
    }

    fn visit_map<A: MapAccess<'t>>(mut self, mut fields: A) -> Result<Self, A::Error> {
        while let Some(name) = fields.next_key::<String>()? {
            if self.0.iter().any(|(known, _)| *known == name) {
                return Err(serde::de::Error::custom(format!("`{name}` is given twice")));
            }
            self.0.push((name, fields.next_value::<&RawValue>()?.trim().get_ron()));
        }
        Ok(self)
    }
}
