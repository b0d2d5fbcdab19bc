//! Sassy's search for one pattern, without its traceback.

use std::cell::RefCell;
use std::collections::BTreeSet;
use std::ops::ControlFlow::{self, Continue};

use sassy::profiles::{Ascii, Dna};

use super::require_for_sassy;
use crate::algorithms::peers::peer;
use crate::approximate::Errors;
use crate::lab::results::Prepares;
use crate::lab::searcher::{Kind, Lookup, Match, MatchBuffer, Searcher, Tables, Watch, own};
use crate::matcher::{About, Algorithm, BadParameter, Unsupported};

struct Library {
    /// The profile for any bytes is no slower on DNA than the one for DNA.
    exact: sassy::Searcher<Ascii>,
    /// It takes every byte for one of four bases, and so misses nothing. With the same profile, the two
    /// searches would share their code, which slows the exact one by a seventh.
    filter: sassy::Searcher<Dna>,
}

#[derive(Clone, Default)]
pub struct Sassy {
    /// With a text in each lane, Sassy gives only local minima. That serves as a filter on short pieces
    /// of DNA.
    filters_pieces: bool,
}

impl Algorithm for Sassy {
    const ABOUT: About = peer("sassy")
        .cost("O(n m / w), in vectors", "O(m)")
        .source("the sassy crate")
        .parameters("texts (1: first finds the pieces that have a match, with one in each lane)");

    fn set(&mut self, name: &str, value: u64) -> Result<(), BadParameter> {
        self.filters_pieces = BadParameter::check(name, value, "texts", 0..=1)? == 1;
        Ok(())
    }
}

impl Searcher<u8> for Sassy {
    fn kind(&self) -> Kind {
        Kind { prepares: Prepares::EachPattern, errors: Some(Errors::Edits) }
    }

    fn prepare(&self, patterns: &[Vec<u8>], errors: usize) -> Result<Tables, Unsupported> {
        require_for_sassy(patterns, errors)?;
        let exact = sassy::Searcher::new_fwd().without_trace();
        let filter = sassy::Searcher::new_fwd().without_trace();
        Ok(Box::new(RefCell::new(Library { exact, filter })))
    }

    fn search(
        &self,
        lookup: &Lookup<u8>,
        watch: &mut Watch,
        found: &mut MatchBuffer,
    ) -> ControlFlow<()> {
        let (library, k) =
            (&mut *own::<RefCell<Library>>(lookup.tables).borrow_mut(), lookup.errors);
        let (offsets, pieces): (Vec<usize>, Vec<&[u8]>) = lookup.text.pieces().unzip();
        for (number, pattern) in lookup.patterns.iter().enumerate() {
            watch.announce(lookup.memory);
            let chosen: Vec<usize> = if self.filters_pieces {
                let minima = library.filter.search_texts(pattern, &pieces, k);
                BTreeSet::from_iter(minima.iter().map(|hit| hit.text_idx)).into_iter().collect()
            } else {
                (0..pieces.len()).collect()
            };
            for piece in chosen {
                for hit in library.exact.search_all(pattern, pieces[piece], k) {
                    let end = offsets[piece] + hit.text_end;
                    found.push(Match::new(number, end, hit.cost as usize))?;
                }
            }
        }
        Continue(())
    }
}
