//! A stream of whitespace-separated integers, read in constant memory.

use std::io::Read;
use std::num::IntErrorKind::{NegOverflow, PosOverflow};

use anyhow::{Result, bail};
use fearless_simd::{Level, Simd, dispatch};

use super::excerpt;
use super::plain_line::{self, BEHIND};

const BLOCK: usize = 64 << 10;
/// No integer is this long.
const LOOKAHEAD: usize = 64;

pub struct Integers<'s> {
    source: &'s mut dyn Read,
    buffer: Box<[u8]>,
    /// The unread bytes are `buffer[at..end]`.
    at: usize,
    end: usize,
    exhausted: bool,
    next_line: usize,
    /// The line of the last integer that was read.
    pub line: usize,
}

impl<'s> Integers<'s> {
    pub fn new(source: &'s mut dyn Read) -> Self {
        let buffer = vec![0; BLOCK].into();
        Self { source, buffer, at: 0, end: 0, exhausted: false, next_line: 1, line: 1 }
    }

    /// `None` at the end of the input.
    pub fn next(&mut self) -> Result<Option<i64>> {
        self.skip_blanks()?;
        let rest = &self.buffer[self.at..self.end.min(self.at + LOOKAHEAD)];
        let len = rest.iter().position(u8::is_ascii_whitespace).unwrap_or(rest.len());
        if len == 0 {
            return Ok(None);
        }
        (self.at, self.line) = (self.at + len, self.next_line);
        let fault = match str::from_utf8(&rest[..len]).unwrap_or("").parse() {
            Ok(value) if len < LOOKAHEAD => return Ok(Some(value)),
            Err(error) if !matches!(error.kind(), PosOverflow | NegOverflow) => "is not an integer",
            _ => "overflows: it is too large for 64 bits",
        };
        bail!("line {}: {} {fault}", self.line, excerpt(&String::from_utf8_lossy(&rest[..len])))
    }

    /// Visits up to `count` pairs, each with its line. Returns how many there were.
    pub fn for_each_pair(
        &mut self,
        count: usize,
        mut visit: impl FnMut((i64, i64), usize) -> Result<()>,
    ) -> Result<usize> {
        let mut done = 0;
        while done < count {
            self.skip_blanks()?;
            // The last pair is left to `next`, which keeps its line.
            let most = count - done - 1;
            done += dispatch!(Level::new(), simd => self.plain_lines(simd, most, &mut visit))?;
            let (Some(x), Some(y)) = (self.next()?, self.next()?) else { break };
            visit((x, y), self.line)?;
            done += 1;
        }
        Ok(done)
    }

    /// Visits up to `most` lines, for as long as they are plain. Returns how many there were.
    #[inline(always)]
    fn plain_lines(
        &mut self,
        simd: impl Simd,
        most: usize,
        visit: &mut impl FnMut((i64, i64), usize) -> Result<()>,
    ) -> Result<usize> {
        let Some(from) = self.at.checked_sub(BEHIND) else { return Ok(0) };
        let (mut rest, mut done) = (&self.buffer[from..self.end], 0);
        while done < most
            && let Some(bytes) = rest.first_chunk()
            && let Some((pair, len)) = plain_line::parse(simd, bytes)
        {
            visit(pair, self.next_line + done)?;
            (rest, done) = (&rest[len..], done + 1);
        }
        if done > 0 {
            self.at = self.end - rest.len() + BEHIND;
            self.next_line += done;
            self.line = self.next_line - 1;
        }
        Ok(done)
    }

    /// Afterwards the buffer holds all of the next integer.
    fn skip_blanks(&mut self) -> Result<()> {
        loop {
            while self.end - self.at < LOOKAHEAD && !self.exhausted {
                self.buffer.copy_within(self.at..self.end, 0);
                (self.at, self.end) = (0, self.end - self.at);
                let read = self.source.read(&mut self.buffer[self.end..])?;
                (self.end, self.exhausted) = (self.end + read, read == 0);
            }
            match self.buffer[self.at..self.end] {
                [b'\r', b'\n', ..] | [b' ' | b'\t' | 0x0C, ..] => {}
                [b'\r' | b'\n', ..] => self.next_line += 1,
                // UTF-8's byte order mark.
                [0xEF, 0xBB, 0xBF, ..] => self.at += 2,
                _ => return Ok(()),
            }
            self.at += 1;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn pairs_of_every_length_keep_their_values_and_lines() {
        let value =
            |i: i64, cut: i64| i.wrapping_mul(0x5851_F42D_4C95_7F2D) / 10i64.pow(cut as u32);
        let expected: Vec<_> = (1..20_000)
            .map(|i| ((value(i, i % 19), value(3 * i, i / 19 % 19)), i as usize))
            .collect();
        for (gap, end) in [(" ", "\n"), ("\t", "\r\n"), (" ", " \n"), ("  ", "\r")] {
            let text: String =
                expected.iter().map(|((x, y), _)| format!("{x}{gap}{y}{end}")).collect();
            let mut pairs = Vec::new();
            let read = Integers::new(&mut text.as_bytes()).for_each_pair(usize::MAX, |at, line| {
                pairs.push((at, line));
                Ok(())
            });
            assert_eq!((read.unwrap(), &pairs), (expected.len(), &expected));
        }
    }
}
