use super::prelude::*;
use crate::structures::extensions::Extensions;

/// The kangaroo method: jumps from one mismatch of a window to the next in constant time.
///
/// The *leader* is the window that has been compared furthest into the text, and its mismatches are
/// kept. Where a later window overlaps it, the text is known to be the pattern, shifted, except at
/// those mismatches. So the later window can differ only there, or where the pattern differs from its
/// own shift, which a table of longest common extensions tells. That takes at most 2k + 2 jumps, and
/// beyond the leader each text symbol is compared once.
///
/// **Source.** Z. Galil and R. Giancarlo, "Improved string matching with k mismatches", *ACM SIGACT
/// News* 17(4), 1986, 52–54; after G. M. Landau and U. Vishkin, "Efficient string matching with k
/// mismatches", *Theoretical Computer Science* 43, 1986, 239–249.
///
/// ```
/// use needlework::{algorithms::Kangaroo, approximate::ApproximateFinder};
///
/// assert_eq!(ApproximateFinder::new(Kangaroo, b"ana", 1)?.count(b"bandana"), 2);
/// # Ok::<(), needlework::Unsupported>(())
/// ```
#[derive(Clone, Copy, Debug, Default)]
pub struct Kangaroo;

impl Algorithm for Kangaroo {
    const ABOUT: About = About::new("kangaroo")
        .family("mismatches")
        .cost("O(nk + m log m)", "O(m log m)")
        .source("Landau and Vishkin, 1986; Galil and Giancarlo, 1986")
        .bound(Bound::comparisons_with_errors("(k + 2)n", |n, _, k| (k + 2) * n));
}

impl<S: Symbol> ApproximateMatcher<S> for Kangaroo {
    const ERRORS: Errors = Errors::Mismatches;
    type Tables = Extensions;

    fn prepare(&self, pattern: &[S], _: usize) -> Result<Extensions, Unsupported> {
        Ok(Extensions::new(pattern)?)
    }

    fn search(
        &self,
        extensions: &Self::Tables,
        pattern: &[S],
        k: usize,
        text: &[S],
        probe: &mut impl Probe,
        found: &mut impl FnMut(usize, usize) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        let m = pattern.len();
        // Mismatches are offsets in the text. The leader was compared up to `reach`, and `known` has all
        // its mismatches before that.
        let (mut leader, mut reach, mut known) = (0, 0, Vec::new());
        let mut mismatches = Vec::with_capacity(k + 1);
        for window in 0..=text.len() - m {
            probe.window(window);
            mismatches.clear();
            let mut ahead = known.iter().copied().skip_while(|&at| at < window).peekable();
            let mut at = window;
            while at < reach && mismatches.len() <= k {
                let of_leader = ahead.peek().copied().unwrap_or(reach);
                let of_shift = at + extensions.shared(at - window, at - leader);
                at = of_leader.min(of_shift);
                if at < reach {
                    ahead.next_if_eq(&at);
                    // Where the leader's pattern symbol differs from both the text and this window's
                    // pattern symbol, those two may still be equal.
                    if of_leader != of_shift || !probe.equal(pattern, at - window, text, at) {
                        mismatches.push(at);
                    }
                    at += 1;
                }
            }
            while at < window + m && mismatches.len() <= k {
                at += common_prefix(pattern, at - window..m, text, window, probe);
                if at < window + m {
                    mismatches.push(at);
                    at += 1;
                }
            }
            if mismatches.len() <= k {
                found(window + m, mismatches.len())?;
            }
            if at > reach {
                (leader, reach) = (window, at);
                std::mem::swap(&mut known, &mut mismatches);
            }
        }
        Continue(())
    }
}
