//! Families of many different patterns.

use std::collections::BTreeSet;

use anyhow::ensure;

use super::files::{self, Corpus};
use super::{Case, Family, Generated, NoPattern, Result};

/// The text is a file's bytes. The patterns are distinct words of 2 to m letters, chosen from it at
/// random.
pub struct Vocabulary;

impl Family for Vocabulary {
    fn name(&self) -> &str {
        "Vocabulary"
    }

    fn files(&self) -> &[&str] {
        Corpus.files()
    }

    fn shortest_pattern(&self) -> usize {
        2
    }

    fn default_size(&self, axis: &str, case: &Case) -> Result<Option<usize>> {
        Corpus.default_size(axis, case)
    }

    fn validate(&self, case: &Case) -> Result<()> {
        Corpus.validate(case)
    }

    fn generate(&self, case: &Case) -> Result<Generated> {
        let (text, m) = (files::read_start(&case.file("file"), case.n())?, case.m());
        let words = text.split(|byte| byte.is_ascii() && !byte.is_ascii_alphabetic());
        let words = BTreeSet::from_iter(words.filter(|word| (2..=m).contains(&word.len())));
        let mut words = Vec::from_iter(words.into_iter().map(<[u8]>::to_vec));
        let few = format!("the text has only {} different words of 2 to {m} letters", words.len());
        ensure!(words.len() >= case.patterns(), NoPattern(few));
        case.random().shuffle(&mut words);
        let longest = words.iter().position(|word| word.len() == m);
        words
            .swap(0, longest.ok_or(NoPattern(format!("the text has no word of m = {m} letters")))?);
        words.truncate(case.patterns());
        Ok(Generated::words(text, words))
    }
}

/// Patterns against a text of the one letter a.
pub struct HardSet {
    name: &'static str,
    /// Makes a pattern from m and the pattern's number.
    pattern: fn(usize, usize) -> Vec<u8>,
}

pub static HARD_SETS: [HardSet; 2] = [
    HardSet { name: "SharedEnding", pattern: shared_ending },
    HardSet { name: "NestedRuns", pattern: nested_run },
];

impl Family for HardSet {
    fn name(&self) -> &str {
        self.name
    }

    fn generate(&self, case: &Case) -> Result<Generated> {
        let patterns = (0..case.patterns()).map(|number| (self.pattern)(case.m(), number));
        Ok(Generated::words(vec![b'a'; case.n()], patterns.collect()))
    }
}

/// A run of a's whose middle four letters spell the pattern's number in base 25, from b to z. So a
/// filter that tests only a pattern's start or end lets every position of the text through.
fn shared_ending(m: usize, number: usize) -> Vec<u8> {
    let mut pattern = vec![b'a'; m];
    for (place, letter) in pattern[m.saturating_sub(4) / 2..].iter_mut().take(4).enumerate() {
        *letter = b'b' + (number / 25usize.pow(place as u32) % 25) as u8;
    }
    pattern
}

/// a^m, a^(m-1) and so on down to a, and then again. Nearly all of them end at each position.
fn nested_run(m: usize, number: usize) -> Vec<u8> {
    vec![b'a'; m - number % m]
}
