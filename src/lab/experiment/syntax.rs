//! Reading a RON file piece by piece, with errors that give their place.

use std::fmt::{self, Display};

use anyhow::{Result, anyhow, bail};
use ron::error::SpannedError;
use ron::extensions::Extensions;
use ron::value::RawValue;
use serde::de::{Deserialize, DeserializeSeed, Deserializer, Error, MapAccess, Visitor};

use crate::lab::formats::LineIndex;
use crate::lab::names::values;

/// The most cases in one experiment.
pub const MAX_CASES: usize = 100_000;
pub const EMPTY_LIST: &str = "is an empty list, so there is nothing to measure";
const THOUSANDS: &str = "write thousands as in 10_000";

/// A file's text. The `part` that a method takes must be a slice of it, as its address gives the line
/// and column of an error.
pub struct Source<'t> {
    file: &'t str,
    text: &'t str,
    lines: LineIndex<'t>,
    dialect: ron::Options,
}

/// The fields of a struct, with each value as a slice of the text.
pub struct Fields<'s, 't> {
    source: &'s Source<'t>,
    name: &'static str,
    known: &'s [&'s str],
    values: Vec<(String, &'t str)>,
}

impl<'t> Source<'t> {
    pub fn new(text: &'t str, file: &'t str) -> Self {
        let dialect = ron::Options::default().with_default_extension(Extensions::IMPLICIT_SOME);
        Self { file, text, lines: LineIndex::new(text), dialect }
    }

    pub fn read<T: Deserialize<'t>>(&self, part: &'t str) -> Result<T> {
        self.dialect.from_str(part).map_err(|error| self.locate(error, part))
    }

    /// Reads a struct that may have `name` before it, and any of the `known` fields.
    pub fn fields<'s>(
        &'s self,
        part: &'t str,
        name: &'static str,
        known: &'s [&'s str],
    ) -> Result<Fields<'s, 't>> {
        let fields = Fields { source: self, name, known, values: Vec::new() };
        self.dialect.from_str_seed(part, fields).map_err(|error| self.locate(error, part))
    }

    /// The items of a list, without their comments.
    pub fn items(&self, part: &'t str) -> Result<Vec<&'t str>> {
        let items: Option<Vec<&RawValue>> = self.read(part)?;
        Ok(items.unwrap_or_default().iter().map(|item| item.trim().get_ron()).collect())
    }

    /// Reads a number, a range, or a list of those.
    pub fn numbers(&self, part: &'t str) -> Result<Vec<u64>> {
        let is_list = part.starts_with('[') || part.starts_with("Some");
        let mut numbers = Vec::new();
        for item in if is_list { self.items(part)? } else { vec![part] } {
            // RON would read `[10,000]` as 10 and 0.
            if let [b'0', b'0'..=b'9', ..] = item.as_bytes() {
                bail!(self.error(item, format!("a number cannot start with 0; {THOUSANDS}")));
            } else if item.contains("..") {
                numbers.extend(values::parse(item).map_err(|error| self.error(item, error))?);
            } else {
                numbers.push(self.read(item)?);
            }
            if numbers.len() > MAX_CASES {
                bail!(self.error(part, format!("an experiment has at most {MAX_CASES} cases")));
            }
        }
        Ok(numbers)
    }

    fn locate(&self, error: SpannedError, part: &str) -> anyhow::Error {
        let ron::error::Position { line, col } = error.span.start;
        let before: usize = part.split_inclusive('\n').take(line - 1).map(str::len).sum();
        let from_line = &part[before..];
        let at = from_line.char_indices().nth(col - 1).map_or(from_line.len(), |(at, _)| at);
        let mut near = from_line[at..].trim_start().chars().take(4);
        let cause = match error.code {
            // Digits where a field's name should be, as in `timeout_ms: 2,000`.
            ron::Error::SuggestRawIdentifier(word) if word.parse::<u64>().is_ok() => {
                format!("a comma ends a number; {THOUSANDS}")
            }
            ron::Error::ExceededRecursionLimit => "its brackets are nested too deep".into(),
            code if near.any(|c| "“”„‘’'".contains(c)) => {
                format!("{code}; use straight double quotes, and not curly or single ones")
            }
            code => code.to_string(),
        };
        self.error(&from_line[at..], cause)
    }

    pub fn error(&self, part: &str, cause: impl Display) -> anyhow::Error {
        let before = &self.text[..part.as_ptr().addr() - self.text.as_ptr().addr()];
        let column = before.chars().rev().take_while(|&c| c != '\n').count() + 1;
        anyhow!("{}:{}:{column}: {cause}", self.file, self.lines.line_of(part))
    }

    pub fn line_of(&self, part: &str) -> String {
        format!("{}: line {}", self.file, self.lines.line_of(part))
    }
}

impl<'t> Fields<'_, 't> {
    /// A field that is `None` counts as left out.
    pub fn text(&self, name: &str) -> Option<&'t str> {
        let &(_, value) = self.values.iter().find(|(own, _)| own == name)?;
        (value != "None").then_some(value)
    }

    pub fn read<T: Deserialize<'t>>(&self, name: &str) -> Result<Option<T>> {
        self.text(name).map_or(Ok(None), |value| self.source.read(value))
    }

    /// Reads one value, or a list of different ones. It is empty only if the field is left out.
    pub fn one_or_more<T: Deserialize<'t> + PartialEq>(&self, name: &str) -> Result<Vec<T>> {
        let Some(list) = self.text(name).filter(|value| value.starts_with('[')) else {
            return Ok(Vec::from_iter(self.read(name)?));
        };
        let mut values = Vec::new();
        for item in self.source.items(list)? {
            let value = self.source.read(item)?;
            if values.contains(&value) {
                bail!(self.source.error(item, format!("`{name}` lists {item} twice")));
            }
            values.push(value);
        }
        if values.is_empty() {
            bail!(self.source.error(list, format!("`{name}` {EMPTY_LIST}")));
        }
        Ok(values)
    }
}

impl<'t> DeserializeSeed<'t> for Fields<'_, 't> {
    type Value = Self;

    fn deserialize<D: Deserializer<'t>>(self, deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_struct(self.name, &[], self)
    }
}

impl<'t> Visitor<'t> for Fields<'_, 't> {
    type Value = Self;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("fields in brackets")
    }

    fn visit_map<A: MapAccess<'t>>(mut self, mut fields: A) -> Result<Self, A::Error> {
        while let Some(name) = fields.next_key::<String>()? {
            if !self.known.contains(&name.as_str()) {
                let known =
                    if self.known.is_empty() { "none".into() } else { self.known.join(", ") };
                return Err(Error::custom(format!(
                    "unknown field `{name}`; those here are {known}"
                )));
            }
            if self.values.iter().any(|(earlier, _)| *earlier == name) {
                return Err(Error::custom(format!("`{name}` is given twice")));
            }
            self.values.push((name, fields.next_value::<&RawValue>()?.trim().get_ron()));
        }
        Ok(self)
    }
}
