use super::bndm::backward_masks;
use super::gram_length::{GramLength, Q, for_gram_length};
use super::prelude::*;
use crate::structures::masks::{Masks, WORD_BITS};
use crate::structures::prefix_function;

/// Simplified [`Bndm`](super::Bndm) with q-grams: reads q symbols before its first test, and tracks
/// no prefixes. It shifts past the symbol that fails, or by the pattern's period after a match.
///
/// Most windows then cost one predictable branch. It suits patterns of up to 64 symbols, and is
/// quadratic at worst.
///
/// **Departures.** Chooses q for each pattern by default. A pattern of over 64 symbols is found by
/// its first 64, with their period, and then verified.
///
/// **Source.** B. Ďurian, J. Holub, H. Peltola and J. Tarhio, "Tuning BNDM with q-grams", *Workshop
/// on Algorithm Engineering and Experiments (ALENEX)*, 2009, 29–37.
/// <https://doi.org/10.1137/1.9781611972894.3>
///
/// ```
/// use needlework::{Finder, algorithms::SbndmQ};
///
/// let matcher = SbndmQ::with_q(2)?;
/// assert_eq!(Finder::new(matcher, b"GATA")?.find_all(b"AGATAGATAC"), [1, 5]);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Copy, Debug, Default)]
pub struct SbndmQ {
    q: GramLength,
}

impl Algorithm for SbndmQ {
    const ABOUT: About = About::new("sbndm-q")
        .family("automata and bits")
        .cost("O(nm)", "O(σ)")
        .source("Ďurian, Holub, Peltola and Tarhio, 2009")
        .departures(
            "Chooses q for each pattern by default. A pattern of over 64 symbols is found by its \
             first 64, with their period, and then verified.",
        )
        .parameters(GramLength::PARAMETERS)
        .bound(Bound::EVERY_WINDOW_READ);

    fn set(&mut self, name: &str, value: u64) -> Result<(), BadParameter> {
        self.q.set(name, value)
    }
}

#[derive(Clone)]
pub struct Tables<S> {
    q: usize,
    masks: Masks<S>,
    /// The least period of the pattern's head: the shift once the whole head has matched.
    period: usize,
}

impl<S: Symbol> Matcher<S> for SbndmQ {
    type Tables = Tables<S>;

    fn prepare(&self, pattern: &[S]) -> Result<Tables<S>, Unsupported> {
        let head = &pattern[..pattern.len().min(WORD_BITS)];
        Ok(Tables {
            q: self.q.for_pattern(head)?,
            masks: backward_masks(head),
            period: head.len() - prefix_function(head)[head.len() - 1],
        })
    }

    fn search(
        &self,
        tables: &Tables<S>,
        pattern: &[S],
        text: &[S],
        probe: &mut impl Probe,
        found: &mut impl FnMut(usize) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        for_gram_length!(tables.q, scan(tables, pattern, text, probe, found))
    }
}

fn scan<S: Symbol>(
    q: impl Q,
    Tables { masks, period, .. }: &Tables<S>,
    pattern: &[S],
    text: &[S],
    probe: &mut impl Probe,
    found: &mut impl FnMut(usize) -> ControlFlow<()>,
) -> ControlFlow<()> {
    let q = q.get();
    let m = pattern.len();
    let head = m.min(WORD_BITS);
    let mut window = 0;
    while window <= text.len() - m {
        probe.window(window);
        let mut unread = head - q;
        let gram = probe.read_slice(text, window + unread, q);
        let mut positions =
            (0..q).fold(u64::MAX, |positions, i| positions & masks.of(gram[i]) << i);
        while positions != 0 && unread > 0 {
            unread -= 1;
            positions = positions << 1 & masks.of(probe.read(text, window + unread));
        }
        if positions == 0 {
            probe.why(|| format!("What was read is nowhere in pattern[0..{head}], so the pattern moves past its start."));
            window += unread + 1;
            continue;
        }
        if m == head || common_prefix(pattern, head..m, text, window, probe) == m - head {
            found(window)?;
        }
        probe.why(|| format!("All of pattern[0..{head}] matched, and its period is {period}."));
        window += period;
    }
    Continue(())
}
