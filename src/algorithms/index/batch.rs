//! Hiding the wait for memory, by taking many queries through an index together.

use smallvec::SmallVec;

use crate::matcher::BadParameter;

/// Enough queries to keep the memory busy, and few enough for their cache lines to stay in the nearest cache.
pub const USUAL_BATCH: usize = 64;
const LARGEST_BATCH: u64 = 1024;

/// The state of each query of a batch.
pub type Tasks<T> = SmallVec<[T; USUAL_BATCH]>;

/// Reads the parameter `batch`. Both 0 and 1 mean one query at a time.
pub fn batch_len(name: &str, value: u64) -> Result<usize, BadParameter> {
    Ok(BadParameter::check(name, value, "batch", 0..=LARGEST_BATCH)?.max(1) as usize)
}

/// Gives each task a step in turn, until its step returns `false`.
///
/// Before each round, `prefetch` asks for what the tasks' steps will read. That has a short loop to itself,
/// as the CPU overlaps the look-ups of addresses only if they are close together.
#[inline(always)]
pub fn in_turns<T>(tasks: &mut [T], prefetch: impl Fn(&T), mut step: impl FnMut(&mut T) -> bool) {
    if let [only] = tasks {
        while step(only) {}
        return;
    }
    let mut open = Tasks::from_iter(0..tasks.len());
    let mut open = &mut open[..];
    while !open.is_empty() {
        open.iter().for_each(|&task| prefetch(&tasks[task]));
        let mut kept = 0;
        for turn in 0..open.len() {
            // Every task is written and a finished one is not kept, which spares a branch.
            let task = open[turn];
            open[kept] = task;
            kept += usize::from(step(&mut tasks[task]));
        }
        open = &mut open[..kept];
    }
}

/// The methods of a `TextIndex<S>` for one pattern, which make it a batch of one.
macro_rules! one_as_a_batch {
    () => {
        fn query(
            &self,
            index: &Self::Index,
            pattern: &[S],
            text: &[S],
            probe: &mut impl Probe,
            found: &mut impl FnMut(usize) -> ControlFlow<()>,
        ) -> ControlFlow<()> {
            self.query_each(index, &[pattern], text, probe, &mut |_, start| found(start))
        }

        fn count_matches(
            &self,
            index: &Self::Index,
            pattern: &[S],
            text: &[S],
            probe: &mut impl Probe,
        ) -> usize {
            let mut count = 0;
            self.count_each(index, &[pattern], text, probe, &mut |_, own| count = own);
            count
        }
    };
}
pub(super) use one_as_a_batch;
