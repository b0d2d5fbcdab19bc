//! `auto` and `auto-set` with every instruction set, on texts long enough for all their parts.

use std::io::{Write, stderr};
use std::ops::ControlFlow::Continue;
use std::sync::LazyLock;

use fearless_simd::Level;
use needlework::algorithms::{AhoCorasick, Auto, AutoSet, Kmp};
use needlework::matcher::{Algorithm, SetMatcher};
use needlework::probe::{Counts, Off};
use needlework::{Finder, SetFinder, Symbol};
use proptest::collection::vec;
use proptest::prelude::*;

use crate::support::seeded;

/// The parameter that chooses each instruction set of this CPU, with the widest last. It names those that
/// the CPU lacks, directly on standard error, as the harness hides what a passing test prints.
pub fn vector_levels() -> &'static [(&'static str, u64)] {
    static LEVELS: LazyLock<Vec<(&str, u64)>> = LazyLock::new(|| {
        let mut levels = vec![("portable", 1)];
        for (bits, name) in [(128, "SSE4.2"), (256, "AVX2"), (512, "AVX-512")] {
            if bits > x86_bits(Level::new()) {
                let _ = writeln!(stderr(), "skipped: the code for {name}, which this CPU lacks");
            } else if bits != x86_bits(Level::baseline()) {
                levels.push(("vector_bits", bits));
            }
        }
        levels
    });
    &LEVELS
}

/// The value of `vector_bits` that chooses a level, or 0 if none does.
fn x86_bits(level: Level) -> u64 {
    match level {
        #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
        Level::Sse4_2(_) => 128,
        #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
        Level::Avx2(_) => 256,
        #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
        Level::Avx512(_) => 512,
        _ => 0,
    }
}

pub fn every_level<A: Algorithm + Default>() -> Vec<A> {
    let with = |&(name, value): &(&str, u64)| {
        let mut algorithm = A::default();
        algorithm.set(name, value).unwrap();
        algorithm
    };
    vector_levels().iter().map(with).collect()
}

/// A nearly periodic pattern, and a text whose stretches resemble it in different ways.
fn changing_text(longest: usize) -> impl Strategy<Value = (Vec<u8>, Vec<u8>)> {
    let m = prop_oneof![1usize..12, 1usize..300];
    let stretches = vec((0u8..6, prop_oneof![1..100usize, 1..longest]), 1..8);
    (vec(0u8..2, 1..6), m, prop::option::of(0usize..300), stretches).prop_map(
        |(unit, m, defect, stretches)| {
            let mut pattern: Vec<u8> = unit.iter().copied().cycle().take(m).collect();
            defect.into_iter().for_each(|at| pattern[at % m] ^= 1);
            let mut text = Vec::new();
            for (kind, len) in stretches {
                match kind {
                    0 => text.extend(unit.iter().cycle().take(len)),
                    1 => text.extend(pattern.iter().cycle().take(len)),
                    2 => text.extend(pattern[..=len % m].iter().chain(&pattern).cycle().take(len)),
                    3 => text.extend((0..).flat_map(|i| &pattern[..=i * i / 3 % m]).take(len)),
                    4 => text.extend((0..len).map(|i| (i * i / 7 % 2) as u8)),
                    _ => text.extend(std::iter::repeat_n(9, len)),
                }
            }
            (pattern, text)
        },
    )
}

fn spell<S: Symbol>(word: &[u8], symbol: fn(u8) -> S) -> Vec<S> {
    word.iter().map(|&letter| symbol(letter)).collect()
}

fn auto_agrees<S: Symbol>(pattern: &[u8], text: &[u8], expected: &[usize], symbol: fn(u8) -> S) {
    let (pattern, text) = (spell(pattern, symbol), spell(text, symbol));
    assert_eq!(needlework::count(&pattern, &text), expected.len());
    let mut all_counts = Vec::new();
    for (level, auto) in every_level::<Auto>().into_iter().enumerate() {
        // Each copy of the text lies differently in memory.
        let shifted = [&vec![symbol(0); 5 * level], &text[..]].concat();
        let (finder, text) = (Finder::new(auto, &pattern).unwrap(), &shifted[5 * level..]);
        let (mut counts, mut starts) = (Counts::default(), Vec::new());
        let _ = finder.search(text, &mut counts, &mut |start| {
            starts.push(start);
            Continue(())
        });
        assert_eq!((&starts[..], finder.count(text)), (expected, expected.len()), "{auto:?}");
        assert!(counts.reads <= (16 * text.len() + 4 * pattern.len()) as u64);
        all_counts.push(counts);
    }
    assert!(all_counts.iter().all(|&counts| counts == all_counts[0]), "{all_counts:?}");
}

fn auto_set_agrees<S: Symbol>(patterns: &[Vec<u8>], text: &[u8], symbol: fn(u8) -> S) {
    let expected = SetFinder::new(AhoCorasick, patterns).unwrap().find_all(text);
    let mut each = vec![0; patterns.len()];
    expected.iter().for_each(|hit| each[hit.pattern] += 1);
    let (patterns, text) =
        (Vec::from_iter(patterns.iter().map(|one| spell(one, symbol))), spell(text, symbol));
    for auto in every_level::<AutoSet>() {
        let finder = SetFinder::new(auto, &patterns).unwrap();
        let (mut counts, mut hits) = (Counts::default(), Vec::new());
        let _ = finder.search(&text, &mut counts, &mut |hit| {
            hits.push(hit);
            Continue(())
        });
        hits.sort_unstable();
        assert!(hits == expected && finder.count_each(&text) == each, "{auto:?}");
        assert!(counts.reads <= (128 * text.len() + patterns.concat().len() + 256) as u64);
    }
}

proptest! {
    #![proptest_config(seeded(250))]

    #[test]
    fn auto_is_right_and_counts_alike_with_any_instructions((pattern, text) in changing_text(15_000)) {
        let expected = Finder::new(Kmp, &pattern).unwrap().find_all(&text);
        assert_eq!(needlework::find_all(&pattern, &text), expected);
        auto_agrees(&pattern, &text, &expected, |letter| letter);
        match text.len() % 3 {
            0 => auto_agrees(&pattern, &text, &expected, |letter| u16::from(letter) << 8),
            1 => auto_agrees(&pattern, &text, &expected, u32::from),
            _ => auto_agrees(&pattern, &text, &expected, |letter| u64::from(letter) << 40),
        }
    }
}

proptest! {
    #![proptest_config(seeded(40))]

    #[test]
    fn auto_set_goes_to_the_automaton_and_back(
        (pattern, text) in changing_text(40_000),
        cuts in vec((any::<usize>(), prop_oneof![1usize..20, 8usize..90]), 0..8),
    ) {
        let cut = |(at, len): (usize, usize)| text[at % text.len()..].iter().take(len).copied().collect();
        let patterns: Vec<Vec<u8>> = cuts.into_iter().map(cut).chain([pattern]).collect();
        auto_set_agrees(&patterns, &text, |letter| letter);
        auto_set_agrees(&patterns, &text, u32::from);
    }
}

proptest! {
    #![proptest_config(seeded(150))]

    /// The sizes, lengths and alphabets lead to each filter, alone and in several groups.
    #[test]
    fn auto_set_finds_patterns_of_mixed_lengths(
        text in vec(any::<u8>(), 1..10_000),
        letters in prop::sample::select(vec![2u16, 4, 26, 256]),
        shortest in prop::sample::select(vec![1usize, 2, 4, 5, 8, 12, 20, 24, 33, 70]),
        spread in prop::sample::select(vec![1usize, 10, 40]),
        cuts in prop_oneof![1..10usize, 10..200usize, 200..1500usize]
            .prop_flat_map(|patterns| vec(any::<(u16, u8, u8)>(), patterns)),
    ) {
        let text = Vec::from_iter(text.iter().map(|&byte| (u16::from(byte) % letters) as u8));
        // Some begin with zeros from before the text, and some have a letter changed.
        let padded = [&[0; 3], &text[..], &[0; 110]].concat();
        let cut = |(at, more, change): (u16, u8, u8)| {
            let (at, len) = (usize::from(at) % text.len(), shortest + usize::from(more) % spread);
            let mut pattern = padded[at..at + len].to_vec();
            pattern[usize::from(change) % len] ^= u8::from(change < 64);
            pattern
        };
        let patterns = Vec::from_iter(cuts.into_iter().map(cut));
        auto_set_agrees(&patterns, &text, |letter| letter);
        match text.len() % 3 {
            0 => auto_set_agrees(&patterns, &text, |letter| u16::from(letter) << 8),
            1 => auto_set_agrees(&patterns, &text, |letter| u32::from(letter).pow(3)),
            _ => auto_set_agrees(&patterns, &text, |letter| u64::from(letter) << 40),
        }
    }
}

/// Only one period of such a pattern is hashed. Each match lies at another place in its step.
#[test]
fn auto_finds_a_long_periodic_pattern_among_other_letters() {
    for period in [1, 2, 7, 15] {
        let pattern = Vec::from_iter((0..1100).map(|i| b'a' + (i % period) as u8));
        let (mut text, mut expected) = (Vec::new(), Vec::new());
        for gap in 0..2 * period {
            text.resize(text.len() + 150_000 + gap, b'-');
            expected.push(text.len());
            text.extend(&pattern);
        }
        auto_agrees(&pattern, &text, &expected, |letter| letter);
    }
}

/// There are five billion matches.
#[test]
fn counting_a_set_takes_no_step_for_each_match() {
    let (text, patterns) = (vec![b'a'; 100_000], vec![&b"aa"[..]; 50_000]);
    let (auto, mut counts, mut steps) = (AutoSet::default(), vec![0; patterns.len()], 0);
    auto.count_matches(
        &auto.prepare(&patterns).unwrap(),
        &text,
        &mut Off,
        &mut |pattern, count| {
            counts[pattern] += count;
            steps += 1;
            assert!(steps < 100 * (text.len() + patterns.len()));
        },
    );
    assert_eq!(counts, vec![99_999; 50_000]);
}

/// Filtering reads each match, and the automaton only each symbol of the text.
#[test]
fn a_large_set_with_many_matches_is_still_filtered() {
    let mut state = 1u64;
    let text = Vec::from_iter((0..60_000).map(|_| {
        state = state.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
        (state >> 62) as u8
    }));
    let patterns = Vec::from_iter(text.windows(64));
    let (finder, mut counts, mut found) =
        (SetFinder::new(AutoSet::default(), &patterns).unwrap(), Counts::default(), 0);
    let _ = finder.search(&text, &mut counts, &mut |hit| {
        found += usize::from(hit.start == hit.pattern);
        Continue(())
    });
    assert_eq!(found, patterns.len());
    // Verifying leaves out the last eight bytes, which the look-up has read.
    assert!(counts.comparisons >= (64 - 8) * patterns.len() as u64, "{counts:?}");
}

/// Most windows match, and their patterns are given up to nine times. The automaton compares nothing.
#[test]
fn patterns_cut_from_similar_lines_are_filtered_and_reported_with_all_their_copies() {
    let line =
        |i| format!("job {:03} was accepted from host-{:02} and put in the queue\n", i % 97, i % 7);
    let text = String::from_iter((0..1500).map(line)).into_bytes();
    let windows = text.windows(32).step_by(41).zip((1..=9).cycle());
    let patterns = Vec::from_iter(windows.flat_map(|(window, times)| vec![window.to_vec(); times]));
    auto_set_agrees(&patterns[..600], &text, |letter| letter);

    let (finder, mut counts) =
        (SetFinder::new(AutoSet::default(), &patterns).unwrap(), Counts::default());
    let mut is_matched = vec![false; text.len()];
    let _ = finder.search(&text, &mut counts, &mut |hit| {
        is_matched[hit.start] = true;
        Continue(())
    });
    let matched = is_matched.iter().filter(|&&is| is).count();
    assert!(2 * matched > text.len(), "{matched} of {}", text.len());
    assert!(counts.comparisons >= (32 - 8) * matched as u64, "{matched}: {counts:?}");
}
