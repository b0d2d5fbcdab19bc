//! `find` counts errors in characters, and offsets in bytes.

use proptest::collection::vec;
use proptest::prelude::*;

use needlework::approximate::Errors;

use crate::approximate::by_definition;
use crate::support::{Sandbox, seeded};

#[test]
fn an_error_is_one_character() {
    let sandbox = Sandbox::new();
    let find = |arguments: &str, text: &str| sandbox.pipe(&format!("find {arguments}"), text);
    assert_eq!(find("--edits 1 Muller", "Herr Müller kam").ok(), "12\t1\n");
    assert_eq!(find("--edits 1 --raw Muller", "Herr Müller kam").ok(), "");
    assert_eq!(find("--mismatches 1 Марина", "Карина Мурина").ok(), "0\t1\n13\t1\n");
    assert_eq!(find("--edits 1 --best Марина", "—Марина—").ok(), "15\t0\n");
    assert!(find("--edits 1 --stats Muller", "Müller").ok().starts_with("matches: 1\n"));
    assert_eq!(sandbox.pipe("find --edits 1 Müller", b"M\xFCller").ok(), "6\t1\n");
    find("--edits 2 äö", "").refuses(&["the pattern's length, 2"]);
    // A pattern that is not UTF-8 has bytes.
    sandbox.write("p", b"\xC3\xC3x");
    assert_eq!(find("--mismatches 1 --pattern-file p", "üx").ok(), "0\t1\n");
}

#[test]
fn a_pattern_may_have_more_kinds_of_character_than_a_byte_holds() {
    let pattern = String::from_iter(('\u{4E00}'..).take(300));
    let text = format!("a{}", pattern.replace('\u{4E05}', "b"));
    let sandbox = Sandbox::new();
    sandbox.write("p", pattern);
    assert_eq!(sandbox.pipe("find --mismatches 1 --pattern-file p", &*text).ok(), "1\t1\n");
    assert_eq!(sandbox.pipe("find --edits 1 --pattern-file p", text).ok(), "899\t1\n");
}

/// The last two are no UTF-8, and do not become it beside any other.
const PIECES: [&[u8]; 7] =
    [b"a", b"b", "ü".as_bytes(), "€".as_bytes(), "😀".as_bytes(), b"\xFF", b"\xE2"];

proptest! {
    #![proptest_config(seeded(30))]

    /// The ASCII before the rest puts a block's end in its middle.
    #[test]
    fn matches_are_those_of_the_definition_across_blocks(
        pattern in vec(0..5usize, 3..6),
        k in 0..3usize,
        text in vec(0..7usize, 0..9000),
        ascii in 1..20_000usize,
    ) {
        let text = [vec![1; ascii], text].concat();
        let spell = |word: &[usize]| Vec::from_iter(word.iter().map(|&letter| PIECES[letter])).concat();
        let mut offsets = vec![0];
        text.iter().for_each(|&letter| offsets.push(offsets.last().unwrap() + PIECES[letter].len()));
        let sandbox = Sandbox::new();
        sandbox.write("p", spell(&pattern)).write("t", spell(&text));
        for (errors, option, back) in [(Errors::Edits, "edits", 0), (Errors::Mismatches, "mismatches", pattern.len())] {
            let line = |(end, distance): (usize, usize)| format!("{}\t{distance}\n", offsets[end - back]);
            let right = String::from_iter(by_definition(errors, &pattern, k, &text).into_iter().map(line));
            let listed = sandbox.run(&format!("find --{option} {k} --pattern-file p t")).ok();
            prop_assert!(listed == right);
        }
    }
}
