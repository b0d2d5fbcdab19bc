//! Searching a chunk for one group of patterns: filtering, looking up, and verifying.

use std::ops::Range;

use fearless_simd::Level;

use super::budget::Budget;
use super::chains::{Chains, Lead, WORD};
use super::chunk::{Buffer, Chunk, record_read};
use super::filter::Filter;
use super::marks::{Candidates, Marks};
use super::patterns::Patterns;
use super::rounds::List;
use crate::matcher::common_prefix;
use crate::probe::Probe;
use crate::symbol::{Symbol, is_byte};

// What is charged to the budget, besides the bytes that are read.
const ROUND_COST: usize = 48;
const LEAD_COST: usize = 8;
const VERIFY_COST: usize = 24;

/// What one search carries from group to group and from chunk to chunk.
#[derive(Default)]
pub struct Work {
    /// The numbers and the starts of the matches that end in this chunk.
    pub matches: Vec<(u32, usize)>,
    buffer: Buffer,
    marks: Marks,
    lists: [List<Lead>; 2],
}

#[derive(Clone)]
pub struct Group {
    pub filter: Filter,
    pub chains: Chains,
}

impl Group {
    /// Adds the matches that end at one of `ends` to `work`. `None` if the budget runs out.
    pub fn search<S: Symbol>(
        &self,
        level: Level,
        patterns: &Patterns<S>,
        (text, ends): (&[S], Range<usize>),
        work: &mut Work,
        budget: &mut Budget,
        probe: &mut impl Probe,
    ) -> Option<()> {
        let Work { matches, buffer, marks, lists } = work;
        let (chunk, candidates) = match &self.filter {
            Filter::Shuffles(shuffles) => {
                let chunk = Chunk::new(level, text, ends, buffer, probe);
                (chunk, shuffles.mark(level, chunk, marks, probe))
            }
            Filter::Grams(grams) => {
                let chunk = Chunk::new(level, text, ends, buffer, probe);
                (chunk, grams.mark(level, chunk, marks, probe))
            }
            Filter::Skip(skip) => {
                let candidates = skip.mark(text, ends.clone(), marks, probe);
                // Narrowing a chunk of wide symbols would cost more than skipping it did.
                if candidates.is_empty() {
                    return Some(());
                }
                (Chunk::new(level, text, ends, buffer, probe), candidates)
            }
        };
        for &Lead { end, entry } in self.follow(chunk, candidates, lists, budget, probe)? {
            let entry = &self.chains.entries[entry as usize];
            let len = entry.len as usize;
            let Some(start) = (chunk.first + end as usize).checked_sub(len) else { continue };
            probe.why(|| "The next candidate passed the filter and a look-up of its end.");
            probe.window(start);
            // For bytes, the look-up has compared the last eight.
            if !is_byte::<S>() || len > WORD {
                let rest = if is_byte::<S>() { len - WORD } else { len };
                let pattern = patterns.get(entry.number as usize);
                let matched = common_prefix(pattern, 0..rest, text, start, probe);
                budget.pay(VERIFY_COST + matched * size_of::<S>())?;
                if matched < rest {
                    continue;
                }
            }
            matches.push((entry.number, start));
        }
        Some(())
    }

    /// The entries whose last word is found at a candidate's end.
    #[inline(always)]
    fn follow<'a>(
        &self,
        chunk: Chunk,
        mut candidates: Candidates,
        [leads, passed]: &'a mut [List<Lead>; 2],
        budget: &mut Budget,
        probe: &mut impl Probe,
    ) -> Option<&'a [Lead]> {
        // A chunk that ran out of budget leaves some behind.
        leads.take();
        passed.take();
        let key_room = self.chains.key_room;
        while !candidates.is_empty() {
            let ends = candidates.round_len();
            budget.pay(ROUND_COST + (LEAD_COST + key_room) * ends)?;
            candidates.ends().for_each(|end| record_read(probe, chunk.first + end, key_room));
            self.chains.look_up(chunk, &mut candidates, ends, leads);
        }
        let mut leads = leads.take();
        while !leads.is_empty() {
            budget.pay(ROUND_COST + (LEAD_COST + WORD) * leads.len())?;
            leads.iter().for_each(|lead| record_read(probe, chunk.first + lead.end as usize, WORD));
            leads = self.chains.step(chunk, leads, passed);
        }
        Some(passed.take())
    }
}
