//! How much of the machine other programs used during a run.
//!
//! The calm loops compare the machine with its own best, so they miss work that never pauses.

use std::fs::read_to_string;

use crate::lab::results::BUSY_MACHINE;

/// The share of the CPUs from which other work is reported.
const BUSY: f64 = 0.25;
/// Fewer of the kernel's ticks, which are hundredths of a second, say too little.
const ENOUGH_TICKS: f64 = 100.0;

/// The ticks of all the CPUs since the machine started.
#[derive(Clone, Copy)]
pub struct Ticks {
    all: f64,
    /// Those that were neither idle nor spent by this process and its ended workers.
    others: f64,
}

impl Ticks {
    /// `None` off Linux.
    pub fn now() -> Option<Self> {
        Self::parse(&read_to_string("/proc/stat").ok()?, &read_to_string("/proc/self/stat").ok()?)
    }

    /// The fields are those of proc(5).
    fn parse(machine: &str, process: &str) -> Option<Self> {
        let sum = |line: &str, first: usize, count: usize| -> Option<f64> {
            line.split_whitespace()
                .skip(first)
                .take(count)
                .map(|word| word.parse::<f64>().ok())
                .sum()
        };
        let (all, idle) = (sum(machine, 1, 8)?, sum(machine, 4, 2)?);
        let own = sum(process.rsplit_once(')')?.1, 11, 4)?;
        Some(Self { all, others: all - idle - own })
    }

    /// A sentence for the report, if the machine was busy between `self` and `end`.
    pub fn caution(self, end: Self) -> Option<String> {
        let (all, others) = (end.all - self.all, end.others - self.others);
        let percent = 100.0 * others / all;
        (all >= ENOUGH_TICKS && others >= BUSY * all).then(|| {
            format!("{BUSY_MACHINE} other programs used {percent:.0}% of the machine's CPUs during the run.")
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_runs_own_work_is_not_other_work() {
        let at = |user: u32, idle: u32, workers: u32| {
            let machine = format!("cpu  {user} 0 0 {idle} 0 0 0 0 0 0\ncpu0 1 2 3");
            Ticks::parse(&machine, &format!("7 (a) b) R 1 7 7 0 -1 0 9 9 0 0 0 0 {workers} 0 20"))
                .unwrap()
        };
        assert_eq!(at(50, 50, 0).caution(at(550, 550, 490)), None);
        assert!(at(50, 50, 0).caution(at(1050, 50, 500)).unwrap().contains("used 50%"));
        assert_eq!(at(50, 50, 0).caution(at(60, 50, 0)), None);
    }
}
