//! A program that follows the manual, and uses what README.md, docs/ and examples/ show of the library.
//! Its traits have only the methods that those name, so a new required one breaks it.

use std::ops::ControlFlow::{self, Continue};
use std::process::ExitCode;

use needlework::algorithms::{AhoCorasick, FmIndex, Kmp, Myers, SuffixArrayIndex};
use needlework::approximate::{ApproximateFinder, ApproximateMatcher, Errors};
use needlework::family::{self, Case, Family, Generated};
use needlework::matcher::{
    About, Algorithm, BadParameter, Bound, EachPattern, SetMatcher, TextIndex, common_prefix,
    common_suffix, verify,
};
use needlework::probe::Note;
use needlework::snake::{
    Mirror, Scale, ScaledFinder, Shape, ShapeFinder, TolerantFinder, classes, longest_repeat,
};
use needlework::{Finder, IndexedText, Matcher, Probe, Registry, SetFinder, Symbol, Unsupported};

/// One type in all four roles.
#[derive(Clone)]
struct Own;

impl Algorithm for Own {
    const ABOUT: About = About::new("own")
        .cost("O(nm)", "O(1)")
        .source("here")
        .departures("none")
        .bound(Bound::comparisons("nm", |n, m| n * m));

    fn set(&mut self, _: &str, _: u64) -> Result<(), BadParameter> {
        Err(BadParameter::new("it has no parameters"))
    }
}

impl<S: Symbol> Matcher<S> for Own {
    // Tables need not be `Send`, `Clone` or `Debug`.
    type Tables = std::rc::Rc<dyn Fn()>;

    fn prepare(&self, _: &[S]) -> Result<Self::Tables, Unsupported> {
        Ok(std::rc::Rc::new(|| ()))
    }

    fn search(
        &self,
        _: &Self::Tables,
        pattern: &[S],
        text: &[S],
        probe: &mut impl Probe,
        found: &mut impl FnMut(usize) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        (0..=text.len() - pattern.len())
            .filter(|&window| verify(pattern, text, window, probe))
            .try_for_each(found)
    }
}

impl<S: Symbol> TextIndex<S> for Own {
    type Index = ();

    fn build(&self, _: &[S], _: &mut impl Probe) -> Result<(), Unsupported> {
        Err(Unsupported::new("it declines every text"))
    }

    fn query(
        &self,
        (): &(),
        _: &[S],
        _: &[S],
        _: &mut impl Probe,
        found: &mut impl FnMut(usize) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        found(0)
    }
}

impl<S: Symbol> SetMatcher<S> for Own {
    type Tables = ();

    fn prepare(&self, _: &[&[S]]) -> Result<(), Unsupported> {
        Err(Unsupported::new("it declines every set"))
    }

    fn search(
        &self,
        (): &(),
        _: &[S],
        _: &mut impl Probe,
        found: &mut impl FnMut(usize, usize) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        found(0, 0)
    }
}

impl<S: Symbol> ApproximateMatcher<S> for Own {
    const ERRORS: Errors = Errors::Mismatches;
    type Tables = ();

    fn prepare(&self, _: &[S], _: usize) -> Result<(), Unsupported> {
        Err(Unsupported::new("it declines every pattern"))
    }

    fn search(
        &self,
        (): &(),
        _: &[S],
        _: usize,
        _: &[S],
        _: &mut impl Probe,
        _: &mut impl FnMut(usize, usize) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        Continue(())
    }
}

impl Family for Own {
    fn name(&self) -> &str {
        "Own"
    }

    fn numbers(&self) -> &[&str] {
        &["letters"]
    }

    fn validate(&self, _: &Case) -> family::Result<()> {
        Err(BadParameter::new("it takes no case").into())
    }

    fn generate(&self, case: &Case) -> family::Result<Generated> {
        let letter = case.random().below(case.number("letters") as usize) as u8;
        let patterns = vec![vec![letter; case.m()]; case.patterns()];
        Ok(Generated::words(vec![letter; case.n()], patterns))
    }
}

#[expect(dead_code, reason = "these need only compile, and so no code is generated for them")]
mod signatures {
    use super::*;

    fn every_integer_is_a_symbol() {
        fn search<S: Symbol>(word: &[S]) -> (Vec<usize>, u64) {
            (needlework::find_all(word, word), word[0].code())
        }
        let _ = (search::<u8>, search::<u16>, search::<u32>, search::<u64>, search::<usize>);
        let _ = (search::<i8>, search::<i16>, search::<i32>, search::<i64>, search::<isize>);
    }

    fn register() -> ExitCode {
        let generic = Registry::builtin().matcher(Own).index(Own).set_matcher(Own);
        let on_bytes = generic.approximate_matcher(Own).byte_index(Own).byte_set_matcher(Own);
        needlework::cli::main(on_bytes.byte_approximate_matcher(Own))
    }

    fn describe() -> [About; 2] {
        let about = About::new("x").prepares_lazily().uncounted();
        [
            about.bound(Bound::comparisons_with_errors("nk", |n, _, k| n * k).expected()),
            about.bound(Bound::reads_with_errors("nk", |n, _, k| n * k)),
        ]
    }

    fn look(pattern: &[u8], text: &[u8], probe: &mut impl Probe) {
        probe.window(0);
        probe.carry(1);
        let _: bool = probe.equal(pattern, 0, text, 0);
        let _: (u8, &[u8]) = (probe.read(text, 0), probe.read_slice(text, 0, 2));
        let _: usize = common_prefix(pattern, 0..1, text, 0, probe);
        let _: usize = common_suffix(pattern, 0..1, text, 0, probe);
        let _: usize = Matcher::count_matches(
            &Own,
            &Matcher::prepare(&Own, pattern).unwrap(),
            pattern,
            text,
            probe,
        );
    }

    fn tell(probe: &mut impl Probe) {
        probe.note(|| Note::Text("A sentence.".into()));
        probe.note(|| Note::Value { name: "hash", value: "1".into() });
        probe.note(|| Note::Table { name: "shifts", entries: vec![1], used: Some(0) });
        probe.note(|| Note::Span { name: "box", text: 0..1 });
        probe.note(|| Note::State { state: 0, depth: 0, edges: vec![(97, 1)] });
        probe.note(|| Note::Edge { from: 0, symbol: 98, to: 1 });
        probe.note(|| Note::Link { from: 1, to: 0 });
        probe.note(|| Note::Visit { state: 1 });
    }
}

#[test]
fn words_are_searched() {
    assert_eq!(needlework::find_all(b"ana", b"banana"), [1, 3]);
    assert_eq!(needlework::count(b"ana", b"banana"), 2);
    assert_eq!(needlework::text::count("é", "été"), 2);
    assert_eq!(Finder::new(Kmp, b"ana").unwrap().find_all(b"banana"), [1, 3]);
    assert_eq!(IndexedText::new(SuffixArrayIndex, b"banana").unwrap().find_all(b"ana"), [1, 3]);

    let reads = IndexedText::of_texts(FmIndex::with_sample(16), &["GATTACA", "CATTAG"]).unwrap();
    assert_eq!(reads.count_each(["TTA", "ACAC"]), [2, 0]);
    assert_eq!((reads.find_each(["TTA"]), reads.place(9)), (vec![vec![2, 9]], (1, 2)));

    let hits = SetFinder::new(AhoCorasick, ["x", "nan"]).unwrap().find_all(b"banana");
    assert_eq!((hits.len(), hits[0].pattern, hits[0].start), (1, 1, 2));

    let finder = ApproximateFinder::new(Myers, b"ABC", 1).unwrap();
    let first = finder.find_all(b"XXABCXX")[0];
    let alignment = finder.align(b"XXABCXX", first);
    assert_eq!((first.end, first.distance, alignment.start, alignment.steps.len()), (4, 1, 2, 3));
}

#[test]
fn shapes_are_searched() {
    let step = |size| Shape::from_points([(0, 0), (5, 0), (5, size), (10, size)]).unwrap();
    let (pattern, mirror) = (&[step(4)], Mirror::Excluded);
    let exact = ShapeFinder::new(EachPattern(Kmp), pattern, mirror).unwrap();
    let scaled = ScaledFinder::new(EachPattern(Kmp), pattern, mirror).unwrap();
    let tolerant = TolerantFinder::new(pattern, mirror, 1).unwrap();
    assert_eq!(exact.find_all(&step(4)).unwrap().len(), 1);
    assert_eq!(scaled.find_all(&step(2)).unwrap().len(), 1);
    assert_eq!(tolerant.find_all(&step(5)).len(), 1);

    let shapes = [step(4), step(3), step(4)];
    assert_eq!(classes(&shapes, mirror, Scale::Fixed), [vec![0, 2], vec![1]]);
    assert_eq!(longest_repeat(&shapes).unwrap().unwrap().segments, 3);
}

#[test]
fn an_own_algorithm_is_checked() {
    let registry = Registry::builtin().byte_matcher(Own).family(Own);
    needlework::check(&registry, "own").unwrap();
    needlework::check(&registry, "nobody").unwrap_err();
}

#[test]
fn the_algorithms_keep_their_names() {
    let builtin = Registry::builtin();
    let released = "naive kmp z suffix-automaton rolling-hash rolling-hash-unchecked mp \
        boyer-moore turbo-bm apostolico-giancarlo horspool quick-search two-way bdm bom shift-or \
        bndm sbndm-q hash-q wfr hash-chain simd-filter auto aho-corasick suffix-array \
        eight-pass-kmp queue-bfs queue-deque queue-fenwick memchr auto-set wu-manber \
        naive-mismatches shift-add kangaroo auto-mismatches sellers ukkonen bitap myers pigeonhole \
        auto-edits";
    for name in released.split(' ') {
        assert!(builtin.names().any(|known| known == name), "{name}");
    }
}
