//! An algorithm on one pattern, as a finite automaton over the text.
//!
//! A *state* is what is known of the text around the window, with what the algorithm carries into
//! that window. An *edge* is one window's work. It *draws* the letters that the window is the first
//! to look at, and has a cost and a shift of at least 1. State 0 is the start, and no edge leads back to it.

use std::ops::Range;

#[derive(Default)]
pub struct Automaton {
    pub pattern_len: usize,
    /// The letter for the places that no window looks at.
    pub filler: u8,
    /// In the order of the states that they leave.
    pub edges: Vec<Edge>,
    /// Where each state's edges start, and where the last state's end.
    pub first_edges: Vec<usize>,
    /// For each state but the start, the last edge of a shortest path to it.
    pub arrivals: Vec<usize>,
}

pub struct Edge {
    pub from: usize,
    pub to: usize,
    pub cost: u64,
    pub shift: usize,
    pub probability: f64,
    pub draws: Box<[Draw]>,
}

#[derive(Clone, Copy)]
pub struct Draw {
    /// From the window's start.
    pub offset: i16,
    pub letter: u8,
    /// What the window has cost before it looks there.
    pub cost_before: u32,
}

impl Draw {
    pub fn position(self, window: usize) -> usize {
        window.wrapping_add_signed(self.offset.into())
    }
}

impl Automaton {
    pub fn states(&self) -> usize {
        self.arrivals.len() + 1
    }

    /// The numbers of the edges that leave `state`.
    pub fn leaving(&self, state: usize) -> Range<usize> {
        self.first_edges[state]..self.first_edges[state + 1]
    }

    /// The edges of a shortest path from the start to `state`.
    pub fn path_to(&self, mut state: usize) -> Vec<usize> {
        let mut path = Vec::new();
        while state != 0 {
            let arrival = self.arrivals[state - 1];
            path.push(arrival);
            state = self.edges[arrival].from;
        }
        path.reverse();
        path
    }

    /// The letters that a path draws in a text of `len` symbols, with `None` where it draws none.
    pub fn drawn(&self, path: &[usize], len: usize) -> Vec<Option<u8>> {
        let (mut text, mut window) = (vec![None; len], 0);
        for &edge in path {
            for draw in self.edges[edge].draws.iter().filter(|draw| draw.position(window) < len) {
                text[draw.position(window)] = Some(draw.letter);
            }
            window += self.edges[edge].shift;
            if window >= len {
                break;
            }
        }
        text
    }

    pub fn filled(&self, drawn: &[Option<u8>]) -> Vec<u8> {
        drawn.iter().map(|letter| letter.unwrap_or(self.filler)).collect()
    }

    /// A text that takes the algorithm to a cycle, and then round and round it.
    pub fn text_repeating(&self, cycle: &[usize], len: usize) -> Vec<u8> {
        let mut path = self.path_to(self.edges[cycle[0]].from);
        path.extend(cycle.repeat(len.div_ceil(cycle.len())));
        self.filled(&self.drawn(&path, len))
    }

    /// An edge's cost with `left` symbols from its window to the text's end, and whether another
    /// window follows. A search ends when the next window, or the next look, would pass the end.
    pub fn near_the_end(&self, edge: &Edge, left: usize) -> (u64, bool) {
        match edge.draws.iter().find(|draw| isize::from(draw.offset) >= left as isize) {
            Some(beyond) => (beyond.cost_before.into(), false),
            None => (edge.cost, edge.shift + self.pattern_len <= left),
        }
    }

    /// The start and the cost of each window on a text that is at least as long as the pattern.
    pub fn predict(&self, text: &[u8]) -> Vec<(usize, u64)> {
        let (mut state, mut window, mut windows) = (0, 0, Vec::new());
        loop {
            let agrees =
                |draw: &Draw| text.get(draw.position(window)).is_none_or(|&own| own == draw.letter);
            let edges = &self.edges[self.leaving(state)];
            let Some(edge) = edges.iter().find(|edge| edge.draws.iter().all(agrees)) else { break };
            let (cost, goes_on) = self.near_the_end(edge, text.len() - window);
            windows.push((window, cost));
            if !goes_on {
                break;
            }
            (state, window) = (edge.to, window + edge.shift);
        }
        windows
    }
}
