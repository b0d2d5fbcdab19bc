//! Choosing the layers and the tests of [`Shuffles`].

use std::array::from_fn;

use fearless_simd::Level;

use super::buckets::share;
use super::shuffles::{Layer, REACH, Shuffles, Test};
use super::{CANDIDATE_COST, Letters};
use crate::algorithms::auto_set::patterns::Tail;
use crate::structures::vectors::shuffle_bytes;

const BUCKETS: usize = u8::BITS as usize;
/// The bound on reads counts on these two.
const MAX_TESTS: usize = 8;
const MAX_LAYERS: usize = 3;

// These two are for each vector of ends.
const BASE_COST: f64 = 5.0;
const TEST_COST: f64 = 3.6;
/// Letters come in clusters, so a test rules out less than their shares suggest. It is taken if it seems
/// to save this part of its cost. The experiment `word-lists` chose it.
const LEAST_SAVING: f64 = 0.2;

impl Shuffles {
    /// With more patterns, most ends pass.
    pub const MAX_PATTERNS: usize = 192;

    /// The cheapest, with its cost and its buckets, if that is under `limit`.
    pub fn choose<'a>(
        level: Level,
        tails: &'a [Tail],
        letters: &Letters,
        mut limit: f64,
    ) -> Option<(f64, Self, Vec<&'a [Tail]>)> {
        if tails.len() > Self::MAX_PATTERNS {
            return None;
        }
        let (vector, mut best) = (shuffle_bytes(level), None);
        let builder = Builder::new(vector, if vector == 64 { 6 } else { 4 }, letters);
        // Building takes time, so it is not tried where these usual tests would already cost too much.
        let usual_tests = (3 + tails.len() / BUCKETS).min(tails[0].known().min(MAX_TESTS));
        let fewest = tails.len().div_ceil(Self::MAX_PATTERNS / MAX_LAYERS);
        for layers in fewest..=MAX_LAYERS.min(tails.len().div_ceil(BUCKETS)) {
            if BASE_COST + TEST_COST * (layers * usual_tests) as f64 >= limit * vector as f64 {
                break;
            }
            let choice = builder.build(tails, layers);
            if choice.0 < limit {
                (limit, best) = (choice.0, Some(choice));
            }
        }
        best
    }
}

struct Builder {
    /// The number of ends in a vector.
    vector: f64,
    bits: u32,
    /// How often each value of the low and of the high bits is expected.
    shares: [Vec<f32>; 2],
    /// Without this floor, the tests would go to the bytes that the sample lacks, and be too few.
    least_share: f32,
}

/// The low or the high `bits` of a byte.
fn part(byte: u8, bits: u32, is_high: bool) -> usize {
    usize::from(if is_high { byte >> (8 - bits) } else { byte % (1 << bits) })
}

impl Builder {
    fn new(vector: usize, bits: u32, letters: &Letters) -> Self {
        let shares = |is_high| letters.shares(1 << bits, |byte| part(byte, bits, is_high));
        Self {
            vector: vector as f64,
            bits,
            shares: [false, true].map(shares),
            least_share: letters.least_share(),
        }
    }

    fn build<'a>(&self, tails: &'a [Tail], layers: usize) -> (f64, Shuffles, Vec<&'a [Tail]>) {
        let equal: f32 = self.shares[0].iter().map(|share| share * share).sum();
        let class = |len: usize| len.min(MAX_TESTS);
        let rate = |len, count| (1.0 - (1.0 - equal).powf(count)).powi(class(len) as i32);
        // Consecutive runs make a bucket, and each layer has one of them.
        let runs = share(tails, layers * BUCKETS, class, rate);
        let (mut cost, mut built) = (BASE_COST / self.vector, Vec::new());
        for layer in 0..layers {
            let own = Vec::from_iter(runs.iter().copied().skip(layer).step_by(layers));
            let (own_cost, layer) = self.layer(&own);
            cost += own_cost;
            built.push(layer);
        }
        let mut rest = tails;
        let buckets = runs.chunks(layers).map(|runs| {
            let len: usize = runs.iter().map(|run| run.len()).sum();
            rest.split_off(..len).expect("the runs cover the tails")
        });
        (cost, Shuffles { bits: self.bits, layers: built }, buckets.collect())
    }

    /// Takes the best test for as long as that pays.
    fn layer(&self, runs: &[&[Tail]]) -> (f64, Layer) {
        let reach = runs[runs.len() - 1][0].known().min(REACH);
        // Only their rates are kept, as the tables would be most of a small set's peak memory.
        let mut choices = Vec::from_iter((0..2 * reach).map(|i| {
            let (back, is_high) = (i / 2, i % 2 == 1);
            (self.test(runs, back, is_high).1, back, is_high)
        }));
        let (mut layer, mut passing) = (Layer::default(), [1.0; BUCKETS]);
        let (test_cost, mut tests) = (TEST_COST / self.vector, 0);
        let cost =
            |passing: [f32; BUCKETS]| CANDIDATE_COST * f64::from(passing.iter().sum::<f32>());
        while tests < MAX_TESTS.min(2 * reach) {
            let after = choices.iter().map(|(rates, ..)| from_fn(|b| passing[b] * rates[b]));
            let best = after.enumerate().min_by(|a, b| cost(a.1).total_cmp(&cost(b.1)));
            let (best, after) = best.expect("some are left");
            if tests > 0 && cost(passing) - cost(after) < LEAST_SAVING * test_cost {
                break;
            }
            let (_, back, is_high) = choices.swap_remove(best);
            layer[usize::from(is_high)].push(self.test(runs, back, is_high).0);
            (passing, tests) = (after, tests + 1);
        }
        (test_cost * tests as f64 + cost(passing), layer)
    }

    /// Also returns the share of ends that it allows for each bucket.
    fn test(&self, runs: &[&[Tail]], back: usize, is_high: bool) -> (Test, [f32; BUCKETS]) {
        let (mut allowed, mut rates) = ([0u8; 64], [0.0; BUCKETS]);
        for (bucket, tails) in runs.iter().enumerate() {
            if tails[0].known() <= back {
                allowed.iter_mut().for_each(|buckets| *buckets |= 1 << bucket);
                rates[bucket] = 1.0;
                continue;
            }
            for value in tails.iter().map(|tail| part(tail.byte(back), self.bits, is_high)) {
                if allowed[value] >> bucket & 1 == 0 {
                    allowed[value] |= 1 << bucket;
                    rates[bucket] += self.shares[usize::from(is_high)][value].max(self.least_share);
                }
            }
        }
        (Test { back: back as u8, allowed }, rates)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::algorithms::auto_set::chunk::{Buffer, Chunk};
    use crate::algorithms::auto_set::marks::Marks;
    use crate::probe::Off;

    /// A search takes 6 bits only with AVX-512, so here both sizes run on whatever this CPU has.
    #[test]
    fn tests_of_either_size_mark_every_match_and_little_else() {
        let words = ["a", "é", "he", "she", "hers", "ushers", "héroes", "shepherds", "usherettes"];
        let words = words.map(str::as_bytes);
        let text = "ushers, héroes & usherettes; a shepherd's shepherds 0123456789".repeat(9);
        let (text, level) = (text.as_bytes(), Level::new());
        let tails = Vec::from_iter(words.iter().zip(0..).map(|(word, i)| Tail::new(word, i)));
        for (bits, layers) in [(4, 1), (4, 2), (6, 1), (6, 2)] {
            let (_, filter, buckets) =
                Builder::new(32, bits, &Letters::of(&tails)).build(&tails, layers);
            let (mut buffer, mut marks, mut marked) = (Buffer::new(), Marks::default(), Vec::new());
            let chunk = Chunk::new(level, text, 1..text.len() + 1, &mut buffer, &mut Off);
            let mut candidates = filter.mark(level, chunk, &mut marks, &mut Off);
            while !candidates.is_empty() {
                candidates.take_round(|end, buckets| {
                    let own =
                        (0..BUCKETS).filter(|bucket| buckets[end as usize] >> bucket & 1 == 1);
                    marked.extend(own.map(|bucket| (1 + end as usize, bucket)));
                    true
                });
            }
            let mut matches = 0;
            for (bucket, tails) in buckets.iter().enumerate() {
                for word in tails.iter().map(|tail| words[tail.number as usize]) {
                    for end in (1..=text.len()).filter(|&end| text[..end].ends_with(word)) {
                        assert!(marked.contains(&(end, bucket)), "{bits} bits, {layers} layers");
                        matches += 1;
                    }
                }
            }
            assert!(matches > 100 && marked.len() < matches + matches / 4, "{}", marked.len());
        }
    }
}
