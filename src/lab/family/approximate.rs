//! Hard words for matching with errors. In the exact model they have k = 0.

use super::{Case, Family, Generated, Random, Result};

/// From m, n and k, a pattern and a text.
type Make = fn(usize, usize, usize, &mut Random) -> (Vec<u8>, Vec<u8>);

pub struct HardWithErrors(&'static str, Make);

pub static FAMILIES: [HardWithErrors; 3] = [
    HardWithErrors("NoisyPeriod", noisy_period),
    HardWithErrors("NearMisses", near_misses),
    HardWithErrors("PiecesEverywhere", pieces_everywhere),
];

/// A letter that no pattern here has.
const STRANGER: u8 = b'z';

impl Family for HardWithErrors {
    fn name(&self) -> &str {
        self.0
    }

    fn generate(&self, case: &Case) -> Result<Generated> {
        // A word that becomes a snake is shorter than its pattern, and may have no more than k letters.
        let k = case.errors().min(case.m() - 1);
        let (pattern, text) = self.1(case.m(), case.n(), k, &mut case.random());
        Ok(Generated::words(text, vec![pattern; case.patterns()]))
    }
}

/// (abc)* in (abc)* with k strangers in m letters on average, so that many windows just match and
/// many just fail, and none can be given up early.
fn noisy_period(m: usize, n: usize, k: usize, random: &mut Random) -> (Vec<u8>, Vec<u8>) {
    let letter = |i: usize| b"abc"[i % 3];
    let noisy = |i: usize| if random.below(m) < k { STRANGER } else { letter(i) };
    ((0..m).map(letter).collect(), (0..n).map(noisy).collect())
}

/// A random pattern over four letters, in copies of it that each have k + 1 strangers at random
/// places. A filter passes most of them, and verifying fails late.
fn near_misses(m: usize, n: usize, k: usize, random: &mut Random) -> (Vec<u8>, Vec<u8>) {
    let pattern = Vec::from_iter((0..m).map(|_| b'a' + random.below(4) as u8));
    let (mut text, mut places) = (Vec::with_capacity(n + m), Vec::from_iter(0..m));
    while text.len() < n {
        let start = text.len();
        text.extend(&pattern);
        random.shuffle(&mut places);
        places[..=k].iter().for_each(|place| text[start + place] = STRANGER);
    }
    text.truncate(n);
    (pattern, text)
}

/// a^(m-k-1) b^(k+1) in a^n. Nothing matches, but the pieces that have no b do everywhere.
fn pieces_everywhere(m: usize, n: usize, k: usize, _: &mut Random) -> (Vec<u8>, Vec<u8>) {
    ([vec![b'a'; m - k - 1], vec![b'b'; k + 1]].concat(), vec![b'a'; n])
}
