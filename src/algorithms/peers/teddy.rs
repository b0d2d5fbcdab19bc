use aho_corasick::Span;
use aho_corasick::packed::{Config, MatchKind, Searcher};

use super::peer;
use crate::algorithms::prelude::*;
use crate::matcher::SetMatcher;

/// The vector filter of the `aho-corasick` crate, which its overlapping search never uses.
///
/// It finds only the longest pattern at the first place where any starts. The others that start there are
/// that one's prefixes, and it is started again one byte later.
#[derive(Clone)]
pub struct Teddy;

impl Algorithm for Teddy {
    const ABOUT: About = peer("teddy").cost("O(nkm)", "O(km)").source("the aho-corasick crate");
}

pub struct Tables {
    searcher: Searcher,
    /// For each pattern, those that are its prefixes, itself among them.
    prefixes: Vec<Vec<usize>>,
}

impl SetMatcher<u8> for Teddy {
    type Tables = Tables;

    fn prepare(&self, patterns: &[&[u8]]) -> Result<Tables, Unsupported> {
        let mut config = Config::new();
        config.match_kind(MatchKind::LeftmostLongest).heuristic_pattern_limits(false);
        let searcher = config.builder().extend(patterns).build().ok_or_else(|| {
            Unsupported::new("it takes 1 to 128 patterns, on a CPU with SSSE3 or NEON")
        })?;
        let prefixes_of = |pattern: &&[u8]| {
            (0..patterns.len()).filter(|&other| pattern.starts_with(patterns[other])).collect()
        };
        Ok(Tables { searcher, prefixes: patterns.iter().map(prefixes_of).collect() })
    }

    fn search(
        &self,
        Tables { searcher, prefixes }: &Tables,
        text: &[u8],
        _: &mut impl Probe,
        found: &mut impl FnMut(usize, usize) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        let mut rest = Span { start: 0, end: text.len() };
        while let Some(longest) = searcher.find_in(text, rest) {
            for &pattern in &prefixes[longest.pattern().as_usize()] {
                found(pattern, longest.start())?;
            }
            rest.start = longest.start() + 1;
        }
        Continue(())
    }
}
