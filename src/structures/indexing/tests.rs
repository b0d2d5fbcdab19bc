//! Each part against the plain array that it stands for.

use std::fmt::Debug;

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::test_runner::{Config, RngAlgorithm, TestRng, TestRunner};

use super::bit_vector::BitVector;
use super::packed::Packed;
use super::quad_vector::QuadVector;
use super::sorted_numbers::SortedNumbers;
use super::wavelet_tree::WaveletTree;
use super::*;
use crate::structures::suffix_array;

fn for_all<T: Debug>(cases: u32, inputs: impl Strategy<Value = T>, holds: impl Fn(T)) {
    let config = Config { cases, failure_persistence: None, ..Config::default() };
    let mut runner =
        TestRunner::new_with_rng(config, TestRng::deterministic_rng(RngAlgorithm::ChaCha));
    let outcome = runner.run(&inputs, |input| {
        holds(input);
        Ok(())
    });
    outcome.unwrap();
}

/// From one letter to many, small and large, and often skewed, so that trees get deep.
fn texts() -> impl Strategy<Value = Vec<u64>> {
    let shape = (1u64..40, prop_oneof![Just(1), Just(100), Just(u64::MAX / 40)], any::<bool>());
    (shape, vec(any::<u64>(), 0..600)).prop_map(|((sigma, scale, is_skewed), numbers)| {
        let letter = |own: u64| if is_skewed { own.trailing_zeros().into() } else { own };
        numbers.into_iter().map(|number| letter(number) % sigma * scale).collect()
    })
}

/// The start of each row's suffix, by plain sorting.
fn rows_of(text: &[u64]) -> Vec<usize> {
    let mut starts = Vec::from_iter(0..=text.len());
    starts.sort_by_key(|&start| &text[start..]);
    starts
}

#[test]
fn packed_numbers_of_every_width_come_back() {
    for_all(200, (0u32..=57, vec(any::<u64>(), 0..50)), |(width, numbers)| {
        let largest = (1 << width) - 1;
        let mut packed = Packed::zeros(numbers.len(), largest);
        // Setting a number must leave both its neighbours alone.
        for index in (0..numbers.len()).step_by(2).chain((1..numbers.len()).step_by(2)) {
            packed.set(index, numbers[index] & largest);
        }
        for (index, number) in numbers.iter().enumerate() {
            assert_eq!(packed.get(index), number & largest);
        }
    });
}

#[test]
fn a_bit_vector_ranks_as_counting_does() {
    for_all(100, vec(any::<bool>(), 0..1600), |bits| {
        let ones = Vec::from_iter((0..bits.len()).filter(|&position| bits[position]));
        let vector = BitVector::new(bits.len(), ones.iter().rev().copied());
        assert_eq!(Vec::from_iter(vector.ones()), ones);
        for position in 0..=bits.len() {
            assert_eq!(vector.rank(position), ones.partition_point(|&one| one < position));
            assert_eq!(vector.get(position), bits.get(position) == Some(&true));
        }
    });
}

#[test]
fn a_quad_vector_ranks_as_counting_does() {
    let holds = |digits: Vec<u8>| {
        let (vector, mut ranks) = (QuadVector::new(&digits), [0; 4]);
        for position in 0..=digits.len() {
            assert_eq!([0, 1, 2, 3].map(|digit| vector.rank(digit, position as u32)), ranks);
            if let Some(&digit) = digits.get(position) {
                assert_eq!(vector.get(position as u32), (digit.into(), ranks[usize::from(digit)]));
                ranks[usize::from(digit)] += 1;
            }
        }
    };
    for_all(100, vec(0u8..4, 0..700), holds);
    // These span blocks, and one digit alone makes the stored ranks as large as they can be.
    for_all(2, vec(0u8..4, 120_000), holds);
    (0..4).for_each(|digit| holds(vec![digit; 2 * 256 * 224]));
}

#[test]
fn sorted_numbers_find_the_last_below() {
    for_all(200, (1u64..3000, vec(any::<u64>(), 0..200)), |(largest, numbers)| {
        let mut numbers = Vec::from_iter(numbers.iter().map(|own| own % largest).chain([0]));
        numbers.sort_unstable();
        numbers.dedup();
        let mut packed = Packed::zeros(numbers.len(), largest);
        numbers.iter().enumerate().for_each(|(index, &number)| packed.set(index, number));
        let sorted = SortedNumbers::new(packed, numbers.len(), largest);
        for limit in 1..=largest {
            let index = numbers.partition_point(|&number| number < limit) - 1;
            assert_eq!(sorted.last_below(limit), (index, numbers[index]));
        }
    });
}

#[test]
fn a_wavelet_tree_ranks_as_counting_does() {
    for_all(100, texts(), |text| {
        let (alphabet, counts) = Alphabet::of(&text);
        let letters = Vec::from_iter(text.iter().map(|&symbol| alphabet.letter(symbol).unwrap()));
        let tree = WaveletTree::new(&letters, &counts);
        for (position, &symbol) in text.iter().enumerate() {
            let smaller = text.iter().filter(|&&other| other < symbol).count();
            let rank = |end: usize| text[..end].iter().filter(|&&other| other == symbol).count();
            let expected = [position / 2, position].map(|end| (smaller + rank(end)) as u32);

            let (mut down, mut along) = (tree.towards(letters[position]), Descent::default());
            let (mut range, mut place) = ([position as u32 / 2, position as u32], position as u32);
            loop {
                (range, place) = (tree.narrow(&mut down, range), tree.follow(&mut along, place));
                if down.is_over() {
                    break;
                }
            }
            assert_eq!((range, place, along.is_over()), (expected, expected[1], true));
        }
    });
}

#[test]
fn lf_and_the_samples_agree_with_the_sorted_suffixes() {
    for_all(100, (texts(), 1u32..9), |(text, step)| {
        let (starts, suffixes) = (rows_of(&text), suffix_array(&text).unwrap());
        let (samples, (alphabet, counts)) = (Samples::new(&suffixes, step), Alphabet::of(&text));
        let bwt = Bwt::new(&text, suffixes, (&alphabet, &counts));
        for (row, &start) in (0..).zip(&starts) {
            let is_sampled = row > 0 && start % step as usize == 0;
            let sample = samples.has(row).then(|| samples.start(row) as usize);
            assert_eq!(sample, is_sampled.then_some(start));
            if start > 0 {
                let mut descent = Descent::default();
                let mut longer = bwt.follow(&mut descent, row);
                while !descent.is_over() {
                    longer = bwt.follow(&mut descent, longer);
                }
                assert_eq!(starts[longer as usize], start - 1);
            }
        }
    });
}

#[test]
fn runs_agree_with_the_sorted_suffixes() {
    for_all(100, (texts(), 1usize..4), |(text, copies)| {
        let text = text[..text.len() / copies].repeat(copies);
        let (starts, (alphabet, counts)) = (rows_of(&text), Alphabet::of(&text));
        let runs = Runs::new(&text, &suffix_array(&text).unwrap(), (&alphabet, &counts));
        for pair in starts.windows(2) {
            assert_eq!(runs.neighbour(pair[1] as u32) as usize, pair[0]);
        }
        let (mut rows, mut toehold) = (runs.all_rows(), Toehold::default());
        for from in (0..text.len() / 2).rev() {
            let word = &text[from..text.len() / 2];
            rows = runs.prepend(alphabet.letter(word[0]).unwrap(), rows, &mut toehold);
            let before = starts.partition_point(|&start| &text[start..] < word);
            let end =
                before + starts[before..].partition_point(|&own| text[own..].starts_with(word));
            assert_eq!(rows, [before as u32, end as u32]);
            assert_eq!(runs.start(toehold) as usize, starts[end - 1]);
        }
    });
}

#[test]
fn keys_follow_the_order_of_the_suffixes_and_enclose_their_prefixes() {
    for_all(100, (texts(), 1usize..40), |(text, m)| {
        let (keys, suffixes) = (PrefixKeys::new(&text), suffix_array(&text).unwrap());
        let of_suffixes = keys.of_suffixes(&text);
        assert!(suffixes.is_sorted_by_key(|&start| of_suffixes[start as usize]));
        let keyed = KeyedSuffixes::new(suffixes, &of_suffixes);
        for (start, pattern) in text.windows(m).enumerate() {
            let [first, end] = keyed.ends(keys.of_pattern(pattern)).map(|mut end| {
                while end.is_long() {
                    keyed.bisect(&mut end);
                }
                keyed.finish(end)
            });
            assert!((first..end).any(|index| keyed.start(index) == start));
        }
    });
}
