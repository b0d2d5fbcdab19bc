//! The string search behind the reference answers, in O(n + total length + matches) steps once the
//! patterns are sorted.
//!
//! It is an Aho-Corasick automaton. It shares no code with the algorithm of that name, so that a fault
//! in one cannot hide a fault in the other.

use std::ops::{ControlFlow, Range};

/// A trie whose nodes are numbered breadth first, so that each node's children are adjacent and
/// sorted by label. The root is node 0.
pub struct Dictionary<'p, T> {
    patterns: &'p [Vec<T>],
    /// The patterns' numbers, in lexicographic order of the patterns.
    sorted: Vec<u32>,
    labels: Vec<T>,
    nodes: Vec<Node>,
    /// A cache of the transitions from the first `tabled` nodes, which are the shallowest. For each
    /// byte it has `tabled` entries. An entry is the next node plus one, or 0 if it is not yet known.
    table: Vec<u32>,
    tabled: usize,
    longest: usize,
}

const MAX_TABLED: usize = 1 << 15;
const LANES: usize = 6;

#[derive(Default)]
struct Node {
    children: Range<u32>,
    /// The range of `sorted` with the patterns that end at this node. Until its children are added, it
    /// is the range of all the patterns that start with this node's string.
    patterns: Range<u32>,
    /// The node of the longest proper suffix of this node's string that is in the trie.
    suffix: u32,
    /// The node of the longest proper suffix that is a whole pattern, or the root if there is none.
    ending_suffix: u32,
}

fn indices(range: &Range<u32>) -> Range<usize> {
    range.start as usize..range.end as usize
}

impl<'p, T: Copy + Ord + Default> Dictionary<'p, T> {
    /// `text_len` is the number of symbols that will be searched. A longer text gets a larger `table`.
    pub fn new(patterns: &'p [Vec<T>], text_len: usize) -> Self {
        let mut sorted: Vec<u32> = (0..patterns.len() as u32).collect();
        sorted.sort_by_key(|&number| &patterns[number as usize]);
        let root = Node { patterns: 0..sorted.len() as u32, ..Node::default() };
        let longest = patterns.iter().map(Vec::len).max().unwrap_or(0);
        let (labels, nodes) = (vec![T::default()], vec![root]);
        let mut trie =
            Self { patterns, sorted, labels, nodes, table: Vec::new(), tabled: 0, longest };
        let (mut level, mut depth) = (0..1, 0);
        while !level.is_empty() {
            level.clone().for_each(|node| trie.add_children(node, depth));
            (level, depth) = (level.end..trie.nodes.len(), depth + 1);
        }
        trie.tabled = trie.nodes.len().min(text_len / 32).min(MAX_TABLED);
        trie.table = vec![0; 256 * trie.tabled];
        trie
    }

    fn add_children(&mut self, node: usize, depth: usize) {
        let Node { patterns: Range { start, end }, suffix, .. } = self.nodes[node];
        let patterns = self.patterns;
        let next_symbol = |number: u32| patterns[number as usize].get(depth).copied();
        let first_child = self.nodes.len() as u32;
        let (mut from, mut ending) = (start, 0);
        let passing = &self.sorted[indices(&(start..end))];
        for group in passing.chunk_by(|&a, &b| next_symbol(a) == next_symbol(b)) {
            let patterns = from..from + group.len() as u32;
            from = patterns.end;
            let Some(label) = next_symbol(group[0]) else {
                ending = group.len() as u32;
                continue;
            };
            let suffix = if node == 0 { 0 } else { self.step(suffix, label) };
            self.labels.push(label);
            self.nodes.push(Node { patterns, suffix, ..Node::default() });
        }
        self.nodes[node] = Node {
            children: first_child..self.nodes.len() as u32,
            patterns: start..start + ending,
            suffix,
            ending_suffix: self.longest_ending(suffix),
        };
    }

    fn longest_ending(&self, node: u32) -> u32 {
        let Node { patterns, ending_suffix, .. } = &self.nodes[node as usize];
        if patterns.is_empty() { *ending_suffix } else { node }
    }

    fn step(&self, mut node: u32, symbol: T) -> u32 {
        loop {
            let Node { children, suffix, .. } = &self.nodes[node as usize];
            match self.labels[indices(children)].binary_search(&symbol) {
                Ok(child) => return children.start + child as u32,
                Err(_) if node == 0 => return 0,
                Err(_) => node = *suffix,
            }
        }
    }

    #[inline]
    fn tabled_step(&mut self, node: u32, symbol: T, byte: Option<u8>) -> u32 {
        let Some(byte) = byte.filter(|_| (node as usize) < self.tabled) else {
            return self.step(node, symbol);
        };
        let entry = usize::from(byte) * self.tabled + node as usize;
        if self.table[entry] == 0 {
            self.table[entry] = self.step(node, symbol) + 1;
        }
        self.table[entry] - 1
    }

    /// Visits the pattern's number and the start of every occurrence, in no fixed order.
    ///
    /// `as_byte` may map a symbol to a byte that no other symbol maps to. The transitions on such
    /// symbols are cached, which is quicker.
    pub fn search(
        &mut self,
        text: &[T],
        as_byte: impl Fn(T) -> Option<u8>,
        mut visit: impl FnMut(usize, usize) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        // Each transition depends on the one before, so the CPU cannot overlap them. A long text is
        // therefore split into `LANES` parts, which are walked in step. Each walk starts `longest`
        // symbols before its part, so that it is in the right node when the part begins.
        let is_long = text.len() / LANES > self.longest;
        let part = if is_long { text.len() / LANES } else { 0 };
        let mut nodes: [u32; LANES] = std::array::from_fn(|lane| {
            let before = &text[(lane * part).saturating_sub(self.longest)..lane * part];
            before.iter().fold(0, |node, &symbol| self.step(node, symbol))
        });
        self.report(0, 0, &mut visit)?;
        let mut advance = |node: &mut u32, at: usize| {
            *node = self.tabled_step(*node, text[at], as_byte(text[at]));
            self.report(*node, at + 1, &mut visit)
        };
        for step in 0..part {
            for (lane, node) in nodes.iter_mut().enumerate() {
                advance(node, lane * part + step)?;
            }
        }
        (LANES * part..text.len()).try_for_each(|at| advance(&mut nodes[LANES - 1], at))
    }

    /// Visits the patterns that end at `end`, where the walk is in `node`.
    #[inline]
    fn report(
        &self,
        node: u32,
        end: usize,
        visit: &mut impl FnMut(usize, usize) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        let mut ending = self.longest_ending(node);
        loop {
            let Node { patterns, ending_suffix, .. } = &self.nodes[ending as usize];
            for &number in &self.sorted[indices(patterns)] {
                visit(number as usize, end - self.patterns[number as usize].len())?;
            }
            if ending == 0 {
                return ControlFlow::Continue(());
            }
            ending = *ending_suffix;
        }
    }
}

#[cfg(test)]
mod tests {
    use proptest::collection::vec;
    use proptest::test_runner::TestRunner;

    #[test]
    fn it_agrees_with_trying_every_window() {
        let inputs = (vec(vec(0u8..3, 0..5), 0..12), vec(0u8..3, 0..80));
        let outcome = TestRunner::deterministic().run(&inputs, |(patterns, text)| {
            let mut found = Vec::new();
            let as_byte = |symbol| (symbol < 2).then_some(symbol);
            let _ =
                super::Dictionary::new(&patterns, 160).search(&text, as_byte, |pattern, start| {
                    found.push((pattern, start));
                    std::ops::ControlFlow::Continue(())
                });
            found.sort();
            let windows = (0..patterns.len()).flat_map(|k| (0..=text.len()).map(move |at| (k, at)));
            let expected = windows.filter(|&(k, at)| text[at..].starts_with(&patterns[k]));
            assert_eq!(found, expected.collect::<Vec<_>>());
            Ok(())
        });
        outcome.unwrap();
    }
}
