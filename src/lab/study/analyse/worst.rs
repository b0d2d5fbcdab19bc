//! The greatest ratio of cost to shift over the automaton's cycles, in whole numbers.
//!
//! A cycle beats the ratio p/q if the sum of q·cost − p·shift over its edges is positive. With those
//! weights, the Bellman–Ford search for longest paths either finds such a cycle, which gives the next
//! ratio to beat, or converges, which proves that there is none.

use std::fmt;

use num_integer::gcd;

use super::automaton::Automaton;

/// In lowest terms.
#[derive(Clone, Copy)]
pub struct Fraction {
    cost: i64,
    shift: i64,
}

impl Fraction {
    pub fn value(self) -> f64 {
        self.cost as f64 / self.shift as f64
    }

    pub fn exceeds(self, other: Self) -> bool {
        self.cost * other.shift > other.cost * self.shift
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
    let mut is_visited = vec![false; choices.len()];
    for start in 0..choices.len() {
        let (mut state, mut walk) = (start, Vec::new());
        while let Some(edge) = choices[state].filter(|_| !is_visited[state]) {
            is_visited[state] = true;
            walk.push(edge);
            state = automaton.edges[edge].to;
        }
        if let Some(first) = walk.iter().position(|&edge| automaton.edges[edge].from == state) {
            return Some(walk.split_off(first));
        }
    }
    None
}
