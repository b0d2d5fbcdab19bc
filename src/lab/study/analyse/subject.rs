//! The real algorithm, watched window by window.

use std::ops::ControlFlow::Continue;
use std::ops::Range;

use anyhow::{Result, ensure};

use super::Question;
use crate::lab::competitor::{Competitor, Entry, Job};
use crate::lab::results::Prepares;
use crate::lab::searcher::Recorder;
use crate::lab::task::find::{BYTES, Words};
use crate::probe::{Counts, Event, Probe};

/// Why runs can differ from each other, or from the automaton.
pub const HIDDEN_STATE: &str = "the algorithm has hidden state: it must pass what it carries between \
                                windows to `probe.carry`, and read the text only through the probe";

/// An algorithm and a pattern.
pub struct Subject<'a> {
    pub question: &'a Question,
    competitor: &'a dyn Competitor,
    words: Words<u8>,
    /// It holds the latest run.
    recorder: Recorder,
    /// The events and text symbols of all runs so far, as a measure of the time taken.
    pub work: usize,
}

/// What the algorithm did from one shift to the next. A run's first window is at 0.
#[derive(Default)]
pub struct Window {
    pub start: usize,
    pub cost: u64,
    /// The numbers of the events after the shift.
    events: Range<usize>,
}

impl<'a> Subject<'a> {
    pub fn new(entry: &'a Entry, pattern: &[u8], question: &'a Question) -> Result<Self> {
        ensure!(entry.about.counted, "it does not report its steps to the probe");
        let has_window = entry.prepares == Prepares::EachPattern;
        ensure!(has_window, "it does not move a window of one pattern along the text");
        ensure!(entry.takes(&BYTES), "it solves another task than the exact search for a word");
        let (competitor, words) = (entry.on(&BYTES)?, Words::new(Vec::new(), vec![pattern.into()]));
        Ok(Self { question, competitor, words, recorder: Recorder::default(), work: 0 })
    }

    pub fn pattern(&self) -> &[u8] {
        &self.words.patterns[0]
    }

    /// How far from its start a window may look.
    pub fn reach(&self) -> usize {
        2 * self.pattern().len() + 8
    }

    pub fn run(&mut self, text: &[u8]) -> Result<Vec<Window>> {
        text.clone_into(&mut self.words.text);
        let recorder = &mut self.recorder;
        recorder.events.clear();
        recorder.carried.clear();
        recorder.left_to_keep = usize::MAX;
        self.competitor.observe(&self.words, Job::Positions, recorder, &mut |_| Continue(()))?;
        self.work += recorder.events.len() + text.len();

        let (mut windows, mut current) = (Vec::new(), Window::default());
        for (number, &event) in self.recorder.events.iter().enumerate() {
            if let Event::Window { start } = event
                && start != current.start
            {
                windows.push(current);
                current = Window { start, cost: 0, events: number + 1..number + 1 };
            }
            current.cost += self.cost(event);
            current.events.end = number + 1;
        }
        windows.push(current);
        Ok(windows)
    }

    fn cost(&self, event: Event) -> u64 {
        let mut counts = Counts::default();
        counts.record(event);
        self.question.count.of(counts)
    }

    /// The numbers that were carried into a window of the latest run. A lone 0 is the same as none.
    pub fn carried(&self, window: &Window) -> Vec<usize> {
        let own = self.recorder.carried.iter().filter(|(time, _)| *time == window.events.start);
        let values = Vec::from_iter(own.map(|&(_, value)| value));
        if values == [0] { Vec::new() } else { values }
    }

    /// Each position that a window of the latest run looked at, with its cost before that step.
    pub fn looks(&self, window: &Window) -> Vec<(usize, u64)> {
        let (mut cost, mut looks) = (0, Vec::new());
        for &event in &self.recorder.events[window.events.clone()] {
            looks.extend(event.looked_at().map(|position| (position, cost)));
            cost += self.cost(event);
        }
        looks
    }
}
