//! The methods that every finder has, and parameters that are set with types.

use std::cmp::Reverse;
use std::fmt::Debug;

use needlework::algorithms::*;
use needlework::approximate::{ApproximateFinder, ApproximateSetFinder};
use needlework::matcher::{Algorithm, BadParameter};
use needlework::snake::{Mirror, Occurrence, ScaledFinder, Shape, ShapeFinder, TolerantFinder};
use needlework::{Finder, Hit, IndexedText, SetFinder, text};
use proptest::collection::vec;
use proptest::prelude::*;

use crate::support::seeded;

/// Takes from the front or the back as `ends` says, over and over, and puts the items back in order.
fn from_both_ends<T>(mut items: impl DoubleEndedIterator<Item = T>, ends: &[bool]) -> Vec<T> {
    let (mut front, mut back) = (Vec::new(), Vec::new());
    for &is_back in ends.iter().cycle() {
        match if is_back { items.next_back() } else { items.next() } {
            Some(item) if is_back => back.push(item),
            Some(item) => front.push(item),
            None => break,
        }
    }
    assert!(items.next().is_none() && items.next_back().is_none());
    front.extend(back.into_iter().rev());
    front
}

/// Often longer than an iterator's first few blocks.
fn text() -> impl Strategy<Value = String> {
    prop_oneof!["[ab]{0,9}", "[ab]{250,270}", "[abc]{700,1000}"]
}

fn ends() -> impl Strategy<Value = Vec<bool>> {
    vec(any::<bool>(), 1..4)
}

fn spans(hits: impl IntoIterator<Item = Hit>) -> Vec<(usize, usize, usize)> {
    hits.into_iter().map(|hit| (hit.start, hit.pattern, hit.end)).collect()
}

proptest! {
    #![proptest_config(seeded(150))]

    #[test]
    fn one_pattern_is_found_as_a_str_finds_it(pattern in "[ab]{0,4}", text in text(), ends in ends()) {
        let (needle, bytes, m) = (pattern.as_bytes(), text.as_bytes(), pattern.len());
        let all = Vec::from_iter((0..=text.len()).filter(|&at| text[at..].starts_with(&pattern)));
        let disjoint = Vec::from_iter(text.match_indices(&pattern).map(|(at, _)| at));
        let right = (text.find(&pattern), text.rfind(&pattern), all.clone(), disjoint);
        macro_rules! answers {
            ($finder:ident, $query:expr) => {(
                $finder.find($query),
                $finder.rfind($query),
                from_both_ends($finder.find_iter($query), &ends),
                Vec::from_iter($finder.find_disjoint($query)),
            )};
        }
        let (finder, on_str) = (Finder::new(Horspool, needle).unwrap(), text::Finder::new(&pattern));
        let index = IndexedText::new(FmIndex::default(), bytes).unwrap();
        prop_assert_eq!(&answers!(finder, bytes), &right);
        prop_assert_eq!(&answers!(on_str, &text), &right);
        prop_assert_eq!(&answers!(index, needle), &right);
        prop_assert_eq!(text::rfind(&pattern, &text), right.1);

        let hits = Vec::from_iter(all.iter().map(|&at| (at, 0, at + m)));
        prop_assert_eq!(&spans(finder.hits(bytes)), &hits);
        prop_assert_eq!(&spans(on_str.hits(&text)), &hits);
        prop_assert_eq!(on_str.find_all(&text), all);
    }

    #[test]
    fn a_set_gives_the_leftmost_longest(patterns in vec("[ab]{1,6}", 0..6), text in text(), ends in ends()) {
        let at = |start: usize| {
            let found = patterns.iter().enumerate().filter(|(_, own)| text[start..].starts_with(*own));
            Vec::from_iter(found.map(|(number, own)| (start, number, start + own.len())))
        };
        let longest_at = |start: usize| at(start).into_iter().min_by_key(|own| Reverse(own.2));
        let mut disjoint = Vec::new();
        while let Some(next) = (disjoint.last().map_or(0, |&(_, _, end)| end)..text.len()).find_map(longest_at) {
            disjoint.push(next);
        }
        let all = Vec::from_iter((0..text.len()).flat_map(at));
        let (finder, bytes) = (SetFinder::new(AutoSet::default(), &patterns).unwrap(), text.as_bytes());
        prop_assert_eq!(&spans(from_both_ends(finder.find_iter(bytes), &ends)), &all);
        prop_assert_eq!(spans(finder.find(bytes)).pop(), disjoint.first().copied());
        prop_assert_eq!(spans(finder.rfind(bytes)).pop(), (0..text.len()).rev().find_map(longest_at));
        prop_assert_eq!(spans(finder.find_disjoint(bytes)), disjoint);
        prop_assert_eq!(spans(IndexedText::new(AutoIndex::default(), bytes).unwrap().hits(&patterns)), all);
    }

    #[test]
    fn errors_are_found_alike_in_blocks(patterns in vec("[abc]{4,12}", 1..4), k in 0..4usize, text in text(), ends in ends()) {
        let (finder, text) = (ApproximateSetFinder::new(AutoEdits::default(), &patterns, k).unwrap(), text.as_bytes());
        let all = finder.find_all(text);
        prop_assert!(all.iter().all(|&hit| finder.align(text, hit).start == hit.start));
        prop_assert_eq!(&from_both_ends(finder.find_iter(text), &ends), &all);

        let kept = Vec::from_iter(finder.find_disjoint(text));
        prop_assert!(kept.is_sorted_by(|a, b| a.end <= b.start));
        let rank = |hit: &Hit| (hit.distance, hit.start, Reverse(hit.end), hit.pattern);
        for hit in &all {
            let gives_way = |to: &Hit| to.start < hit.end && hit.start < to.end && rank(to) <= rank(hit);
            prop_assert!(kept.iter().any(gives_way), "{:?}", hit);
        }
    }
}

#[test]
fn a_match_with_errors_is_the_closest_at_its_start() {
    let text = b"a needlx, a needle, a nedle";
    let edits = ApproximateFinder::new(Myers, b"needle", 2).unwrap();
    let shown = |hit: Hit| (str::from_utf8(&text[hit.range()]).unwrap(), hit.distance);
    let each = [("needlx", 1), ("needle", 0), ("nedle", 1)];
    assert_eq!(edits.find(text).map(shown), Some(each[0]));
    assert_eq!(edits.rfind(text).map(shown), Some(each[2]));
    assert_eq!(Vec::from_iter(edits.find_disjoint(text).map(shown)), each);

    let mismatches = ApproximateFinder::new(ShiftAdd, b"needle", 1).unwrap();
    assert_eq!(Vec::from_iter(mismatches.find_iter(text).rev().map(shown)), [each[1], each[0]]);
}

#[test]
fn a_long_pattern_and_an_empty_one_lie_across_blocks() {
    let text = [vec![b'a'; 70_000], vec![b'b'; 70_000]].concat();
    let finder = Finder::new(Kmp, &text[..1000]).unwrap();
    assert!(finder.find_iter(&text).rev().eq((0..=69_000).rev()));
    assert!(finder.find_disjoint(&text).eq((0..70_000).step_by(1000)));

    let set = SetFinder::new(AhoCorasick, ["", "ab"]).unwrap();
    assert_eq!(spans(set.find_disjoint(b"aabb")), [(0, 0, 0), (1, 1, 3), (4, 0, 4)]);
    assert_eq!(Vec::from_iter(text::Finder::new("").find_disjoint("é€")), [0, 2, 5]);
}

#[test]
fn shapes_are_found_along_the_line() {
    let shape = |points: &[(i64, i64)]| Shape::from_points(points.iter().copied()).unwrap();
    // Its sides have 4, 2, 2, 2, 2 and 4 units.
    let outline = shape(&[(0, 0), (4, 0), (4, 2), (2, 2), (2, 4), (0, 4), (0, 0)]);
    let patterns = [shape(&[(0, 0), (1, 0), (1, 1)]), shape(&[(0, 0), (1, 0), (1, 2), (0, 2)])];
    let ranges = |found: &mut dyn Iterator<Item = Occurrence>| {
        Vec::from_iter(found.map(|at| (at.pattern, at.range())))
    };
    let exact = ShapeFinder::new(Auto::default(), &patterns, Mirror::Excluded).unwrap();
    let all =
        [(0, 0..2), (1, 0..3), (0, 1..3), (0, 2..4), (0, 3..5), (1, 3..6), (0, 4..6), (0, 5..7)];
    assert_eq!(ranges(&mut exact.find_iter(&outline).unwrap()), all);
    assert_eq!(ranges(&mut exact.find_disjoint(&outline).unwrap()), [(1, 0..3), (1, 3..6)]);
    assert_eq!(ranges(&mut exact.find(&outline).unwrap().into_iter()), [(1, 0..3)]);
    assert_eq!(ranges(&mut exact.rfind(&outline).unwrap().into_iter()), [(0, 5..7)]);

    // On a square, the second three sides would come round to the first.
    let square = shape(&[(0, 0), (4, 0), (4, 4), (0, 4), (0, 0)]);
    let bracket = [shape(&[(0, 0), (1, 0), (1, 2), (0, 2)])];
    let scaled = ScaledFinder::new(Kmp, &bracket, Mirror::Excluded).unwrap();
    let tolerant = TolerantFinder::new(&bracket, Mirror::Excluded, 2).unwrap();
    assert_eq!(ranges(&mut scaled.find_disjoint(&square).unwrap()), [(0, 0..3)]);
    assert_eq!(ranges(&mut tolerant.find_disjoint(&square)), [(0, 0..3)]);
    assert_eq!((scaled.count(&square), tolerant.count(&square)), (Ok(4), 4));
    let ends = [tolerant.find(&square), tolerant.rfind(&square)];
    assert_eq!(ranges(&mut ends.into_iter().flatten()), [(0, 0..3), (0, 3..6)]);
    assert_eq!([scaled.find(&square).unwrap(), scaled.rfind(&square).unwrap()], ends);
    assert!(scaled.find_iter(&square).unwrap().eq(tolerant.find_iter(&square)));
}

#[test]
fn the_last_shape_is_the_longest_of_those_that_start_there() {
    let shape = |points: &[(i64, i64)]| Shape::from_points(points.iter().copied()).unwrap();
    // Only its first corner has room for the first pattern.
    let line = shape(&[(0, 0), (4, 0), (4, 2), (3, 2)]);
    let patterns = [shape(&[(0, 0), (3, 0), (3, 2)]), shape(&[(0, 0), (3, 0), (3, 2), (2, 2)])];
    let finder = ShapeFinder::new(Auto::default(), &patterns, Mirror::Excluded).unwrap();
    let place = |at: Occurrence| (at.pattern, at.range());
    assert_eq!(Vec::from_iter(finder.find_iter(&line).unwrap().map(place)), [(0, 0..2), (1, 0..3)]);
    assert_eq!(finder.rfind(&line).unwrap().map(place), Some((1, 0..3)));
}

#[test]
fn disjoint_shapes_do_not_share_an_outlines_first_segment() {
    let shape = |points: &[(i64, i64)]| Shape::from_points(points.iter().copied()).unwrap();
    let square = shape(&[(0, 0), (4, 0), (4, 4), (0, 4), (0, 0)]);
    // After three sides, a corner would take the fourth and the first.
    let patterns = [shape(&[(0, 0), (1, 0), (1, 1)]), shape(&[(0, 0), (1, 0), (1, 4), (0, 4)])];
    let finder = ShapeFinder::new(Auto::default(), &patterns, Mirror::Excluded).unwrap();
    let kept = finder.find_disjoint(&square).unwrap().map(|at| (at.pattern, at.range()));
    assert_eq!(Vec::from_iter(kept), [(1, 0..3)]);
}

#[test]
fn a_typed_parameter_is_the_named_one() {
    fn same<A: Algorithm + Default + Debug>(
        typed: Result<A, BadParameter>,
        name: &str,
        value: u64,
    ) {
        let mut named = A::default();
        let named = named.set(name, value).map(|()| named);
        assert_eq!(format!("{typed:?}"), format!("{named:?}"));
    }
    same(HashQ::with_q(3), "q", 3);
    same(SimdFilter::with_positions(2), "positions", 2);
    same(RollingHashUnchecked::with_base(31), "base", 31);
    same(Ok(FmIndex::with_sample(4)), "sample", 4);
    same(RIndex::default().batch(0), "batch", 0);
    same(Auto::default().vectors(Vectors::Portable), "portable", 1);
    same(AutoSet::default().vectors(Vectors::Bits128), "vector_bits", 128);
    same(AutoEdits::default().vectors(Vectors::Bits256), "vector_bits", 256);
    same(AutoMismatches::default().vectors(Vectors::Bits512), "vector_bits", 512);
    same(Ok(AutoEdits::with_filter(FilterMethod::Neighbours)), "filter", 2);
    assert_eq!(Wfr::with_q(9).unwrap_err().to_string(), "`q` must be from 1 to 8");
}
