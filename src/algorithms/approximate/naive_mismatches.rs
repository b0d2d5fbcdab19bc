use super::prelude::*;

/// Compares each window with the pattern a symbol at a time, and stops at mismatch k + 1.
///
/// On random text that takes O(nk) time, and O(nm) at worst.
///
/// ```
/// use needlework::{algorithms::NaiveMismatches, approximate::ApproximateFinder};
///
/// assert_eq!(ApproximateFinder::new(NaiveMismatches, b"ana", 1)?.count(b"bandana"), 2);
/// # Ok::<(), needlework::Unsupported>(())
/// ```
#[derive(Clone, Copy, Debug, Default)]
pub struct NaiveMismatches;

impl Algorithm for NaiveMismatches {
    const ABOUT: About = About::new("naive-mismatches")
        .family("mismatches")
        .cost("O(nm)", "O(1)")
        .source("folklore")
        .bound(Bound::comparisons("nm", |n, m| n * m));
}

impl<S: Symbol> ApproximateMatcher<S> for NaiveMismatches {
    const ERRORS: Errors = Errors::Mismatches;
    type Tables = ();

    fn prepare(&self, _: &[S], _: usize) -> Result<(), Unsupported> {
        Ok(())
    }

    fn search(
        &self,
        _: &Self::Tables,
        pattern: &[S],
        k: usize,
        text: &[S],
        probe: &mut impl Probe,
        found: &mut impl FnMut(usize, usize) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        let m = pattern.len();
        for window in 0..=text.len() - m {
            probe.window(window);
            let (mut i, mut distance) = (0, 0);
            while i < m && distance <= k {
                distance += usize::from(!probe.equal(pattern, i, text, window + i));
                i += 1;
            }
            if distance <= k {
                found(window + m, distance)?;
            }
        }
        Continue(())
    }
}
