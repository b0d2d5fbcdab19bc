//! Recording a search: the probe's events and notes, and the matches, in the order in which they came.

use std::ops::ControlFlow::Continue;
use std::ops::Range;

use anyhow::{Result, bail, ensure};

use super::ends::EndTest;
use crate::lab::competitor::{Entry, Job};
use crate::lab::searcher::Recorder;
use crate::lab::sorting::sort_by_key;
use crate::lab::task::{Input, Task};
use crate::probe::{Counts, Event, Note};

/// How many events are shown.
pub const MAX_EVENTS: usize = 5000;
/// More are recorded, as only the whole search tells whether it takes its patterns in turn or at once.
const MAX_RECORDED: usize = 20 * MAX_EVENTS;

/// The positions of an event, a note or a shift are in the text that is searched, and the others in the one
/// that is shown.
pub enum Step {
    /// The search for the patterns with these numbers begins.
    Begin(Range<usize>),
    Shift(Shift),
    /// A look at the text or at an index.
    Event(Event),
    Note(Note),
    Ends(EndTest),
    Match(Found),
}

/// A move of the window, and the reason that the algorithm gave, if it gave one.
pub struct Shift {
    pub from: Option<usize>,
    /// `None` if no window followed the reason.
    pub to: Option<usize>,
    pub why: Vec<String>,
}

#[derive(Clone, Copy, serde::Serialize)]
pub struct Found {
    pub at: usize,
    pub len: usize,
    /// On a snake, the number of the direction in which the pattern lies.
    pub way: Option<usize>,
}

pub struct Trace {
    pub algorithm: String,
    pub steps: Vec<Step>,
    /// Whether the steps end before the search does. The totals below are for all of it.
    pub is_cut: bool,
    pub counts: Counts,
    pub matches: Vec<Found>,
}

/// Fails, with the cause, unless the algorithm's steps on this task can be shown.
pub fn ensure_traceable(entry: &Entry, task: &Task) -> Result<()> {
    let name = &entry.name;
    if let Some(errors) = entry.errors() {
        bail!("{name} allows {}, and only an exact search can be traced", errors.name());
    }
    entry.on(task)?;
    let takes_words = entry.searchers.is_some();
    ensure!(takes_words, "{name} does not search the turn encoding, so it cannot be traced");
    ensure!(entry.about.counted, "{name} does not report its steps, so it cannot be traced");
    Ok(())
}

/// `on_match` gives the steps that follow a pattern's match at a place in the searched text.
pub fn record(
    entry: &Entry,
    task: &Task,
    words: &dyn Input,
    on_match: &mut dyn FnMut(usize, usize) -> Vec<Step>,
) -> Result<Trace> {
    let mut recorder = Recorder { notes: Some(Vec::new()), ..Recorder::keeping(MAX_RECORDED) };
    // Each match's steps, paired with the number of events and notes before them.
    let (now, mut timed) = (recorder.kept.clone(), Vec::new());
    entry.on(task)?.observe(words, Job::Positions, &mut recorder, &mut |finding| {
        if let Some(found) = finding.as_match() {
            let steps = on_match(found.pattern as usize, found.position);
            timed.extend(steps.into_iter().map(|step| (now.get(), step)));
        }
        Continue(())
    })?;

    let searches = recorder.events.iter().filter(|&&event| event == Event::Begin).count();
    let notes =
        recorder.notes.unwrap_or_default().into_iter().map(|(at, own)| (at, Step::Note(own)));
    let events = recorder.events.into_iter().map(Step::Event).enumerate();
    let noted = in_order(notes.chain(events));
    let mut steps = in_order(timed.into_iter().chain(noted.into_iter().enumerate()));

    let matches = matches(&steps);
    let cut = (0..steps.len()).filter(|&i| matches!(steps[i], Step::Event(_))).nth(MAX_EVENTS);
    steps.truncate(cut.unwrap_or(steps.len()));
    number_searches(&mut steps, searches, words.pattern_count());
    Ok(Trace {
        algorithm: entry.name.clone(),
        steps: with_shifts(steps, cut.is_some()),
        is_cut: cut.is_some(),
        counts: recorder.counts,
        matches,
    })
}

/// Sorts steps by their times. Those of one time keep their order.
fn in_order(timed: impl Iterator<Item = (usize, Step)>) -> Vec<Step> {
    let mut timed = Vec::from_iter(timed);
    sort_by_key(&mut timed, |&(time, _)| time);
    timed.into_iter().map(|(_, step)| step).collect()
}

/// Tells each search its patterns: one each or, if the searches are fewer, all.
fn number_searches(steps: &mut [Step], searches: usize, patterns: usize) {
    let begins = steps.iter_mut().filter(|step| matches!(step, Step::Event(Event::Begin)));
    for (number, step) in begins.enumerate() {
        *step = Step::Begin(if searches == patterns { number..number + 1 } else { 0..patterns });
    }
}

/// Makes one step of each window and the reasons just before it.
fn with_shifts(steps: Vec<Step>, is_cut: bool) -> Vec<Step> {
    let (mut joined, mut from) = (Vec::new(), None);
    for step in steps {
        match (step, open_shift(&mut joined)) {
            (Step::Note(Note::Why(why)), Some(shift)) => shift.why.push(why),
            (Step::Note(Note::Why(why)), None) => {
                joined.push(Step::Shift(Shift { from, to: None, why: vec![why] }))
            }
            (Step::Event(Event::Window { start }), open) => {
                let to = Some(start);
                match open {
                    Some(shift) => shift.to = to,
                    None if to == from => {}
                    None => joined.push(Step::Shift(Shift { from, to, why: Vec::new() })),
                }
                from = to;
            }
            (begin @ Step::Begin(_), _) => {
                end_search(&mut joined);
                joined.push(begin);
                from = None;
            }
            (step, _) => joined.push(step),
        }
    }
    if !is_cut {
        end_search(&mut joined);
    }
    joined
}

/// The last step but for what the algorithm keeps, if it is a reason that still waits for its window.
fn open_shift(steps: &mut [Step]) -> Option<&mut Shift> {
    let is_kept = |step: &Step| matches!(step, Step::Note(note) if !matches!(note, Note::Text(_)));
    match steps.iter_mut().rfind(|step| !is_kept(step))? {
        Step::Shift(shift) if shift.to.is_none() => Some(shift),
        _ => None,
    }
}

fn end_search(steps: &mut [Step]) {
    if let Some(shift) = open_shift(steps) {
        shift.why.push("No window is left.".into());
    }
}

pub fn matches(steps: &[Step]) -> Vec<Found> {
    let found = |step: &Step| if let Step::Match(found) = step { Some(*found) } else { None };
    let mut matches = Vec::from_iter(steps.iter().filter_map(found));
    sort_by_key(&mut matches, |found| found.at);
    matches
}
