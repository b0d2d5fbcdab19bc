//! KMP for the stretches of text that resemble the pattern.
//!
//! A *step* compares one window and then shifts. Long runs of equal symbols are compared in vectors.
//! When the longest recent match, whole or partial, recurs at equal distances, the text may have that
//! distance as a period. Comparing the text with itself one period back then tells how many more times
//! the match recurs, which is called *measuring* the period.

use std::ops::ControlFlow::{self, Continue};

use bytemuck::cast_slice;
use fearless_simd::Level;

use super::sink::Sink;
use crate::algorithms::mp::explain;
use crate::algorithms::runs::{TESTED_SINGLY, match_forward};
use crate::matcher::common_prefix;
use crate::probe::{Event, Note, Off, Probe};
use crate::structures::vectors::{BLOCK_BYTES, equal_leading_bytes};
use crate::symbol::Symbol;

// The experiment `auto-worst-cases` chose these four.
/// A step is *long* if it matches at least this many bytes, and otherwise *short*. KMP is quicker than
/// the filter only while it makes long steps.
pub const LONG_MATCH_BYTES: usize = 128;
/// KMP stops after at least this many steps in a row without a long match.
pub const MIN_SHORT_STEPS: usize = 16;
/// A period is measured in pieces of this size. While one piece's matches are reported, the next is
/// already on its way from memory.
const PIECE_BYTES: usize = 1024;
/// Text that lies further back has left the nearest cache, so a longer period is not measured.
const MAX_PERIOD_BYTES: usize = 16 << 10;

pub struct Stretch<'a, S> {
    pub level: Level,
    /// The strict borders of [`Kmp`](crate::algorithms::Kmp).
    pub borders: &'a [isize],
    pub pattern: &'a [S],
    pub text: &'a [S],
    /// It stops after this many steps in a row without a long match.
    pub max_short_steps: usize,
}

impl<S: Symbol> Stretch<'_, S> {
    /// Goes on from a window that is already compared, and the number of symbols that it matched,
    /// until it has passed the window `past`. Returns the first window that it has not searched.
    #[inline(always)]
    pub fn search(
        &self,
        (start, mut matched): (usize, usize),
        past: usize,
        probe: &mut impl Probe,
        sink: &mut impl Sink,
    ) -> ControlFlow<(), usize> {
        let Self { level, borders, pattern, text, max_short_steps } = *self;
        let (m, windows) = (pattern.len(), text.len() - pattern.len() + 1);
        let (mut window, mut short_steps) = (start, 0);
        // The longest recent match, the last window that had it, and the distance to the one before.
        let (mut longest, mut longest_at, mut distance) = (matched, start, 0);
        // A period is measured once the distance has repeated `wanted` times. That number doubles after
        // each measurement that passes few periods.
        let (mut equal_distances, mut wanted) = (0, 1);
        loop {
            let border = borders[matched];
            let (shift, known) = ((matched as isize - border) as usize, border.max(0) as usize);
            window += shift;
            // After KMP stops, the `known` symbols may be read again. To stay linear, it stops only once
            // it has passed at least that many windows.
            if window >= windows
                || short_steps >= max_short_steps && window > past && known <= window - start
            {
                return Continue(window.min(windows));
            }
            explain(borders, matched, probe);
            probe.window(window);
            let quick = m.min(known + TESTED_SINGLY);
            matched = known + match_forward(pattern, known..quick, text, window, probe);
            if matched == quick && quick < m {
                matched = matched_length(level, pattern, quick, text, window, probe);
            }
            if matched == m {
                sink.take(window)?;
            }
            let is_long = matched * size_of::<S>() >= LONG_MATCH_BYTES;
            short_steps = if is_long { 0 } else { short_steps + 1 };
            if matched >= longest || window - longest_at > 4 * m {
                let period = if matched == longest { window - longest_at } else { 0 };
                equal_distances =
                    if period > 0 && period == distance { equal_distances + 1 } else { 0 };
                distance = period;
                if equal_distances == wanted && period * size_of::<S>() <= MAX_PERIOD_BYTES {
                    let from = window;
                    window = self.pass_repeats(window, matched, period, probe, sink)?;
                    wanted = if window - from < MIN_SHORT_STEPS * period { 2 * wanted } else { 1 };
                    distance = 0;
                }
                (longest, longest_at) = (matched, window);
            }
        }
    }

    /// The windows at `window` and one `period` before it both matched `matched` symbols, and
    /// none between them did. KMP does the same again for as long as the text repeats itself, so this
    /// passes whole periods, and returns the last window that has such a match.
    #[inline(never)]
    fn pass_repeats(
        &self,
        mut window: usize,
        matched: usize,
        period: usize,
        probe: &mut impl Probe,
        sink: &mut impl Sink,
    ) -> ControlFlow<(), usize> {
        let (text, is_match) = (self.text, matched == self.pattern.len());
        // A step that fails also depends on the symbol at which it fails.
        let needed = if is_match { 0 } else { 1 };
        let piece = (PIECE_BYTES / size_of::<S>()).next_multiple_of(period) + needed;
        loop {
            let from = window + matched;
            let behind = &text[from - period..text.len().min(from + piece) - period];
            let equal = matched_length(self.level, behind, 0, text, from, &mut Off);
            let len = behind.len().min(equal + 1);
            probe.record(Event::Read { text: from - period, len });
            probe.record(Event::Read { text: from, len });
            let repeats = equal.saturating_sub(needed) / period;
            probe.note(|| Note::Text(format!("The text repeats with period {period}, so this window's outcome recurs, {repeats} more in all.")));
            match sink.count() {
                _ if !is_match => {}
                Some(count) => *count += repeats,
                None => (1..=repeats).try_for_each(|k| sink.take(window + k * period))?,
            }
            probe.why(|| {
                format!(
                    "The pattern skips those {repeats} × {period} symbols, and then KMP goes on."
                )
            });
            window += repeats * period;
            if equal < piece {
                return Continue(window);
            }
        }
    }
}

/// How many symbols the pattern matches at `window`, if the first `known` do.
#[inline(always)]
pub fn matched_length<S: Symbol>(
    level: Level,
    pattern: &[S],
    known: usize,
    text: &[S],
    window: usize,
    probe: &mut impl Probe,
) -> usize {
    let (m, lanes) = (pattern.len(), BLOCK_BYTES / size_of::<S>());
    if m - known < 2 * lanes {
        return known + common_prefix(pattern, known..m, text, window, probe);
    }
    // Most windows fail too soon to pay for a call.
    let from = known + lanes / 4;
    let matched = known + common_prefix(pattern, known..from, text, window, probe);
    if matched < from {
        return matched;
    }
    let (rest, ahead) = (&pattern[from..], &text[window + from..window + m]);
    let equal = equal_leading_bytes(level, cast_slice(rest), cast_slice(ahead)) / size_of::<S>();
    let (len, last_equal) = (rest.len().min(equal + 1), equal == rest.len());
    probe.record(Event::Compare { pattern: from, text: window + from, len, last_equal });
    from + equal
}
