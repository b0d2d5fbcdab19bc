use super::prelude::*;

/// Compares the pattern with every window, from left to right.
///
/// It needs no preparation, and is quadratic on a^(m-1) b in a^n. As the baseline, it is the one exact
/// algorithm that never compares a word at a time. It is folklore, with no paper.
///
/// ```
/// use needlework::{Finder, algorithms::Naive};
///
/// assert_eq!(Finder::new(Naive, b"ana")?.find_all(b"banana"), [1, 3]);
/// # Ok::<(), needlework::Unsupported>(())
/// ```
#[derive(Clone, Copy, Debug, Default)]
pub struct Naive;

impl Algorithm for Naive {
    const ABOUT: About = About::new("naive")
        .family("core")
        .cost("O(nm)", "O(1)")
        .source("folklore")
        .bound(Bound::EVERY_WINDOW);
}

impl<S: Symbol> Matcher<S> for Naive {
    type Tables = ();

    fn prepare(&self, _: &[S]) -> Result<(), Unsupported> {
        Ok(())
    }

    fn search(
        &self,
        (): &(),
        pattern: &[S],
        text: &[S],
        probe: &mut impl Probe,
        found: &mut impl FnMut(usize) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        for window in 0..text.len() - pattern.len() + 1 {
            probe.window(window);
            if (0..pattern.len()).all(|i| probe.equal(pattern, i, text, window + i)) {
                found(window)?;
            }
            probe.why(|| "The naive search learns nothing from a window, so it tries every one.");
        }
        Continue(())
    }
}
