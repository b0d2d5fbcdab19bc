//! Myers's algorithm from rust-bio, which has one type for up to 64 bytes and one for more.

use bio::pattern_matching::myers::{Myers, long};

use super::peer;
use crate::algorithms::prelude::*;
use crate::approximate::{ApproximateMatcher, Errors};

#[derive(Clone)]
pub struct BioMyers;

impl Algorithm for BioMyers {
    const ABOUT: About =
        peer("bio-myers").cost("O(n ⌈m / w⌉)", "O(σ m / w)").source("the bio crate");
}

#[allow(clippy::large_enum_variant, reason = "a box would add to the time that is measured")]
pub enum Tables {
    Short(Myers<u64>),
    Long(long::Myers<u64>),
}

impl ApproximateMatcher<u8> for BioMyers {
    const ERRORS: Errors = Errors::Edits;
    type Tables = Tables;

    fn prepare(&self, pattern: &[u8], _: usize) -> Result<Tables, Unsupported> {
        Ok(match pattern.len() {
            ..=64 => Tables::Short(Myers::<u64>::new(pattern)),
            _ => Tables::Long(long::Myers::<u64>::new(pattern)),
        })
    }

    /// The library gives the offset of a match's last byte, which is one less than its end.
    fn search(
        &self,
        tables: &Tables,
        _: &[u8],
        k: usize,
        text: &[u8],
        _: &mut impl Probe,
        found: &mut impl FnMut(usize, usize) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        match tables {
            Tables::Short(myers) => myers
                .find_all_end(text, k as u8)
                .try_for_each(|(last, distance)| found(last + 1, distance.into())),
            Tables::Long(myers) => myers
                .find_all_end(text, k)
                .try_for_each(|(last, distance)| found(last + 1, distance)),
        }
    }
}
