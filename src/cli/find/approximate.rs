//! Searching with errors, one block or record at a time.

use std::any::Any;
use std::io::{self, Write};
use std::ops::ControlFlow::{Break, Continue};

use anyhow::{Context, Result};

use crate::approximate::Clusters;
use crate::cli::io::Input;
use crate::lab::competitor::{Competitor, Entry, Job};
use crate::lab::formats::sequences;
use crate::lab::task::approximate::{WordsWithErrors, task};
use crate::matcher::blocks::Blocks;

pub struct Search<'a> {
    competitor: &'a dyn Competitor,
    /// Its text is the current part.
    near: WordsWithErrors<u8>,
    prepared: Box<dyn Any>,
    report: Report<'a>,
}

/// What becomes of the matches.
struct Report<'a> {
    /// Where to list them, unless they are only counted.
    out: Option<&'a mut dyn Write>,
    /// `None` if all are wanted, and not only the best of each cluster.
    clusters: Option<Clusters>,
    /// The record's name and a tab, and then room for the rest of a line.
    line: Vec<u8>,
    count: u64,
}

impl<'a> Search<'a> {
    pub fn new(
        entry: &'a Entry,
        near: WordsWithErrors<u8>,
        best: bool,
        out: Option<&'a mut dyn Write>,
    ) -> Result<Self> {
        let competitor = entry.on(task(near.errors))?;
        let prepared = competitor
            .prepare(&near)
            .with_context(|| format!("{} declines this pattern", entry.name))?;
        let report =
            Report { out, clusters: best.then(Clusters::default), line: Vec::new(), count: 0 };
        Ok(Self { competitor, near, prepared, report })
    }

    /// Returns the number of matches.
    pub fn bytes(mut self, mut input: Input) -> Result<u64> {
        let WordsWithErrors { errors, k, ref words } = self.near;
        let (shortest, longest) = errors.lengths(words.patterns[0].len(), k);
        let (mut blocks, mut first_new) = (Blocks::new(&mut input, longest), 0);
        while let Some(offset) = blocks.advance(&mut self.near.words.text)? {
            self.part(offset, first_new)?;
            // With edits, a match that ends in the overlap of two blocks is found in both, and is
            // reported from the first. With mismatches, each match lies whole in only one block.
            if shortest < longest {
                first_new = offset + self.near.words.text.len() as u64 + 1;
            }
            self.report.out.iter_mut().try_for_each(|out| out.flush())?;
        }
        self.report.finish()?;
        Ok(self.report.count)
    }

    pub fn records(mut self, mut input: Input) -> Result<u64> {
        input.parse(|source| {
            sequences::read(source, |name, record| {
                std::mem::swap(&mut self.near.words.text, record);
                self.report.line = [name, b"\t"].concat();
                self.part(0, 0)?;
                Ok(Continue(self.report.finish()?))
            })
        })?;
        Ok(self.report.count)
    }

    /// Takes the matches of the part at `offset`, from the position `first_new` on.
    fn part(&mut self, offset: u64, first_new: u64) -> Result<()> {
        let mut written = Ok(());
        self.competitor.search(
            &self.near,
            &*self.prepared,
            Job::Positions,
            &mut || (),
            &mut |finding| {
                let found =
                    finding.as_match().map(|at| (offset + at.position as u64, at.detail as usize));
                if let Some(found) = found.filter(|&(position, _)| position >= first_new) {
                    written = self.report.push(found);
                }
                if written.is_ok() { Continue(()) } else { Break(()) }
            },
        )?;
        Ok(written?)
    }
}

impl Report<'_> {
    fn push(&mut self, found: (u64, usize)) -> io::Result<()> {
        let kept = self.clusters.as_mut().map_or(Some(found), |clusters| clusters.push(found));
        kept.map_or(Ok(()), |found| self.write(found))
    }

    fn finish(&mut self) -> io::Result<()> {
        self.clusters.as_mut().and_then(Clusters::finish).map_or(Ok(()), |found| self.write(found))
    }

    fn write(&mut self, (position, distance): (u64, usize)) -> io::Result<()> {
        self.count += 1;
        let Some(out) = &mut self.out else { return Ok(()) };
        let prefix = self.line.len();
        for (number, after) in [(position, b'\t'), (distance as u64, b'\n')] {
            self.line.extend(itoa::Buffer::new().format(number).as_bytes());
            self.line.push(after);
        }
        out.write_all(&self.line)?;
        self.line.truncate(prefix);
        Ok(())
    }
}
