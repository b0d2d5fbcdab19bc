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

use anyhow::Result;

use self::distribution::Distribution;
pub use self::explore::MAX_STATES;
use self::subject::Subject;
use self::worst::Fraction;
use crate::lab::competitor::Entry;
use crate::lab::study::Count;

/// What is asked of each algorithm.
pub struct Question {
    /// The letters of the text, and the probability of each.
    pub letters: Vec<u8>,
    pub probabilities: Vec<f64>,
    pub count: Count,
    /// The length of text for which the distribution is wanted.
    pub n: Option<usize>,
}

/// Both costs are for each text symbol, in the long run.
pub struct Analysis {
    pub algorithm: String,
    pub pattern: Vec<u8>,
    pub states: usize,
    pub expected: f64,
    pub worst: Fraction,
    pub worst_text: Vec<u8>,
    pub distribution: Option<Distribution>,
}

/// The worst text and the texts of the audit have `len` symbols. An error says why the result would not
/// be exact.
pub fn analyse(entry: &Entry, pattern: &[u8], question: &Question, len: usize) -> Result<Analysis> {
    let subject = &mut Subject::new(entry, pattern, question)?;
    let automaton = explore::explore(subject, 0)?;
    let (worst, cycle) = worst::worst(&automaton);
    let worst_text = automaton.text_repeating(&cycle, len);
    audit::windows(&automaton, subject, &worst_text)?;
    let mut distribution = None;
    if let Some(n) = question.n {
        distribution = Some(distribution::of_length(&automaton, n, worst.value())?);
        audit::endings(&automaton, subject, n)?;
    }
    Ok(Analysis {
        algorithm: entry.name.clone(),
        pattern: pattern.into(),
        states: automaton.states(),
        expected: expected::per_symbol(&automaton)?,
        worst,
        worst_text,
        distribution,
    })
}
