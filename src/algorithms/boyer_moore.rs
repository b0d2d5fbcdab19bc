use super::prelude::*;
use super::runs::match_backward;
use crate::structures::shifts::SuffixShifts;

/// Boyer-Moore: compares from right to left, and takes the longer of two shifts. The good-suffix
/// shift realigns the suffix that matched, and the bad-symbol shift the text symbol that did not.
///
/// It gains from long patterns and large alphabets. After a match, Galil's rule does not compare
/// the overlap again, which keeps periodic patterns linear.
///
/// **Departures.** Adds Galil's rule, and has no separate skip loop. Wide symbols share hashed
/// bad-symbol shifts.
///
/// **Sources.**
/// - R. S. Boyer and J S. Moore, "A fast string searching algorithm", *Communications of the ACM*
///   20(10), 1977, 762–772. <https://doi.org/10.1145/359842.359859>
/// - Z. Galil, "On improving the worst case running time of the Boyer-Moore string matching
///   algorithm", *Communications of the ACM* 22(9), 1979, 505–508.
///   <https://doi.org/10.1145/359146.359148>
/// - R. Cole, "Tight bounds on the complexity of the Boyer-Moore string matching algorithm", *SIAM
///   Journal on Computing* 23(5), 1994, 1075–1091. <https://doi.org/10.1137/S0097539791195543>
///
/// ```
/// use needlework::{Finder, algorithms::BoyerMoore};
///
/// assert_eq!(Finder::new(BoyerMoore, b"needle")?.find_all(b"a needle in a haystack"), [2]);
/// # Ok::<(), needlework::Unsupported>(())
/// ```
#[derive(Clone, Copy, Debug, Default)]
pub struct BoyerMoore;

impl Algorithm for BoyerMoore {
    const ABOUT: About = About::new("boyer-moore")
        .family("comparison")
        .cost("O(n + m)", "O(m + σ)")
        .source("Boyer and Moore, 1977; Galil, 1979; bound by Cole, 1994")
        .departures(
            "Adds Galil's rule, and has no separate skip loop. Wide symbols share hashed \
             bad-symbol shifts.",
        )
        .bound(Bound::comparisons("3n", |n, _| 3 * n));
}

impl<S: Symbol> Matcher<S> for BoyerMoore {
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
        // Galil's rule: the window's first `known` symbols lie in the last match, and so match too.
        let (mut window, mut known) = (0, 0);
        while window <= text.len() - m {
            probe.window(window);
            probe.carry(known);
            probe.note(|| Note::Span { name: "known to match", text: window..window + known });
            let matched = match_backward(pattern, known..m, text, window, probe);
            if known + matched == m {
                found(window)?;
                shifts.explain_match(probe);
                window += shifts.period;
                known = m - shifts.period;
            } else {
                let i = m - 1 - matched;
                let symbol = probe.read(text, window + i);
                shifts.explain_mismatch(pattern, i, symbol, probe);
                let bad_symbol = shifts.bad_symbol(symbol, matched);
                window += shifts.good_suffix[i].max(bad_symbol);
                known = 0;
            }
        }
        Continue(())
    }
}
