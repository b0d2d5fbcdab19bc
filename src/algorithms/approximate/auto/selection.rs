//! The ends of one chunk that a filter leaves for the kernel, and what they will cost.

use std::ops::Range;

pub struct Selection {
    pub chunk: Range<usize>,
    /// In order. Each costs its length and `overhead`, so those that are closer than that are joined.
    pub ranges: Vec<Range<usize>>,
    overhead: usize,
    cost: usize,
}

impl Selection {
    pub fn new(chunk: Range<usize>, overhead: usize) -> Self {
        Self { chunk, ranges: Vec::new(), overhead, cost: 0 }
    }

    /// Adds those of `ends` that are in the chunk. From call to call, neither bound of `ends` may
    /// decrease.
    pub fn add(&mut self, ends: Range<usize>) {
        let new = ends.start.max(self.chunk.start)..ends.end.min(self.chunk.end);
        match self.ranges.last_mut().filter(|last| new.start <= last.end + self.overhead) {
            _ if new.is_empty() => {}
            Some(last) => self.cost += new.end - std::mem::replace(&mut last.end, new.end),
            None => {
                self.cost += new.len() + self.overhead;
                self.ranges.push(new);
            }
        }
    }

    /// Whether the ends so far cost at most half as much as the whole chunk.
    pub fn is_worthwhile(&self) -> bool {
        self.cost <= self.chunk.len() / 2
    }
}
