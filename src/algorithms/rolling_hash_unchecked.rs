use super::prelude::*;
use super::rolling_hash::{HASHES_DIFFER, ROLLS};
use crate::symbol::SPREAD;

/// Karp-Rabin modulo 2⁶⁴, which reports every window whose hash is the pattern's, unverified. **It is
/// not exact.**
///
/// Under any odd base a Thue-Morse word of 1,024 symbols collides with its complement, and under
/// any even base only the last 64 symbols count. It is here to show what that shortcut costs.
///
/// **Departures.** Hashes modulo 2⁶⁴ with a fixed base, not modulo a random prime, and verifies no
/// hit.
///
/// **Source.** R. M. Karp and M. O. Rabin, "Efficient randomized pattern-matching algorithms", *IBM
/// Journal of Research and Development* 31(2), 1987, 249–260. <https://doi.org/10.1147/rd.312.0249>
///
/// ```
/// use needlework::{Finder, algorithms::RollingHashUnchecked};
///
/// let word: Vec<u8> = (0..1024u32).map(|i| i.count_ones() as u8 % 2).collect();
/// let complement: Vec<u8> = word.iter().map(|bit| 1 - bit).collect();
/// let finder = Finder::new(RollingHashUnchecked::default(), &word)?;
/// assert_eq!(finder.find(&complement), Some(0)); // A false match.
/// # Ok::<(), needlework::Unsupported>(())
/// ```
#[derive(Clone, Copy, Debug)]
pub struct RollingHashUnchecked {
    base: u64,
}

impl Default for RollingHashUnchecked {
    fn default() -> Self {
        Self { base: SPREAD }
    }
}

impl Algorithm for RollingHashUnchecked {
    const ABOUT: About = About::new("rolling-hash-unchecked")
        .family("core")
        .cost("O(n + m)", "O(1)")
        .source("Karp and Rabin, 1987")
        .departures(
            "Hashes modulo 2⁶⁴ with a fixed base, not modulo a random prime, and verifies no hit.",
        )
        .parameters("base")
        .bound(Bound::reads("2n - m", |n, m| 2 * n - m))
        .inexact();

    fn set(&mut self, name: &str, value: u64) -> Result<(), BadParameter> {
        self.base = BadParameter::check(name, value, "base", 2..=u64::MAX)?;
        Ok(())
    }
}

impl RollingHashUnchecked {
    fn hash<S: Symbol>(&self, word: &[S]) -> u64 {
        word.iter()
            .fold(0, |hash: u64, symbol| hash.wrapping_mul(self.base).wrapping_add(symbol.code()))
    }
}

impl<S: Symbol> Matcher<S> for RollingHashUnchecked {
    /// The pattern's hash, and base^m.
    type Tables = (u64, u64);

    fn prepare(&self, pattern: &[S]) -> Result<(u64, u64), Unsupported> {
        Ok((
            self.hash(pattern),
            pattern.iter().fold(1, |power: u64, _| power.wrapping_mul(self.base)),
        ))
    }

    fn search(
        &self,
        &(pattern_hash, power): &(u64, u64),
        pattern: &[S],
        text: &[S],
        probe: &mut impl Probe,
        found: &mut impl FnMut(usize) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        let m = pattern.len();
        let shown = |name, hash: u64| Note::Value { name, value: format!("{hash:016x}") };
        probe.note(|| shown("pattern's hash", pattern_hash));
        let mut hash = self.hash(probe.read_slice(text, 0, m));
        for window in 0..text.len() - m + 1 {
            probe.window(window);
            if window > 0 {
                let leaving = probe.read(text, window - 1).code().wrapping_mul(power);
                let entering = probe.read(text, window + m - 1).code();
                hash = hash.wrapping_mul(self.base).wrapping_add(entering.wrapping_sub(leaving));
            }
            probe.note(|| shown("window's hash", hash));
            if hash == pattern_hash {
                probe.note(|| Note::Text("The hashes agree, which is taken for a match.".into()));
                found(window)?;
            } else {
                probe.note(|| Note::Text(HASHES_DIFFER.into()));
            }
            probe.why(|| ROLLS);
        }
        Continue(())
    }
}
