//! A trace as one offline HTML page.

use maud::{DOCTYPE, PreEscaped, html};
use serde_json::{Value, json};

use super::Traces;
use super::steps::{Step, Trace};
use crate::probe::{Event, Note};

const SCRIPT: &str =
    concat!(include_str!("replay.js"), include_str!("pictures.js"), include_str!("page.js"));

impl Traces {
    pub fn to_html(&self) -> String {
        let Self { text, patterns, labels, drawing, .. } = self;
        let traces = Vec::from_iter(self.traces.iter().map(|trace| self.to_json(trace)));
        let data = json!({"text": text, "patterns": patterns, "labels": labels, "drawing": drawing, "traces": traces});
        let page = html! {
            (DOCTYPE)
            html lang="en" {
                head {
                    meta charset="utf-8";
                    meta name="viewport" content="width=device-width, initial-scale=1";
                    link rel="icon" href="data:,";
                    title { "Trace of " (self.title) }
                    style { (PreEscaped(include_str!("page.css"))) }
                }
                body data-traces=(data) {
                    h1 { "Searching for " code { (self.title) } }
                    @for remark in &self.remarks { p.note { (remark) } }
                    @if self.drawing.is_some() {
                        p {
                            "Each symbol is a segment's length and the turn after it, left or right. The algorithm "
                            "searches for the pattern's inside, without its first and last segments, in each direction. "
                            "Those two ends need only fit, and are tested after each match."
                        }
                    }
                    nav {
                        button #first { "Start" }
                        button #back { "Back" }
                        button #play { "Play" }
                        button #forward { "Step" }
                        button #last { "End" }
                        input #position type="range" min="0" value="0" aria-label="Step";
                        output #counter {}
                    }
                    p.help {
                        "Keys: ← and → step, space plays, Home and End jump. Marks: "
                        span.equal { "= equal" } " " span.differ { "× different" } " "
                        span.filter { "~ compared in a vector" } " " span.read { "r read for a table" } " "
                        span.match { "match" }
                    }
                    main {}
                    script { (PreEscaped(SCRIPT)) }
                }
            }
        };
        page.into_string()
    }

    /// On the page, each symbol of a comparison is a step, and a note is a fact of the step before it.
    fn to_json(&self, trace: &Trace) -> Value {
        let mut steps = vec![(json!({"kind": "start"}), Vec::new())];
        let (mut searches, offset) = (0.., self.offset);
        for step in &trace.steps {
            let shown = match *step {
                Step::Event(Event::Begin) => json!({"kind": "begin", "pattern": searches.next()}),
                Step::Event(Event::Window { start }) => {
                    json!({"kind": "window", "at": offset + start})
                }
                Step::Event(Event::Compare { pattern, text, len, last_equal }) => {
                    for i in 0..len {
                        let kind = if last_equal || i + 1 < len { "equal" } else { "differ" };
                        let pair =
                            json!({"kind": kind, "at": offset + text + i, "index": pattern + i});
                        steps.push((pair, Vec::new()));
                    }
                    continue;
                }
                Step::Event(Event::Filter { pattern, text, len }) => {
                    json!({"kind": "filter", "at": offset + text, "len": len, "index": pattern})
                }
                Step::Event(Event::Read { text, len }) => {
                    json!({"kind": "read", "at": offset + text, "len": len})
                }
                Step::Event(Event::Transition { pattern }) => {
                    json!({"kind": "transition", "index": pattern})
                }
                Step::Ends { at, len, pattern, fits, ref text } => {
                    json!({"kind": "ends", "at": at, "len": len, "pattern": pattern, "fits": fits, "text": text})
                }
                Step::Match { at, len } => json!({"kind": "match", "at": at, "len": len}),
                Step::Note(ref sentence @ Note::Text(_)) => self.fact(sentence),
                Step::Note(ref note) => {
                    let (_, facts) = steps.last_mut().expect("there is a first step");
                    facts.push(self.fact(note));
                    continue;
                }
            };
            steps.push((shown, Vec::new()));
        }
        json!({"algorithm": trace.algorithm, "steps": steps})
    }

    fn fact(&self, note: &Note) -> Value {
        match note {
            Note::Text(text) => json!({"kind": "say", "text": text}),
            Note::Value { name, value } => json!({"kind": "value", "name": name, "value": value}),
            Note::Table { name, entries, used } => {
                json!({"kind": "table", "name": name, "entries": entries, "used": used})
            }
            Note::Span { name, text } => {
                let [from, to] = [text.start, text.end].map(|at| at.saturating_add(self.offset));
                json!({"kind": "span", "name": name, "from": from, "to": to})
            }
            Note::State { state, depth, edges } => {
                json!({"kind": "state", "state": state, "depth": depth, "edges": edges})
            }
            Note::Edge { from, symbol, to } => {
                json!({"kind": "edge", "from": from, "symbol": symbol, "to": to})
            }
            Note::Link { from, to } => json!({"kind": "link", "from": from, "to": to}),
            Note::Visit { state } => json!({"kind": "visit", "state": state}),
        }
    }
}
