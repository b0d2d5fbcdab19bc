use fearless_simd::Level;

use super::prelude::*;
use crate::structures::vector_filter::{
    Anchors, Batch, MAX_ANCHORS, MAX_BATCH_BYTES, NEXT_CANDIDATE, VectorFilter,
};

/// Compares a few evenly spaced pattern positions with 64 bytes of windows at once, and verifies
/// the windows that pass.
///
/// It suits short patterns. With no fallback, it is quadratic on a^m in (a^(m-1) b)*.
///
/// **Departures.** Tests 4 positions by default, which is far quicker on small alphabets. Muła's
/// search, on the first and the last, is `positions=2`.
///
/// **Source.** W. Muła, "SIMD-friendly algorithms for substring searching", 2016.
/// <http://wm.ite.pl/articles/simd-strfind.html>
///
/// ```
/// use needlework::{Finder, algorithms::SimdFilter};
///
/// let matcher = SimdFilter::with_positions(2)?;
/// assert_eq!(Finder::new(matcher, b"needle")?.find_all(b"a needle in a haystack"), [2]);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Copy, Debug)]
pub struct SimdFilter {
    positions: usize,
}

impl Default for SimdFilter {
    fn default() -> Self {
        Self { positions: 4 }
    }
}

impl Algorithm for SimdFilter {
    const ABOUT: About = About::new("simd-filter")
        .family("hashed and packed")
        .cost("O(nm)", "O(1)")
        .source("Muła, 2016")
        .departures(
            "Tests 4 positions by default, which is far quicker on small alphabets. Muła's \
             search, on the first and the last, is positions=2.",
        )
        .parameters("positions (1 to 8; default 4)")
        .bound(Bound::comparisons("(m + 8)(n - m + 1)", |n, m| (m + 8) * (n - m + 1)));

    fn set(&mut self, name: &str, value: u64) -> Result<(), BadParameter> {
        self.positions =
            BadParameter::check(name, value, "positions", 1..=MAX_ANCHORS as u64)? as usize;
        Ok(())
    }
}

impl<S: Symbol> Matcher<S> for SimdFilter {
    type Tables = Anchors;

    fn prepare(&self, pattern: &[S]) -> Result<Anchors, Unsupported> {
        let (last, gaps) = (pattern.len() - 1, (self.positions - 1).max(1));
        Ok(Anchors::of((0..self.positions).map(|k| k * last / gaps)))
    }

    fn search(
        &self,
        anchors: &Anchors,
        pattern: &[S],
        text: &[S],
        probe: &mut impl Probe,
        found: &mut impl FnMut(usize) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        let filter = VectorFilter { level: Level::new(), anchors: *anchors, pattern, text };
        let (mut batch, mut windows) = (Batch::new(), 0..text.len() - pattern.len() + 1);
        while !windows.is_empty() {
            windows.start = filter.refill(&mut batch, windows.clone(), MAX_BATCH_BYTES, probe);
            for block in batch.blocks() {
                for window in block {
                    probe.why(|| NEXT_CANDIDATE);
                    probe.window(window);
                    if filter.is_exact() || verify(pattern, text, window, probe) {
                        found(window)?;
                    }
                }
            }
        }
        Continue(())
    }
}
