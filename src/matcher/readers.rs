//! Searching any [`Read`] in constant memory. Offsets have 64 bits, as a stream may outgrow `usize`.

use std::io::{self, Read};
use std::ops::ControlFlow::{self, Continue};

use super::blocks::Blocks;
use super::{Finder, Matcher, SetFinder, SetMatcher};
use crate::probe::Off;

/// Passes each block to `search`, with its offset and the start of the next, until that breaks.
pub fn for_each_block(
    reader: impl Read,
    longest: usize,
    mut search: impl FnMut(&[u8], u64, Option<usize>) -> ControlFlow<()>,
) -> io::Result<()> {
    let (mut blocks, mut block) = (Blocks::new(reader, longest), Vec::new());
    while let Some(offset) = blocks.advance(&mut block)?
        && search(&block, offset, blocks.next_start(&block)).is_continue()
    {}
    Ok(())
}

impl<M: Matcher<u8>> Finder<u8, M> {
    /// Passes the start of every occurrence in a stream to `found`, in ascending order, until it
    /// breaks. It holds 256 KiB of the stream, and twice the pattern's length.
    ///
    /// ```
    /// use needlework::{Finder, algorithms::Auto};
    /// use std::ops::ControlFlow::Continue;
    ///
    /// let (finder, mut starts) = (Finder::new(Auto::default(), b"ana")?, Vec::new());
    /// finder.search_reader("banana".as_bytes(), |start| Continue(starts.push(start)))?;
    /// assert_eq!(starts, [1, 3]);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn search_reader(
        &self,
        reader: impl Read,
        mut found: impl FnMut(u64) -> ControlFlow<()>,
    ) -> io::Result<()> {
        for_each_block(reader, self.pattern().len(), |block, offset, next| {
            self.search(block, &mut Off, &mut |start| match next {
                Some(next) if start >= next => Continue(()),
                _ => found(offset + start as u64),
            })
        })
    }

    /// The number of occurrences in a stream.
    pub fn count_reader(&self, reader: impl Read) -> io::Result<u64> {
        let mut count = 0;
        for_each_block(reader, self.pattern().len(), |block, _, next| {
            count += (self.count(block) - next.map_or(0, |next| self.count(&block[next..]))) as u64;
            Continue(())
        })?;
        Ok(count)
    }
}

impl<A: SetMatcher<u8>> SetFinder<u8, A> {
    /// Passes the pattern's number and the start of every occurrence in a stream to `found`, in any
    /// order, until it breaks.
    pub fn search_reader(
        &self,
        reader: impl Read,
        mut found: impl FnMut(usize, u64) -> ControlFlow<()>,
    ) -> io::Result<()> {
        for_each_block(reader, self.longest(), |block, offset, next| {
            self.search(block, &mut Off, &mut |hit| match next {
                Some(next) if hit.start >= next => Continue(()),
                _ => found(hit.pattern, offset + hit.start as u64),
            })
        })
    }

    /// The number of occurrences of each pattern in a stream.
    pub fn count_each_reader(&self, reader: impl Read) -> io::Result<Vec<u64>> {
        let mut counts = vec![0; self.patterns().len()];
        for_each_block(reader, self.longest(), |block, _, next| {
            self.tally(block, |pattern, count| counts[pattern] += count as u64);
            if let Some(next) = next {
                self.tally(&block[next..], |pattern, count| counts[pattern] -= count as u64);
            }
            Continue(())
        })?;
        Ok(counts)
    }

    fn longest(&self) -> usize {
        self.patterns().iter().map(Vec::len).max().unwrap_or(0)
    }
}
