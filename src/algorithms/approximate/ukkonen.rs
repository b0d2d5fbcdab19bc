use super::prelude::*;
use super::sellers::next_column;

/// Ukkonen's cut-off: [`Sellers`](super::Sellers), but each column ends at its last *active* cell,
/// the last that is at most k.
///
/// Cells never fall along a diagonal, so the next column's last active cell is at most one row
/// lower. On random text a column has O(k) of them.
///
/// **Source.** E. Ukkonen, "Finding approximate patterns in strings", *Journal of Algorithms* 6(1),
/// 1985, 132–137.
///
/// ```
/// use needlework::{algorithms::Ukkonen, approximate::ApproximateFinder};
///
/// assert_eq!(ApproximateFinder::new(Ukkonen, b"ABC", 1)?.count(b"XXABCXX"), 3);
/// # Ok::<(), needlework::Unsupported>(())
/// ```
#[derive(Clone, Copy, Debug, Default)]
pub struct Ukkonen;

impl Algorithm for Ukkonen {
    const ABOUT: About = About::new("ukkonen")
        .family("edits")
        .cost("O(nm); O(nk) expected", "O(m)")
        .source("Ukkonen, 1985")
        .bound(Bound::comparisons("nm", |n, m| n * m));
}

impl<S: Symbol> ApproximateMatcher<S> for Ukkonen {
    const ERRORS: Errors = Errors::Edits;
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
        // A cell below the active rows is out of date, but it is over k, and its exact value does not
        // matter.
        let (mut column, mut active) = (Vec::from_iter(1..=m), k);
        for j in 0..text.len() {
            active = m.min(active + 1);
            next_column(&mut column[..active], pattern, text, j, probe);
            while active > 0 && column[active - 1] > k {
                active -= 1;
            }
            if active == m {
                found(j + 1, column[m - 1])?;
            }
        }
        Continue(())
    }
}
