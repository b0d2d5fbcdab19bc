//! Random inputs with the kinds of structure that matchers get wrong.

use super::widen;
use crate::lab::random::Random;
use crate::lab::task::Word;
use crate::lab::task::find::WORST_CASES;

pub type TextAndPatterns = (Word, Vec<Word>);

pub const A: u32 = b'a' as u32;
/// The longest pattern that [`set`] gives.
pub const LONGEST_IN_A_SET: usize = 29;

pub fn random_word(random: &mut Random, letters: usize, len: usize) -> Word {
    (0..len).map(|_| (A + random.below(letters) as u32) % 256).collect()
}

/// As often none at all as one of up to `longest`.
pub fn gap(random: &mut Random, longest: usize) -> usize {
    let (is_there, len) = (random.below(2) == 1, random.between(0, longest));
    if is_there { len } else { 0 }
}

/// One of all the kinds below, with a pattern of at most `longest` symbols.
pub fn any(random: &mut Random, longest: usize) -> TextAndPatterns {
    // Each order of magnitude is as likely as any other, and powers of two get their neighbours.
    let scale = 1 << random.between(1, longest.next_power_of_two().ilog2().max(1) as usize);
    let (least, most) = if random.below(4) == 0 { (scale - 1, scale + 1) } else { (1, scale) };
    let m = random.between(least, most).min(longest);
    let family = random.choose(&WORST_CASES);
    match random.below(8) {
        0 if m >= family.shortest_pattern => {
            let (pattern, text) = (family.make)(m, random.between(m + 1, 4 * m + 100));
            (widen(&text), vec![widen(&pattern)])
        }
        1 if random.below(20) == 0 => long_text(random, m),
        _ => of_length(random, m),
    }
}

/// A pattern of `m` symbols in a text that resembles it, over letters that may be awkward bytes.
pub fn of_length(random: &mut Random, m: usize) -> TextAndPatterns {
    let (mut text, mut patterns) = match random.below(4) {
        0 => overhanging(random, m),
        1 => near_misses(random, m),
        _ => glued(random, m),
    };
    let any = random.below(256) as u32;
    let letters =
        [[A, A + 1, A + 2], [0, 1, 2], [A, 0, 255], [255, 128, 127], [any, any ^ 128, any ^ 64]];
    let letters = letters[random.below(letters.len())];
    for letter in text.iter_mut().chain(&mut patterns[0]) {
        *letter = letters.get(letter.wrapping_sub(A) as usize).copied().unwrap_or(*letter);
    }
    (text, patterns)
}

/// A text that is long enough for a matcher to adapt to it. Stretches that resemble the pattern lie
/// between runs of `#`.
pub fn long_text(random: &mut Random, m: usize) -> TextAndPatterns {
    let (piece, patterns) = of_length(random, m);
    let mut text = Vec::new();
    while text.len() < 6000 + m {
        let len = random.below(3000);
        match random.below(4) {
            0 => text.extend(std::iter::repeat_n(u32::from(b'#'), len)),
            1 => text.extend(patterns[0][..random.between(1, m)].iter().cycle().take(len)),
            _ => text.extend(piece.iter().cycle().take(len)),
        }
    }
    (text, patterns)
}

/// A pattern that is random, or periodic but for one letter, and the number of its letters.
fn pattern(random: &mut Random, m: usize) -> (Word, usize) {
    let letters = random.between(2, 3);
    let period = if random.below(2) == 0 { m } else { random.between(1, m) };
    let mut pattern: Word =
        random_word(random, letters, period).into_iter().cycle().take(m).collect();
    pattern[random.below(m)] = A + random.below(letters) as u32;
    (pattern, letters)
}

/// A text of the pattern's own prefixes and suffixes, which finds faults in shift rules.
pub fn glued(random: &mut Random, m: usize) -> TextAndPatterns {
    let ((pattern, letters), mut text) = (pattern(random, m), Vec::new());
    for _ in 0..random.between(2, 14) {
        let cut = random.below(m);
        match random.below(6) {
            0 | 1 => text.extend(&pattern[..cut]),
            2 | 3 => text.extend(&pattern[cut..]),
            4 => text.extend(&pattern),
            _ => text.extend(random_word(random, letters, 1)),
        }
    }
    (text, vec![pattern])
}

/// Copies of the pattern, most with one letter changed, or two swapped as a weak hash would allow.
fn near_misses(random: &mut Random, m: usize) -> TextAndPatterns {
    let letters = [2, 3, 20, 256][random.below(4)];
    let (pattern, mut text) = (random_word(random, letters, m), Vec::new());
    for _ in 0..random.between(1, 5) {
        let (mut copy, at) =
            (pattern.clone(), [0, m - 1, random.below(m), random.below(m)][random.below(4)]);
        match random.below(4) {
            0 => {}
            1 => copy.swap(at, (at + 1) % m),
            2 => copy[at] ^= 1 << random.below(8),
            _ => copy[at] = random_word(random, letters, 1)[0],
        }
        let gap = gap(random, m + 1);
        text.extend(copy.into_iter().chain(random_word(random, letters, gap)));
    }
    (text, vec![pattern])
}

/// A pattern that would also match across an end of the text, if zeros lay beyond it.
fn overhanging(random: &mut Random, m: usize) -> TextAndPatterns {
    let (mut pattern, letters) = pattern(random, m);
    let (outside, padding) = ([1, random.between(1, m)][random.below(2)], random.below(2 * m));
    pattern[m - outside..].fill(0);
    let mut text =
        [&random_word(random, letters, outside + padding), &pattern[..m - outside]].concat();
    if random.below(3) == 0 {
        text.reverse();
        pattern.reverse();
    }
    (text, vec![pattern])
}

/// A match after letters that the pattern lacks, which force the longest shift.
pub fn after_absent_letters(random: &mut Random, m: usize) -> TextAndPatterns {
    let pattern = random_word(random, 20, m);
    let strangers =
        Word::from_iter(random_word(random, 20, m + 3).iter().map(|letter| letter - 32));
    ([&strangers[..], &pattern, &pattern[1..]].concat(), vec![pattern])
}

/// A random text, and a pattern cut from it.
pub fn planted(random: &mut Random) -> TextAndPatterns {
    let (letters, n) = ([2, 4, 20, 256][random.below(4)], random.between(1, 700));
    let text = random_word(random, letters, n);
    let longest = n.min(2 << random.below(8));
    let m = random.between(1, longest);
    let start = random.below(n - m + 1);
    let pattern = text[start..start + m].to_vec();
    (text, vec![pattern])
}

/// From half of `most` up to `most` patterns of mixed lengths. Most are cut from the text, and the
/// others repeat, lie within, or only just differ from an earlier one.
pub fn set(random: &mut Random, most: usize, longest_text: usize) -> TextAndPatterns {
    let (letters, n) =
        ([2, 4, 20][random.below(3)], random.between(longest_text / 2, longest_text));
    let (text, shortest) = (random_word(random, letters, n), [1, 2, 4, 9][random.below(4)]);
    let part = |word: &[u32], random: &mut Random| {
        let len = random.between(shortest, word.len().min(shortest + 20));
        word[random.below(word.len() - len + 1)..][..len].to_vec()
    };
    let mut patterns = vec![part(&text, random)];
    for _ in 1..random.between(most / 2, most) {
        let mut earlier = patterns[random.below(patterns.len())].clone();
        patterns.push(match random.below(6) {
            0 => earlier,
            1 => part(&earlier, random),
            2 => {
                let at = random.below(earlier.len());
                earlier[at] = A + random.below(letters) as u32;
                earlier
            }
            _ => part(&text, random),
        });
    }
    (text, patterns)
}
