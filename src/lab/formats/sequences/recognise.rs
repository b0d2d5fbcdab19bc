//! Telling sequences from a text that only starts with `>` or `@`, and bases from amino acids.

use std::io;

use super::is_residue;
use crate::lab::formats::contents::{Source, peek, without_mark};

/// A file is recognised by this much of its start, and a record by this many letters.
const SAMPLE_BYTES: usize = 1 << 16;
const SAMPLE_LETTERS: usize = 1000;
/// The letters that no base has.
pub const ONLY_AMINO_ACIDS: &[u8] = b"EFIJLOPQZ";
/// No word of a language is this long.
const LONG_WORD: usize = 30;

pub fn is_comment(line: &[u8]) -> bool {
    line.starts_with(b";") || line.starts_with(b"#")
}

/// What follows the blanks and the comments at the start.
pub fn first_record(start: &[u8]) -> &[u8] {
    let mut rest = without_mark(start).trim_ascii_start();
    while is_comment(rest) {
        let end = memchr::memchr2(b'\n', b'\r', rest).unwrap_or(rest.len());
        rest = rest[end..].trim_ascii_start();
    }
    rest
}

/// Whether a file's contents are FASTA or FASTQ, and all those contents.
pub fn peek_records(source: Source) -> io::Result<(bool, Source)> {
    // Most texts are told by their first letter, so a slow pipe is not kept waiting.
    let (start, source) = peek(source, |start| {
        start.len() >= SAMPLE_BYTES
            || first_record(start).first().is_some_and(|first| !b">@".contains(first))
    })?;
    Ok((are_records(&start), source))
}

/// Whether a file that starts so is FASTA or FASTQ. If its first letters can only be a sequence, damage
/// further on does not make it a text, and is left for the reader to name.
pub fn are_records(start: &[u8]) -> bool {
    let sample = first_record(&start[..start.len().min(SAMPLE_BYTES)]);
    let mut lines = sample.split(|byte| b"\n\r".contains(byte)).map(<[u8]>::trim_ascii);
    let header = lines.next().unwrap_or_default();
    let lines = lines.filter(|line| !line.is_empty() && !is_comment(line));
    let sequence: Vec<&[u8]> = match header.first() {
        Some(b'>') => lines.filter(|line| line[0] != b'>').collect(),
        Some(b'@')
            if lines.clone().any(|line| line[0] == b'+') || sample.len() > SAMPLE_BYTES / 2 =>
        {
            lines.take_while(|line| line[0] != b'+').collect()
        }
        _ => return false,
    };
    let Some(first) = sequence.first() else { return false };
    // GenBank writes letters in numbered groups of ten.
    let is_filler = |byte: &u8| byte.is_ascii_whitespace() || byte.is_ascii_digit();
    let bare = Vec::from_iter(first.iter().copied().filter(|byte| !is_filler(byte)));
    let is_one_word = |line: &&[u8]| line.iter().all(is_residue);
    if bare.len() >= LONG_WORD
        && (is_one_word(first) && has_letters(first) || are_nucleotides(&bare))
    {
        return true;
    }
    let is_spaced = |line: &&[u8]| line.iter().all(|byte| is_residue(byte) || *byte == b' ');
    let letters = sequence.concat();
    // A reply quotes with `> `, and a header has its name right after the `>`.
    let is_peptide = header.get(1) != Some(&b' ')
        && sequence.iter().all(is_one_word)
        && has_letters(&letters)
        && !letters.iter().any(u8::is_ascii_lowercase);
    is_peptide || sequence.iter().all(is_spaced) && are_nucleotides(&letters)
}

/// A rule of dashes has none.
fn has_letters(line: &[u8]) -> bool {
    line.iter().any(u8::is_ascii_alphabetic)
}

/// Whether they are mostly bases, with next to none of the letters that only stand for amino acids.
pub fn are_nucleotides(letters: &[u8]) -> bool {
    let sample = letters.iter().filter(|byte| byte.is_ascii_alphabetic()).take(SAMPLE_LETTERS);
    let count = |kind: &[u8]| {
        sample.clone().filter(|letter| kind.contains(&letter.to_ascii_uppercase())).count()
    };
    let all = sample.clone().count();
    2 * count(b"ACGTUN") > all && 50 * count(ONLY_AMINO_ACIDS) < all
}
