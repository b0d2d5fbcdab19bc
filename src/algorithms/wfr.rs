use super::gram_length::{GramLength, Q, for_gram_length, head, skip_absent_grams};
use super::prelude::*;
use crate::symbol::{SPREAD, is_byte};

/// Weak Factor Recognition: reads the window backwards, q symbols at a time, while the hash of what
/// it has read is that of some factor of the pattern. A window that passes is verified.
///
/// A table of hashes replaces the automaton of [`Bom`](super::Bom). It suits long patterns, and is
/// quadratic at worst.
///
/// **Departures.** Chooses q for each pattern by default, and hashes a wide symbol to 16 bits
/// first. A pattern of over 4,096 symbols is found by its first 4,096 and then verified.
///
/// **Source.** D. Cantone, S. Faro and A. Pavone, "Speeding up string matching by weak factor
/// recognition", *Prague Stringology Conference*, 2017, 42–50.
///
/// ```
/// use needlework::{Finder, algorithms::Wfr};
///
/// let matcher = Wfr::with_q(2)?;
/// assert_eq!(Finder::new(matcher, b"GATA")?.find_all(b"AGATAGATAC"), [1, 5]);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Copy, Debug, Default)]
pub struct Wfr {
    q: GramLength,
}

impl Algorithm for Wfr {
    const ABOUT: About = About::new("wfr")
        .family("hashed and packed")
        .cost("O(nm)", "O(1)")
        .source("Cantone, Faro and Pavone, 2017")
        .departures(
            "Chooses q for each pattern by default, and hashes a wide symbol to 16 bits first. A \
             pattern of over 4,096 symbols is found by its first 4,096 and then verified.",
        )
        .parameters(GramLength::PARAMETERS)
        .bound(Bound::reads("2m(n - m + 1)", |n, m| 2 * m * (n - m + 1)));

    fn set(&mut self, name: &str, value: u64) -> Result<(), BadParameter> {
        self.q.set(name, value)
    }
}

/// Which 16-bit hashes belong to a factor.
type Factors = [bool; 1 << u16::BITS];

/// A hash depends only on the last this many symbols read, so longer factors add no new hash.
const HASHED_SYMBOLS: usize = 8;

#[inline(always)]
fn prepend<S: Symbol>(hash: u16, symbol: S) -> u16 {
    // A product moves bits only upwards, so a code's high half is first folded into its low half.
    let code = symbol.code() ^ symbol.code() >> 32;
    let digit = if is_byte::<S>() { code } else { code.wrapping_mul(SPREAD) >> 48 };
    (hash << 2).wrapping_add(digit as u16)
}

impl<S: Symbol> Matcher<S> for Wfr {
    type Tables = (usize, Box<Factors>);

    fn prepare(&self, pattern: &[S]) -> Result<Self::Tables, Unsupported> {
        let pattern = head(pattern);
        let q = self.q.for_pattern(pattern)?;
        let mut factors: Box<Factors> = Box::new([false; _]);
        // The search looks a hash up only after a whole number of grams.
        let is_looked_up: [bool; HASHED_SYMBOLS] =
            std::array::from_fn(|i| (i + 1) % q == 0 || i + 1 == HASHED_SYMBOLS);
        for end in 1..=pattern.len() {
            let mut hash = 0;
            for (&symbol, is_looked_up) in pattern[..end].iter().rev().zip(is_looked_up) {
                hash = prepend(hash, symbol);
                if is_looked_up {
                    factors[usize::from(hash)] = true;
                }
            }
        }
        Ok((q, factors))
    }

    fn search(
        &self,
        (q, factors): &Self::Tables,
        pattern: &[S],
        text: &[S],
        probe: &mut impl Probe,
        found: &mut impl FnMut(usize) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        for_gram_length!(*q, scan(factors, pattern, text, probe, found))
    }
}

#[inline(never)]
fn scan<S: Symbol>(
    q: impl Q,
    factors: &Factors,
    pattern: &[S],
    text: &[S],
    probe: &mut impl Probe,
    found: &mut impl FnMut(usize) -> ControlFlow<()>,
) -> ControlFlow<()> {
    let q = q.get();
    let extend = |hash: u16, gram: &[S]| {
        let hash = gram.iter().rfold(hash, |hash, &symbol| prepend(hash, symbol));
        factors[usize::from(hash)].then_some(hash)
    };
    let mut next = 0;
    'windows: while let Some((window, mut hash)) =
        skip_absent_grams(q, pattern, text, next, probe, |gram: &[S]| extend(0, gram))
    {
        let mut unread = head(pattern).len() - q;
        while unread >= q {
            unread -= q;
            let Some(longer) = extend(hash, probe.read_slice(text, window + unread, q)) else {
                probe.why(|| "No factor has the hash of what was read, so the pattern moves past its start.");
                next = window + unread + 1;
                continue 'windows;
            };
            hash = longer;
        }
        if verify(pattern, text, window, probe) {
            found(window)?;
        }
        probe.why(|| "The window passed every test of a hash, which rules out no later one.");
        next = window + 1;
    }
    Continue(())
}
