//! Searching an input one part at a time: a block of its text, or a record.

use std::io;
use std::ops::ControlFlow::{self, Break, Continue};
use std::ops::Range;

use anyhow::{Context, Result, bail, ensure};

use super::listing::Listing;
use super::spelling::Spelling;
use crate::approximate::{Errors, SymbolSets};
use crate::cli::io::Reader;
use crate::cli::progress::Progress;
use crate::lab::competitor::Entry;
use crate::lab::results::Prepares;
use crate::lab::searcher::{
    Delivery, Lookup, Match, MatchBuffer, Recorder, Searcher, Tables, Texts, Watch,
};
use crate::matcher::stream::{Blocks, STREAM_BLOCK_LEN, StreamBlock};
use crate::structures::MAX_INDEXED;

/// The most that `--stats` holds in memory.
const MAX_STATS_BYTES: usize = i32::MAX as usize;
/// The most matches that wait to be sorted, besides one for each pattern.
const MAX_HELD: usize = 1 << 19;

/// What becomes of the matches.
pub enum Goal<'a> {
    /// Each pattern's matches in all the blocks, and those in the overlaps, which were counted twice.
    Count {
        in_blocks: Vec<u64>,
        in_overlaps: Vec<u64>,
    },
    List(Listing<'a>),
    Stats(Stats),
}

#[derive(Default)]
pub struct Stats {
    pub matches: u64,
    pub recorder: Recorder,
    /// Whether a pattern fitted in a text, so that the algorithm must have read something.
    pub has_searched: bool,
}

pub struct Search<'a, T: Spelling> {
    algorithm: &'a str,
    searcher: &'a dyn Searcher<T::Symbol>,
    spelling: T,
    patterns: &'a [Vec<T::Symbol>],
    sets: SymbolSets<T::Symbol>,
    errors: usize,
    /// Whether the matches come by ascending position.
    is_in_order: bool,
    /// The fewest and the most symbols in a match.
    shortest: usize,
    longest: usize,
    /// They are made for the first part that needs them.
    tables: Option<Tables>,
}

impl<'a, T: Spelling> Search<'a, T> {
    pub fn new(
        entry: &'a Entry,
        spelling: T,
        (patterns, sets): (&'a [Vec<T::Symbol>], SymbolSets<T::Symbol>),
        errors: usize,
    ) -> Result<Self> {
        let algorithm = &*entry.name;
        let searchers =
            entry.searchers.as_ref().context("only an algorithm in Rust can search files")?;
        ensure!(
            searchers.has_width(size_of::<T::Symbol>()),
            "{algorithm} searches only bytes, and the pattern has more kinds of character than a \
             byte holds; --raw counts errors in bytes"
        );
        let lengths = patterns.iter().map(|pattern| match searchers.kind.errors {
            Some(kind) => kind.lengths(pattern.len(), errors),
            None => (pattern.len(), pattern.len()),
        });
        let shortest = lengths.clone().map(|(least, _)| least).min().unwrap_or(0);
        let longest = lengths.map(|(_, most)| most).max().unwrap_or(0);
        let searcher = searchers.on();
        Ok(Self {
            algorithm,
            searcher,
            spelling,
            patterns,
            sets,
            errors,
            is_in_order: entry.abilities.in_order && patterns.len() == 1,
            shortest,
            longest,
            tables: None,
        })
    }

    pub fn text(mut self, mut input: Reader, goal: &mut Goal) -> Result<()> {
        let is_indexed = self.is_indexed();
        if is_indexed || matches!(goal, Goal::Stats(_)) {
            let bytes = input.read_all(if is_indexed { MAX_INDEXED } else { MAX_STATS_BYTES })?;
            self.part(StreamBlock::whole(&self.spelling.whole(bytes)), goal)?;
            return goal.flush();
        }
        let mut blocks = Blocks::new(self.longest);
        while let Some(block) = blocks.next(|room| self.spelling.read(&mut input, room))? {
            self.part(block, goal)?;
            // A pipeline sees each block's matches at once.
            goal.flush()?;
            // Offsets before the next block are forgotten.
            self.spelling.offset(block.offset + block.next.unwrap_or(0) as u64);
        }
        Ok(())
    }

    pub fn part(&mut self, block: StreamBlock<T::Symbol>, goal: &mut Goal) -> Result<()> {
        // Nothing can match, and preparing such patterns only to see if they are declined is costly.
        if self.shortest > block.symbols.len().max(STREAM_BLOCK_LEN) {
            return Ok(());
        }
        match goal {
            Goal::Count { in_blocks, in_overlaps } => {
                for (text, counts) in
                    [(Some(block.symbols), in_blocks), (block.overlap(), in_overlaps)]
                {
                    let Some(text) = text else { continue };
                    self.count(Texts::one(text), counts)?;
                }
            }
            Goal::Stats(stats) => self.add_stats(Texts::one(block.symbols), stats)?,
            Goal::List(listing) => {
                match self.is_in_order || !listing.needs_order() {
                    true => self.list_as_found(block, listing)?,
                    false => self.list_sorted(block, listing)?,
                }
                if block.next.is_none() {
                    listing.end_text();
                }
            }
        }
        Ok(())
    }

    /// Adds each pattern's number of matches to its count.
    pub fn count(&mut self, texts: Texts<T::Symbol>, counts: &mut [u64]) -> Result<()> {
        let searcher = self.searcher;
        self.look_up(texts, None, |lookup, watch, _| searcher.count(lookup, watch, counts))
    }

    pub fn add_stats(&mut self, texts: Texts<T::Symbol>, stats: &mut Stats) -> Result<()> {
        let Stats { matches, recorder, has_searched } = stats;
        let lengths = 1..=texts.longest() + self.errors * usize::from(self.has_edits());
        *has_searched =
            *has_searched || self.patterns.iter().any(|own| lengths.contains(&own.len()));
        if self.searcher.locates() {
            let _ = self.search(texts, Some(recorder), &mut |found, _| {
                *matches += found.len() as u64;
                Continue(())
            })?;
            return Ok(());
        }
        let (searcher, mut counts) = (self.searcher, vec![0; self.patterns.len()]);
        self.look_up(texts, Some(recorder), |lookup, watch, _| {
            searcher.count(lookup, watch, &mut counts)
        })?;
        *matches += counts.iter().sum::<u64>();
        Ok(())
    }

    fn is_indexed(&self) -> bool {
        self.searcher.kind().prepares == Prepares::Text
    }

    /// The most symbols to gather for one index, which leaves most of the memory to all else. `None` if the
    /// algorithm builds no index.
    pub fn index_capacity(&self) -> Option<usize> {
        self.is_indexed().then(|| (self.searcher.capacity() / 4).min(MAX_INDEXED))
    }

    /// An empty match between two texts would belong to either, and a very long pattern is left to `part`.
    pub fn takes_batches(&self) -> bool {
        (1..=STREAM_BLOCK_LEN).contains(&self.shortest)
    }

    pub fn has_edits(&self) -> bool {
        self.searcher.kind().errors == Some(Errors::Edits)
    }

    fn list_as_found(
        &mut self,
        block: StreamBlock<T::Symbol>,
        listing: &mut Listing,
    ) -> Result<()> {
        let (has_edits, mut written) = (self.has_edits(), io::Result::Ok(()));
        let _ = self.search(Texts::one(block.symbols), None, &mut |matches, spelling| {
            written = matches.iter().try_for_each(|&found| {
                let at = found.position;
                let own = if has_edits { block.own_end(at) } else { block.own_start(at) };
                own.map_or(Ok(()), |position| {
                    listing.take(position, spelling.offset(position), found)
                })
            });
            if written.is_ok() { Continue(()) } else { Break(()) }
        })?;
        Ok(written?)
    }

    /// Matches that come in any order are sorted, for as many positions at a time as memory allows.
    fn list_sorted(&mut self, block: StreamBlock<T::Symbol>, listing: &mut Listing) -> Result<()> {
        let (n, has_edits) = (block.symbols.len(), self.has_edits());
        let Range { start: mut first, end } =
            if has_edits { block.own_ends() } else { block.own_starts() };
        let mut step = end;
        while first < end {
            let stop = end.min(first + step);
            // The part of the block in which the matches with these positions lie.
            let part = match has_edits {
                true => first.saturating_sub(self.longest)..stop - 1,
                false => first..n.min(stop - 1 + self.longest),
            };
            let positions = first - part.start..stop - part.start;
            let Some(held) =
                self.sorted_matches(Texts::one(&block.symbols[part.clone()]), positions)?
            else {
                step = (stop - first).div_ceil(4);
                continue;
            };
            if held.len() < MAX_HELD / 4 {
                step *= 2;
            }
            for found in held {
                let position = block.offset + (part.start + found.position) as u64;
                listing.take(position, self.spelling.offset(position), found)?;
            }
            first = stop;
        }
        Ok(())
    }

    /// The matches with these positions. `None` if they are too many.
    pub fn sorted_matches(
        &mut self,
        texts: Texts<T::Symbol>,
        positions: Range<usize>,
    ) -> Result<Option<Vec<Match>>> {
        // An index would have to be built again for fewer positions, and its building has left room.
        let room = if self.is_indexed() { texts.symbols().len() / 4 } else { 0 };
        let (mut held, most) = (Vec::<Match>::new(), MAX_HELD + self.patterns.len() + room);
        let flow = self.search(texts, None, &mut |matches, _| {
            held.extend(matches.iter().filter(|found| positions.contains(&found.position)));
            if held.len() <= most { Continue(()) } else { Break(()) }
        })?;
        if flow.is_break() {
            return Ok(None);
        }
        held.sort_unstable_by_key(|found| (found.position, found.pattern));
        Ok(Some(held))
    }

    /// Passes all the matches in `text` to `receive`, until that breaks.
    fn search(
        &mut self,
        text: Texts<T::Symbol>,
        recorder: Option<&mut Recorder>,
        receive: &mut dyn FnMut(&[Match], &mut T) -> ControlFlow<()>,
    ) -> Result<ControlFlow<()>> {
        let searcher = self.searcher;
        self.look_up(text, recorder, |lookup, watch, spelling| {
            let search = |found: &mut MatchBuffer| searcher.search(lookup, watch, found);
            MatchBuffer::run(Delivery::InBulk, search, &mut |matches| receive(matches, spelling))
        })
    }

    /// Prepares what a search of `text` needs, and runs `search` on it.
    fn look_up<R>(
        &mut self,
        text: Texts<T::Symbol>,
        mut recorder: Option<&mut Recorder>,
        search: impl FnOnce(&Lookup<T::Symbol>, &mut Watch, &mut T) -> R,
    ) -> Result<R> {
        let Self { algorithm, searcher, patterns, errors, .. } = *self;
        let declined = |what: &str| format!("{algorithm} declines this {what}");
        let is_long_build = self.is_indexed() && text.symbols().len() > STREAM_BLOCK_LEN;
        let tables = match &mut self.tables {
            Some(tables) => tables,
            none => {
                let tables = match self.sets.is_empty() {
                    true => searcher.prepare(patterns, errors),
                    false => searcher.prepare_with(patterns, &self.sets, errors),
                };
                none.insert(tables.with_context(|| declined("pattern"))?)
            }
        };
        let progress =
            is_long_build.then(|| Progress::of_indexing(algorithm, text.symbols().len()));
        let index = &*match searcher.index(text, recorder.as_deref_mut()) {
            // A text that is too large is bad input, as it is for any other algorithm.
            Err(cause) if text.symbols().len() > searcher.capacity() => {
                bail!("{algorithm}: {cause}")
            }
            built => built.with_context(|| declined("text"))?,
        };
        drop(progress);
        let lookup = Lookup { patterns, errors, tables: &**tables, text, index, memory: &[] };
        Ok(search(&lookup, &mut Watch { recorder, begin: &mut |_| () }, &mut self.spelling))
    }
}

impl Goal<'_> {
    pub fn flush(&mut self) -> Result<()> {
        if let Self::List(listing) = self { Ok(listing.flush()?) } else { Ok(()) }
    }
}
