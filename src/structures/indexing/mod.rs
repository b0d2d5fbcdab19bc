//! The parts that text indexes are composed of. Each stands alone.
//!
//! | Term | Meaning |
//! |---|---|
//! | letter | A symbol's number among the text's different symbols, in their order |
//! | rank | How many items of some kind come before a position |
//! | row | A place among the n + 1 sorted suffixes. Row 0 has the empty suffix |
//! | BWT | The Burrows-Wheeler transform: for each row, the letter before its suffix |
//! | LF | The step from a suffix's row to that of the suffix that is one letter longer |
//! | run | Adjacent rows that have one letter in the BWT, as many as there are |

mod alphabet;
mod bit_vector;
mod bwt;
mod endings;
mod huffman;
mod keyed_suffixes;
mod packed;
mod prefix_keys;
mod quad_vector;
mod runs;
mod samples;
mod sorted_numbers;
#[cfg(test)]
mod tests;
mod wavelet_tree;

pub use self::alphabet::Alphabet;
pub use self::bwt::{Bwt, Rows};
pub use self::endings::Endings;
pub use self::keyed_suffixes::KeyedSuffixes;
pub use self::prefix_keys::{Keys, PrefixKeys};
pub use self::runs::{Runs, Toehold};
pub use self::samples::Samples;
pub use self::wavelet_tree::Descent;
use super::prefetch::prefetch;
use super::suffix_array::AHEAD;
use crate::symbol::Symbol;

/// The letter before the suffix at `suffixes[index]`, unless that is the whole text. It is made for a
/// pass in ascending order.
#[inline(always)]
fn letter_before<S: Symbol>(
    text: &[S],
    suffixes: &[u32],
    index: usize,
    alphabet: &Alphabet<S>,
) -> Option<u32> {
    if let Some(&later) = suffixes.get(index + AHEAD) {
        prefetch(text, (later as usize).wrapping_sub(1));
    }
    alphabet.letter(text[suffixes[index].checked_sub(1)? as usize])
}
