//! Blank lines among points or moves, which may part shapes or only space the rows.

use anyhow::{Result, bail};

use super::drawing::Drawing;
use super::hints::Hints;

pub struct Blocks {
    /// The first line of each block but the first, from the last to the next.
    starts: Vec<usize>,
    splits: bool,
    /// Where the second block starts.
    first_break: Option<usize>,
    /// The rows of the current block, and of the smallest one before it.
    rows: usize,
    fewest_rows: usize,
}

impl Blocks {
    /// A block ends at more blank lines than the rows usually have between them, and where `header`
    /// comes again. The rows start at `first_line`.
    pub fn new(
        text: &str,
        (header, first_line): (Option<&str>, usize),
        hints: &Hints,
        drawing: &Drawing,
    ) -> Self {
        // Each line that follows blank ones, with their number.
        let (mut gaps, mut blanks, mut usual) = (Vec::new(), 0, usize::MAX);
        for (number, line) in (1..).zip(text.lines()).skip(first_line) {
            if line.chars().all(|c| c.is_whitespace() || ",;|\"".contains(c)) {
                blanks += usize::from(!drawing.is_emptied(number));
                continue;
            }
            let gap = if Some(line) == header { usize::MAX } else { blanks };
            gaps.extend((gap > 0).then_some((number, gap)));
            (usual, blanks) = (usual.min(gap), 0);
        }
        let breaks = gaps.into_iter().rev().filter(|&(_, gap)| gap > usual && !hints.join);
        Self {
            starts: breaks.map(|(number, _)| number).collect(),
            splits: hints.split || hints.is_library,
            first_break: None,
            rows: 0,
            fewest_rows: usize::MAX,
        }
    }

    /// Takes the next row of data, and says whether it starts another shape.
    pub fn starts_shape(&mut self, line: usize) -> bool {
        let mut is_first = false;
        while self.starts.pop_if(|start| *start <= line).is_some() {
            is_first = self.rows > 0;
        }
        if is_first {
            self.first_break.get_or_insert(line);
            (self.fewest_rows, self.rows) = (self.fewest_rows.min(self.rows), 0);
        }
        self.rows += 1;
        is_first && self.splits
    }

    /// Refuses blocks that were joined, if each has the `least` rows of a shape.
    pub fn finish(self, least: usize) -> Result<()> {
        match self.first_break {
            Some(line) if !self.splits && self.fewest_rows.min(self.rows) >= least => bail!(
                "line {line}: it is ambiguous whether another shape starts after the gap; \
                 give --split for a shape from each block, or --join for one from all"
            ),
            _ => Ok(()),
        }
    }
}
