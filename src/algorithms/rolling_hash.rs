use std::hash::BuildHasher;

use super::prelude::*;
use crate::structures::z_array;

const PRIME: u64 = (1 << 61) - 1;

/// Karp-Rabin: updates a polynomial hash of the window in O(1) at each shift, and verifies the
/// windows whose hash is the pattern's.
///
/// Hashing makes under 2n reads, and verifying the matches at most n. A false hit adds up to m, but
/// has a probability of about m / 2⁶¹ per window, so the bound of 3n is an expected one.
///
/// **Departures.** Draws the base at random and fixes the prime at 2⁶¹ − 1, where the paper draws
/// the prime. Does not verify the overlap with the last match again.
///
/// **Source.** R. M. Karp and M. O. Rabin, "Efficient randomized pattern-matching algorithms", *IBM
/// Journal of Research and Development* 31(2), 1987, 249–260. <https://doi.org/10.1147/rd.312.0249>
///
/// ```
/// use needlework::{Finder, algorithms::RollingHash};
///
/// assert_eq!(Finder::new(RollingHash::with_seed(7), b"ana")?.find_all(b"banana"), [1, 3]);
/// # Ok::<(), needlework::Unsupported>(())
/// ```
#[derive(Clone, Copy, Debug, Default)]
pub struct RollingHash {
    seed: u64,
}

impl RollingHash {
    /// Draws the base from `seed`. Keep it secret if an adversary chooses the input.
    pub fn with_seed(seed: u64) -> Self {
        Self { seed }
    }
}

impl Algorithm for RollingHash {
    const ABOUT: About = About::new("rolling-hash")
        .family("core")
        .cost("O(n + m) expected", "O(m)")
        .source("Karp and Rabin, 1987")
        .departures(
            "Draws the base at random and fixes the prime at 2⁶¹ − 1, where the paper draws the \
             prime. Does not verify the overlap with the last match again.",
        )
        .parameters("seed")
        .bound(Bound::reads("3n", |n, _| 3 * n).expected());

    fn set(&mut self, name: &str, value: u64) -> Result<(), BadParameter> {
        self.seed = BadParameter::check(name, value, "seed", 0..=u64::MAX)?;
        Ok(())
    }
}

#[derive(Clone)]
pub struct Tables {
    polynomial: Polynomial,
    pattern_hash: u64,
    /// −base^m, which takes a symbol out of the hash as it leaves the window.
    leaving_weight: u64,
    /// The pattern's Z array, which tells whether two matches can overlap by a given length.
    z: Vec<usize>,
}

impl<S: Symbol> Matcher<S> for RollingHash {
    type Tables = Tables;

    fn prepare(&self, pattern: &[S]) -> Result<Tables, Unsupported> {
        let draw = |key: u64| {
            2 + foldhash::quality::FixedState::with_seed(self.seed).hash_one(key) % (PRIME - 3)
        };
        let polynomial = Polynomial { base: draw(1), high_half_weight: draw(2) };
        let power = pattern.iter().fold(1, |power, _| multiply_add(power, polynomial.base, 0));
        let leaving_weight = PRIME - power % PRIME;
        Ok(Tables {
            polynomial,
            pattern_hash: polynomial.hash(pattern) % PRIME,
            leaving_weight,
            z: z_array(pattern),
        })
    }

    fn search(
        &self,
        tables: &Tables,
        pattern: &[S],
        text: &[S],
        probe: &mut impl Probe,
        found: &mut impl FnMut(usize) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        let Tables { polynomial, pattern_hash, leaving_weight, ref z } = *tables;
        let m = pattern.len();
        let shown = |name, hash: u64| Note::Value { name, value: format!("{:016x}", hash % PRIME) };
        probe.note(|| shown("pattern's hash", pattern_hash));
        let mut hash = polynomial.hash(probe.read_slice(text, 0, m));
        let mut last_match_end: usize = 0;
        for window in 0..text.len() - m + 1 {
            probe.window(window);
            probe.carry(last_match_end.saturating_sub(window));
            if window > 0 {
                let leaving = polynomial.digit(probe.read(text, window - 1));
                let entering = polynomial.digit(probe.read(text, window + m - 1));
                hash = multiply_add(
                    hash,
                    polynomial.base,
                    multiply_add(leaving, leaving_weight, entering),
                );
            }
            probe.note(|| shown("window's hash", hash));
            if hash == pattern_hash || hash == pattern_hash + PRIME {
                let overlap = last_match_end.saturating_sub(window);
                probe.note(|| hashes_agree(overlap));
                let overlap_agrees = overlap == 0 || z[m - overlap] == overlap;
                if overlap_agrees
                    && common_prefix(pattern, overlap..m, text, window, probe) == m - overlap
                {
                    last_match_end = window + m;
                    found(window)?;
                }
            } else {
                probe.note(|| Note::Text(HASHES_DIFFER.into()));
            }
            probe.why(|| ROLLS);
        }
        Continue(())
    }
}

pub(super) const HASHES_DIFFER: &str = "The hashes differ, so this window is no match.";
pub(super) const ROLLS: &str =
    "The hash rolls on by one symbol: the first leaves it, and the next enters.";

fn hashes_agree(overlap: usize) -> Note {
    let how = match overlap {
        0 => String::new(),
        _ => format!(
            " For its overlap of {overlap} with the last match, the pattern's Z array decides."
        ),
    };
    Note::Text(format!("The hashes agree, which may be chance, so the window is verified.{how}"))
}

#[derive(Clone, Copy)]
struct Polynomial {
    base: u64,
    /// The random weight of a 64-bit symbol's upper half. If the halves were not weighted apart, two
    /// symbols that differ by the prime would collide under every base.
    high_half_weight: u64,
}

impl Polynomial {
    #[inline(always)]
    fn digit<S: Symbol>(self, symbol: S) -> u64 {
        let code = symbol.code();
        if size_of::<S>() < 8 {
            code
        } else {
            multiply_add(code >> 32, self.high_half_weight, code & 0xFFFF_FFFF)
        }
    }

    fn hash<S: Symbol>(self, word: &[S]) -> u64 {
        word.iter().fold(0, |hash, &symbol| multiply_add(hash, self.base, self.digit(symbol)))
    }
}

/// a·b + c modulo the prime, possibly plus the prime. Leaving out the final subtraction shortens
/// the chain of operations that each window waits for.
#[inline(always)]
fn multiply_add(a: u64, b: u64, c: u64) -> u64 {
    let product = u128::from(a) * u128::from(b);
    let sum = (product as u64 & PRIME) + (product >> 61) as u64 + c;
    (sum & PRIME) + (sum >> 61)
}
