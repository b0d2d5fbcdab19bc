//! How much the filters may spend on their candidates before the automaton takes over.
//!
//! The unit is reading one byte, and about four of them make a CPU cycle.

use std::sync::atomic::{AtomicIsize, Ordering::Relaxed};

use crate::symbol::{Symbol, is_byte};

/// The bound on reads leaves this many for each end to the filters and the budget's gain together.
const READS_PER_END: usize = 114;
/// The largest that a budget may grow, which also limits the matches that a chunk holds.
const MAX_SAVINGS: isize = 1 << 23;
/// An automaton of up to this many states is built at once.
const CHEAP_STATES: usize = 1 << 20;
/// What each further state costs.
const STATE_COST: isize = 192;

/// What the searches of one set are given.
pub struct Allowance {
    states: usize,
    /// For each end.
    gain: usize,
    /// What may be overspent before a large automaton is built.
    ///
    /// Such an automaton misses the cache at nearly every state that is added, so building it can cost far
    /// more than filtering the whole text. Waiting until the filters have lost about as much never costs
    /// over twice the better choice. All the searches share the credit, so it is spent only once.
    credit: AtomicIsize,
}

impl Allowance {
    /// `filtering` is how many symbols the filters read for each end.
    pub fn new<S: Symbol>(states: usize, filtering: usize) -> Self {
        // The automaton slows as it outgrows the caches, and has no table on wide symbols.
        let automaton = states.isqrt() / 3 + if is_byte::<S>() { 24 } else { 48 };
        let credit = STATE_COST.saturating_mul(states.saturating_sub(CHEAP_STATES) as isize);
        Self { states, gain: automaton.min(READS_PER_END - filtering), credit: credit.into() }
    }

    /// For a text of `n` symbols. Building the automaton is slow, so it starts with a part of that cost.
    pub fn budget(&self, n: usize) -> Budget {
        let start = self.states.saturating_mul(16).min(n.saturating_mul(12));
        Budget(start.min(MAX_SAVINGS as usize) as isize + 256)
    }

    /// Adds the gain of a chunk's `ends` to the budget, and lends it the credit while `spend` runs.
    #[inline(always)]
    pub fn grant<R>(
        &self,
        budget: &mut Budget,
        ends: usize,
        spend: impl FnOnce(&mut Budget) -> R,
    ) -> R {
        let loan = self.credit.load(Relaxed).clamp(0, MAX_SAVINGS);
        budget.0 = (budget.0 + (self.gain * ends) as isize).min(MAX_SAVINGS) + loan;
        let result = spend(budget);
        let repaid = budget.0.clamp(0, loan);
        budget.0 -= repaid;
        if repaid < loan {
            self.credit.fetch_sub(loan - repaid, Relaxed);
        }
        result
    }
}

impl Clone for Allowance {
    fn clone(&self) -> Self {
        Self { credit: self.credit.load(Relaxed).into(), ..*self }
    }
}

/// What one search may still spend.
pub struct Budget(isize);

impl Budget {
    pub fn new(units: usize) -> Self {
        Self(units.try_into().unwrap_or(isize::MAX))
    }

    pub fn left(&self) -> usize {
        self.0.max(0) as usize
    }

    /// `None` if that leaves it in debt.
    #[inline(always)]
    pub fn pay(&mut self, cost: usize) -> Option<()> {
        self.0 -= cost as isize;
        (self.0 >= 0).then_some(())
    }

    /// For work that is left undone if it costs too much.
    pub fn pay_if_able(&mut self, cost: u64) -> Option<()> {
        self.0 -= isize::try_from(cost).ok().filter(|&cost| cost <= self.0)?;
        Some(())
    }
}
