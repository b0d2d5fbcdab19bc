//! Keeping down the compiled code of searches that are counted or traced.
//!
//! A *sink* is the closure that receives the matches. An algorithm is compiled anew for each type of
//! probe and of sink. Only a timed search gains from that, so the others get their sink as a
//! `dyn FnMut`.

use std::ops::ControlFlow;

use super::Matcher;
use crate::probe::Probe;
use crate::symbol::Symbol;

/// Evaluates `$search`. Unless the probe `$P` is off, `$found` is first turned into a `dyn FnMut`.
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
