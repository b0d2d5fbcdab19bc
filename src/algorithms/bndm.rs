use super::bdm::to_prefix;
use super::prelude::*;
use crate::structures::masks::{Masks, WORD_BITS};

/// Backward Nondeterministic DAWG Matching: [`Bdm`](super::Bdm) without the automaton. One word has
/// a bit for each position at which the symbols read so far occur in the pattern.
///
/// It suits patterns of up to 64 symbols, and is quadratic at worst.
///
/// **Departures.** A pattern of over 64 symbols is found by its first 64 and then verified.
///
/// **Source.** G. Navarro and M. Raffinot, "A bit-parallel approach to suffix automata: fast
/// extended string matching", *Combinatorial Pattern Matching*, LNCS 1448, 1998, 14–33.
/// <https://doi.org/10.1007/BFb0030778>
///
/// ```
/// use needlework::{Finder, algorithms::Bndm};
///
/// assert_eq!(Finder::new(Bndm, b"GATA")?.find_all(b"AGATAGATAC"), [1, 5]);
/// # Ok::<(), needlework::Unsupported>(())
/// ```
#[derive(Clone, Copy, Debug, Default)]
pub struct Bndm;

impl Algorithm for Bndm {
    const ABOUT: About = About::new("bndm")
        .family("automata and bits")
        .cost("O(nm)", "O(σ)")
        .source("Navarro and Raffinot, 1998")
        .departures("A pattern of over 64 symbols is found by its first 64 and then verified.")
        .bound(Bound::EVERY_WINDOW_READ);
}

/// The masks of the pattern's head. Its first position is the top bit, so that a left shift drops a
/// factor that cannot be extended to the left.
pub(super) fn backward_masks<S: Symbol>(pattern: &[S]) -> Masks<S> {
    Masks::new(&pattern[..pattern.len().min(WORD_BITS)], |i| WORD_BITS - 1 - i)
}

impl<S: Symbol> Matcher<S> for Bndm {
    type Tables = Masks<S>;

    fn prepare(&self, pattern: &[S]) -> Result<Masks<S>, Unsupported> {
        Ok(backward_masks(pattern))
    }

    fn search(
        &self,
        masks: &Masks<S>,
        pattern: &[S],
        text: &[S],
        probe: &mut impl Probe,
        found: &mut impl FnMut(usize) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        const PREFIX: u64 = 1 << (WORD_BITS - 1);
        let m = pattern.len();
        let head = m.min(WORD_BITS);
        let mut window = 0;
        while window <= text.len() - m {
            probe.window(window);
            let (mut unread, mut shift) = (head - 1, head);
            // The positions in the pattern where the symbols read so far occur.
            let mut positions = masks.of(probe.read(text, window + unread));
            while positions != 0 {
                if unread == 0 {
                    if m == head || common_prefix(pattern, head..m, text, window, probe) == m - head
                    {
                        found(window)?;
                    }
                    break;
                }
                if positions & PREFIX != 0 {
                    shift = unread;
                }
                unread -= 1;
                positions = positions << 1 & masks.of(probe.read(text, window + unread));
            }
            probe.why(|| to_prefix(head, shift));
            window += shift;
        }
        Continue(())
    }
}
