//! Matching with errors. The conformance suite runs each algorithm on all short words and on long
//! patterns; here are the plain API, streams, the commands and the lab.

use std::io::Read;
use std::ops::ControlFlow::Continue;

use needlework::Symbol;
use needlework::algorithms::*;
use needlework::approximate::{ApproximateFinder, ApproximateMatcher, Errors, Step};
use needlework::snake::{Side, Turn};
use proptest::collection::vec;
use proptest::prelude::*;

use crate::defaults::every_level;
use crate::support::{Sandbox, seeded};

type Hits = Vec<(usize, usize)>;

pub fn by_definition<S: Eq>(errors: Errors, pattern: &[S], k: usize, text: &[S]) -> Hits {
    by_table(errors, pattern, k, text, S::eq)
}

/// `matches` says whether a letter of the pattern matches a symbol of the text.
pub fn by_table<S>(
    errors: Errors,
    pattern: &[S],
    k: usize,
    text: &[S],
    matches: impl Fn(&S, &S) -> bool,
) -> Hits {
    let m = pattern.len();
    let mut row = vec![0; text.len() + 1];
    for (i, symbol) in pattern.iter().enumerate() {
        let edit = if errors == Errors::Edits { 1 } else { m + 1 };
        let mut next = vec![(i + 1) * edit];
        for j in 0..text.len() {
            next.push(
                (row[j] + usize::from(!matches(symbol, &text[j])))
                    .min(row[j + 1] + edit)
                    .min(next[j] + edit),
            );
        }
        row = next;
    }
    row.into_iter().enumerate().filter(|&(_, distance)| distance <= k).collect()
}

/// The exact copies, and the first of each local minimum.
pub fn best_of(all: &Hits) -> Hits {
    let at = |end: usize| all.iter().find(|hit| hit.0 == end).map_or(usize::MAX, |hit| hit.1);
    let is_best = |&(end, distance): &(usize, usize)| {
        let next = (end..).map(at).find(|&other| other != distance).unwrap();
        distance == 0 || at(end - 1) > distance && next > distance
    };
    all.iter().copied().filter(is_best).collect()
}

fn hits<S: Symbol, M: ApproximateMatcher<S>>(
    matcher: M,
    pattern: &[S],
    k: usize,
    text: &[S],
) -> Hits {
    let (finder, mut found) = (ApproximateFinder::new(matcher, pattern, k).unwrap(), Vec::new());
    let _ = finder.search(text, &mut needlework::probe::Off, &mut |end, distance| {
        found.push((end, distance));
        Continue(())
    });
    found
}

/// The conformance suite has every algorithm on every alphabet, but only in the widest vectors.
fn the_defaults_agree<S: Symbol>(pattern: &[S], k: usize, text: &[S]) {
    let right = by_definition(Errors::Mismatches, pattern, k, text);
    for auto in every_level::<AutoMismatches>() {
        assert_eq!(hits(auto, pattern, k, text), right, "{auto:?}");
    }
    let right = by_definition(Errors::Edits, pattern, k, text);
    for auto in every_level::<AutoEdits>() {
        assert_eq!(hits(auto, pattern, k, text), right, "{auto:?}");
    }
}

/// A pattern, k, and a text with a damaged copy of the pattern in it.
fn case(lengths: impl Strategy<Value = usize>) -> impl Strategy<Value = (Vec<u8>, usize, Vec<u8>)> {
    lengths.prop_flat_map(|m| {
        let word = |len| vec(b'a'..b'd', len);
        let k = prop_oneof![Just(0), Just(m - 1), 0..m, 0..m.div_ceil(16)];
        let damage = vec((0..m, 0..2usize, word(0..2)), 0..m / 8 + 2);
        (word(m..m + 1), k, word(0..40), damage, word(0..40)).prop_map(
            |(pattern, k, before, damage, after)| {
                let mut copy = pattern.clone();
                for (at, cut, new) in damage {
                    copy.splice(at.min(copy.len())..(at + cut).min(copy.len()), new);
                }
                (pattern, k, [before, copy, after].concat())
            },
        )
    })
}

fn streams_alike<M: ApproximateMatcher<u8>>(matcher: M, pattern: &[u8], k: usize, text: &[u8]) {
    let right = by_definition(M::ERRORS, pattern, k, text);
    let finder = ApproximateFinder::new(matcher, pattern, k).unwrap();
    for split in 0..=text.len() {
        let mut found = Vec::new();
        let sink = |end: u64, distance| {
            found.push((end as usize, distance));
            Continue(())
        };
        finder.search_reader(text[..split].chain(&text[split..]), sink).unwrap();
        assert_eq!(found, right, "split at {split}");
    }
}

fn aligns<M: ApproximateMatcher<u8>>(matcher: M, pattern: &[u8], k: usize, text: &[u8]) {
    let finder = ApproximateFinder::new(matcher, pattern, k).unwrap();
    for hit in finder.find_all(text) {
        let alignment = finder.align(text, hit);
        assert_eq!(hit.start, alignment.start);
        let (mut own, mut other) = (pattern.iter(), text[alignment.start..hit.end].iter());
        for &step in &alignment.steps {
            let a = (step != Step::Insertion).then(|| own.next().unwrap());
            let b = (step != Step::Deletion).then(|| other.next().unwrap());
            assert_eq!(a == b, step == Step::Match);
        }
        let errors = alignment.steps.iter().filter(|&&step| step != Step::Match).count();
        assert_eq!((own.len(), other.len(), errors), (0, 0, hit.distance));
        let later = &text[alignment.start + 1..hit.end];
        assert_ne!(
            by_definition(M::ERRORS, pattern, k, later).last(),
            Some(&(later.len(), hit.distance))
        );
    }
}

proptest! {
    #![proptest_config(seeded(60))]

    #[test]
    fn the_defaults_agree_at_every_level_on_bytes_and_on_turns(
        (pattern, k, text) in case(prop_oneof![4 => 1..9usize, 4 => 62..67usize, 4 => 126..131usize, 1 => 998..1003usize]),
    ) {
        the_defaults_agree(&pattern, k, &text);
        let turn = |&letter: &u8| Turn::new(u32::from(letter / 2), [Side::Left, Side::Right][letter as usize % 2]).unwrap();
        the_defaults_agree(&Vec::from_iter(pattern.iter().map(turn)), k, &Vec::from_iter(text.iter().map(turn)));
    }

    #[test]
    fn a_stream_may_be_split_anywhere((pattern, k, text) in case(prop_oneof![1..9usize, 63..66usize])) {
        streams_alike(ShiftAdd, &pattern, k, &text);
        streams_alike(Myers, &pattern, k, &text);
    }

    #[test]
    fn an_alignment_has_the_distance_and_the_latest_start((pattern, k, text) in case(1..30usize)) {
        aligns(Myers, &pattern, k, &text);
        aligns(ShiftAdd, &pattern, k, &text);
    }
}

#[test]
fn a_long_pattern_is_found_wherever_a_stream_is_split() {
    for (m, k) in [(128, 127), (1000, 3)] {
        let pattern = Vec::from_iter((0..m).map(|i: usize| b'a' + (i * i % 11) as u8));
        let text = [&pattern[..40], &pattern[..70], b"z", &pattern[71..], &pattern[..9]].concat();
        streams_alike(Myers, &pattern, k, &text);
        streams_alike(ShiftAdd, &pattern, k, &text);
    }
}

#[test]
fn find_prints_positions_and_distances() {
    let sandbox = Sandbox::new();
    let find = |arguments: &str, text: &str| sandbox.pipe(&format!("find {arguments}"), text);
    assert_eq!(find("--edits 1 ABC", "XXABCXX").ok(), "4\t1\n5\t0\n6\t1\n");
    assert_eq!(find("--edits 1 --best ABC -a bitap", "XXABCXXAC").ok(), "5\t0\n9\t1\n");
    assert_eq!(find("--edits 1 --best --count ABC", "XXABCXXAC").ok(), "2\n");
    assert_eq!(find("--edits 1 --best ACAC", "xxACACACACxx").ok(), "6\t0\n8\t0\n10\t0\n");
    assert_eq!(find("--mismatches 1 --best aa", "aaaba").ok(), "0\t0\n1\t0\n");
    assert_eq!(find("--mismatches 1 ana", "bandana").ok(), "1\t1\n4\t0\n");
    assert_eq!(find("--edits 2 ABC", "A").ok(), "1\t2\n");
    assert_eq!(
        find("--sequences --edits 1 --best acgt", ">a\nTTAC\nGT\n>b\nacg\n").ok(),
        "a\t6\t0\nb\t3\t1\n"
    );
    assert_eq!(
        find("--edits 1 --stats -a sellers ABC", "XXABCXX").ok(),
        "matches: 3\ncomparisons: 21\nreads: 21\n"
    );
    let long = "abcdefg".repeat(100_000);
    assert_eq!(find("--edits 1 --count cdef", &long).ok(), "300000\n");
    assert_eq!(find("--edits 1 --best --count cdef", &long).ok(), "100000\n");
    assert_eq!(find("--mismatches 1 --count cxef", &long).ok(), "100000\n");
    find("--edits 3 ABC", "").refuses(&["less than the pattern's length"]);
    find("--mismatches 1 -a myers ABC", "")
        .refuses(&["myers does not search bytes with mismatches"]);
    find("-a myers ABC", "").refuses(&["--edits K"]);
    find("--edits 1 --mismatches 1 ABC", "").refuses(&["cannot be used with"]);
}

#[test]
fn a_trace_is_refused_with_the_cause() {
    let cause = ["myers allows edits, and only an exact search can be traced"];
    Sandbox::new().run("trace -a myers ab abab").refuses(&cause);
    Sandbox::new().run("trace --task snake -a myers R1,U1 R1,U1").refuses(&cause);
}

#[test]
fn both_models_run_in_the_lab() {
    let sandbox = Sandbox::new();
    let families = "Random(sigma: 4), patterns: [3]|Random(sigma: 300), alphabet: U16|Hilbert|NoisyPeriod, pieces: [150]|NearMisses|PiecesEverywhere";
    let workloads = String::from_iter(families.split('|').flat_map(|family| {
        ["Edits", "Mismatches"].map(|model| {
            format!("(family: {family}, model: {model}, errors: [1, 4], n: [2000], m: [70]),")
        })
    }));
    sandbox.experiment(&format!("workloads: [{workloads}]")).run("run e.ron --out r").ok();
    let rows = sandbox.rows("r");
    assert_eq!(rows.iter().filter(|row| !row["algorithm"].starts_with("bio-")).count(), 6 * 2 * 10);
    for row in &rows {
        let has_none = ["NearMisses", "PiecesEverywhere"].contains(&&*row["family"]);
        assert_eq!((&*row["status"], row["matches"] == "0"), ("ok", has_none), "{row:?}");
    }
    assert!(
        !sandbox.read("r/summary.md").contains("of 24 cases outright"),
        "each is entered for 12"
    );
    let table =
        sandbox.run("table r --columns errors --where family=NearMisses --only myers --format csv");
    assert!(table.ok().starts_with("algorithm,1,4\nmyers,"));
    for (fields, cause) in [
        ("model: Edits, errors: [4]", "less than"),
        ("model: Edits", "`errors`"),
        ("errors: [1]", "`model`"),
    ] {
        sandbox
            .experiment(&format!("workloads: [(family: AllEqual, n: [9], m: [4], {fields})]"))
            .run("run e.ron")
            .refuses(&[cause]);
    }
}

#[test]
fn a_hunt_with_errors_can_be_replayed() {
    let sandbox = Sandbox::new();
    sandbox
        .run("hunt -a ukkonen -m 8 --errors 2 --steps 40 --out w")
        .says(&["found: 8.000 comparisons"])
        .ok();
    sandbox.run("run w/replay.ron --out r").ok();
    assert_eq!(
        (sandbox.column("r", "errors"), sandbox.column("r", "status")),
        (vec!["2".into()], vec!["ok".into()])
    );
    sandbox.run("hunt -a kangaroo --by wrong --steps 2 --out w").says(&["no wrong answer"]).ok();
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn the_best_are_the_exact_copies_and_the_local_minima((pattern, k, text) in case(1..7usize)) {
        let all = by_definition(Errors::Edits, &pattern, k, &text);
        let best = ApproximateFinder::new(Myers, &pattern, k).unwrap().find_best(&text);
        let best = Vec::from_iter(best.iter().map(|hit| (hit.end, hit.distance)));
        prop_assert_eq!(best, best_of(&all));
    }
}

proptest! {
    #![proptest_config(seeded(60))]

    #[test]
    fn a_long_pattern_is_found_in_bands(
        (unit, m) in (prop_oneof![1..40usize, Just(3000)].prop_flat_map(|len| vec(b'a'..b'e', len)), 2048..2400usize),
        k in prop_oneof![0..4usize, 0..150usize, 0..2048usize],
        parts in vec((prop_oneof![Just(0), 0..2048usize], vec((0..2048usize, 0..70usize, 0..70usize), 0..3)), 1..4),
        gap in prop_oneof![0..100usize, Just(80_000)],
    ) {
        let pattern = Vec::from_iter(unit.iter().copied().cycle().take(m));
        let mut text = Vec::new();
        for (start, damage) in parts {
            let mut copy = pattern.clone();
            for (at, cut, added) in damage {
                copy.splice(at.min(copy.len())..(at + cut.min(k / 2)).min(copy.len()), vec![b'a'; added.min(k / 2)]);
            }
            text.extend(copy.iter().skip(start).chain(&vec![b'x'; gap]));
        }
        prop_assert_eq!(hits(AutoEdits::default(), &pattern, k, &text), hits(Myers, &pattern, k, &text));
    }
}
