//! One line of `results.csv`.

use std::collections::BTreeMap;
use std::fmt;

use serde::{Deserialize, Serialize};

use super::ratio::Estimate;
use super::statistics::{
    CLOCK_FACTOR, MAX_SAMPLES, MIN_SAMPLES, at_least, median_interval, time_interval,
};

/// The form of the answer. A competitor that cannot give positions always counts.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Job {
    #[default]
    Positions,
    Count,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Status {
    #[default]
    Ok,
    Wrong,
    Crashed,
    Timeout,
    Unsupported,
    Skipped,
}

impl Status {
    pub const ALL: [Self; 6] =
        [Self::Ok, Self::Wrong, Self::Crashed, Self::Timeout, Self::Unsupported, Self::Skipped];

    pub fn name(self) -> &'static str {
        match self {
            Self::Ok => "ok",
            Self::Wrong => "wrong",
            Self::Crashed => "crashed",
            Self::Timeout => "timeout",
            Self::Unsupported => "unsupported",
            Self::Skipped => "skipped",
        }
    }

    /// Whether it ends the worker.
    pub fn is_fatal(self) -> bool {
        matches!(self, Self::Crashed | Self::Timeout)
    }

    pub fn is_fault(self) -> bool {
        matches!(self, Self::Wrong | Self::Crashed)
    }
}

impl fmt::Display for Status {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.pad(self.name())
    }
}

/// The column that says `Count` or `Positions`, in a run that has both.
pub const ANSWER: &str = "answer";
/// The column that says how a program was timed.
pub const TIMING: &str = "timing";
/// The column that says what differs between a row's samples: `processes`, or `seeds` and processes.
pub const SAMPLED_OVER: &str = "sampled_over";
/// Its value if each sample is of another draw.
pub const SEEDS: &str = "seeds";
/// The column that says how many of the patterns `cell_ms` left time for.
pub const PATTERNS_MEASURED: &str = "patterns_measured";

/// The column that has the size of a finished index.
pub const INDEX_BYTES: &str = "index_bytes";

/// Parts of a note, which the report looks for.
pub const REPLAY_WITH: &str = "; replay with ";
pub const CARRIES_WORK_OVER: &str = "it keeps work for later calls, so only first calls are timed";
pub const MISSES_PRECISION: &str = "sampling ended before the precision was reached";

#[derive(Clone, Copy)]
pub enum Timing {
    WholeProcess,
    Own,
}

impl Timing {
    pub fn name(self) -> &'static str {
        match self {
            Self::WholeProcess => "whole process",
            Self::Own => "own clock",
        }
    }

    pub fn remark(self) -> &'static str {
        match self {
            Self::WholeProcess => "timed as a whole process",
            Self::Own => "timed by its own clock",
        }
    }
}

/// One algorithm on one case.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Row {
    pub case: String,
    pub family: String,
    pub alphabet: String,
    pub algorithm: String,
    pub status: Status,
    pub note: String,
    pub host: String,
    pub cpu: String,
    /// All other cells that are not empty, by column: sizes, measurements, and a user's own.
    pub cells: BTreeMap<String, String>,
}

/// A row is noisy if an end of its interval is further from the median than this share of the median.
const NOISY: f64 = 0.05;
/// If scrambling the branch predictor makes a search this many times slower, it had learned the input.
const LEARNED: f64 = 1.25;

impl Row {
    pub fn key(&self) -> (&str, &str) {
        (&self.case, &self.algorithm)
    }

    /// The cell in any column. It is empty if the row has none.
    pub fn get(&self, column: &str) -> &str {
        match column {
            "case" => &self.case,
            "family" => &self.family,
            "alphabet" => &self.alphabet,
            "algorithm" => &self.algorithm,
            "status" => self.status.name(),
            "note" => &self.note,
            "host" => &self.host,
            "cpu" => &self.cpu,
            _ => self.cells.get(column).map_or("", String::as_str),
        }
    }

    /// Empty unless its run has both answers. Nothing may be ranked, averaged or fitted across them.
    pub fn answer(&self) -> &str {
        self.get(ANSWER)
    }

    /// `None` if it was not measured.
    pub fn number(&self, column: &str) -> Option<u64> {
        self.cells.get(column)?.parse().ok()
    }

    /// Its value on an axis, or 0 if its task has no such axis.
    pub fn size(&self, axis: &str) -> u64 {
        self.number(axis).unwrap_or(0)
    }

    /// What to divide by for a value per pattern.
    pub fn patterns(&self) -> f64 {
        self.size("patterns").max(1) as f64
    }

    /// The total time, if the row may be ranked.
    pub fn time(&self) -> Option<f64> {
        self.number("total_ns").filter(|_| self.status == Status::Ok).map(|ns| ns.max(1) as f64)
    }

    /// The 95% confidence interval of [`time`](Self::time), if it has one.
    pub fn interval(&self) -> Option<(f64, f64)> {
        let time = self.time().filter(|_| self.number("samples") != Some(1))?;
        let end = |column: &str| Some(self.number(column)?.max(1) as f64);
        Some((end("total_ns_low")?.min(time), end("total_ns_high")?.max(time)))
    }

    /// The total time, with all that is known of its noise.
    pub fn total(&self) -> Option<Estimate> {
        let (prepare, search) = (self.samples_of("prepare"), self.samples_of("search"));
        let samples = prepare.iter().zip(search).map(|(prepare, search)| prepare + search);
        Some(self.estimate(self.time()?, self.interval(), samples.collect()))
    }

    /// The same for `prepare` or `search`.
    pub fn phase(&self, name: &str) -> Option<Estimate> {
        let (ns, samples) = (self.number(&format!("{name}_ns"))? as f64, self.samples_of(name));
        let interval_of = if self.is_from_one_process() { median_interval } else { time_interval };
        let interval = self.clock_factor().zip(interval_of(&samples));
        Some(self.estimate(ns, interval.map(|(factor, own)| at_least(factor, ns, own)), samples))
    }

    /// How much the stored interval allows for the CPU's clock, if there is one.
    fn clock_factor(&self) -> Option<f64> {
        let (time, (low, high)) = self.time().zip(self.interval())?;
        let most = if self.is_from_one_process() { 1.0 } else { CLOCK_FACTOR };
        Some((time / low).min(high / time).min(most))
    }

    fn samples_of(&self, phase: &str) -> Vec<f64> {
        let words = self.get(&format!("{phase}_samples_ns")).split_whitespace();
        let numbers = words.filter_map(|word| word.parse().ok());
        numbers.filter(|ns: &f64| ns.is_finite()).take(MAX_SAMPLES).collect()
    }

    fn estimate(&self, value: f64, interval: Option<(f64, f64)>, samples: Vec<f64>) -> Estimate {
        if self.is_estimate() {
            // Its samples say nothing of the patterns that were left out.
            Estimate::bare(value)
        } else if self.is_from_one_process() {
            Estimate { interval, ..Estimate::bare(value) }
        } else {
            Estimate { value, interval, samples, is_by_draw: self.get(SAMPLED_OVER) == SEEDS }
        }
    }

    /// The path, within the run's folder, of the experiment that repeats its fault.
    pub fn replay(&self) -> Option<&str> {
        let (_, path) = self.note.rsplit_once(REPLAY_WITH)?;
        path.starts_with("wrong/").then_some(path)
    }

    /// Whether an earlier release timed it. Its interval then covers only the noise within a process.
    pub fn is_from_one_process(&self) -> bool {
        self.time().is_some() && self.get(SAMPLED_OVER).is_empty()
    }

    /// Whether its time includes starting a process and reading the input. Such rows are ranked apart.
    pub fn is_whole_process(&self) -> bool {
        self.get(TIMING).trim() == Timing::WholeProcess.name()
    }

    /// Whether its time is scaled up from some of the patterns.
    pub fn is_estimate(&self) -> bool {
        self.number(PATTERNS_MEASURED).is_some_and(|measured| measured < self.size("patterns"))
    }

    /// Whether it has too few samples for an interval that assumes nothing.
    pub fn has_few_samples(&self) -> bool {
        self.number("samples").is_some_and(|samples| samples < MIN_SAMPLES as u64)
    }

    pub fn is_noisy(&self) -> bool {
        let Some((time, (low, high))) = self.time().zip(self.interval()) else { return false };
        (high - time).max(time - low) > NOISY * time
    }

    /// Whether repeating the input made the time much shorter than a first search would be.
    pub fn was_learned(&self) -> bool {
        let unlearned = self.number("unlearned_ns").unwrap_or(0) as f64;
        self.time().is_some_and(|time| unlearned > LEARNED * time)
    }
}
