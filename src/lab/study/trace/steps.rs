//! Turning the probe's events and notes into the steps that a trace shows.

use std::collections::HashMap;
use std::ops::ControlFlow::Continue;

use anyhow::{Result, ensure};
use serde::Serialize;

use super::Trace;
use crate::lab::competitor::{Entry, Job};
use crate::lab::searcher::Recorder;
use crate::lab::task::{Input, Task};
use crate::probe::{Event, Note};

pub const MAX_EVENTS: usize = 5000;

#[derive(Serialize)]
pub struct Step {
    #[serde(flatten)]
    pub action: Action,
    /// What the algorithm noted at this step.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub facts: Vec<Fact>,
}

/// `at` is a place in the text, and `index` one in the pattern.
#[derive(Serialize)]
#[serde(tag = "kind", rename_all = "lowercase")]
pub enum Action {
    Start,
    Begin {
        pattern: usize,
    },
    Window {
        at: usize,
    },
    Equal {
        at: usize,
        index: usize,
    },
    Differ {
        at: usize,
        index: usize,
    },
    Filter {
        at: usize,
        len: usize,
        index: usize,
    },
    Read {
        at: usize,
        len: usize,
    },
    Transition {
        index: usize,
    },
    Say {
        text: String,
    },
    /// A snake pattern's inside has matched, and its ends are tested on the `len` segments from `at`.
    Ends {
        at: usize,
        len: usize,
        pattern: usize,
        fits: bool,
        text: String,
    },
    Match {
        at: usize,
        len: usize,
    },
}

/// A [`Note`] as it is shown.
#[derive(Serialize)]
#[serde(tag = "kind", rename_all = "lowercase")]
pub enum Fact {
    Value {
        name: &'static str,
        value: String,
    },
    /// `entries` is `None` if they have not changed since the table was last shown.
    Table {
        name: &'static str,
        entries: Option<Vec<i64>>,
        used: Option<usize>,
    },
    Span {
        name: &'static str,
        from: usize,
        to: usize,
    },
    State {
        state: usize,
        depth: usize,
    },
    Edge {
        from: usize,
        symbol: u64,
        to: usize,
    },
    Link {
        from: usize,
        to: usize,
    },
    Visit {
        state: usize,
    },
}

struct Steps {
    all: Vec<Step>,
    /// Where the searched text starts in the text that is shown.
    offset: usize,
    searches: usize,
    tables: HashMap<&'static str, Vec<i64>>,
}

/// Runs the algorithm, and says whether all its steps were kept. `on_match` gives the steps that
/// follow a pattern's match at a place in the searched text.
pub fn record(
    entry: &Entry,
    task: &Task,
    words: &dyn Input,
    offset: usize,
    mut on_match: impl FnMut(usize, usize) -> Vec<Action>,
) -> Result<(Trace, bool)> {
    let competitor = entry.on(task)?;
    ensure!(
        entry.about.counted,
        "{} does not report its steps, so it cannot be traced",
        entry.name
    );
    let mut recorder = Recorder { notes: Some(Vec::new()), ..Recorder::keeping(MAX_EVENTS) };
    let (kept, mut actions) = (recorder.kept.clone(), Vec::new());
    competitor.observe(words, Job::Positions, &mut recorder, &mut |finding| {
        if let Some(found) = finding.as_match() {
            let own = on_match(found.pattern as usize, found.position);
            actions.extend(own.into_iter().map(|action| (kept.get(), action)));
        }
        Continue(())
    })?;
    let start = |(_, action): &(usize, Action)| {
        if let Action::Match { at, .. } = action { Some(*at) } else { None }
    };
    let mut matches = Vec::from_iter(actions.iter().filter_map(start));
    matches.sort_unstable();

    let mut steps = Steps { all: Vec::new(), offset, searches: 0, tables: HashMap::new() };
    steps.push(Action::Start);
    let mut actions = actions.into_iter().peekable();
    let mut notes = recorder.notes.into_iter().flatten().peekable();
    for time in 0..MAX_EVENTS.min(recorder.events.len() + 1) {
        while let Some((_, action)) = actions.next_if(|action| action.0 == time) {
            steps.push(action);
        }
        while let Some((_, note)) = notes.next_if(|note| note.0 == time) {
            steps.add_note(note);
        }
        recorder.events.get(time).into_iter().for_each(|&event| steps.add_event(event));
    }
    let (algorithm, counts) = (entry.name.clone(), recorder.counts);
    let trace = Trace {
        algorithm,
        steps: steps.all,
        comparisons: counts.comparisons,
        reads: counts.reads,
        matches,
    };
    Ok((trace, recorder.left_to_keep > 0))
}

impl Steps {
    fn push(&mut self, action: Action) {
        self.all.push(Step { action, facts: Vec::new() });
    }

    fn add_event(&mut self, event: Event) {
        let offset = self.offset;
        match event {
            Event::Begin => {
                self.push(Action::Begin { pattern: self.searches });
                self.searches += 1;
            }
            Event::Window { start } => self.push(Action::Window { at: offset + start }),
            Event::Filter { pattern, text, len } => {
                self.push(Action::Filter { at: offset + text, len, index: pattern })
            }
            Event::Read { text, len } => self.push(Action::Read { at: offset + text, len }),
            Event::Transition { pattern } => self.push(Action::Transition { index: pattern }),
            Event::Compare { pattern, text, len, last_equal } => {
                for i in 0..len {
                    let (at, index, is_equal) =
                        (offset + text + i, pattern + i, last_equal || i + 1 < len);
                    self.push(if is_equal {
                        Action::Equal { at, index }
                    } else {
                        Action::Differ { at, index }
                    });
                }
            }
        }
    }

    fn add_note(&mut self, note: Note) {
        let facts = match note {
            Note::Text(text) => return self.push(Action::Say { text }),
            Note::Value { name, value } => vec![Fact::Value { name, value }],
            Note::Table { name, entries, used } => {
                let is_new = self.tables.insert(name, entries.clone()).as_ref() != Some(&entries);
                vec![Fact::Table { name, entries: is_new.then_some(entries), used }]
            }
            Note::Span { name, text } => {
                let [from, to] = [text.start, text.end].map(|at| at.saturating_add(self.offset));
                vec![Fact::Span { name, from, to }]
            }
            Note::State { state, depth, edges } => {
                let edges =
                    edges.into_iter().map(|(symbol, to)| Fact::Edge { from: state, symbol, to });
                [Fact::State { state, depth }].into_iter().chain(edges).collect()
            }
            Note::Edge { from, symbol, to } => vec![Fact::Edge { from, symbol, to }],
            Note::Link { from, to } => vec![Fact::Link { from, to }],
            Note::Visit { state } => vec![Fact::Visit { state }],
        };
        self.all.last_mut().expect("there is a first step").facts.extend(facts);
    }
}
