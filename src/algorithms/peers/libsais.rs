use libsais::SuffixArrayConstruction;

use super::peer;
use crate::algorithms::SuffixArrayIndex;
use crate::algorithms::prelude::*;
use crate::matcher::TextIndex;
use crate::probe::Off;
use crate::structures::TooLong;

/// A suffix array that libsais builds on one thread. It has no search, so the queries are those of
/// [`SuffixArrayIndex`].
#[derive(Clone)]
pub struct Libsais;

impl Algorithm for Libsais {
    const ABOUT: About =
        peer("libsais").cost("O(n), then O(m log n + matches)", "O(n)").source("the libsais crate");
}

impl TextIndex<u8> for Libsais {
    type Index = Vec<u32>;
    const BUILDING_BYTES: usize = 4;

    fn build(&self, text: &[u8], _: &mut impl Probe) -> Result<Vec<u32>, Unsupported> {
        TooLong::check(text.len())?;
        let sorted = SuffixArrayConstruction::for_text(text).in_owned_buffer32().single_threaded();
        let sorted = sorted.run().map_err(|error| Unsupported::new(error.to_string()))?;
        Ok(sorted.into_vec().into_iter().map(i32::cast_unsigned).collect())
    }

    fn query(
        &self,
        suffixes: &Vec<u32>,
        pattern: &[u8],
        text: &[u8],
        _: &mut impl Probe,
        found: &mut impl FnMut(usize) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        SuffixArrayIndex.query(suffixes, pattern, text, &mut Off, found)
    }

    fn count_matches(
        &self,
        suffixes: &Vec<u32>,
        pattern: &[u8],
        text: &[u8],
        _: &mut impl Probe,
    ) -> usize {
        SuffixArrayIndex.count_matches(suffixes, pattern, text, &mut Off)
    }
}
