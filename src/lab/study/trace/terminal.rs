//! A trace as text: the pattern under the text at each window, with a mark under each symbol looked
//! at, and then what the algorithm knew along the way.

use std::collections::BTreeMap;
use std::fmt;

use super::Traces;
use super::steps::{Step, Trace};
use crate::lab::formats::one_line;
use crate::probe::{Counts, Event, Note, Probe};

impl fmt::Display for Traces {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        writeln!(f, "Marks: = equal, x different, ~ compared in a vector, r read for a table")?;
        if self.drawing.is_some() {
            write!(f, "A symbol is a segment's length and the turn after it. ")?;
            writeln!(f, "The pattern is {}.", self.title)?;
        }
        self.remarks.iter().try_for_each(|remark| writeln!(f, "{remark}"))?;
        for trace in &self.traces {
            self.write_windows(trace, f)?;
            let knowledge = self.knowledge(trace);
            if !knowledge.is_empty() {
                writeln!(f, "what it knew:")?;
            }
            knowledge.iter().try_for_each(|line| writeln!(f, "  {}", one_line(line)))?;
        }
        Ok(())
    }
}

impl Traces {
    /// The cells side by side, from the column `from` on.
    fn row(&self, from: usize, cells: &[impl AsRef<str>]) -> String {
        let labels =
            self.text.iter().chain(self.patterns.iter().flat_map(|pattern| &pattern.symbols));
        let widest = labels.map(|label| label.chars().count()).max().unwrap_or(1);
        // Labels of several characters need a space between them.
        let width = if widest > 1 { widest + 1 } else { widest };
        let cells = cells.iter().map(|cell| format!("{:width$}", cell.as_ref()));
        " ".repeat(from.min(self.text.len()) * width) + &String::from_iter(cells)
    }

    /// Marks the symbols that an event looked at. A read does not hide a comparison.
    fn mark(&self, event: Event, marks: &mut [&str]) {
        for position in event.looked_at() {
            let Some(mark) = marks.get_mut(self.offset + position) else { break };
            let is_last = position + 1 == event.looked_at().end;
            *mark = match event {
                Event::Compare { last_equal: false, .. } if is_last => "x",
                Event::Compare { .. } => "=",
                Event::Filter { .. } => "~",
                _ if *mark == " " => "r",
                _ => continue,
            };
        }
    }

    fn write_windows(&self, trace: &Trace, f: &mut fmt::Formatter) -> fmt::Result {
        writeln!(f, "\n{}\nwindow  {}", trace.algorithm, self.row(0, &self.text))?;
        let (mut patterns, mut symbols, mut previous) = (self.patterns.iter(), &[][..], None);
        let starts_a_row =
            |step: &Step| matches!(step, Step::Event(Event::Window { .. } | Event::Begin));
        for steps in trace.steps.chunk_by(|_, next| !starts_a_row(next)) {
            let (mut marks, mut counts) = (vec![" "; self.text.len()], Counts::default());
            let (mut remarks, mut sentences, mut has_marks) = (String::new(), String::new(), false);
            for step in steps {
                match *step {
                    Step::Event(Event::Begin) => {
                        let Some(pattern) = patterns.next() else { continue };
                        (symbols, previous) = (&pattern.symbols, None);
                        if let Some(name) = &pattern.name {
                            writeln!(f, "{name}:")?;
                        }
                    }
                    Step::Event(Event::Window { start }) => {
                        let at = self.offset + start;
                        writeln!(f, "{at:>6}  {}", self.row(at, symbols))?;
                        if let Some(from) = previous.replace(at) {
                            remarks += &format!("shift {}, ", at as isize - from as isize);
                        }
                    }
                    Step::Event(event) => {
                        counts.record(event);
                        self.mark(event, &mut marks);
                    }
                    Step::Match { at, .. } => remarks += &format!("match at {at}, "),
                    Step::Ends { at, ref text, .. } => {
                        sentences += &format!("        At {at}. {text}\n")
                    }
                    Step::Note(_) => {}
                }
                has_marks |=
                    !matches!(step, Step::Event(Event::Begin) | Step::Note(_) | Step::Ends { .. });
            }
            if has_marks {
                let (marks, comparisons) = (self.row(0, &marks), counts.comparisons);
                writeln!(f, "        {marks}  {remarks}{comparisons} compared")?;
            }
            f.write_str(&sentences)?;
        }
        writeln!(f, "matches: {} {:?}", trace.matches.len(), trace.matches)?;
        writeln!(f, "comparisons: {}\nreads: {}", trace.counts.comparisons, trace.counts.reads)
    }

    /// A line for each note, except that a table has one only when it has changed.
    fn knowledge(&self, trace: &Trace) -> Vec<String> {
        let (mut lines, mut tables) = (Vec::new(), BTreeMap::new());
        let (mut patterns, mut heading, mut place) = (self.patterns.iter(), None, String::new());
        for step in &trace.steps {
            match step {
                Step::Event(Event::Begin) => {
                    place.clear();
                    heading = patterns.next().and_then(|pattern| pattern.name.as_ref());
                }
                Step::Event(Event::Window { start }) => {
                    place = format!("window {}: ", self.offset + start)
                }
                Step::Event(Event::Transition { pattern }) => {
                    place = format!("pattern[{pattern}]: ")
                }
                _ => {}
            }
            let Step::Note(note) = step else { continue };
            let line = match note {
                Note::Text(text) => text.clone(),
                Note::Value { name, value } => format!("{name}: {value}"),
                Note::Table { name, entries, .. } if tables.get(name) != Some(&entries) => {
                    tables.insert(name, entries);
                    format!("{name}: {entries:?}")
                }
                Note::Span { name, text } => {
                    let [from, to] =
                        [text.start, text.end].map(|at| at.saturating_add(self.offset));
                    format!("{name}: text[{from}..{to}]")
                }
                Note::Visit { state } if !place.is_empty() => format!("to state {state}"),
                _ => continue,
            };
            if let Some(heading) = heading.take() {
                lines.push(format!("{heading}:"));
            }
            lines.push(format!("{place}{line}"));
        }
        lines.extend(self.automaton(trace));
        lines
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
        let label = |code: u64| self.labels.get(&code).cloned().unwrap_or_else(|| code.to_string());
        let mut lines = Vec::new();
        for (state, edges) in states {
            let edges = edges.into_iter().map(|(symbol, to)| format!("{} to {to}", label(symbol)));
            let mut parts = Vec::from_iter(edges);
            if let Some(link) = links.get(&state) {
                parts.push(format!("link {link}"));
            }
            lines.push(format!("state {state}: {}", parts.join(", ")));
        }
        lines
    }
}
