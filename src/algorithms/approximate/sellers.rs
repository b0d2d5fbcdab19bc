use super::prelude::*;

/// Sellers's dynamic programming: fills the whole table of distances, a column at a time.
///
/// A cell is the least of three values: the cell above plus 1, the cell to the left plus 1, and the cell
/// diagonally above and to the left, plus 1 if the symbols differ.
///
/// **Source.** P. H. Sellers, "The theory and computation of evolutionary distances: pattern
/// recognition", *Journal of Algorithms* 1(4), 1980, 359–373.
///
/// ```
/// use needlework::{algorithms::Sellers, approximate::ApproximateFinder};
///
/// assert_eq!(ApproximateFinder::new(Sellers, b"ABC", 1)?.count(b"XXABCXX"), 3);
/// # Ok::<(), needlework::Unsupported>(())
/// ```
#[derive(Clone, Copy, Debug, Default)]
pub struct Sellers;

impl Algorithm for Sellers {
    const ABOUT: About = About::new("sellers")
        .family("edits")
        .cost("O(nm)", "O(m)")
        .source("Sellers, 1980")
        .bound(Bound::comparisons("nm", |n, m| n * m));
}

impl<S: Symbol> ApproximateMatcher<S> for Sellers {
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
        let mut column = Vec::from_iter(1..=pattern.len());
        for j in 0..text.len() {
            let distance = next_column(&mut column, pattern, text, j, probe);
            if distance <= k {
                found(j + 1, distance)?;
            }
        }
        Continue(())
    }
}

/// Replaces `column`, which starts at row 1, by the next column, that of `text[j]`. Returns its last
/// cell.
#[inline(always)]
pub fn next_column<S: Symbol>(
    column: &mut [usize],
    pattern: &[S],
    text: &[S],
    j: usize,
    probe: &mut impl Probe,
) -> usize {
    let (mut diagonal, mut above, pattern) = (0, 0, &pattern[..column.len()]);
    for (i, cell) in column.iter_mut().enumerate() {
        let replaced = diagonal + usize::from(!probe.equal(pattern, i, text, j));
        diagonal = *cell;
        *cell = replaced.min(*cell + 1).min(above + 1);
        above = *cell;
    }
    above
}
