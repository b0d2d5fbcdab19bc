//! Refusing a pattern whose letters have two meanings among bases.

use anyhow::{Result, bail};

use super::iupac::DEGENERATE;
use super::patterns::Patterns;
use crate::lab::formats::sequences::are_nucleotides;

/// Each doubt is a cause, and the letter that a record must have for it to hold, if any.
pub struct BaseDoubts(Vec<(String, Option<u8>)>);

impl BaseDoubts {
    pub fn none() -> Self {
        Self(Vec::new())
    }

    /// The patterns are in upper case.
    pub fn about(patterns: &Patterns) -> Self {
        let mut first_with = [None; 256];
        for (index, pattern) in patterns.searched.iter().enumerate().rev() {
            pattern.iter().for_each(|&letter| first_with[usize::from(letter)] = Some(index));
        }
        let doubt = |letters: &[u8], meaning: &str, in_record: Option<u8>| {
            let with_place = |&letter: &u8| Some((first_with[usize::from(letter)]?, letter));
            let (index, letter) = letters.iter().filter_map(with_place).min()?;
            Some((format!("{} has {}, {meaning}", patterns.name(index), letter as char), in_record))
        };
        let doubts = [
            doubt(DEGENERATE, "which may stand for several bases", None),
            doubt(b"T", "where this record has U", Some(b'U')),
            doubt(b"U", "where this record has T", Some(b'T')),
        ];
        Self(doubts.into_iter().flatten().collect())
    }

    /// A record of amino acids ends the doubts, as a short peptide after it may look like bases.
    pub fn check(&mut self, name: &[u8], record: &[u8]) -> Result<()> {
        let holds =
            |letter: Option<u8>| letter.is_none_or(|own| memchr::memchr(own, record).is_some());
        let doubt = self.0.iter().find(|(_, letter)| holds(*letter));
        match doubt.filter(|_| record.iter().any(u8::is_ascii_alphabetic)) {
            Some((cause, _)) if are_nucleotides(record) => bail!(
                "record {}: {cause}; --iupac reads a letter as its set of bases, with U as T, and \
                 --literal takes each letter as itself",
                String::from_utf8_lossy(name)
            ),
            Some(_) => self.0.clear(),
            None => {}
        }
        Ok(())
    }
}
