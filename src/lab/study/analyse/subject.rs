//! The real algorithm, watched window by window.

use std::ops::ControlFlow::Continue;

use anyhow::Result;

use crate::lab::competitor::{Competitor, Entry, Job};
use crate::lab::searcher::Recorder;
use crate::lab::study::Count;
use crate::lab::task::find::{BYTES, Words};
use crate::probe::{Counts, Event, Probe};

/// An algorithm and a pattern.
pub struct Subject<'a> {
    competitor: &'a dyn Competitor,
    words: Words<u8>,
    count: Count,
    recorder: Recorder,
    /// The events and text symbols of all runs so far, as a measure of the time taken.
    pub work: usize,
}

/// What the algorithm did from one shift to the next. A run's first window is at 0.
#[derive(Clone, Copy)]
pub struct Window<'a> {
    pub start: usize,
    events: &'a [Event],
    carried: &'a [(usize, usize)],
    count: Count,
}

impl<'a> Subject<'a> {
    pub fn new(entry: &'a Entry, pattern: &[u8], count: Count) -> Result<Self> {
        let words = Words::new(Vec::new(), vec![pattern.into()]);
        Ok(Self {
            competitor: entry.on(&BYTES)?,
            words,
            count,
            recorder: Recorder::default(),
            work: 0,
        })
    }

    pub fn pattern(&self) -> &[u8] {
        &self.words.patterns[0]
    }

    pub fn run(&mut self, text: &[u8]) -> Result<impl Iterator<Item = Window<'_>>> {
        text.clone_into(&mut self.words.text);
        let Self { recorder, count, .. } = self;
        recorder.events.clear();
        recorder.carried.clear();
        recorder.left_to_keep = usize::MAX;
        recorder.window(0);
        self.competitor.observe(&self.words, Job::Positions, recorder, &mut |_| Continue(()))?;
        self.work += recorder.events.len() + text.len();

        let (mut events, mut carried) = (&recorder.events[..], &recorder.carried[..]);
        let total = events.len();
        Ok(std::iter::from_fn(move || {
            let (&Event::Window { start }, time) = (events.first()?, total - events.len() + 1)
            else {
                return None;
            };
            let moves_on =
                |event: &Event| matches!(event, Event::Window { start: next } if *next != start);
            let own =
                events.split_off(..events.iter().position(moves_on).unwrap_or(events.len()))?;
            carried = &carried[carried.iter().take_while(|value| value.0 < time).count()..];
            let values = carried.iter().take_while(|value| value.0 == time).count();
            Some(Window { start, events: own, carried: &carried[..values], count: *count })
        }))
    }
}

impl Window<'_> {
    pub fn cost(self) -> u64 {
        let mut counts = Counts::default();
        self.events.iter().for_each(|&event| counts.record(event));
        self.count.of(counts)
    }

    /// The numbers that the algorithm carried into this window. A lone 0 is the same as none.
    pub fn carried(self) -> Vec<usize> {
        match self.carried {
            [(_, 0)] => Vec::new(),
            all => all.iter().map(|&(_, value)| value).collect(),
        }
    }

    /// Each text position that it looked at, in order, with its cost before that step.
    pub fn looks(self) -> Vec<(usize, u64)> {
        let (mut counts, mut looks) = (Counts::default(), Vec::new());
        for &event in self.events {
            looks.extend(event.looked_at().map(|position| (position, self.count.of(counts))));
            counts.record(event);
        }
        looks
    }
}
