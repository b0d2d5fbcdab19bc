//! The CPU's own counts of one preparation and search, where Linux lets a process read them.

use super::Metric;
use crate::lab::results::{Column, NO_COUNTERS, Unit};

const COLUMNS: [&str; 4] = ["cycles", "instructions", "branch_misses", "cache_misses"];

pub const METRIC: Metric = Metric {
    columns: || {
        let column = |name: &str| Column {
            varies: true,
            ..Column::new(name, &name.replace('_', " "), Unit::Plain)
        };
        COLUMNS.map(column).into()
    },
    why_unavailable: || {
        let cause = system::why_unavailable()?;
        Some(format!("{NO_COUNTERS} {cause}."))
    },
    measure: |trial, outcome| {
        if trial.entry.abilities.in_process {
            for (name, count) in COLUMNS.into_iter().zip(system::count_hardware(trial)?) {
                outcome.set(name, count);
            }
        }
        Ok(())
    },
};

#[cfg(not(target_os = "linux"))]
mod system {
    pub fn why_unavailable() -> Option<String> {
        Some("hardware counters are read only on Linux".into())
    }

    pub fn count_hardware(_: crate::lab::measure::Trial) -> anyhow::Result<Vec<Option<u64>>> {
        Ok(Vec::new())
    }
}

#[cfg(target_os = "linux")]
mod system {
    use std::io::{self, ErrorKind};
    use std::mem::take;
    use std::time::Instant;

    use anyhow::Result;
    use perf_event::events::{Event, Hardware};
    use perf_event::{Builder, Counter};

    use crate::lab::competitor::{Meter, Phase, Repeats};
    use crate::lab::measure::Trial;
    use crate::lab::measure::clock::LONG_PASS;

    const EVENTS: [Hardware; 4] = [
        Hardware::CPU_CYCLES,
        Hardware::INSTRUCTIONS,
        Hardware::BRANCH_MISSES,
        Hardware::CACHE_MISSES,
    ];
    /// A quick pass is run up to this many times, to warm up as it does when timed. Only the last is
    /// counted.
    const PASSES: usize = 5;

    /// Opens a counter of this thread's events outside the kernel. It is pinned to the hardware, so it
    /// never takes turns with other counters.
    fn open(event: impl Event) -> io::Result<Counter> {
        Builder::new(event).pinned(true).enabled(true).build()
    }

    pub fn why_unavailable() -> Option<String> {
        let error = EVENTS.into_iter().find_map(|event| open(event).err())?;
        let which =
            if EVENTS.into_iter().any(|event| open(event).is_ok()) { "all of " } else { "" };
        let denied = "Linux does not allow this process to read the hardware counters; \
            see kernel.perf_event_paranoid, and a container's rules";
        Some(match error.kind() {
            ErrorKind::PermissionDenied => denied.into(),
            ErrorKind::NotFound | ErrorKind::Unsupported => format!(
                "this machine does not offer {which}the hardware counters, as is usual for a virtual one"
            ),
            _ => format!("the hardware counters cannot be opened ({error})"),
        })
    }

    pub fn count_hardware(trial: Trial) -> Result<Vec<Option<u64>>> {
        count(EVENTS.map(open).into(), &|meter| trial.run(Repeats::ONCE, meter).map(drop))
    }

    /// `None` if it did not count all the time, as when the thread moved to another kind of core.
    fn read_whole(counter: &mut Counter) -> Option<u64> {
        let reading = counter.read_count_and_time().ok()?;
        (reading.time_running == reading.time_enabled).then_some(reading.count)
    }

    /// Reads the counters at each change of phase.
    struct Tally {
        /// Each with its last reading and the sum of its events in the timed phases, unless it has
        /// failed.
        counters: Vec<Option<(Counter, u64, u64)>>,
        phase: Phase,
        timed_spans: u64,
    }

    impl Meter for Tally {
        fn enter(&mut self, next: Phase) -> f64 {
            let was_timed = std::mem::replace(&mut self.phase, next) != Phase::Untimed;
            for slot in &mut self.counters {
                let Some((counter, last, sum)) = slot else { continue };
                match read_whole(counter) {
                    Some(now) if was_timed => *sum += now - std::mem::replace(last, now),
                    Some(now) => *last = now,
                    None => *slot = None,
                }
            }
            if was_timed {
                self.timed_spans += 1;
            }
            0.0
        }
    }

    impl Tally {
        /// The sums and the number of timed spans since the last call.
        fn take(&mut self) -> (Vec<Option<u64>>, u64) {
            let sums =
                self.counters.iter_mut().map(|slot| slot.as_mut().map(|(.., sum)| take(sum)));
            (sums.collect(), take(&mut self.timed_spans))
        }
    }

    fn count(
        counters: Vec<io::Result<Counter>>,
        pass: &dyn Fn(&mut dyn Meter) -> Result<()>,
    ) -> Result<Vec<Option<u64>>> {
        if counters.iter().all(Result::is_err) {
            return Ok(Vec::new());
        }
        let counters = counters.into_iter().map(|counter| Some((counter.ok()?, 0, 0))).collect();
        let mut tally = Tally { counters, phase: Phase::Untimed, timed_spans: 0 };
        // Reading the counters is work too, which is taken off each span.
        for phase in [Phase::Search, Phase::Untimed].repeat(64) {
            tally.enter(phase);
        }
        let ((empty, empty_spans), started) = (tally.take(), Instant::now());
        for _ in 0..PASSES {
            tally.take();
            pass(&mut tally)?;
            if started.elapsed() >= LONG_PASS {
                break;
            }
        }
        let (sums, spans) = tally.take();
        let net = |(sum, empty): (Option<u64>, Option<u64>)| {
            Some(sum?.saturating_sub(empty? * spans / empty_spans))
        };
        Ok(sums.into_iter().zip(empty).map(net).collect())
    }

    #[cfg(test)]
    mod tests {
        use perf_event::events::Software;

        use super::*;

        #[test]
        fn a_counter_that_missed_some_of_the_time_is_empty() {
            let here = rustix::thread::sched_getcpu();
            let counter = Builder::new(Software::PAGE_FAULTS).one_cpu(here).enabled(true).build();
            let can_move = crate::lab::measure::cores::move_to_next_core().is_some();
            match counter {
                Ok(mut counter) if can_move => assert_eq!(read_whole(&mut counter), None),
                _ => eprintln!("skipped: it needs two cores, and the right to count events"),
            }
        }

        /// Few machines that run tests have hardware counters, so it counts page faults.
        #[test]
        fn only_the_events_of_timed_phases_are_counted() {
            let touch_fresh_pages = |pages: usize| {
                // A block this large is always new to the process. Pages this far apart fault singly.
                let mut block = vec![0u8; 256 << 20];
                block.iter_mut().step_by(2 << 20).take(pages).for_each(|byte| *byte = 1);
                std::hint::black_box(block);
            };
            let counts = count(vec![open(Software::PAGE_FAULTS)], &|meter| {
                for (phase, pages) in
                    [(Phase::Prepare, 10), (Phase::Untimed, 100), (Phase::Search, 20)]
                {
                    meter.enter(phase);
                    touch_fresh_pages(pages);
                }
                meter.enter(Phase::Untimed);
                Ok(())
            });
            match open(Software::PAGE_FAULTS) {
                Ok(_) => assert!(matches!(counts.unwrap()[..], [Some(30..60)])),
                Err(_) => assert!(counts.unwrap().is_empty() && why_unavailable().is_some()),
            }
        }
    }
}
