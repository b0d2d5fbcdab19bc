use super::mp::BorderTable;
use super::prelude::*;

/// Knuth-Morris-Pratt: [`MorrisPratt`](super::MorrisPratt), but it passes over a border that is
/// followed by the pattern symbol that has just failed.
///
/// It is linear on every input. It compares one text symbol at most log_φ(m + 1) times, where φ is
/// the golden ratio; prefixes of the Fibonacci word reach that.
///
/// **Source.** D. E. Knuth, J. H. Morris and V. R. Pratt, "Fast pattern matching in strings", *SIAM
/// Journal on Computing* 6(2), 1977, 323–350. <https://doi.org/10.1137/0206024>
///
/// ```
/// use needlework::{Finder, algorithms::Kmp};
///
/// assert_eq!(Finder::new(Kmp, b"abab")?.find_all(b"abababcabab"), [0, 2, 7]);
/// # Ok::<(), needlework::Unsupported>(())
/// ```
#[derive(Clone, Copy, Debug, Default)]
pub struct Kmp;

impl Algorithm for Kmp {
    const ABOUT: About = About::new("kmp")
        .family("core")
        .cost("O(n + m)", "O(m)")
        .source("Knuth, Morris and Pratt, 1977")
        .bound(Bound::comparisons("2n - 1", |n, _| 2 * n - 1));
}

impl<S: Symbol> Matcher<S> for Kmp {
    type Tables = BorderTable;

    fn prepare(&self, pattern: &[S]) -> Result<BorderTable, Unsupported> {
        Ok(BorderTable::strict(pattern))
    }

    fn search(
        &self,
        borders: &BorderTable,
        pattern: &[S],
        text: &[S],
        probe: &mut impl Probe,
        found: &mut impl FnMut(usize) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        borders.scan(pattern, text, probe, found)
    }
}

impl BorderTable {
    /// For each prefix, the longest border whose next symbol differs from the prefix's next symbol.
    pub(super) fn strict<S: Symbol>(pattern: &[S]) -> Self {
        let m = pattern.len();
        let mut strict = vec![-1; m + 1];
        // The longest border of pattern[..i].
        let mut border = 0;
        for i in 1..m {
            let repeats = pattern[i] == pattern[border as usize];
            strict[i] = if repeats { strict[border as usize] } else { border };
            while border >= 0 && pattern[i] != pattern[border as usize] {
                border = strict[border as usize];
            }
            border += 1;
        }
        strict[m] = border;
        Self(strict)
    }
}
