//! What the readers make of a file: its figures, and notes on whatever they did not use.

use std::sync::Arc;

use anyhow::{Result, ensure};
use serde::{Deserialize, Serialize};

use super::decimal::Decimal;
use crate::lab::formats::excerpt;

const MAX_POINTS: usize = 100_000_000;
const MAX_FIGURES: usize = 10_000_000;
/// Of the lines that are passed over, this many are quoted, and this many have their numbers given.
const QUOTED: usize = 5;
const LISTED: usize = 100;

/// A point, and the line that it was read from.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub struct Vertex {
    pub x: Decimal,
    pub y: Decimal,
    pub line: usize,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    Path,
    /// It is closed even if its last point is not its first.
    Ring,
    /// Each vertex is a step from the one before.
    Steps,
    /// Separate points, or a curve. Neither can be a shape.
    Points,
    Arc,
}

/// A shape as its file has it.
pub struct Figure {
    /// Empty if it has none.
    pub name: Arc<str>,
    /// Where it starts.
    pub line: usize,
    pub kind: Kind,
    /// Integers of variable length take a vertex from 80 bytes to about 12.
    packed: Vec<u8>,
}

impl Figure {
    pub fn vertices(&self) -> impl Iterator<Item = Vertex> {
        let mut rest = &self.packed[..];
        std::iter::from_fn(move || {
            let vertex;
            (vertex, rest) = postcard::take_from_bytes(rest).ok()?;
            Some(vertex)
        })
    }
}

#[derive(Default)]
pub struct Drawing {
    pub figures: Vec<Figure>,
    notes: Vec<String>,
    points: usize,
    passed_over: usize,
    unquoted_lines: Vec<usize>,
    emptied_lines: Vec<usize>,
}

impl Drawing {
    /// Adds a figure with no points yet, and returns its index.
    pub(super) fn begin(&mut self, name: &str, line: usize, kind: Kind) -> Result<usize> {
        let count = self.figures.len();
        ensure!(count < MAX_FIGURES, "line {line}: it is over the limit of {MAX_FIGURES} shapes");
        // The parts of one geometry share its name, which may be long.
        let last = self.figures.last().map(|last| &last.name).filter(|last| ***last == *name);
        let name = last.cloned().unwrap_or_else(|| name.into());
        self.figures.push(Figure { name, line, kind, packed: Vec::new() });
        Ok(count)
    }

    pub(super) fn push(&mut self, figure: usize, vertex: Vertex) -> Result<()> {
        self.points += 1;
        ensure!(
            self.points <= MAX_POINTS,
            "line {}: it is over the limit of {MAX_POINTS} points",
            vertex.line
        );
        let packed = &mut self.figures[figure].packed;
        *packed = postcard::to_extend(&vertex, std::mem::take(packed))?;
        Ok(())
    }

    /// Notes a comment that is taken out of the text.
    pub(super) fn empty(&mut self, line: usize, text: &str) {
        self.emptied_lines.push(line);
        self.pass_over(line, text);
    }

    /// Whether a blank line of the text is a comment in the file.
    pub(super) fn is_emptied(&self, line: usize) -> bool {
        self.emptied_lines.binary_search(&line).is_ok()
    }

    /// Notes a line that adds nothing to any shape, such as a title or a comment.
    pub(super) fn pass_over(&mut self, line: usize, text: &str) {
        if text.trim().is_empty() {
            return;
        }
        self.passed_over += 1;
        if self.passed_over <= QUOTED {
            self.notes.push(format!("line {line}: {} is passed over", excerpt(text.trim())));
        } else if self.passed_over <= LISTED {
            self.unquoted_lines.push(line);
        }
    }

    pub(super) fn finish(mut self) -> Result<Self> {
        // A compound curve may have only empty parts.
        self.figures.retain(|figure| !figure.packed.is_empty());
        ensure!(!self.figures.is_empty(), "it holds no shape");
        if !self.unquoted_lines.is_empty() {
            let lines = Vec::from_iter(self.unquoted_lines.iter().map(usize::to_string)).join(", ");
            let note = format!("{} lines are passed over, among them {lines}", self.passed_over);
            self.notes.push(note);
        }
        Ok(self)
    }

    /// What the reader left out, for the user to see.
    pub fn notes(&self) -> &[String] {
        &self.notes
    }
}
