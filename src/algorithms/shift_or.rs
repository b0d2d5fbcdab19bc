use super::prelude::*;
use crate::structures::masks::{Masks, WORD_BITS};

/// Shift-Or: keeps one bit for each prefix of the pattern, clear while the text read so far ends in
/// that prefix. A shift and an OR update them all.
///
/// Up to m = 64 it reads each text symbol once. Beyond that it is quadratic at worst.
///
/// **Departures.** A pattern of over 64 symbols is found by its first 64 and then verified.
///
/// **Source.** R. Baeza-Yates and G. H. Gonnet, "A new approach to text searching", *Communications
/// of the ACM* 35(10), 1992, 74–82. <https://doi.org/10.1145/135239.135243>
///
/// ```
/// use needlework::{Finder, algorithms::ShiftOr};
///
/// assert_eq!(Finder::new(ShiftOr, b"GATA")?.find_all(b"AGATAGATAC"), [1, 5]);
/// # Ok::<(), needlework::Unsupported>(())
/// ```
#[derive(Clone, Copy, Debug, Default)]
pub struct ShiftOr;

impl Algorithm for ShiftOr {
    const ABOUT: About = About::new("shift-or")
        .family("automata and bits")
        .cost("O(n) for m ≤ 64, else O(nm)", "O(σ)")
        .source("Baeza-Yates and Gonnet, 1992")
        .departures("A pattern of over 64 symbols is found by its first 64 and then verified.")
        .bound(Bound::reads("n + max(m - 64, 0)(n - m + 1)", |n, m| {
            n + m.saturating_sub(64) * (n - m + 1)
        }));
}

impl<S: Symbol> Matcher<S> for ShiftOr {
    type Tables = Masks<S>;

    fn prepare(&self, pattern: &[S]) -> Result<Masks<S>, Unsupported> {
        Ok(Masks::new(&pattern[..pattern.len().min(WORD_BITS)], |i| i))
    }

    fn search(
        &self,
        masks: &Masks<S>,
        pattern: &[S],
        text: &[S],
        probe: &mut impl Probe,
        found: &mut impl FnMut(usize) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        let m = pattern.len();
        let head = m.min(WORD_BITS);
        let whole_head: u64 = 1 << (head - 1);
        let mut failed = u64::MAX;
        for end in 0..text.len() - (m - head) {
            if end >= head {
                probe.why(|| "Shift-Or reads every symbol, and the window moves along with it.");
            }
            probe.window((end + 1).saturating_sub(head));
            failed = failed << 1 | !masks.of(probe.read(text, end));
            probe.note(|| matching_prefixes(failed, head));
            if failed & whole_head == 0 {
                let window = end + 1 - head;
                if m == head || common_prefix(pattern, head..m, text, window, probe) == m - head {
                    found(window)?;
                }
            }
        }
        Continue(())
    }
}

fn matching_prefixes(failed: u64, head: usize) -> Note {
    let lengths = Vec::from_iter((1..=head).filter(|len| failed >> (len - 1) & 1 == 0));
    Note::Value { name: "lengths of the prefixes that match", value: format!("{lengths:?}") }
}
