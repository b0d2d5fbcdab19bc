//! Choosing the gram, the step and the table of [`Grams`](super::Grams).

use super::CANDIDATE_COST;
use super::buckets::share;
use super::letters::{Letters, MAX_GRAM};
use crate::algorithms::auto_set::patterns::Tail;
use crate::symbol::SPREAD;

/// Each has two bits of a byte: a low one for its last window, and a high one for its first.
pub const BUCKETS: usize = 4;
/// A bucket starts at each of these lengths beyond the shortest pattern's.
const LONGER: [usize; BUCKETS - 1] = [1, 2, 4];
/// The windows lie within this many last bytes of a pattern.
pub const REACH: usize = 16;
const STEPS: [usize; 3] = [1, 2, 4];

// The experiments `word-lists` and `sets` chose these.
/// The table has this many bytes for each pattern, within these bounds. It outgrows the upper one sooner
/// than fill up.
const BYTES_PER_PATTERN: usize = 40;
const BYTES: (usize, usize) = (1 << 11, 1 << 18);
const LEAST_BYTES_PER_PATTERN: usize = 8;
const BASE_COST: f64 = 0.7;
const LOOK_UP_COST: f64 = 3.3;
/// For a gram of over four bytes.
const SECOND_HALF_COST: f64 = 0.3;

#[derive(Clone, Copy)]
pub struct Layout {
    /// The length of a gram.
    pub gram: usize,
    pub step: usize,
    pub slots: usize,
}

impl Layout {
    /// The cheapest, with its cost and its buckets.
    pub fn choose<'a>(tails: &'a [Tail], letters: &Letters) -> (f64, Self, Vec<&'a [Tail]>) {
        let shortest = tails[0].known().min(REACH);
        let class = |len: usize| LONGER.iter().filter(|&more| len >= shortest + more).count();
        let buckets = share(tails, BUCKETS, class, |_, count| count * count);
        let ample = (BYTES_PER_PATTERN * tails.len()).clamp(BYTES.0, BYTES.1);
        let bytes =
            ample.max(LEAST_BYTES_PER_PATTERN * tails.len()).min(1 << 30).next_power_of_two();
        let layouts = STEPS.into_iter().flat_map(|step| {
            let longest = MAX_GRAM.min((shortest + 1).saturating_sub(step));
            (1..=longest).map(move |gram| Self { gram, step, slots: bytes / step })
        });
        let costs = layouts.map(|layout| (layout.cost(&buckets, letters), layout));
        let (cost, layout) = costs.min_by(|a, b| a.0.total_cmp(&b.0)).expect("a gram of 1 fits");
        (cost, layout, buckets)
    }

    fn cost(self, buckets: &[&[Tail]], letters: &Letters) -> f64 {
        let passing = buckets.iter().map(|tails| {
            // These may exceed 1, and so still tell layouts apart when all of them are poor.
            let equal = letters.equal(self.gram) * tails.len() as f64;
            let (one, gap) = (equal + tails.len() as f64 / self.slots as f64, self.gap(tails));
            // Where the last window is a pattern's, the first is more likely to be too.
            let both = one * one + equal * letters.going_on(self.gram, gap.min(self.gram));
            if gap == 0 { one } else { both.min(one) }
        });
        let look_up = LOOK_UP_COST + if self.gram > 4 { SECOND_HALF_COST } else { 0.0 };
        BASE_COST + look_up / self.step as f64 + CANDIDATE_COST * passing.sum::<f64>()
    }

    /// How far a bucket's first window is before its last. A *window* is so long that it always holds a
    /// gram that is looked up.
    pub fn gap(self, bucket: &[Tail]) -> usize {
        bucket[0].known().min(REACH) - (self.gram + self.step - 1)
    }

    /// For the two halves of a word that starts with a gram. Their low zeros push out the bytes beyond it.
    pub fn multipliers(self) -> [u32; 2] {
        [(self.gram, SPREAD >> 32), (self.gram.saturating_sub(4), SPREAD)].map(|(bytes, spread)| {
            let unused = 32 - 8 * bytes.min(4) as u32;
            ((spread as u32).unbounded_shr(unused) | 1).unbounded_shl(unused)
        })
    }

    pub fn shift(self) -> u32 {
        32 - self.slots.ilog2()
    }
}
