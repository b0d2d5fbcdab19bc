use super::prelude::*;
use crate::structures::shifts::BadSymbol;

/// Quick Search: compares from the left, and takes the bad-symbol shift of the symbol just past the
/// window.
///
/// Its shifts reach m + 1, which helps short patterns on large alphabets. It is quadratic at worst.
///
/// **Departures.** Wide symbols share hashed bad-symbol shifts.
///
/// **Source.** D. M. Sunday, "A very fast substring search algorithm", *Communications of the ACM*
/// 33(8), 1990, 132–142. <https://doi.org/10.1145/79173.79184>
///
/// ```
/// use needlework::{Finder, algorithms::QuickSearch};
///
/// assert_eq!(Finder::new(QuickSearch, b"needle")?.find_all(b"a needle in a haystack"), [2]);
/// # Ok::<(), needlework::Unsupported>(())
/// ```
#[derive(Clone, Copy, Debug, Default)]
pub struct QuickSearch;

impl Algorithm for QuickSearch {
    const ABOUT: About = About::new("quick-search")
        .family("comparison")
        .cost("O(nm)", "O(σ)")
        .source("Sunday, 1990")
        .departures("Wide symbols share hashed bad-symbol shifts.")
        .bound(Bound::EVERY_WINDOW);
}

impl<S: Symbol> Matcher<S> for QuickSearch {
    type Tables = BadSymbol;

    fn prepare(&self, pattern: &[S]) -> Result<BadSymbol, Unsupported> {
        Ok(BadSymbol::new(pattern))
    }

    fn search(
        &self,
        shifts: &BadSymbol,
        pattern: &[S],
        text: &[S],
        probe: &mut impl Probe,
        found: &mut impl FnMut(usize) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        let m = pattern.len();
        probe.note(|| shifts.table(pattern, None));
        let mut window = 0;
        while window + m <= text.len() {
            probe.window(window);
            if verify(pattern, text, window, probe) {
                found(window)?;
            }
            if window + m == text.len() {
                break;
            }
            let symbol = probe.read(text, window + m);
            probe.why(|| shifts.reason(symbol, "followed the window"));
            probe.note(|| shifts.table(pattern, Some(symbol)));
            window += shifts.distance(symbol);
        }
        Continue(())
    }
}
