//! The small inputs that `check` tries and `hunt` searches among.
//!
//! Every task writes them in letters, and says what its letters mean. So one body of code sends them to
//! a worker, shrinks them and mutates them.

use serde::{Deserialize, Serialize};

use super::{Input, Task};
use crate::lab::random::Random;

pub type Word = Vec<u32>;

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Example {
    pub task: &'static Task,
    pub text: Word,
    pub patterns: Vec<Word>,
    /// See [`Model`](super::Model).
    pub slack: usize,
    /// Enlarges what each letter stands for, so that a symbol's high bytes or a far point get tried.
    pub multiplier: u64,
    /// The length of the pieces that a text of words is cut into, if it is.
    pub pieces: Option<usize>,
}

impl Example {
    pub fn new(task: &'static Task, (text, patterns): (Word, Vec<Word>)) -> Self {
        Self { task, text, patterns, slack: 0, multiplier: 1, pieces: None }
    }

    pub fn input(&self) -> Box<dyn Input> {
        self.task.loosen((self.task.examples.input)(self), self.slack, None)
    }

    pub fn n(&self) -> usize {
        self.text.len() + self.task.examples.padding
    }

    /// The size of its longest pattern.
    pub fn m(&self) -> usize {
        self.patterns.iter().map(Vec::len).max().unwrap_or(0) + self.task.examples.padding
    }

    /// About how much work it is.
    pub fn size(&self) -> usize {
        self.patterns.iter().map(|pattern| self.text.len() + pattern.len() + 16).sum()
    }

    /// How many of its patterns reach the algorithm, which empty and over-long ones never do.
    pub fn searches(&self) -> usize {
        let lengths = 1..=self.text.len();
        self.patterns.iter().filter(|pattern| lengths.contains(&pattern.len())).count()
    }

    /// The lines of the exact task's files, which show it to people if those are text, and its slack.
    pub fn as_files(&self) -> Vec<String> {
        let mut text = b"  input:\n".to_vec();
        for (_, write) in (self.task.examples.input)(self).files() {
            write(&mut text).expect("writing to memory cannot fail");
        }
        let slack = self.task.slack_axis().map(|axis| format!("  {axis}: {}", self.slack));
        String::from_utf8_lossy(&text).lines().map(String::from).chain(slack).collect()
    }

    pub fn letters_mut(&mut self) -> impl Iterator<Item = &mut u32> {
        self.text.iter_mut().chain(self.patterns.iter_mut().flatten())
    }
}

/// What a task gives `check`.
#[derive(Clone, Copy)]
pub struct Examples {
    /// How much n and m exceed the numbers of letters.
    pub padding: usize,
    /// Makes the exact task's input from a valid example.
    pub input: fn(&Example) -> Box<dyn Input>,
    /// Whether an algorithm must be able to answer it. The other functions may give some that are not.
    pub is_valid: fn(&Example) -> bool,
    /// The conformance suite, with small examples early.
    pub suite: fn(&'static Task, Audience) -> Vec<Example>,
    /// One more example, most likely with an m of at most the one given.
    pub random: fn(&'static Task, Audience, usize, &mut Random) -> Example,
    /// Examples with exactly this m, the simplest first. There may be none, or no end to them.
    pub of_length: fn(&'static Task, usize) -> Box<dyn Iterator<Item = Example>>,
    /// A long text in which patterns of up to this m almost surely do not occur.
    pub volume: Option<fn(&'static Task, usize, &mut Random) -> Example>,
    /// Tries simpler letters. Cutting letters out is the same for all tasks.
    pub simplify: fn(&mut Shrinker),
    /// Lines that show an example to people.
    pub show: fn(&Example) -> Vec<String>,
}

/// The kind of algorithm that examples are for.
#[derive(Clone, Copy)]
pub struct Audience {
    pub prepares_sets: bool,
    /// It starts anew for each pattern, and so has time for only a few.
    pub is_program: bool,
}

/// Keeps the smallest example that still fails.
pub struct Shrinker<'a> {
    pub best: Example,
    /// Whether an example fails as the first one did. `None` ends the shrinking.
    fails: &'a mut dyn FnMut(&Example) -> Option<bool>,
    pub is_cut_short: bool,
}

impl<'a> Shrinker<'a> {
    pub fn new(best: Example, fails: &'a mut dyn FnMut(&Example) -> Option<bool>) -> Self {
        Self { best, fails, is_cut_short: false }
    }

    /// Keeps the edit if the example still fails, and says whether it did.
    pub fn try_edit(&mut self, edit: &dyn Fn(&mut Example)) -> bool {
        if self.is_cut_short {
            return false;
        }
        let mut edited = self.best.clone();
        edit(&mut edited);
        let fails = if edited == self.best { Some(false) } else { (self.fails)(&edited) };
        match fails {
            Some(true) => self.best = edited,
            Some(false) => {}
            None => self.is_cut_short = true,
        }
        fails == Some(true)
    }

    /// Tries an edit that takes out `size` items, at each place up to `len`.
    pub fn sweep(
        &mut self,
        size: usize,
        len: &dyn Fn(&Example) -> usize,
        edit: &dyn Fn(&mut Example, usize),
    ) {
        let mut at = 0;
        while at < len(&self.best) {
            if !self.try_edit(&|example| edit(example, at)) {
                at += if size > 4 { size } else { 1 };
            }
        }
    }
}

/// Takes out up to `size` items from `at` on.
pub fn cut<T>(items: &mut Vec<T>, at: usize, size: usize) {
    items.drain(at.min(items.len())..(at + size).min(items.len()));
}

/// A point in a hunt: a pattern, and a block that is repeated to make the text. Its letters are a, b and
/// so on.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Candidate {
    pub pattern: Vec<u8>,
    pub block: Vec<u8>,
}

impl Candidate {
    pub fn text(&self, len: usize) -> Vec<u8> {
        let mut text = self.block.repeat(len.div_ceil(self.block.len()));
        text.truncate(len);
        text
    }

    /// The length of the shortest block that gives the same text.
    pub fn period(&self) -> usize {
        let (block, len) = (&self.block, self.block.len());
        let repeats =
            |&root: &usize| len.is_multiple_of(root) && block[root..] == block[..len - root];
        (1..len).find(repeats).unwrap_or(len)
    }
}

/// What a task gives `hunt`.
#[derive(Clone, Copy)]
pub struct Mutations {
    /// How many letters a candidate has for each that `--letters` asks for.
    pub letters_each: usize,
    /// The greatest n, given m.
    pub longest_text: fn(usize) -> usize,
    /// Makes one random change over this many letters. It keeps the pattern's length.
    pub mutate: fn(&mut Candidate, usize, &mut Random),
    /// The text and the pattern of its [`Example`], whose text has this many letters.
    pub spell: fn(&Candidate, usize) -> (Word, Word),
    pub show: fn(&Candidate) -> String,
    /// The built-in worst cases by name, given the letters in the pattern and in the text.
    pub known: fn(usize, usize) -> Vec<(&'static str, Candidate)>,
}
