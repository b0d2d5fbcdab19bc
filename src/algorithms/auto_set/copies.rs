//! Patterns that are given more than once. Only the first is searched for.

use std::ops::ControlFlow::{self, Continue};

use super::rounds::try_round;
use crate::structures::buckets::Buckets;
use crate::structures::grams::gram_hash;
use crate::symbol::Symbol;

/// This many copies of each match are reported in rounds, and any others in a loop of their own.
const ROUNDS: usize = 4;
/// What reporting one costs the budget.
const COST: u64 = 4;

/// For each pattern that is searched for, the numbers that a match is reported under. The last of them is
/// flagged. `None` if no pattern has a copy.
#[derive(Clone)]
pub struct Copies(Option<Buckets<(u32, bool)>>);

impl Copies {
    /// The numbers of the patterns to search for, and their copies.
    ///
    /// A pattern is compared only with the last one that had its slot. So this takes linear time, and may
    /// miss a few copies, which are then searched for too.
    pub fn find<S: Symbol>(patterns: &[&[S]]) -> (Vec<u32>, Self) {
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
        // A bucket has its items in reverse order, so the original is the last.
        let placed =
            pairs.map(|(original, number)| (original as usize, (number, original == number)));
        let copies =
            (originals.len() < patterns.len()).then(|| Buckets::new(placed, patterns.len()));
        (originals, Self(copies))
    }

    /// What the copies of these matches cost the budget.
    pub fn cost(&self, matches: &[(u32, usize)]) -> u64 {
        let Some(copies) = &self.0 else { return 0 };
        matches
            .iter()
            .map(|&(number, _)| COST * (copies.get(number as usize).len() as u64 - 1))
            .sum()
    }

    /// Passes each match to `found` under all its numbers.
    #[inline(never)]
    pub fn report(
        &self,
        mut matches: &mut [(u32, usize)],
        found: &mut impl FnMut(usize, usize) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        let Some(copies) = &self.0 else {
            return matches.iter().try_for_each(|&(number, start)| found(number as usize, start));
        };
        // From its first round on, a match has the place of its latest copy instead of its number.
        let (all, starts) = copies.items_and_starts();
        for round in 0..ROUNDS {
            matches = try_round(matches, |(place, start)| {
                *place = if round == 0 { starts[*place as usize] } else { *place + 1 };
                let (number, is_last) = all[*place as usize];
                found(number as usize, *start)?;
                Continue(!is_last)
            })?;
        }
        for &mut (place, start) in matches {
            for &(number, is_last) in &all[place as usize + 1..] {
                found(number as usize, start)?;
                if is_last {
                    break;
                }
            }
        }
        Continue(())
    }
}
