//! Compiling a watched search once, whatever becomes of its matches.
//!
//! An algorithm is compiled anew for each type of probe and of sink. That pays only where it is timed.

use std::ops::ControlFlow;

use super::Matcher;
use crate::probe::Probe;
use crate::symbol::Symbol;

/// Evaluates `$search` with `$found` as it is if the probe `$P` is off, and else as a `dyn $sink`.
macro_rules! with_sink {
    ($P:ty, $found:ident as FnMut($($argument:ty),*), $search:expr) => {
        if const { <$P>::IS_OFF } {
            $search
        } else {
            let $found = &mut ($found as &mut dyn FnMut($($argument),*) -> ControlFlow<()>);
            $search
        }
    };
}
pub(crate) use with_sink;

#[inline(always)]
pub fn search<S: Symbol, M: Matcher<S> + ?Sized, P: Probe>(
    (matcher, tables): (&M, &M::Tables),
    pattern: &[S],
    text: &[S],
    probe: &mut P,
    found: &mut impl FnMut(usize) -> ControlFlow<()>,
) -> ControlFlow<()> {
    with_sink!(P, found as FnMut(usize), matcher.search(tables, pattern, text, probe, found))
}
