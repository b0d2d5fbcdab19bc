use super::prelude::*;
use super::runs::match_backward;
use crate::structures::shifts::SuffixShifts;

/// Turbo-BM: [`BoyerMoore`](super::BoyerMoore) that remembers the factor matched in the last window
/// and jumps over it. If the new match is shorter than that factor, it may shift by the difference.
///
/// Some descriptions make a bad-symbol shift pass the remembered factor. That rule misses
/// `cbcaccbc` in `cacaccbccbcaccbc`, the example below.
///
/// **Departures.** Omits the unsafe rule that a bad-symbol shift passes the remembered factor. Wide
/// symbols share hashed bad-symbol shifts.
///
/// **Source.** M. Crochemore, A. Czumaj, L. Gąsieniec, S. Jarominek, T. Lecroq, W. Plandowski and
/// W. Rytter, "Speeding up two string-matching algorithms", *Algorithmica* 12(4/5), 1994, 247–267.
/// <https://doi.org/10.1007/BF01185427>
///
/// ```
/// use needlework::{Finder, algorithms::TurboBm};
///
/// assert_eq!(Finder::new(TurboBm, b"cbcaccbc")?.find_all(b"cacaccbccbcaccbc"), [8]);
/// # Ok::<(), needlework::Unsupported>(())
/// ```
#[derive(Clone, Copy, Debug, Default)]
pub struct TurboBm;

impl Algorithm for TurboBm {
    const ABOUT: About = About::new("turbo-bm")
        .family("comparison")
        .cost("O(n + m)", "O(m + σ)")
        .source("Crochemore et al., 1994")
        .departures(
            "Omits the unsafe rule that a bad-symbol shift passes the remembered factor. Wide \
             symbols share hashed bad-symbol shifts.",
        )
        .bound(Bound::comparisons("2n", |n, _| 2 * n));
}

impl<S: Symbol> Matcher<S> for TurboBm {
    type Tables = SuffixShifts;

    fn prepare(&self, pattern: &[S]) -> Result<SuffixShifts, Unsupported> {
        Ok(SuffixShifts::new(pattern))
    }

    fn search(
        &self,
        shifts: &SuffixShifts,
        pattern: &[S],
        text: &[S],
        probe: &mut impl Probe,
        found: &mut impl FnMut(usize) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        let m = pattern.len();
        shifts.show(pattern, None, probe);
        // The `remembered` symbols before the window's last `shift` are known to match.
        let (mut window, mut shift, mut remembered) = (0, m, 0);
        while window <= text.len() - m {
            probe.window(window);
            probe.note(|| {
                let end = window + m - shift;
                Note::Span { name: "remembered", text: end - remembered..end }
            });
            if remembered > 0 {
                probe.carry(shift);
                probe.carry(remembered);
            }
            let mut matched = match_backward(pattern, m - shift..m, text, window, probe);
            if matched == shift {
                matched += remembered;
                matched += match_backward(pattern, 0..m - matched, text, window, probe);
            }
            if matched == m {
                found(window)?;
                shifts.explain_match(probe);
                shift = shifts.period;
                remembered = m - shift;
            } else {
                let i = m - 1 - matched;
                let turbo = remembered.saturating_sub(matched);
                let symbol = probe.read(text, window + i);
                probe.why(|| {
                    format!("With {remembered} remembered, the turbo rule allows {turbo}.")
                });
                shifts.explain_mismatch(pattern, i, symbol, probe);
                let bad_symbol = shifts.bad_symbol(symbol, matched);
                shift = shifts.good_suffix[i].max(turbo).max(bad_symbol);
                remembered =
                    if shift == shifts.good_suffix[i] { matched.min(m - shift) } else { 0 };
            }
            window += shift;
        }
        Continue(())
    }
}
