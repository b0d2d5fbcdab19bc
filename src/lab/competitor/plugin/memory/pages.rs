//! Protecting pages of memory.

use std::ops::Range;

#[derive(Clone, Copy, PartialEq)]
pub enum Allowed {
    Nothing,
    Reading,
    All,
}

#[cfg(unix)]
pub fn page_size() -> usize {
    // SAFETY: it only reads a setting.
    unsafe { libc::sysconf(libc::_SC_PAGESIZE) as usize }
}

/// Returns whether it worked. It may be called in a signal handler.
///
/// # Safety
///
/// The addresses must be whole pages of a buffer that is not freed until all is allowed again.
#[cfg(unix)]
pub unsafe fn allow(addresses: Range<usize>, allowed: Allowed) -> bool {
    let access = match allowed {
        Allowed::Nothing => libc::PROT_NONE,
        Allowed::Reading => libc::PROT_READ,
        Allowed::All => libc::PROT_READ | libc::PROT_WRITE,
    };
    let start = std::ptr::with_exposed_provenance_mut(addresses.start);
    // SAFETY: the caller vouches for the pages.
    unsafe { libc::mprotect(start, addresses.len(), access) == 0 }
}

#[cfg(not(unix))]
pub fn page_size() -> usize {
    4096
}

#[cfg(not(unix))]
pub unsafe fn allow(_: Range<usize>, _: Allowed) -> bool {
    false
}
