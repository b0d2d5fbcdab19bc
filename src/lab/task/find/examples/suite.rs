//! The inputs of the conformance suite, smallest first within each group.

use std::sync::LazyLock;

use super::random::{
    A, TextAndPatterns, after_absent_letters, glued, long_text, of_length, planted, random_word,
    set,
};
use super::{multipliers, widen};
use crate::lab::random::Random;
use crate::lab::task::find::WORST_CASES;
use crate::lab::task::{Audience, Example, Task, Word};

/// Whether it is a large one, and its inputs.
type Group = (bool, Vec<TextAndPatterns>);

static FOR_ALL: LazyLock<Vec<Group>> = LazyLock::new(|| {
    let random = &mut Random::new(0, "check");
    vec![
        (false, known_faults()),
        (true, exhaustive(2, 5, 9)),
        (true, exhaustive(3, 3, 5)),
        (false, exhaustive(2, 3, 6)),
        (true, all_words(2, 12).map(|text| (text, vec![word("abbab")])).collect()),
        (false, boundaries()),
        (false, all_letters(random)),
        (true, exhaustive(2, 4, 6).into_iter().map(with_zeros).collect()),
        (true, (0..12_000).map(|index| glued(random, 2 + index % 13)).collect()),
        (true, (0..3000).map(|index| of_length(random, 2 + index % 39)).collect()),
        (true, (0..900).map(|index| of_length(random, 41 + index % 110)).collect()),
        (true, (0..1500).map(|_| planted(random)).collect()),
        (true, worst_cases()),
        (true, (0..150).map(|index| long_text(random, 1 + index * index / 75)).collect()),
        (false, vec![far_match()]),
        (false, long_patterns(random)),
    ]
});

static FOR_SETS: LazyLock<Vec<Group>> = LazyLock::new(|| {
    let random = &mut Random::new(0, "sets");
    vec![
        (true, (0..1500).map(|_| set(random, 12, 100)).collect()),
        (false, (0..2).map(|_| set(random, 4000, 2000)).collect()),
    ]
});

pub fn examples(task: &'static Task, audience: Audience) -> Vec<Example> {
    let (random, mut examples) = (&mut Random::new(0, "share"), Vec::new());
    let for_sets: &[Group] = if audience.prepares_sets { &FOR_SETS } else { &[] };
    let example = |words: &TextAndPatterns| Example::new(task, words.clone());
    for (is_large, inputs) in FOR_ALL.iter().chain(for_sets) {
        if audience.is_program {
            examples.extend(share_for_a_program(inputs, random).iter().map(example));
        } else {
            examples.extend(on_alphabet(task, inputs, if *is_large { 7 } else { 1 }, example));
        }
    }
    examples
}

/// Bytes get every example. The code is the same for wider symbols, so each of their multipliers gets
/// one in `share`.
pub fn on_alphabet<T>(
    task: &'static Task,
    all: &[T],
    share: usize,
    example: impl Fn(&T) -> Example,
) -> Vec<Example> {
    let (share, mut examples) = (if task.is_on_bytes() { 1 } else { share }, Vec::new());
    for &multiplier in multipliers(task) {
        let own = all.iter().skip(multiplier as usize % share).step_by(share);
        examples.extend(own.map(|one| Example { multiplier, ..example(one) }));
    }
    examples
}

/// A short pattern whose match is at a position that needs more than 16 bits.
pub fn far_match() -> TextAndPatterns {
    let (random, pattern) = (&mut Random::new(0, "far"), word("cdcddcdd"));
    ([random_word(random, 2, 66_000), pattern.clone()].concat(), vec![pattern])
}

/// Renames a to 0 and b to 1. Zero ends a string in C, and is what lies beyond the text of a plugin.
fn with_zeros((mut text, mut patterns): TextAndPatterns) -> TextAndPatterns {
    text.iter_mut().chain(patterns.iter_mut().flatten()).for_each(|letter| *letter -= A);
    (text, patterns)
}

/// A random sample of a group, in order. A program starts anew for each pattern, so all
/// would be too slow.
fn share_for_a_program(inputs: &[TextAndPatterns], random: &mut Random) -> Vec<TextAndPatterns> {
    const SHARE: usize = 80;
    let all = inputs
        .iter()
        .flat_map(|(text, patterns)| patterns.iter().map(move |pattern| (text, pattern)));
    let total = all.clone().count();
    let some = all.filter(|_| random.below(total) < SHARE);
    some.map(|(text, pattern)| (text.clone(), vec![pattern.clone()])).collect()
}

fn word(text: &str) -> Word {
    widen(text.as_bytes())
}

pub fn words_of(letters: u32, len: u32) -> impl Iterator<Item = Word> {
    (0..letters.pow(len)).map(move |number| {
        (0..len).map(|digit| A + number / letters.pow(digit) % letters).collect()
    })
}

pub fn all_words(letters: u32, longest: u32) -> impl Iterator<Item = Word> {
    (0..=longest).flat_map(move |len| words_of(letters, len))
}

/// All short patterns and texts. An input's patterns have one length, so that an algorithm that declines
/// one length is still checked on the others.
fn exhaustive(letters: u32, longest_pattern: u32, longest_text: u32) -> Vec<TextAndPatterns> {
    let with_patterns = |text: Word| {
        (0..=longest_pattern).map(move |m| (text.clone(), words_of(letters, m).collect()))
    };
    all_words(letters, longest_text).flat_map(with_patterns).collect()
}

/// Inputs on which published code has failed.
fn known_faults() -> Vec<TextAndPatterns> {
    let cases: [(&str, &[&str]); 6] = [
        ("GGAAA", &["GG"]),
        ("abcd", &["cde"]),
        ("ab\0", &["b\0\0"]),
        ("cacaccbccbcaccbc", &["cbcaccbc"]),
        ("xyz", &["xy", "z", "xyz"]),
        ("abab", &["ab", "", "ab", "ababa", "b"]),
    ];
    cases
        .map(|(text, patterns)| {
            (word(text), patterns.iter().map(|pattern| word(pattern)).collect())
        })
        .into()
}

/// Patterns and offsets around the sizes of machine words and vectors.
fn boundaries() -> Vec<TextAndPatterns> {
    let mut inputs = Vec::new();
    for m in [7, 8, 9, 15, 16, 17, 31, 32, 33, 63, 64, 65, 127, 128, 129] {
        inputs.push((vec![A; m.max(64) + 36], vec![vec![A; m]]));
        // One wrong letter at each place in turn, and then a match.
        let pattern: Word = (0..m as u32).map(|i| A + i * i % 7).collect();
        let misses = (0..m).flat_map(|wrong| {
            pattern.iter().enumerate().map(move |(i, &letter)| letter + 8 * u32::from(i == wrong))
        });
        inputs.push((misses.chain(pattern.clone()).collect(), vec![pattern]));
    }
    for k in 0..=130 {
        let padding = "x".repeat(k);
        inputs.push((word(&format!("{padding}abcdefghijklmnop")), vec![word("abcdefghijklmnop")]));
        inputs.push((word(&format!("{padding}axab{padding}")), vec![word("ab")]));
    }
    inputs
}

/// Inputs that use every byte value, so that none can serve as a sentinel.
fn all_letters(random: &mut Random) -> Vec<TextAndPatterns> {
    let mut text: Word = (0..256).chain(0..256).collect();
    random.shuffle(&mut text[256..]);
    let mut inputs: Vec<TextAndPatterns> = [1, 2, 5, 9, 40]
        .map(|m| (text.clone(), text.windows(m).step_by(m).map(<[u32]>::to_vec).collect()))
        .into();
    for (filler, m) in [0, 255].into_iter().flat_map(|filler| [1, 2, 4, 8, 17].map(|m| (filler, m)))
    {
        let pattern = [vec![A], vec![filler; m]].concat();
        inputs.push(([&pattern[..], &[filler], &pattern[..m]].concat(), vec![pattern]));
        inputs.push((vec![filler; 2 * m], vec![vec![filler; m]]));
    }
    inputs
}

fn worst_cases() -> Vec<TextAndPatterns> {
    let short = [(3, 300), (8, 300), (16, 300), (33, 1000), (65, 1000), (130, 1000)];
    let sizes = short.into_iter().chain([(5, 20_000), (34, 20_000), (200, 8000), (1024, 2100)]);
    let pairs = sizes.flat_map(|(m, n)| WORST_CASES.iter().map(move |family| (family.make)(m, n)));
    pairs.map(|(pattern, text)| (widen(&text), vec![widen(&pattern)])).collect()
}

/// Lengths at which a shift overflows one or two bytes.
fn long_patterns(random: &mut Random) -> Vec<TextAndPatterns> {
    [255, 256, 257, 65_536].map(|m| after_absent_letters(random, m)).into()
}
