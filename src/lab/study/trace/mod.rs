//! A search step by step, from the probe's events and notes.

mod page;
mod snake;
mod steps;
mod terminal;

use std::collections::BTreeMap;

use anyhow::Result;

use self::steps::{MAX_EVENTS, Step, Trace};
use crate::lab::competitor::Entry;
use crate::lab::task::find::{BYTES, Words};
use crate::snake::Point;

const MAX_TEXT: usize = 200;
const MAX_PATTERN: usize = 80;

/// Several algorithms on one input. Each symbol is given as the label that is shown for it.
#[derive(Default)]
pub struct Traces {
    /// The pattern as the user knows it.
    title: String,
    text: Vec<String>,
    /// The words that the algorithms search for.
    patterns: Vec<Pattern>,
    /// Each symbol's label, by its code.
    labels: BTreeMap<u64, String>,
    /// The points of the snake and of the pattern. Segment i is the text's symbol i.
    drawing: Option<[Vec<Point>; 2]>,
    remarks: Vec<String>,
    /// Where the text that is searched starts in the one that is shown.
    offset: usize,
    traces: Vec<Trace>,
}

#[derive(serde::Serialize)]
struct Pattern {
    /// What tells it from the others, if there can be several.
    name: Option<String>,
    symbols: Vec<String>,
}

impl Traces {
    pub fn of_words(entries: &[Entry], pattern: &[u8], text: &[u8]) -> Result<Self> {
        let mut all = Self::default();
        let pattern = &pattern[..all.kept("pattern", pattern.len(), MAX_PATTERN, "bytes")];
        let text = &text[..all.kept("text", text.len(), MAX_TEXT, "bytes")];
        let label =
            |&byte: &u8| if matches!(byte, b' '..=b'~') { byte as char } else { '·' }.to_string();
        all.title = pattern.iter().map(label).collect();
        all.text = text.iter().map(label).collect();
        all.patterns = vec![Pattern { name: None, symbols: pattern.iter().map(label).collect() }];
        all.labels = text.iter().chain(pattern).map(|byte| ((*byte).into(), label(byte))).collect();
        let words = Words::new(text.into(), vec![pattern.into()]);
        for entry in entries {
            steps::ensure_traceable(entry, &BYTES)?;
            let on_match = &mut |_, at| vec![Step::Match { at, len: pattern.len() }];
            all.add(steps::record(entry, &BYTES, &words, on_match)?);
        }
        Ok(all)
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
            self.remarks.push(format!("Note: {name} is cut after {MAX_EVENTS} events; its totals are for the whole search."));
        }
        self.traces.push(trace);
    }
}
