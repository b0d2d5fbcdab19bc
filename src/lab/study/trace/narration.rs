//! The page's steps, each with its words. The page's `data.js` has their types.

use std::collections::BTreeMap;
use std::ops::Range;

use serde::Serialize;
use serde_json::{Value, json};

use super::Traces;
use super::steps::{Found, Shift, Step, Trace};
use crate::probe::{Event, Note};

/// What happens, the words for it, and what the algorithm knows once it has.
#[derive(Serialize)]
pub struct Scene {
    action: Value,
    words: String,
    facts: Vec<Value>,
}

struct Narrator<'a> {
    all: &'a Traces,
    scenes: Vec<Scene>,
    /// The patterns that are searched for.
    sought: Range<usize>,
    /// The automaton's transitions, by their state and symbol.
    edges: BTreeMap<(usize, u64), usize>,
}

impl Traces {
    pub(super) fn scenes(&self, trace: &Trace) -> Vec<Scene> {
        let mut narrator =
            Narrator { all: self, scenes: Vec::new(), sought: 0..0, edges: BTreeMap::new() };
        narrator.add(json!({"kind": "say"}), "Ready.".into());
        trace.steps.iter().for_each(|step| narrator.tell(step));
        let Trace { counts, matches, is_cut, .. } = trace;
        let words = match is_cut {
            true => {
                "The trace is cut here. The totals and the marked matches are those of the whole search."
            }
            false => "Done.",
        };
        let totals = json!({"kind": "done", "comparisons": counts.comparisons, "reads": counts.reads, "matches": matches});
        narrator.add(totals, words.into());
        narrator.scenes
    }

    /// The reason for a shift, and then the shift.
    pub(super) fn shift_words(&self, Shift { from, to, why }: &Shift) -> String {
        let movement = to.map(|to| {
            let at = self.shown(to);
            match *from {
                None => format!("Window at {at}."),
                Some(from) if from < to => format!("Shift by {}, to {at}.", to - from),
                Some(from) if from > to => format!("Shift back by {}, to {at}.", from - to),
                Some(_) => format!("The window stays at {at}."),
            }
        });
        Vec::from_iter(why.iter().cloned().chain(movement)).join(" ")
    }
}

impl Narrator<'_> {
    fn add(&mut self, action: Value, words: String) {
        self.scenes.push(Scene { action, words, facts: Vec::new() });
    }

    fn tell(&mut self, step: &Step) {
        let all = self.all;
        match step {
            Step::Begin(patterns) => {
                self.sought = patterns.clone();
                let words = match all.sought(patterns) {
                    Some(sought) => format!("The search begins for {sought}."),
                    None => "The search begins.".into(),
                };
                self.add(
                    json!({"kind": "begin", "patterns": Vec::from_iter(patterns.clone())}),
                    words,
                );
            }
            Step::Shift(shift) => {
                let action = match shift.to {
                    Some(to) => json!({"kind": "window", "at": all.shown(to)}),
                    None => json!({"kind": "say"}),
                };
                self.add(action, all.shift_words(shift));
            }
            Step::Event(event) => self.look(*event),
            Step::Note(Note::Text(text) | Note::Why(text)) => {
                self.add(json!({"kind": "say"}), text.clone())
            }
            Step::Note(note) => self.learn(note),
            Step::Ends(test) => {
                let action =
                    json!({"kind": "ends", "at": test.at, "way": test.way, "fits": test.fits});
                self.add(action, test.words.clone());
            }
            Step::Match(found) => {
                self.add(json!({"kind": "match", "found": found}), self.match_words(found))
            }
        }
    }

    fn look(&mut self, event: Event) {
        let looked_at = event.looked_at();
        let (at, len) = (self.all.shown(looked_at.start), looked_at.len());
        let place = self.in_text(at, len);
        match event {
            // Each symbol of a comparison is a step of its own.
            Event::Compare { pattern, last_equal, .. } => {
                for i in 0..len.min(self.all.text.symbols.len()) {
                    let (at, index) = (at.saturating_add(i), pattern.saturating_add(i));
                    let kind = if last_equal || i + 1 < len { "equal" } else { "different" };
                    let words = format!(
                        "Compare {} with {}: {kind}.",
                        self.in_pattern(index),
                        self.in_text(at, 1)
                    );
                    self.add(json!({"kind": kind, "at": at, "len": 1, "index": index}), words);
                }
            }
            Event::Filter { pattern, .. } => {
                let words =
                    format!("Compare {} with {place}, all at once.", self.in_pattern(pattern));
                self.add(json!({"kind": "filter", "at": at, "len": len, "index": pattern}), words);
            }
            Event::Read { .. } => {
                self.add(json!({"kind": "read", "at": at, "len": len}), format!("Read {place}."))
            }
            Event::Transition { pattern } => {
                let words = format!("Look up {} in the index.", self.in_pattern(pattern));
                self.add(json!({"kind": "transition", "index": pattern}), words);
            }
            Event::Begin | Event::Window { .. } => {}
        }
    }

    /// Adds a note to the last step.
    fn learn(&mut self, note: &Note) {
        let sentence = self.automaton_words(note);
        let Some(scene) = self.scenes.last_mut() else { return };
        scene.facts.extend(fact(self.all, note));
        match note {
            Note::Visit { state } if scene.action["kind"] == "transition" => {
                scene.words += &format!(" It leads to state {state}.")
            }
            _ => scene.words.extend(sentence),
        }
    }

    /// Keeps track of the transitions, and says what a note does to one.
    fn automaton_words(&mut self, note: &Note) -> Option<String> {
        if let Note::State { state, edges, .. } = note {
            self.edges.extend(edges.iter().map(|&(symbol, to)| ((*state, symbol), to)));
        }
        let &Note::Edge { from, symbol, to } = note else { return None };
        let change = match self.edges.insert((from, symbol), to) {
            None => "gets a",
            Some(old) if old == to => "already has a",
            Some(_) => "redirects its",
        };
        Some(format!(
            " State {from} {change} transition by {} to state {to}.",
            self.all.label(symbol)
        ))
    }

    fn match_words(&self, Found { at, way, .. }: &Found) -> String {
        let Some((drawing, way)) = self.all.drawing.as_ref().zip(*way) else {
            return format!("Match at {at}.");
        };
        let way = &drawing.ways[way];
        let because = if way.is_closed() {
            "the whole outline is equal"
        } else if self.all.patterns.is_empty() {
            "both ends fit at this corner"
        } else {
            "the inside is equal, and both ends fit"
        };
        format!("Match at {at}, {}: {because}.", way.name)
    }

    fn in_text(&self, at: usize, len: usize) -> String {
        let noun = if self.all.drawing.is_some() { "snake" } else { "text" };
        match self.all.text.name(at).filter(|_| len == 1) {
            Some(symbol) => format!("{noun}[{at}] ({symbol})"),
            None => format!("{noun}[{at}..{}]", at.saturating_add(len)),
        }
    }

    fn in_pattern(&self, index: usize) -> String {
        let noun = if self.all.drawing.is_some() { "inside" } else { "pattern" };
        let symbol = match self.all.patterns.get(self.sought.clone()) {
            Some([only]) => only.spelling.name(index),
            _ => None,
        };
        format!(
            "{noun}[{index}]{}",
            symbol.map(|symbol| format!(" ({symbol})")).unwrap_or_default()
        )
    }
}

/// What a note adds to the picture.
fn fact(all: &Traces, note: &Note) -> Option<Value> {
    Some(match note {
        Note::Text(_) | Note::Why(_) => return None,
        Note::Value { name, value } => json!({"kind": "value", "name": name, "value": value}),
        Note::Table { name, entries, used } => {
            json!({"kind": "table", "name": name, "keys": null, "entries": entries, "used": used})
        }
        Note::SymbolTable { name, entries, other, used } => {
            let keys = entries.iter().map(|&(code, _)| all.label(code)).chain(["other".into()]);
            let place =
                |used| entries.iter().position(|&(code, _)| code == used).unwrap_or(entries.len());
            let numbers = Vec::from_iter(entries.iter().map(|(_, number)| number).chain([other]));
            json!({"kind": "table", "name": name, "keys": Vec::from_iter(keys), "entries": numbers, "used": used.map(place)})
        }
        Note::Span { name, text } => {
            json!({"kind": "span", "name": name, "at": all.shown(text.start), "len": text.len()})
        }
        Note::State { state, depth, edges } => {
            let edges = Vec::from_iter(edges.iter().map(|&(symbol, to)| (all.label(symbol), to)));
            json!({"kind": "state", "state": state, "depth": depth, "edges": edges})
        }
        Note::Edge { from, symbol, to } => {
            json!({"kind": "edge", "from": from, "label": all.label(*symbol), "to": to})
        }
        Note::Link { from, to } => json!({"kind": "link", "from": from, "to": to}),
        Note::Visit { state } => json!({"kind": "visit", "state": state}),
    })
}
