//! The filter that looks up one gram of the text at a fixed step, for each pattern in turn.
//!
//! These grams are the *samples*. The step is short enough that any match holds k + 1 of them, and long
//! enough that they do not overlap. One of them then has no error, and is a gram of the pattern.

use super::super::super::prelude::*;
use super::super::{Pattern, Problem};
use super::Candidates;
use crate::structures::gram_set::GramSet;
use crate::structures::grams::gram_hash;
use crate::symbol::SPREAD;

/// The lengths of gram to try. The longest that fits is the rarest.
const GRAMS: [usize; 2] = [16, 8];

#[derive(Clone, Copy)]
pub struct Sampling {
    pub gram: usize,
    pub step: usize,
}

impl Sampling {
    /// For patterns of at least m symbols. `None` if k is too large.
    pub fn new(problem: Problem, m: usize) -> Option<Self> {
        let step = |gram| (problem.lengths(m).0 + 1).saturating_sub(gram) / (problem.k + 1);
        GRAMS
            .into_iter()
            .map(|gram| Self { gram, step: step(gram) })
            .find(|own| own.step >= own.gram)
    }
}

#[derive(Clone)]
struct Grams {
    set: GramSet,
    /// The same grams under a second hash, because a false candidate is costly.
    again: GramSet,
    longest_match: usize,
}

#[derive(Clone)]
pub struct Samples {
    sampling: Sampling,
    patterns: Vec<Grams>,
}

impl Samples {
    /// The patterns are plain.
    pub fn new<S: Symbol>(problem: Problem, sampling: Sampling, patterns: &[Pattern<S>]) -> Self {
        let grams = |pattern: &Pattern<S>| {
            let [mut set, mut again] = [(); 2].map(|()| GramSet::new(sampling.gram, pattern.len()));
            for hash in pattern.symbols.windows(sampling.gram).map(gram_hash) {
                set.insert(hash);
                again.insert(hash.wrapping_mul(SPREAD));
            }
            Grams { set, again, longest_match: problem.lengths(pattern.len()).1 }
        };
        Self { sampling, patterns: patterns.iter().map(grams).collect() }
    }

    pub fn select<S: Symbol>(
        &self,
        text: &[S],
        candidates: &mut Candidates,
        probe: &mut impl Probe,
    ) -> ControlFlow<()> {
        let part = candidates.part.clone();
        let (Sampling { gram, step }, mut flow) = (self.sampling, Continue(()));
        for (number, Grams { set, again, longest_match }) in self.patterns.iter().enumerate() {
            // How far before and after a sample its match may reach.
            let reach = longest_match - gram;
            set.scan(text, part.start + gram..part.end + 1, step, probe, |end| {
                if again.may_hold(gram_hash(&text[end - gram..end]).wrapping_mul(SPREAD)) {
                    flow = candidates.add(number, end - part.start + reach, gram + 2 * reach);
                }
            });
            flow?;
        }
        Continue(())
    }
}
