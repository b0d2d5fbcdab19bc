//! An algorithm's exact costs on one pattern.
//!
//! For a fixed pattern and a small alphabet, most matchers are finite automata over the text.
//! [`explore`] finds that [`automaton`] by running the real code, and [`audit`] checks it against real
//! runs on long texts. The [`expected`] cost, the [`worst`] cost and the [`distribution`] follow from it.

mod audit;
mod automaton;
mod distribution;
mod expected;
mod explore;
pub mod figure;
mod subject;
mod worst;

use anyhow::{Result, ensure};

use self::distribution::Distribution;
pub use self::explore::MAX_STATES;
use self::subject::Subject;
pub use self::worst::Fraction;
use crate::lab::competitor::Entry;
use crate::lab::results::Prepares;
use crate::lab::study::Count;
use crate::matcher::Unsupported;

/// The length of the worst text, and of the texts of a full audit.
const LONG_TEXT: usize = 200_000;
/// The same for each of many patterns.
const SHORT_TEXT: usize = 5000;

/// The letters of the text, each with its probability.
pub struct Alphabet {
    pub letters: Vec<u8>,
    pub probabilities: Vec<f64>,
}

impl Alphabet {
    /// Without `weights`, the letters are equally likely.
    pub fn new(letters: &[u8], weights: &[f64]) -> Result<Self> {
        ensure!(!letters.is_empty(), "--letters needs at least one letter");
        for (place, letter) in letters.iter().enumerate() {
            ensure!(letter.is_ascii(), "--letters must be ASCII, as each letter is one byte");
            ensure!(
                !letters[..place].contains(letter),
                "--letters has `{}` twice",
                letter.escape_ascii()
            );
        }
        let weights = if weights.is_empty() { vec![1.0; letters.len()] } else { weights.into() };
        let (given, wanted, total) = (weights.len(), letters.len(), weights.iter().sum::<f64>());
        ensure!(given == wanted, "--frequencies has {given} numbers, for {wanted} letters");
        let probabilities = Vec::from_iter(weights.iter().map(|weight| weight / total));
        ensure!(
            total > 0.0 && probabilities.iter().all(|&probability| probability > 0.0),
            "each of --frequencies must be a number above 0"
        );
        Ok(Self { letters: letters.into(), probabilities })
    }

    /// The word of `len` letters that has this place in dictionary order.
    pub fn word(&self, len: usize, mut number: usize) -> Vec<u8> {
        let mut word = vec![0; len];
        for letter in word.iter_mut().rev() {
            *letter = self.letters[number % self.letters.len()];
            number /= self.letters.len();
        }
        word
    }
}

/// What is asked of each algorithm.
pub struct Question {
    pub alphabet: Alphabet,
    pub count: Count,
    /// The length of text for which the distribution is wanted.
    pub n: Option<usize>,
}

/// Both costs are for each text symbol, in the long run.
pub struct Analysis {
    pub pattern: Vec<u8>,
    pub states: usize,
    pub expected: f64,
    pub worst: Fraction,
    pub worst_text: Vec<u8>,
    pub distribution: Option<Distribution>,
}

/// How long the texts of the audit are.
#[derive(Clone, Copy)]
pub enum Depth {
    OnePattern,
    OneOfMany,
}

/// Fails with an [`Unsupported`] that says why, if the result would not be exact.
pub fn analyse(
    entry: &Entry,
    pattern: &[u8],
    question: &Question,
    depth: Depth,
) -> Result<Analysis> {
    ensure!(entry.about.counted, Unsupported::new("it does not report its steps to the probe"));
    ensure!(
        entry.prepares == Prepares::EachPattern,
        Unsupported::new("it does not move a window of one pattern along the text")
    );
    let len = match depth {
        Depth::OnePattern => LONG_TEXT,
        Depth::OneOfMany => SHORT_TEXT,
    };
    let subject = &mut Subject::new(entry, pattern, question.count)?;
    let automaton = explore::explore(subject, &question.alphabet)?;
    let (worst, cycle) = worst::worst(&automaton);
    let worst_text = automaton.text_repeating(&cycle, len);
    audit::windows(&automaton, subject, &question.alphabet, &worst_text)?;
    let distribution = question.n.map(|n| {
        let distribution = distribution::of_length(&automaton, n, worst.value())?;
        audit::endings(&automaton, subject, &question.alphabet, n).map(|()| distribution)
    });
    Ok(Analysis {
        pattern: pattern.into(),
        states: automaton.states(),
        expected: expected::per_symbol(&automaton)?,
        worst,
        worst_text,
        distribution: distribution.transpose()?,
    })
}
