//! The moves of a hunt on words.
//!
//! Changing only single letters soon reaches a local maximum. Worst cases are made of runs, periods and
//! pieces of the pattern, so most moves work on those.

use super::WORST_CASES;
use super::examples::widen;
use super::notation::compact;
use crate::lab::random::Random;
use crate::lab::task::{Candidate, Mutations};

pub const MUTATIONS: Mutations = Mutations {
    letters_each: 1,
    longest_text: |_| usize::MAX,
    mutate,
    spell: |candidate, len| (widen(&candidate.text(len)), widen(&candidate.pattern)),
    show: |own| format!("{} in ({})*", compact(&own.pattern), compact(&own.block[..own.period()])),
    known,
};

pub fn any_letter(letters: usize, random: &mut Random) -> u8 {
    b'a' + random.below(letters) as u8
}

/// Short pieces are likelier than long ones.
pub fn piece(word: &[u8], random: &mut Random) -> std::ops::Range<usize> {
    let start = random.below(word.len());
    let longest = random.between(1, word.len() - start);
    start..start + random.between(1, longest)
}

fn cycled(word: &[u8], from: usize, len: usize) -> Vec<u8> {
    word.iter().copied().cycle().skip(from).take(len).collect()
}

fn mutate(Candidate { pattern, block }: &mut Candidate, letters: usize, random: &mut Random) {
    let m = pattern.len();
    let new = any_letter(letters, random);
    let (in_pattern, in_block) = (piece(pattern, random), piece(block, random));
    match random.below(14) {
        0 => pattern[in_pattern.start] = new,
        1 => block[in_block.start] = new,
        // Fill a stretch.
        2 => pattern[in_pattern].fill(new),
        3 => block[in_block].fill(new),
        // Lengthen or shorten a run.
        4 => block.insert(in_block.start, block[in_block.start]),
        5 => drop(block.remove(in_block.start)),
        6 => drop(block.drain(in_block)),
        7 => {
            let moved = pattern.remove(in_pattern.start);
            let to = random.below(m);
            pattern.insert(to, pattern.get(to).copied().unwrap_or(moved));
        }
        // Copy a factor of the pattern into the block, or make the block of its end or start.
        8 => drop(block.splice(in_block, pattern[in_pattern].to_vec())),
        9 => *block = pattern[*random.choose(&[0, in_pattern.start])..].to_vec(),
        10 => *block = [&pattern[..=in_pattern.start], &[new]].concat(),
        // Rebuild the pattern from the block, and perhaps the block from the pattern.
        11 => *pattern = cycled(block, in_block.start, m),
        12 => {
            *pattern = cycled(block, in_block.start, m);
            block.insert(in_block.start, new);
        }
        // Make the pattern periodic, with one defect.
        _ => {
            *pattern = cycled(&pattern[in_pattern], 0, m);
            pattern[random.below(m)] = new;
        }
    }
}

fn known(m: usize, n: usize) -> Vec<(&'static str, Candidate)> {
    let mut known = Vec::new();
    for family in WORST_CASES.iter().filter(|family| family.shortest_pattern <= m) {
        let (pattern, block) = (family.make)(m, n);
        known.push((family.name, Candidate { pattern, block }));
    }
    known
}
