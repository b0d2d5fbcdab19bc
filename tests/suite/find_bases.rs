//! `find` with many patterns and errors, degenerate letters and both strands.

use needlework::approximate::Errors;
use proptest::prelude::*;

use crate::approximate::{best_of, by_table};
use crate::approximate_sets::{Reads, reads};
use crate::support::{Sandbox, seeded};

/// Each code, its complement and its bases.
const CODES: &str =
    "ATA CGC GCG TAT UAT RYAG YRCT SSCG WWAT KMGT MKAC BVCGT DHAGT HDACT VBACG NNACGT";

fn code(letter: u8) -> &'static [u8] {
    CODES.split(' ').map(str::as_bytes).find(|own| own[0] == letter.to_ascii_uppercase()).unwrap()
}

fn matches(letter: &u8, symbol: &u8) -> bool {
    code(*symbol)[2..].iter().all(|base| code(*letter)[2..].contains(base))
}

proptest! {
    #![proptest_config(seeded(48))]

    #[test]
    fn the_lines_are_those_of_plain_dynamic_programming(
        Reads { patterns, k, texts } in prop_oneof![reads(b"ACGT", b"ACGT"), reads(b"AC", b"AC"), reads(b"ACGTacguACGTACGTACGTRYSWKMBDHVN", b"ACGTACGTacguNR")],
        option in prop::sample::select(&["", "--mismatches", "--edits", "--edits"][..]),
        has_both: bool,
        is_best: bool,
    ) {
        let errors = if option == "--edits" { Errors::Edits } else { Errors::Mismatches };
        let (k, is_best) = if option.is_empty() { (0, false) } else { (k, is_best) };
        let (mut fasta, mut right, mut counts) = (String::new(), String::new(), vec![0; patterns.len()]);
        for (record, text) in texts.iter().enumerate() {
            fasta += &format!(">r{record}\n{}\n", str::from_utf8(text).unwrap());
            let mut lines = Vec::new();
            for (number, pattern) in patterns.iter().enumerate() {
                let reverse = Vec::from_iter(pattern.iter().rev().map(|&letter| code(letter)[1]));
                for (strand, own) in [("\t+", pattern), ("\t-", &reverse)].into_iter().take(1 + usize::from(has_both)) {
                    let all = by_table(errors, own, k, text, matches);
                    let before = if errors == Errors::Edits { 0 } else { own.len() };
                    let hits = if is_best { best_of(&all) } else { all };
                    lines.extend(hits.into_iter().map(|(end, distance)| (end - before, number, strand, distance)));
                }
            }
            lines.sort();
            for (position, number, strand, distance) in lines {
                let distance = if option.is_empty() { String::new() } else { format!("\t{distance}") };
                right += &format!("r{record}\t{position}\t{}{distance}{}\n", number + 1, if has_both { strand } else { "" });
                counts[number] += 1;
            }
        }
        let sandbox = Sandbox::new();
        sandbox.write("p", patterns.join(&b'\n'));
        let options = [(!option.is_empty(), format!("{option} {k}")), (has_both, "--both-strands".into()), (is_best, "--best".into())];
        let options = String::from_iter(options.iter().filter(|own| own.0).map(|own| format!(" {}", own.1)));
        let find = |more: &str| sandbox.pipe(&format!("find --sequences --iupac --patterns p{options}{more}"), &*fasta).ok();
        prop_assert_eq!(find(""), right);
        prop_assert_eq!(find(" --count-each"), String::from_iter(counts.iter().map(|count| format!("{count}\n"))));
    }
}

#[test]
fn a_letter_stands_for_its_bases() {
    let sandbox = Sandbox::new();
    let find = |arguments: &str, text: &str| sandbox.pipe(&format!("find {arguments}"), text);
    assert_eq!(find("--iupac GANTC", ">r\nTTGAATCTTGACTCTT\n").ok(), "r\t2\nr\t9\n");
    assert_eq!(find("--iupac CATTGC", ">r\nGGCAUUGCUAGG\n").ok(), "r\t2\n");
    assert_eq!(find("--iupac -a kmp cauugc", ">r\nGGCATTGCTAGG\n").ok(), "r\t2\n");
    assert_eq!(find("--iupac GANTC", ">r\nGANTCNAATC\n").ok(), "r\t0\n");
    assert_eq!(find("--iupac GADTC", ">r\nGANTCGAATC\n").ok(), "r\t5\n");
    assert_eq!(find("--iupac GANTC", "ttgaaucTTGACTC").ok(), "2\n9\n");
    assert_eq!(find("--iupac --count GANTC", &"GAATCT".repeat(100_000)).ok(), "100000\n");
    find("--iupac -a kmp GANTC", ">r\nGAATCGAATC\n").exits(3).says(&["kmp", "stands for a set"]);
    find("--iupac --literal GANTC", "").refuses(&["cannot be used with"]);
}

#[test]
fn both_strands_are_searched_where_they_are_written() {
    let sandbox = Sandbox::new();
    let find = |arguments: &str, text: &str| {
        sandbox.pipe(&format!("find --both-strands {arguments}"), text)
    };
    assert_eq!(find("AACG", ">r\nCGTTAACGAA\n").ok(), "r\t0\t-\nr\t4\t+\n");
    assert_eq!(find("GATC", ">r\nTTGATCTTTT\n").ok(), "r\t2\t+\nr\t2\t-\n");
    assert_eq!(find("--count GATC", ">r\nTTGATCTTTT\n").ok(), "2\n");
    assert_eq!(find("AAUC", ">r\nGGGAUUGGGG\n").ok(), "r\t2\t-\n");
    sandbox.write("p", "AAGG\nUUUU\n");
    assert_eq!(find("--patterns p", "GGCCTTGG").ok(), "2\t1\t-\n");
    find("AAG", ">p\nMKVLAAGHEEFLIPQW\n").refuses(&["record p", "amino acids", "--both-strands"]);
    assert_eq!(find("-a kmp aacg", "cgttAACG").ok(), "0\t-\n");
    assert_eq!(find("--edits 1 --best AACGG", "TTCCTTTT").ok(), "6\t1\t-\n");
    find("AAGC", ">r\nGGGCUUGGGG\n")
        .refuses(&["the reverse complement of the pattern has T", "--iupac"]);
}

#[test]
fn bad_patterns_are_refused_with_their_line() {
    let sandbox = Sandbox::new();
    let find = |options: &str, list: &[u8], text: &str| {
        sandbox.write("p", list);
        sandbox.pipe(&format!("find --patterns p {options}"), text)
    };
    for text in ["ACGT", ">r\nACGTACGTAC\n"] {
        find("--edits 3", b"ACGTAC\n\nACG\n", text).refuses(&["p: line 3: --edits 3", "length, 3"]);
        find("--mismatches 3 --both-strands", b">a\nACGTAC\nGT\n>b\nACG\n", text)
            .refuses(&["record 2", "line 4"]);
        for option in ["--iupac", "--both-strands"] {
            find(option, b"ACGT\nACXT\n", text).refuses(&[
                "line 2",
                "'X'",
                "no IUPAC code",
                option,
            ]);
        }
    }
    find("--edits 2", "abc\néé\n".as_bytes(), "abc").refuses(&["line 2", "length, 2"]);
    find("--edits 1 --literal", b"abc\nab\xff\n", "abc").refuses(&["line 2", "not UTF-8", "--raw"]);
}

#[test]
fn a_list_with_errors_counts_characters_with_any_algorithm() {
    let sandbox = Sandbox::new();
    sandbox.write("p", "Müller\n\nZoë\n");
    for algorithm in ["auto-edits", "myers"] {
        let find = format!("find --patterns p --edits 1 --best -a {algorithm}");
        assert_eq!(sandbox.pipe(&find, "Zoë, Muller").ok(), "4\t3\t0\n12\t1\t1\n");
    }
}

/// Here the first pattern's minimum is known only blocks after the second one's matches.
#[test]
fn dense_matches_keep_their_order_across_blocks_and_batches() {
    let sandbox = Sandbox::new();
    sandbox.write("p", "AACA\nAAAA\n");
    let lines = sandbox.pipe("find --patterns p --mismatches 1 --best", "A".repeat(300_000)).ok();
    assert!(lines.starts_with("0\t1\t1\n0\t2\t0\n1\t2\t0\n") && lines.ends_with("299996\t2\t0\n"));
    assert_eq!(lines.lines().count(), 299_998);

    // There are more matches than can be held for sorting, in a batch and in one record.
    sandbox.write("p", "AAA\n".repeat(12));
    let fasta = format!(">r\n{}\n", "A".repeat(100)).repeat(700) + ">s\n" + &"A".repeat(70_000);
    let find = |options: &str| {
        sandbox.pipe(&format!("find --patterns p --edits 1 {options}"), &*fasta).ok()
    };
    let mut right = String::new();
    for (name, len) in std::iter::repeat_n(("r", 100), 700).chain([("s", 70_000)]) {
        for (end, number) in (2..=len).flat_map(|end| (1..=12).map(move |number| (end, number))) {
            right += &format!("{name}\t{end}\t{number}\t{}\n", u8::from(end == 2));
        }
    }
    assert!(find("") == right);
    assert_eq!(find("--best --count-each"), format!("{}\n", 700 * 98 + 69_998).repeat(12));
}

/// Its candidates are many short stretches that overlap, and a scan of each would read far more.
#[test]
fn a_forced_filter_keeps_the_bound_on_reads() {
    let text = String::from_iter((0..3000).map(|i| char::from(b'0' + (i % 37) as u8)));
    let find =
        format!("find --stats --mismatches 16 -a auto-mismatches(filter=3) {}", &text[..128]);
    let stats = Sandbox::new().pipe(&find, text).ok();
    let reads: usize = stats.trim().rsplit(' ').next().unwrap().parse().unwrap();
    assert!(
        stats.starts_with("matches: 78\n") && reads <= (128 + 48) * (3 * 3000 + 256),
        "{stats}"
    );
}
