//! Tables and automata that the algorithms are built from. The public ones are useful alone.

pub(crate) mod buckets;
pub(crate) mod edges;
pub(crate) mod extensions;
pub(crate) mod gram_set;
pub(crate) mod grams;
pub(crate) mod indexing;
pub(crate) mod masks;
pub(crate) mod prefetch;
mod prefix;
pub(crate) mod shared_prefixes;
pub(crate) mod shifts;
mod suffix_array;
pub(crate) mod suffix_automaton;
pub(crate) mod transitions;
pub(crate) mod vector_filter;
pub(crate) mod vectors;
mod z;

pub use prefix::prefix_function;
pub use suffix_array::suffix_array;
pub use suffix_automaton::SuffixAutomaton;
pub use z::z_array;

/// The most symbols that a suffix automaton, a suffix array or a trie takes. Their states are
/// numbered in 32 bits.
pub const MAX_INDEXED: usize = 1 << 28;

/// A text or pattern of more than [`MAX_INDEXED`] symbols.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("an index or automaton holds at most {MAX_INDEXED} symbols")]
#[non_exhaustive]
pub struct TooLong;

impl TooLong {
    pub(crate) fn check_total<S>(words: &[&[S]]) -> Result<(), Self> {
        Self::check(words.iter().map(|word| word.len()).sum())
    }

    pub(crate) fn check(len: usize) -> Result<(), Self> {
        if len > MAX_INDEXED { Err(Self) } else { Ok(()) }
    }
}
