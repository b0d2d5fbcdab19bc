//! The snakes of a hunt. Every other segment goes east, so they never touch themselves. Between those,
//! a and b are one step up and down, c and d are two steps, and so on.

use super::examples::{Heading, heading, length, step};
use crate::lab::formats::judge::JUDGE_POINTS;
use crate::lab::task::{Candidate, Mutations, Word, find};

pub const MUTATIONS: Mutations = Mutations {
    letters_each: 2,
    longest_text: |_| JUDGE_POINTS,
    spell: |candidate, len| (steps(&candidate.text(len), false), pattern(candidate)),
    show,
    known,
    ..find::MUTATIONS
};

fn steps(word: &[u8], starts_upright: bool) -> Word {
    let one = |(index, letter): (usize, &u8)| {
        let (length, goes_down) = (u32::from(letter - b'a') / 2 + 1, (letter - b'a') % 2 == 1);
        match (index.is_multiple_of(2) == starts_upright, goes_down) {
            (false, _) => step(length, Heading::East),
            (true, false) => step(length, Heading::North),
            (true, true) => step(length, Heading::South),
        }
    };
    word.iter().enumerate().map(one).collect()
}

/// Its first segment is vertical if its first letter goes down.
fn pattern(Candidate { pattern, .. }: &Candidate) -> Word {
    steps(pattern, (pattern[0] - b'a') % 2 == 1)
}

fn show(candidate: &Candidate) -> String {
    // An odd period swaps the horizontal and the vertical segments, so the snake repeats after two.
    let period = candidate.period();
    let block = candidate.text(if period.is_multiple_of(2) { period } else { 2 * period });
    format!("{} in ({})*", moves(&pattern(candidate)), moves(&steps(&block, false)))
}

fn moves(steps: &[u32]) -> String {
    let one =
        |&step: &u32| format!("{}{}", ["R", "U", "L", "D"][heading(step) as usize], length(step));
    Vec::from_iter(steps.iter().map(one)).join(",")
}

/// The worst words as staircases, with a step of 1 at each end.
fn known(m: usize, n: usize) -> Vec<(&'static str, Candidate)> {
    let staircase = |word: Vec<u8>| {
        let upwards = word.into_iter().map(|letter| b'a' + 2 * (letter - b'a'));
        [b'a'].into_iter().chain(upwards).chain([b'a']).collect()
    };
    let spell = |(name, Candidate { pattern, block })| {
        (name, Candidate { pattern: staircase(pattern), block: staircase(block) })
    };
    (find::MUTATIONS.known)(m - 2, n - 2).into_iter().map(spell).collect()
}
