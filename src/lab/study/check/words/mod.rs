//! Examples that are words. Each task's `Spelling` turns their letters into its own kind of input.

mod approximate;
mod audit;
mod random;
mod shrink;
mod suite;

use anyhow::Result;
use serde::{Deserialize, Serialize};

use super::Example;
use super::shrink::Shrinker;
use crate::lab::competitor::Entry;
use crate::lab::family::Random;
use crate::lab::measure::Trial;
use crate::lab::results::Prepares;
use crate::lab::study::notation::{compact, letter};
use crate::lab::task::find::{BYTES, Letters, Words};
use crate::lab::task::{Input, Spelling, Task};

/// The longest text on which reads are audited, as the audit keeps every event in memory.
const MAX_AUDITED: usize = 3000;

#[derive(Clone, Serialize, Deserialize)]
pub struct WordExample {
    task: &'static Task,
    /// Each letter is multiplied by this to give its symbol, so that wide symbols differ
    /// in other bytes too.
    multiplier: u64,
    errors: usize,
    text: Vec<u32>,
    patterns: Vec<Vec<u32>>,
}

impl PartialEq for WordExample {
    fn eq(&self, other: &Self) -> bool {
        (self.multiplier, self.errors, &self.text, &self.patterns)
            == (other.multiplier, other.errors, &other.text, &other.patterns)
    }
}

impl WordExample {
    pub fn of_bytes(pattern: &[u8], text: &[u8]) -> Self {
        Self {
            task: &BYTES,
            multiplier: 1,
            errors: 0,
            text: widen(text),
            patterns: vec![widen(pattern)],
        }
    }

    pub fn with_errors(self, task: &'static Task, errors: usize) -> Self {
        Self { task, errors, ..self }
    }

    fn spelling(&self) -> &'static Spelling {
        self.task.exact().spelling.as_ref().expect("only tasks with a spelling have these examples")
    }
}

fn widen(bytes: &[u8]) -> Vec<u32> {
    bytes.iter().map(|&byte| byte.into()).collect()
}

impl Example for WordExample {
    const SERVICE: &'static str = "check-words";

    fn suite(task: &str, entry: &Entry) -> Vec<Self> {
        if task == "find" { suite::examples(entry) } else { approximate::examples(task, entry) }
    }

    fn random(task: &str, m: usize, entry: &Entry, random: &mut Random) -> Option<Self> {
        let settings = suite::settings(task, entry);
        let &(task, multiplier) = settings.get(random.below(settings.len()) * random.below(2))?;
        if task.model.is_some() {
            let longest = m.min(4 << random.below(9));
            let ((text, patterns), errors) = approximate::any(random, longest);
            return Some(Self { task, multiplier, errors, text, patterns });
        }
        let is_set = entry.prepares == Prepares::AllPatterns && m >= 29 && random.below(2) == 0;
        let (text, patterns) =
            if is_set { random::set(random, 40, 300) } else { random::any(random, m) };
        Some(Self { task, multiplier, errors: 0, text, patterns })
    }

    fn of_length(m: usize, count: usize) -> Vec<Self> {
        let random = &mut Random::new(m as u64, "of one length");
        let run = vec![u32::from(b'a'); m];
        let inputs = [(run.clone(), vec![run]), random::after_absent_letters(random, m)];
        let inputs =
            inputs.into_iter().chain(std::iter::repeat_with(|| random::of_length(random, m)));
        inputs
            .take(count)
            .map(|(text, patterns)| Self { task: &BYTES, multiplier: 1, errors: 0, text, patterns })
            .collect()
    }

    fn task(&self) -> &'static Task {
        self.task
    }

    fn input(&self) -> Box<dyn Input> {
        let multiply = |word: &Vec<u32>| -> Vec<u64> {
            word.iter().map(|&letter| self.multiplier.wrapping_mul(letter.into())).collect()
        };
        let (text, patterns) = (multiply(&self.text), self.patterns.iter().map(multiply).collect());
        let exact = (self.spelling().spell)(&Letters::Wide(Words::new(text, patterns)));
        self.task.with_errors(exact, self.errors)
    }

    fn sizes(&self) -> (usize, Vec<usize>) {
        (self.text.len(), self.patterns.iter().map(Vec::len).collect())
    }

    /// A program is not given an empty word, as no `Engine` handles that case for it.
    fn is_valid(&self, entry: &Entry) -> bool {
        let has_empty_word = self.patterns.iter().chain([&self.text]).any(Vec::is_empty);
        let allows_errors =
            self.task.model.is_none() || self.patterns.iter().all(|own| own.len() > self.errors);
        entry.takes(self.task) && allows_errors && (entry.abilities.in_process || !has_empty_word)
    }

    /// Empty and over-long patterns never reach a matcher, so they are not counted.
    fn searches(&self) -> usize {
        self.patterns
            .iter()
            .filter(|pattern| (1..=self.text.len()).contains(&pattern.len()))
            .count()
    }

    fn shrink_once(shrinker: &mut Shrinker<Self>) -> Result<()> {
        shrinker.simplify_setting()?;
        shrinker.cut_pieces()?;
        shrinker.simplify_letters()
    }

    fn show(&self) -> Vec<String> {
        let show = |word: &[u32]| match word.len() {
            ..=80 => {
                format!("\"{}\"", word.iter().map(|&symbol| letter(symbol)).collect::<String>())
            }
            len => format!("{} ({len} symbols)", compact(word)),
        };
        let mut lines =
            Vec::from_iter(self.patterns.iter().map(|word| format!("  pattern:  {}", show(word))));
        lines.push(format!("  text:     {}", show(&self.text)));
        lines.extend(
            self.task
                .model
                .as_ref()
                .map(|_| format!("  {}: at most {}", self.task.name, self.errors)),
        );
        let (label, multiplier) = (self.task.exact().label, self.multiplier);
        match self.spelling().remark {
            "" if self.spelling().largest_letter < 256 => {}
            "" => lines.push(format!("  as {label}, each its letter's code times {multiplier:#x}")),
            remark => lines.push(format!("  as {remark}")),
        }
        lines
    }

    fn reports_its_reads(&self, trial: Trial) -> Result<bool> {
        let is_auditable = self.patterns.len() == 1
            && self.text.len() <= MAX_AUDITED
            && self.spelling().padding == 0;
        Ok(!is_auditable || audit::reports_its_reads(trial, self)?)
    }
}
