//! Finding the automaton by running the real code.
//!
//! The code cannot be started in a state, so each run starts on a text that leads there. Where the
//! state's window then looks at a symbol that is not yet drawn, each letter is tried in turn.

use anyhow::{Result, bail, ensure};
use foldhash::{HashMap, HashMapExt};

use super::Alphabet;
use super::audit::HIDDEN_STATE;
use super::automaton::{Automaton, Draw, Edge};
use super::subject::Subject;
use crate::lab::report::units::whole;
use crate::matcher::Unsupported;

pub const MAX_STATES: usize = 1_000_000;
const MAX_EDGES: usize = 3_000_000;
/// The most events and text symbols in all runs together, which take several seconds.
const MAX_WORK: usize = 2_000_000_000;

/// How far from its start a window may look.
pub fn reach(m: usize) -> usize {
    2 * m + 8
}

/// The known symbols from `behind` places before the window on, and the numbers carried into the window.
type State = (Vec<Option<u8>>, Vec<usize>);

/// What one run showed of the window that is being explored.
struct Seen {
    looks: Vec<(usize, u64)>,
    cost: u64,
    next_window: usize,
    next_carried: Vec<usize>,
}

/// A window looked this far before its start, so states must remember more.
#[derive(Debug, thiserror::Error)]
#[error("it looks back")]
struct LooksBack(usize);

struct Explorer<'a, 's> {
    subject: &'a mut Subject<'s>,
    alphabet: &'a Alphabet,
    /// How many symbols before the window a state remembers.
    behind: usize,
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

pub fn explore(subject: &mut Subject, alphabet: &Alphabet) -> Result<Automaton> {
    let (m, mut behind) = (subject.pattern().len(), 0);
    loop {
        let automaton = Automaton {
            pattern_len: m,
            filler: alphabet.letters[0],
            edges: Vec::new(),
            first_edges: vec![0],
            draws: Vec::new(),
            arrivals: Vec::new(),
        };
        let (numbers, text, draws) = (HashMap::new(), Vec::new(), Vec::new());
        let explorer = Explorer {
            subject,
            alphabet,
            behind,
            automaton,
            numbers,
            state: 0,
            window: 0,
            depth: 0,
            text,
            draws,
        };
        match explorer.all_states().map_err(anyhow::Error::downcast) {
            Ok(automaton) => return Ok(automaton),
            Err(Ok(LooksBack(further))) => behind = further,
            Err(Err(error)) => return Err(error),
        }
    }
}

impl Explorer<'_, '_> {
    fn all_states(mut self) -> Result<Automaton> {
        let m = self.automaton.pattern_len;
        while self.state < self.automaton.states() {
            let path = self.automaton.path_to(self.state);
            self.window = path.iter().map(|&edge| self.automaton.edges[edge].shift).sum();
            self.depth = path.len();
            self.text = self.automaton.drawn(path, self.window + reach(m) + m);
            let seen = self.run()?;
            self.branch(&seen, 1.0)?;
            self.automaton.first_edges.push(self.automaton.edges.len());
            self.state += 1;
        }
        Ok(self.automaton)
    }

    /// Adds the edges that go on from the letters drawn so far.
    fn branch(&mut self, seen: &Seen, probability: f64) -> Result<()> {
        let Some(&(position, cost)) = seen.looks.iter().find(|look| self.text[look.0].is_none())
        else {
            self.add_edge(seen, probability);
            return Ok(());
        };
        let (offset, cost_before) = (position.wrapping_sub(self.window) as i16, cost as u32);
        for (&letter, share) in self.alphabet.letters.iter().zip(&self.alphabet.probabilities) {
            self.text[position] = Some(letter);
            self.draws.push(Draw { offset, letter, cost_before });
            // With the filler there, the text is the one that was just run.
            let again = if letter == self.automaton.filler { None } else { Some(self.run()?) };
            self.branch(again.as_ref().unwrap_or(seen), probability * share)?;
            self.draws.pop();
        }
        self.text[position] = None;
        Ok(())
    }

    fn run(&mut self) -> Result<Seen> {
        let too_many = |what: &str| {
            Unsupported::new(format!(
                "its automaton {what}; try a shorter pattern or fewer letters"
            ))
        };
        let Automaton { edges, filler, pattern_len, .. } = &self.automaton;
        let over = |limit: usize, what: &str| {
            too_many(&format!("has over {} {what}", whole(limit as u64)))
        };
        ensure!(self.automaton.states() <= MAX_STATES, over(MAX_STATES, "states"));
        ensure!(edges.len() <= MAX_EDGES, over(MAX_EDGES, "edges"));
        ensure!(self.subject.work <= MAX_WORK, too_many("takes over two billion steps to explore"));

        let text = Vec::from_iter(self.text.iter().map(|letter| letter.unwrap_or(*filler)));
        let mut windows = self.subject.run(&text)?.skip(self.depth);
        let own = windows.next().filter(|own| own.start == self.window);
        let own = own.ok_or_else(|| {
            Unsupported::new(format!("two runs on the same letters differ; {HIDDEN_STATE}"))
        })?;
        let looks = own.looks();
        let is_near =
            |&(position, _): &(usize, u64)| position.abs_diff(self.window) < reach(*pattern_len);
        let next =
            windows.next().filter(|next| next.start >= self.window && looks.iter().all(is_near));
        let Some(next) = next else {
            bail!(Unsupported::new(
                "it looks far from its window, as a vector filter does, or does not call \
                 `probe.window` at each shift to the right"
            ));
        };
        let back = looks.iter().map(|look| self.window.saturating_sub(look.0)).max().unwrap_or(0);
        ensure!(back <= self.behind, LooksBack(back));
        Ok(Seen { looks, cost: own.cost(), next_window: next.start, next_carried: next.carried() })
    }

    fn add_edge(&mut self, seen: &Seen, probability: f64) {
        let Automaton { edges, draws, arrivals, .. } = &mut self.automaton;
        let known = &self.text[seen.next_window.saturating_sub(self.behind)..];
        let len = known.iter().rposition(Option::is_some).map_or(0, |last| last + 1);
        // Near the text's start there is less behind the window, and a window must not look there.
        let missing = self.behind.saturating_sub(seen.next_window);
        let known = [&vec![Some(u8::MAX); missing], &known[..len]].concat();
        let to = *self.numbers.entry((known, seen.next_carried.clone())).or_insert_with(|| {
            arrivals.push(edges.len());
            arrivals.len()
        });
        let (first, shift) = (draws.len(), seen.next_window - self.window);
        draws.extend(&self.draws);
        edges.push(Edge {
            from: self.state,
            to,
            cost: seen.cost,
            shift,
            probability,
            draws: first..draws.len(),
        });
    }
}
