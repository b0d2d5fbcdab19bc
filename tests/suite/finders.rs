//! The conveniences of the plain API.

use std::io::Read;
use std::ops::ControlFlow::{Break, Continue};

use needlework::algorithms::{AhoCorasick, Kmp, SuffixArrayIndex, WuManber};
use needlework::{Finder, IndexedText, SetFinder};
use proptest::collection::vec;
use proptest::prelude::*;

use crate::support::seeded;

fn starts(pattern: &[i8], text: &[i8]) -> Vec<usize> {
    (0..=text.len()).filter(|&at| text[at..].starts_with(pattern)).collect()
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn a_set_gives_every_hit(patterns in vec(vec(-1i8..1, 0..5), 0..6), text in vec(-1i8..1, 0..30)) {
        let each = Vec::from_iter(patterns.iter().map(|pattern| starts(pattern, &text)));
        let mut hits = Vec::from_iter(each.iter().zip(0..).flat_map(|(own, k)| own.iter().map(move |&at| (at, k))));
        hits.sort();
        let finder = SetFinder::new(WuManber, &patterns).unwrap().clone();
        prop_assert_eq!(finder.count(&text), hits.len());
        prop_assert_eq!(Vec::from_iter(finder.find_all(&text).iter().map(|hit| (hit.start, hit.pattern))), hits);
        let counts = SetFinder::new(AhoCorasick, &patterns).unwrap().clone().count_each(&text);
        prop_assert_eq!(counts, Vec::from_iter(each.iter().map(Vec::len)));
    }
}

#[test]
fn an_index_can_own_its_text() {
    let index: IndexedText<'static, _, _> =
        IndexedText::owning(SuffixArrayIndex, vec![7u64, 1, 7]).unwrap();
    assert_eq!(index.clone().find_all(&[7]), [0, 2]);
    assert_eq!(format!("{index:?}"), "IndexedText { algorithm: SuffixArrayIndex, len: 3, .. }");
    assert_eq!(
        format!("{:?}", Finder::new(Kmp, &[-5i32]).unwrap()),
        "Finder { matcher: Kmp, pattern: [-5], .. }"
    );
}

#[test]
fn a_str_is_searched_by_characters() {
    use needlework::text;
    assert_eq!((text::find_all("", "é€"), text::count("", "é€")), (vec![0, 2, 5], 3));
    let (empty, euro) = (text::Finder::new(""), text::Finder::new("€€"));
    assert_eq!((Vec::from_iter(empty.find_iter("é€")), empty.count("é€")), (vec![0, 2, 5], 3));
    assert_eq!((euro.find("é€€€"), euro.count("é€€€"), text::find("€", "é")), (Some(2), 2, None));
}

#[test]
fn a_reader_gives_the_matches_of_its_bytes_wherever_it_pauses() {
    let text = b"abaababaabaababaababa";
    let patterns = ["", "a", "aba", "abaababa", "abaababaabaababaababaa"];
    let set = SetFinder::new(AhoCorasick, patterns).unwrap();
    for split in 0..=text.len() {
        let reader = || text[..split].chain(&text[split..]);
        let mut hits = Vec::new();
        let push = |pattern, start| {
            hits.push((start as usize, pattern));
            Continue(())
        };
        set.search_reader(reader(), push).unwrap();
        hits.sort();
        assert_eq!(
            hits,
            Vec::from_iter(set.find_all(text).iter().map(|hit| (hit.start, hit.pattern)))
        );
        assert_eq!(set.count_each_reader(reader()).unwrap(), [22, 13, 8, 3, 0]);
        for pattern in patterns {
            let (finder, mut starts) = (Finder::new(Kmp, pattern.as_bytes()).unwrap(), Vec::new());
            let push = |start| {
                starts.push(start as usize);
                Continue(())
            };
            finder.search_reader(reader(), push).unwrap();
            assert_eq!(starts, finder.find_all(text));
            assert_eq!(finder.count_reader(reader()).unwrap(), starts.len() as u64);
        }
    }
}

#[test]
fn an_endless_reader_can_be_left() {
    let finder = Finder::new(Kmp, b"aa").unwrap();
    let mut last = 0;
    let until_far = |start| {
        last = start;
        if start < 1 << 20 { Continue(()) } else { Break(()) }
    };
    finder.search_reader(std::io::repeat(b'a'), until_far).unwrap();
    assert_eq!(last, 1 << 20);
}
