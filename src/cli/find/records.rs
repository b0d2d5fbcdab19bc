//! Searching the records of FASTA or FASTQ, with short ones in batches, and for an index all that fit.

use std::ops::ControlFlow::Continue;

use anyhow::Result;

use super::bases::BaseDoubts;
use super::search::{Goal, Search};
use super::spelling::Bytes;
use crate::cli::io::Reader;
use crate::lab::formats::sequences::{self, Record};
use crate::matcher::stream::StreamBlock;
use crate::matcher::texts::Batch;

/// `normalise` spells a record's letters as the patterns are spelt.
pub fn search(
    mut search: Search<Bytes>,
    input: Reader,
    normalise: fn(&mut [u8]),
    mut doubts: BaseDoubts,
    goal: &mut Goal,
) -> Result<()> {
    let capacity = search.index_capacity();
    // The counts of a scan are those of each record by itself.
    let is_counted_scan = capacity.is_none() && matches!(goal, Goal::Stats(_));
    let takes_batches = search.takes_batches() && !is_counted_scan;
    let mut held = Records::new(capacity);
    input.parse(|source| {
        sequences::read(source, |Record { name, letters, .. }| {
            normalise(letters);
            doubts.check(name, letters)?;
            if !held.has_room(name, letters) {
                held.search(&mut search, goal)?;
            }
            if takes_batches && held.has_room(name, letters) {
                held.add(name, letters);
            } else {
                search_one(&mut search, name, letters, goal)?;
            }
            Ok(Continue(()))
        })?;
        held.search(&mut search, goal)
    })?;
    goal.flush()
}

fn search_one(
    search: &mut Search<Bytes>,
    name: &[u8],
    letters: &[u8],
    goal: &mut Goal,
) -> Result<()> {
    if let Goal::List(listing) = goal {
        listing.start_record(name);
    }
    search.part(StreamBlock::whole(letters), goal)
}

struct Records {
    names: Batch<u8>,
    letters: Batch<u8>,
    /// That of the index, if one is built.
    capacity: Option<usize>,
}

impl Records {
    fn new(capacity: Option<usize>) -> Self {
        Self { names: Batch::new(), letters: Batch::new(), capacity }
    }

    fn has_room(&self, name: &[u8], letters: &[u8]) -> bool {
        match self.capacity {
            Some(most) => self.names.size_with(name).max(self.letters.size_with(letters)) <= most,
            None => self.names.has_room(name) && self.letters.has_room(letters),
        }
    }

    fn add(&mut self, name: &[u8], letters: &[u8]) {
        self.names.add(name);
        self.letters.add(letters);
    }

    /// Searches them all, and lets go of them.
    fn search(&mut self, search: &mut Search<Bytes>, goal: &mut Goal) -> Result<()> {
        let (names, texts) = (self.names.texts(), self.letters.texts());
        if self.letters.len() == 0 {
            return Ok(());
        } else if self.letters.len() == 1 {
            search_one(search, names.symbols(), texts.symbols(), goal)?;
        } else if let Goal::Count { in_blocks: counts, .. } = goal {
            search.count(texts, counts)?;
        } else if let Goal::Stats(stats) = goal {
            search.add_stats(texts, stats)?;
        } else if let Goal::List(listing) = goal
            && let Some(matches) = search.sorted_matches(texts, 0..usize::MAX)?
        {
            let mut rest = &matches[..];
            while let Some(first) = rest.first() {
                // A match's end may be where the next record starts.
                let is_end = usize::from(search.has_edits());
                let number = texts.number_at(first.position - is_end);
                let record = texts.range(number);
                listing.start_record(&names.symbols()[names.range(number)]);
                while let Some(&found) =
                    rest.first().filter(|own| own.position - is_end < record.end)
                {
                    let position = (found.position - record.start) as u64;
                    listing.take(position, position, found)?;
                    rest = &rest[1..];
                }
                listing.end_text();
            }
        } else {
            // Together they have more matches than can be held.
            let (mut records, mut part) =
                (names.pieces().zip(texts.pieces()), Self::new(self.capacity));
            while records.len() > 0 {
                for ((_, name), (_, letters)) in
                    records.by_ref().take(self.letters.len().div_ceil(4))
                {
                    part.add(name, letters);
                }
                part.search(search, goal)?;
            }
        }
        self.names.clear();
        self.letters.clear();
        Ok(())
    }
}
