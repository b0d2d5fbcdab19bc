//! Searching for the input that costs an algorithm most, by simulated annealing with restarts.
//! All that is known of the algorithm is the score of each input.

mod candidate;
mod score;

use std::time::{Duration, Instant};

use anyhow::Context;

pub use self::candidate::Candidate;
use self::score::Length;
pub use self::score::Objective;
use super::check::{CheckError, check_snakes, check_words};
use super::{Count, batch};
use crate::lab::competitor::Entry;
use crate::lab::family::{Random, WORST_CASES};
use crate::lab::measure::Outcome;
use crate::lab::measure::worker::Worker;
use crate::lab::registry::Registry;
use crate::lab::task::{Task, snake};
use crate::matcher::Unsupported;

/// The longest pattern. A quadratic algorithm takes seconds on the final text of this one.
pub const MAX_M: usize = 1024;
/// The number of annealing walks. They advance together, so one message to the worker carries them all.
const WALKS: usize = 16;
/// The moves of a walk before it starts again.
const COOLING_STEPS: u64 = 300;
/// The temperature at the start and at the end of a walk. A move that loses this share of the score is
/// accepted with probability 1/e.
const TEMPERATURES: (f64, f64) = (0.08, 0.004);

pub struct Settings {
    pub task: &'static Task,
    pub m: usize,
    pub errors: usize,
    pub letters: u8,
    pub seed: u64,
    pub measure: Option<Objective>,
    pub limit: Limit,
}

impl Settings {
    fn is_snake(&self) -> bool {
        self.task.name == snake::TASK.name
    }
}

#[derive(Clone, Copy)]
pub enum Limit {
    Time(Duration),
    Steps(u64),
}

pub struct Worst {
    pub input: Candidate,
    pub measure: Objective,
    pub steps: u64,
    /// The score on the final text, or the crash or timeout that the input caused.
    pub score: Result<f64, Outcome>,
    pub best_family: Option<(&'static str, f64)>,
    /// A wrong answer or a broken bound on the final text.
    pub fault: Option<CheckError>,
}

/// Stops the hunt: nothing is worse than a crash or a hang.
#[derive(Debug, thiserror::Error)]
#[error("{1}")]
struct Fatal(Candidate, Outcome);

struct Walk {
    at: Candidate,
    score: f64,
    record: f64,
}

struct Hunter<'a> {
    entry: &'a Entry,
    worker: Worker,
    settings: &'a Settings,
    measure: Objective,
    steps: u64,
}

pub const SERVICE: &str = "hunt";

pub fn serve(registry: &Registry) -> ! {
    batch::serve(registry, |entry, (candidate, measure, length)| {
        score::score(entry, candidate, *measure, *length)
    })
}

/// `progress` is called with the number of steps so far and the best score.
pub fn hunt(
    entry: &Entry,
    settings: &Settings,
    progress: impl FnMut(u64, f64),
) -> anyhow::Result<Worst> {
    entry.on(settings.task)?;
    let mut hunter = Hunter {
        entry,
        worker: Worker::new(SERVICE, entry, None),
        settings,
        measure: Objective::Time,
        steps: 0,
    };
    let found = hunter.choose_measure().and_then(|()| hunter.anneal(progress)).and_then(|worst| {
        let score = hunter
            .score_one(&worst, Length::Final)?
            .context("the algorithm declines its worst input")?;
        Ok((worst, Ok(score), hunter.best_family()?))
    });
    let (worst, score, best_family) = match found.map_err(anyhow::Error::downcast) {
        Ok(found) => found,
        Err(Ok(Fatal(input, failure))) => (input, Err(failure), None),
        Err(Err(error)) => return Err(error),
    };
    let fault = match score {
        Ok(_) if worst.is_snake() => check_snakes(entry, &worst.shapes(worst.final_n()))?,
        Ok(_) => check_words(
            entry,
            (worst.task, worst.errors),
            &worst.pattern,
            &worst.text(worst.final_n()),
        )?,
        Err(_) => None,
    };
    Ok(Worst {
        input: worst,
        measure: hunter.measure,
        steps: hunter.steps,
        score,
        best_family,
        fault,
    })
}

impl Hunter<'_> {
    fn score(
        &mut self,
        candidates: &[Candidate],
        length: Length,
    ) -> anyhow::Result<Vec<Option<f64>>> {
        let m = self.settings.m as u64;
        let time_limit = Duration::from_secs(3)
            + Duration::from_micros(m * m * if length == Length::Final { 100 } else { 20 });
        let inputs: Vec<_> =
            candidates.iter().map(|candidate| (candidate, self.measure, length)).collect();
        match (batch::apply(&mut self.worker, self.entry, &inputs, time_limit, None)?, candidates) {
            (Ok(scores), _) => Ok(scores),
            (Err(failure), [culprit]) => Err(Fatal(culprit.clone(), failure).into()),
            (Err(_), _) => {
                candidates.iter().map(|candidate| self.score_one(candidate, length)).collect()
            }
        }
    }

    fn score_one(&mut self, candidate: &Candidate, length: Length) -> anyhow::Result<Option<f64>> {
        Ok(self.score(std::slice::from_ref(candidate), length)?.pop().flatten())
    }

    /// The measure that was asked for, or else the first of these that gives a score above 0: the count
    /// that the algorithm's bound limits, comparisons, reads, and time.
    fn choose_measure(&mut self) -> anyhow::Result<()> {
        let entry = self.entry;
        let declared = entry
            .about
            .bound
            .map(|bound| if bound.on_reads { Count::Reads } else { Count::Comparisons });
        let choices = match self.settings.measure {
            Some(measure) => vec![measure],
            None => declared
                .into_iter()
                .chain([Count::Comparisons, Count::Reads])
                .map(Objective::Count)
                .chain([Objective::Time])
                .collect(),
        };
        let inputs = self.first_inputs();
        for measure in choices {
            self.measure = measure;
            if self.score(&inputs, Length::Quick)?.into_iter().flatten().any(|score| score > 0.0) {
                return Ok(());
            }
        }
        if self.measure == Objective::Time {
            return Err(Unsupported::new(format!(
                "{} declines patterns of {} symbols",
                entry.name, self.settings.m
            ))
            .into());
        }
        anyhow::bail!(
            "{} reports no {}, or declines these patterns; try --by time",
            entry.name,
            self.measure.unit()
        )
    }

    fn anneal(&mut self, mut progress: impl FnMut(u64, f64)) -> anyhow::Result<Candidate> {
        let (settings, started) = (self.settings, Instant::now());
        let random = &mut Random::new(settings.seed, "hunt");
        let (mut best, mut best_score) = (Candidate::random(settings, random), 0.0);
        let mut walks: Vec<Walk> = Vec::new();
        let length = self.choose_length()?;
        loop {
            let age = self.steps % COOLING_STEPS;
            if age == 0 {
                // A few walks refine the best so far, and the others look elsewhere.
                let start = |index: usize| {
                    if index < WALKS / 4 {
                        best.clone()
                    } else {
                        Candidate::random(settings, random)
                    }
                };
                walks =
                    (0..WALKS).map(start).map(|at| Walk { at, score: 0.0, record: 0.0 }).collect();
            }
            let (hot, cold) = TEMPERATURES;
            let temperature = hot + (cold - hot) * age as f64 / COOLING_STEPS as f64;
            let moves: Vec<Candidate> =
                walks.iter().map(|walk| walk.at.neighbour(settings, random)).collect();
            let scores = self.score(&moves, length)?;
            for ((walk, next), score) in walks.iter_mut().zip(moves).zip(scores) {
                let Some(score) = score else { continue };
                // A short text only estimates the score, so a new best score is confirmed
                // on a longer one.
                if score > walk.record.max(best_score) {
                    walk.record = score;
                    let confirmed = self.score_one(&next, Length::Confirming)?.unwrap_or(0.0);
                    if confirmed > best_score {
                        (best, best_score) = (next.clone(), confirmed);
                    }
                }
                if score >= walk.score * (1.0 + temperature * (1.0 - random.fraction()).ln()) {
                    (walk.at, walk.score) = (next, score);
                }
            }
            self.steps += 1;
            progress(self.steps, best_score);
            match settings.limit {
                Limit::Time(time) if started.elapsed() >= time => return Ok(best),
                Limit::Steps(steps) if self.steps >= steps => return Ok(best),
                _ => {}
            }
        }
    }

    /// The length of text on which the walks are scored. It is short, unless the counts on short and long
    /// texts mostly differ, as they do if the algorithm adapts during a search.
    fn choose_length(&mut self) -> anyhow::Result<Length> {
        let inputs = self.first_inputs();
        let short = self.score(&inputs, Length::Quick)?;
        let long = self.score(&inputs, Length::Confirming)?;
        let pairs = short.into_iter().zip(long).filter_map(|(short, long)| short.zip(long));
        let far_off = pairs.filter(|(short, long)| (short - long).abs() > 0.25 * long).count();
        Ok(if self.measure != Objective::Time && far_off > WALKS / 2 {
            Length::Confirming
        } else {
            Length::Quick
        })
    }

    /// Random inputs, one of them full of matches.
    fn first_inputs(&self) -> Vec<Candidate> {
        let random = &mut Random::new(0, "first inputs");
        let mut inputs: Vec<Candidate> =
            (0..WALKS).map(|_| Candidate::random(self.settings, random)).collect();
        inputs[0].block = inputs[0].pattern.clone();
        inputs
    }

    /// The costliest of the built-in worst-case families. It is only for comparison: the
    /// hunt never uses them.
    fn best_family(&mut self) -> anyhow::Result<Option<(&'static str, f64)>> {
        let is_snake = self.settings.is_snake();
        let m = self.settings.m - if is_snake { 3 } else { 0 };
        let mut best: Option<(&'static str, f64, Candidate)> = None;
        for family in WORST_CASES.iter().filter(|family| family.shortest_pattern <= m) {
            let (pattern, block) = (family.make)(m, Length::Final.of_text(m));
            let mut input = Candidate {
                pattern,
                block,
                task: self.settings.task,
                errors: self.settings.errors,
            };
            if is_snake {
                // As a staircase, with a step of 1 at each end.
                for word in [&mut input.pattern, &mut input.block] {
                    let steps = word.iter().map(|letter| b'a' + 2 * (letter - b'a'));
                    *word = [b'a'].into_iter().chain(steps).chain([b'a']).collect();
                }
            }
            if let Some(score) = self
                .score_one(&input, Length::Confirming)?
                .filter(|&score| best.as_ref().is_none_or(|best| score > best.1))
            {
                best = Some((family.name, score, input));
            }
        }
        // It is printed beside the hunt's own score, so it is taken on a text of the same length.
        let Some((name, _, input)) = best else { return Ok(None) };
        Ok(self.score_one(&input, Length::Final)?.map(|score| (name, score)))
    }
}
