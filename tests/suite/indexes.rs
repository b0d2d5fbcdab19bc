//! Text indexes: batches, many texts in one, and their sizes and limits.

use std::ops::ControlFlow::{Break, Continue};

use needlework::algorithms::{AutoIndex, FmIndex, RIndex, SuffixArrayIndex};
use needlework::matcher::{Algorithm, TextIndex};
use needlework::{IndexedText, Registry};
use proptest::collection::vec;
use proptest::prelude::*;

use crate::support::{Sandbox, seeded};

const INDEXES: [&str; 5] =
    ["suffix-array", "suffix-automaton", "fm-index", "r-index", "auto-index"];

/// The text's number and the offset of every occurrence.
fn places(texts: &[Vec<u8>], pattern: &[u8]) -> Vec<(usize, usize)> {
    let all =
        texts.iter().enumerate().flat_map(|(k, text)| (0..=text.len()).map(move |at| (k, at)));
    all.filter(|&(k, at)| texts[k][at..].starts_with(pattern)).collect()
}

fn agrees(algorithm: impl TextIndex<u8>, texts: &[Vec<u8>], patterns: &[Vec<u8>]) {
    let index = IndexedText::of_texts(algorithm, texts).unwrap();
    let (counts, starts) = (index.count_each(patterns), index.find_each(patterns));
    for (number, pattern) in patterns.iter().enumerate() {
        let places = places(texts, pattern);
        let start = |&(k, at): &(usize, usize)| texts[..k].iter().map(Vec::len).sum::<usize>() + at;
        assert_eq!(starts[number], Vec::from_iter(places.iter().map(start)), "{pattern:?}");
        assert_eq!([counts[number], index.count(pattern)], [places.len(); 2], "{pattern:?}");
        assert_eq!(index.find(pattern), starts[number].first().copied());
        if !pattern.is_empty() {
            assert_eq!(Vec::from_iter(starts[number].iter().map(|&at| index.place(at))), places);
        }
    }
}

fn in_batches_of<A: Algorithm>(len: u64, mut algorithm: A) -> A {
    algorithm.set("batch", len).unwrap();
    algorithm
}

proptest! {
    #![proptest_config(seeded(150))]

    /// The patterns have a byte that the texts lack, and that one becomes the separator.
    #[test]
    fn many_texts_give_what_each_gives_alone(
        texts in vec(vec(prop_oneof![4 => Just(0u8), 2 => Just(2), 1 => 3u8..9], 0..150), 1..6),
        patterns in vec(vec(prop_oneof![Just(0u8), 0u8..4], 0..7), 0..90),
        (sample, batch) in (0u32..10, 0u64..80),
    ) {
        agrees(SuffixArrayIndex, &texts, &patterns);
        agrees(in_batches_of(batch, FmIndex::with_sample(sample)), &texts, &patterns);
        agrees(in_batches_of(batch, RIndex::default()), &texts, &patterns);
        agrees(in_batches_of(batch, AutoIndex::default()), &texts, &patterns);
    }
}

#[test]
fn texts_that_have_every_byte_stay_apart() {
    let texts = [Vec::from_iter(0..=255), vec![], vec![2, 0], vec![2, 0]];
    let joints = (0..=255).flat_map(|byte| [vec![0, byte, 2], vec![255, byte], vec![byte]]);
    let patterns = Vec::from_iter(joints);
    agrees(FmIndex::default(), &texts, &patterns);
    agrees(RIndex::default(), &texts, &patterns);
    agrees(AutoIndex::default(), &texts, &patterns);
    let refusal = IndexedText::of_texts(FmIndex::with_sample(0), &texts).unwrap_err();
    assert!(refusal.to_string().contains("needs a symbol that none of the texts has"));
}

/// Eight suffixes have the pattern's key, and the first five match. It tries numbers 4, 0, 7, 6 and 5.
#[test]
fn the_search_for_the_last_match_keeps_what_the_search_for_the_first_has_learnt() {
    let (sandbox, shared) = (Sandbox::new(), "abcdefghijklmnopqrstuvw");
    sandbox.write("t", String::from_iter("xxxxxyyy".chars().map(|last| format!("{shared}{last}"))));
    let stats = sandbox.run(&format!("find -a auto-index --stats {shared}x t")).ok();
    assert!(stats.starts_with(&format!("matches: 5\ncomparisons: {}\n", 5 * 24)), "{stats}");
}

#[test]
fn a_batch_stops_when_it_is_told_to() {
    fn calls(algorithm: impl TextIndex<u8>) -> usize {
        let (index, mut calls) = (IndexedText::new(algorithm, &[7; 300]).unwrap(), 0);
        let flow = index.search(&[[7, 7]; 100], |_, _| {
            calls += 1;
            if calls < 150 { Continue(()) } else { Break(()) }
        });
        assert!(flow.is_break());
        calls
    }
    let all = [calls(FmIndex::default()), calls(RIndex::default()), calls(AutoIndex::default())];
    assert_eq!(all, [150; 3]);
}

#[test]
fn an_index_that_only_counts_conforms_and_is_never_asked_for_positions() {
    needlework::check(&Registry::builtin(), "fm-index(sample=0)").unwrap();
    let sandbox = Sandbox::new();
    sandbox.write("t", "banana");
    assert_eq!(sandbox.run("find -a fm-index(sample=0) --count ana t").ok(), "2\n");
    assert!(sandbox.run("find -a fm-index(sample=0) --stats ana t").ok().starts_with("matches: 2"));
    sandbox.run("find -a fm-index(sample=0) ana t").refuses(&["only counts; give --count"]);
    sandbox.run("hunt -a fm-index(sample=0) -m 4 --steps 5 --out hunted").ok();
    sandbox.run("run hunted/replay.ron --data hunted --out replayed").ok();
    sandbox.experiment(
        r#"algorithms: ["fm-index(sample=0)"], answer: [Count, Positions],
           workloads: [(family: AllEqual, n: [50], m: [5]), (family: Hilbert, n: [50], m: [5])]"#,
    );
    sandbox.run("run e.ron --out out").ok();
    assert_eq!(
        sandbox.column("out", "status"),
        ["ok", "unsupported", "unsupported", "unsupported"]
    );
}

#[test]
fn the_records_of_a_file_share_one_index() {
    let sandbox = Sandbox::new();
    let record = |k: usize| format!(">r{k}\nGATTACA{}\n", "C".repeat(k % 90));
    sandbox.write("reads.fa", String::from_iter((0..3000).map(record)));
    sandbox.write("p", "CGAT\nACA\nACACCCCCCCCCCCCCCC\n");
    let listing = sandbox.run("find --patterns p reads.fa").ok();
    for index in INDEXES {
        assert_eq!(sandbox.run(&format!("find -a {index} --patterns p reads.fa")).ok(), listing);
    }
    // One backward search, and not one for each record.
    let stats = sandbox.run("find -a fm-index --stats GATTACA reads.fa").ok();
    assert!(stats.starts_with("matches: 3000\ncomparisons: 7\n"), "{stats}");
}

#[test]
fn records_with_more_matches_than_are_held_are_listed_in_order() {
    let sandbox = Sandbox::new();
    let record = |k: usize| format!(">r{k}\n{}\n", "A".repeat(100));
    sandbox.write("reads.fa", String::from_iter((0..700).map(record)));
    sandbox.write("p", String::from_iter((1..=9).map(|m| "A".repeat(m) + "\n")));
    let listing = sandbox.run("find -a auto-index --patterns p reads.fa").ok();
    let mut expected = (0..700).flat_map(|k| {
        let fitting =
            move |at: usize| (1..=9.min(100 - at)).map(move |m| format!("r{k}\t{at}\t{m}"));
        (0..100).flat_map(fitting)
    });
    assert!(listing.lines().eq(&mut expected));
}

#[test]
fn the_shapes_of_a_file_share_one_index() {
    let sandbox = Sandbox::new();
    let outline = |k: usize| {
        let (w, h) = (2 + k % 3, 2 + k % 2);
        format!(
            "POLYGON((0 0, {w} 0, {w} 1, 1 1, 1 {h}, 0 {h}, 0 0))\nLINESTRING(0 0, {w} 0, {w} 1)\n"
        )
    };
    sandbox.write("s.wkt", String::from_iter((0..20).map(outline)));
    let open = "LINESTRING(0 1, 0 0, 3 0, 3 1)\nLINESTRING(0 0, 1 0, 1 1)\n";
    sandbox.write("p.wkt", outline(1) + open);
    let find = |name: &str| {
        sandbox.run(&format!("snake -a {name} --list --mirror --patterns p.wkt s.wkt")).ok()
    };
    let listing = find("kmp");
    assert!(listing.lines().count() > 100, "{listing}");
    INDEXES.iter().for_each(|index| assert_eq!(find(index), listing, "{index}"));

    // At any scale too: the bounds are for one index, and its size is that of all the shapes.
    let size_of = |model: &str| {
        let algorithms = r#"["r-index", "suffix-array", "fm-index(sample=0)"]"#;
        let family = r#"family: Shapes("s.wkt"), m: [4, 6], patterns: 5"#;
        let fields = format!(
            "answer: Count, algorithms: {algorithms}, workloads: [({family}, model: {model})]"
        );
        sandbox.experiment(&fields).run("run e.ron --out run").ok();
        assert_eq!(sandbox.column("run", "status"), ["ok", "ok", "unsupported"].repeat(2));
        sandbox.column("run", "index_bytes")[4].parse::<u64>().unwrap_or(u64::MAX)
    };
    assert!(size_of("Scaled") >= size_of("Exact"));
}

#[cfg(feature = "heap-meter")]
#[test]
fn the_peak_leaves_out_the_runners_counts() {
    let sandbox = Sandbox::new();
    sandbox.experiment(
        r#"answer: [Count, Positions], algorithms: ["suffix-array"],
        workloads: [(family: Random(sigma: 20), n: 300, m: 8, patterns: 2000)]"#,
    );
    sandbox.run("run e.ron --out run").ok();
    let peaks = sandbox.column("run", "peak_bytes");
    assert_eq!(peaks[0], peaks[1]);
}

#[cfg(feature = "heap-meter")]
#[test]
fn each_index_keeps_to_its_size() {
    let sandbox = Sandbox::new();
    sandbox.experiment(
        r#"algorithms: ["fm-index(sample=[0, 32])", "r-index", "auto-index"], answer: Count, timeout_ms: 60000,
           workloads: [(family: Repetitive(sigma: 4, copies: 1000, changes: 1), n: [100000], m: [20]),
                       (family: DistinctLengths, n: [20000], m: [20])]"#,
    );
    sandbox.run("run e.ron --out out").ok();
    let rows = sandbox.rows("out");
    let bytes = |row: usize| rows[row]["index_bytes"].parse::<u64>().unwrap();
    assert!((25_000..=37_500).contains(&bytes(0)), "{}", bytes(0));
    assert!((bytes(0) + 12_500..=bytes(0) + 20_000).contains(&bytes(1)), "{}", bytes(1));
    assert!(bytes(2) < bytes(1), "{}", bytes(2));
    // Up to five bytes a symbol beside the text, whatever the alphabet.
    assert!((500_000..=600_000).contains(&bytes(3)), "{}", bytes(3));
    assert!((160_000..=180_000).contains(&bytes(7)), "{}", bytes(7));
}

#[cfg(target_os = "linux")]
#[test]
fn a_text_that_is_too_large_for_the_memory_is_refused_before_it_is_indexed() {
    let sandbox = Sandbox::new();
    sandbox.write("long", vec![b'a'; 40_000_000]);
    for index in INDEXES {
        let find =
            sandbox.run_under("ulimit -v 400000", &format!("find -a {index} --count a long"));
        find.refuses(&["would run out of memory", "and the system allows 390 MiB"]);
    }
    // Records are shared among as many indexes as it takes.
    sandbox.write("reads.fa", format!(">r\n{}\n", "A".repeat(1000)).repeat(20_000));
    let find = sandbox.run_under("ulimit -v 250000", "find -a suffix-array --count AA reads.fa");
    assert_eq!(find.ok(), "19980000\n");
}
