//! What an input costs an algorithm, per text symbol.

use anyhow::Result;
use serde::{Deserialize, Serialize};

use super::Terrain;
use crate::lab::competitor::Entry;
use crate::lab::measure::metric::operations;
use crate::lab::measure::{Outcome, Trial, clock};
use crate::lab::study::Count;
use crate::lab::task::Candidate;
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

#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Score {
    pub cost: f64,
    /// What the algorithm's declared bound allows, if its steps were counted.
    pub bound: Option<f64>,
}

/// `None` if the algorithm declines the pattern, or has no such count.
pub fn score(
    entry: &Entry,
    terrain: Terrain,
    candidate: &Candidate,
    objective: Objective,
    length: Length,
) -> Result<Option<Score>> {
    let total = |n: usize| {
        let input = terrain.example(candidate, n).input();
        match measure(Trial::new(entry, terrain.task, &*input)?, objective) {
            Err(error) if error.is::<Unsupported>() => Ok(None),
            score => score,
        }
    };
    let (m, block) = (terrain.m, candidate.block.len());
    if length == Length::Quick && objective != Objective::Time {
        // Subtracting the cost of a shorter text leaves that of whole blocks, without the search's start.
        let settled = (2 * m).next_multiple_of(block) + m;
        let added = (8 * m).next_multiple_of(2 * block);
        let both = total(settled + added)?.zip(total(settled)?);
        let cost = both.map(|(long, short)| (long.cost - short.cost) / added as f64);
        return Ok(cost.map(|cost| Score { cost, bound: None }));
    }
    let n = terrain.n(length);
    let per_symbol = |total: f64| total / n as f64;
    Ok(total(n)?.map(|own| Score { cost: per_symbol(own.cost), bound: own.bound.map(per_symbol) }))
}

fn measure(trial: Trial, objective: Objective) -> Result<Option<Score>> {
    let Objective::Count(count) = objective else {
        // Noise only ever adds time, and the hunt would chase it.
        let (repeats, first) = clock::calibrate(trial)?;
        let later = [clock::time(trial, repeats)?, clock::time(trial, repeats)?];
        let cost = later.iter().map(|pass| pass.search_ns).fold(first.search_ns, f64::min);
        return Ok(Some(Score { cost, bound: None }));
    };
    let mut outcome = Outcome::default();
    (operations::METRIC.measure)(trial, &mut outcome)?;
    let value = |column: &str| outcome.values.get(column).map(|&value| value as f64);
    Ok(value(count.unit()).map(|cost| Score { cost, bound: value("bound") }))
}
