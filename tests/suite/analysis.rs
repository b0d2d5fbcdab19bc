//! `analyse`, against known values, recounts and brute force.

use std::collections::BTreeMap;

use needlework::algorithms::*;
use needlework::probe::{Counts, Event, Probe};

use crate::counts::events;
use crate::support::Sandbox;

/// The events of a search for a pattern in a text.
type Search = fn(&[u8], &[u8]) -> Vec<Event>;

const COVERED: [(&str, Search); 12] = [
    ("naive", events::<Naive>),
    ("mp", events::<MorrisPratt>),
    ("kmp", events::<Kmp>),
    ("z", events::<Z>),
    ("horspool", events::<Horspool>),
    ("quick-search", events::<QuickSearch>),
    ("boyer-moore", events::<BoyerMoore>),
    ("turbo-bm", events::<TurboBm>),
    ("two-way", events::<TwoWay>),
    ("bdm", events::<Bdm>),
    ("bom", events::<Bom>),
    ("bndm", events::<Bndm>),
];

fn field<'a>(output: &'a str, name: &str) -> &'a str {
    output.lines().find_map(|line| line.strip_prefix(name)?.strip_prefix(": ")).unwrap()
}

fn number(text: &str) -> f64 {
    let (above, below) = text.split_once('/').unwrap_or((text, "1"));
    above.parse::<f64>().unwrap() / below.parse::<f64>().unwrap()
}

#[test]
fn the_known_values_come_out() {
    let sandbox = Sandbox::new();
    for (input, values) in [
        ("abaab --letters ab", ["1.937500 8/3", "1.250000 2", "1.039062 5/3", "1.239583 7/3"]),
        ("aaabaaa --letters ab", ["1.984375 4", "1.062500 2", "1.017578 5", "0.940625 4"]),
        ("GCAGAGAG --letters ACGT", ["1.333313 12/5", "1.236450 2", "0.314827 16/7", "0.312592"]),
    ] {
        for (name, value) in ["naive", "kmp", "horspool", "quick-search"].into_iter().zip(values) {
            let output = sandbox.run(&format!("analyse -a {name} {input}")).ok();
            let both = format!("{} {}", field(&output, "expected"), field(&output, "worst"));
            assert!(
                both == value || both.starts_with(&format!("{value} ")),
                "{name} {input}: {both}"
            );
        }
    }
}

#[test]
fn each_worst_text_has_the_stated_rate() {
    let sandbox = Sandbox::new();
    for (name, by) in
        COVERED.into_iter().flat_map(|(name, _)| [(name, "comparisons"), (name, "reads")])
    {
        let output = sandbox
            .run(&format!("analyse -a {name} abaabaab --letters abc --by {by} --out w"))
            .ok();
        let stats = sandbox
            .run(&format!("find -a {name} --stats --pattern-file w/pattern.bin w/text.bin"))
            .ok();
        let n = sandbox.read("w/text.bin").len() as f64;
        let error = number(field(&stats, by)) / n - number(field(&output, "worst"));
        assert!(n >= 100_000.0 && error.abs() < 0.001, "{name} by {by}: {output}{stats}");
    }
}

/// The reads on every text of nine letters, in which a is twice as likely as b or c.
fn by_brute_force(search: Search, pattern: &str) -> BTreeMap<u64, f64> {
    let mut distribution = BTreeMap::new();
    for number in 0..3usize.pow(9) {
        let text = Vec::from_iter((0..9).map(|digit| b"abc"[number / 3usize.pow(digit) % 3]));
        let mut counts = Counts::default();
        search(pattern.as_bytes(), &text).into_iter().for_each(|event| counts.record(event));
        let probability: f64 =
            text.iter().map(|&letter| if letter == b'a' { 0.5 } else { 0.25 }).product();
        *distribution.entry(counts.reads).or_insert(0.0) += probability;
    }
    distribution
}

#[test]
fn the_distribution_is_that_of_all_short_texts() {
    let sandbox = Sandbox::new();
    for pattern in ["a", "aba", "abaab"] {
        for (name, search) in COVERED {
            let options = "--letters abc --frequencies 2,1,1 --by reads --n 9";
            let output = sandbox.run(&format!("analyse -a {name} {pattern} {options}")).ok();
            let rows = output.split_once("reads,probability\n").unwrap().1.lines();
            let pairs = rows.map(|row| row.split_once(',').unwrap());
            // Sums of a few powers of two are exact.
            let given = BTreeMap::from_iter(
                pairs.map(|(cost, share)| (cost.parse().unwrap(), number(share))),
            );
            assert_eq!(given, by_brute_force(search, pattern), "{name} {pattern}");
        }
    }
}

#[test]
fn all_patterns_give_the_mean_and_the_worst() {
    let sandbox = Sandbox::new();
    let output = sandbox.run("analyse -a naive -m 4 --letters ab --out w").ok();
    assert_eq!(
        ["expected", "worst", "pattern"].map(|name| field(&output, name)),
        ["1.875000", "4", "aaaa"]
    );
    assert_eq!(sandbox.read("w/pattern.bin"), "aaaa");
    let table = sandbox.run("analyse -a naive,kmp -m 4 --letters ab --plot p.svg --out both").ok();
    assert!(table.contains("1.875000") && table.lines().count() == 3, "{table}");
    assert!(sandbox.read("p.svg").contains("kmp") && sandbox.path("both/kmp/text.bin").exists());
}

#[test]
fn what_cannot_be_exact_is_refused() {
    let sandbox = Sandbox::new();
    for (arguments, reason) in [
        ("auto abab", "vector filter"),
        ("memchr abab", "does not report its steps"),
        ("suffix-array abab", "does not move a window"),
        ("myers abab", "another task"),
        ("kmp abab --n 100000000", "smaller --n"),
    ] {
        let refusal =
            sandbox.run(&format!("analyse -a {arguments} --letters ab")).exits(3).says(&[reason]);
        assert_eq!(refusal.stdout, "");
    }
    sandbox.run("analyse -a kmp abc --letters ab").refuses(&["`c` at offset 2"]);
    sandbox.run("analyse -a kmp ab --letters aba").refuses(&["`a` twice"]);
    sandbox.run("analyse -a kmp ab --letters ab --frequencies 1,0").refuses(&["above 0"]);
    sandbox.run("analyse -a kmp -m 40 --letters ab").refuses(&["over 65,536 patterns"]);
}
