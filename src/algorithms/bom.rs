use super::prelude::*;
use crate::structures::TooLong;
use crate::structures::edges::{Edges, TableLayout};
use crate::structures::transitions::{State, Transitions};

/// Backward Oracle Matching: reads the window backwards through the factor oracle of the reversed
/// pattern, and shifts past the symbol that it rejects.
///
/// The oracle accepts every factor and some other words, and has only m + 1 states. It suits long
/// patterns, and is quadratic at worst.
///
/// **Departures.** On bytes, the first states get rows in a table of at most 4 MiB; the rest have
/// sparse transitions.
///
/// **Source.** C. Allauzen, M. Crochemore and M. Raffinot, "Factor oracle: a new structure for
/// pattern matching", *SOFSEM '99*, LNCS 1725, 1999, 295–310.
/// <https://doi.org/10.1007/3-540-47849-3_18>
///
/// ```
/// use needlework::{Finder, algorithms::Bom};
///
/// assert_eq!(Finder::new(Bom, b"GATA")?.find_all(b"AGATAGATAC"), [1, 5]);
/// # Ok::<(), needlework::Unsupported>(())
/// ```
#[derive(Clone, Copy, Debug, Default)]
pub struct Bom;

impl Algorithm for Bom {
    const ABOUT: About = About::new("bom")
        .family("automata and bits")
        .cost("O(nm)", "O(m)")
        .source("Allauzen, Crochemore and Raffinot, 1999")
        .departures(
            "On bytes, the first states get rows in a table of at most 4 MiB; the rest have \
             sparse transitions.",
        )
        .bound(Bound::EVERY_WINDOW_READ);
}

impl<S: Symbol> Matcher<S> for Bom {
    type Tables = Edges<S>;

    fn prepare(&self, pattern: &[S]) -> Result<Edges<S>, Unsupported> {
        TooLong::check(pattern.len())?;
        let mut oracle = Transitions::with_capacity(pattern.len() + 1);
        oracle.add_state();
        // The supply function: for each state, the one that its longest repeated suffix leads to.
        let mut supply: Vec<Option<State>> = vec![None];
        for &symbol in pattern.iter().rev() {
            let new = oracle.add_state();
            let mut suffix = Some(new - 1);
            while let Some(state) = suffix.filter(|&state| oracle.get(state, symbol).is_none()) {
                oracle.set(state, symbol, new);
                suffix = supply[state as usize];
            }
            supply.push(suffix.map_or(Some(0), |state| oracle.get(state, symbol)));
        }
        Ok(Edges::new(oracle, TableLayout::new(&[pattern])))
    }

    fn search(
        &self,
        oracle: &Edges<S>,
        pattern: &[S],
        text: &[S],
        probe: &mut impl Probe,
        found: &mut impl FnMut(usize) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        let m = pattern.len();
        let mut window = 0;
        while window <= text.len() - m {
            probe.window(window);
            let (mut state, mut unread) = (0, m);
            while let Some(next) = oracle.get(state, probe.read(text, window + unread - 1)) {
                // The only word of m symbols that the oracle accepts is the reversed pattern.
                if unread == 1 {
                    found(window)?;
                    break;
                }
                (state, unread) = (next, unread - 1);
            }
            probe.why(|| reason(unread));
            window += unread;
        }
        Continue(())
    }
}

fn reason(shift: usize) -> &'static str {
    if shift == 1 {
        "The oracle read back to the window's first symbol, so only that is passed."
    } else {
        "The oracle rejects what was read, so no match holds it: the pattern moves past its start."
    }
}
