use super::prelude::*;
use crate::probe::Off;
use crate::structures::edges::{Edges, TableLayout};
use crate::structures::suffix_automaton::Dawg;

/// Backward DAWG Matching, also called Reverse Factor: reads the window backwards through the
/// suffix automaton of the reversed pattern, and shifts to the longest prefix of the pattern that
/// it saw.
///
/// Its reads are optimal on average, so it suits long patterns. It is quadratic at worst.
///
/// **Departures.** On bytes, the first states get rows in a table of at most 4 MiB; the rest have
/// sparse transitions.
///
/// **Source.** M. Crochemore, A. Czumaj, L. Gąsieniec, S. Jarominek, T. Lecroq, W. Plandowski and
/// W. Rytter, "Speeding up two string-matching algorithms", *Algorithmica* 12(4/5), 1994, 247–267.
/// <https://doi.org/10.1007/BF01185427>
///
/// ```
/// use needlework::{Finder, algorithms::Bdm};
///
/// assert_eq!(Finder::new(Bdm, b"GATA")?.find_all(b"AGATAGATAC"), [1, 5]);
/// # Ok::<(), needlework::Unsupported>(())
/// ```
#[derive(Clone, Copy, Debug, Default)]
pub struct Bdm;

impl Algorithm for Bdm {
    const ABOUT: About = About::new("bdm")
        .family("automata and bits")
        .cost("O(nm)", "O(m)")
        .source("Crochemore et al., 1994")
        .departures(
            "On bytes, the first states get rows in a table of at most 4 MiB; the rest have \
             sparse transitions.",
        )
        .bound(Bound::EVERY_WINDOW_READ);
}

#[derive(Clone)]
pub struct Automaton<S> {
    edges: Edges<S>,
    accepting: Vec<bool>,
}

impl<S: Symbol> Matcher<S> for Bdm {
    type Tables = Automaton<S>;

    fn prepare(&self, pattern: &[S]) -> Result<Automaton<S>, Unsupported> {
        let (transitions, accepting) =
            Dawg::new(pattern.iter().rev().copied(), &mut Off)?.to_plain();
        Ok(Automaton { edges: Edges::new(transitions, TableLayout::new(&[pattern])), accepting })
    }

    fn search(
        &self,
        Automaton { edges, accepting }: &Automaton<S>,
        pattern: &[S],
        text: &[S],
        probe: &mut impl Probe,
        found: &mut impl FnMut(usize) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        let m = pattern.len();
        let mut window = 0;
        while window <= text.len() - m {
            probe.window(window);
            let (mut state, mut unread, mut shift) = (0, m, m);
            while let Some(next) = edges.get(state, probe.read(text, window + unread - 1)) {
                (state, unread) = (next, unread - 1);
                if unread == 0 {
                    found(window)?;
                    break;
                }
                if accepting[state as usize] {
                    shift = unread;
                }
            }
            probe.why(|| to_prefix(m, shift));
            window += shift;
        }
        Continue(())
    }
}

/// The reason for a `shift`, after reading backwards in a window of `len` symbols.
pub(super) fn to_prefix(len: usize, shift: usize) -> String {
    let so = match len - shift {
        0 => "there was none, so the pattern moves past all that was read".into(),
        prefix => format!("the longest had length {prefix}, so the pattern moves to its start"),
    };
    format!("Reading backwards looks for prefixes of the pattern shorter than {len}: {so}.")
}
