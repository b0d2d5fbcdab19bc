//! Searching any [`Read`] in constant memory, in blocks that overlap.
//!
//! A match in an overlap is found in both of its blocks, and [`StreamBlock`] says which of them reports
//! it. Offsets have 64 bits, as a stream may outgrow `usize`.

use std::io::{self, ErrorKind, Read};
use std::ops::{ControlFlow, Range};

use crate::symbol::Symbol;

/// In symbols. A block of bytes is then still in the cache when it is searched.
pub const STREAM_BLOCK_LEN: usize = 256 << 10;

#[derive(Clone, Copy)]
pub struct StreamBlock<'a, S> {
    pub symbols: &'a [S],
    /// Where it starts in the stream.
    pub offset: u64,
    /// How many of its first symbols were in the previous block.
    old: usize,
    /// Where in it the next block starts, unless it is the last.
    pub next: Option<usize>,
}

impl<'a, S> StreamBlock<'a, S> {
    /// A text that is searched in one piece.
    #[cfg(feature = "lab")]
    pub fn whole(symbols: &'a [S]) -> Self {
        Self { symbols, offset: 0, old: 0, next: None }
    }

    /// The starts of the matches that it reports. The next block has the others.
    pub fn own_starts(&self) -> Range<usize> {
        0..self.next.unwrap_or(self.symbols.len() + 1)
    }

    /// The ends of the matches that it reports. The previous block had the others, whose starts may be cut
    /// off here, which would give a wrong distance.
    pub fn own_ends(&self) -> Range<usize> {
        self.old + 1..self.symbols.len() + 1
    }

    /// The offset in the stream of a match's start, unless the next block reports that match.
    pub fn own_start(&self, start: usize) -> Option<u64> {
        self.own_starts().contains(&start).then_some(self.offset + start as u64)
    }

    /// The offset in the stream of a match's end, unless the previous block has reported that match.
    pub fn own_end(&self, end: usize) -> Option<u64> {
        self.own_ends().contains(&end).then_some(self.offset + end as u64)
    }

    /// The symbols that the next block starts with. A count must leave out the matches within them.
    pub fn overlap(&self) -> Option<&'a [S]> {
        self.next.map(|next| &self.symbols[next..])
    }
}

/// Cuts a stream into blocks, so that every match of up to `longest` symbols lies whole in the block
/// that reports it.
pub struct Blocks<S> {
    buffer: Vec<S>,
    longest: usize,
    /// How many symbols to ask for at once.
    request: usize,
    /// The last block's `offset`, its length and its `next`.
    last: (u64, usize, Option<usize>),
}

impl<S: Symbol> Blocks<S> {
    pub fn new(longest: usize) -> Self {
        Self { buffer: Vec::new(), longest, request: STREAM_BLOCK_LEN, last: (0, 0, Some(0)) }
    }

    /// `read` is like [`Read::read`], and always gets room for at least 4,096 symbols.
    pub fn next(
        &mut self,
        mut read: impl FnMut(&mut [S]) -> io::Result<usize>,
    ) -> io::Result<Option<StreamBlock<'_, S>>> {
        let (last_offset, last_len, Some(start)) = self.last else { return Ok(None) };
        self.buffer.copy_within(start..last_len, 0);
        let (offset, old) = (last_offset + start as u64, last_len - start);
        // Each block gets at least `longest` new symbols, so that searching the overlaps again takes
        // linear time in all, even if every read is short.
        let (mut len, mut has_ended) = (old, false);
        while !has_ended && len < old + self.longest.max(1) {
            self.buffer.resize(len + self.request, S::zeroed());
            match read(&mut self.buffer[len..]) {
                Ok(0) => has_ended = true,
                Ok(read) => {
                    len += read;
                    // The room is zeroed first, so a reader that gives little is asked for little.
                    self.request = (2 * read).clamp(4096, STREAM_BLOCK_LEN);
                }
                Err(error) if error.kind() == ErrorKind::Interrupted => {}
                Err(error) => return Err(error),
            }
        }
        let next = (!has_ended).then(|| len - self.longest.saturating_sub(1));
        self.last = (offset, len, next);
        Ok(Some(StreamBlock { symbols: &self.buffer[..len], offset, old, next }))
    }
}

/// Passes each block of a reader to `search`, until that breaks.
pub fn for_each_block(
    mut reader: impl Read,
    longest: usize,
    mut search: impl FnMut(StreamBlock<u8>) -> ControlFlow<()>,
) -> io::Result<()> {
    let mut blocks = Blocks::new(longest);
    while let Some(block) = blocks.next(|room| reader.read(room))? {
        if search(block).is_break() {
            break;
        }
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_window_is_reported_once_wherever_the_stream_is_split() {
        let text = b"abaababaabaababaababaabaababaabaab";
        for (longest, split) in (1..=36).flat_map(|m| (0..=text.len()).map(move |at| (m, at))) {
            for m in [1, longest] {
                let (mut by_start, mut by_end) = (Vec::new(), Vec::new());
                let stream = text[..split].chain(&text[split..]);
                for_each_block(stream, longest, |block| {
                    for (at, window) in block.symbols.windows(m).enumerate() {
                        by_start.extend(block.own_start(at).map(|at| (at, window.to_vec())));
                        by_end.extend(block.own_end(at + m).map(|at| (at, window.to_vec())));
                    }
                    ControlFlow::Continue(())
                })
                .unwrap();
                let windows = || text.windows(m).map(<[u8]>::to_vec);
                assert!(by_start.into_iter().eq((0..).zip(windows())));
                assert!(by_end.into_iter().eq((m as u64..).zip(windows())));
            }
        }
    }
}
