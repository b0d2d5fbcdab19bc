//! Patterns that are given more than once. Only the first is searched for.

use crate::structures::buckets::Buckets;
use crate::structures::grams::gram_hash;
use crate::symbol::Symbol;

/// For each pattern that is searched for, the numbers that a match is reported under. `None` if that is
/// always just its own.
pub type Copies = Option<Buckets<u32>>;

/// The numbers of the patterns to search for, and their copies.
///
/// A pattern is compared only with the last one that had its slot. So this takes linear time, and may
/// miss a few copies, which are then searched for too.
pub fn originals<S: Symbol>(patterns: &[&[S]]) -> (Vec<u32>, Copies) {
    let mut slots = vec![u32::MAX; (2 * patterns.len()).next_power_of_two().max(2)];
    let shift = 64 - slots.len().ilog2();
    let original_of = Vec::from_iter(patterns.iter().zip(0..).map(|(pattern, number)| {
        let slot = &mut slots[(gram_hash(pattern) >> shift) as usize];
        if patterns.get(*slot as usize) != Some(pattern) {
            *slot = number;
        }
        *slot
    }));
    let pairs = original_of.iter().copied().zip(0..);
    let own = pairs.clone().filter(|(original, number)| original == number);
    let originals = Vec::from_iter(own.map(|(original, _)| original));
    let placed = pairs.map(|(original, number)| (original as usize, number));
    let copies = (originals.len() < patterns.len()).then(|| Buckets::new(placed, patterns.len()));
    (originals, copies)
}
