//! Verifying candidates, and handing over to KMP where verifying would read the same text again and
//! again.

use std::ops::ControlFlow::{self, Continue};

use fearless_simd::Level;

use super::kmp::{LONG_MATCH_BYTES, MIN_SHORT_STEPS, Stretch, matched_length};
use super::sink::Sink;
use crate::algorithms::mp::BorderTable;
use crate::matcher::common_prefix;
use crate::probe::{Note, Probe};
use crate::structures::vector_filter::{Block, NEXT_CANDIDATE};
use crate::symbol::Symbol;

/// After a candidate has matched k symbols, KMP takes over if the next is less than k divided by this
/// many windows later. The bound on reads needs it to be at most 4.
const MATCHED_PER_WINDOW: usize = 4;

pub struct Verifier<'a, S> {
    level: Level,
    pub pattern: &'a [S],
    pub text: &'a [S],
    /// The last candidate, and how many symbols it matched.
    last: (usize, usize),
    /// A candidate before this window would read again too much of what the last one read.
    crowded_until: usize,
    /// KMP has searched the windows from its last start up to this one.
    pub searched_until: usize,
    /// How many candidates were verified, and how many of those were false.
    pub verified: usize,
    pub failed: usize,
    /// The position in the pattern at which the last false candidate failed.
    pub mismatch: usize,
    /// How many short steps in a row make KMP stop. It doubles whenever KMP is needed again soon after
    /// it has stopped.
    max_short_steps: usize,
    /// Built on first need: most searches never get to KMP.
    borders: Option<BorderTable>,
}

impl<'a, S: Symbol> Verifier<'a, S> {
    #[inline(always)]
    pub fn new(level: Level, pattern: &'a [S], text: &'a [S]) -> Self {
        Self {
            level,
            pattern,
            text,
            last: (0, 0),
            crowded_until: 0,
            searched_until: 0,
            verified: 0,
            failed: 0,
            mismatch: 0,
            max_short_steps: 0,
            borders: None,
        }
    }

    /// Whether a window has the pattern's eight bytes at the last mismatch. On a text whose lines
    /// resemble each other, that is where they differ. The pattern must be that long.
    #[inline(always)]
    pub fn passes_last_mismatch(&self, window: usize, probe: &mut impl Probe) -> bool {
        let len = 8 / size_of::<S>();
        let from = self.mismatch.min(self.pattern.len() - len);
        probe.window(window);
        common_prefix(self.pattern, from..from + len, self.text, window, probe) == len
    }

    /// For when later windows are searched without the verifier. KMP must not go back over them.
    #[inline(always)]
    pub fn forget_last(&mut self) {
        self.crowded_until = 0;
    }

    /// Finds the matches among the candidates of `block`, and perhaps later ones.
    #[inline(always)]
    pub fn verify(
        &mut self,
        mut block: Block,
        probe: &mut impl Probe,
        sink: &mut impl Sink,
    ) -> ControlFlow<()> {
        let m = self.pattern.len();
        while let Some(window) = block.next() {
            if window < self.crowded_until {
                if window >= self.searched_until {
                    self.run_kmp(window, probe, sink)?;
                }
                block.skip_to(self.searched_until);
                continue;
            }
            probe.why(|| NEXT_CANDIDATE);
            probe.window(window);
            let matched = matched_length(self.level, self.pattern, 0, self.text, window, probe);
            // Where long matches are near each other, KMP is quicker than filtering and verifying, so it
            // takes over at a greater distance.
            let is_long = matched * size_of::<S>() >= LONG_MATCH_BYTES;
            let gap = if is_long { 2 * matched } else { matched.div_ceil(MATCHED_PER_WINDOW) };
            (self.last, self.crowded_until) = ((window, matched), window + gap);
            self.verified += 1;
            if matched == m {
                sink.take(window)?;
            } else {
                (self.failed, self.mismatch) = (self.failed + 1, matched);
            }
        }
        Continue(())
    }

    /// Lets KMP go on from the last candidate, until it has passed `window`.
    #[inline(never)]
    fn run_kmp(
        &mut self,
        window: usize,
        probe: &mut impl Probe,
        sink: &mut impl Sink,
    ) -> ControlFlow<()> {
        let Self { level, pattern, text, last, .. } = *self;
        probe.note(|| {
            Note::Text("The next candidate is close to this one, so KMP takes over.".into())
        });
        let borders = self.borders.get_or_insert_with(|| BorderTable::strict(pattern));
        let is_soon = last.0 - self.searched_until < 2 * MIN_SHORT_STEPS;
        let max_short_steps =
            if is_soon { MIN_SHORT_STEPS.max(2 * self.max_short_steps) } else { MIN_SHORT_STEPS };
        self.max_short_steps = max_short_steps;
        let stretch = Stretch { level, borders: &borders.0, pattern, text, max_short_steps };
        self.searched_until = stretch.search(last, window, probe, sink)?;
        self.crowded_until = self.searched_until;
        Continue(())
    }
}
