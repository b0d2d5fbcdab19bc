//! Operation counts against the published figures.

use std::ops::ControlFlow::Continue;
use std::ops::Range;

use needlework::algorithms::*;
use needlework::probe::Event;
use needlework::{Finder, Matcher};

use crate::support::Sandbox;

/// Matches, comparisons and reads.
fn stats(output: String) -> [u64; 3] {
    let values: Vec<u64> =
        output.lines().map(|line| line.split_once(": ").unwrap().1.parse().unwrap()).collect();
    values.try_into().unwrap()
}

fn on_family(algorithm: &str, family: &str, m: u64, n: u64) -> [u64; 3] {
    let sandbox = Sandbox::new();
    sandbox.run(&format!("generate {family} -n {n} -m {m} --out .")).ok();
    stats(
        sandbox
            .run(&format!("find -a {algorithm} --stats --pattern-file pattern.bin text.bin"))
            .ok(),
    )
}

/// Comparisons and reads.
fn counts(algorithm: &str, pattern: &[u8], text: &[u8]) -> [u64; 2] {
    let sandbox = Sandbox::new();
    let command = format!("find -a {algorithm} --stats --pattern-file pattern");
    let [_, comparisons, reads] =
        stats(sandbox.write("pattern", pattern).pipe(&command, text).ok());
    [comparisons, reads]
}

pub fn events<M: Matcher<u8> + Default>(pattern: &[u8], text: &[u8]) -> Vec<Event> {
    let (finder, mut events) = (Finder::new(M::default(), pattern).unwrap(), Vec::new());
    let _ = finder.search(text, &mut events, &mut |_| Continue(()));
    events
}

/// The text positions of each `Compare` event.
fn compared(events: Vec<Event>) -> Vec<Range<usize>> {
    let positions = |event| match event {
        Event::Compare { text, len, .. } => Some(text..text + len),
        _ => None,
    };
    events.into_iter().filter_map(positions).collect()
}

/// The most comparisons that KMP makes with one text symbol.
fn kmp_delay(pattern: &[u8], text: &[u8]) -> usize {
    let positions: Vec<usize> =
        compared(events::<Kmp>(pattern, text)).into_iter().flatten().collect();
    positions.chunk_by(|a, b| a == b).map(<[usize]>::len).max().unwrap()
}

#[test]
fn the_textbook_example() {
    let totals = [
        ("naive", 30),
        ("mp", 19),
        ("kmp", 18),
        ("boyer-moore", 17),
        ("horspool", 17),
        ("quick-search", 15),
        ("turbo-bm", 15),
        ("apostolico-giancarlo", 15),
        ("two-way", 20),
    ];
    for (algorithm, total) in totals {
        let output = Sandbox::new()
            .pipe(&format!("find -a {algorithm} --stats GCAGAGAG"), "GCATCGCAGAGAGTATACAGTACG");
        assert_eq!(stats(output.ok())[..2], [1, total], "{algorithm}");
    }
}

#[test]
fn runs_of_one_letter_hurt_whom_they_should() {
    let (m, n) = (32, 10_000);
    let windows = n - m + 1;
    assert_eq!(on_family("naive", "LastDiffers", m, n)[1], m * windows);
    for algorithm in ["mp", "kmp"] {
        assert_eq!(on_family(algorithm, "LastDiffers", m, n)[1], 2 * n - m);
    }
    for algorithm in ["bndm", "bom", "hash-chain"] {
        assert!(on_family(algorithm, "LastDiffers", m, n)[2] >= m * windows, "{algorithm}");
    }
    assert!(on_family("hash-chain", "FirstDiffers", m, n)[2] >= (m - 8) * windows);
    assert_eq!(on_family("horspool", "NearEndDiffers", m, n)[1], (m - 1) * windows);
    assert_eq!(on_family("horspool", "AllEqual", m, n)[..2], [windows, m * windows]);
}

#[test]
fn dense_matches_stay_linear_where_that_is_promised() {
    for algorithm in
        ["rolling-hash", "boyer-moore", "turbo-bm", "apostolico-giancarlo", "two-way", "z"]
    {
        assert_eq!(
            on_family(algorithm, "AllEqual", 5000, 10_000)[..2],
            [5001, 10_000],
            "{algorithm}"
        );
    }
}

#[test]
fn filters_need_their_fallback() {
    let (m, n) = (1000, 200_000);
    for family in ["BrokenRuns", "LateFlip"] {
        let [matches, comparisons, _] = on_family("simd-filter", family, m, n);
        assert!(matches == 0 && comparisons > n * m / 4, "{family}: {comparisons}");
        assert!(on_family("auto", family, m, n)[2] < 4 * n, "{family}");
    }
}

#[test]
fn coles_family() {
    let (k, r) = (17, 500);
    let (m, n) = (2 * k - 1, k - 1 + r * (k + 1));
    assert_eq!(on_family("boyer-moore", "Cole", m, n)[1], (3 * k - 2) * r);
    for algorithm in ["turbo-bm", "two-way"] {
        assert!(on_family(algorithm, "Cole", m, n)[1].abs_diff(2 * k * r) <= m, "{algorithm}");
    }
}

#[test]
fn crochemore_and_lecroqs_family() {
    let n = 33_000;
    assert_eq!(on_family("apostolico-giancarlo", "CrochemoreLecroq", 33, n)[1] * 1000 / n, 1484);
}

#[test]
fn fibonacci_words_delay_kmp() {
    let sandbox = Sandbox::new();
    sandbox.run("generate Fibonacci -n 14300 -m 143 --out .").ok();
    let (pattern, text) = (sandbox.read("pattern.bin"), sandbox.read("text.bin"));
    let (pattern, text) = (pattern.as_bytes(), text.as_bytes());
    assert_eq!(kmp_delay(pattern, text), 10);
    assert!(counts("kmp", pattern, text)[0] * 100 < 107 * text.len() as u64);
}

#[test]
fn the_largest_suffix_automata() {
    let sandbox = Sandbox::new();
    for (family, line) in
        [("MostStates", "states: 1999\n"), ("MostTransitions", "transitions: 2996\n")]
    {
        sandbox.run(&format!("generate {family} -n 1000 -m 4 --out .")).ok();
        sandbox.run("inspect automaton text.bin").says(&[line]);
    }
}

#[test]
fn hashes_modulo_a_power_of_two_collide() {
    for (unchecked, family, m) in [
        ("rolling-hash-unchecked", "ThueMorse", 1024),
        ("rolling-hash-unchecked(base=31)", "ThueMorse", 1024),
        ("rolling-hash-unchecked(base=258)", "EvenBase", 65),
    ] {
        assert_eq!(on_family(unchecked, family, m, m)[0], 1, "{unchecked}");
        assert_eq!(on_family("rolling-hash", family, m, m)[0], 0);
    }
}

#[test]
fn bndm_reads_about_the_average_case_optimum() {
    for (sigma, m) in [(2u32, 32), (4, 16), (4, 64), (20, 32)] {
        let optimum = 200_000.0 * (m as f64).log(sigma.into()) / m as f64;
        let ratio =
            on_family("bndm", &format!("Random(sigma:{sigma})"), m, 200_000)[2] as f64 / optimum;
        assert!((1.2..1.8).contains(&ratio), "sigma {sigma}, m {m}: {ratio}");
    }
}

/// The figures are those of symbol-by-symbol loops, on a word with runs of many lengths.
#[test]
fn comparing_by_words_changes_no_count() {
    let (mut shorter, mut word) = (b"a".to_vec(), b"ab".to_vec());
    while word.len() < 5000 {
        (word, shorter) = ([&word[..], &shorter].concat(), word);
    }
    let (pattern, text) = (&word[..100], &word[..5000]);
    assert_eq!(counts("mp", pattern, text), [5020, 5020]);
    assert_eq!(counts("kmp", pattern, text), [5020, 5020]);
    assert_eq!(counts("z", pattern, text), [5020, 5020]);
    assert_eq!(counts("two-way", pattern, text), [7860, 7860]);
    assert_eq!(counts("boyer-moore", pattern, text), [8380, 8540]);
    assert_eq!(counts("turbo-bm", pattern, text), [5900, 5940]);
    assert_eq!(counts("apostolico-giancarlo", pattern, text), [5420, 5580]);
}

#[test]
fn only_naive_compares_a_long_run_symbol_by_symbol() {
    let word = [b'a'; 100];
    assert_eq!(compared(events::<Naive>(&word, &word)).len(), 100);
    for steps in [
        compared(events::<MorrisPratt>(&word, &word)),
        compared(events::<Kmp>(&word, &word)),
        compared(events::<Z>(&word, &word)),
        compared(events::<TwoWay>(&word, &word)),
        compared(events::<Horspool>(&word, &word)),
        compared(events::<QuickSearch>(&word, &word)),
    ] {
        assert!(steps.iter().any(|run| run.len() > 90), "{steps:?}");
    }
}

#[test]
fn sbndm_q_shifts_by_the_period_after_a_match() {
    let text = b"ab".repeat(500);
    for m in [8, 64, 100] {
        let reads = counts("sbndm-q", &text[..m], &text)[1];
        assert_eq!(reads as usize, m * ((text.len() - m) / 2 + 1), "m = {m}");
        assert_eq!(reads, counts("bndm", &text[..m], &text)[1], "m = {m}");
    }
}

#[test]
fn kmps_delay_reaches_its_bound_and_no_more() {
    assert_eq!(kmp_delay(b"abaa", b"abacabaa"), 3);
    let golden_ratio = f64::midpoint(1.0, 5f64.sqrt());
    for m in 1..=12 {
        let mut worst = 0;
        for bits in 0..1 << m {
            let pattern: Vec<u8> = (0..m).map(|i| (bits >> i & 1) as u8).collect();
            // A symbol that is not in the pattern fails against every border that KMP tries.
            for matched in 0..m {
                let text = [&pattern[..matched], &vec![2; m]].concat();
                worst = worst.max(kmp_delay(&pattern, &text));
            }
        }
        let bound = ((m + 1) as f64).log(golden_ratio) as usize;
        assert!(worst <= bound, "m = {m}");
        assert!(worst == bound || ![1, 2, 4, 7, 12].contains(&m), "m = {m}");
    }
}
