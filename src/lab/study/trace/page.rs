//! A trace as one offline HTML page.

use maud::{Markup, html};
use serde_json::json;

use super::Traces;
use crate::lab::formats::page::page;

const MODULES: [&str; 12] = [
    include_str!("page/data.js"),
    include_str!("page/dom.js"),
    include_str!("page/replay.js"),
    include_str!("page/tape.js"),
    include_str!("page/facts.js"),
    include_str!("page/automaton.js"),
    include_str!("page/geometry.js"),
    include_str!("page/figure.js"),
    include_str!("page/snake.js"),
    include_str!("page/panel.js"),
    include_str!("page/controls.js"),
    include_str!("page/main.js"),
];

impl Traces {
    pub fn to_html(&self) -> String {
        let Self { text, patterns, drawing, title, .. } = self;
        let traces = self
            .traces
            .iter()
            .map(|own| json!({"algorithm": own.algorithm, "scenes": self.scenes(own)}));
        let data = json!({"text": text, "patterns": patterns, "drawing": drawing, "traces": Vec::from_iter(traces)});
        let body = html! {
            h1 { "Searching for " code { (title) } }
            @for remark in &self.remarks { p.note { (remark) } }
            (self.legend())
            nav aria-label="Steps" {
                button #first { "Start" }
                button #back { "Back" }
                button #play { "Play" }
                button #forward { "Step" }
                button #last { "End" }
                input #position type="range" min="0" value="0" aria-label="Step";
                output #counter {}
            }
            main data-traces=(data) {}
        };
        page(&format!("Trace of {title}"), include_str!("page/style.css"), &MODULES, body)
    }

    fn legend(&self) -> Markup {
        html! {
            @if self.drawing.is_some() {
                p {
                    "A symbol is a segment's length and the turn after it: " code { "2L" } " is 2 long, then left. "
                    "The algorithm searches for the pattern's " em { "inside" } ", all but its two ends, forwards "
                    "and backwards. The inside must be equal. An end may stop partway along a segment, so there "
                    "the snake needs " em { "at least" } " (≥) its length."
                }
                ul.legend aria-label="In the drawings" {
                    @for (look, meaning) in [
                        ("start", "start"),
                        ("window", "window"),
                        ("equal", "equal"),
                        ("different", "different"),
                        ("end fits", "an end that fits"),
                        ("end fails", "an end that fails"),
                        ("found", "match"),
                    ] {
                        li { svg.shape width="30" height="14" { path class=(look) d=(sample(look)) {} } (meaning) }
                    }
                }
            }
            @if self.is_beyond_ascii() {
                p { "The search compares bytes. A character lies over its bytes, which are in hexadecimal." }
            }
            ul.legend aria-label="On the tape" {
                li { span.equal { "=" } "equal" }
                li { span.different { "×" } "different" }
                li { span.filter { "~" } "compared in a vector" }
                li { span.read { "r" } "read" }
                li { span.match {} "match" }
                li { span.now {} "this step" }
                li { span.was {} "before the shift" }
                li { "Keys: ← and → step, space plays, Home and End jump." }
            }
        }
    }
}

/// The path that shows a look in the legend.
fn sample(look: &str) -> &'static str {
    if look == "start" { "M15 7h0" } else { "M2 7h26" }
}
