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
pub fn skip_absent_grams<S: Symbol, T, const Q: usize>(
    pattern: &[S],
    text: &[S],
    mut window: usize,
    probe: &mut impl Probe,
    look_up: impl Fn(&[S; Q]) -> Option<T>,
) -> Option<(usize, T)> {
    let shift = head(pattern).len() - Q + 1;
    // By keeping the rest of the text as a slice, the loop needs one bounds check and not three.
    let mut rest = text[shift - 1..][..text.len() - pattern.len() + Q].get(window..)?;
    let mut gram = rest.first_chunk()?;
    let end = window + rest.len();
    loop {
        window = end - rest.len();
        probe.window(window);
        probe.record(Event::Read { text: window + shift - 1, len: Q });
        if let Some(find) = look_up(gram) {
            return Some((window, find));
        }
        if rest.len() < shift + Q {
            return None;
        }
        rest = &rest[shift..];
        gram = rest.first_chunk()?;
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

/// Calls a function whose const parameter is `q`, so that its loops over a gram are unrolled.
macro_rules! with_constant_q {
    ($q:expr, $function:ident $arguments:tt) => {
        match $q {
            1 => $function::<_, 1> $arguments,
            2 => $function::<_, 2> $arguments,
            3 => $function::<_, 3> $arguments,
            4 => $function::<_, 4> $arguments,
            5 => $function::<_, 5> $arguments,
            6 => $function::<_, 6> $arguments,
            7 => $function::<_, 7> $arguments,
            _ => $function::<_, 8> $arguments,
        }
    };
}
pub(super) use with_constant_q;
