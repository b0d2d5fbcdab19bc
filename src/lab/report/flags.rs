//! The reasons to doubt one cell's time.

use std::collections::HashMap;

use crate::lab::results::{CARRIES_WORK_OVER, MISSES_PRECISION, Row, Run};

/// The gravest come first.
#[derive(Clone, Copy, PartialEq)]
pub enum Flag {
    Disturbed,
    OneProcess,
    FewSamples,
    Estimate,
    FirstCalls,
    Imprecise,
    Noisy,
    Learned,
}

impl Flag {
    pub const ALL: [Self; 8] = [
        Self::Disturbed,
        Self::OneProcess,
        Self::FewSamples,
        Self::Estimate,
        Self::FirstCalls,
        Self::Imprecise,
        Self::Noisy,
        Self::Learned,
    ];

    pub fn name(self) -> &'static str {
        match self {
            Self::Disturbed => "Disturbed",
            Self::OneProcess => "One process",
            Self::FewSamples => "Few samples",
            Self::Estimate => "Estimate",
            Self::FirstCalls => "First calls",
            Self::Imprecise => "Imprecise",
            Self::Noisy => "Noisy",
            Self::Learned => "Learned",
        }
    }

    pub fn meaning(self) -> &'static str {
        match self {
            Self::Disturbed => {
                "a fixed loop ran over 20% slower than when calm, so the machine was busy; \
                 --repeat-disturbed measures them again"
            }
            Self::OneProcess => {
                "all samples come from one process, so intervals and verdicts are too sure of themselves"
            }
            Self::FewSamples => "there are under six samples, so an interval is rough or missing",
            Self::Estimate => {
                "cell_ms left time for only some of the patterns, and the time is scaled up to all"
            }
            Self::FirstCalls => {
                "a plugin keeps work for its later calls, so only its first pass in each process is timed"
            }
            Self::Imprecise => MISSES_PRECISION,
            Self::Noisy => "the interval reaches more than 5% from the median",
            Self::Learned => {
                "the input is small enough for the branch predictor to learn, \
                 and a first search takes over 25% longer than shown"
            }
        }
    }
}

/// Tells the flags of a run's rows.
pub struct Flags<'r> {
    disturbed: HashMap<(&'r str, &'r str), f64>,
}

impl<'r> Flags<'r> {
    pub fn new(run: &'r Run) -> Self {
        Self { disturbed: run.disturbed() }
    }

    pub fn has(&self, row: &Row, flag: Flag) -> bool {
        match flag {
            Flag::Disturbed => self.disturbed.contains_key(&row.key()),
            Flag::OneProcess => row.is_from_one_process(),
            Flag::FewSamples => row.has_few_samples(),
            Flag::Estimate => row.is_estimate(),
            Flag::FirstCalls => row.note.contains(CARRIES_WORK_OVER),
            Flag::Imprecise => row.note.contains(MISSES_PRECISION),
            Flag::Noisy => row.is_noisy(),
            Flag::Learned => row.was_learned(),
        }
    }

    /// Each flag that some of the rows have, with their number.
    pub fn counts(&self, rows: &[&Row]) -> Vec<(Flag, usize)> {
        let count = |flag| (flag, rows.iter().filter(|row| self.has(row, flag)).count());
        Flag::ALL.into_iter().map(count).filter(|&(_, cells)| cells > 0).collect()
    }
}
