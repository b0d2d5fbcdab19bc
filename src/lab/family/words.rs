//! Families of generated words: random ones, and hard ones for one pattern, for sets and for errors.

use anyhow::ensure;

use super::builtin::{Builtin, of_words};
use super::{Case, Family, Generated, Result};
use crate::lab::task::find::WorstCase;

pub const FAMILIES: &[Builtin] = &[
    Builtin {
        numbers: &["sigma"],
        shortest_pattern: 0,
        validate: validate_sigma,
        ..of_words("Random", random)
    },
    Builtin {
        numbers: &["sigma", "copies", "changes"],
        shortest_pattern: 0,
        validate: validate_repetitive,
        ..of_words("Repetitive", repetitive)
    },
    of_words("SharedEnding", shared_ending),
    of_words("NestedRuns", nested_runs),
    of_words("NoisyPeriod", noisy_period),
    of_words("NearMisses", near_misses),
    of_words("PiecesEverywhere", pieces_everywhere),
];

/// A letter that no pattern of the families for errors has.
const ABSENT_LETTER: u8 = b'z';

impl Family for WorstCase {
    fn name(&self) -> &str {
        self.name
    }

    fn shortest_pattern(&self) -> usize {
        self.shortest_pattern
    }

    fn generate(&self, case: &Case) -> Result<Generated> {
        let (pattern, text) = (self.make)(case.m(), case.n());
        Ok(Generated::words(text, vec![pattern; case.patterns()]))
    }
}

fn validate_sigma(case: &Case) -> Result<()> {
    let task = case.task.exact();
    let most = task.spelling.map_or(0, |spelling| spelling.largest_letter.saturating_add(1));
    let fits = (1..=most).contains(&case.number("sigma"));
    ensure!(fits, "`sigma` must be from 1 to {most} on {}", task.alphabet);
    Ok(())
}

fn validate_repetitive(case: &Case) -> Result<()> {
    validate_sigma(case)?;
    let (n, copies, changes) = (case.n() as u64, case.number("copies"), case.number("changes"));
    ensure!((1..=n).contains(&copies), "`copies` must be from 1 to the text's {n} letters");
    ensure!(changes <= n / copies, "`changes` can be at most {}, the length of a copy", n / copies);
    ensure!(changes == 0 || case.number("sigma") > 1, "`changes` needs a `sigma` of at least 2");
    Ok(())
}

fn random(case: &Case) -> Result<Generated> {
    Ok(random_with_copies(case, case.n(), 0))
}

/// A random text of n / copies letters, and copies of it that each have `changes` letters replaced.
fn repetitive(case: &Case) -> Result<Generated> {
    let [copies, changes] = ["copies", "changes"].map(|name| case.number(name) as usize);
    Ok(random_with_copies(case, case.n() / copies, changes))
}

/// `len` equally likely letters, from a onwards if there are at most 26. Changed copies of them fill the
/// rest of the text.
fn random_with_copies(case: &Case, len: usize, changes: usize) -> Generated {
    let sigma = case.number("sigma");
    let first = if sigma <= 26 { b'a' } else { 0 };
    match sigma {
        ..=256 => Generated::words(text(case, len, changes, |rank| first + rank as u8), Vec::new()),
        _ => Generated::wide_words(text(case, len, changes, |rank| rank), Vec::new()),
    }
}

fn text<S: Copy + Ord>(
    case: &Case,
    len: usize,
    changes: usize,
    letter: impl Fn(u64) -> S,
) -> Vec<S> {
    let (sigma, mut random) = (case.number("sigma"), case.random());
    let mut text = Vec::with_capacity(case.n().next_multiple_of(len.max(1)));
    text.extend((0..len).map(|_| letter(random.below_u64(sigma))));
    while text.len() < case.n() {
        let copy = text.len();
        text.extend_from_within(..len);
        // Floyd's sampling, which draws once for each of the different places.
        for last in len - changes..len {
            let drawn = random.below(last + 1);
            let place = if text[copy + drawn] == text[drawn] { drawn } else { last };
            let rank = random.below_u64(sigma - 1);
            text[copy + place] = letter(rank + u64::from(letter(rank) >= text[place]));
        }
    }
    text.truncate(case.n());
    text
}

/// In a^n, runs of a's whose middle four letters spell the pattern's number in base 25, from b to z.
/// So a filter that tests only a pattern's start or end lets every position of the text through.
fn shared_ending(case: &Case) -> Result<Generated> {
    let mut patterns = vec![vec![b'a'; case.m()]; case.patterns()];
    for (mut number, pattern) in patterns.iter_mut().enumerate() {
        for letter in pattern[case.m().saturating_sub(4) / 2..].iter_mut().take(4) {
            *letter = b'b' + (number % 25) as u8;
            number /= 25;
        }
    }
    Ok(Generated::words(vec![b'a'; case.n()], patterns))
}

/// In a^n: a^m, a^(m-1) and so on down to a, and then again. Nearly all of them end at each position.
fn nested_runs(case: &Case) -> Result<Generated> {
    let patterns = (0..case.patterns()).map(|number| vec![b'a'; case.m() - number % case.m()]);
    Ok(Generated::words(vec![b'a'; case.n()], patterns.collect()))
}

/// m, and the errors k, which are fewer. When the word is to become a snake, it has one letter fewer
/// than the snake has turns. So the case's k may equal its length, and is reduced here.
fn length_and_errors(case: &Case) -> (usize, usize) {
    (case.m(), case.errors().min(case.m() - 1))
}

/// (abc)* in (abc)*, where on average k in every m letters of the text are replaced by z. So many
/// windows only just match, many only just fail, and those in step with the period are rejected late.
fn noisy_period(case: &Case) -> Result<Generated> {
    let ((m, k), mut random) = (length_and_errors(case), case.random());
    let letter = |i: usize| b"abc"[i % 3];
    let text = (0..case.n()).map(|i| if random.below(m) < k { ABSENT_LETTER } else { letter(i) });
    Ok(Generated::words(text.collect(), vec![(0..m).map(letter).collect(); case.patterns()]))
}

/// A random pattern over four letters, in copies of it that each have k + 1 random letters replaced by
/// z. A filter lets most of the copies through, and verifying them fails late.
fn near_misses(case: &Case) -> Result<Generated> {
    let ((m, k), mut random) = (length_and_errors(case), case.random());
    let pattern = Vec::from_iter((0..m).map(|_| b'a' + random.below(4) as u8));
    let (mut text, mut places) = (pattern.repeat(case.n().div_ceil(m)), Vec::from_iter(0..m));
    for copy in text.chunks_mut(m) {
        random.shuffle(&mut places);
        places[..=k].iter().for_each(|&place| copy[place] = ABSENT_LETTER);
    }
    text.truncate(case.n());
    Ok(Generated::words(text, vec![pattern; case.patterns()]))
}

/// a^(m-k-1) b^(k+1) in a^n. Nothing matches, but a filter that searches for parts of the pattern finds
/// each part without a b at every position.
fn pieces_everywhere(case: &Case) -> Result<Generated> {
    let (m, k) = length_and_errors(case);
    let pattern = [vec![b'a'; m - k - 1], vec![b'b'; k + 1]].concat();
    Ok(Generated::words(vec![b'a'; case.n()], vec![pattern; case.patterns()]))
}
