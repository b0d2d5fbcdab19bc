//! The conformance suite on every registered algorithm, and the inputs that it lacks.
//!
//! The suite runs the copies of the algorithms that the library has compiled. Each search that a test
//! calls with another type of symbol, probe or closure is compiled again, so those are kept few.

use needlework::algorithms::*;
use needlework::matcher::{Algorithm, TextIndex, common_prefix, common_suffix};
use needlework::probe::{Counts, Event};
use needlework::{
    Finder, IndexedText, Matcher, Probe, Registry, SetFinder, Symbol, count, find, find_all,
};
use proptest::prelude::*;

use crate::defaults::vector_levels;
use crate::support::{Sandbox, seeded};

/// Two tests take alternate names, to use two cores.
fn check_half(half: usize) {
    let registry = Registry::builtin();
    for name in registry.names().skip(half).step_by(2) {
        match needlework::check(&registry, name) {
            Ok(passed) => {
                assert_ne!(name, "rolling-hash-unchecked", "the suite should expose it");
                let has_small_suite = ["eight-pass", "-scaled", "-tolerant", "queue-"]
                    .iter()
                    .any(|part| name.contains(part));
                let least = if has_small_suite { 300 } else { 10_000 };
                assert!(passed.searches > least, "{name}: {passed:?}");
                assert!(passed.declined == 0 || name == "bio-bndm", "{name}: {passed:?}");
            }
            Err(failure) => assert!(
                name == "rolling-hash-unchecked" && failure.is_wrong_answer(),
                "{name}: {failure}"
            ),
        }
    }
}

#[test]
fn every_even_algorithm_conforms() {
    check_half(0);
}

#[test]
fn every_odd_algorithm_conforms() {
    check_half(1);
}

fn conforms(name: &str) {
    let checked = needlework::check(&Registry::builtin(), name);
    checked.unwrap_or_else(|failure| panic!("{name}: {failure}"));
}

#[test]
fn parameters_conform() {
    for name in [
        "hash-q(q=3)",
        "sbndm-q(q=8)",
        "wfr(q=5)",
        "hash-chain(q=2)",
        "simd-filter(positions=1)",
        "fm-index(sample=1,batch=0)",
    ] {
        conforms(name);
    }
}

/// The widest level is the default, which is checked with all the algorithms.
#[test]
fn narrower_vectors_conform() {
    let (_widest, narrower) = vector_levels().split_last().unwrap();
    for (parameter, value) in narrower {
        conforms(&format!("auto({parameter}={value})"));
        conforms(&format!("auto-set({parameter}={value})"));
    }
}

#[test]
fn the_list_describes_every_algorithm() {
    let sandbox = Sandbox::new();
    let (text, json) = (sandbox.run("list").ok(), sandbox.run("list --json").ok());
    let entries: Vec<serde_json::Value> = serde_json::from_str(&json).unwrap();
    assert_eq!(entries.len(), Registry::builtin().names().count());
    for entry in entries {
        let field = |key: &str| entry[key].as_str().unwrap();
        assert!(!field("time").is_empty(), "{entry}");
        let departure = format!("  {}: {}\n", field("name"), field("departures"));
        assert_eq!(text.contains(&departure), !field("departures").is_empty(), "{entry}");
    }
}

fn by_windows<S: Symbol>(pattern: &[S], text: &[S]) -> Vec<usize> {
    (0..=text.len()).filter(|&at| text[at..].starts_with(pattern)).collect()
}

/// A symbol that is no integer, and is aligned less strictly than the integer of its width.
#[derive(Clone, Copy, Debug, PartialEq, Eq, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
struct Pair(u8, u8);

impl Symbol for Pair {}

fn an_index_agrees(index: impl TextIndex<Pair>, pattern: &[Pair], text: &[Pair]) {
    let (index, starts) = (IndexedText::new(index, text).unwrap(), by_windows(pattern, text));
    assert_eq!(
        (index.count(pattern), index.find(pattern)),
        (starts.len(), starts.first().copied())
    );
    assert_eq!(index.find_all(pattern), starts);
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn the_plain_api_agrees_with_a_test_of_each_window(
        pattern in prop::collection::vec(0u8..3, 0..7),
        text in prop::collection::vec(0u8..3, 0..300),
    ) {
        let starts = by_windows(&pattern, &text);
        let answers = (starts.clone(), starts.len(), starts.first().copied());
        let finder = Finder::new(Kmp, &pattern).unwrap();
        assert_eq!((finder.find_all(&text), finder.count(&text), finder.find(&text)), answers);
        assert_eq!((find_all(&pattern, &text), count(&pattern, &text), find(&pattern, &text)), answers);

        // These differ by multiples of the rolling hash's prime.
        let wide = |word: &[u8]| Vec::from_iter(word.iter().map(|&letter| u64::from(letter) * ((1 << 61) - 1)));
        assert_eq!(Finder::new(RollingHash::default(), &wide(&pattern)).unwrap().find_all(&wide(&text)), starts);

        let pairs = |word: &[u8]| Vec::from_iter(word.iter().map(|&letter| Pair(letter / 2, letter % 2)));
        let (pattern, text) = (pairs(&pattern), pairs(&text));
        assert_eq!(find_all(&pattern, &text), starts);
        an_index_agrees(SuffixAutomatonIndex, &pattern, &text);
        an_index_agrees(SuffixArrayIndex, &pattern, &text);
    }
}

#[test]
fn a_probe_hears_of_each_step() {
    let mut events: Vec<Event> = Vec::new();
    events.window(1);
    assert!(events.equal(b"a", 0, b"ba", 1));
    assert_eq!((events.read(b"ba", 0), events.read_slice(b"ba", 0, 2)), (b'b', &b"ba"[..]));
    assert_eq!(common_prefix(b"abc", 1..3, b"xabd", 1, &mut events), 1);
    let expected = [
        Event::Window { start: 1 },
        Event::Compare { pattern: 0, text: 1, len: 1, last_equal: true },
        Event::Read { text: 0, len: 1 },
        Event::Read { text: 0, len: 2 },
        Event::Compare { pattern: 1, text: 2, len: 2, last_equal: false },
    ];
    assert_eq!(events, expected);
}

#[test]
fn only_a_fixed_q_declines() {
    let mut matcher = HashQ::default();
    assert_eq!(Finder::new(matcher, b"a").unwrap().count(b"aba"), 2);
    matcher.set("q", 4).unwrap();
    assert!(Finder::new(matcher, b"abc").err().unwrap().to_string().contains("q = 4"));
    assert!(matcher.set("q", 9).is_err() && matcher.set("r", 1).is_err());
    assert!(Kmp.set("q", 1).is_err());
}

#[test]
fn huge_alphabets_work() {
    let text: Vec<u64> =
        (0..200_000u64).map(|i| (i % 70_001).wrapping_mul(0x2545_F491_4F6C_DD1D)).collect();
    let pattern = &text[100..5100];
    let expected = [100, 70_101, 140_102];
    assert_eq!(IndexedText::new(SuffixAutomatonIndex, &text).unwrap().find_all(pattern), expected);
    assert_eq!(IndexedText::new(SuffixArrayIndex, &text).unwrap().find_all(pattern), expected);
    assert_eq!(Finder::new(Bdm, pattern).unwrap().find_all(&text), expected);
    assert_eq!(Finder::new(Bndm, pattern).unwrap().find_all(&text), expected);
    assert_eq!(Finder::new(BoyerMoore, pattern).unwrap().find_all(&text), expected);
}

/// Under no multiplier of a short cycle do these fit the smallest table of masks.
#[test]
fn masks_are_found_for_symbols_that_differ_in_their_top_byte() {
    let pattern = [2u64, 24, 37, 58, 95, 120, 122, 138, 146, 152, 202, 248].map(|top| top << 56);
    let text = [&pattern[1..], &pattern].concat();
    assert_eq!(Finder::new(ShiftOr, &pattern).unwrap().find_all(&text), [11]);
    assert_eq!(Finder::new(Bndm, &pattern).unwrap().find_all(&text), [11]);
    assert_eq!(Finder::new(SbndmQ::default(), &pattern).unwrap().count(&text), 1);
}

/// Every run, with a mismatch at every place or none, against loops over `Probe::equal`.
fn runs_agree_with_a_loop<S: Symbol>(symbol: fn(u8) -> S) {
    let (from, window) = (2, 3);
    for len in 0..110 {
        let pattern: Vec<S> = (0..from + len + 1).map(|i| symbol(i as u8 % 7)).collect();
        let part = from..from + len;
        for mismatch in from - 1..=part.end {
            let mut text = [&vec![symbol(9); window], &pattern[..]].concat();
            text[window + mismatch] = symbol(8);

            let (mut expected, mut events) = (Vec::<Event>::new(), Vec::new());
            let equal = |&i: &usize| expected.equal(&pattern, i, &text, window + i);
            let suffix = part.clone().rev().take_while(equal).count();
            assert_eq!(common_suffix(&pattern, part.clone(), &text, window, &mut events), suffix);
            assert_eq!(events, expected);

            let (mut expected, mut counts) = (Counts::default(), Counts::default());
            let equal = |&i: &usize| expected.equal(&pattern, i, &text, window + i);
            let prefix = part.clone().take_while(equal).count();
            assert_eq!(common_prefix(&pattern, part.clone(), &text, window, &mut counts), prefix);
            assert_eq!(counts, expected);
        }
    }
}

#[test]
fn words_are_compared_as_symbols_would_be() {
    runs_agree_with_a_loop(|letter| letter);
    runs_agree_with_a_loop(|letter| u16::from(letter) << 8);
    runs_agree_with_a_loop(u32::from);
    runs_agree_with_a_loop(|letter| u64::from(letter) << 24);
}

fn random_bytes(len: usize) -> Vec<u8> {
    let next = |x: &u64| Some(x.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1));
    std::iter::successors(Some(1), next).map(|x| (x >> 56) as u8).take(len).collect()
}

/// From sets whose states all get a row of the table to sets where few do. Some patterns are
/// equal, and some overlap or contain others.
#[test]
fn sets_of_any_size_are_found() {
    let text = random_bytes(3000);
    for count in [10, 400, 600, 4000] {
        let patterns: Vec<Vec<u8>> =
            (0..count).map(|k| text[k * 7 % 1430..][..1 + k % 26].to_vec()).collect();
        let patterns = [&patterns[..], &patterns[..5]].concat();
        let hits = SetFinder::new(AhoCorasick, &patterns).unwrap().find_all(&text);
        let mut hits = Vec::from_iter(hits.iter().map(|hit| (hit.pattern, hit.start)));
        hits.sort();
        let starts = |k: usize| by_windows(&patterns[k], &text).into_iter().map(move |at| (k, at));
        assert_eq!(hits, (0..patterns.len()).flat_map(starts).collect::<Vec<_>>());
    }
}

#[test]
fn automata_work_beyond_their_tables() {
    let pattern = random_bytes(5000);
    let text = [&pattern[1..], &pattern, &pattern[..4999], &pattern].concat();
    assert_eq!(Finder::new(Bdm, &pattern).unwrap().find_all(&text), [4999, 14_998]);
    assert_eq!(Finder::new(Bom, &pattern).unwrap().find_all(&text), [4999, 14_998]);
}

#[test]
fn hashes_see_every_byte_of_a_wide_symbol() {
    fn reads_alike(matcher: impl Matcher<u64> + Copy + std::fmt::Debug) {
        let reads = |shift: u32| {
            let symbols: Vec<u64> =
                random_bytes(21_000).into_iter().map(|byte| u64::from(byte) << shift).collect();
            let (pattern, text) = symbols.split_at(1000);
            let mut counts = Counts::default();
            let _ = Finder::new(matcher, pattern)
                .unwrap()
                .search(text, &mut counts, &mut |_| std::ops::ControlFlow::Continue(()));
            counts.reads
        };
        let all: Vec<u64> = (0..64).step_by(8).map(reads).collect();
        assert!(all.iter().all(|&reads| reads < 4 * all[0]), "{matcher:?}: {all:?}");
    }
    reads_alike(Wfr::default());
    reads_alike(HashChain::default());
    reads_alike(HashQ::default());
    reads_alike(Horspool);
    reads_alike(Auto::default());
}
