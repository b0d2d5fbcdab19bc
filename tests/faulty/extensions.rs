//! What an outside crate adds besides matchers: families, and bytes-only indexes and set matchers.

use std::ops::ControlFlow;

use needlework::algorithms::{AhoCorasick, AutoEdits, Naive, NaiveMismatches, SuffixArrayIndex};
use needlework::approximate::{
    ApproximateMatcher, ApproximateSetMatcher, Errors, SymbolSets, Texts,
};
use needlework::family::{Case, Family, Generated, Result};
use needlework::matcher::{About, Algorithm, BadParameter};
use needlework::{Matcher, Probe, Registry, Symbol, Unsupported};

use crate::sandbox;

/// Its name, and the text that it makes.
struct Own(&'static str, fn(&Case) -> Vec<u64>);

impl Family for Own {
    fn name(&self) -> &str {
        self.0
    }

    fn numbers(&self) -> &[&str] {
        &["period"]
    }

    fn generate(&self, case: &Case) -> Result<Generated> {
        Ok(Generated::wide_words(self.1(case), Vec::new()))
    }
}

/// Its positions are right, and its own way to count is not.
#[derive(Clone)]
struct Miscounts;

impl Algorithm for Miscounts {
    const ABOUT: About = About::new("miscounts");
}

impl Matcher<u8> for Miscounts {
    type Tables = ();

    fn prepare(&self, _: &[u8]) -> std::result::Result<(), Unsupported> {
        Ok(())
    }

    fn search(
        &self,
        _: &(),
        pattern: &[u8],
        text: &[u8],
        probe: &mut impl Probe,
        found: &mut impl FnMut(usize) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        Naive.search(&(), pattern, text, probe, found)
    }

    fn count_matches(&self, _: &(), _: &[u8], _: &[u8], _: &mut impl Probe) -> usize {
        0
    }
}

/// It claims to allow edits, but its matches are all as long as the pattern.
#[derive(Clone)]
struct OnlyReplaces;

impl Algorithm for OnlyReplaces {
    const ABOUT: About = About::new("only-replaces");
}

impl<S: Symbol> ApproximateMatcher<S> for OnlyReplaces {
    const ERRORS: Errors = Errors::Edits;
    type Tables = ();

    fn prepare(&self, _: &[S], _: usize) -> std::result::Result<(), Unsupported> {
        Ok(())
    }

    fn search(
        &self,
        _: &(),
        pattern: &[S],
        k: usize,
        text: &[S],
        probe: &mut impl Probe,
        found: &mut impl FnMut(usize, usize) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        if text.len() < pattern.len() {
            return ControlFlow::Continue(());
        }
        NaiveMismatches.search(&(), pattern, k, text, probe, found)
    }
}

/// It finds nothing for a long pattern.
#[derive(Clone)]
struct ShortSighted;

impl Algorithm for ShortSighted {
    const ABOUT: About = About::new("short-sighted");
}

impl ApproximateMatcher<u8> for ShortSighted {
    const ERRORS: Errors = Errors::Mismatches;
    type Tables = ();

    fn prepare(&self, _: &[u8], _: usize) -> std::result::Result<(), Unsupported> {
        Ok(())
    }

    fn search(
        &self,
        _: &(),
        pattern: &[u8],
        k: usize,
        text: &[u8],
        probe: &mut impl Probe,
        found: &mut impl FnMut(usize, usize) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        if pattern.len() > 280 {
            return ControlFlow::Continue(());
        }
        NaiveMismatches.search(&(), pattern, k, text, probe, found)
    }
}

/// It takes all the texts for one.
#[derive(Clone)]
struct JoinsTexts;

impl Algorithm for JoinsTexts {
    const ABOUT: About = About::new("joins-texts");
}

impl ApproximateSetMatcher<u8> for JoinsTexts {
    const ERRORS: Errors = Errors::Edits;
    type Tables = <AutoEdits as ApproximateSetMatcher<u8>>::Tables;

    fn prepare(
        &self,
        patterns: &[&[u8]],
        sets: &SymbolSets<u8>,
        k: usize,
    ) -> std::result::Result<Self::Tables, Unsupported> {
        ApproximateSetMatcher::prepare(&AutoEdits::default(), patterns, sets, k)
    }

    fn search(
        &self,
        tables: &Self::Tables,
        texts: Texts<u8>,
        probe: &mut impl Probe,
        found: &mut impl FnMut(usize, usize, usize) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        ApproximateSetMatcher::search(
            &AutoEdits::default(),
            tables,
            Texts::one(texts.symbols()),
            probe,
            found,
        )
    }
}

pub fn a_match_across_two_texts_is_caught_by_check_and_by_hunt() {
    for command in ["check -a joins-texts", "hunt -a joins-texts --by wrong --out w"] {
        sandbox().run(command).exits(1).says(&["falsely reports", "cut into pieces of"]);
    }
}

pub fn a_matcher_with_errors_that_fails_only_on_long_patterns_gets_a_counterexample() {
    sandbox()
        .run("check -a short-sighted")
        .exits(1)
        .says(&["wrong: it misses", "mismatches: at most"]);
}

pub fn an_own_matcher_with_errors_is_checked_hunted_and_run() {
    let sandbox = sandbox();
    let smallest = ["misses pattern 0 ending at 1 with distance 1", "edits: at most 1"];
    sandbox.run("check -a only-replaces --out f").exits(1).says(&smallest);
    assert_eq!((sandbox.read("f/text.bin").len(), sandbox.read("f/errors.txt")), (1, "1\n".into()));
    sandbox
        .run("hunt -a only-replaces --by wrong --steps 2 --out h")
        .exits(1)
        .says(&["edits: at most"]);
    sandbox.experiment(
        "workloads: [(family: Random(sigma: 4), model: Edits, errors: [2], n: [500], m: [8])]",
    );
    sandbox.run("run e.ron --only only-replaces --out r").exits(1);
    assert_eq!(sandbox.column("r", "status"), ["wrong"]);
    sandbox.run("run r/wrong/case-1/replay.ron --out again").exits(1);
}

/// It takes only three lengths, and can be made to miss overlapping matches.
#[derive(Clone)]
struct Narrow {
    is_faulty: bool,
}

impl Algorithm for Narrow {
    const ABOUT: About = About::new("narrow");

    fn set(&mut self, _: &str, value: u64) -> std::result::Result<(), BadParameter> {
        self.is_faulty = value == 1;
        Ok(())
    }
}

impl Matcher<u8> for Narrow {
    type Tables = ();

    fn prepare(&self, pattern: &[u8]) -> std::result::Result<(), Unsupported> {
        (200..=202)
            .contains(&pattern.len())
            .then_some(())
            .ok_or(Unsupported::new("not this length"))
    }

    fn search(
        &self,
        _: &(),
        pattern: &[u8],
        text: &[u8],
        _: &mut impl Probe,
        found: &mut impl FnMut(usize) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        let mut starts = needlework::find_all(pattern, text);
        starts.dedup_by(|next, kept| self.is_faulty && *next < *kept + pattern.len());
        starts.into_iter().try_for_each(found)
    }
}

pub fn a_wrong_count_is_caught() {
    let sandbox = sandbox();
    sandbox.run("check -a miscounts").exits(1).says(&["when it only counts it answers 0"]);
    for (job, code) in [("Positions", 0), ("Count", 1)] {
        sandbox.experiment(&format!("answer: {job}, {}", crate::ONE_CASE));
        sandbox.run("run e.ron --out out --only miscounts").exits(code);
    }
}

pub fn add_to(registry: Registry) -> Registry {
    let cycle = |case: &Case| (0..case.n() as u64).map(|i| i % case.number("period")).collect();
    registry
        .family(Own("Cycle", cycle))
        .family(Own("Hilbert", cycle))
        .family(Own("TooShort", |_| vec![0]))
        .byte_matcher(Miscounts)
        .approximate_matcher(OnlyReplaces)
        .byte_approximate_matcher(ShortSighted)
        .byte_approximate_set_matcher(JoinsTexts)
        .byte_matcher(Narrow { is_faulty: false })
        .byte_index(SuffixArrayIndex)
        .byte_set_matcher(AhoCorasick)
}

pub fn own_families_and_bytes_only_algorithms_run() {
    let sandbox = sandbox();
    sandbox.experiment(
        r#"algorithms: ["kmp", "suffix-array", "aho-corasick"], workloads: [
            (family: Cycle(period: 10), n: [100], m: [1], patterns: [2]),
            (family: Hilbert(period: 10), alphabet: Turns, n: [100], m: [9])]"#,
    );
    sandbox.run("run e.ron --out out").ok();
    assert_eq!(sandbox.column("out", "status").join(" "), "ok ok ok ok unsupported unsupported");
    assert_eq!(sandbox.column("out", "matches")[..3], ["20"; 3]);
    assert!(sandbox.read("out/index.html").contains("Cycle(period: 10) on bytes"));

    let generate = |family: &str| sandbox.run(&format!("generate {family} -n 400 -m 2 --out x"));
    generate("TooShort(period:1)").refuses(&["does not have these sizes"]);
    generate("Cycle(period:300)").refuses(&["letters do not fit"]);
    generate("Cycle(perod:3)").refuses(&["unknown field `perod`", "period"]);
}

pub fn an_own_algorithm_takes_over_a_built_in_name() {
    let registry = Registry::builtin().byte_index(SuffixArrayIndex);
    assert_eq!(registry.names().filter(|&name| name == "suffix-array").count(), 1);
    assert_eq!(registry.names().last(), Some("suffix-array"));
}
