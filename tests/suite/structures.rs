//! The public structures against their definitions.

use std::collections::HashSet;

use needlework::structures::{SuffixAutomaton, prefix_function, suffix_array, z_array};
use proptest::prelude::*;

use crate::support::seeded;

fn matches_definitions(word: &[u32]) {
    let n = word.len();
    let borders: Vec<usize> = (1..=n)
        .map(|end| (0..end).rfind(|&len| word[..end].ends_with(&word[..len])).unwrap())
        .collect();
    assert_eq!(prefix_function(word), borders);
    let z: Vec<usize> =
        (0..n).map(|i| word.iter().zip(&word[i..]).take_while(|(a, b)| a == b).count()).collect();
    assert_eq!(z_array(word), z);
    let mut suffixes: Vec<u32> = (0..n as u32).collect();
    suffixes.sort_by_key(|&start| &word[start as usize..]);
    assert_eq!(suffix_array(word).unwrap(), suffixes);

    let automaton = SuffixAutomaton::new(word).unwrap();
    let factors: HashSet<&[u32]> = (1..=n).flat_map(|len| word.windows(len)).collect();
    assert_eq!(automaton.distinct_substrings(), factors.len() as u64);
    // The automaton is minimal: one state for each set of end positions.
    let ends =
        |factor: &[u32]| (0..=n).filter(|&end| word[..end].ends_with(factor)).collect::<Vec<_>>();
    assert_eq!(
        automaton.states(),
        1 + factors.iter().map(|factor| ends(factor)).collect::<HashSet<_>>().len()
    );
    assert_eq!(automaton.occurrences(&[]).len(), n + 1);
}

#[test]
fn all_short_words() {
    for len in 0..=7 {
        for number in 0..3u32.pow(len) {
            matches_definitions(
                &(0..len).map(|digit| number / 3u32.pow(digit) % 3).collect::<Vec<_>>(),
            );
        }
    }
}

#[test]
fn an_automaton_shows_its_states() {
    let automaton = SuffixAutomaton::new(&[7u32, 8]).unwrap();
    assert_eq!((automaton.states(), automaton.transitions()), (3, 3));
    assert_eq!(Vec::from_iter(automaton.edges(1)), [(8, 2)]);
    assert_eq!((automaton.link(0), automaton.link(2)), (None, Some(0)));
    assert_eq!(Vec::from_iter(automaton.accepting()), [2, 0]);
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn longer_words(word in prop::collection::vec(any::<u32>(), 0..70), letters in 1u32..12, spread in any::<u32>()) {
        matches_definitions(&word.iter().map(|letter| (letter % letters).wrapping_mul(spread)).collect::<Vec<_>>());
    }
}
