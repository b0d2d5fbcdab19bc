//! Patterns that are like a text, but do not occur in it.
//!
//! Each is a part of the text in which a few symbols are replaced by others from the text. If that
//! gives too few, because nearly all such words occur, the rest are drawn from all the absent words
//! over the text's letters.

use std::collections::BTreeSet;
use std::ops::ControlFlow::Continue;

use super::{Random, Unmeasurable};
use crate::lab::task::Input;
use crate::lab::task::find::Words;
use crate::symbol::Symbol;

/// Each round searches the text once, for this many candidates for each pattern still lacking.
const CANDIDATES: usize = 4;
/// The number of symbols that are replaced, in each round.
const REPLACED: [usize; 3] = [1, 2, 4];

pub fn patterns<S: Symbol + Ord + Default>(
    words: &mut Words<S>,
    m: usize,
    count: usize,
    random: &mut Random,
) -> Result<Vec<Vec<S>>, Unmeasurable> {
    let (n, mut absent) = (words.text.len(), Vec::new());
    for replaced in REPLACED {
        add_absent(words, &mut absent, count, &mut |text| {
            let mut word = text[random.below(n - m + 1)..][..m].to_vec();
            for _ in 0..replaced {
                word[random.below(m)] = text[random.below(n)];
            }
            word
        });
    }
    if absent.len() == count {
        return Ok(absent);
    }
    let mut letters = BTreeSet::new();
    letters.extend(words.text.iter().copied());
    let letters = Vec::from_iter(letters);
    match letters.len().checked_pow(m as u32).filter(|&all| all <= 2 * n + 2 * CANDIDATES * count) {
        Some(all) => {
            let codes = absent_codes(words, &letters, m, all);
            if codes.is_empty() {
                return Err(Unmeasurable(format!(
                    "no pattern of {m} is absent: the text holds every such word over its {} letters",
                    letters.len()
                )));
            }
            absent.resize_with(count, || {
                let code = codes[random.below(codes.len())] as usize;
                let digit = |place: u32| letters[code / letters.len().pow(place) % letters.len()];
                (0..m as u32).rev().map(digit).collect()
            });
        }
        // At least half of all words are absent, so this soon ends.
        None => {
            while absent.len() < count {
                add_absent(words, &mut absent, count, &mut |_| {
                    (0..m).map(|_| letters[random.below(letters.len())]).collect()
                });
            }
        }
    }
    Ok(absent)
}

/// Adds the candidates that do not occur, until there are `count`.
fn add_absent<S: Symbol + Ord + Default>(
    words: &mut Words<S>,
    absent: &mut Vec<Vec<S>>,
    count: usize,
    candidate: &mut dyn FnMut(&[S]) -> Vec<S>,
) {
    let lacking = count - absent.len();
    if lacking == 0 {
        return;
    }
    words.patterns = (0..CANDIDATES * lacking).map(|_| candidate(&words.text)).collect();
    // Equal candidates that occur would each be reported at every match.
    let mut seen = BTreeSet::new();
    words.patterns.retain(|word| seen.insert(word.clone()));
    let mut occurs = vec![false; words.patterns.len()];
    let _ = words.reference(&mut |found| {
        occurs[found.pattern as usize] = true;
        Continue(())
    });
    let candidates = words.patterns.drain(..).zip(occurs);
    absent.extend(candidates.filter(|(_, occurs)| !occurs).map(|(word, _)| word).take(lacking));
}

/// The words of length m over `letters` that do not occur. Each is given as a number whose digits are
/// its letters' indices. `all` is the number of words of that length.
fn absent_codes<S: Ord>(words: &Words<S>, letters: &[S], m: usize, all: usize) -> Vec<u32> {
    let mut occurs = vec![false; all];
    for (_, piece) in words.pieces() {
        let mut code = 0;
        for (index, letter) in piece.iter().enumerate() {
            code = (code * letters.len() + letters.partition_point(|known| known < letter)) % all;
            occurs[code] |= index + 1 >= m;
        }
    }
    (0..all as u32).filter(|&code| !occurs[code as usize]).collect()
}
