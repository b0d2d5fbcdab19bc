//! The algorithms that prepare the text. Their terms are those of `structures/indexing`.

mod auto;
mod batch;
mod fm_index;
mod r_index;
mod suffix_array;
mod suffix_automaton;

pub use self::auto::AutoIndex;
pub use self::fm_index::FmIndex;
pub use self::r_index::RIndex;
pub use self::suffix_array::SuffixArrayIndex;
pub use self::suffix_automaton::SuffixAutomatonIndex;
