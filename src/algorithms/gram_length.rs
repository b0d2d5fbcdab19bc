//! What the q-gram algorithms share: the parameter q, and the skip loop.

use super::prelude::*;
use crate::probe::Event;
use crate::structures::grams::effective_alphabet;

const MAX_Q: usize = 8;

/// The prefix of a pattern whose grams go into a table of fixed size. More would fill the table,
/// and then every window of any text would pass.
pub fn head<S>(pattern: &[S]) -> &[S] {
    &pattern[..pattern.len().min(4096)]
}

/// The skip loop: from `window` on, it shifts past the last gram of the pattern's [`head`] for as long
/// as `look_up` finds nothing for that gram. Returns the window where it stops, and what `look_up`
/// found.
#[inline(always)]
pub fn skip_absent_grams<S: Symbol, T>(
    q: usize,
    pattern: &[S],
    text: &[S],
    mut window: usize,
    probe: &mut impl Probe,
    look_up: impl Fn(&[S]) -> Option<T>,
) -> Option<(usize, T)> {
    let shift = head(pattern).len() - q + 1;
    // By keeping the rest of the text as a slice, the loop needs one bounds check and not three.
    let mut rest = text[shift - 1..][..text.len() - pattern.len() + q].get(window..)?;
    let mut gram = rest.get(..q)?;
    let end = window + rest.len();
    loop {
        window = end - rest.len();
        probe.window(window);
        probe.record(Event::Read { text: window + shift - 1, len: q });
        if let Some(find) = look_up(gram) {
            return Some((window, find));
        }
        probe.why(|| format!("The pattern has no {q}-gram with the hash of the one read, so it moves past that one's start."));
        if rest.len() < shift + q {
            return None;
        }
        rest = &rest[shift..];
        gram = rest.get(..q)?;
    }
}

/// A fixed q, or by default one that suits each pattern.
#[derive(Clone, Copy, Debug, Default)]
pub struct GramLength(Option<usize>);

impl GramLength {
    pub const PARAMETERS: &str = "q (1 to 8; by default chosen for the pattern)";

    pub fn set(&mut self, name: &str, value: u64) -> Result<(), BadParameter> {
        self.0 = Some(BadParameter::check(name, value, "q", 1..=MAX_Q as u64)? as usize);
        Ok(())
    }

    /// The q to use. Declines a pattern that is shorter than a fixed q.
    pub fn for_pattern<S: Symbol>(self, pattern: &[S]) -> Result<usize, Unsupported> {
        let m = pattern.len();
        match self.0 {
            Some(q) if q > m => {
                Err(Unsupported::new(format!("the pattern has {m} symbols, fewer than q = {q}")))
            }
            Some(q) => Ok(q),
            None => {
                // A longer gram is less often in the pattern, but costs more and leaves a shorter
                // shift. In rough cycles, a window costs 2, each symbol of its gram 0.5, and a gram
                // that is in the pattern 60.
                let letters = effective_alphabet(pattern);
                let cost_per_symbol = |q: usize| {
                    let shift = (m - q + 1) as f64;
                    (2.0 + 0.5 * q as f64 + 60.0 * shift / letters.max(1.5).powi(q as i32)) / shift
                };
                Ok((1..=MAX_Q.min(m / 2 + 1))
                    .min_by(|&a, &b| cost_per_symbol(a).total_cmp(&cost_per_symbol(b)))
                    .unwrap_or(1))
            }
        }
    }
}

/// The length of a gram: a [`Fixed`] one, over which loops are unrolled, or any number.
pub trait Q: Copy {
    fn get(self) -> usize;
}

#[derive(Clone, Copy)]
pub struct Fixed<const N: usize>;

impl<const N: usize> Q for Fixed<N> {
    #[inline(always)]
    fn get(self) -> usize {
        N
    }
}

impl Q for usize {
    #[inline(always)]
    fn get(self) -> usize {
        self
    }
}

/// Calls a function with `q` before its other arguments. Only a search that may be timed is compiled for
/// each [`Fixed`] length.
macro_rules! for_gram_length {
    ($q:expr, $scan:ident($tables:ident, $pattern:ident, $text:ident, $probe:ident, $found:ident)) => {{
        use super::gram_length::{Fixed, if_timed};
        if_timed(
            ($probe, $found),
            |probe, found| match $q {
                1 => $scan(Fixed::<1>, $tables, $pattern, $text, probe, found),
                2 => $scan(Fixed::<2>, $tables, $pattern, $text, probe, found),
                3 => $scan(Fixed::<3>, $tables, $pattern, $text, probe, found),
                4 => $scan(Fixed::<4>, $tables, $pattern, $text, probe, found),
                5 => $scan(Fixed::<5>, $tables, $pattern, $text, probe, found),
                6 => $scan(Fixed::<6>, $tables, $pattern, $text, probe, found),
                7 => $scan(Fixed::<7>, $tables, $pattern, $text, probe, found),
                _ => $scan(Fixed::<8>, $tables, $pattern, $text, probe, found),
            },
            |probe, found| $scan($q, $tables, $pattern, $text, probe, found),
        )
    }};
}
pub(super) use for_gram_length;

/// Calls `timed` if the probe is off, and else `other`. The one that is not called is not compiled.
#[inline(always)]
pub fn if_timed<P: Probe, F, T>(
    (probe, found): (&mut P, &mut F),
    timed: impl FnOnce(&mut P, &mut F) -> T,
    other: impl FnOnce(&mut P, &mut F) -> T,
) -> T {
    if const { P::IS_OFF } { timed(probe, found) } else { other(probe, found) }
}
