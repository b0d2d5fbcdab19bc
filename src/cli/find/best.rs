//! Keeping each pattern's best matches, in the order of their positions.
//!
//! A match is known to be among the best only when its pattern's distance rises again, or its *run* of
//! matches at consecutive positions ends. Until then, the other patterns' later lines wait.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::listing::Line;
use crate::approximate::Minima;

pub struct Best {
    /// For each pattern.
    minima: Vec<Minima<Line>>,
    /// The latest position, and the patterns whose runs may go on.
    position: u64,
    running: Vec<usize>,
    waiting: BinaryHeap<Reverse<Line>>,
    /// If not, no line waits.
    keeps_order: bool,
}

impl Best {
    pub fn new(patterns: usize, is_printed: bool) -> Self {
        let minima = (0..patterns).map(|_| Minima::new()).collect();
        Self {
            minima,
            position: 0,
            running: Vec::new(),
            waiting: BinaryHeap::new(),
            keeps_order: is_printed && patterns > 1,
        }
    }

    /// Takes matches by ascending position, and passes on the earlier ones that are now due.
    #[inline]
    pub fn push(&mut self, position: u64, line: Line, due: &mut impl FnMut(Line)) {
        if self.keeps_order && position != self.position {
            self.position = position;
            self.end_runs(Some(position), due);
        }
        let minima = &mut self.minima[line.pattern];
        if minima.last_position().is_none() {
            self.running.push(line.pattern);
        }
        match minima.push(position, line.distance, line) {
            Some(best) if self.keeps_order => self.waiting.push(Reverse(best)),
            Some(best) => due(best),
            None => {}
        }
    }

    /// Ends a text.
    pub fn finish(&mut self, due: &mut impl FnMut(Line)) {
        self.end_runs(None, due);
    }

    /// Ends the runs that cannot go on at the `next` position.
    fn end_runs(&mut self, next: Option<u64>, due: &mut impl FnMut(Line)) {
        let Self { minima, running, waiting, .. } = self;
        running.retain(|&pattern| {
            let goes_on = minima[pattern].last_position().map(|last| last + 1) == next;
            if !goes_on {
                waiting.extend(minima[pattern].finish().map(Reverse));
            }
            goes_on
        });
        let undecided = running.iter().filter_map(|&pattern| minima[pattern].candidate()).min();
        while let Some(&Reverse(line)) = waiting.peek()
            && undecided.is_none_or(|first| line < *first)
        {
            waiting.pop();
            due(line);
        }
    }
}
