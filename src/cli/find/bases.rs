//! Refusing a pattern whose letters have two meanings among bases, and options for bases on amino acids.

use anyhow::{Result, bail};

use super::Args;
use super::iupac::DEGENERATE;
use super::patterns::Patterns;
use crate::lab::formats::sequences::{ONLY_AMINO_ACIDS, are_nucleotides};

pub struct BaseDoubts {
    /// Each is a message, and the letter that a record must have for it to hold, if any.
    letters: Vec<(String, Option<u8>)>,
    /// An option that is only for bases, until the first record with letters has been seen.
    option: Option<&'static str>,
}

impl BaseDoubts {
    /// The patterns are in upper case.
    pub fn about(patterns: &Patterns, args: &Args) -> Self {
        let mut first_with = [None; 256];
        for (index, pattern) in patterns.searched.iter().enumerate().rev() {
            pattern.iter().for_each(|&letter| first_with[usize::from(letter)] = Some(index));
        }
        let doubt = |letters: &[u8], meaning: &str, in_record: Option<u8>| {
            let with_place = |&letter: &u8| Some((first_with[usize::from(letter)]?, letter));
            let (index, letter) = letters.iter().filter_map(with_place).min()?;
            // Taken literally, a T that only the complement has would just hide that strand.
            let literal = if patterns.is_complement(index) {
                ""
            } else {
                ", and --literal takes each letter as itself"
            };
            let (name, letter) = (patterns.name(index), letter as char);
            let mend = "--iupac reads a letter as its set of bases, with U as T";
            Some((format!("{name} has {letter}, {meaning}; {mend}{literal}"), in_record))
        };
        let doubts = [
            doubt(DEGENERATE, "which may stand for several bases", None),
            doubt(b"T", "where this record has U", Some(b'U')),
            doubt(b"U", "where this record has T", Some(b'T')),
        ];
        let letters = doubts.into_iter().flatten().filter(|_| !args.iupac && !args.literal);
        Self { letters: letters.collect(), option: args.option_for_bases() }
    }

    /// A record of amino acids ends the doubts, as a short peptide after it may look like bases.
    pub fn check(&mut self, name: &[u8], record: &[u8]) -> Result<()> {
        let (name, has_letters) =
            (|| String::from_utf8_lossy(name), || record.iter().any(u8::is_ascii_alphabetic));
        if let Some(option) = self.option.take_if(|_| has_letters())
            && !are_nucleotides(record)
            && record.iter().any(|letter| ONLY_AMINO_ACIDS.contains(letter))
        {
            bail!("record {}: it has amino acids, and {option} is for bases", name());
        }
        let holds =
            |letter: Option<u8>| letter.is_none_or(|own| memchr::memchr(own, record).is_some());
        let doubt = self.letters.iter().find(|(_, letter)| holds(*letter));
        match doubt.filter(|_| has_letters()) {
            Some((message, _)) if are_nucleotides(record) => bail!("record {}: {message}", name()),
            Some(_) => self.letters.clear(),
            None => {}
        }
        Ok(())
    }
}
