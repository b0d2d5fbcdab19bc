//! Heap use. While nothing is being measured, an allocation pays for one thread-local test.

use std::cell::Cell;
use std::sync::LazyLock;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

thread_local! {
    /// The bytes now in use and the most so far, since measuring began.
    static USED: Cell<Option<(isize, isize)>> = const { Cell::new(None) };
}

static HAS_RUN_OUT: AtomicBool = AtomicBool::new(false);

/// In bytes, if it is known.
pub static PHYSICAL_MEMORY: LazyLock<Option<u64>> = LazyLock::new(|| {
    let mut system = sysinfo::System::new();
    system.refresh_memory();
    let bytes = system.cgroup_limits().map_or(system.total_memory(), |limits| limits.total_memory);
    (bytes > 0).then_some(bytes)
});

/// The most bytes that this process can use, as far as the system tells.
pub fn limit() -> u64 {
    let physical = PHYSICAL_MEMORY.unwrap_or(u64::MAX);
    #[cfg(all(unix, not(target_os = "openbsd")))]
    if let Some(allowed) = rustix::process::getrlimit(rustix::process::Resource::As).current {
        return allowed.min(physical);
    }
    physical
}

/// Whether an allocation has failed.
#[cfg_attr(not(unix), allow(dead_code))]
pub fn has_run_out() -> bool {
    HAS_RUN_OUT.load(Relaxed)
}

/// What this thread has allocated since [`start`], in bytes.
#[derive(Clone, Copy)]
pub struct Usage {
    pub held: u64,
    pub peak: u64,
}

pub fn start() {
    USED.set(Some((0, 0)));
}

/// Runs the runner's own `work` without counting what it allocates.
pub fn unmetered<T>(work: impl FnOnce() -> T) -> T {
    let used = USED.take();
    let result = work();
    USED.set(used);
    result
}

/// `None` without a [`start`], or without the feature `heap-meter`.
pub fn stop() -> Option<Usage> {
    let (held, peak) = USED.take().filter(|_| cfg!(feature = "heap-meter"))?;
    Some(Usage { held: held.max(0) as u64, peak: peak as u64 })
}

#[cfg(feature = "heap-meter")]
#[allow(unsafe_code, reason = "an allocator")]
#[allow(clippy::undocumented_unsafe_blocks, reason = "one comment covers them all")]
mod meter {
    use std::alloc::{GlobalAlloc, Layout, System};

    struct CountingAllocator;

    #[global_allocator]
    static METER: CountingAllocator = CountingAllocator;

    #[inline]
    fn note(change: isize) {
        if let Some((used, peak)) = super::USED.get() {
            let used = used.saturating_add(change);
            super::USED.set(Some((used, peak.max(used))));
        }
    }

    #[inline]
    fn checked(block: *mut u8) -> *mut u8 {
        if block.is_null() {
            super::HAS_RUN_OUT.store(true, super::Relaxed);
        }
        block
    }

    // SAFETY: every call goes unchanged to the system's allocator, and `note` never allocates.
    unsafe impl GlobalAlloc for CountingAllocator {
        unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
            note(layout.size() as isize);
            checked(unsafe { System.alloc(layout) })
        }

        unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
            note(layout.size() as isize);
            checked(unsafe { System.alloc_zeroed(layout) })
        }

        unsafe fn realloc(&self, block: *mut u8, layout: Layout, size: usize) -> *mut u8 {
            note(size as isize - layout.size() as isize);
            checked(unsafe { System.realloc(block, layout, size) })
        }

        unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
            note(-(layout.size() as isize));
            unsafe { System.dealloc(block, layout) }
        }
    }
}
