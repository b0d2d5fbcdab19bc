//! A search step by step, from the probe's events and notes.

mod ends;
mod knowledge;
mod narration;
mod page;
mod snake;
mod spelling;
mod steps;
mod terminal;

use std::collections::BTreeMap;
use std::ops::Range;

use anyhow::Result;

use self::snake::Drawing;
use self::spelling::Spelling;
use self::steps::{Found, MAX_EVENTS, Step, Trace};
use crate::lab::competitor::Entry;
use crate::lab::task::find::{BYTES, Words};

const MAX_TEXT: usize = 200;
const MAX_PATTERN: usize = 80;

/// Several algorithms on one input.
#[derive(Default)]
pub struct Traces {
    /// The pattern as the user knows it.
    title: String,
    text: Spelling,
    /// The words that the algorithms search for.
    patterns: Vec<Pattern>,
    /// Each symbol's label, by its code.
    labels: BTreeMap<u64, String>,
    drawing: Option<Drawing>,
    remarks: Vec<String>,
    /// Where the text that is searched starts in the one that is shown.
    offset: usize,
    traces: Vec<Trace>,
}

#[derive(serde::Serialize)]
struct Pattern {
    /// What tells it from the others, if there can be several.
    name: Option<String>,
    spelling: Spelling,
}

impl Traces {
    pub fn of_words(entries: &[Entry], pattern: &[u8], text: &[u8]) -> Result<Self> {
        let mut all = Self::default();
        let pattern = all.kept_bytes("pattern", pattern, MAX_PATTERN);
        let text = all.kept_bytes("text", text, MAX_TEXT);
        let spelling = Spelling::of_bytes(pattern);
        all.title = spelling.to_string();
        all.text = Spelling::of_bytes(text);
        all.patterns = vec![Pattern { name: None, spelling }];
        all.labels =
            text.iter().chain(pattern).map(|&byte| (byte.into(), spelling::label(byte))).collect();
        let words = Words::new(text.into(), vec![pattern.into()]);
        for entry in entries {
            steps::ensure_traceable(entry, &BYTES)?;
            let on_match =
                &mut |_, at| vec![Step::Match(Found { at, len: pattern.len(), way: None })];
            all.add(steps::record(entry, &BYTES, &words, on_match)?);
        }
        Ok(all)
    }

    fn kept_bytes<'b>(&mut self, name: &str, bytes: &'b [u8], most: usize) -> &'b [u8] {
        let most = spelling::boundary(bytes, most);
        &bytes[..self.kept(name, bytes.len(), most, "bytes")]
    }

    /// How much of a word or a shape is kept, with a remark if that is not all.
    fn kept(&mut self, name: &str, len: usize, most: usize, unit: &str) -> usize {
        if len > most {
            self.remarks
                .push(format!("Note: the {name} is cut to the first {most} of its {len} {unit}."));
        }
        len.min(most)
    }

    fn add(&mut self, trace: Trace) {
        if trace.is_cut {
            let name = &trace.algorithm;
            self.remarks.push(format!("Note: {name} is cut after {MAX_EVENTS} events; its final totals are for the whole search."));
        }
        self.traces.push(trace);
    }

    /// Where a position of the searched text is shown. An algorithm of the user's may name any.
    fn shown(&self, position: usize) -> usize {
        position.saturating_add(self.offset)
    }

    fn label(&self, code: u64) -> String {
        self.labels.get(&code).cloned().unwrap_or_else(|| code.to_string())
    }

    /// What a search for these patterns is after, unless that goes without saying.
    fn sought(&self, patterns: &Range<usize>) -> Option<&str> {
        match self.patterns.get(patterns.clone())? {
            [one] => one.name.as_deref(),
            _ => Some("the pattern's inside, forwards and backwards at once"),
        }
    }

    /// Whether the words are bytes, and not all of them ASCII.
    fn is_beyond_ascii(&self) -> bool {
        self.drawing.is_none() && self.labels.keys().any(|&code| code > 0x7F)
    }
}
