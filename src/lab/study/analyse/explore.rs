//! Finding the automaton by running the real code.
//!
//! The code cannot be started in a state, so each run starts on a text that leads there. Where the
//! state's window then looks at a symbol that is not yet drawn, each letter is tried in turn.

use anyhow::{Result, bail, ensure};
use foldhash::HashMap;

use super::automaton::{Automaton, Draw, Edge};
use super::subject::{HIDDEN_STATE, Subject};
use crate::lab::report::units::whole;

pub const MAX_STATES: usize = 1_000_000;
const MAX_EDGES: usize = 3_000_000;
/// The most events and text symbols in all runs together, which take several seconds.
const MAX_WORK: usize = 2_000_000_000;

/// The known symbols from `behind` places before the window on, and the numbers carried into the window.
type State = (Vec<Option<u8>>, Vec<usize>);

/// What one run showed of the window that is being explored.
struct Seen {
    looks: Vec<(usize, u64)>,
    cost: u64,
    next_window: usize,
    next_carried: Vec<usize>,
}

#[derive(Default)]
struct Explorer {
    /// How many symbols before the window a state remembers.
    behind: usize,
    /// The furthest that a window has looked before its start.
    looked_back: usize,
    automaton: Automaton,
    numbers: HashMap<State, usize>,
    /// The state that is being explored, the start of its window, and the number of
    /// windows before that one.
    state: usize,
    window: usize,
    depth: usize,
    text: Vec<Option<u8>>,
    draws: Vec<Draw>,
}

/// Its states remember `behind` symbols before the window, or more if that turns out too few.
pub fn explore(subject: &mut Subject, behind: usize) -> Result<Automaton> {
    let (pattern_len, filler) = (subject.pattern().len(), subject.question.letters[0]);
    let automaton = Automaton { pattern_len, filler, first_edges: vec![0], ..Automaton::default() };
    let mut explorer = Explorer { behind, automaton, ..Explorer::default() };
    while explorer.state < explorer.automaton.states() {
        explorer.next_state(subject)?;
        if explorer.looked_back > behind {
            return explore(subject, explorer.looked_back);
        }
    }
    Ok(explorer.automaton)
}

impl Explorer {
    fn next_state(&mut self, subject: &mut Subject) -> Result<()> {
        let automaton = &self.automaton;
        let path = automaton.path_to(self.state);
        self.window = path.iter().map(|&edge| automaton.edges[edge].shift).sum();
        self.depth = path.len();
        self.text = automaton.drawn(&path, self.window + subject.reach() + automaton.pattern_len);
        let seen = self.run(subject)?;
        self.branch(subject, &seen, 1.0)?;
        self.automaton.first_edges.push(self.automaton.edges.len());
        self.state += 1;
        Ok(())
    }

    /// Adds the edges that go on from the letters drawn so far.
    fn branch(&mut self, subject: &mut Subject, seen: &Seen, probability: f64) -> Result<()> {
        let undrawn = seen.looks.iter().find(|&&(position, _)| self.text[position].is_none());
        let Some(&(position, cost)) = undrawn else {
            self.add_edge(seen, probability);
            return Ok(());
        };
        let (offset, cost_before) = (position.wrapping_sub(self.window) as i16, cost as u32);
        let question = subject.question;
        for (&letter, share) in question.letters.iter().zip(&question.probabilities) {
            self.text[position] = Some(letter);
            self.draws.push(Draw { offset, letter, cost_before });
            // With the filler there, the text is the one that was just run.
            let seen = if letter == self.automaton.filler { seen } else { &self.run(subject)? };
            self.branch(subject, seen, probability * share)?;
            self.draws.pop();
        }
        self.text[position] = None;
        Ok(())
    }

    fn run(&mut self, subject: &mut Subject) -> Result<Seen> {
        const ADVICE: &str = "try a shorter pattern or fewer letters";
        let (states, edges) = (self.automaton.states(), self.automaton.edges.len());
        for (size, most, parts) in [(states, MAX_STATES, "states"), (edges, MAX_EDGES, "edges")] {
            ensure!(
                size <= most,
                "its automaton has over {} {parts}; {ADVICE}",
                whole(most as u64)
            );
        }
        if subject.work > MAX_WORK {
            bail!("its automaton takes over two billion steps to explore; {ADVICE}");
        }

        let windows = subject.run(&self.automaton.filled(&self.text))?;
        let Some(own) = windows.get(self.depth).filter(|own| own.start == self.window) else {
            bail!("two runs on the same letters differ; {HIDDEN_STATE}");
        };
        let looks = subject.looks(own);
        let stays_near = looks.iter().all(|&(at, _)| at.abs_diff(own.start) < subject.reach());
        let next = windows.get(self.depth + 1).filter(|next| stays_near && next.start > own.start);
        let Some(next) = next else {
            bail!(
                "it looks far from its window, as a vector filter does, or does not call \
                 `probe.window` at each shift to the right"
            );
        };
        for &(position, _) in &looks {
            self.looked_back = self.looked_back.max(own.start.saturating_sub(position));
        }
        let next_carried = subject.carried(next);
        Ok(Seen { looks, cost: own.cost, next_window: next.start, next_carried })
    }

    fn add_edge(&mut self, seen: &Seen, probability: f64) {
        // Near the text's start there is less behind the window, and a window must not look there.
        let missing = vec![Some(u8::MAX); self.behind.saturating_sub(seen.next_window)];
        let mut known = &self.text[seen.next_window.saturating_sub(self.behind)..];
        while let [rest @ .., None] = known {
            known = rest;
        }
        let state = ([&missing, known].concat(), seen.next_carried.clone());
        let Automaton { edges, arrivals, .. } = &mut self.automaton;
        let to = *self.numbers.entry(state).or_insert_with(|| {
            arrivals.push(edges.len());
            arrivals.len()
        });
        let (shift, draws) = (seen.next_window - self.window, self.draws[..].into());
        edges.push(Edge { from: self.state, to, cost: seen.cost, shift, probability, draws });
    }
}
