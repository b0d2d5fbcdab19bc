use crate::algorithms::prelude::*;
use crate::matcher::TextIndex;
use crate::structures::SuffixAutomaton;

/// Builds the text's [`SuffixAutomaton`], which has a path for every factor, then walks each
/// pattern through it.
///
/// A query never looks at the text. It wins when there are very many patterns. Building counts a
/// read for each transition that it adds, follows or redirects, and a query counts a comparison for
/// each that it looks up.
///
/// **Departures.** Also stores where each state's factors end, to list the matches. A state's
/// transitions beyond four are hashed, so its times are expected ones.
///
/// **Source.** A. Blumer, J. Blumer, D. Haussler, A. Ehrenfeucht, M. T. Chen and J. Seiferas, "The
/// smallest automaton recognizing the subwords of a text", *Theoretical Computer Science* 40, 1985,
/// 31–55. <https://doi.org/10.1016/0304-3975(85)90157-4>
///
/// ```
/// use needlework::{IndexedText, algorithms::SuffixAutomatonIndex};
///
/// let text = IndexedText::new(SuffixAutomatonIndex, b"mississippi")?;
/// assert_eq!(text.find_all(b"issi"), [1, 4]);
/// assert_eq!(text.count(b"p"), 2);
/// # Ok::<(), needlework::Unsupported>(())
/// ```
#[derive(Clone, Copy, Debug, Default)]
pub struct SuffixAutomatonIndex;

impl Algorithm for SuffixAutomatonIndex {
    const ABOUT: About = About::new("suffix-automaton")
        .family("core")
        .cost("O(n), then O(m + matches)", "O(n)")
        .source("Blumer et al., 1985")
        .departures(
            "Also stores where each state's factors end, to list the matches. A state's \
             transitions beyond four are hashed, so its times are expected ones.",
        )
        .bound(Bound::reads("3n + m", |n, m| 3 * n + m));
}

impl<S: Symbol> TextIndex<S> for SuffixAutomatonIndex {
    type Index = SuffixAutomaton<S>;
    const NEEDS_TEXT: bool = false;
    const BUILDING_BYTES: usize = 52;

    fn build(&self, text: &[S], probe: &mut impl Probe) -> Result<Self::Index, Unsupported> {
        Ok(SuffixAutomaton::with_probe(text, probe)?)
    }

    fn query(
        &self,
        automaton: &Self::Index,
        pattern: &[S],
        _: &[S],
        probe: &mut impl Probe,
        found: &mut impl FnMut(usize) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        automaton.query(pattern, probe).try_for_each(found)
    }

    fn count_matches(
        &self,
        automaton: &Self::Index,
        pattern: &[S],
        _: &[S],
        probe: &mut impl Probe,
    ) -> usize {
        automaton.query(pattern, probe).len()
    }
}
