//! FASTA and FASTQ, gzipped or not.

use std::io::{self, BufRead, BufReader, Read};
use std::ops::ControlFlow;

use anyhow::{Context, Result, bail, ensure};
use flate2::bufread::MultiGzDecoder;
use needletail::FastxReader;
use needletail::errors::{ParseError, ParseErrorKind};
use needletail::parser::{FastaReader, FastqReader};

use super::{decoded, excerpt};

pub const GZIP: &[u8] = b"\x1F\x8B";

/// The format that a file with this start seems to have, if its raw bytes are not its content.
pub fn format_of(start: &[u8]) -> Option<&'static str> {
    let mut lines =
        start.strip_prefix("\u{FEFF}".as_bytes()).unwrap_or(start).split(|&byte| byte == b'\n');
    let is_sequence =
        |line: &[u8]| !line.trim_ascii().is_empty() && line.trim_ascii().iter().all(is_residue);
    match (lines.next()?.first()?, lines.next().is_some_and(is_sequence), lines.next()) {
        _ if start.starts_with(GZIP) => Some("gzip"),
        (b'>', true, _) => Some("FASTA"),
        (b'@', true, None | Some([b'+', ..])) => Some("FASTQ"),
        _ => None,
    }
}

/// A letter, a stop or a gap.
fn is_residue(byte: &u8) -> bool {
    byte.is_ascii_alphabetic() | matches!(byte, b'*' | b'-' | b'.')
}

/// Passes each record's name and its sequence in upper case to `visit`, until it breaks. The name
/// is the header's first word.
pub fn read(
    source: impl Read + Send,
    mut visit: impl FnMut(&[u8], &mut Vec<u8>) -> Result<ControlFlow<()>>,
) -> Result<()> {
    let (mut records, lines_skipped) = open(source)?;
    let mut sequence = Vec::new();
    while let Some(record) = records.next() {
        let record = record.map_err(|error| explain(error, lines_skipped))?;
        let line = record.start_line_number() + lines_skipped;
        let name =
            record.id().trim_ascii().split(u8::is_ascii_whitespace).next().unwrap_or_default();
        sequence.clear();
        for (index, part) in record.raw_seq().split(|&byte| byte == b'\n').enumerate() {
            let part = part.trim_ascii();
            // Unlike `all`, a fold does not stop early, and so runs in vectors.
            if part.iter().fold(true, |all, byte| all & is_residue(byte)) {
                sequence.extend(part.iter().map(u8::to_ascii_uppercase));
                continue;
            }
            let words = || part.split(u8::is_ascii_whitespace).flatten();
            let (line, shown) = (line + 1 + index as u64, excerpt(&String::from_utf8_lossy(part)));
            ensure!(
                words().all(is_residue),
                "line {line}: {shown} is neither a header nor letters"
            );
            sequence.extend(words().map(u8::to_ascii_uppercase));
        }
        if visit(name, &mut sequence)?.is_break() {
            break;
        }
    }
    Ok(())
}

/// The records, and the number of blank lines before them.
fn open<'s>(source: impl Read + Send + 's) -> Result<(Box<dyn FastxReader + 's>, u64)> {
    let mut source = BufReader::new(source);
    let unpacked: Box<dyn Read + Send> = match source.fill_buf()?.starts_with(&GZIP[..1]) {
        true => Box::new(Gunzip(MultiGzDecoder::new(source))),
        false => Box::new(source),
    };
    let (mut rest, mut start) = (decoded(unpacked), Vec::new());
    rest.by_ref().take(4096).read_to_end(&mut start)?;
    let has_cr_ends = start.contains(&b'\r') && !start.contains(&b'\n');
    ensure!(!has_cr_ends, "its lines end in CR alone; save it with LF");
    let (mut text, mut lines_skipped) = (BufReader::new(io::Cursor::new(start).chain(rest)), 0);
    loop {
        match *text.fill_buf()?.first().context("it holds no sequence")? {
            // The reader takes a last header with nothing after it for a broken record.
            b'>' => {
                return Ok((Box::new(FastaReader::new(text.chain(&b"\n\n"[..]))), lines_skipped));
            }
            b'@' => return Ok((Box::new(FastqReader::new(text)), lines_skipped)),
            b'\n' => lines_skipped += 1,
            b'\r' | b' ' | b'\t' => {}
            _ => bail!(
                "line {}: it is not FASTA or FASTQ, plain or gzipped, which start with > or @",
                lines_skipped + 1
            ),
        }
        text.consume(1);
    }
}

fn explain(error: ParseError, lines_skipped: u64) -> anyhow::Error {
    let cause = match error.kind {
        ParseErrorKind::Io => return anyhow::Error::msg(error.msg),
        ParseErrorKind::UnexpectedEnd => "the file ends within a record",
        _ => &error.msg,
    };
    let line = error.position.line + lines_skipped;
    anyhow::anyhow!(
        "line {line}: {cause}; a FASTQ record is four lines: @name, the sequence, +, the qualities"
    )
}

/// Its errors say that the compression is at fault.
struct Gunzip<R>(MultiGzDecoder<R>);

impl<R: BufRead> Read for Gunzip<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let named =
            |error| io::Error::other(format!("its gzip data is broken or cut off ({error})"));
        self.0.read(buffer).map_err(named)
    }
}
