//! Work that is not timed, spread over the cores.

use std::collections::HashMap;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Mutex, mpsc};
use std::thread;

use anyhow::Result;

/// Passes each item and the result of `work` on it to `receive`, in the items' order.
pub fn for_each_in_order<T: Sync, R: Send>(
    items: &[T],
    work: impl Fn(&T) -> R + Sync,
    mut receive: impl FnMut(&T, R) -> Result<()>,
) -> Result<()> {
    let results = Mutex::new(HashMap::new());
    let results = || results.lock().expect("nothing panics while it is locked");
    let store = |index: usize| {
        let result = work(&items[index]);
        results().insert(index, result);
    };
    let mut due = 0;
    spread(items.len(), &store, &mut || loop {
        let Some(result) = results().remove(&due) else { return Ok(()) };
        receive(&items[due], result)?;
        due += 1;
    })
}

/// Calls `work` on other threads for each index below `count`, and `after_each` on this one.
fn spread(
    count: usize,
    work: &(dyn Fn(usize) + Sync),
    after_each: &mut dyn FnMut() -> Result<()>,
) -> Result<()> {
    let next = AtomicUsize::new(0);
    let take = || Some(next.fetch_add(1, Relaxed)).filter(|&index| index < count);
    thread::scope(|scope| {
        let (sender, finished) = mpsc::channel();
        for _ in 0..thread::available_parallelism().map_or(1, usize::from).min(count) {
            let sender = sender.clone();
            scope.spawn(move || {
                std::iter::from_fn(take).map(work).try_for_each(|()| sender.send(()))
            });
        }
        drop(sender);
        finished.into_iter().try_for_each(|()| after_each())
    })
}
