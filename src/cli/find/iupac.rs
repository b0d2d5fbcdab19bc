//! The IUPAC codes for bases and sets of bases.

use crate::approximate::SymbolSets;

/// A code's index has a bit for each of its bases: 1 for A, 2 for C, 4 for G and 8 for T. So reversing
/// those four bits gives its complement.
const CODES: &[u8; 16] = b"\0ACMGRSVTWYHKDBN";

/// The letters that stand for several bases.
pub const DEGENERATE: &[u8] = b"RYSWKMBDHVN";

/// A letter in upper case, with T for U.
#[inline]
pub fn normal(letter: u8) -> u8 {
    let upper = letter.to_ascii_uppercase();
    if upper == b'U' { b'T' } else { upper }
}

pub fn normalise(letters: &mut [u8]) {
    letters.iter_mut().for_each(|letter| *letter = normal(*letter));
}

/// A bit for each of a letter's bases. A letter that is no code has none.
fn bases(letter: u8) -> u8 {
    CODES.iter().position(|&code| code == normal(letter)).unwrap_or(0) as u8
}

pub fn is_code(letter: u8) -> bool {
    bases(letter) != 0
}

/// The degenerate letters of these patterns. Each matches the codes that have no base but its own, so an N
/// in the text, which may be any base, matches only N.
pub fn sets(patterns: &[Vec<u8>]) -> SymbolSets<u8> {
    let is_used = |letter: &&u8| patterns.iter().any(|pattern| pattern.contains(letter));
    DEGENERATE.iter().filter(is_used).fold(SymbolSets::new(), |sets, &letter| {
        let within = CODES[1..].iter().copied().filter(|&code| bases(code) & !bases(letter) == 0);
        sets.with(letter, &Vec::from_iter(within))
    })
}

/// Each letter keeps its case. The complement of A is U if the pattern has U and no T.
pub fn reverse_complement(pattern: &[u8]) -> Vec<u8> {
    let has = |base: u8| pattern.iter().any(|letter| letter.eq_ignore_ascii_case(&base));
    let is_rna = has(b'U') && !has(b'T');
    let complement = |&letter: &u8| {
        let code = CODES[usize::from(bases(letter).reverse_bits() >> 4)];
        let code = if is_rna && code == b'T' { b'U' } else { code };
        if letter.is_ascii_lowercase() { code.to_ascii_lowercase() } else { code }
    };
    pattern.iter().rev().map(complement).collect()
}
