//! Learning whether memory is written to, at no cost while it is not.
//!
//! The memory is made read-only. The first write to it faults, and the handler of that signal
//! makes it writable and lets the write go on.

use std::ops::Range;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::SeqCst};

use super::pages::{Allowed, allow};

/// A guard's memory. Regions are never freed or reused, so the signal handler can read them without a
/// lock.
#[derive(Default)]
struct Region {
    start: AtomicUsize,
    len: AtomicUsize,
    is_intact: AtomicBool,
}

/// Enough for every long piece of the longest text.
const MAX_GUARDS: usize = 4096;

static REGIONS: OnceLock<Vec<Region>> = OnceLock::new();
static USED: AtomicUsize = AtomicUsize::new(0);

pub struct Guard(&'static Region);

impl Guard {
    /// `memory` is whole pages, and must outlive the guard.
    pub fn new(memory: &mut [u8]) -> Option<Self> {
        let regions = REGIONS.get_or_init(|| (0..MAX_GUARDS).map(|_| Region::default()).collect());
        let region = regions.get(USED.fetch_add(1, SeqCst))?;
        region.start.store(memory.as_mut_ptr().expose_provenance(), SeqCst);
        region.len.store(memory.len(), SeqCst);
        region.is_intact.store(region.allow(Allowed::Reading), SeqCst);
        Some(Self(region))
    }

    /// The memory's length if nothing has written to it, and else 0.
    pub fn intact_len(&self) -> usize {
        if self.0.is_intact.load(SeqCst) { self.0.len.load(SeqCst) } else { 0 }
    }
}

impl Drop for Guard {
    fn drop(&mut self) {
        self.0.release();
    }
}

impl Region {
    fn addresses(&self) -> Range<usize> {
        let start = self.start.load(SeqCst);
        start..start + self.len.load(SeqCst)
    }

    fn allow(&self, allowed: Allowed) -> bool {
        // SAFETY: the region is whole pages of a buffer that outlives its guard.
        unsafe { allow(self.addresses(), allowed) }
    }

    /// Returns whether it was protected until now.
    fn release(&self) -> bool {
        self.is_intact.swap(false, SeqCst) && self.allow(Allowed::All)
    }
}

/// Makes the region with this address writable, and returns whether there was one.
#[cfg_attr(not(unix), allow(dead_code))]
pub fn admit(address: usize) -> bool {
    let regions = REGIONS.get().into_iter().flatten();
    regions.filter(|region| region.addresses().contains(&address)).any(Region::release)
}
