//! Measuring and wrapping text in the font that is inside the binary.

use std::sync::Once;

use plotters::style::{FontStyle, IntoFont, register_font};

use crate::lab::formats::one_line;

/// The font's line height in ems. A size in plotters is a line height.
const LINE_HEIGHT: f64 = 1.164;
/// No line has room for more letters than this.
const LONGEST_LINE: usize = 400;

/// Whether it is of a script that the font lacks, such as Chinese.
pub fn needs_another_font(letter: char) -> bool {
    matches!(letter, '\u{0800}'..='\u{1CFF}' | '\u{2E80}'..)
}

pub fn width(text: &str, size: f64) -> f64 {
    static LOADED: Once = Once::new();
    LOADED
        .call_once(|| _ = register_font("sans-serif", FontStyle::Normal, dejavu::sans::regular()));
    let (thousandths, _) = ("sans-serif", 1000.0).into_font().box_size(text).unwrap_or_default();
    let wide_letters = text.matches(needs_another_font).count();
    size * (f64::from(thousandths) * LINE_HEIGHT / 1000.0 + 0.4 * wide_letters as f64)
}

/// Breaks after spaces and punctuation where it can. What exceeds the `most` lines becomes an ellipsis.
pub fn wrap(text: &str, size: f64, room: f64, most: usize) -> Vec<String> {
    let (text, mut lines) = (one_line(text), Vec::new());
    let mut rest = text.trim();
    while !rest.is_empty() {
        let mut line = fitting(rest, size, room);
        if line != rest && lines.len() + 1 == most {
            lines.push(format!("{}…", fitting(rest, size, room - size).trim_end()));
            break;
        }
        if line != rest {
            let is_in_a_number = |at: usize| {
                rest[at..].starts_with(',') && rest[at + 1..].starts_with(char::is_numeric)
            };
            let mut gaps = line.rmatch_indices([' ', '-', ',', '/']).map(|(at, _)| at);
            let after_gap = gaps.find(|&at| !is_in_a_number(at)).map(|at| at + 1);
            let before_bracket = line.rfind('(').filter(|&at| at > 0);
            line = &line[..after_gap.or(before_bracket).unwrap_or(line.len())];
        }
        lines.push(line.trim_end().into());
        rest = rest[line.len()..].trim_start();
    }
    lines
}

/// The longest start of `text` that fits in `room`, and at least its first letter.
fn fitting(text: &str, size: f64, room: f64) -> &str {
    let letters = text.char_indices().take(LONGEST_LINE);
    let starts = Vec::from_iter(letters.map(|(at, letter)| &text[..at + letter.len_utf8()]));
    starts[starts.partition_point(|start| width(start, size) <= room).saturating_sub(1)]
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_number_stays_on_one_line() {
        let room = width("reads, n = 2,000,0", 7.5);
        assert_eq!(wrap("reads, n = 2,000,000", 7.5, room, 2), ["reads, n =", "2,000,000"]);
    }
}
