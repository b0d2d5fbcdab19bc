//! FASTA and FASTQ.

mod recognise;

use std::io::Read;
use std::ops::ControlFlow;

use anyhow::{Result, anyhow, bail, ensure};
use needletail::FastxReader;
use needletail::errors::{ParseError, ParseErrorKind};
use needletail::parser::{FastaReader, FastqReader};

use self::recognise::first_record;
pub use self::recognise::{ONLY_AMINO_ACIDS, are_nucleotides, are_records, peek_records};
use super::contents::{Source, peek};
use super::excerpt;

/// How much of the first record is looked at for its kind of line end.
const FIRST_LINE_BYTES: usize = 4096;
/// The most that may stand before the first record.
const MAX_PREFACE_BYTES: usize = 1 << 20;

pub struct Record<'r> {
    /// The header's first word.
    pub name: &'r [u8],
    /// The header's line, from 1.
    pub line: u64,
    /// In the case that the file has.
    pub letters: &'r mut Vec<u8>,
}

/// A letter, a stop or a gap.
pub fn is_residue(byte: &u8) -> bool {
    byte.is_ascii_alphabetic() | matches!(byte, b'*' | b'-' | b'.')
}

/// Passes each record of a file's contents to `visit`, until it breaks.
pub fn read(
    source: Source,
    mut visit: impl FnMut(Record) -> Result<ControlFlow<()>>,
) -> Result<()> {
    let Some((mut records, lines_skipped)) = open(source)? else { return Ok(()) };
    let mut letters = Vec::new();
    while let Some(record) = records.next() {
        let record = record.map_err(|error| explain(error, lines_skipped))?;
        let name =
            record.id().trim_ascii().split(u8::is_ascii_whitespace).next().unwrap_or_default();
        letters.clear();
        let line = record.start_line_number() + lines_skipped;
        for (line, part) in (line + 1..).zip(lines(record.raw_seq())) {
            let part = part.trim_ascii();
            // Unlike `all`, a fold does not stop early, and so runs in vectors.
            if part.iter().fold(true, |all, byte| all & is_residue(byte)) {
                letters.extend(part);
            } else if !recognise::is_comment(part) {
                let words = || part.split(u8::is_ascii_whitespace).flatten();
                ensure!(
                    words().all(is_residue),
                    "line {line}: {} is neither a header nor letters",
                    excerpt(&String::from_utf8_lossy(part))
                );
                letters.extend(words());
            }
        }
        if visit(Record { name, line, letters: &mut letters })?.is_break() {
            break;
        }
    }
    Ok(())
}

/// Splitting byte by byte would take a third of a search's time.
fn lines(text: &[u8]) -> impl Iterator<Item = &[u8]> {
    let ends = memchr::memchr_iter(b'\n', text).chain([text.len()]);
    ends.scan(0, |start, end| Some(&text[std::mem::replace(start, end + 1)..end]))
}

/// The records, if there are any, and the number of lines before them.
fn open<'s>(source: Source<'s>) -> Result<Option<(Box<dyn FastxReader + 's>, u64)>> {
    let is_enough = |start: &[u8]| {
        first_record(start).len() >= FIRST_LINE_BYTES || start.len() > MAX_PREFACE_BYTES
    };
    let (start, mut source) = peek(source, is_enough)?;
    let first = first_record(&start);
    let mut preface = vec![0; start.len() - first.len()];
    source.read_exact(&mut preface)?;
    let lines_skipped = memchr::memchr_iter(b'\n', &preface).count() as u64;
    ensure!(
        !first.contains(&b'\r') || first.contains(&b'\n'),
        "its lines end in CR alone; save it with LF"
    );
    let records: Box<dyn FastxReader> = match first.first() {
        // The parser takes a last header with nothing after it for a broken record.
        Some(b'>') => Box::new(FastaReader::new(source.chain(&b"\n\n"[..]))),
        Some(b'@') => Box::new(FastqReader::new(source)),
        None if start.len() <= MAX_PREFACE_BYTES => return Ok(None),
        _ => bail!("line {}: it is not FASTA or FASTQ, which start with > or @", lines_skipped + 1),
    };
    Ok(Some((records, lines_skipped)))
}

fn explain(error: ParseError, lines_skipped: u64) -> anyhow::Error {
    let is_blank = [r"'\n", r"'\r", r"'\t", "' "].iter().any(|end| error.msg.ends_with(end));
    let is_nameless = error.position.id.as_ref().is_none_or(|id| id.trim().is_empty());
    let cause = match error.kind {
        ParseErrorKind::Io => return anyhow::Error::msg(error.msg),
        ParseErrorKind::InvalidStart if is_blank => {
            "it is blank or indented, where a record should start; remove the blanks"
        }
        ParseErrorKind::UnexpectedEnd if is_nameless => {
            "blanks or a part of a header follow the last record; remove them"
        }
        ParseErrorKind::UnexpectedEnd => "the file ends within a record",
        ParseErrorKind::UnequalLengths => &format!("{}, spaces included", error.msg),
        _ => &error.msg,
    };
    let line = error.position.line + lines_skipped;
    anyhow!(
        "line {line}: {cause}; a FASTQ record is four lines: @name, the sequence, +, the qualities"
    )
}
