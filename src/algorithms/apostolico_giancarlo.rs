use super::prelude::*;
use super::runs::match_backward;
use crate::structures::shifts::SuffixShifts;

/// Apostolico-Giancarlo: [`BoyerMoore`](super::BoyerMoore) that remembers how long a suffix of the
/// pattern matched at the end of each window. On reaching such an end, a later window uses that
/// length to jump over the suffix or to deduce a mismatch.
///
/// It makes at most 1.5n comparisons, the fewest of its family, but has the most bookkeeping.
///
/// **Departures.** Remembers only the last m suffixes. Wide symbols share hashed bad-symbol shifts.
///
/// **Sources.**
/// - A. Apostolico and R. Giancarlo, "The Boyer-Moore-Galil string searching strategies revisited",
///   *SIAM Journal on Computing* 15(1), 1986, 98–105. <https://doi.org/10.1137/0215007>
/// - M. Crochemore and T. Lecroq, "Tight bounds on the complexity of the Apostolico-Giancarlo
///   algorithm", *Information Processing Letters* 63(4), 1997, 195–203.
///   <https://doi.org/10.1016/S0020-0190(97)00107-5>
///
/// ```
/// use needlework::{Finder, algorithms::ApostolicoGiancarlo};
///
/// assert_eq!(Finder::new(ApostolicoGiancarlo, b"abab")?.find_all(b"abababcabab"), [0, 2, 7]);
/// # Ok::<(), needlework::Unsupported>(())
/// ```
#[derive(Clone, Copy, Debug, Default)]
pub struct ApostolicoGiancarlo;

impl Algorithm for ApostolicoGiancarlo {
    const ABOUT: About = About::new("apostolico-giancarlo")
        .family("comparison")
        .cost("O(n + m)", "O(m + σ)")
        .source("Apostolico and Giancarlo, 1986; bound by Crochemore and Lecroq, 1997")
        .departures(
            "Remembers only the last m suffixes. Wide symbols share hashed bad-symbol shifts.",
        )
        .bound(Bound::comparisons("1.5n", |n, _| 3 * n / 2));
}

impl<S: Symbol> Matcher<S> for ApostolicoGiancarlo {
    type Tables = SuffixShifts;

    fn prepare(&self, pattern: &[S]) -> Result<SuffixShifts, Unsupported> {
        Ok(SuffixShifts::new(pattern))
    }

    fn search(
        &self,
        shifts: &SuffixShifts,
        pattern: &[S],
        text: &[S],
        probe: &mut impl Probe,
        found: &mut impl FnMut(usize) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        let m = pattern.len();
        shifts.show(pattern, None, probe);
        // A ring buffer of (end in the text, length) for the non-empty suffixes that matched. Fewer than
        // m of them end inside the window, so a walk back from the newest always reaches an entry that
        // ends at or before the window's start.
        let mut suffixes = vec![(0, 0); m.next_power_of_two()];
        let (mask, mut newest) = (suffixes.len() - 1, 0);
        let mut window = 0;
        while window <= text.len() - m {
            probe.window(window);
            let (mut unmatched, mut slot) = (m, newest);
            loop {
                let (end, in_text) = suffixes[slot];
                let run_start = usize::saturating_sub(end, window);
                unmatched -= match_backward(pattern, run_start..unmatched, text, window, probe);
                if unmatched > run_start || unmatched == 0 {
                    break;
                }
                let in_pattern = shifts.suffix_lengths[unmatched - 1];
                probe.note(|| explain_jump(unmatched, in_text, in_pattern));
                unmatched -= in_pattern.min(in_text);
                // Text and pattern each repeat a suffix of the pattern up to here. If one of the
                // two is longer, they differ just before the shorter.
                if in_text != in_pattern || unmatched == 0 {
                    break;
                }
                // Passes over the suffixes that end in the part just skipped. That takes O(n) steps
                // in all, as Boyer-Moore would compare the last symbol of each.
                while suffixes[slot].0 > window + unmatched {
                    slot = slot.wrapping_sub(1) & mask;
                }
            }
            let matched = m - unmatched;
            if matched > 0 {
                newest = (newest + 1) & mask;
                suffixes[newest] = (window + m, matched);
            }
            if unmatched == 0 {
                found(window)?;
                shifts.explain_match(probe);
                window += shifts.period;
            } else {
                let symbol = probe.read(text, window + unmatched - 1);
                shifts.explain_mismatch(pattern, unmatched - 1, symbol, probe);
                let bad_symbol = shifts.bad_symbol(symbol, matched);
                window += shifts.good_suffix[unmatched - 1].max(bad_symbol);
            }
        }
        Continue(())
    }
}

fn explain_jump(unmatched: usize, in_text: usize, in_pattern: usize) -> Note {
    let known = in_text.min(in_pattern);
    let next =
        if in_text != in_pattern && known < unmatched { ", and the next must differ" } else { "" };
    Note::Text(format!(
        "An earlier window ended at the next symbol with {in_text} matched, and there the pattern \
         repeats {in_pattern} of its last symbols. So {known} more must match{next}."
    ))
}
