//! Sassy's search for many patterns, with one in each vector lane.
//!
//! It reads only IUPAC codes, in which N matches every base and case is ignored. So the patterns may have
//! four letters, which become A, C, G and T, and any other byte of the text becomes X, which matches
//! nothing. A text of those four bases is searched as it is.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::ops::ControlFlow::{self, Continue};

use sassy::EncodedPatterns;
use sassy::profiles::Iupac;

use super::require_for_sassy;
use crate::algorithms::peers::peer;
use crate::approximate::Errors;
use crate::lab::results::Prepares;
use crate::lab::searcher::{Kind, Lookup, Match, MatchBuffer, Searcher, Tables, Watch, own};
use crate::matcher::{About, Algorithm, Unsupported};

const BASES: &[u8; 4] = b"ACGT";
const LONGEST_PATTERN: usize = 64;

#[derive(Clone)]
pub struct SassyBatch;

impl Algorithm for SassyBatch {
    const ABOUT: About =
        peer("sassy-batch").cost("O(nk), in vectors", "O(km)").source("the sassy crate");
}

struct Prepared {
    library: sassy::Searcher<Iupac>,
    /// A batch has patterns of one length. Each comes with their numbers.
    batches: Vec<(EncodedPatterns<Iupac>, Vec<usize>)>,
    /// What each byte becomes.
    codes: [u8; 256],
    has_only_bases: bool,
    translated: Vec<u8>,
}

/// Tests every byte, so that the loop is vectorised.
fn are_bases(word: &[u8]) -> bool {
    let is_base = |byte: u8| BASES.iter().fold(false, |any, &base| any | (byte == base));
    word.iter().fold(true, |all, &byte| all & is_base(byte))
}

impl Searcher<u8> for SassyBatch {
    fn kind(&self) -> Kind {
        Kind { prepares: Prepares::AllPatterns, errors: Some(Errors::Edits) }
    }

    fn prepare(&self, patterns: &[Vec<u8>], errors: usize) -> Result<Tables, Unsupported> {
        require_for_sassy(patterns, errors)?;
        let has_only_bases = patterns.iter().all(|pattern| are_bases(pattern));
        let mut letters = if has_only_bases { BASES.to_vec() } else { patterns.concat() };
        letters.sort_unstable();
        letters.dedup();
        if letters.len() > BASES.len() || patterns.iter().any(|own| own.len() > LONGEST_PATTERN) {
            let limits = format!("up to {LONGEST_PATTERN} symbols, with four letters in all");
            return Err(Unsupported::new(format!("it takes patterns of {limits}")));
        }
        let mut codes = [b'X'; 256];
        letters.iter().zip(BASES).for_each(|(&letter, &base)| codes[usize::from(letter)] = base);

        let mut by_length: BTreeMap<usize, Vec<usize>> = BTreeMap::new();
        for (number, pattern) in patterns.iter().enumerate() {
            by_length.entry(pattern.len()).or_default().push(number);
        }
        let library = sassy::Searcher::new_fwd();
        let coded = |&number: &usize| translate(&patterns[number], &codes).collect();
        let batch = |numbers: Vec<usize>| {
            (library.encode_patterns(&Vec::from_iter(numbers.iter().map(coded))), numbers)
        };
        let (batches, translated) = (by_length.into_values().map(batch).collect(), Vec::new());
        Ok(Box::new(RefCell::new(Prepared { library, batches, codes, has_only_bases, translated })))
    }

    fn search(
        &self,
        lookup: &Lookup<u8>,
        watch: &mut Watch,
        found: &mut MatchBuffer,
    ) -> ControlFlow<()> {
        let Prepared { library, batches, codes, has_only_bases, translated } =
            &mut *own::<RefCell<Prepared>>(lookup.tables).borrow_mut();
        watch.announce(lookup.memory);
        for (offset, mut piece) in lookup.text.pieces() {
            if !(*has_only_bases && are_bases(piece)) {
                translated.clear();
                translated.extend(translate(piece, codes));
                piece = translated;
            }
            for (batch, numbers) in &*batches {
                for hit in library.search_all_encoded_patterns(batch, piece, lookup.errors) {
                    let (number, end) = (numbers[hit.pattern_idx], offset + hit.text_end);
                    found.push(Match::new(number, end, hit.cost as usize))?;
                }
            }
        }
        Continue(())
    }
}

fn translate(word: &[u8], codes: &[u8; 256]) -> impl Iterator<Item = u8> {
    word.iter().map(|&byte| codes[usize::from(byte)])
}
