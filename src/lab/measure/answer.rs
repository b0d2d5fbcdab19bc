//! An answer, and how it differs from the right one.

use super::Trial;
use crate::lab::competitor::{Checksum, Job};
use crate::lab::searcher::Match;

/// Either matches, or a count for each pattern.
#[derive(PartialEq)]
pub struct Answer {
    pub matches: Vec<Match>,
    pub counts: Vec<i64>,
}

impl Answer {
    /// The reference answer, in the form that the trial's job asks for.
    pub fn right(trial: Trial) -> Self {
        match trial.job {
            Job::Positions => {
                Self::of_matches(trial.input.right_matches(usize::MAX).unwrap_or_default())
            }
            Job::Count => Self::of_counts(trial.input.right_counts()),
        }
    }

    pub fn of_matches(matches: Vec<Match>) -> Self {
        Self { matches, counts: Vec::new() }
    }

    pub fn of_counts(counts: Vec<i64>) -> Self {
        Self { matches: Vec::new(), counts }
    }

    /// The part for the patterns with these ascending `numbers`, which are numbered anew.
    pub fn with_patterns(&self, numbers: &[usize]) -> Self {
        let renumbered = |found: &Match| {
            let pattern = numbers.binary_search(&(found.pattern as usize)).ok()? as u32;
            Some(Match { pattern, ..*found })
        };
        Self {
            matches: self.matches.iter().filter_map(renumbered).collect(),
            counts: numbers.iter().filter_map(|&number| self.counts.get(number).copied()).collect(),
        }
    }

    pub fn checksum(&self) -> Checksum {
        let mut checksum = Checksum::default();
        checksum.add_matches(&self.matches);
        self.counts.iter().for_each(|&count| checksum.add_count(count));
        checksum
    }

    /// The value of the column `matches`. `None` if a count is negative.
    pub fn total(&self, trial: Trial) -> Option<u64> {
        let weights = self.matches.iter().map(|&found| Some(trial.input.weight(found)));
        weights.chain(self.counts.iter().map(|&count| count.try_into().ok())).sum()
    }

    /// The first difference from `right`, as a sentence that lacks its subject.
    pub fn fault(&self, right: &Self, trial: Trial) -> Option<String> {
        if self == right {
            return None;
        }
        if let Some(pattern) = self.counts.iter().zip(&right.counts).position(|(a, b)| a != b) {
            let (given, right) = (self.counts[pattern], right.counts[pattern]);
            let of = if self.counts.len() > 1 { &format!(" for pattern {pattern}") } else { "" };
            return Some(format!("answers {given}{of}, but the right answer is {right}"));
        }
        let mut given = self.matches.clone();
        given.sort_unstable();
        let agreed = given.iter().zip(&right.matches).take_while(|(a, b)| a == b).count();
        let (verb, found) = match (given.get(agreed), right.matches.get(agreed)) {
            (Some(extra), _) if given[..agreed].last() == Some(extra) => ("repeats", extra),
            (Some(extra), right) if right.is_none_or(|right| extra < right) => {
                ("falsely reports", extra)
            }
            (_, Some(missed)) => ("misses", missed),
            (_, None) => {
                return (trial.entry.abilities.in_order && trial.input.is_ordered())
                    .then(|| "does not report its matches in ascending order".into());
            }
        };
        Some(format!("{verb} {}", trial.input.describe(*found)))
    }

    /// The start of the answer, as text for a message.
    pub fn show(&self, trial: Trial) -> String {
        const SHOWN: usize = 12;
        let is_plain = trial.input.is_ordered() && trial.input.pattern_count() == 1;
        let matches = self.matches.iter().map(|&found| match found.detail {
            0 if is_plain => (found.position as isize).to_string(),
            _ => trial.input.describe(found),
        });
        let items = matches.chain(self.counts.iter().map(i64::to_string));
        let shown = items.take(SHOWN).collect::<Vec<_>>().join(", ");
        match self.matches.len() {
            _ if !trial.entry.abilities.in_process => shown,
            _ if !self.counts.is_empty() => format!("a count of {shown}"),
            0..=SHOWN => format!("[{shown}]"),
            len => format!("[{shown}, … {len} in all]"),
        }
    }
}
