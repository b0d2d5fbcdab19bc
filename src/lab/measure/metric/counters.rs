//! The CPU's own counts of one preparation and search, where Linux lets a process read them.

use super::Metric;
use crate::lab::results::{Column, Unit};

/// Each column's name, its label, and its plot's title.
const COLUMNS: [[&str; 3]; 4] = [
    ["cycles", "cycles", "Cycles"],
    ["instructions", "instructions", "Instructions"],
    ["branch_misses", "branch misses", "Branch misses"],
    ["cache_misses", "cache misses", "Cache misses"],
];

pub const METRIC: Metric = Metric {
    columns: || {
        let column = |[name, label, title]: [&str; 3]| Column {
            varies: true,
            ..Column::new(name, label, Unit::Plain).plotted_as(title)
        };
        COLUMNS.map(column).into()
    },
    why_unavailable: || {
        let cause = system::why_unavailable()?;
        Some(format!(
            "The cells for cycles, instructions, branch misses or cache misses are empty: {cause}."
        ))
    },
    measure: |trial, outcome| {
        if trial.entry.abilities.in_process {
            for ([name, ..], count) in COLUMNS.into_iter().zip(system::count_hardware(trial)?) {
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
    /// either counts all the time or fails, and never gives a scaled estimate.
    fn open(event: impl Event) -> io::Result<Counter> {
        Builder::new(event).pinned(true).enabled(true).build()
    }

    pub fn why_unavailable() -> Option<String> {
        let error = EVENTS.into_iter().find_map(|event| open(event).err())?;
        let which =
            if EVENTS.into_iter().any(|event| open(event).is_ok()) { "all of " } else { "" };
        Some(match error.kind() {
            ErrorKind::PermissionDenied => {
                "Linux does not allow this process to read the hardware \
                counters; see kernel.perf_event_paranoid, and a container's rules"
                    .into()
            }
            ErrorKind::NotFound | ErrorKind::Unsupported => {
                format!(
                    "this machine does not offer {which}the hardware counters, as is usual for a virtual one"
                )
            }
            _ => format!("the hardware counters cannot be opened ({error})"),
        })
    }

    pub fn count_hardware(trial: Trial) -> Result<Vec<Option<u64>>> {
        count(&EVENTS, |meter| trial.run(Repeats::ONCE, meter).map(drop))
    }

    /// Adds up the events of the timed phases.
    struct Tally {
        counters: Vec<Option<Counter>>,
        readings: Vec<u64>,
        sums: Vec<u64>,
        is_timed: bool,
        spans: u64,
    }

    impl Meter for Tally {
        fn enter(&mut self, phase: Phase) -> f64 {
            for ((counter, last), sum) in
                self.counters.iter_mut().zip(&mut self.readings).zip(&mut self.sums)
            {
                match counter.as_mut().map(Counter::read) {
                    Some(Ok(now)) => {
                        *sum += (now - std::mem::replace(last, now)) * u64::from(self.is_timed)
                    }
                    _ => *counter = None,
                }
            }
            self.spans += u64::from(std::mem::replace(&mut self.is_timed, phase != Phase::Untimed));
            0.0
        }
    }

    impl Tally {
        fn of(&mut self, work: impl FnOnce(&mut dyn Meter) -> Result<()>) -> Result<Vec<u64>> {
            self.sums.fill(0);
            self.spans = 0;
            work(self).map(|()| self.sums.clone())
        }
    }

    fn count(
        events: &[impl Event + Copy],
        mut pass: impl FnMut(&mut dyn Meter) -> Result<()>,
    ) -> Result<Vec<Option<u64>>> {
        const EMPTY_SPANS: u64 = 64;
        let counters: Vec<Option<Counter>> = events.iter().map(|&event| open(event).ok()).collect();
        if counters.iter().all(Option::is_none) {
            return Ok(Vec::new());
        }
        let zeros = vec![0; events.len()];
        let mut tally =
            Tally { counters, readings: zeros.clone(), sums: zeros, is_timed: false, spans: 0 };
        // Reading the counters is work too, which is taken off each span.
        let empty = tally.of(|meter| {
            for phase in (0..EMPTY_SPANS).flat_map(|_| [Phase::Search, Phase::Untimed]) {
                meter.enter(phase);
            }
            Ok(())
        })?;
        let started = Instant::now();
        for _ in (0..PASSES).take_while(|&done| done == 0 || started.elapsed() < LONG_PASS) {
            tally.of(&mut pass)?;
        }
        let net = |index: usize| {
            tally.sums[index].saturating_sub(empty[index] * tally.spans / EMPTY_SPANS)
        };
        Ok((0..events.len())
            .map(|index| tally.counters[index].as_ref().map(|_| net(index)))
            .collect())
    }

    #[cfg(test)]
    mod tests {
        use perf_event::events::Software;

        use super::*;

        /// Few machines that run tests have hardware counters, so it counts page faults.
        #[test]
        fn only_the_events_of_timed_phases_are_counted() {
            let touch_fresh_pages = |pages: usize| {
                // A block this large is always new to the process. Pages this far apart fault singly.
                let mut block = vec![0u8; 256 << 20];
                block.iter_mut().step_by(2 << 20).take(pages).for_each(|byte| *byte = 1);
                std::hint::black_box(block);
            };
            let counts = count(&[Software::PAGE_FAULTS], |meter| {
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
