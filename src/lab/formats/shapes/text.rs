//! From a file's bytes to the text that the readers see.

use std::io::{BufRead, BufReader, Read};

use anyhow::{Result, bail, ensure};

use super::Drawing;
use crate::lab::formats::{decoded, refuse_binary};

/// The largest shape file.
pub const MAX_BYTES: usize = 1 << 30;
/// A file's format and layout are learnt from this many bytes.
const SAMPLE_BYTES: usize = 1 << 16;

pub fn refuse_size(bytes: u64) -> Result<()> {
    ensure!(bytes <= MAX_BYTES as u64, "it is over the limit of {MAX_BYTES} bytes");
    Ok(())
}

/// Lines end in `\n`. Those that no reader should see are emptied, so that the others keep their
/// numbers: the first `skip`, code fences, and comments after `//`.
pub fn read(source: impl Read, skip: usize, drawing: &mut Drawing) -> Result<String> {
    let mut source = BufReader::new(decoded(source).take(MAX_BYTES as u64 + 1));
    let (mut text, mut raw, mut number) = (String::new(), Vec::new(), 0);
    source.by_ref().take(SAMPLE_BYTES as u64).read_to_end(&mut raw)?;
    refuse_foreign(&raw)?;
    while source.read_until(b'\n', &mut raw)? > 0 || !raw.is_empty() {
        refuse_size(MAX_BYTES as u64 + 1 - source.get_ref().limit())?;
        if raw.contains(&0) {
            refuse_binary(&raw)?;
            drawing.note_once("its zero bytes are left out");
            raw.retain(|&byte| byte != 0);
        }
        // Bytes that are not UTF-8 can only be in titles and names.
        let lines = String::from_utf8_lossy(&raw);
        for line in lines.lines().flat_map(|line| line.split('\r')) {
            number += 1;
            match line {
                _ if number <= skip => {}
                _ if line.starts_with("```") || line.starts_with("//") => {
                    drawing.pass_over(number, line)
                }
                _ if line.is_ascii() => text.push_str(line),
                _ => text.extend(line.chars().map(plain)),
            }
            text.push('\n');
        }
        raw.clear();
    }
    Ok(text)
}

/// Word processors put in their own minus and blanks.
fn plain(c: char) -> char {
    match c {
        '\u{2212}' => '-',
        '\u{A0}' | '\u{202F}' | '\u{FEFF}' => ' ',
        _ => c,
    }
}

fn refuse_foreign(start: &[u8]) -> Result<()> {
    let text = String::from_utf8_lossy(start);
    let has = |part: &str| text.contains(part);
    let is_drawing_exchange = text.starts_with("AutoCAD Binary DXF")
        || text.lines().take(9).any(|line| line.trim() == "SECTION") && !has("(") && !has(",");
    let name = match start {
        [0, 6, 0, 2, ..] => "GDSII",
        [b'P', b'K', 3, 4, ..] => {
            bail!("it is xlsx or another zip file, which is not read; save the sheet as CSV")
        }
        [0x1F, 0x8B, ..] => bail!("it is packed with gzip; unpack it first"),
        _ if text.starts_with("%SEMI-OASIS") => "OASIS",
        _ if is_drawing_exchange || has("$ACADVER") => "DXF",
        _ if text.trim_start().starts_with('<') && has("<svg") => "SVG",
        _ => return Ok(()),
    };
    bail!("it is {name}, which is not read; convert it to WKT, as docs/shape-files.md shows")
}

/// The start of the text. It ends with a whole line, unless that line is very long.
pub fn sample(text: &str) -> &str {
    let end = (0..=text.len().min(SAMPLE_BYTES)).rfind(|&at| text.is_char_boundary(at));
    let sample = &text[..end.unwrap_or(0)];
    let last_break = sample.rfind('\n').filter(|&at| at + SAMPLE_BYTES / 2 > sample.len());
    &sample[..last_break.unwrap_or(sample.len())]
}
