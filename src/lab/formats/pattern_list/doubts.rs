//! Signs that a line holds more than its pattern, or spells it in another encoding.

use super::{DELIMITERS, PatternList};
use crate::lab::formats::excerpt;

/// Why a list has two readings.
pub struct Doubt {
    pub cause: String,
    /// Whether reading it as a table would settle it. If not, it must be saved again.
    pub is_table: bool,
}

impl PatternList {
    /// The first reason not to take each line as it is.
    pub fn doubt(&self) -> Option<Doubt> {
        let lines = &self.patterns;
        let first = |has_sign: &dyn Fn(&[u8]) -> bool| lines.iter().position(|line| has_sign(line));
        let all = |has_sign: &dyn Fn(&[u8]) -> bool| {
            (lines.len() > 1 && lines.iter().all(|line| has_sign(line))).then_some(0)
        };
        let doubt = |index: Option<usize>, sign: &str, is_table: bool| {
            let line = excerpt(&String::from_utf8_lossy(&lines[index?]));
            Some(Doubt { cause: format!("{}: {line} {sign}", self.place(index?)), is_table })
        };
        let in_first = DELIMITERS
            .map(|own| (own, breaks(lines.first().map_or(&[], Vec::as_slice), own).max(1)));
        let is_row = |line: &[u8]| in_first.iter().any(|&(own, count)| breaks(line, own) == count);
        let unseen_blank = first(&|line| line.last().is_some_and(u8::is_ascii_whitespace));
        // There, a line end brings a zero byte to the next line.
        let in_unmarked_utf16 =
            (lines.len() > 1 && lines[1..].iter().all(|line| line[0] == 0)).then_some(1);
        let in_code_page = first(&is_in_code_page).filter(|_| first(&has_wide_character).is_none());
        doubt(in_unmarked_utf16, "may be UTF-16 with no byte order mark", false)
            .or_else(|| doubt(in_code_page, "is not UTF-8", false))
            .or_else(|| doubt(all(&is_row), "looks like a row of a table", true))
            .or_else(|| doubt(all(&is_quoted).or(first(&is_quoted_cell)), "is in quotes", true))
            .or_else(|| {
                doubt(unseen_blank.filter(|_| !self.means_its_blanks()), "ends in a blank", true)
            })
    }

    /// Whether someone has typed a space before a pattern, or has cut them all from a text.
    fn means_its_blanks(&self) -> bool {
        let lines = || self.patterns.iter().filter(|line| !line.trim_ascii().is_empty());
        let are_cut = lines().all(|line| line.len() == self.patterns[0].len())
            && lines().any(|line| line.trim_ascii().contains(&b' '));
        are_cut || lines().any(|line| line[0].is_ascii_whitespace())
    }
}

/// How many cells the delimiter ends, outside quotes. In a sentence, a space follows it.
fn breaks(line: &[u8], delimiter: u8) -> usize {
    let unquoted = line.split(|&byte| byte == b'"').step_by(2);
    let cells = unquoted.flat_map(|part| part.split(move |&byte| byte == delimiter).skip(1));
    cells.filter(|cell| !cell.starts_with(b" ")).count()
}

fn is_quoted(line: &[u8]) -> bool {
    matches!(line, [b'"', .., b'"'])
}

/// A spreadsheet quotes only the cells that hold a delimiter or a quote.
fn is_quoted_cell(line: &[u8]) -> bool {
    let needs_quotes = |cell: &[u8]| {
        cell.iter().any(|byte| DELIMITERS.contains(byte))
            || cell.windows(2).any(|two| two == b"\"\"")
    };
    matches!(line, [b'"', cell @ .., b'"'] if needs_quotes(cell))
}

/// Whether it is a word with accents, as Windows saves it in Western Europe.
fn is_in_code_page(line: &[u8]) -> bool {
    line.iter().filter(|byte| byte.is_ascii_alphabetic()).count() >= 2
        && !line.iter().any(u8::is_ascii_control)
        && str::from_utf8(line).is_err()
}

fn has_wide_character(line: &[u8]) -> bool {
    line.utf8_chunks().any(|chunk| !chunk.valid().is_ascii())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::lab::formats::pattern_list::Layout;

    #[test]
    fn a_long_first_line_is_not_read_again_for_each_other() {
        let text = format!("a,{}\n{}", "b".repeat(500_000), "a,b\n".repeat(100_000));
        let list = PatternList::read(Box::new(text.as_bytes()), Layout::Lines).unwrap();
        assert!(list.doubt().unwrap().cause.ends_with("looks like a row of a table"));
    }
}
