//! Learning whether memory is written to, at no cost while it is not.
//!
//! The memory is made read-only. The first write to it faults, and the handler of that signal
//! makes it writable and lets the write go on. Without Unix there is no guard.

use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::SeqCst};

/// A guard's memory. Regions are never freed or reused, so the signal handler can read them without a
/// lock.
#[derive(Default)]
pub struct Region {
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
        region.is_intact.store(system::protect(region), SeqCst);
        Some(Self(region))
    }

    /// The memory's length if nothing has written to it, and else 0.
    pub fn intact_len(&self) -> usize {
        if self.0.is_intact.load(SeqCst) { self.0.len.load(SeqCst) } else { 0 }
    }
}

impl Drop for Guard {
    fn drop(&mut self) {
        system::release(self.0);
    }
}

pub use self::system::page_size;

#[cfg(unix)]
mod system {
    use std::ffi::{c_int, c_void};
    use std::ptr::{null_mut, with_exposed_provenance_mut};

    use super::*;

    const SIGNALS: [c_int; 2] = [libc::SIGSEGV, libc::SIGBUS];
    static EARLIER_ACTIONS: OnceLock<[libc::sigaction; 2]> = OnceLock::new();

    pub fn page_size() -> usize {
        // SAFETY: it only reads a setting.
        unsafe { libc::sysconf(libc::_SC_PAGESIZE) as usize }
    }

    pub fn protect(region: &Region) -> bool {
        // SAFETY: an action of all zeros is valid, and the handler has the signature that its flag
        // asks for.
        EARLIER_ACTIONS.get_or_init(|| unsafe {
            let mut action: libc::sigaction = std::mem::zeroed();
            action.sa_sigaction = on_fault as *const () as usize;
            action.sa_flags = libc::SA_SIGINFO | libc::SA_ONSTACK;
            SIGNALS.map(|signal| {
                let mut earlier = std::mem::zeroed();
                libc::sigaction(signal, &action, &mut earlier);
                earlier
            })
        });
        set_access(region, libc::PROT_READ)
    }

    /// Returns whether the region was protected until now.
    pub fn release(region: &Region) -> bool {
        region.is_intact.swap(false, SeqCst)
            && set_access(region, libc::PROT_READ | libc::PROT_WRITE)
    }

    fn set_access(region: &Region, access: c_int) -> bool {
        let start = with_exposed_provenance_mut(region.start.load(SeqCst));
        // SAFETY: the region is whole pages of a buffer that outlives its guard.
        unsafe { libc::mprotect(start, region.len.load(SeqCst), access) == 0 }
    }

    /// Makes the region that was written to writable. On return, the faulting instruction runs again.
    /// For a fault outside all regions it restores the earlier handlers, which then get the repeated
    /// fault.
    extern "C" fn on_fault(_: c_int, info: *mut libc::siginfo_t, _: *mut c_void) {
        // SAFETY: the system passes a valid `info`.
        let address = unsafe { (*info).si_addr() }.addr();
        let holds = |region: &&Region| {
            address.wrapping_sub(region.start.load(SeqCst)) < region.len.load(SeqCst)
        };
        if !REGIONS.get().into_iter().flatten().filter(holds).any(release) {
            for (signal, earlier) in
                SIGNALS.into_iter().zip(EARLIER_ACTIONS.get().into_iter().flatten())
            {
                // SAFETY: this action was in place before, and the call is safe in a handler.
                unsafe { libc::sigaction(signal, earlier, null_mut()) };
            }
        }
    }
}

#[cfg(not(unix))]
mod system {
    pub fn page_size() -> usize {
        4096
    }

    pub fn protect(_: &super::Region) -> bool {
        false
    }

    pub fn release(_: &super::Region) {}
}
