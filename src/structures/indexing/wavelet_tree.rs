//! Rank on any alphabet, from rank on four digits.
//!
//! Each letter is a leaf of a Huffman tree, and its *path* is the digits that lead there. A node has one
//! digit for each letter of the sequence that lies below it, so a position in a node becomes a position
//! in a child by a rank. The nodes' digits stand end to end in one vector, the root's first. The leaves
//! stand end to end too, which makes them the sequence in sorted order.

use super::huffman::{Child, huffman_tree};
use super::quad_vector::QuadVector;
use crate::structures::buckets::starts;

const ROOT: u32 = 0;

#[derive(Clone, Copy, Default)]
struct Edge {
    /// Added to the digit's rank, it gives the position in the child. The sum wraps.
    offset: u32,
    /// An edge to a leaf leads back to the root.
    child: u32,
}

#[derive(Clone)]
pub struct WaveletTree {
    digits: QuadVector,
    edges: Vec<[Edge; 4]>,
    /// For each letter, with the first digit lowest. Counts of 32 bits keep a path under 32 digits.
    paths: Vec<u64>,
}

/// A walk from the root to a leaf. It goes a node at a time, so that others can use the wait for memory.
#[derive(Clone, Copy, Default)]
pub struct Descent {
    node: u32,
    /// What is left of the path, if it follows one.
    path: u64,
}

impl Descent {
    /// Whether it has reached its leaf, or has not begun.
    #[inline(always)]
    pub fn is_over(self) -> bool {
        self.node == ROOT
    }
}

impl WaveletTree {
    /// `counts` says how often each letter is in the sequence.
    pub fn new(sequence: &[u32], counts: &[u32]) -> Self {
        let nodes = huffman_tree(counts);
        let node_starts = starts(nodes.iter().map(|node| node.weight));
        let leaf_starts = starts(counts.iter().copied());

        let (mut edges, mut paths) =
            (vec![[Edge::default(); 4]; nodes.len()], vec![0; counts.len()]);
        let mut paths_and_depths = vec![(0, 0); nodes.len()];
        for (number, node) in nodes.into_iter().enumerate() {
            let (above, depth) = paths_and_depths[number];
            for (digit, child) in node.children.into_iter().flatten().enumerate() {
                let path = above | (digit as u64) << (2 * depth);
                edges[number][digit] = match child {
                    Child::Letter(letter) => {
                        paths[letter as usize] = path;
                        Edge { offset: leaf_starts[letter as usize], child: ROOT }
                    }
                    Child::Node(child) => {
                        paths_and_depths[child as usize] = (path, depth + 1);
                        Edge { offset: node_starts[child as usize], child }
                    }
                };
            }
        }

        let digits = QuadVector::new(&digits_of(sequence, &paths, &edges, node_starts.clone()));
        // A rank also counts the digits of all the nodes before.
        for (edges, &start) in edges.iter_mut().zip(&node_starts) {
            for (digit, edge) in edges.iter_mut().enumerate() {
                edge.offset = edge.offset.wrapping_sub(digits.rank(digit, start));
            }
        }
        Self { digits, edges, paths }
    }

    #[inline(always)]
    pub fn towards(&self, letter: u32) -> Descent {
        Descent { node: ROOT, path: self.paths[letter as usize] }
    }

    /// Takes the two ends of a range one node down their letter's path. At the leaf, the range is where
    /// the letter's occurrences in the first range are in the sorted sequence.
    #[inline(always)]
    pub fn narrow(&self, descent: &mut Descent, range: [u32; 2]) -> [u32; 2] {
        let digit = descent.path as usize % 4;
        let Edge { offset, child } = self.edges[descent.node as usize][digit];
        *descent = Descent { node: child, path: descent.path / 4 };
        self.digits.ranks(digit, range).map(|rank| offset.wrapping_add(rank))
    }

    /// Takes a position one node down the path of the letter that it has. At the leaf, it is where that
    /// letter is in the sorted sequence.
    #[inline(always)]
    pub fn follow(&self, descent: &mut Descent, position: u32) -> u32 {
        let (digit, rank) = self.digits.get(position);
        let Edge { offset, child } = self.edges[descent.node as usize][digit];
        descent.node = child;
        offset.wrapping_add(rank)
    }

    #[inline(always)]
    pub fn prefetch(&self, position: u32) {
        self.digits.prefetch(position);
    }
}

/// Each letter leaves a digit in every node on its path. `next` has the nodes' [`starts`].
fn digits_of(sequence: &[u32], paths: &[u64], edges: &[[Edge; 4]], mut next: Vec<u32>) -> Vec<u8> {
    let mut digits = vec![0; next[edges.len()] as usize];
    for &letter in sequence {
        let (mut node, mut path) = (ROOT as usize, paths[letter as usize]);
        loop {
            digits[next[node] as usize] = path as u8 % 4;
            next[node] += 1;
            (node, path) = (edges[node][path as usize % 4].child as usize, path / 4);
            if node == ROOT as usize {
                break;
            }
        }
    }
    digits
}
