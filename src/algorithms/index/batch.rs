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

/// Gives each task a step in turn, until its step returns `false`. A step should end by prefetching what the
/// next one reads, which then arrives during the others' steps. The tasks end up in any order.
#[inline(always)]
pub fn in_turns<T: Copy>(tasks: &mut [T], mut step: impl FnMut(&mut T) -> bool) {
    if let [only] = tasks {
        // A copy can stay in registers.
        let mut task = *only;
        while step(&mut task) {}
        *only = task;
        return;
    }
    let mut open = tasks;
    while !open.is_empty() {
        let mut next = 0;
        while let Some(task) = open.get_mut(next) {
            if step(task) {
                next += 1;
            } else {
                let last = open.len() - 1;
                open.swap(next, last);
                open = &mut open[..last];
            }
        }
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
