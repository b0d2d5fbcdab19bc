//! The expected cost for each symbol of a random text, in the long run.
//!
//! It is the mean cost of a window over its mean shift, under the stationary distribution of the
//! states. Replacing each state's value by the mean of its successors' keeps that mean, which
//! therefore always lies between the least and the greatest value. This is repeated until they meet.

use anyhow::{Result, bail};

use super::automaton::Automaton;

/// Far finer than the six decimals that are printed.
const TOLERANCE: f64 = 1e-13;
/// A state keeps this share of its own value, or the values of a periodic chain would never meet.
const KEPT: f64 = 0.2;
/// The most edges to follow in all rounds together, which takes several seconds.
const MAX_WORK: usize = 4_000_000_000;
const MAX_ROUNDS: usize = 1_000_000;

pub fn per_symbol(automaton: &Automaton) -> Result<f64> {
    let (mut costs, mut shifts) = (vec![0.0; automaton.states()], vec![0.0; automaton.states()]);
    for edge in &automaton.edges {
        costs[edge.from] += edge.probability * edge.cost as f64;
        shifts[edge.from] += edge.probability * edge.shift as f64;
    }
    let ratio = stationary_mean(automaton, costs)? / stationary_mean(automaton, shifts)?;
    // Rounding off the noise lets a value such as 1.0390625 always be printed alike.
    Ok((ratio * 1e10).round() / 1e10)
}

fn stationary_mean(automaton: &Automaton, mut values: Vec<f64>) -> Result<f64> {
    for _ in 0..MAX_ROUNDS.min(MAX_WORK / automaton.edges.len()) {
        if values.iter().all(|value| (value - values[0]).abs() <= TOLERANCE * values[0].max(1.0)) {
            return Ok(values[0]);
        }
        let mut next = Vec::from_iter(values.iter().map(|value| KEPT * value));
        for edge in &automaton.edges {
            next[edge.from] += (1.0 - KEPT) * edge.probability * values[edge.to];
        }
        values = next;
    }
    bail!("its expected cost does not settle: it depends for too long on how the text starts")
}
