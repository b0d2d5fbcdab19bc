//! Noticing that the system gave the core to another program during a pass.
//!
//! The calm loops cannot see that, as they are too short to be interrupted themselves.

use std::time::{Duration, Instant};

/// A pass may lose this share of its time, as to the kernel's own brief work.
const TOLERATED: f64 = 0.02;

/// What this thread has had of its core so far.
#[derive(Clone, Copy)]
pub struct Usage {
    at: Instant,
    running: Duration,
    /// How often it was taken off the core. Sleeping does not count.
    preemptions: u64,
}

impl Usage {
    #[cfg(target_os = "linux")]
    #[allow(unsafe_code, reason = "calls to the C library")]
    pub fn now() -> Self {
        // SAFETY: both structs are plain numbers, which the calls fill in.
        let (time, usage) = unsafe {
            let (mut time, mut usage) = (std::mem::zeroed(), std::mem::zeroed());
            libc::getrusage(libc::RUSAGE_THREAD, &mut usage);
            libc::clock_gettime(libc::CLOCK_THREAD_CPUTIME_ID, &mut time);
            (time, usage)
        };
        let running = Duration::new(time.tv_sec as u64, time.tv_nsec as u32);
        Self { at: Instant::now(), running, preemptions: usage.ru_nivcsw as u64 }
    }

    #[cfg(not(target_os = "linux"))]
    pub fn now() -> Self {
        Self { at: Instant::now(), running: Duration::ZERO, preemptions: 0 }
    }

    pub fn was_preempted_until(self, end: Self) -> bool {
        let share = end.running.saturating_sub(self.running).div_duration_f64(end.at - self.at);
        end.preemptions > self.preemptions && share < 1.0 - TOLERATED
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn neither_sleeping_nor_a_brief_interruption_counts() {
        let start = Usage { at: Instant::now(), running: Duration::ZERO, preemptions: 0 };
        let in_100_ms = |running_ms, preemptions| {
            let [elapsed, running] = [100, running_ms].map(Duration::from_millis);
            start.was_preempted_until(Usage { at: start.at + elapsed, running, preemptions })
        };
        assert_eq!([in_100_ms(90, 1), in_100_ms(99, 3), in_100_ms(10, 0)], [true, false, false]);
    }
}
