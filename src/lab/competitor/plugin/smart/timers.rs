//! Keeping a file's own timer calls out of its time.
//!
//! SMART's marks make up to eight system calls in a search, which take longer than a short search
//! does. So on Linux the library's imports of the timer functions are pointed at a clock that
//! needs no system call. That clock leaves out the time spent reading it, and it can be stopped,
//! after which reading it costs next to nothing.

use std::hint::black_box;
use std::sync::LazyLock;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::time::{Duration, Instant};

/// Only this many readings in one call are taken to be marks. Later ones advance even if the clock is
/// stopped, and their cost stays in the time. Otherwise a plugin that waits for the clock to advance
/// would never end.
const MAX_MARKS: u64 = 64;

static ORIGIN: LazyLock<Instant> = LazyLock::new(Instant::now);
static IS_STOPPED: AtomicBool = AtomicBool::new(false);
static READINGS: AtomicU64 = AtomicU64::new(0);
static READING_PICOSECONDS: AtomicU64 = AtomicU64::new(0);

/// Resets the count of readings, and stops or starts the clock. It must precede each call of a plugin.
pub fn reset(is_stopped: bool) {
    READINGS.store(0, Relaxed);
    IS_STOPPED.store(is_stopped, Relaxed);
}

/// Finds what a reading costs just now, as that changes with the machine's load.
pub fn measure_a_reading() {
    const BATCH: u64 = 16;
    reset(false);
    let batch = |_| {
        let started = Instant::now();
        (0..BATCH).for_each(|_| _ = black_box(now()));
        started.elapsed().as_nanos() as u64 * 1000 / (BATCH + 1)
    };
    READING_PICOSECONDS.store((0..4).map(batch).min().unwrap_or(0), Relaxed);
}

/// The time that the readings of the running clock have taken since the last [`reset`].
pub fn spent_ns() -> f64 {
    (READINGS.load(Relaxed) * READING_PICOSECONDS.load(Relaxed)) as f64 / 1000.0
}

pub fn now() -> Duration {
    let earlier = READINGS.load(Relaxed);
    READINGS.store(MAX_MARKS.min(earlier + 1), Relaxed);
    if IS_STOPPED.load(Relaxed) && earlier < MAX_MARKS {
        return Duration::ZERO;
    }
    let spent = Duration::from_nanos(earlier * READING_PICOSECONDS.load(Relaxed) / 1000);
    // The added second keeps the difference from falling below zero.
    ORIGIN.elapsed() + Duration::from_secs(1) - spent.min(Duration::from_secs(1))
}

#[cfg(not(all(target_os = "linux", target_pointer_width = "64")))]
pub fn replace_in(_: &super::Library) -> anyhow::Result<()> {
    Ok(())
}

#[cfg(all(target_os = "linux", target_pointer_width = "64"))]
pub use self::imports::replace_in;

#[cfg(all(target_os = "linux", target_pointer_width = "64"))]
mod imports {
    use std::ffi::{c_int, c_long, c_void};
    use std::ptr::with_exposed_provenance_mut;

    use anyhow::{Context, Result, ensure};
    use object::{Object, ObjectSymbol, ObjectSymbolTable, RelocationTarget};

    use super::*;
    use crate::lab::competitor::plugin::image::Image;
    use crate::lab::competitor::plugin::library::Library;
    use crate::lab::competitor::plugin::memory::pages::page_size;
    use crate::lab::competitor::plugin::smart::SEARCH;

    extern "C" fn clock() -> libc::clock_t {
        now().as_micros() as libc::clock_t
    }

    extern "C" fn clock_gettime(_: c_int, time: &mut libc::timespec) -> c_int {
        let now = now();
        (time.tv_sec, time.tv_nsec) = (now.as_secs() as _, now.subsec_nanos().into());
        0
    }

    extern "C" fn gettimeofday(time: &mut libc::timeval, _: *mut c_void) -> c_int {
        let now = now();
        (time.tv_sec, time.tv_usec) = (now.as_secs() as _, now.subsec_micros().into());
        0
    }

    /// Linux passes the first variadic arguments just as it does declared ones.
    unsafe extern "C" fn syscall(
        number: c_long,
        a: usize,
        b: *mut libc::timespec,
        c: usize,
        d: usize,
        e: usize,
        f: usize,
    ) -> c_long {
        // SAFETY: the arguments are those that the library meant for the system.
        unsafe {
            match number {
                libc::SYS_clock_gettime => clock_gettime(0, &mut *b).into(),
                _ => libc::syscall(number, a, b, c, d, e, f),
            }
        }
    }

    pub fn replace_in(library: &Library) -> Result<()> {
        Image::with(library, SEARCH, redirect_imports).map(drop)
    }

    fn redirect_imports(Image { file, base }: &Image) -> Result<()> {
        let symbols = file.dynamic_symbol_table().context("it has no symbols")?;
        for (offset, relocation) in file.dynamic_relocations().into_iter().flatten() {
            let RelocationTarget::Symbol(index) = relocation.target() else { continue };
            let symbol = symbols.symbol_by_index(index)?;
            let replacement = match symbol.name()? {
                _ if !symbol.is_undefined() => continue,
                "clock" => clock as *const (),
                "clock_gettime" => clock_gettime as *const (),
                "gettimeofday" => gettimeofday as *const (),
                "syscall" => syscall as *const (),
                _ => continue,
            };
            let slot = base + offset as usize;
            let page = with_exposed_provenance_mut(slot / page_size() * page_size());
            // SAFETY: the slot is where the loader puts this function's address, and the
            // replacement has the same signature.
            unsafe {
                let status = libc::mprotect(page, page_size(), libc::PROT_READ | libc::PROT_WRITE);
                ensure!(status == 0, "its timers cannot be replaced");
                with_exposed_provenance_mut::<*const ()>(slot).write(replacement);
            }
        }
        Ok(())
    }
}
