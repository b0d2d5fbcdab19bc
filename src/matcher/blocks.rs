//! Cutting a stream into blocks, to search it in constant memory.

use std::io::{self, ErrorKind, Read};

/// Small enough to be still in the cache when it is searched.
pub const BLOCK: usize = 256 << 10;

/// A stream in overlapping blocks, such that every window of `pattern_len` bytes lies whole in
/// exactly one.
pub struct Blocks<R> {
    source: R,
    pattern_len: usize,
    /// Where the current block starts in the stream.
    offset: u64,
    has_ended: bool,
    /// The bytes to ask for next. They are zeroed first, so a source that gives little is asked for little.
    request: usize,
}

impl<R: Read> Blocks<R> {
    pub fn new(source: R, pattern_len: usize) -> Self {
        Self { source, pattern_len, offset: 0, has_ended: false, request: BLOCK }
    }

    /// Where in the latest block the next one starts, unless it was the last. A match of a shorter
    /// or an empty pattern that starts there or later is found again, and belongs to the next block.
    pub fn next_start(&self, block: &[u8]) -> Option<usize> {
        (!self.has_ended).then(|| block.len().saturating_sub(self.pattern_len.saturating_sub(1)))
    }

    /// Turns `block`, which starts out empty, into the next one. Returns its offset in the stream.
    pub fn advance(&mut self, block: &mut Vec<u8>) -> io::Result<Option<u64>> {
        if self.has_ended {
            return Ok(None);
        }
        let kept = self.pattern_len.saturating_sub(1).min(block.len());
        let dropped = block.len() - kept;
        block.copy_within(dropped.., 0);
        self.offset += dropped as u64;
        let mut filled = kept;
        // Each block gets at least a pattern's length of new bytes, so that searching the overlaps again
        // takes linear time in all, even if every read is short.
        while !self.has_ended && filled < kept + self.pattern_len.max(1) {
            block.resize(filled + self.request, 0);
            match self.source.read(&mut block[filled..]) {
                Ok(0) => self.has_ended = true,
                Ok(read) => {
                    filled += read;
                    self.request = (2 * read).clamp(4096, BLOCK);
                }
                Err(error) if error.kind() == ErrorKind::Interrupted => {}
                Err(error) => return Err(error),
            }
        }
        block.truncate(filled);
        Ok(Some(self.offset))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_window_is_in_one_block_wherever_the_stream_is_split() {
        let text = b"abaababaabaababaababaabaababaabaab";
        for (m, split) in (1..=36).flat_map(|m| (0..=text.len()).map(move |split| (m, split))) {
            let mut blocks = Blocks::new(text[..split].chain(&text[split..]), m);
            let (mut block, mut windows) = (Vec::new(), Vec::new());
            while let Some(offset) = blocks.advance(&mut block).unwrap() {
                windows.extend((offset..).zip(block.windows(m).map(<[u8]>::to_vec)));
            }
            assert!(windows.into_iter().eq((0..).zip(text.windows(m).map(<[u8]>::to_vec))));
        }
    }
}
