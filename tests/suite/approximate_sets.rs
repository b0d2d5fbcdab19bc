//! Sets of patterns with errors, in the library and in the lab, against plain dynamic programming.

use std::io::Read;
use std::ops::ControlFlow::{Break, Continue};

use needlework::Symbol;
use needlework::algorithms::{AutoEdits, AutoMismatches, Myers, ShiftAdd};
use needlework::approximate::{
    ApproximateFinder, ApproximateSetFinder, ApproximateSetMatcher, Errors, Step, SymbolSets,
};
use needlework::matcher::Algorithm;
use needlework::snake::{Side, Turn};
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::{Index, select};

use crate::approximate::{best_of, by_table};
use crate::defaults::every_level;
use crate::support::{Sandbox, seeded};

#[derive(Clone, Debug)]
pub struct Reads<S> {
    pub patterns: Vec<Vec<S>>,
    pub k: usize,
    pub texts: Vec<Vec<S>>,
}

/// Patterns of mixed lengths, and a text of their damaged copies that is cut anywhere into reads. A copy
/// has the first of `symbols` for a letter that is not among them.
pub fn reads(letters: &'static [u8], symbols: &'static [u8]) -> impl Strategy<Value = Reads<u8>> {
    let shortest =
        prop_oneof![3 => 1..12usize, 3 => 12..40usize, 1 => 60..70usize, 1 => 120..135usize];
    (shortest, select(&[1, 4, 30][..])).prop_flat_map(move |(m, spread)| {
        let word = |len| vec(select(symbols), len);
        let k = prop_oneof![1 => 0..m, 3 => 0..m.div_ceil(4), 2 => 0..m.div_ceil(16)];
        let damage = vec((any::<Index>(), 0..2usize, word(0..2)), 0..m / 6 + 2);
        let copies = vec((any::<Index>(), damage, prop_oneof![word(0..3), word(0..200)]), 0..6);
        let patterns = prop_oneof![4 => 1..6usize, 1 => 30..70usize]
            .prop_flat_map(move |count| vec(vec(select(letters), m..m + spread), count));
        (patterns, k, copies, vec(any::<Index>(), 0..8)).prop_map(
            move |(patterns, k, copies, cuts)| {
                let mut text = Vec::new();
                for (pattern, damage, gap) in copies {
                    let spelt =
                        |letter: &u8| if symbols.contains(letter) { *letter } else { symbols[0] };
                    let mut copy = Vec::from_iter(pattern.get(&patterns).iter().map(spelt));
                    for (at, cut, new) in damage {
                        let at = at.index(copy.len() + 1);
                        copy.splice(at..(at + cut).min(copy.len()), new);
                    }
                    text.extend(copy.into_iter().chain(gap));
                }
                let mut cuts = Vec::from_iter(cuts.iter().map(|cut| cut.index(text.len() + 1)));
                cuts.extend([0, text.len()]);
                cuts.sort();
                let texts = cuts.windows(2).map(|ends| text[ends[0]..ends[1]].to_vec()).collect();
                Reads { patterns, k, texts }
            },
        )
    })
}

impl Reads<u8> {
    fn map<S>(&self, spell: impl Fn(u8) -> S + Copy) -> Reads<S> {
        let words = |all: &[Vec<u8>]| {
            all.iter().map(|own| own.iter().copied().map(spell).collect()).collect()
        };
        Reads { patterns: words(&self.patterns), k: self.k, texts: words(&self.texts) }
    }
}

/// The end, pattern and distance of each hit, sorted.
fn triples(mut hits: Vec<needlework::Hit>) -> Vec<(usize, usize, usize)> {
    assert!(hits.is_sorted());
    hits.sort_by_key(|hit| (hit.end, hit.pattern));
    hits.iter().map(|hit| (hit.end, hit.pattern, hit.distance)).collect()
}

/// The text, end, pattern and distance of each match, sorted.
fn in_texts<S: Symbol, M: ApproximateSetMatcher<S>>(
    finder: &ApproximateSetFinder<S, M>,
    texts: &[Vec<S>],
) -> Vec<(usize, usize, usize, usize)> {
    let mut found = Vec::new();
    let _ = finder.search_texts(texts, |text, hit| {
        found.push((text, hit.end, hit.pattern, hit.distance));
        Continue(())
    });
    found.sort();
    found
}

/// With the method that it chooses, and with each `filter` in turn.
fn every_method<M: Algorithm + Copy>(matcher: M) -> impl Iterator<Item = (M, Option<u64>)> {
    [None].into_iter().chain((0..=4).map(Some)).map(move |filter| {
        let mut own = matcher;
        filter.into_iter().for_each(|filter| own.set("filter", filter).unwrap());
        (own, filter)
    })
}

fn agrees<S: Symbol, M>(Reads { patterns, k, texts }: &Reads<S>, sets: &SymbolSets<S>)
where
    M: ApproximateSetMatcher<S> + Algorithm + Default + Copy + std::fmt::Debug,
{
    let mut right = Vec::new();
    for (number, text) in texts.iter().enumerate() {
        for (pattern, own) in patterns.iter().enumerate() {
            let hits = by_table(M::ERRORS, own, *k, text, |a, b| sets.of(a).contains(b));
            right.extend(hits.into_iter().map(|(end, distance)| (number, end, pattern, distance)));
        }
    }
    right.sort();
    let is_plain = patterns.iter().all(|pattern| sets.is_plain(pattern));
    let shortest = patterns.iter().map(Vec::len).min().unwrap();
    let may_decline = |filter| match filter {
        Some(1) => !is_plain,
        // Many degenerate letters make too many neighbours.
        Some(2) => patterns.concat().iter().filter(|&&own| !sets.is_plain(&[own])).count() > 8,
        Some(3) => *k >= 64,
        Some(4) => !is_plain || shortest < 9 * (k + 2),
        _ => false,
    };
    for (matcher, filter) in every_level::<M>().into_iter().flat_map(every_method) {
        match ApproximateSetFinder::with_sets(matcher, patterns, sets.clone(), *k) {
            Ok(finder) => assert_eq!(in_texts(&finder, texts), right, "{matcher:?}"),
            Err(cause) => assert!(may_decline(filter), "{matcher:?}: {cause}"),
        }
    }
}

fn both_agree<S: Symbol>(reads: &Reads<S>, sets: &SymbolSets<S>) {
    agrees::<S, AutoEdits>(reads, sets);
    agrees::<S, AutoMismatches>(reads, sets);
}

fn turn(letter: u8) -> Turn {
    Turn::new(u32::from(letter / 2), [Side::Left, Side::Right][usize::from(letter % 2)]).unwrap()
}

/// One letter matches all but one symbol, one matches two, and one matches nothing.
fn sets<S: Symbol>(spell: impl Fn(u8) -> S) -> SymbolSets<S> {
    let sets = [(b'*', &b"abc"[..]), (b'?', b"da"), (b'!', b"")];
    sets.into_iter().fold(SymbolSets::new(), |all, (letter, set)| {
        all.with(spell(letter), &Vec::from_iter(set.iter().copied().map(&spell)))
    })
}

proptest! {
    #![proptest_config(seeded(40))]

    #[test]
    fn every_method_agrees_on_mixed_lengths_and_short_reads(
        reads in prop_oneof![reads(b"ab", b"ab"), reads(b"acgt", b"acgtn"), reads(b"abcdefghijklmnopqrst", b"abcdefghijklmnopqrst")],
    ) {
        both_agree(&reads, &SymbolSets::new());
        both_agree(&reads.map(turn), &SymbolSets::new());
    }

    #[test]
    fn every_method_agrees_on_degenerate_letters(
        reads in prop_oneof![reads(b"abcdabcdabcdabcdabcd*?", b"abcd"), reads(b"abcd**??!", b"abcd*")],
    ) {
        both_agree(&reads, &sets(|letter| letter));
        both_agree(&reads.map(turn), &sets(turn));
    }

    #[test]
    fn the_finder_counts_streams_aligns_and_keeps_the_best(reads in reads(b"abcdabcd*?", b"abcd"), split in any::<Index>()) {
        let (Reads { patterns, k, texts }, sets) = (reads, sets(|letter| letter));
        let finder = ApproximateSetFinder::with_sets(AutoEdits::default(), &patterns, sets.clone(), k).unwrap();
        let text = texts.concat();
        let (mut all, mut best, mut counts) = (Vec::new(), Vec::new(), Vec::new());
        for (number, pattern) in patterns.iter().enumerate() {
            let hits = by_table(Errors::Edits, pattern, k, &text, |a, b| sets.of(a).contains(b));
            all.extend(hits.iter().map(|&(end, distance)| (end, number, distance)));
            best.extend(best_of(&hits).into_iter().map(|(end, distance)| (end, number, distance)));
            counts.push(hits.len());
        }
        all.sort();
        best.sort();
        prop_assert_eq!(&triples(finder.find_all(&text)), &all);
        prop_assert_eq!(triples(finder.find_best(&text)), best);
        prop_assert_eq!((finder.count(&text), finder.count_each(&text)), (all.len(), counts));
        let mut second = Vec::new();
        let _ = finder.search_texts([&[][..], &text[..text.len() / 2], &text], |number, hit| {
            second.extend((number == 2).then_some(hit));
            Continue(())
        });
        prop_assert_eq!(second, finder.find_all(&text));
        prop_assert_eq!(finder.search_texts([&text], |_, _| Break(())).is_break(), !all.is_empty());

        let ((before, after), mut streamed) = (text.split_at(split.index(text.len() + 1)), Vec::new());
        finder.search_reader(before.chain(after), |pattern, end, distance| {
            streamed.push((end as usize, pattern, distance));
            Continue(())
        }).unwrap();
        streamed.sort();
        prop_assert_eq!(streamed, all);
        for hit in finder.find_best(&text) {
            let steps = finder.align(&text, hit).steps;
            prop_assert_eq!(steps.iter().filter(|&&step| step != Step::Match).count(), hit.distance);
        }
    }
}

/// The defaults search in chunks, of which the first has 2¹⁴ ends, and rest a filter that does not pay.
/// Texts are gathered in batches, unless they are long.
#[test]
fn nothing_is_lost_between_chunks_filters_or_batches() {
    let mut state = 1u64;
    let mut bases = |len: usize| {
        Vec::from_iter((0..len).map(|_| {
            state = state.wrapping_mul(6364136223846793005).wrapping_add(1442695040888963407);
            b"ACGT"[(state >> 62) as usize]
        }))
    };
    for (count, m, k, shift) in [
        (1, 80, 2, 0),
        (1, 80, 2, 79),
        (2, 24, 3, 2),
        (2, 120, 1, 60),
        (70, 24, 3, 1),
        (9, 24, 6, 23),
    ] {
        let (patterns, mut text) =
            (Vec::from_iter((0..count).map(|own| bases(m + own % 3))), bases(600_000));
        // Here every filter passes too much.
        let near_misses = patterns.iter().flat_map(|own| &own[m / 4..]).cycle();
        text[20_000..140_000].iter_mut().zip(near_misses).for_each(|(to, from)| *to = *from);
        for (start, pattern) in (1 << 14..590_000).step_by(1 << 14).zip(patterns.iter().cycle()) {
            text[start - shift..][..pattern.len()].copy_from_slice(pattern);
            text[start - shift + m / 2] = b'N';
        }
        let mut texts = vec![text.clone()];
        texts.extend(text[..150_000].chunks(150).map(<[u8]>::to_vec));
        texts.extend([vec![], text[..70_000].to_vec(), patterns[0].clone()]);
        let (mut edits, mut mismatches) = (Vec::new(), Vec::new());
        for (pattern, own) in patterns.iter().enumerate() {
            let (myers, shift_add) = (
                ApproximateFinder::new(Myers, own, k).unwrap(),
                ApproximateFinder::new(ShiftAdd, own, k).unwrap(),
            );
            for (number, text) in texts.iter().enumerate() {
                edits.extend(
                    myers.find_all(text).iter().map(|hit| (number, hit.end, pattern, hit.distance)),
                );
                mismatches.extend(
                    shift_add
                        .find_all(text)
                        .iter()
                        .map(|hit| (number, hit.end, pattern, hit.distance)),
                );
            }
        }
        edits.sort();
        mismatches.sort();
        assert!(mismatches.len() > 35);
        // The patterns of 24 are too short for samples.
        let fits = |filter: Option<u64>| filter != Some(4) || m > 24;
        for (matcher, _) in every_method(AutoEdits::default()).filter(|own| fits(own.1)) {
            let finder = ApproximateSetFinder::new(matcher, &patterns, k).unwrap();
            assert_eq!(in_texts(&finder, &texts), edits, "{matcher:?}");
        }
        for (matcher, _) in every_method(AutoMismatches::default()).filter(|own| fits(own.1)) {
            let finder = ApproximateSetFinder::new(matcher, &patterns, k).unwrap();
            assert_eq!(in_texts(&finder, &texts), mismatches, "{matcher:?}");
        }
    }
}

/// The pattern has no letter twice, so `copy` matches only as a whole. It is put to end at each of `ends`, in
/// a text that stops there and in one that goes on.
fn is_found_at(ends: impl Iterator<Item = usize> + Clone, pattern: &[u8], k: usize, copy: &[u8]) {
    assert_eq!(by_table(Errors::Edits, pattern, k, copy, u8::eq), [(copy.len(), k)]);
    let len = ends.clone().max().unwrap() + 20;
    for (matcher, filter) in every_method(AutoEdits::default()) {
        let Ok(finder) = ApproximateSetFinder::new(matcher, [pattern], k) else {
            assert_eq!(filter, Some(4));
            continue;
        };
        for end in ends.clone() {
            let mut text = vec![0; len];
            text[end - copy.len()..end].copy_from_slice(copy);
            for text in [&text[..end], &text] {
                assert_eq!(triples(finder.find_all(text)), [(end, 0, k)], "{matcher:?}");
            }
        }
    }
}

/// Lanes, stretches and chunks overlap by just enough for these.
#[test]
fn the_longest_and_the_shortest_match_are_found_at_every_seam() {
    for (m, k, at) in [(16, 0, 0), (16, 1, 11), (33, 1, 16), (33, 1, 20), (100, 5, 80)] {
        let pattern = Vec::from_iter(1..=m);
        let longest = [&pattern[..at], &vec![0; k], &pattern[at..]].concat();
        let shortest = [&pattern[..at], &pattern[at + k..]].concat();
        for copy in [longest, shortest] {
            is_found_at(copy.len()..300, &pattern, k, &copy);
            is_found_at(
                [1 << 12, 1 << 14].into_iter().flat_map(|seam| seam - 1..seam + 3),
                &pattern,
                k,
                &copy,
            );
        }
    }
}

#[test]
fn a_short_pattern_is_refused_by_its_number_and_no_pattern_matches_nothing() {
    let refusal = ApproximateSetFinder::new(AutoEdits::default(), ["abc", "ab"], 2).unwrap_err();
    assert_eq!(refusal.to_string(), "pattern 1: k = 2 must be less than the pattern's length, 2");
    assert_eq!(
        ApproximateSetFinder::new(AutoEdits::default(), [""; 0], 2).unwrap().count(b"abc"),
        0
    );
}

/// With 4⁴⁰ spellings, this would not end if they were listed.
#[test]
fn a_pattern_of_degenerate_letters_is_not_spelt_out() {
    let patterns = Vec::from_iter((0..200).map(|own| format!("{}{own:03}", "N".repeat(40))));
    let (sets, text) = (SymbolSets::new().with(b'N', b"ACGT"), "ACGT".repeat(10) + "123");
    let finder =
        ApproximateSetFinder::with_sets(AutoMismatches::default(), patterns, sets, 0).unwrap();
    assert_eq!(triples(finder.find_all(text.as_bytes())), [(43, 123, 0)]);
}

#[test]
fn every_filter_runs_and_is_counted_in_the_lab() {
    let sandbox = Sandbox::new();
    let families = "Random(sigma: 4), pieces: [40, 150]|Random(sigma: 300), alphabet: U64|Hilbert";
    let workloads = String::from_iter(families.split('|').flat_map(|family| {
        ["Edits", "Mismatches"].map(|model| {
            format!("(family: {family}, model: {model}, errors: [2], n: [3000], m: [40], patterns: [12]),")
        })
    }));
    let algorithms = r#"["auto-edits(filter=0..4)", "auto-mismatches(filter=0..4)"]"#;
    sandbox.experiment(&format!("algorithms: {algorithms}, workloads: [{workloads}]"));
    sandbox.run("run e.ron --out r").ok();
    let rows = sandbox.rows("r");
    assert_eq!(rows.len(), 4 * 2 * 5);
    for row in rows {
        assert_eq!(row["status"], "ok", "{row:?}");
        assert!(row["reads"].parse::<u64>().unwrap() > 0, "{row:?}");
        assert!(row["matches"] != "0" || row["pieces"] == "40", "{row:?}");
    }
}
