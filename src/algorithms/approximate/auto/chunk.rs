//! Finding one pattern's matches in a stretch of one chunk, and keeping them within their texts.

use std::ops::Range;

use super::super::prelude::*;
use super::scan::{Words, edits, mismatches};
use super::{Pattern, Tables, verify};
use crate::approximate::Texts;
use crate::probe::Event;

pub struct Chunk<'a, S: Symbol> {
    pub tables: &'a Tables<S>,
    pub texts: Texts<'a, S>,
    /// The ends of the matches that it reports.
    pub ends: Range<usize>,
}

impl<S: Symbol> Chunk<'_, S> {
    /// Passes on the chunk's matches that lie within `stretch`, in the cheaper of the two ways.
    pub fn search(
        &self,
        pattern: &Pattern<S>,
        stretch: Range<usize>,
        probe: &mut impl Probe,
        found: &mut impl FnMut(usize, usize, usize) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        let (m, problem) = (pattern.len(), self.tables.problem);
        let first_end = stretch.start + problem.lengths(m).0;
        let ends = first_end.max(self.ends.start)..stretch.end + 1;
        let number = pattern.number;
        let found = &mut move |end, distance| found(number, end, distance);
        if ends.is_empty() {
            Continue(())
        } else if !self.tables.planner.costs.prefers_scan(m, stretch.len()) {
            self.verify(pattern, stretch.start, ends, probe, found)
        } else if problem.errors == Errors::Edits {
            self.scan_edits(pattern, ends, probe, found)
        } else {
            self.scan_mismatches(pattern, ends, probe, found)
        }
    }

    /// The text that has the last symbol before `end`.
    #[inline(never)]
    fn text_before(&self, end: usize) -> Range<usize> {
        self.texts.range(self.texts.number_at(end - 1))
    }

    /// Finds the matches with these ends that start at `start` or later, in one text after another.
    fn verify(
        &self,
        pattern: &Pattern<S>,
        start: usize,
        mut ends: Range<usize>,
        probe: &mut impl Probe,
        found: &mut dyn FnMut(usize, usize) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        let (Tables { problem, sets, .. }, symbols) = (self.tables, self.texts.symbols);
        while !ends.is_empty() {
            let text = self.text_before(ends.start);
            let own = (start.max(text.start), ends.start..ends.end.min(text.end + 1));
            ends.start = text.end + 1;
            match problem.errors {
                Errors::Edits => verify::edits(pattern, problem.k, symbols, own, probe, found)?,
                Errors::Mismatches => {
                    verify::mismatches((pattern, sets), problem.k, symbols, own, probe, found)?
                }
            }
        }
        Continue(())
    }

    #[inline(never)]
    fn scan_edits(
        &self,
        pattern: &Pattern<S>,
        ends: Range<usize>,
        probe: &mut impl Probe,
        found: &mut impl FnMut(usize, usize) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        let (problem, mut scan) = (self.tables.problem, edits::Scan::default());
        for read in scan.run(Words::new(problem, pattern, self.texts.symbols), ends.clone()) {
            probe.record(Event::Read { text: read.start, len: read.len() });
        }
        // The ends in the current text at which no match can have started in an earlier one.
        let mut sure = 0..0;
        scan.report(problem.k, &mut |end, distance| {
            if end >= sure.end {
                let text = self.text_before(end);
                let reach = if text.start > 0 { problem.lengths(pattern.len()).1 } else { 0 };
                sure = text.start + reach..text.end + 1;
                let doubtful = end..sure.start.min(sure.end).min(ends.end);
                self.verify(pattern, text.start, doubtful, probe, found)?;
            }
            if end >= sure.start { found(end, distance) } else { Continue(()) }
        })
    }

    #[inline(never)]
    fn scan_mismatches<P: Probe>(
        &self,
        pattern: &Pattern<S>,
        mut ends: Range<usize>,
        probe: &mut P,
        found: &mut impl FnMut(usize, usize) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        let (problem, symbols) = (self.tables.problem, self.texts.symbols);
        let (m, k, mut scan) = (pattern.len(), problem.k, mismatches::Scan::new(!P::IS_OFF));
        // The ends of the windows that lie whole in the current text.
        let mut whole = 0..0;
        while !ends.is_empty() {
            let (own, distances, tried) =
                scan.run(Words::new(problem, pattern, symbols), &mut ends);
            for mismatches::Tried { windows, positions } in tried {
                let filter = |i| Event::Filter {
                    pattern: i,
                    text: windows.start + i,
                    len: windows.len().min(symbols.len() - windows.start - i),
                };
                (0..*positions).for_each(|i| probe.record(filter(i)));
            }
            for (end, &distance) in own.zip(distances).filter(move |&(_, &own)| own <= k) {
                if end >= whole.end {
                    let text = self.text_before(end);
                    whole = text.start + m..text.end + 1;
                }
                if end >= whole.start {
                    found(end, distance)?;
                }
            }
        }
        Continue(())
    }
}
