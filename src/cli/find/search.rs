//! Searching an input one part at a time: a block of its bytes, or a record.

use std::any::Any;
use std::io::Write;
use std::ops::ControlFlow::Continue;

use anyhow::{Context, Result};

use crate::cli::io::Input;
use crate::lab::competitor::{Entry, Finding, Job};
use crate::lab::formats::sequences;
use crate::lab::results::Prepares;
use crate::lab::task::find::{BYTES, Words};
use crate::matcher::blocks::{BLOCK, Blocks};
use crate::structures::MAX_INDEXED;

/// Whether every pattern is longer than both the text and a block. Then nothing matches, and preparing
/// the patterns only to see if they are declined would be costly.
pub fn outgrows_text(words: &Words<u8>) -> bool {
    words.patterns.iter().all(|pattern| pattern.len() > words.text.len().max(BLOCK))
}

pub struct Search<'a> {
    entry: &'a Entry,
    /// Its text is the current part.
    words: Words<u8>,
    prepared: Option<Box<dyn Any>>,
    counts: Vec<u64>,
    /// Where to list the matches, unless they are only counted.
    out: Option<&'a mut dyn Write>,
    /// The number to print for each pattern, if any.
    numbers: Option<&'a [usize]>,
}

impl<'a> Search<'a> {
    pub fn new(
        entry: &'a Entry,
        words: Words<u8>,
        out: Option<&'a mut dyn Write>,
        numbers: Option<&'a [usize]>,
    ) -> Self {
        Self { entry, counts: vec![0; words.patterns.len()], words, prepared: None, out, numbers }
    }

    /// Returns each pattern's count, unless the matches are listed.
    pub fn bytes(mut self, mut input: Input) -> Result<Vec<u64>> {
        if self.entry.prepares == Prepares::Text {
            self.words.text = input.read_all(MAX_INDEXED)?;
            return self.part(b"", 0, None).map(|()| self.counts);
        }
        let lengths = self.words.patterns.iter().map(Vec::len);
        let (shortest, longest) = (lengths.clone().min().unwrap_or(0), lengths.max().unwrap_or(0));
        let mut blocks = Blocks::new(&mut input, longest);
        while let Some(offset) = blocks.advance(&mut self.words.text)? {
            let next = blocks.next_start(&self.words.text).filter(|_| shortest < longest.max(1));
            self.part(b"", offset, next)?;
            self.out.iter_mut().try_for_each(|out| out.flush())?;
        }
        Ok(self.counts)
    }

    pub fn records(mut self, mut input: Input) -> Result<Vec<u64>> {
        let mut prefix = Vec::new();
        input.parse(|source| {
            sequences::read(source, |name, record| {
                std::mem::swap(&mut self.words.text, record);
                prefix.clear();
                prefix.extend(name.iter().chain(b"\t"));
                self.part(&prefix, 0, None).map(Continue)
            })
        })?;
        Ok(self.counts)
    }

    /// Takes the matches in the current part, or only those that start `before` a place in it.
    fn part(&mut self, prefix: &[u8], offset: u64, before: Option<usize>) -> Result<()> {
        if outgrows_text(&self.words) {
            return Ok(());
        }
        let (entry, competitor) = (self.entry, self.entry.on(&BYTES)?);
        let prepared = match self.prepared.take().filter(|_| entry.prepares != Prepares::Text) {
            Some(prepared) => prepared,
            None => competitor
                .prepare(&self.words)
                .with_context(|| format!("{} declines this pattern", entry.name))?,
        };
        let job = if self.out.is_none() { Job::Count } else { Job::Positions };
        let (mut matches, mut counted) = (Vec::new(), 0);
        competitor.search(&self.words, &*prepared, job, &mut || (), &mut |finding| {
            match finding {
                Finding::Count(count) => {
                    self.counts[counted] += count as u64;
                    counted += 1;
                }
                Finding::Match(at) if before.is_none_or(|end| at.position < end) => {
                    matches.push((at.position, at.pattern))
                }
                Finding::Match(_) => {}
            }
            Continue(())
        })?;
        if let (Job::Count, Some(before)) = (job, before) {
            // The next block counts the matches from `before` on again, so those are
            // counted and subtracted.
            let rest = self.words.text.split_off(before);
            let start = std::mem::replace(&mut self.words.text, rest);
            let mut counts = self.counts.iter_mut();
            competitor.search(&self.words, &*prepared, job, &mut || (), &mut |finding| {
                if let (Finding::Count(count), Some(total)) = (finding, counts.next()) {
                    *total -= count as u64;
                }
                Continue(())
            })?;
            let mut rest = std::mem::replace(&mut self.words.text, start);
            self.words.text.append(&mut rest);
        }
        self.prepared = Some(prepared);

        let Some(out) = &mut self.out else { return Ok(()) };
        matches.sort_unstable();
        // Each write is a dynamic call, so many lines go into one.
        for some in matches.chunks(4096) {
            let (mut lines, mut digits) = (Vec::new(), itoa::Buffer::new());
            for &(start, pattern) in some {
                lines.extend(prefix);
                lines.extend(digits.format(offset + start as u64).as_bytes());
                if let Some(numbers) = self.numbers {
                    lines.push(b'\t');
                    lines.extend(digits.format(numbers[pattern as usize]).as_bytes());
                }
                lines.push(b'\n');
            }
            out.write_all(&lines)?;
        }
        Ok(())
    }
}
