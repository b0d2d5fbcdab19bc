//! The inputs that a hunt moves among. The task says what their letters mean, and how they change.

use serde::{Deserialize, Serialize};

use super::Length;
use crate::lab::random::Random;
use crate::lab::task::find::any_letter;
use crate::lab::task::{Candidate, Example, Task};

#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Terrain {
    pub task: &'static Task,
    pub m: usize,
    pub slack: usize,
    /// As `--letters` gives it.
    pub letters: usize,
}

impl Terrain {
    pub fn n(self, length: Length) -> usize {
        let n = match length {
            Length::Quick => (32 * self.m).max(1 << 14),
            Length::Confirming => (64 * self.m).max(1 << 16),
            Length::Final => (1000 * self.m).max(1 << 16),
        };
        n.min((self.task.mutations.longest_text)(self.m))
    }

    pub fn example(self, candidate: &Candidate, n: usize) -> Example {
        let (text, pattern) = (self.task.mutations.spell)(candidate, self.in_letters(n));
        Example { slack: self.slack, ..Example::new(self.task, (text, vec![pattern])) }
    }

    pub(super) fn random(self, random: &mut Random) -> Candidate {
        // Each candidate draws its own share of the letter a, so that some have long runs from the start.
        let (plain, block_len) = (random.fraction(), random.between(1, 2 * self.m));
        let mut letter = |_| if random.fraction() < plain { b'a' } else { self.letter(random) };
        let pattern = (0..self.in_letters(self.m)).map(&mut letter).collect();
        Candidate { pattern, block: (0..block_len).map(letter).collect() }
    }

    pub(super) fn neighbour(self, candidate: &Candidate, random: &mut Random) -> Candidate {
        let mut next = candidate.clone();
        for _ in 0..*random.choose(&[1, 1, 2, 3]) {
            (self.task.mutations.mutate)(&mut next, self.alphabet(), random);
            next.block.truncate(3 * self.m + 2);
            if next.block.is_empty() {
                next.block.push(self.letter(random));
            }
        }
        next
    }

    /// The task's built-in worst cases.
    pub(super) fn known(self) -> Vec<(&'static str, Candidate)> {
        (self.task.mutations.known)(self.in_letters(self.m), self.in_letters(self.n(Length::Final)))
    }

    fn in_letters(self, size: usize) -> usize {
        size - self.task.examples.padding
    }

    fn alphabet(self) -> usize {
        self.letters * self.task.mutations.letters_each
    }

    fn letter(self, random: &mut Random) -> u8 {
        any_letter(self.alphabet(), random)
    }
}
