//! Resource limits, and other settings that a process asks of the operating system. On a system that
//! lacks the limits, only timeouts protect a run.
#![allow(unsafe_code, reason = "calls to the C library")]

/// Makes allocations fail once the process has `bytes` of address space, and stops core dumps. It
/// never goes above the limit that the process was started with.
#[cfg_attr(not(unix), allow(unused_variables))]
pub fn limit_memory(bytes: u64) {
    #[cfg(all(unix, not(target_os = "openbsd")))]
    {
        use std::sync::LazyLock;

        use rustix::process::{Resource, Rlimit, getrlimit, setrlimit};

        static INHERITED: LazyLock<Rlimit> = LazyLock::new(|| getrlimit(Resource::As));
        let lower = bytes.min(INHERITED.current.unwrap_or(u64::MAX));
        let current = (lower < u64::MAX).then_some(lower);
        let _ = setrlimit(Resource::As, Rlimit { current, ..*INHERITED });
        let _ = setrlimit(Resource::Core, Rlimit { current: Some(0), maximum: Some(0) });
    }
}

/// Turns a write past `ulimit -f` into an error like that of a full disk, instead of a signal.
pub fn survive_file_size_limit() {
    #[cfg(unix)]
    // SAFETY: ignoring a signal installs no handler.
    unsafe {
        libc::signal(libc::SIGXFSZ, libc::SIG_IGN);
    }
}

/// Makes running out of memory an error with exit code 2. Rust aborts after a failed allocation,
/// and only the allocator knows that this was the cause.
pub fn exit_when_out_of_memory() {
    #[cfg(unix)]
    {
        extern "C" fn on_abort(_: libc::c_int) {
            const MESSAGE: &str =
                "error: out of memory; this input needs more than the system allows\n";
            if crate::lab::heap::has_run_out() {
                // SAFETY: both calls are safe in a signal handler, and the message is a constant.
                unsafe {
                    libc::write(libc::STDERR_FILENO, MESSAGE.as_ptr().cast(), MESSAGE.len());
                    libc::_exit(2);
                }
            }
        }
        // SAFETY: the handler has the right signature. If it returns, the abort goes on.
        unsafe { libc::signal(libc::SIGABRT, on_abort as *const () as libc::sighandler_t) };
    }
}

/// Stops glibc from handing freed memory back. Otherwise, whether an algorithm pays for page
/// faults would depend on what ran before it.
pub fn keep_heap_warm() {
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    // SAFETY: `mallopt` takes two integers, and only tunes the allocator.
    unsafe {
        libc::mallopt(libc::M_MMAP_MAX, 0);
        libc::mallopt(libc::M_TRIM_THRESHOLD, libc::c_int::MAX);
    }
}
