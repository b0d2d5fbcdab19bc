//! Drawing a suffix automaton for Graphviz.

use crate::lab::task::find::notation::letter;
use crate::structures::{SuffixAutomaton, TooLong};

/// A longer word gives a picture that nobody can read.
const MAX_LEN: usize = 100;

/// Accepting states have two rings, and suffix links are dashed.
pub fn suffix_automaton(word: &[u8]) -> Result<String, TooLong> {
    let automaton = SuffixAutomaton::new(&word[..word.len().min(MAX_LEN)])?;
    let mut dot = "digraph suffix_automaton {\n  rankdir=LR; node [shape=circle];\n".to_owned();
    if word.len() > MAX_LEN {
        let cut = format!("the first {MAX_LEN} of its {} bytes", word.len());
        dot += &format!("  label=\"Note: the input is cut to {cut}.\";\n");
    }
    for state in automaton.accepting() {
        dot += &format!("  {state} [shape=doublecircle];\n");
    }
    for state in 0..automaton.states() {
        for (symbol, target) in automaton.edges(state) {
            let label = letter(symbol.into()).replace('\\', "\\\\").replace('"', "\\\"");
            dot += &format!("  {state} -> {target} [label=\"{label}\"];\n");
        }
        if let Some(link) = automaton.link(state) {
            dot += &format!("  {state} -> {link} [style=dashed, color=gray, constraint=false];\n");
        }
    }
    Ok(dot + "}\n")
}
