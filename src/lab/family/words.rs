//! Families of generated words.

use anyhow::ensure;

use super::{Case, Family, Generated, Result};
use crate::lab::task::find::WorstCase;

impl Family for WorstCase {
    fn name(&self) -> &str {
        self.name
    }

    fn shortest_pattern(&self) -> usize {
        self.shortest_pattern
    }

    fn generate(&self, case: &Case) -> Result<Generated> {
        let (pattern, text) = (self.make)(case.m(), case.n());
        Ok(Generated::words(text, vec![pattern; case.patterns()]))
    }
}

/// Equally likely letters, from a onwards if there are at most 26.
pub struct RandomWords;

impl Family for RandomWords {
    fn name(&self) -> &str {
        "Random"
    }

    fn numbers(&self) -> &[&str] {
        &["sigma"]
    }

    fn shortest_pattern(&self) -> usize {
        0
    }

    fn validate(&self, case: &Case) -> Result<()> {
        let largest =
            case.task.exact().spelling.as_ref().map_or(0, |spelling| spelling.largest_letter);
        let (most, alphabet) = (largest.saturating_add(1), case.task.exact().alphabet);
        let fits = (1..=most).contains(&case.number("sigma"));
        ensure!(fits, "`sigma` must be from 1 to {most} on {alphabet}");
        Ok(())
    }

    fn generate(&self, case: &Case) -> Result<Generated> {
        let (sigma, mut random) = (case.number("sigma"), case.random());
        let first = if sigma <= 26 { b'a'.into() } else { 0 };
        let text = (0..case.n()).map(|_| first + random.below_u64(sigma));
        Ok(match sigma {
            ..=256 => Generated::words(text.map(|letter| letter as u8).collect(), Vec::new()),
            _ => Generated::wide_words(text.collect(), Vec::new()),
        })
    }
}
