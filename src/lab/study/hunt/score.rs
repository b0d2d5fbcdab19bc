//! What an input costs an algorithm, per text symbol.

use std::ops::ControlFlow::Continue;

use serde::{Deserialize, Serialize};

use super::Candidate;
use crate::lab::competitor::{Entry, Recorder, Repeats};
use crate::lab::measure::{Trial, clock};
use crate::lab::study::Count;
use crate::matcher::Unsupported;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Objective {
    Count(Count),
    Time,
}

impl Objective {
    pub fn unit(self) -> &'static str {
        match self {
            Self::Count(count) => count.unit(),
            Self::Time => "ns",
        }
    }
}

/// How long a text to score on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Length {
    Quick,
    Confirming,
    /// The text that is saved.
    Final,
}

impl Length {
    pub fn of_text(self, m: usize) -> usize {
        match self {
            Self::Quick => 8 * m,
            Self::Confirming => (64 * m).max(1 << 16),
            Self::Final => (1000 * m).max(1 << 16),
        }
    }
}

/// `None` if the algorithm declines the pattern, or has no such count.
pub fn score(
    entry: &Entry,
    candidate: &Candidate,
    measure: Objective,
    length: Length,
) -> anyhow::Result<Option<f64>> {
    let cost = |len: usize| -> anyhow::Result<Option<f64>> {
        let (task, input) = candidate.input(len);
        let trial = Trial::new(entry, task, &*input)?;
        let Objective::Count(count) = measure else {
            // Noise only ever adds time, and the hunt would chase it.
            let passes: anyhow::Result<Vec<_>> =
                (0..3).map(|_| clock::time(trial, Repeats::ONCE)).collect();
            return match passes {
                Err(error) if error.is::<Unsupported>() => Ok(None),
                passes => Ok(passes?.iter().map(|pass| pass.search_ns).reduce(f64::min)),
            };
        };
        let mut recorder = Recorder::default();
        let observed =
            trial.competitor.observe(&*input, trial.job, &mut recorder, &mut |_| Continue(()));
        Ok((observed.is_ok() && entry.about.counted).then_some(count.of(recorder.counts) as f64))
    };
    let (m, block) = (candidate.m(), candidate.block.len());
    let len = length.of_text(m).min(candidate.final_n());
    if length == Length::Quick && measure != Objective::Time {
        // Subtracting the cost of a shorter text leaves that of whole blocks, without the search's start.
        let settled = (2 * m).next_multiple_of(block) + m;
        let added = len.next_multiple_of(2 * block);
        return Ok(cost(settled + added)?
            .zip(cost(settled)?)
            .map(|(long, short)| (long - short) / added as f64));
    }
    let len = if length == Length::Quick { (4 * len).max(1 << 14) } else { len };
    Ok(cost(len)?.map(|cost| cost / len as f64))
}
