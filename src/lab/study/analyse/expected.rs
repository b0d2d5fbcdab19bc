//! The expected cost for each symbol of a random text, in the long run.
//!
//! It is the mean cost of a window over its mean shift, under the stationary distribution of the
//! states. Replacing each state's value by the mean of its successors' keeps that mean, which
//! therefore always lies between the least and the greatest value. This is repeated until they meet.

use anyhow::{Result, bail};

use super::automaton::Automaton;
use crate::matcher::Unsupported;

/// Far finer than the six decimals that are printed.
const TOLERANCE: f64 = 1e-13;
/// A state keeps this share of its own value, or the values of a periodic chain would never meet.
const KEPT: f64 = 0.2;
/// The most edges to follow in all rounds together, which takes several seconds.
const MAX_WORK: usize = 4_000_000_000;
const MAX_ROUNDS: usize = 1_000_000;

pub fn per_symbol(automaton: &Automaton) -> Result<f64> {
    let mut values = vec![[0.0; 2]; automaton.states()];
    for edge in &automaton.edges {
        values[edge.from][0] += edge.probability * edge.cost as f64;
        values[edge.from][1] += edge.probability * edge.shift as f64;
    }
    for _ in 0..MAX_ROUNDS.min(MAX_WORK / automaton.edges.len()) {
        if let [Some(cost), Some(shift)] = [0, 1].map(|which| common_value(&values, which)) {
            // Rounding off the noise lets a value such as 1.0390625 always be printed alike.
            return Ok((cost / shift * 1e10).round() / 1e10);
        }
        let mut next = Vec::from_iter(values.iter().map(|own| own.map(|value| KEPT * value)));
        for edge in &automaton.edges {
            let weight = (1.0 - KEPT) * edge.probability;
            next[edge.from][0] += weight * values[edge.to][0];
            next[edge.from][1] += weight * values[edge.to][1];
        }
        values = next;
    }
    bail!(Unsupported::new(
        "its expected cost does not settle: it depends for too long on how the text starts"
    ))
}

fn common_value(values: &[[f64; 2]], which: usize) -> Option<f64> {
    let first = values[0][which];
    values
        .iter()
        .all(|own| (own[which] - first).abs() <= TOLERANCE * first.max(1.0))
        .then_some(first)
}
