//! The greatest ratio of cost to shift over the automaton's cycles, in whole numbers.
//!
//! A cycle beats the ratio p/q if the sum of q·cost − p·shift over its edges is positive. With those
//! weights, the Bellman–Ford search for longest paths either finds such a cycle, which gives the next
//! ratio to beat, or converges, which proves that there is none.

use std::cmp::Ordering;
use std::fmt;

use num_integer::gcd;

use super::automaton::Automaton;

/// In lowest terms.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Fraction {
    cost: i64,
    shift: i64,
}

impl Fraction {
    pub fn value(self) -> f64 {
        self.cost as f64 / self.shift as f64
    }
}

impl Ord for Fraction {
    fn cmp(&self, other: &Self) -> Ordering {
        (self.cost * other.shift).cmp(&(other.cost * self.shift))
    }
}

impl PartialOrd for Fraction {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl fmt::Display for Fraction {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self.shift {
            1 => write!(f, "{}", self.cost),
            shift => write!(f, "{}/{shift}", self.cost),
        }
    }
}

/// The ratio, and the edges of a cycle that has it.
pub fn worst(automaton: &Automaton) -> (Fraction, Vec<usize>) {
    let mut best = (Fraction { cost: -1, shift: 1 }, Vec::new());
    while let Some(cycle) = cycle_beating(automaton, best.0) {
        let edges = || cycle.iter().map(|&edge| &automaton.edges[edge]);
        let cost: i64 = edges().map(|edge| edge.cost as i64).sum();
        let shift: i64 = edges().map(|edge| edge.shift as i64).sum();
        let divisor = gcd(cost, shift);
        best = (Fraction { cost: cost / divisor, shift: shift / divisor }, cycle);
    }
    best
}

fn cycle_beating(automaton: &Automaton, ratio: Fraction) -> Option<Vec<usize>> {
    // For each state, the greatest sum of a path from it so far, and that path's first edge.
    let (mut sums, mut choices) = (vec![0; automaton.states()], vec![None; automaton.states()]);
    loop {
        let mut has_settled = true;
        for (number, edge) in automaton.edges.iter().enumerate().rev() {
            let sum =
                sums[edge.to] + ratio.shift * edge.cost as i64 - ratio.cost * edge.shift as i64;
            if sum > sums[edge.from] {
                (sums[edge.from], choices[edge.from], has_settled) = (sum, Some(number), false);
            }
        }
        if has_settled {
            return None;
        }
        if let Some(cycle) = cycle_among(automaton, &choices) {
            return Some(cycle);
        }
    }
}

/// A cycle of chosen edges, of which each state has at most one.
fn cycle_among(automaton: &Automaton, choices: &[Option<usize>]) -> Option<Vec<usize>> {
    let next = |state: usize| Some(automaton.edges[choices[state]?].to);
    let mut reached_from = vec![None; choices.len()];
    for start in 0..choices.len() {
        let mut at = Some(start);
        while let Some(state) = at.filter(|&state| reached_from[state].is_none()) {
            (reached_from[state], at) = (Some(start), next(state));
        }
        if let Some(first) = at.filter(|&state| reached_from[state] == Some(start)) {
            let states =
                std::iter::successors(at, |&state| next(state).filter(|&next| next != first));
            return states.map(|state| choices[state]).collect();
        }
    }
    None
}
