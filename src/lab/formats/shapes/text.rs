//! From a file's bytes to the text that the readers see.

use std::io::Read;

use anyhow::{Result, bail, ensure};

use super::drawing::Drawing;
use crate::lab::formats::{decoded, into_text};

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
pub fn read(source: &mut dyn Read, skip: usize, drawing: &mut Drawing) -> Result<String> {
    let mut bytes = Vec::new();
    refuse_size(decoded(source).take(MAX_BYTES as u64 + 1).read_to_end(&mut bytes)? as u64)?;
    refuse_foreign(&bytes[..bytes.len().min(SAMPLE_BYTES)])?;
    if bytes.contains(&0) {
        drawing.note_once("its zero bytes are left out");
    }
    let mut text = String::with_capacity(bytes.len() + 1);
    for (number, line) in (1..).zip(into_text(bytes)?.lines()) {
        match line {
            _ if number <= skip => {}
            _ if line.starts_with("```") || line.starts_with("//") => {
                drawing.pass_over(number, line)
            }
            _ => text.extend(line.chars().map(plain)),
        }
        text.push('\n');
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
