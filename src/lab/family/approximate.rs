//! Hard words for matching with up to k errors. In the exact model, k is 0.

use super::{Case, Family, Generated, Random, Result};

/// Makes a pattern and a text from m, n and k.
type Make = fn(usize, usize, usize, &mut Random) -> (Vec<u8>, Vec<u8>);

pub struct HardWithErrors(&'static str, Make);

pub static FAMILIES: [HardWithErrors; 3] = [
    HardWithErrors("NoisyPeriod", noisy_period),
    HardWithErrors("NearMisses", near_misses),
    HardWithErrors("PiecesEverywhere", pieces_everywhere),
];

/// A letter that no pattern here has.
const ABSENT_LETTER: u8 = b'z';

impl Family for HardWithErrors {
    fn name(&self) -> &str {
        self.0
    }

    fn generate(&self, case: &Case) -> Result<Generated> {
        // When the word is to become a snake, it has one letter fewer than the snake has turns. So k
        // may equal its length, and is reduced here.
        let k = case.errors().min(case.m() - 1);
        let (pattern, text) = self.1(case.m(), case.n(), k, &mut case.random());
        Ok(Generated::words(text, vec![pattern; case.patterns()]))
    }
}

/// (abc)* in (abc)*, where on average k in every m letters of the text are replaced by z. So many
/// windows only just match, many only just fail, and those in step with the period are rejected late.
fn noisy_period(m: usize, n: usize, k: usize, random: &mut Random) -> (Vec<u8>, Vec<u8>) {
    let letter = |i: usize| b"abc"[i % 3];
    let noisy = |i: usize| if random.below(m) < k { ABSENT_LETTER } else { letter(i) };
    ((0..m).map(letter).collect(), (0..n).map(noisy).collect())
}

/// A random pattern over four letters, in copies of it that each have k + 1 random letters replaced by
/// z. A filter lets most of the copies through, and verifying them fails late.
fn near_misses(m: usize, n: usize, k: usize, random: &mut Random) -> (Vec<u8>, Vec<u8>) {
    let pattern = Vec::from_iter((0..m).map(|_| b'a' + random.below(4) as u8));
    let (mut text, mut places) = (Vec::with_capacity(n + m), Vec::from_iter(0..m));
    while text.len() < n {
        let start = text.len();
        text.extend(&pattern);
        random.shuffle(&mut places);
        places[..=k].iter().for_each(|place| text[start + place] = ABSENT_LETTER);
    }
    text.truncate(n);
    (pattern, text)
}

/// a^(m-k-1) b^(k+1) in a^n. Nothing matches, but a filter that searches for parts of the pattern finds
/// each part without a b at every position.
fn pieces_everywhere(m: usize, n: usize, k: usize, _: &mut Random) -> (Vec<u8>, Vec<u8>) {
    ([vec![b'a'; m - k - 1], vec![b'b'; k + 1]].concat(), vec![b'a'; n])
}
