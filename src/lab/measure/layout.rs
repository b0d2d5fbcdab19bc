//! Where code and data lie in memory, which can change a time by tens of percent.
//!
//! The code's place is pinned, by `build.rs`. The data's place is drawn anew in each process. The system
//! moves whole pages, if it moves anything, so the place within a page is drawn here.

use std::hash::{BuildHasher, RandomState};
use std::hint::black_box;

use super::{cache, limits, reading};
use crate::lab::heap;
use crate::lab::random::Random;

const CACHE_LINE: usize = 64;
const PAGE: usize = 4096;
/// The step in which the allocator and the stack give out memory.
const GRAIN: usize = 16;

/// Whether the linker has started each function at a cache line, judged by a few of them.
pub fn is_code_aligned() -> bool {
    let functions = [
        cache::eviction_time as *const (),
        heap::has_run_out as *const (),
        limits::limit_memory as *const (),
        reading::Reading::now as *const (),
        scatter_heap as *const (),
        is_code_aligned as *const (),
    ];
    black_box(functions).iter().all(|function| function.addr() % CACHE_LINE == 0)
}

/// Numbers that differ from process to process.
fn unseeded() -> Random {
    Random::new(RandomState::new().hash_one(()), "layout")
}

/// Moves what is allocated next. Small blocks use up the allocator's spare ones, and a large one moves
/// the end of the heap. They are never freed.
pub fn scatter_heap() {
    let random = &mut unseeded();
    let mut sizes = Vec::from_iter((0..random.below(64)).map(|_| random.between(1, PAGE / 4)));
    sizes.push(random.between(PAGE, 2 * PAGE));
    for size in sizes {
        black_box(vec![0u8; size].leak());
    }
}

/// Does `work` with the heap moved, and up to a page or so further down the stack.
pub fn elsewhere<T>(mut work: impl FnMut() -> T) -> T {
    #[inline(never)]
    fn below<T>(frames: usize, work: &mut dyn FnMut() -> T) -> T {
        // Using the result keeps the call from becoming a jump, which would take no frame.
        black_box(if frames == 0 { work() } else { below(frames - 1, work) })
    }
    scatter_heap();
    below(unseeded().below(PAGE / GRAIN), &mut work)
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use super::*;

    #[test]
    fn the_stack_and_the_heap_move_within_a_page() {
        let places = |_| {
            elsewhere(|| {
                let (local, table) = (0u8, vec![0u8; 2 * PAGE]);
                [black_box(&raw const local), table.as_ptr()].map(|place| place.addr() % PAGE)
            })
        };
        let places = Vec::from_iter((0..40).map(places));
        for part in 0..2 {
            assert!(HashSet::<_>::from_iter(places.iter().map(|both| both[part])).len() > 4);
        }
    }
}
