//! The probability of each total cost on a random text of n symbols, by dynamic programming over
//! the window's position, the state and the cost so far.
//!
//! The method is that of T. Marschall and S. Rahmann, "An algorithm to compute the character access
//! count distribution for pattern matching algorithms", *Algorithms* 4(4), 2011, 285–306.

use std::collections::BTreeMap;

use anyhow::{Result, ensure};

use super::automaton::Automaton;
use crate::lab::study::Count;

/// The most additions, and the most numbers held at once. They take about ten seconds and 800 MB.
const MAX_WORK: f64 = 4e10;
const MAX_HELD: f64 = 1e8;

/// The probability of each cost from `least` on.
#[derive(Clone, Default)]
pub struct Distribution {
    least: u64,
    probabilities: Vec<f64>,
}

impl Distribution {
    /// Each cost that can occur, with its probability.
    pub fn iter(&self) -> impl Iterator<Item = (u64, f64)> {
        (self.least..).zip(self.probabilities.iter().copied()).filter(|&(_, share)| share > 0.0)
    }

    pub fn mean(&self) -> f64 {
        self.iter().map(|(cost, probability)| cost as f64 * probability).sum()
    }

    pub fn to_csv(&self, count: Count) -> String {
        let line = |(cost, probability): (u64, f64)| format!("{cost},{probability:?}\n");
        format!("{},probability\n{}", count.unit(), String::from_iter(self.iter().map(line)))
    }

    /// Adds `other`, with each cost raised by `cost` and each probability times `weight`.
    fn add(&mut self, other: &Self, cost: u64, weight: f64) {
        let least = other.least + cost;
        if self.probabilities.is_empty() {
            self.least = least;
        } else if least < self.least {
            self.probabilities.splice(..0, (least..self.least).map(|_| 0.0));
            self.least = least;
        }
        let from = (least - self.least) as usize;
        self.probabilities
            .resize(self.probabilities.len().max(from + other.probabilities.len()), 0.0);
        for (own, added) in self.probabilities[from..].iter_mut().zip(&other.probabilities) {
            *own += weight * added;
        }
    }
}

pub fn of_length(automaton: &Automaton, n: usize, worst: f64) -> Result<Distribution> {
    let certain = Distribution { least: 0, probabilities: vec![1.0] };
    if n < automaton.pattern_len {
        return Ok(certain);
    }
    let longest_shift = automaton.edges.iter().map(|edge| edge.shift).max().unwrap_or(0);
    let (states, costs) = (automaton.states(), worst * n as f64 + 64.0);
    ensure!(
        automaton.edges.len() as f64 * n as f64 * costs <= MAX_WORK
            && (states * (longest_shift + 1)) as f64 * costs <= MAX_HELD,
        "with {states} states, the distribution for n = {n} takes too long; try a smaller --n"
    );
    // The costs so far of the searches that are in each state at each position.
    let (mut waiting, mut total) = (BTreeMap::from([((0, 0), certain)]), Distribution::default());
    while let Some(((window, state), so_far)) = waiting.pop_first() {
        for edge in &automaton.edges[automaton.leaving(state)] {
            let (cost, goes_on) = automaton.near_the_end(edge, n - window);
            let next = if goes_on {
                waiting.entry((window + edge.shift, edge.to)).or_default()
            } else {
                &mut total
            };
            next.add(&so_far, cost, edge.probability);
        }
    }
    Ok(total)
}
