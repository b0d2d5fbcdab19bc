//! The string-matching algorithms, one per file.
//!
//! In their costs, n is the text's length, m the pattern's and σ the alphabet's size. For a set of
//! patterns, k is their number. With errors, k is the most that a match may have, and w = 64 the bits in
//! a machine word. The types of their `Tables` and `Index` are details that may change: pass them on,
//! but do not look inside.
//!
//! # Terms
//!
//! | Term | Meaning |
//! |---|---|
//! | window | The m text symbols that the pattern lies against, named by their start |
//! | end | The offset just after a match's last symbol |
//! | word | A string of symbols or, where bits are meant, a machine word |
//! | factor | A substring |
//! | border | A proper prefix of a word that is also its suffix |
//! | period | A shift by which a word agrees with itself; "the" period is the least |
//! | gram, q-gram | q consecutive symbols |
//! | head | The prefix of a long pattern that is searched for, before the rest is verified |
//! | table of distances | Its *cell* in row i and column j is the least number of edits with which the pattern's first i symbols end at offset j of the text |
//! | wide symbol | One of more than a byte |
//!
//! # Comparing by words
//!
//! [`Naive`] compares a symbol at a time. Every other exact algorithm compares a run of consecutive
//! symbols a machine word at a time, in either direction, and counts the comparisons that a
//! symbol-by-symbol loop would make. Those whose shift depends on the run's length test its first eight
//! symbols singly, which is quicker on short runs: [`MorrisPratt`], [`Kmp`], [`Z`], [`TwoWay`],
//! [`BoyerMoore`], [`TurboBm`] and [`ApostolicoGiancarlo`].

mod aho_corasick;
mod apostolico_giancarlo;
mod approximate;
mod auto;
mod auto_set;
mod bdm;
mod bndm;
mod bom;
mod boyer_moore;
mod gram_length;
mod hash_chain;
mod hash_q;
mod horspool;
mod index;
mod kmp;
mod mp;
mod naive;
mod parameters;
#[cfg(feature = "lab")]
pub(crate) mod peers;
mod quick_search;
mod rolling_hash;
mod rolling_hash_unchecked;
mod runs;
mod sbndm_q;
mod shift_or;
mod simd_filter;
mod turbo_bm;
mod two_way;
mod wfr;
mod wu_manber;
mod z;

pub use aho_corasick::AhoCorasick;
pub use apostolico_giancarlo::ApostolicoGiancarlo;
pub use approximate::{
    AutoEdits, AutoMismatches, Bitap, FilterMethod, Kangaroo, Myers, NaiveMismatches, Pigeonhole,
    Sellers, ShiftAdd, Ukkonen,
};
pub use auto::Auto;
pub use auto_set::AutoSet;
pub use bdm::Bdm;
pub use bndm::Bndm;
pub use bom::Bom;
pub use boyer_moore::BoyerMoore;
pub use hash_chain::HashChain;
pub use hash_q::HashQ;
pub use horspool::Horspool;
pub use index::{AutoIndex, FmIndex, RIndex, SuffixArrayIndex, SuffixAutomatonIndex};
pub use kmp::Kmp;
pub use mp::MorrisPratt;
pub use naive::Naive;
pub use parameters::Vectors;
pub use quick_search::QuickSearch;
pub use rolling_hash::RollingHash;
pub use rolling_hash_unchecked::RollingHashUnchecked;
pub use sbndm_q::SbndmQ;
pub use shift_or::ShiftOr;
pub use simd_filter::SimdFilter;
pub use turbo_bm::TurboBm;
pub use two_way::TwoWay;
pub use wfr::Wfr;
pub use wu_manber::WuManber;
pub use z::Z;

/// What every algorithm's file needs.
mod prelude {
    pub use std::ops::ControlFlow::{self, Continue};

    pub use crate::matcher::{
        About, Algorithm, BadParameter, Bound, Matcher, Unsupported, common_prefix, verify,
    };
    pub use crate::probe::{Note, Probe};
    pub use crate::symbol::Symbol;
}

impl From<crate::structures::TooLong> for crate::matcher::Unsupported {
    fn from(error: crate::structures::TooLong) -> Self {
        Self::new(error.to_string())
    }
}
