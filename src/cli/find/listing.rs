//! Printing a line for each match.

use std::io::{self, Write};

use super::best::Best;
use crate::lab::searcher::Match;

/// Each write is a dynamic call, so lines are gathered until they have this many bytes.
const BYTES_PER_WRITE: usize = 32 << 10;

/// What a line has after the offset.
pub struct Columns<'a> {
    /// The pattern's number, from this list.
    pub numbers: Option<&'a [usize]>,
    pub has_distance: bool,
    /// If so, each pattern that is searched for is followed by its reverse complement.
    pub has_strand: bool,
}

/// Lines are printed in this order.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Line {
    offset: u64,
    /// Among those that are searched for.
    pub pattern: usize,
    pub distance: usize,
}

pub struct Listing<'a> {
    /// `None` if the lines are only counted.
    out: Option<&'a mut dyn Write>,
    /// `None` if every match has a line.
    best: Option<Best>,
    page: Page<'a>,
}

struct Page<'a> {
    /// `None` if the lines are only counted.
    columns: Option<Columns<'a>>,
    /// The record's name and a tab.
    prefix: Vec<u8>,
    unwritten: Vec<u8>,
    /// Each pattern's number of lines.
    counts: Vec<u64>,
}

impl<'a> Listing<'a> {
    pub fn new(
        out: Option<(&'a mut dyn Write, Columns<'a>)>,
        patterns: usize,
        only_best: bool,
    ) -> Self {
        let ((out, columns), counts) = (out.unzip(), vec![0; patterns]);
        let page = Page { columns, prefix: Vec::new(), unwritten: Vec::new(), counts };
        Self { best: only_best.then(|| Best::new(patterns, out.is_some())), out, page }
    }

    /// If not, it takes matches in any order.
    pub fn needs_order(&self) -> bool {
        self.out.is_some() || self.best.is_some()
    }

    pub fn start_record(&mut self, name: &[u8]) {
        self.page.prefix.clear();
        self.page.prefix.extend(name.iter().chain(b"\t"));
    }

    /// `position` counts symbols, and `offset` bytes.
    pub fn take(&mut self, position: u64, offset: u64, found: Match) -> io::Result<()> {
        let line =
            Line { offset, pattern: found.pattern as usize, distance: found.detail as usize };
        match &mut self.best {
            Some(best) => best.push(position, line, &mut |due| self.page.add(due)),
            None => self.page.add(line),
        }
        if self.page.unwritten.len() < BYTES_PER_WRITE { Ok(()) } else { self.write() }
    }

    /// Ends a record, or the whole input.
    pub fn end_text(&mut self) {
        if let Some(best) = &mut self.best {
            best.finish(&mut |due| self.page.add(due));
        }
    }

    pub fn flush(&mut self) -> io::Result<()> {
        self.write()?;
        self.out.as_mut().map_or(Ok(()), |out| out.flush())
    }

    pub fn counts(self) -> Vec<u64> {
        self.page.counts
    }

    fn write(&mut self) -> io::Result<()> {
        self.out.as_mut().map_or(Ok(()), |out| out.write_all(&self.page.unwritten))?;
        self.page.unwritten.clear();
        Ok(())
    }
}

impl Page<'_> {
    #[inline]
    fn add(&mut self, Line { offset, pattern, distance }: Line) {
        self.counts[pattern] += 1;
        let Some(Columns { numbers, has_distance, has_strand }) = self.columns else { return };
        let (line, digits) = (&mut self.unwritten, &mut itoa::Buffer::new());
        line.extend(&self.prefix);
        line.extend(digits.format(offset).as_bytes());
        let number = numbers.map(|all| all[if has_strand { pattern / 2 } else { pattern }]);
        for value in [number, has_distance.then_some(distance)].into_iter().flatten() {
            line.push(b'\t');
            line.extend(digits.format(value).as_bytes());
        }
        if has_strand {
            line.extend([b'\t', b"+-"[pattern % 2]]);
        }
        line.push(b'\n');
    }
}
