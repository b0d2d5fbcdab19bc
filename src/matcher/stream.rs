//! Searching any [`Read`] in constant memory, in blocks that overlap.
//!
//! A match in an overlap is found in both of its blocks, and [`StreamBlock`] says which of them reports
//! it. Offsets have 64 bits, as a stream may outgrow `usize`.

use std::io::{self, ErrorKind, Read};
use std::ops::ControlFlow;

/// Small enough to be still in the cache when it is searched.
pub const STREAM_BLOCK_BYTES: usize = 256 << 10;

#[derive(Clone, Copy)]
pub struct StreamBlock<'a> {
    pub bytes: &'a [u8],
    /// Where it starts in the stream.
    offset: u64,
    /// How many of its first bytes were in the previous block.
    old: usize,
    /// Where in it the next block starts, unless it is the last.
    next: Option<usize>,
}

impl<'a> StreamBlock<'a> {
    /// A text that is searched in one piece.
    #[cfg(feature = "lab")]
    pub fn whole(bytes: &'a [u8]) -> Self {
        Self { bytes, offset: 0, old: 0, next: None }
    }

    /// The offset in the stream of a match's start, unless the next block reports that match.
    pub fn own_start(self, start: usize) -> Option<u64> {
        self.next.is_none_or(|next| start < next).then_some(self.offset + start as u64)
    }

    /// The offset in the stream of a match's end, unless the previous block has reported that match.
    /// In this block its start may be cut off, which would give a wrong distance.
    pub fn own_end(self, end: usize) -> Option<u64> {
        (end > self.old).then_some(self.offset + end as u64)
    }

    /// The bytes that the next block starts with. A count must leave out the matches within them.
    pub fn overlap(self) -> Option<&'a [u8]> {
        self.next.map(|next| &self.bytes[next..])
    }
}

/// Passes each block to `search` until that breaks, and returns what it broke with. Every match of up to
/// `longest` bytes lies whole in the block that reports it.
pub fn for_each_block<B>(
    mut reader: impl Read,
    longest: usize,
    mut search: impl FnMut(StreamBlock) -> ControlFlow<B>,
) -> io::Result<Option<B>> {
    let (mut bytes, mut offset, mut request) = (Vec::new(), 0, STREAM_BLOCK_BYTES);
    let (mut old, mut has_ended) = (0, false);
    loop {
        // Each block gets at least `longest` new bytes, so that searching the overlaps again takes
        // linear time in all, even if every read is short.
        let mut len = old;
        while !has_ended && len < old + longest.max(1) {
            bytes.resize(len + request, 0);
            match reader.read(&mut bytes[len..]) {
                Ok(0) => has_ended = true,
                Ok(read) => {
                    len += read;
                    // The bytes are zeroed first, so a reader that gives little is asked for little.
                    request = (2 * read).clamp(4096, STREAM_BLOCK_BYTES);
                }
                Err(error) if error.kind() == ErrorKind::Interrupted => {}
                Err(error) => return Err(error),
            }
        }
        let next = (!has_ended).then(|| len - longest.saturating_sub(1));
        let flow = search(StreamBlock { bytes: &bytes[..len], offset, old, next });
        let Some(next) = next.filter(|_| flow.is_continue()) else { return Ok(flow.break_value()) };
        bytes.copy_within(next..len, 0);
        (old, offset) = (len - next, offset + next as u64);
    }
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
                for_each_block::<()>(stream, longest, |block| {
                    for (at, window) in block.bytes.windows(m).enumerate() {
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
