//! Examples whose letters are the symbols of words.

pub mod random;
pub mod suite;

use std::collections::BTreeSet;
use std::iter::repeat_with;

use self::random::A;
use super::notation::{compact, letter};
use super::{Letters, Words};
use crate::lab::random::Random;
use crate::lab::task::{Audience, Example, Examples, Input, Shrinker, Task, Word};

pub const EXAMPLES: Examples = Examples {
    padding: 0,
    input,
    is_valid: |_| true,
    suite: suite::examples,
    random: any,
    of_length,
    volume: Some(absent_patterns),
    simplify,
    show,
};

pub fn widen(bytes: &[u8]) -> Word {
    bytes.iter().map(|&byte| byte.into()).collect()
}

/// Each makes the letters of a wide alphabet differ in other bytes than the lowest.
pub fn multipliers(task: &Task) -> &'static [u64] {
    match task.reduction.map_or(1, |reduction| reduction.symbol_bytes) {
        1 => &[1],
        2 => &[1 << 8],
        4 => &[0x0101_0101, 1 << 24],
        _ => &[1 << 56, 1],
    }
}

fn input(example: &Example) -> Box<dyn Input> {
    let multiply = |word: &Word| -> Vec<u64> {
        word.iter().map(|&letter| example.multiplier.wrapping_mul(letter.into())).collect()
    };
    let mut words =
        Words::new(multiply(&example.text), example.patterns.iter().map(multiply).collect());
    if let Some(len) = example.pieces {
        words.breaks.extend((len..example.text.len()).step_by(len).map(|start| start as u32));
    }
    let spelling = example.task.exact().spelling.expect("a task of words has a spelling");
    (spelling.spell)(&Letters::Wide(words))
}

fn any(task: &'static Task, audience: Audience, m: usize, random: &mut Random) -> Example {
    let is_set = audience.prepares_sets && m >= random::LONGEST_IN_A_SET && random.below(2) == 0;
    let words = if is_set { random::set(random, 40, 300) } else { random::any(random, m) };
    Example { multiplier: *random.choose(multipliers(task)), ..Example::new(task, words) }
}

fn of_length(task: &'static Task, m: usize) -> Box<dyn Iterator<Item = Example>> {
    let mut random = Random::new(m as u64, "of one length");
    let simplest = [(vec![A; m], vec![vec![A; m]]), random::after_absent_letters(&mut random, m)];
    let others = repeat_with(move || random::of_length(&mut random, m));
    Box::new(simplest.into_iter().chain(others).map(move |words| Example::new(task, words)))
}

/// Random patterns of one length, with letters enough that they almost surely do not occur.
fn absent_patterns(task: &'static Task, longest: usize, random: &mut Random) -> Example {
    let m = random.between(12, 40).min(longest);
    let letters = if m >= 12 { *random.choose(&[26, 256]) } else { 256 };
    let mut word = |len: usize| random::random_word(random, letters, len);
    Example::new(task, (word(1 << 20), (0..16).map(|_| word(m)).collect()))
}

/// Renames each letter to the earliest of a, b and c that will do.
fn simplify(shrinker: &mut Shrinker) {
    for old in BTreeSet::from_iter(shrinker.best.letters_mut().map(|letter| *letter)) {
        for new in (A..A + 3).take_while(|&new| new != old) {
            let rename = |example: &mut Example| {
                example.letters_mut().filter(|own| **own == old).for_each(|own| *own = new);
            };
            if shrinker.try_edit(&rename) {
                break;
            }
        }
    }
}

fn show(Example { task, text, patterns, slack, multiplier, pieces }: &Example) -> Vec<String> {
    let show = |word: &Word| match word.len() {
        ..=80 => format!("\"{}\"", word.iter().map(|&symbol| letter(symbol)).collect::<String>()),
        len => format!("{} ({len} symbols)", compact(word)),
    };
    let mut lines =
        Vec::from_iter(patterns.iter().map(|word| format!("  pattern:  {}", show(word))));
    lines.push(format!("  text:     {}", show(text)));
    lines.extend(pieces.map(|len| format!("  cut into pieces of {len}")));
    if task.slack_axis().is_some() {
        lines.push(format!("  {}: at most {slack}", task.name));
    }
    if !task.is_on_bytes() {
        let label = task.exact().label;
        lines.push(format!("  as {label}, each its letter's code times {multiplier:#x}"));
    }
    lines
}
