//! The files that people hand in and get back: the judge's formats, shapes, sequences and
//! lists of patterns.

pub mod contents;
#[cfg(test)]
mod fuzz;
mod integers;
pub mod judge;
pub mod page;
pub mod pattern_list;
mod plain_line;
pub mod sequences;
pub mod shapes;

use std::cell::Cell;
use std::fs;
use std::path::Path;

use anyhow::Context;

/// The most symbols, points or queue elements in one input.
pub const MAX_SIZE: usize = 250_000_000;

pub fn write_file(path: &Path, contents: impl AsRef<[u8]>) -> anyhow::Result<()> {
    let parent = path.parent().map_or(Ok(()), fs::create_dir_all);
    parent
        .and_then(|()| fs::write(path, contents))
        .with_context(|| format!("cannot write {}", path.display()))
}

/// Quotes `word`, if need be, so that a shell reads it as one argument.
pub fn quoted(word: &str) -> String {
    let is_plain =
        !word.is_empty() && word.chars().all(|c| c.is_ascii_alphanumeric() || "=-_./".contains(c));
    if is_plain {
        word.into()
    } else {
        shlex::Quoter::new().allow_nul(true).quote(word).unwrap_or_default().into_owned()
    }
}

/// `text` without line breaks or terminal controls.
pub fn one_line(text: &str) -> String {
    text.replace(|c: char| c.is_control() || matches!(c, '\u{FFFE}' | '\u{FFFF}'), " ")
}

/// The start of a piece of the user's text, safe to show in a message.
pub fn excerpt(text: &str) -> String {
    let shown: String =
        text.chars().take(40).map(|c| if c.is_control() { '?' } else { c }).collect();
    format!("`{shown}{}`", if text.chars().nth(40).is_some() { "…" } else { "" })
}

/// Finds the line that a part of a text is on. It counts on from the part before, so it is quick
/// if the parts come roughly in order.
pub struct LineIndex<'t> {
    text: &'t str,
    /// An offset, and its line.
    last: Cell<(usize, usize)>,
}

impl<'t> LineIndex<'t> {
    pub fn new(text: &'t str) -> Self {
        Self { text, last: Cell::new((0, 1)) }
    }

    /// Counted from 1.
    pub fn line_at(&self, offset: usize) -> usize {
        let ((known, line), offset) = (self.last.get(), offset.min(self.text.len()));
        let between = &self.text.as_bytes()[known.min(offset)..known.max(offset)];
        let breaks = memchr::memchr_iter(b'\n', between).count();
        let line = if offset < known { line - breaks } else { line + breaks };
        self.last.set((offset, line));
        line
    }

    /// `part` is a slice of the text.
    pub fn line_of(&self, part: &str) -> usize {
        self.line_at(part.as_ptr().addr().saturating_sub(self.text.as_ptr().addr()))
    }
}
