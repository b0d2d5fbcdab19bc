//! Checking the automaton against real runs. They differ if the algorithm has state that
//! it does not report.

use anyhow::{Result, ensure};

use super::automaton::Automaton;
use super::subject::{HIDDEN_STATE, Subject};
use crate::lab::random::Random;

/// About how many symbols the audit of endings searches in all.
const ENDINGS_SYMBOLS: usize = 2_000_000;

/// Compares each window's place and cost, on the worst text and on three more of its length.
pub fn windows(automaton: &Automaton, subject: &mut Subject, worst_text: &[u8]) -> Result<()> {
    let (len, random) = (worst_text.len(), &mut Random::new(0, "audit"));
    let pattern = subject.pattern();
    let mut glued = Vec::new();
    while glued.len() < len {
        let cut = random.below(pattern.len());
        glued.extend([&pattern[..cut], &pattern[cut..], pattern][random.below(3)]);
    }
    let texts = [
        ("the worst text", worst_text),
        ("a random text", &random_text(subject, len, random)),
        ("a text of the pattern's pieces", &glued),
        ("a walk through its states", &tour(automaton, len, random)),
    ];
    for (name, text) in texts {
        let predicted = automaton.predict(text);
        for (number, real) in subject.run(text)?.iter().enumerate() {
            if real.start + 2 * subject.reach() >= text.len() {
                break;
            }
            ensure!(
                predicted.get(number) == Some(&(real.start, real.cost)),
                "on {name}, a real run and the automaton differ at the window {}, so {HIDDEN_STATE}",
                real.start
            );
        }
    }
    Ok(())
}

/// Compares the total cost on many texts of `n` symbols, as an algorithm may treat a
/// text's end specially.
pub fn endings(automaton: &Automaton, subject: &mut Subject, n: usize) -> Result<()> {
    let random = &mut Random::new(0, "endings");
    let rounds = if n < automaton.pattern_len { 0 } else { ENDINGS_SYMBOLS / (n + 100) };
    for round in 0..rounds {
        let text = if round % 2 == 0 {
            tour(automaton, n, random)
        } else {
            random_text(subject, n, random)
        };
        let real: u64 = subject.run(&text)?.iter().map(|window| window.cost).sum();
        ensure!(
            real == automaton.predict(&text).iter().map(|(_, cost)| cost).sum::<u64>(),
            "near the end of a text, a real run and the automaton differ; without --n, the long-run costs are still exact"
        );
    }
    Ok(())
}

fn random_text(subject: &Subject, len: usize, random: &mut Random) -> Vec<u8> {
    (0..len).map(|_| *random.choose(&subject.question.letters)).collect()
}

/// A text that follows a random walk in which a state's edges are equally likely. It reaches states that
/// a random text seldom does.
fn tour(automaton: &Automaton, len: usize, random: &mut Random) -> Vec<u8> {
    let (mut state, mut window, mut path) = (0, 0, Vec::new());
    while window < len {
        let edges = automaton.leaving(state);
        let edge = random.between(edges.start, edges.end - 1);
        path.push(edge);
        (state, window) = (automaton.edges[edge].to, window + automaton.edges[edge].shift);
    }
    automaton.filled(&automaton.drawn(&path, len))
}
