//! Going through the texts in chunks, with the first filter that pays, or else with a scan.

use std::ops::Range;

use super::super::prelude::*;
use super::costs::Costs;
use super::filter::{Candidate, Candidates, Filter};
use super::plan::{Group, MAX_FILTERS};
use super::scan::{Words, edits, mismatches};
use super::{Pattern, Tables, verify};
use crate::approximate::Texts;
use crate::probe::Event;

// These are estimates, not tuned values. The experiments `approximate` and `barcodes` measure their effect.
/// The ends in a chunk. A large group has fewer, so that its candidates stay few, but at least
/// `CHUNK_PER_SYMBOL` for each symbol of a match.
const CHUNK: usize = 1 << 17;
const CHUNK_FOR_ALL_PATTERNS: usize = 1 << 24;
const CHUNK_PER_SYMBOL: usize = 128;
/// A filter is first tried on a chunk this many times shorter, so that a failure costs little.
const TRIAL: usize = 8;
/// A filter gives up on a chunk that has more candidates, whatever they cost.
const MAX_CHARGES: usize = 1 << 20;
/// After its first failure a filter is tried again at once, as that may have been a burst. Then it rests for
/// a number of chunks that grows about this many times with each failure.
const REST_GROWTH: usize = 3;

/// How a filter has fared in one search.
#[derive(Clone, Copy)]
struct Record {
    /// The number of the chunk from which it is used, and for how many it will rest after a failure.
    trial: usize,
    rest: usize,
    /// What it has saved so far, and may spend on a stretch that is rich in candidates.
    credit: f64,
}

/// Passes on each pattern's matches by ascending end.
// Kept apart from its caller, so that the search loop has the registers to itself.
#[inline(never)]
pub fn all<S: Symbol>(
    tables: &Tables<S>,
    texts: Texts<S>,
    probe: &mut impl Probe,
    found: &mut impl FnMut(usize, usize, usize) -> ControlFlow<()>,
) -> ControlFlow<()> {
    let Tables { problem, sets, planner, groups } = tables;
    let (costs, n, longest_text) = (&planner.costs, texts.symbols.len(), texts.longest());
    let mut candidates = Candidates::default();
    for Group { patterns, filters } in groups {
        let fit = patterns.partition_point(|own| problem.lengths(own.len()).0 <= longest_text);
        if fit == 0 {
            continue;
        }
        let (_, longest) = problem.lengths(patterns[patterns.len() - 1].len());
        let usual = CHUNK.min(CHUNK_FOR_ALL_PATTERNS / patterns.len());
        let credit = costs.one_match(longest);
        let (mut records, mut ends) = ([Record { trial: 0, rest: 0, credit }; MAX_FILTERS], 1..1);
        'chunks: for number in 0.. {
            let is_trial = records[..filters.len()].iter().any(|own| own.trial == number);
            let len =
                (if is_trial { usual / TRIAL } else { usual }).max(CHUNK_PER_SYMBOL * longest);
            ends = ends.end..(ends.end + len).min(n + 1);
            if ends.is_empty() {
                break;
            }
            let part = ends.start.saturating_sub(longest)..ends.end - 1;
            let search = Search { tables, costs, texts, ends: ends.clone() };
            let tried = filters.iter().zip(&mut records).filter(|(_, own)| own.trial <= number);
            for (attempt, record) in tried {
                let charges = MAX_CHARGES.min(patterns.len() * (part.len() + problem.k));
                let budget = record.credit + attempt.allowance * part.len() as f64;
                candidates.start(part.clone(), budget, charges);
                if let Some(filter) = attempt.filter(planner, patterns, sets)
                    && search.select(patterns, filter, &mut candidates, probe).is_continue()
                {
                    record.credit = candidates.budget;
                    for Candidate { pattern, stretch } in candidates.iter() {
                        search.within(&patterns[*pattern], stretch.clone(), probe, found)?;
                    }
                    continue 'chunks;
                }
                *record = Record {
                    trial: number + 1 + record.rest,
                    rest: REST_GROWTH * (record.rest + 1),
                    credit,
                };
            }
            for pattern in &patterns[..fit] {
                search.within(pattern, part.clone(), probe, found)?;
            }
        }
    }
    Continue(())
}

/// The search of one chunk.
struct Search<'a, S: Symbol> {
    tables: &'a Tables<S>,
    costs: &'a Costs,
    texts: Texts<'a, S>,
    ends: Range<usize>,
}

impl<S: Symbol> Search<'_, S> {
    /// Runs a filter, and breaks if its candidates are over their budget.
    fn select(
        &self,
        patterns: &[Pattern<S>],
        filter: &Filter<S>,
        candidates: &mut Candidates,
        probe: &mut impl Probe,
    ) -> ControlFlow<()> {
        let Self { tables: Tables { problem, .. }, costs, .. } = self;
        filter.select(self.texts.symbols, candidates.part.clone(), candidates, probe)?;
        // With edits, two stretches that overlap could give different distances for one end. With
        // mismatches, joining them would add all the windows between them.
        candidates.join(&|pattern| match problem.errors {
            Errors::Edits => 0,
            Errors::Mismatches => patterns[pattern].len() - 1,
        });
        let cost = candidates.iter().map(|Candidate { pattern, stretch }| {
            let m = patterns[*pattern].len();
            costs.verify(m, stretch.len()).min(costs.scan(m, stretch.len()))
        });
        candidates.charge(cost.sum())
    }

    /// Passes on the chunk's matches that lie within `stretch`, in the cheaper of the two ways.
    fn within(
        &self,
        pattern: &Pattern<S>,
        stretch: Range<usize>,
        probe: &mut impl Probe,
        found: &mut impl FnMut(usize, usize, usize) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        let (m, problem) = (pattern.len(), self.tables.problem);
        let first_end = stretch.start + problem.lengths(m).0;
        let ends = first_end.max(self.ends.start)..stretch.end + 1;
        let found = &mut |end, distance| found(pattern.number, end, distance);
        if ends.is_empty() {
            Continue(())
        } else if self.costs.verify(m, stretch.len()) <= self.costs.scan(m, stretch.len()) {
            self.verify(pattern, stretch.start, ends, probe, found)
        } else if problem.errors == Errors::Edits {
            self.scan_edits(pattern, ends, probe, found)
        } else {
            self.scan_mismatches(pattern, ends, probe, found)
        }
    }

    /// The text that has the last symbol before `end`.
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
        let (mut scan, mut text) = (mismatches::Scan::new(!P::IS_OFF), 0..0);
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
            for (end, &distance) in own.zip(distances).filter(|&(_, &own)| own <= problem.k) {
                if end > text.end {
                    text = self.text_before(end);
                }
                if end - pattern.len() >= text.start {
                    found(end, distance)?;
                }
            }
        }
        Continue(())
    }
}
