//! Huffman's tree with four children to a node.

use std::collections::VecDeque;

#[derive(Clone, Copy)]
pub enum Child {
    Letter(u32),
    Node(u32),
}

pub struct Node {
    /// The occurrences of all the letters below it.
    pub weight: u32,
    pub children: [Option<Child>; 4],
}

/// The tree in which letters with these counts have the least total depth. Each node comes before its
/// children, so the root is node 0.
pub fn huffman_tree(counts: &[u32]) -> Vec<Node> {
    let mut letters = Vec::from_iter(counts.iter().copied().zip(0..));
    letters.sort_unstable();
    // Nodes are made in order of weight, so the lightest tree is at the front of one of two queues.
    let (mut letters, mut merged) = (VecDeque::from(letters), VecDeque::<(u32, u32)>::new());
    // A node replaces four trees by one. The first may take fewer, so that the root gets four.
    let len = counts.len().saturating_sub(1).div_ceil(3).max(1);
    let (mut nodes, mut taken) = (Vec::with_capacity(len), counts.len() - 3 * (len - 1));
    for number in (0..len as u32).rev() {
        let mut node = Node { weight: 0, children: [None; 4] };
        for slot in &mut node.children[..taken] {
            let is_lightest = |letter: &(u32, u32)| merged.front().is_none_or(|own| letter <= own);
            let lightest = match letters.front().is_some_and(is_lightest) {
                true => letters.pop_front().map(|(count, own)| (count, Child::Letter(own))),
                false => merged.pop_front().map(|(weight, own)| (weight, Child::Node(own))),
            };
            let (weight, child) = lightest.expect("there are trees for every node");
            (node.weight, *slot) = (node.weight + weight, Some(child));
        }
        merged.push_back((node.weight, number));
        nodes.push(node);
        taken = 4;
    }
    nodes.reverse();
    nodes
}
