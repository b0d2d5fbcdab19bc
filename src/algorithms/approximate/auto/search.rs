//! Going through the texts in chunks, with the first filter that pays, or else with a scan.

use super::super::prelude::*;
use super::Tables;
use super::chunk::Chunk;
use super::filter::{Candidate, Candidates, Filter};
use super::pattern::Pattern;
use super::plan::{Group, MAX_FILTERS};
use crate::approximate::Texts;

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

impl Record {
    /// It has failed on the chunk with this number, and will start again with this credit.
    fn fail(&mut self, chunk: usize, credit: f64) {
        *self = Self { trial: chunk + 1 + self.rest, rest: REST_GROWTH * (self.rest + 1), credit };
    }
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
    let longest_text = texts.longest();
    let fits = |pattern: &Pattern<S>| tables.problem.lengths(pattern.len()).0 <= longest_text;
    for group in tables.groups.iter().filter(|group| fits(&group.patterns[0])) {
        let fitting = &group.patterns[..group.patterns.partition_point(fits)];
        in_chunks(tables, (group, fitting), texts, probe, found)?;
    }
    Continue(())
}

/// `fitting` has the group's patterns that are short enough to match in some text.
fn in_chunks<S: Symbol>(
    tables: &Tables<S>,
    (Group { patterns, filters }, fitting): (&Group<S>, &[Pattern<S>]),
    texts: Texts<S>,
    probe: &mut impl Probe,
    found: &mut impl FnMut(usize, usize, usize) -> ControlFlow<()>,
) -> ControlFlow<()> {
    let (Tables { problem, sets, planner, .. }, n) = (tables, texts.symbols.len());
    let (_, longest) = problem.lengths(patterns[patterns.len() - 1].len());
    let usual_len = CHUNK.min(CHUNK_FOR_ALL_PATTERNS / patterns.len());
    let credit = planner.costs.one_match(longest);
    let mut records = [Record { trial: 0, rest: 0, credit }; MAX_FILTERS];
    let (mut chunk, mut candidates) = (Chunk { tables, texts, ends: 1..1 }, Candidates::default());

    'chunks: for number in 0.. {
        let is_trial = records[..filters.len()].iter().any(|own| own.trial == number);
        let len = if is_trial { usual_len / TRIAL } else { usual_len };
        let first = chunk.ends.end;
        chunk.ends = first..(first + len.max(CHUNK_PER_SYMBOL * longest)).min(n + 1);
        if chunk.ends.is_empty() {
            break;
        }
        // The part of the text in which its matches lie.
        let part = first.saturating_sub(longest)..chunk.ends.end - 1;

        let rested = filters.iter().zip(&mut records).filter(|(_, own)| own.trial <= number);
        for (attempt, record) in rested {
            let budget = record.credit + attempt.allowance * part.len() as f64;
            let charges = MAX_CHARGES.min(patterns.len() * (part.len() + problem.k));
            candidates.start(part.clone(), budget, charges);
            if let Some(filter) = attempt.filter(planner, patterns, sets)
                && select(tables, (patterns, filter), texts.symbols, &mut candidates, probe)
                    .is_continue()
            {
                record.credit = candidates.budget;
                for Candidate { pattern, stretch } in candidates.iter() {
                    chunk.search(&patterns[*pattern], stretch.clone(), probe, found)?;
                }
                continue 'chunks;
            }
            record.fail(number, credit);
        }
        for pattern in fitting {
            chunk.search(pattern, part.clone(), probe, found)?;
        }
    }
    Continue(())
}

/// Runs a filter, and breaks if its candidates are over their budget.
fn select<S: Symbol>(
    Tables { problem, planner, .. }: &Tables<S>,
    (patterns, filter): (&[Pattern<S>], &Filter<S>),
    text: &[S],
    candidates: &mut Candidates,
    probe: &mut impl Probe,
) -> ControlFlow<()> {
    filter.select(text, candidates, probe)?;
    // With edits, two stretches that overlap could give different distances for one end. With mismatches,
    // joining them would add all the windows between them.
    candidates.join(&|pattern| match problem.errors {
        Errors::Edits => 0,
        Errors::Mismatches => patterns[pattern].len() - 1,
    });
    let cost =
        |own: &Candidate| planner.costs.stretch(patterns[own.pattern].len(), own.stretch.len());
    candidates.charge(candidates.iter().map(cost).sum())
}
