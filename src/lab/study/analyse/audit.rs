//! Checking the automaton against real runs. They differ if the algorithm has state that
//! it does not report.

use anyhow::{Result, bail, ensure};

use super::Alphabet;
use super::automaton::Automaton;
use super::explore::reach;
use super::subject::Subject;
use crate::lab::family::Random;
use crate::matcher::Unsupported;

pub const HIDDEN_STATE: &str = "the algorithm has hidden state: it must pass what it carries between \
                                windows to `probe.carry`, and read the text only through the probe";

/// About how many symbols the audit of endings searches in all.
const ENDINGS_SYMBOLS: usize = 2_000_000;

/// Compares each window's place and cost, on the worst text and on three more of its length.
pub fn windows(
    automaton: &Automaton,
    subject: &mut Subject,
    alphabet: &Alphabet,
    worst_text: &[u8],
) -> Result<()> {
    let (len, random) = (worst_text.len(), &mut Random::new(0, "audit"));
    let pattern = subject.pattern();
    let mut glued = Vec::new();
    while glued.len() < len {
        let cut = random.below(pattern.len());
        glued.extend([&pattern[..cut], &pattern[cut..], pattern][random.below(3)]);
    }
    let texts = [
        ("the worst text", worst_text.to_vec()),
        ("a random text", random_text(alphabet, len, random)),
        ("a text of the pattern's pieces", glued),
        ("a walk through its states", tour(automaton, len, random)),
    ];
    for (name, text) in texts {
        let is_far_from_end =
            |window: &(usize, u64)| window.0 + 2 * reach(automaton.pattern_len) < text.len();
        let mut predicted = automaton.predict(&text);
        for real in subject.run(&text)?.map(|window| (window.start, window.cost())) {
            if !is_far_from_end(&real) {
                break;
            }
            ensure!(
                predicted.next() == Some(real),
                Unsupported::new(format!(
                    "on {name}, a real run and the automaton differ at the window {}, so {HIDDEN_STATE}",
                    real.0
                ))
            );
        }
    }
    Ok(())
}

/// Compares the total cost on many texts of `n` symbols, as an algorithm may treat a
/// text's end specially.
pub fn endings(
    automaton: &Automaton,
    subject: &mut Subject,
    alphabet: &Alphabet,
    n: usize,
) -> Result<()> {
    let random = &mut Random::new(0, "endings");
    for round in (0..ENDINGS_SYMBOLS / (n + 100)).take_while(|_| n >= automaton.pattern_len) {
        let text = if round % 2 == 0 {
            tour(automaton, n, random)
        } else {
            random_text(alphabet, n, random)
        };
        let real: u64 = subject.run(&text)?.map(|window| window.cost()).sum();
        if real != automaton.predict(&text).map(|(_, cost)| cost).sum::<u64>() {
            bail!(Unsupported::new(
                "near the end of a text, a real run and the automaton differ; without --n, the long-run costs are still exact"
            ));
        }
    }
    Ok(())
}

fn random_text(alphabet: &Alphabet, len: usize, random: &mut Random) -> Vec<u8> {
    (0..len).map(|_| alphabet.letters[random.below(alphabet.letters.len())]).collect()
}

/// A text that follows a random walk in which a state's edges are equally likely. It reaches states that
/// a random text seldom does.
fn tour(automaton: &Automaton, len: usize, random: &mut Random) -> Vec<u8> {
    let mut state = 0;
    let next_edge = || {
        let edges = automaton.leaving(state);
        let edge = edges.start + random.below(edges.len());
        state = automaton.edges[edge].to;
        edge
    };
    automaton.text_along(std::iter::repeat_with(next_edge), len)
}
