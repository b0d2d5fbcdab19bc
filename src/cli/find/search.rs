//! Searching an input one part at a time: a block of its bytes, or a record.

use std::ops::ControlFlow::{Break, Continue};

use anyhow::{Context, Result};

use super::listing::Listing;
use crate::approximate::Errors;
use crate::cli::io::Reader;
use crate::lab::formats::sequences;
use crate::lab::results::Prepares;
use crate::lab::searcher::{
    Delivery, Haystack, Lookup, Match, MatchBuffer, Searcher, Tables, Watch,
};
use crate::matcher::stream::{STREAM_BLOCK_BYTES, StreamBlock, for_each_block};
use crate::structures::MAX_INDEXED;

/// Whether every pattern is longer than both the text and a block. Then nothing matches exactly, and
/// preparing the patterns only to see if they are declined would be costly.
pub fn outgrows_text(patterns: &[Vec<u8>], text: &[u8]) -> bool {
    patterns.iter().all(|pattern| pattern.len() > text.len().max(STREAM_BLOCK_BYTES))
}

pub struct Search<'a> {
    pub algorithm: &'a str,
    pub searcher: &'a dyn Searcher<u8>,
    pub patterns: &'a [Vec<u8>],
    pub errors: usize,
    /// They are made for the first part that needs them.
    pub tables: Option<Tables>,
}

/// What becomes of the matches.
pub enum Goal<'a> {
    /// Each pattern's matches in all the blocks, and those in the overlaps, which were counted twice.
    Count([Vec<u64>; 2]),
    List(Listing<'a>),
}

impl Search<'_> {
    pub fn bytes(mut self, mut input: Reader, goal: &mut Goal) -> Result<()> {
        let kind = self.searcher.kind();
        if kind.prepares == Prepares::Text {
            self.part(StreamBlock::whole(&input.read_all(MAX_INDEXED)?), goal)?;
            return goal.end_text();
        }
        let m = self.patterns.iter().map(Vec::len).max().unwrap_or(0);
        let longest = kind.errors.map_or(m, |errors| errors.lengths(m, self.errors).1);
        let failure = for_each_block(input, longest, |block| {
            self.part(block, goal).and_then(|()| goal.flush()).map_or_else(Break, Continue)
        })?;
        failure.map_or_else(|| goal.end_text(), Err)
    }

    pub fn records(mut self, mut input: Reader, goal: &mut Goal) -> Result<()> {
        input.parse(|source| {
            sequences::read(source, |name, record| {
                if let Goal::List(listing) = goal {
                    listing.start_record(name);
                }
                self.part(StreamBlock::whole(record), goal)?;
                goal.end_text().map(Continue)
            })
        })
    }

    fn part(&mut self, block: StreamBlock, goal: &mut Goal) -> Result<()> {
        let Self { algorithm, searcher, patterns, errors, .. } = *self;
        if errors == 0 && outgrows_text(patterns, block.bytes) {
            return Ok(());
        }
        let declined = || format!("{algorithm} declines this pattern");
        let tables = match &mut self.tables {
            Some(tables) => tables,
            none => none.insert(searcher.prepare(patterns, errors).with_context(declined)?),
        };
        let text = Haystack::whole(block.bytes);
        let index = &*searcher.index(text, None).with_context(declined)?;
        let lookup = Lookup { patterns, errors, tables: &**tables, text, index, memory: &[] };
        match goal {
            Goal::Count([in_blocks, in_overlaps]) => {
                let watch = &mut Watch { recorder: None, begin: &mut |_| () };
                searcher.count(&lookup, watch, in_blocks);
                if let Some(text) = block.overlap().map(Haystack::whole) {
                    searcher.count(&Lookup { text, ..lookup }, watch, in_overlaps);
                }
                Ok(())
            }
            Goal::List(listing) => list(searcher, &lookup, block, listing),
        }
    }
}

fn list(
    searcher: &dyn Searcher<u8>,
    lookup: &Lookup<u8>,
    block: StreamBlock,
    listing: &mut Listing,
) -> Result<()> {
    let kind = searcher.kind();
    let mut write = |matches: &[Match]| {
        matches.iter().try_for_each(|&found| {
            let offset = match kind.errors {
                Some(Errors::Edits) => block.own_end(found.position),
                _ => block.own_start(found.position),
            };
            offset.map_or(Ok(()), |offset| listing.take(offset, found))
        })
    };
    // Matches that come in order need not be held.
    let is_ordered = kind.prepares == Prepares::EachPattern && lookup.patterns.len() == 1;
    let (mut held, mut written) = (Vec::new(), Ok(()));
    let watch = &mut Watch { recorder: None, begin: &mut |_| () };
    let search = |found: &mut MatchBuffer| searcher.search(lookup, watch, found);
    let _ = MatchBuffer::run(Delivery::InBulk, search, &mut |matches| {
        if is_ordered {
            written = write(matches)
        } else {
            held.extend(matches)
        }
        if written.is_ok() { Continue(()) } else { Break(()) }
    });
    held.sort_unstable_by_key(|found: &Match| (found.position, found.pattern));
    Ok(written.and_then(|()| write(&held))?)
}

impl Goal<'_> {
    /// Lets a pipeline see each block's matches at once.
    fn flush(&mut self) -> Result<()> {
        if let Self::List(listing) = self { Ok(listing.flush()?) } else { Ok(()) }
    }

    fn end_text(&mut self) -> Result<()> {
        if let Self::List(listing) = self { Ok(listing.end_text()?) } else { Ok(()) }
    }
}
