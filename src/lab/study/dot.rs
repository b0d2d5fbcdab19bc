//! Drawing a suffix automaton for Graphviz.

use crate::lab::task::find::notation::letter;
use crate::structures::{SuffixAutomaton, TooLong};

/// A longer word gives a picture that nobody can read.
const MAX_LEN: usize = 100;

/// Accepting states have two rings, and suffix links are dashed.
pub fn suffix_automaton(word: &[u8]) -> Result<String, TooLong> {
    let automaton = SuffixAutomaton::new(&word[..word.len().min(MAX_LEN)])?;
    let mut lines = vec![
        "digraph suffix_automaton {".to_owned(),
        "  rankdir=LR; node [shape=circle];".to_owned(),
    ];
    if word.len() > MAX_LEN {
        lines.push(format!(
            "  label=\"Note: the input is cut to the first {MAX_LEN} of its {} bytes.\";",
            word.len()
        ));
    }
    lines.extend(automaton.accepting().map(|state| format!("  {state} [shape=doublecircle];")));
    for state in 0..automaton.states() {
        for (symbol, target) in automaton.edges(state) {
            let label = letter(symbol.into()).replace('\\', "\\\\").replace('"', "\\\"");
            lines.push(format!("  {state} -> {target} [label=\"{label}\"];"));
        }
        lines.extend(automaton.link(state).map(|link| {
            format!("  {state} -> {link} [style=dashed, color=gray, constraint=false];")
        }));
    }
    Ok(lines.join("\n") + "\n}\n")
}
