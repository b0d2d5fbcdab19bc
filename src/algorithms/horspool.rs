use super::prelude::*;
use crate::structures::shifts::BadSymbol;

/// Horspool: tests the window's last symbol, then the rest from the left, and always takes the
/// bad-symbol shift of that last symbol.
///
/// It is quick on large alphabets, and quadratic on a^(m-3) b a a in a^n.
///
/// **Departures.** Wide symbols share hashed bad-symbol shifts.
///
/// **Source.** R. N. Horspool, "Practical fast searching in strings", *Software: Practice and
/// Experience* 10(6), 1980, 501–506. <https://doi.org/10.1002/spe.4380100608>
///
/// ```
/// use needlework::{Finder, algorithms::Horspool};
///
/// assert_eq!(Finder::new(Horspool, b"needle")?.find_all(b"a needle in a haystack"), [2]);
/// # Ok::<(), needlework::Unsupported>(())
/// ```
#[derive(Clone, Copy, Debug, Default)]
pub struct Horspool;

impl Algorithm for Horspool {
    const ABOUT: About = About::new("horspool")
        .family("comparison")
        .cost("O(nm)", "O(σ)")
        .source("Horspool, 1980")
        .departures("Wide symbols share hashed bad-symbol shifts.")
        .bound(Bound::EVERY_WINDOW);
}

impl<S: Symbol> Matcher<S> for Horspool {
    type Tables = BadSymbol;

    fn prepare(&self, pattern: &[S]) -> Result<BadSymbol, Unsupported> {
        Ok(BadSymbol::new(&pattern[..pattern.len() - 1]))
    }

    fn search(
        &self,
        shifts: &BadSymbol,
        pattern: &[S],
        text: &[S],
        probe: &mut impl Probe,
        found: &mut impl FnMut(usize) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        let last = pattern.len() - 1;
        probe.note(|| shifts.table(&pattern[..last], None));
        let mut end = last;
        while end < text.len() {
            let window = end - last;
            probe.window(window);
            // The look-up comes first, so that it overlaps with a misprediction of the test below.
            let symbol = probe.read(text, end);
            let shift = shifts.distance(symbol);
            if probe.equal(pattern, last, text, end)
                && common_prefix(pattern, 0..last, text, window, probe) == last
            {
                found(window)?;
            }
            probe.why(|| shifts.reason(symbol, "ended the window"));
            probe.note(|| shifts.table(&pattern[..last], Some(symbol)));
            end += shift;
        }
        Continue(())
    }
}
