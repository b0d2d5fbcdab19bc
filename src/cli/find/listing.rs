//! Printing a line for each match.

use std::io::{self, Write};

use crate::approximate::Minima;
use crate::lab::searcher::Match;

/// Each write is a dynamic call, so lines are gathered until they have this many bytes.
const BYTES_PER_WRITE: usize = 32 << 10;

/// What a line has after the offset.
pub enum Detail<'a> {
    Nothing,
    /// The pattern's number, from this list.
    Number(&'a [usize]),
    Distance,
    /// The distance, and only the best matches have a line. Each is kept as its offset and distance.
    BestDistance(Minima<(u64, usize)>),
}

pub struct Listing<'a> {
    /// `None` if the lines are only counted.
    out: Option<&'a mut dyn Write>,
    detail: Detail<'a>,
    /// The record's name and a tab.
    prefix: Vec<u8>,
    unwritten: Vec<u8>,
    pub lines: u64,
}

impl<'a> Listing<'a> {
    pub fn new(out: Option<&'a mut dyn Write>, detail: Detail<'a>) -> Self {
        Self { out, detail, prefix: Vec::new(), unwritten: Vec::new(), lines: 0 }
    }

    pub fn start_record(&mut self, name: &[u8]) {
        self.prefix.clear();
        self.prefix.extend(name.iter().chain(b"\t"));
    }

    /// `position` counts symbols, and `offset` bytes.
    pub fn take(&mut self, position: u64, offset: u64, found: Match) -> io::Result<()> {
        let distance = found.detail as usize;
        match &mut self.detail {
            Detail::Nothing => self.add_line(offset, None),
            &mut Detail::Number(all) => self.add_line(offset, Some(all[found.pattern as usize])),
            Detail::Distance => self.add_line(offset, Some(distance)),
            Detail::BestDistance(minima) => {
                if let Some((offset, distance)) =
                    minima.push(position, distance, (offset, distance))
                {
                    self.add_line(offset, Some(distance));
                }
            }
        }
        if self.unwritten.len() < BYTES_PER_WRITE { Ok(()) } else { self.write() }
    }

    /// Ends a record, or the whole input.
    pub fn end_text(&mut self) {
        if let Detail::BestDistance(minima) = &mut self.detail
            && let Some((offset, distance)) = minima.finish()
        {
            self.add_line(offset, Some(distance));
        }
    }

    pub fn flush(&mut self) -> io::Result<()> {
        self.write()?;
        self.out.as_mut().map_or(Ok(()), |out| out.flush())
    }

    fn add_line(&mut self, offset: u64, detail: Option<usize>) {
        self.lines += 1;
        if self.out.is_none() {
            return;
        }
        let (line, digits) = (&mut self.unwritten, &mut itoa::Buffer::new());
        line.extend(&self.prefix);
        line.extend(digits.format(offset).as_bytes());
        if let Some(detail) = detail {
            line.push(b'\t');
            line.extend(digits.format(detail).as_bytes());
        }
        line.push(b'\n');
    }

    fn write(&mut self) -> io::Result<()> {
        self.out.as_mut().map_or(Ok(()), |out| out.write_all(&self.unwritten))?;
        self.unwritten.clear();
        Ok(())
    }
}
