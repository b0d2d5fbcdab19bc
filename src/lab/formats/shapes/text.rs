//! From a file's bytes to the text that the readers see.

use anyhow::{Result, bail};

use super::drawing::Drawing;
use super::hashes::Hash;
use super::hints::{HashRows, Hints};
use crate::lab::formats::contents::into_text;

/// The largest shape file.
pub const MAX_BYTES: usize = 1 << 30;
/// A file's format and layout are learnt from this many bytes.
const SAMPLE_BYTES: usize = 1 << 16;

/// Lines end in `\n`. Those that no reader should see are emptied, so that the others keep their
/// numbers: those to skip, code fences, comments after `//`, and rows that are commented out.
pub fn read(bytes: Vec<u8>, hints: &Hints, drawing: &mut Drawing) -> Result<String> {
    refuse_foreign(&bytes[..bytes.len().min(SAMPLE_BYTES)])?;
    let mut text = String::with_capacity(bytes.len() + 1);
    for (number, line) in (1..).zip(into_text(bytes)?.lines()) {
        let is_commented_out =
            hints.hash == Some(HashRows::Comment) && Hash::of(line) == Some(Hash::Label);
        match line {
            _ if Some(number) <= hints.skip => {}
            _ if is_commented_out || line.starts_with("```") || line.starts_with("//") => {
                drawing.empty(number, line)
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
        [0x93, b'N', b'U', b'M', ..] => bail!("it is a NumPy array; save it with numpy.savetxt"),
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
