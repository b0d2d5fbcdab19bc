//! The examples for matching with errors, smallest first within each group.

use std::sync::LazyLock;

use crate::lab::random::Random;
use crate::lab::task::find::examples::random::{
    A, TextAndPatterns, gap, long_text, of_length, random_word,
};
use crate::lab::task::find::examples::suite::{all_words, far_match, on_alphabet, words_of};
use crate::lab::task::find::examples::{self as exact, multipliers};
use crate::lab::task::{Audience, Example, Examples, Task, Word};

pub const EXAMPLES: Examples = Examples {
    is_valid: |example| example.patterns.iter().all(|pattern| pattern.len() > example.slack),
    suite,
    random: |task, audience, m, random| {
        let longest = m.min(4 << random.below(9));
        let multiplier = *random.choose(multipliers(task));
        let is_set = audience.prepares_sets && random.below(2) == 0;
        let input = if is_set { set(random, longest, 12) } else { any(random, longest) };
        let is_cut = audience.prepares_sets && random.below(2) == 0;
        let pieces = is_cut.then(|| random.between(1, 4 * longest));
        Example { multiplier, pieces, ..example(task, input) }
    },
    volume: None,
    ..exact::EXAMPLES
};

fn example(task: &'static Task, (words, slack): (TextAndPatterns, usize)) -> Example {
    Example { slack, ..Example::new(task, words) }
}

fn suite(task: &'static Task, audience: Audience) -> Vec<Example> {
    let on_task = |inputs| on_alphabet(task, inputs, 5, |one| example(task, Clone::clone(one)));
    let mut examples = on_task(&SUITE[..]);
    if audience.prepares_sets {
        // It may search all the pieces as one text, and so find a match across two.
        let (sets, random) = (on_task(&SETS[..]), &mut Random::new(0, "pieces"));
        let cut = |whole: &Example| Example {
            pieces: Some(random.between(1, 4 * whole.m())),
            ..whole.clone()
        };
        let in_pieces = Vec::from_iter(sets.iter().map(cut));
        examples.extend(sets.into_iter().chain(in_pieces));
    }
    if audience.is_program {
        examples = one_pattern_of_some(examples);
    }
    examples
}

/// A program starts anew for each pattern. So it gets one pattern of each long example, and of some of
/// the many short ones.
fn one_pattern_of_some(mut examples: Vec<Example>) -> Vec<Example> {
    const LONGEST_SHORT: usize = 41;
    let random = &mut Random::new(0, "share");
    examples.retain(|example| example.m() > LONGEST_SHORT || random.below(8) == 0);
    for example in &mut examples {
        example.patterns = vec![random.choose(&example.patterns).clone()];
    }
    examples
}

static SETS: LazyLock<Vec<(TextAndPatterns, usize)>> = LazyLock::new(|| {
    let random = &mut Random::new(0, "sets");
    let small = Vec::from_iter((0..400).map(|index| set(random, 2 + index / 6, 12)));
    small
        .into_iter()
        .chain([(40, 150), (40, 150), (8, 600)].map(|(m, most)| set(random, m, most)))
        .collect()
});

/// Each with its k.
static SUITE: LazyLock<Vec<(TextAndPatterns, usize)>> = LazyLock::new(|| {
    let random = &mut Random::new(0, "check");
    let mut inputs = Vec::from_iter(exhaustive(2, 4, 7).chain(exhaustive(3, 3, 4)));
    inputs.extend((0..1500).map(|index| any(random, 2 + index % 40)));
    for m in [31, 32, 33, 63, 64, 65, 127, 128, 129] {
        let errors =
            [0, 1, 2, 3, 7, 8, 15, 16, m / 2, m - 2, m - 1].into_iter().chain(62..m.min(67));
        inputs.extend(errors.map(|k| (damaged_copies(random, m, k), k)));
    }
    for (m, k) in
        [(255, 254), (300, 255), (300, 256), (999, 0), (1000, 10), (1001, 100), (1000, 999)]
    {
        inputs.push((damaged_copies(random, m, k), k));
    }
    inputs.extend((0..40).map(|index| (long_text(random, 4 + 3 * index), index % 4)));
    inputs
        .extend((0..20).map(|index| (sparse_copies(random, 40 + 3 * index, index % 3), index % 3)));
    inputs.push((far_match(), 1));
    inputs
});

/// All short patterns and texts, with every k.
fn exhaustive(
    letters: u32,
    longest_pattern: u32,
    longest_text: u32,
) -> impl Iterator<Item = (TextAndPatterns, usize)> {
    all_words(letters, longest_text).flat_map(move |text| {
        let sizes = (1..=longest_pattern).flat_map(|m| (0..m as usize).map(move |k| (m, k)));
        sizes.map(move |(m, k)| ((text.clone(), words_of(letters, m).collect()), k))
    })
}

/// A pattern of at most `longest` symbols, a text, and k. Small values of k are the likeliest.
fn any(random: &mut Random, longest: usize) -> (TextAndPatterns, usize) {
    let m = random.between(1, longest);
    let k = random.below(m) >> random.below(5);
    let input = match random.below(32) {
        0 => sparse_copies(random, m, k),
        1..12 => of_length(random, m),
        _ => damaged_copies(random, m, k),
    };
    (input, k)
}

/// Up to `most` patterns of mixed lengths up to `longest`, some equal and some alike, in a text of their
/// damaged copies.
fn set(random: &mut Random, longest: usize, most: usize) -> (TextAndPatterns, usize) {
    let (letters, shortest) = ([2, 4, 4, 20][random.below(4)], random.between(1, longest));
    let k = random.below(shortest) >> random.below(4);
    let (mut text, mut patterns) = (Vec::new(), Vec::<Word>::new());
    for _ in 0..random.between(most / 2, most) {
        let len = random.between(shortest, longest);
        let mut pattern = random_word(random, letters, len);
        if !patterns.is_empty() && random.below(3) == 0 {
            let earlier = random.choose(&patterns);
            pattern = earlier[..earlier.len().min(len)].to_vec();
        }
        text.extend(damaged(&pattern, k, letters, random));
        patterns.push(pattern);
    }
    ((text, patterns), k)
}

/// The pattern with about k errors. They are all substitutions, or else edits of any kind.
fn damaged(pattern: &[u32], k: usize, letters: usize, random: &mut Random) -> Word {
    let (mut copy, kinds) = (pattern.to_vec(), [1, 3][random.below(2)]);
    for _ in 0..random.between(k.saturating_sub(1), k + 2) {
        let (at, new) = (random.below(copy.len()), A + random.below(letters + 1) as u32);
        match random.below(kinds) {
            1 if copy.len() > 1 => drop(copy.remove(at)),
            2 => copy.insert(at, new),
            _ => copy[at] = new,
        }
    }
    copy
}

fn damaged_copies(random: &mut Random, m: usize, k: usize) -> TextAndPatterns {
    let letters = [2, 4, 20][random.below(3)];
    let (pattern, mut text) = (random_word(random, letters, m), Vec::new());
    for _ in 0..random.between(1, 2 + 200 / (m + 40)) {
        let gap = gap(random, m.min(100) + 1);
        text.extend(random_word(random, letters, gap));
        text.extend(damaged(&pattern, k, letters, random));
    }
    (text, vec![pattern])
}

/// Three damaged copies far apart in a long random text, with one at each end. Matches are then rare
/// enough for an algorithm to use its filter.
fn sparse_copies(random: &mut Random, m: usize, k: usize) -> TextAndPatterns {
    let (pattern, mut text) = (random_word(random, 20, m), Vec::new());
    for gap in [random.between(4000, 8000), random.between(4000, 8000), 0] {
        text.extend(damaged(&pattern, k, 20, random));
        text.extend(random_word(random, 20, gap));
    }
    (text, vec![pattern])
}
