use super::prelude::*;
use super::runs::match_forward;
use crate::structures::z_array;

/// Finds how long a prefix of the pattern starts at each text position. Inside an earlier such
/// prefix, the pattern's own [Z array](z_array) gives that length, or a part of it.
///
/// No text symbol is matched twice, and each window has at most one mismatch, so it is linear.
///
/// **Departures.** Stores only the pattern's Z array, not that of pattern, separator and text
/// joined.
///
/// **Sources.**
/// - M. G. Main and R. J. Lorentz, "An O(n log n) algorithm for finding all repetitions in a
///   string", *Journal of Algorithms* 5(3), 1984, 422–432.
///   <https://doi.org/10.1016/0196-6774(84)90021-X>
/// - D. Gusfield, *Algorithms on Strings, Trees, and Sequences*, Cambridge University Press, 1997,
///   chapter 1.
///
/// ```
/// use needlework::{Finder, algorithms::Z};
///
/// assert_eq!(Finder::new(Z, b"abab")?.find_all(b"abababcabab"), [0, 2, 7]);
/// # Ok::<(), needlework::Unsupported>(())
/// ```
#[derive(Clone, Copy, Debug, Default)]
pub struct Z;

impl Algorithm for Z {
    const ABOUT: About = About::new("z")
        .family("core")
        .cost("O(n + m)", "O(m)")
        .source("Main and Lorentz, 1984; Gusfield, 1997")
        .departures(
            "Stores only the pattern's Z array, not that of pattern, separator and text joined.",
        )
        .bound(Bound::comparisons("2n - m", |n, m| 2 * n - m));
}

impl<S: Symbol> Matcher<S> for Z {
    type Tables = Vec<usize>;

    fn prepare(&self, pattern: &[S]) -> Result<Vec<usize>, Unsupported> {
        Ok(z_array(pattern))
    }

    fn search(
        &self,
        z: &Vec<usize>,
        pattern: &[S],
        text: &[S],
        probe: &mut impl Probe,
        found: &mut impl FnMut(usize) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        let m = pattern.len();
        // text[left..right] is the match with a prefix of the pattern that reaches furthest right.
        let (mut left, mut right) = (0, 0);
        let table = |used: Option<usize>| {
            let entries = z.iter().map(|&length| length as i64).collect();
            Note::Table { name: "Z array", entries, used }
        };
        probe.note(|| table(None));
        for window in 0..text.len() - m + 1 {
            let mut matched = 1;
            if window < right {
                matched = right - window;
                probe.note(|| explain(window - left, z[window - left], matched));
                probe.note(|| table(Some(window - left)));
                if z[window - left] < matched {
                    continue;
                }
                probe.window(window);
                probe.carry(matched);
            } else {
                probe.why(|| "The next position left is in no Z box, so it is compared afresh.");
                // Most windows end here, on their first symbol.
                probe.window(window);
                if !probe.equal(pattern, 0, text, window) {
                    continue;
                }
            }
            matched += match_forward(pattern, matched..m, text, window, probe);
            (left, right) = (window, window + matched);
            probe.note(|| Note::Span { name: "Z box", text: left..right });
            if matched == m {
                found(window)?;
            }
        }
        Continue(())
    }
}

/// What the Z array tells of the position at `offset` in the box, from which the box has `rest` symbols.
fn explain(offset: usize, z: usize, rest: usize) -> Note {
    let facts =
        format!("From its offset {offset} on, the Z box has {rest} left, and Z[{offset}] is {z}");
    if z < rest {
        Note::Text(format!("{facts}. That is less, so no match starts there."))
    } else {
        Note::Why(format!("{facts}. So the rest of the box matches without a comparison."))
    }
}
