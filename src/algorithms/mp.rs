use super::prelude::*;
use super::runs::match_forward;
use crate::structures::prefix_function;

/// Morris-Pratt: compares from left to right, and after a mismatch shifts so that the longest
/// border of the matched prefix stays matched.
///
/// It never moves back in the text. Each comparison advances either the text position or the
/// window, so there are at most 2n − m.
///
/// **Source.** J. H. Morris and V. R. Pratt, "A linear pattern-matching algorithm", Report 40,
/// University of California, Berkeley, 1970.
///
/// ```
/// use needlework::{Finder, algorithms::MorrisPratt};
///
/// assert_eq!(Finder::new(MorrisPratt, b"abab")?.find_all(b"abababcabab"), [0, 2, 7]);
/// # Ok::<(), needlework::Unsupported>(())
/// ```
#[derive(Clone, Copy, Debug, Default)]
pub struct MorrisPratt;

impl Algorithm for MorrisPratt {
    const ABOUT: About = About::new("mp")
        .family("comparison")
        .cost("O(n + m)", "O(m)")
        .source("Morris and Pratt, 1970")
        .bound(Bound::comparisons("2n - m", |n, m| 2 * n - m));
}

impl<S: Symbol> Matcher<S> for MorrisPratt {
    type Tables = BorderTable;

    fn prepare(&self, pattern: &[S]) -> Result<BorderTable, Unsupported> {
        Ok(BorderTable::longest(pattern))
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

/// For each prefix of the pattern, by its length, the length of the border that still matches after
/// the shift. −1 means none, not even the empty one: the window moves past the symbol that failed.
#[derive(Clone)]
pub struct BorderTable(pub(super) Vec<isize>);

impl BorderTable {
    /// The longest border of each prefix.
    fn longest<S: Symbol>(pattern: &[S]) -> Self {
        let borders = prefix_function(pattern).into_iter().map(|border| border as isize);
        Self(std::iter::once(-1).chain(borders).collect())
    }

    #[inline]
    pub(super) fn scan<S: Symbol>(
        &self,
        pattern: &[S],
        text: &[S],
        probe: &mut impl Probe,
        found: &mut impl FnMut(usize) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        let (m, windows) = (pattern.len(), text.len() - pattern.len() + 1);
        let (borders, overlap) = (&self.0[..m], self.0[m] as usize);
        let (mut window, mut matched) = (0, 0);
        probe.note(|| table(&self.0, None));
        while window < windows {
            probe.window(window);
            probe.carry(matched);
            probe.note(|| Note::Span { name: "known to match", text: window..window + matched });
            // Most windows fail on their first symbol, and shift by 1 without the table.
            if matched == 0 {
                while !probe.equal(pattern, 0, text, window) {
                    explain(&self.0, 0, probe);
                    window += 1;
                    if window == windows {
                        return Continue(());
                    }
                    probe.window(window);
                }
                matched = 1;
            }
            matched += match_forward(pattern, matched..m, text, window, probe);
            if matched == m {
                found(window)?;
                explain(&self.0, m, probe);
                (window, matched) = (window + m - overlap, overlap);
            } else {
                explain(&self.0, matched, probe);
                window += (matched as isize - borders[matched]) as usize;
                matched = borders[matched].max(0) as usize;
            }
        }
        Continue(())
    }
}

fn table(borders: &[isize], used: Option<usize>) -> Note {
    let entries = borders.iter().map(|&border| border as i64).collect();
    Note::Table { name: "failure table", entries, used }
}

#[inline(always)]
pub(super) fn explain(borders: &[isize], matched: usize, probe: &mut impl Probe) {
    probe.why(|| {
        let border = borders[matched];
        let so = match border {
            -1 => "the pattern moves past the symbol that failed".into(),
            _ => format!("that many stay matched, so the pattern moves by {matched} − {border}"),
        };
        format!("With {matched} matched, the table says {border}: {so}.")
    });
    probe.note(|| table(borders, Some(matched)));
}
