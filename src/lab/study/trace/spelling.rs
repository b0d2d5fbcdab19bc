//! How a word is shown. The search sees bytes, and the reader sees the characters that they make.

use std::fmt;

use serde::Serialize;
use unicode_width::{UnicodeWidthChar, UnicodeWidthStr};

#[derive(Default, Serialize)]
pub struct Spelling {
    /// Each symbol's label.
    pub symbols: Vec<String>,
    /// What is shown over them, from left to right.
    pub glyphs: Vec<Glyph>,
}

/// A character over its `len` bytes, or the label of one symbol.
#[derive(Serialize)]
pub struct Glyph {
    pub at: usize,
    pub len: usize,
    pub label: String,
}

impl Spelling {
    pub fn of_labels(labels: impl IntoIterator<Item = String>) -> Self {
        let symbols = Vec::from_iter(labels);
        let glyphs = (0..).zip(symbols.clone()).map(|(at, label)| Glyph { at, len: 1, label });
        Self { glyphs: glyphs.collect(), symbols }
    }

    pub fn of_bytes(bytes: &[u8]) -> Self {
        let symbols = Vec::from_iter(bytes.iter().copied().map(label));
        let (mut glyphs, mut at) = (Vec::new(), 0);
        while let Some(chunk) = bytes[at..].utf8_chunks().next() {
            let (len, label) = match first_glyph(chunk.valid()) {
                "" => (1, symbols[at].clone()),
                glyph => (glyph.len(), glyph.into()),
            };
            glyphs.push(Glyph { at, len, label });
            at += len;
        }
        Self { symbols, glyphs }
    }

    /// The symbol at a position, as a sentence names it.
    pub fn name(&self, at: usize) -> Option<String> {
        let (symbol, glyph) =
            (self.symbols.get(at)?, self.glyphs.iter().rfind(|own| own.at <= at)?);
        Some(if glyph.len > 1 { format!("{symbol} of {}", glyph.label) } else { symbol.clone() })
    }
}

/// A word of bytes as running text.
impl fmt::Display for Spelling {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.glyphs.iter().try_for_each(|Glyph { len, label, .. }| {
            let is_hex = *len == 1 && label.len() > 1 && !label.starts_with('\\');
            write!(f, "{}{label}", if is_hex { "\\x" } else { "" })
        })
    }
}

/// A byte on its own: itself if it can be seen, or else a sign for it or two hexadecimal digits.
pub fn label(byte: u8) -> String {
    match byte {
        b' ' => "␣".into(),
        b'!'..=b'~' => char::from(byte).into(),
        b'\t' | b'\n' | b'\r' => byte.escape_ascii().to_string(),
        _ => format!("{byte:02X}"),
    }
}

/// The last place, up to `most`, at which a cut splits no character.
pub fn boundary(bytes: &[u8], most: usize) -> usize {
    let continues = |at: usize| bytes.get(at).is_some_and(|byte| byte & 0xC0 == 0x80);
    (most.saturating_sub(3)..=most).rfind(|&at| !continues(at)).unwrap_or(most)
}

/// The first character and those that are drawn as one with it. Empty if there is nothing to see.
fn first_glyph(text: &str) -> &str {
    let mut glyph = "";
    for (at, next) in text.char_indices().take_while(|&(_, next)| !is_control(next)) {
        let (longer, width) = (&text[..at + next.len_utf8()], next.width().unwrap_or(0));
        let belongs = match glyph {
            "" => width > 0,
            _ => width == 0 || longer.width() < glyph.width() + width || is_flag(longer),
        };
        if !belongs {
            break;
        }
        glyph = longer;
    }
    glyph
}

/// Includes those that break a line or turn its direction, which would upset the columns.
fn is_control(c: char) -> bool {
    let is_layout =
        matches!(c, '\u{AD}' | '\u{61C}' | '\u{200B}' | '\u{200E}' | '\u{200F}' | '\u{FEFF}');
    c.is_control() || is_layout || matches!(c, '\u{2028}'..='\u{202E}' | '\u{2060}'..='\u{206F}')
}

fn is_flag(text: &str) -> bool {
    text.chars().count() == 2 && text.chars().all(|c| matches!(c, '\u{1F1E6}'..='\u{1F1FF}'))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn glyphs(bytes: impl AsRef<[u8]>) -> Vec<String> {
        Spelling::of_bytes(bytes.as_ref()).glyphs.into_iter().map(|glyph| glyph.label).collect()
    }

    #[test]
    fn what_is_drawn_as_one_stays_together() {
        let whole = ["é", "e\u{301}", "한", " ", "👍🏽", "👩\u{200D}🔬", "🇰🇷", "🇫🇷"];
        assert_eq!(glyphs(whole.concat()), whole);
    }

    #[test]
    fn what_cannot_be_seen_is_shown_by_its_bytes() {
        assert_eq!(glyphs(b"\n\x1B\x7F\xFF\xC3a"), ["\\n", "1B", "7F", "FF", "C3", "a"]);
        assert_eq!(glyphs("\u{301}a\u{202E}"), ["CC", "81", "a", "E2", "80", "AE"]);
    }
}
