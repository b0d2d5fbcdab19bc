//! What a query reads from each row.

use anyhow::{Context, Result};

use super::data::{Data, Record};
use crate::lab::report::analysis::{operations, per_symbol};
use crate::lab::report::units::{listed, short};
use crate::lab::results::ratio::Estimate;
use crate::lab::results::{Column, INDEX_BYTES, PATTERNS_MEASURED, Status, Unit};

#[derive(Clone)]
pub struct Measure {
    pub name: String,
    pub label: String,
    pub unit: Unit,
    pub more_is_better: bool,
    /// It varies from run to run, so values are compared by their intervals.
    pub is_noisy: bool,
    pub is_hardware_counter: bool,
    pub is_ratio: bool,
}

impl Measure {
    fn new(name: &str, label: &str, unit: Unit, is_noisy: bool) -> Self {
        let (name, label, more_is_better) = (name.into(), label.into(), name == "throughput");
        Self {
            name,
            label,
            unit,
            more_is_better,
            is_noisy,
            is_hardware_counter: false,
            is_ratio: false,
        }
    }

    pub fn all(data: &Data) -> Vec<Self> {
        let on_bytes =
            data.values("alphabet").iter().all(|name| name.split('+').next() == Some("U8"));
        let speed = if on_bytes { "GB/s" } else { "symbols per ns" };
        // The text counts once for each pattern, however often it is read.
        let shares_a_pass = data
            .records
            .iter()
            .any(|record| record.row.patterns() > 1.0 && !record.scans_for_each_pattern());
        let throughput =
            &format!("throughput ({speed}{})", if shares_a_pass { " × patterns" } else { "" });
        let preparation = match data.records.iter().filter(|record| record.is_index()).count() {
            0 => "preparation per pattern",
            all if all == data.records.len() => "preparation per index",
            _ => "preparation per pattern or index",
        };
        let mut all = vec![
            Self::new("total", "time per pattern", Unit::Nanoseconds, true),
            Self::new("search", "search time per pattern", Unit::Nanoseconds, true),
            Self::new("prepare", preparation, Unit::Nanoseconds, true),
            Self::new("throughput", throughput, Unit::Plain, true),
            Self::new("operations", "bounded count per symbol", Unit::Plain, false),
            Self::new("bits", "bits per symbol", Unit::Plain, false),
            Self::new("build", "building time per symbol", Unit::Nanoseconds, true),
            Self::new("occurrence", "search time per occurrence", Unit::Nanoseconds, true),
        ];
        let metrics = data.runs.iter().flat_map(|(_, run)| &run.manifest.metrics);
        for Column { name, label, unit, varies, .. } in metrics {
            let name = if name == "peak_bytes" { "memory" } else { name };
            let per = if *unit == Unit::Plain { " per symbol" } else { "" };
            if name != PATTERNS_MEASURED && all.iter().all(|known| known.name != name) {
                // Of these metrics, only the hardware counters vary between runs.
                let measure = Self::new(name, &format!("{label}{per}"), *unit, *varies);
                all.push(Self { is_hardware_counter: *varies, ..measure });
            }
        }
        all
    }

    /// Whether it serves to compare indexes with each other.
    pub fn is_for_indexes(&self) -> bool {
        ["bits", "build", "occurrence", INDEX_BYTES].contains(&&*self.name)
    }

    pub(super) fn named(name: &str, data: &Data) -> Result<Self> {
        let all = Self::all(data);
        let found = all.iter().find(|known| known.name == name.replace('-', "_")).cloned();
        let choices = listed(all.iter().map(|known| &known.name), usize::MAX);
        found.with_context(|| format!("there is no measure `{name}`; choose from {choices}"))
    }

    /// How to show the ratios of values that have been read.
    pub(super) fn relative_to(self, baseline: &str) -> Self {
        let what = self.label.split(" per ").next().and_then(|what| what.split(" (").next());
        let label = format!("{} relative to {baseline}", what.unwrap_or_default());
        Self { label, unit: Unit::Plain, is_ratio: true, ..self }
    }

    /// A value with its unit, in brief.
    pub fn show(&self, value: f64) -> String {
        if self.is_ratio { short(value) + "×" } else { self.unit.tick(value) }
    }

    /// The row's value of this measure, or the reason why it has none.
    pub(super) fn of(&self, record: &Record) -> Result<Estimate, &'static str> {
        match record.row.status {
            Status::Ok => self.read(record).ok_or("not measured"),
            Status::Unsupported => Err("declined"),
            status => Err(status.name()),
        }
    }

    /// What the algorithm's declared bound allows, if this measure is the count that it limits.
    pub(super) fn bound(&self, Record { row, .. }: &Record) -> Option<f64> {
        row.number("bound")
            .filter(|_| self.name == "operations")
            .map(|bound| per_symbol(row, bound))
    }

    fn read(&self, record: &Record) -> Option<Estimate> {
        let Record { row, run, .. } = record;
        let (n, patterns) = (row.size("n") as f64, row.patterns());
        Some(match self.name.as_str() {
            "total" => row.total()?.map(|ns| ns / patterns),
            "throughput" => row.total()?.map(|ns| n * patterns / ns.max(1.0)),
            // An index is built once, however many patterns follow.
            "prepare" if record.is_index() => row.phase("prepare")?,
            "build" => row.phase("prepare").filter(|_| record.is_index())?.map(|ns| ns / n),
            "bits" => Estimate::bare(8.0 * row.number(INDEX_BYTES)? as f64 / n),
            "occurrence" => {
                let reported =
                    row.number("matches").filter(|&all| all > 0 && record.has_positions())?;
                row.phase("search")?.map(|ns| ns / reported as f64)
            }
            phase @ ("search" | "prepare") => row.phase(phase)?.map(|ns| ns / patterns),
            "operations" => Estimate::bare(per_symbol(row, operations(run, row)?)),
            "memory" => Estimate::bare(row.number("peak_bytes")? as f64),
            count if self.unit == Unit::Plain => {
                Estimate::bare(per_symbol(row, row.number(count)?))
            }
            metric => Estimate::bare(row.number(metric)? as f64),
        })
    }
}
