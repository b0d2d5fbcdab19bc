//! A guess at the text, which is unknown when a filter is chosen: that it resembles the patterns.

use crate::algorithms::auto_set::patterns::{TAIL, Tail, last_word};

/// How many patterns are sampled, and how many grams of each.
const SAMPLE: (usize, usize) = (64, 8);
/// The longest gram.
pub const MAX_GRAM: usize = 8;

pub struct Letters {
    counts: [u16; 256],
    total: usize,
    /// For each length, the chance that two grams are equal.
    equal: [f64; MAX_GRAM + 1],
}

impl Letters {
    pub fn of(tails: &[Tail]) -> Self {
        // The bytes before some places in the patterns, and how many of them belong to the pattern.
        let mut words = Vec::with_capacity(SAMPLE.0.min(tails.len()) * SAMPLE.1);
        let mut counts = [0; 256];
        for tail in tails.iter().step_by(tails.len().div_ceil(SAMPLE.0).max(1)) {
            for back in 0..tail.known().min(SAMPLE.1) {
                counts[usize::from(tail.byte(back))] += 1;
                words.push((last_word(&tail.bytes[..TAIL - back]), tail.known() - back));
            }
        }
        words.sort_unstable_by_key(|word| word.0);
        let mut equal = [1.0; MAX_GRAM + 1];
        for len in 1..=MAX_GRAM {
            let (mut last, mut run, mut grams, mut equal_pairs) = (None, 0usize, 0usize, 0);
            for (word, _) in words.iter().filter(|word| word.1 >= len) {
                let gram = Some(word >> (64 - 8 * len));
                run = if gram == last { run + 1 } else { 0 };
                (last, grams, equal_pairs) = (gram, grams + 1, equal_pairs + run);
            }
            // A small sample says little, so it is pulled towards a guess: 16 letters, and matches that
            // go on more often than chance would have it. In English that is 1/8 of them, and not 1/15.
            let going_on = f64::max(equal[1], equal[1].sqrt() / 2.0);
            let guess = if len == 1 { 1.0 / 16.0 } else { equal[len - 1] * going_on };
            let pairs = grams * grams.saturating_sub(1) / 2;
            equal[len] = (equal_pairs + 1) as f64 / (pairs as f64 + 1.0 / guess);
        }
        Self { counts, total: words.len(), equal }
    }

    /// How often each of the `values` of a `part` of a byte is expected. Some room is left for those
    /// that the sample lacks.
    pub fn shares(&self, values: usize, part: impl Fn(u8) -> usize) -> Vec<f32> {
        let weight = self.least_share();
        let mut shares = vec![8.0 * weight / values as f32; values];
        for (byte, count) in (0..=u8::MAX).zip(self.counts).filter(|&(_, count)| count > 0) {
            shares[part(byte)] += weight * f32::from(count);
        }
        shares
    }

    /// The least share of a byte that a pattern has: it counts once, though the sample may lack it.
    pub fn least_share(&self) -> f32 {
        1.0 / (self.total + 8) as f32
    }

    /// The chance that a gram of the text equals a given one.
    pub fn equal(&self, gram: usize) -> f64 {
        self.equal[gram]
    }

    /// The chance that two equal grams stay so for `more` letters.
    pub fn going_on(&self, gram: usize, more: usize) -> f64 {
        (self.equal[gram] / self.equal[gram - 1]).min(1.0).powi(more as i32)
    }
}
