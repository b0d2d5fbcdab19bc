//! What the filters may overspend before a large automaton is built.
//!
//! Such an automaton misses the cache at nearly every state that is added, so building it can cost far
//! more than filtering the whole text. Waiting until the filters have lost about as much never costs
//! over twice the better choice. All the searches of one set share the credit, so it is spent only once.

use std::sync::atomic::{AtomicIsize, Ordering::Relaxed};

/// An automaton of up to this many states is built at once.
const CHEAP_STATES: usize = 1 << 20;
/// What each further state costs, in the budget's units.
const STATE_COST: isize = 64;

pub struct Credit(AtomicIsize);

impl Credit {
    pub fn for_states(states: usize) -> Self {
        Self(AtomicIsize::new(
            STATE_COST.saturating_mul(states.saturating_sub(CHEAP_STATES) as isize),
        ))
    }

    pub fn left(&self) -> isize {
        self.0.load(Relaxed).max(0)
    }

    pub fn spend(&self, amount: isize) {
        self.0.fetch_sub(amount, Relaxed);
    }
}

impl Clone for Credit {
    fn clone(&self) -> Self {
        Self(self.left().into())
    }
}
