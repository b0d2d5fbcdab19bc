//! What an algorithm knew along the way, and why it shifted, as lines for the terminal.

use std::collections::BTreeMap;

use super::Traces;
use super::steps::{Step, Trace};
use crate::probe::{Event, Note};

impl Traces {
    /// A line for each note and each reason, except that a table has one only when it has changed.
    pub(super) fn knowledge(&self, trace: &Trace) -> Vec<String> {
        let (mut lines, mut tables) = (Vec::new(), BTreeMap::new());
        let (mut heading, mut place) = (None, String::new());
        for step in &trace.steps {
            let line = match step {
                Step::Shift(shift) if !shift.why.is_empty() => Some(self.shift_words(shift)),
                Step::Note(Note::Visit { state }) if !place.is_empty() => {
                    Some(format!("to state {state}"))
                }
                Step::Note(note @ (Note::Table { name, .. } | Note::SymbolTable { name, .. })) => {
                    let table = self.line(note);
                    table.clone().filter(|_| tables.insert(name, table.clone()) != Some(table))
                }
                Step::Note(note) => self.line(note),
                _ => None,
            };
            if let Some(line) = line {
                lines.extend(heading.take().map(|heading| format!("{heading}:")));
                lines.push(format!("{place}{line}"));
            }
            match step {
                Step::Begin(patterns) => (heading, place) = (self.sought(patterns), String::new()),
                Step::Shift(shift) => {
                    if let Some(to) = shift.to {
                        place = format!("window {}: ", self.shown(to));
                    }
                }
                Step::Event(Event::Transition { pattern }) => {
                    place = format!("pattern[{pattern}]: ")
                }
                _ => {}
            }
        }
        lines.extend(self.automaton(trace));
        lines
    }

    fn line(&self, note: &Note) -> Option<String> {
        Some(match note {
            Note::Text(text) => text.clone(),
            Note::Value { name, value } => format!("{name}: {value}"),
            Note::Table { name, entries, .. } => format!("{name}: {entries:?}"),
            Note::SymbolTable { name, entries, other, .. } => {
                let entries = entries
                    .iter()
                    .map(|&(code, number)| format!("{} {number}, ", self.label(code)));
                format!("{name}: {}other {other}", String::from_iter(entries))
            }
            Note::Span { name, text } if !text.is_empty() => {
                format!("{name}: text[{}..{}]", self.shown(text.start), self.shown(text.end))
            }
            _ => return None,
        })
    }

    /// A line for each state of the automaton that the notes have built.
    fn automaton(&self, trace: &Trace) -> Vec<String> {
        let mut states = BTreeMap::<usize, BTreeMap<u64, usize>>::new();
        let mut links = BTreeMap::new();
        for step in &trace.steps {
            let Step::Note(note) = step else { continue };
            match *note {
                Note::State { state, ref edges, .. } => {
                    states.entry(state).or_default().extend(edges.clone())
                }
                Note::Edge { from, symbol, to } => {
                    _ = states.entry(from).or_default().insert(symbol, to)
                }
                Note::Link { from, to } => _ = links.insert(from, to),
                _ => {}
            }
        }
        let mut lines = Vec::new();
        for (state, edges) in states {
            let edges =
                edges.into_iter().map(|(symbol, to)| format!("{} to {to}", self.label(symbol)));
            let mut parts = Vec::from_iter(edges);
            if let Some(link) = links.get(&state) {
                parts.push(format!("link {link}"));
            }
            lines.push(format!("state {state}: {}", parts.join(", ")));
        }
        lines
    }
}
