//! Searching for the input that costs an algorithm most, by simulated annealing with restarts.
//! All that is known of the algorithm is the score of each input.

mod score;
mod terrain;

use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail};

pub use self::score::{Length, Objective, Score};
pub use self::terrain::Terrain;
use super::check::{CheckError, check_one};
use super::{Count, batch};
use crate::lab::competitor::Entry;
use crate::lab::measure::Outcome;
use crate::lab::measure::worker::Worker;
use crate::lab::random::Random;
use crate::lab::registry::Registry;
use crate::lab::results::ratio::{Estimate, Ratio};
use crate::lab::results::statistics::MIN_SAMPLES;
use crate::lab::task::Candidate;
use crate::matcher::Unsupported;

pub const SERVICE: &str = "hunt";
/// The longest pattern. A quadratic algorithm takes seconds on the final text of this one.
pub const MAX_M: usize = 1024;
/// The number of annealing walks. They advance together, so one message to the worker carries them all.
const WALKS: usize = 16;
/// The moves of a walk before it starts again.
const COOLING_STEPS: u64 = 300;
/// The temperature at the start and at the end of a walk. A move that loses this share of the score is
/// accepted with probability 1/e.
const TEMPERATURES: (f64, f64) = (0.08, 0.004);

/// A race of two inputs by time has up to this many rounds, and beyond the fewest, takes up to this long.
const RACE: (usize, Duration) = (20, Duration::from_secs(2));

pub struct Worst {
    pub candidate: Candidate,
    /// The score on the final text, or the crash or timeout that the input caused.
    pub score: Result<Score, Outcome>,
    pub best_family: Option<(&'static str, f64)>,
    /// In a hunt by time, the candidate's time over that family's.
    pub over_family: Option<Ratio>,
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

/// Says whether to take another step, given the steps so far and the best score.
type GoesOn<'a> = &'a mut dyn FnMut(u64, f64) -> bool;

pub struct Hunter<'a> {
    entry: &'a Entry,
    worker: Worker,
    terrain: Terrain,
    pub objective: Objective,
    pub steps: u64,
}

pub fn serve(registry: &Registry) -> ! {
    batch::serve(registry, |entry, (terrain, candidate, objective, length)| {
        score::score(entry, *terrain, candidate, *objective, *length)
    })
}

impl<'a> Hunter<'a> {
    pub fn new(entry: &'a Entry, terrain: Terrain) -> Self {
        let worker = Worker::new(SERVICE, entry, None);
        Self { entry, worker, terrain, objective: Objective::Time, steps: 0 }
    }

    pub fn hunt(&mut self, wanted: Option<Objective>, seed: u64, goes_on: GoesOn) -> Result<Worst> {
        self.find_worst(wanted, seed, goes_on).or_else(|error| {
            let Fatal(candidate, failure) = error.downcast()?;
            Ok(Worst {
                candidate,
                score: Err(failure),
                best_family: None,
                over_family: None,
                fault: None,
            })
        })
    }

    fn find_worst(
        &mut self,
        wanted: Option<Objective>,
        seed: u64,
        goes_on: GoesOn,
    ) -> Result<Worst> {
        self.choose_objective(wanted)?;
        let candidate = self.anneal(&mut Random::new(seed, "hunt"), goes_on)?;
        let score = self.score(&candidate, Length::Final)?;
        let mut score = score.context("the algorithm declines its worst input")?;
        let (mut best_family, mut over_family) = (None, None);
        if let Some((name, known)) = self.best_family()? {
            // It is printed beside the hunt's own score, so it is taken on a text of the same length.
            best_family = self.score(&known, Length::Final)?.map(|score| (name, score.cost));
            if let Some((_, cost)) =
                best_family.as_mut().filter(|_| self.objective == Objective::Time)
            {
                let [own, other] = self.race([&candidate, &known])?;
                (score.cost, *cost, over_family) =
                    (own.value, other.value, Some(Ratio::paired(&own, &other)));
            }
        }
        let example = self.terrain.example(&candidate, self.terrain.n(Length::Final));
        let fault = check_one(self.entry, &example)?;
        Ok(Worst { candidate, score: Ok(score), best_family, over_family, fault })
    }

    fn scores(&mut self, candidates: &[Candidate], length: Length) -> Result<Vec<Option<Score>>> {
        let m = self.terrain.m as u64;
        let time_limit = Duration::from_secs(3)
            + Duration::from_micros(m * m * if length == Length::Final { 100 } else { 20 });
        let request = |candidate| (self.terrain, candidate, self.objective, length);
        let requests = Vec::from_iter(candidates.iter().map(request));
        let reply = batch::apply(&mut self.worker, self.entry, &requests, time_limit, None)?;
        match (reply, candidates) {
            (Ok(scores), _) => Ok(scores),
            (Err(failure), [culprit]) => Err(Fatal(culprit.clone(), failure).into()),
            (Err(_), _) => candidates.iter().map(|one| self.score(one, length)).collect(),
        }
    }

    fn score(&mut self, candidate: &Candidate, length: Length) -> Result<Option<Score>> {
        Ok(self.scores(std::slice::from_ref(candidate), length)?.pop().flatten())
    }

    /// The objective that is wanted, or else the first of these that gives a score above 0: the count
    /// that the algorithm's bound limits, comparisons, reads, and time.
    fn choose_objective(&mut self, wanted: Option<Objective>) -> Result<()> {
        let mut counts = [Count::Comparisons, Count::Reads].map(Objective::Count);
        if self.entry.about.bound.is_some_and(|bound| bound.on_reads) {
            counts.reverse();
        }
        let choices = wanted.map_or(vec![counts[0], counts[1], Objective::Time], |one| vec![one]);
        let candidates = self.first_candidates();
        for objective in choices {
            self.objective = objective;
            if self.scores(&candidates, Length::Quick)?.iter().flatten().any(|own| own.cost > 0.0) {
                return Ok(());
            }
        }
        let (name, m, unit) = (&self.entry.name, self.terrain.m, self.objective.unit());
        match self.objective {
            Objective::Time => {
                bail!(Unsupported::new(format!("{name} declines patterns of {m} symbols")))
            }
            _ => bail!("{name} reports no {unit}, or declines these patterns; try --by time"),
        }
    }

    fn anneal(&mut self, random: &mut Random, goes_on: GoesOn) -> Result<Candidate> {
        let (terrain, length) = (self.terrain, self.choose_length()?);
        let (mut best, mut best_score) = (terrain.random(random), 0.0);
        let mut walks: Vec<Walk> = Vec::new();
        loop {
            let age = self.steps % COOLING_STEPS;
            if age == 0 {
                // A few walks refine the best so far, and the others look elsewhere.
                let mut starts = vec![best.clone(); WALKS / 4];
                starts.resize_with(WALKS, || terrain.random(random));
                walks = starts.into_iter().map(|at| Walk { at, score: 0.0, record: 0.0 }).collect();
            }
            let (hot, cold) = TEMPERATURES;
            let temperature = hot + (cold - hot) * age as f64 / COOLING_STEPS as f64;
            let moves =
                Vec::from_iter(walks.iter().map(|walk| terrain.neighbour(&walk.at, random)));
            let scores = self.scores(&moves, length)?;
            for ((walk, next), score) in walks.iter_mut().zip(moves).zip(scores) {
                let Some(Score { cost: score, .. }) = score else { continue };
                // A short text only estimates the score, so a new best is confirmed on a longer one.
                if score > walk.record.max(best_score) {
                    walk.record = score;
                    let confirmed = self.score(&next, Length::Confirming)?;
                    if let Some(confirmed) = confirmed.filter(|own| own.cost > best_score) {
                        (best, best_score) = (next.clone(), confirmed.cost);
                    }
                }
                if score >= walk.score * (1.0 + temperature * (1.0 - random.fraction()).ln()) {
                    (walk.at, walk.score) = (next, score);
                }
            }
            self.steps += 1;
            if !goes_on(self.steps, best_score) {
                return Ok(best);
            }
        }
    }

    /// The length of text on which the walks are scored. It is short, unless the counts on short and long
    /// texts mostly differ, as they do if the algorithm adapts during a search.
    fn choose_length(&mut self) -> Result<Length> {
        let candidates = self.first_candidates();
        let short = self.scores(&candidates, Length::Quick)?;
        let long = self.scores(&candidates, Length::Confirming)?;
        let pairs = short.into_iter().zip(long).filter_map(|(short, long)| short.zip(long));
        let far_off =
            pairs.filter(|(short, long)| (short.cost - long.cost).abs() > 0.25 * long.cost);
        let adapts = self.objective != Objective::Time && far_off.count() > WALKS / 2;
        Ok(if adapts { Length::Confirming } else { Length::Quick })
    }

    /// Random ones, one of them full of matches.
    fn first_candidates(&self) -> Vec<Candidate> {
        let random = &mut Random::new(0, "first inputs");
        let mut candidates = Vec::from_iter((0..WALKS).map(|_| self.terrain.random(random)));
        candidates[0].block = candidates[0].pattern.clone();
        candidates
    }

    /// The costliest of the built-in worst cases. It is only for comparison: the hunt never uses them.
    fn best_family(&mut self) -> Result<Option<(&'static str, Candidate)>> {
        let mut best: Option<(&'static str, f64, Candidate)> = None;
        for (name, candidate) in self.terrain.known() {
            if let Some(Score { cost, .. }) = self.score(&candidate, Length::Confirming)?
                && best.as_ref().is_none_or(|best| cost > best.1)
            {
                best = Some((name, cost, candidate));
            }
        }
        Ok(best.map(|(name, _, candidate)| (name, candidate)))
    }

    /// Times both on their final texts, in turns and in a new process each round. The search keeps the
    /// input whose time was longest, which is partly luck, so its own figures cannot be trusted.
    fn race(&mut self, candidates: [&Candidate; 2]) -> Result<[Estimate; 2]> {
        let (mut samples, started) = ([Vec::new(), Vec::new()], Instant::now());
        for round in 0..RACE.0 {
            if round >= MIN_SAMPLES && started.elapsed() > RACE.1 {
                break;
            }
            self.worker = Worker::new(SERVICE, self.entry, None);
            for which in [round % 2, 1 - round % 2] {
                let score = self.score(candidates[which], Length::Final)?;
                samples[which]
                    .push(score.context("the algorithm declines an input only sometimes")?.cost);
            }
        }
        Ok(samples.map(Estimate::of))
    }
}
