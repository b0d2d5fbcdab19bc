use std::cmp::Ordering;

use super::prelude::*;
use super::runs::{match_backward, match_forward};

/// Two-Way: splits the pattern at a critical position, where the shortest repetition across the
/// split is as long as the pattern's period. It matches the right part forwards, then the left part
/// backwards.
///
/// A mismatch in the right part shifts that part past the mismatch. Otherwise the shift is the
/// period, if the left part recurs a period later, or else one more than the longer part. It is
/// linear on every input, with constant memory.
///
/// **Source.** M. Crochemore and D. Perrin, "Two-way string-matching", *Journal of the ACM* 38(3),
/// 1991, 651–675. <https://doi.org/10.1145/116825.116845>
///
/// ```
/// use needlework::{Finder, algorithms::TwoWay};
///
/// assert_eq!(Finder::new(TwoWay, b"abab")?.find_all(b"abababcabab"), [0, 2, 7]);
/// # Ok::<(), needlework::Unsupported>(())
/// ```
#[derive(Clone, Copy, Debug, Default)]
pub struct TwoWay;

impl Algorithm for TwoWay {
    const ABOUT: About = About::new("two-way")
        .family("comparison")
        .cost("O(n + m)", "O(1)")
        .source("Crochemore and Perrin, 1991")
        .bound(Bound::comparisons("2n - m", |n, m| 2 * n - m));
}

#[derive(Clone)]
pub struct Factorization {
    /// The critical position: where the right part starts.
    critical: usize,
    /// The shift once the right part has matched.
    shift: usize,
    /// How much of the pattern is known to match after that shift.
    overlap: usize,
}

impl<S: Symbol> Matcher<S> for TwoWay {
    type Tables = Factorization;

    fn prepare(&self, pattern: &[S]) -> Result<Factorization, Unsupported> {
        let m = pattern.len();
        let (critical, period) =
            maximal_suffix(pattern, Ordering::Greater).max(maximal_suffix(pattern, Ordering::Less));
        Ok(if pattern[..critical] == pattern[period..period + critical] {
            Factorization { critical, shift: period, overlap: m - period }
        } else {
            Factorization { critical, shift: critical.max(m - critical) + 1, overlap: 0 }
        })
    }

    fn search(
        &self,
        &Factorization { critical, shift, overlap }: &Factorization,
        pattern: &[S],
        text: &[S],
        probe: &mut impl Probe,
        found: &mut impl FnMut(usize) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        let m = pattern.len();
        probe.note(|| Note::Value { name: "right part starts at", value: critical.to_string() });
        // The window's first `known` symbols are known to match.
        let (mut window, mut known) = (0, 0);
        while window <= text.len() - m {
            probe.window(window);
            probe.carry(known);
            probe.note(|| Note::Span { name: "known to match", text: window..window + known });
            let from = critical.max(known);
            let mismatch = from + match_forward(pattern, from..m, text, window, probe);
            if mismatch < m {
                probe.why(|| "The right part failed, so its start moves past the mismatch.");
                window += mismatch - critical + 1;
                known = 0;
            } else {
                if known + match_backward(pattern, known..critical, text, window, probe) >= critical
                {
                    found(window)?;
                }
                probe.why(|| {
                    format!("The right part matched, and the pattern has no period under {shift}.")
                });
                window += shift;
                known = overlap;
            }
        }
        Continue(())
    }
}

/// The start and the period of the lexicographically greatest suffix. Passing `Ordering::Less` as
/// `greater` reverses the order of the symbols.
fn maximal_suffix<S: Symbol>(word: &[S], greater: Ordering) -> (usize, usize) {
    // The suffixes at `best` and at `candidate` agree on their first `shared` symbols.
    let (mut best, mut candidate, mut shared, mut period) = (0, 1, 0, 1);
    while candidate + shared < word.len() {
        match word[candidate + shared].code().cmp(&word[best + shared].code()) {
            Ordering::Equal if shared + 1 < period => shared += 1,
            Ordering::Equal => (candidate, shared) = (candidate + period, 0),
            order if order == greater => {
                (best, candidate, shared, period) = (candidate, candidate + 1, 0, 1)
            }
            _ => {
                (candidate, shared) = (candidate + shared + 1, 0);
                period = candidate - best;
            }
        }
    }
    (best, period)
}
