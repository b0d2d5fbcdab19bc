//! Watching what a plugin does with memory.
//!
//! A [`guard`] notices a write to a text, and a [`fence`] an access outside a word. Both protect
//! [`pages`], and learn of the access from the fault. Without Unix they notice nothing.

pub mod fence;
pub(super) mod guard;
pub(super) mod pages;

/// The bytes of padding that a file for SMART has on each side of a word, beyond twice the pattern's
/// length.
pub const MARGIN: usize = 4096;

/// The bytes that this process has from `malloc`, modulo 2³². Only glibc tells.
pub fn allocated() -> Option<u32> {
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    {
        // SAFETY: it only reads the allocator's lists. `mallinfo2` would need glibc 2.33.
        let info = unsafe { libc::mallinfo() };
        Some(info.uordblks.wrapping_add(info.hblkhd).cast_unsigned())
    }
    #[cfg(not(all(target_os = "linux", target_env = "gnu")))]
    None
}

/// What `work` allocates and does not free. It is exact only without the allocator's cache of free blocks.
pub fn left_by<T>(work: impl FnOnce() -> T) -> usize {
    let before = allocated().unwrap_or(0);
    drop(work());
    allocated().unwrap_or(0).wrapping_sub(before).cast_signed().max(0) as usize
}

#[cfg(not(unix))]
pub(super) fn catch_faults() {}

/// Lets an access go on that a guard or a fence has stopped. Any other fault ends the process as it would
/// have.
#[cfg(unix)]
pub(super) fn catch_faults() {
    use std::ffi::{c_int, c_void};
    use std::io::{Error, ErrorKind};
    use std::sync::OnceLock;

    const SIGNALS: [c_int; 2] = [libc::SIGSEGV, libc::SIGBUS];
    const OUT_OF_MEMORY: &str = "\nit ran out of memory, by a leak or by its needs\n";
    static EARLIER_ACTIONS: OnceLock<[libc::sigaction; 2]> = OnceLock::new();

    /// On return, the faulting instruction runs again. The earlier handlers get that repeated fault.
    extern "C" fn on_fault(_: c_int, info: *mut libc::siginfo_t, _: *mut c_void) {
        // SAFETY: the system passes a valid `info`.
        let address = unsafe { (*info).si_addr() }.addr();
        if guard::admit(address) || fence::admit(address) {
            return;
        }
        // Few plugins test what `malloc` returns, so this is how they run out.
        if Error::last_os_error().kind() == ErrorKind::OutOfMemory {
            // SAFETY: the call is safe in a handler, and the message is a constant.
            unsafe { libc::write(2, OUT_OF_MEMORY.as_ptr().cast(), OUT_OF_MEMORY.len()) };
        }
        for (signal, earlier) in SIGNALS.iter().zip(EARLIER_ACTIONS.get().into_iter().flatten()) {
            // SAFETY: this action was in place before, and the call is safe in a handler.
            unsafe { libc::sigaction(*signal, earlier, std::ptr::null_mut()) };
        }
    }

    // SAFETY: an action of all zeros is valid, and the handler has the signature that its flag asks for.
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
}
