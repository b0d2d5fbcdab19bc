//! What a query reads from each row.

use anyhow::{Result, bail};

use super::data::{Data, Record};
use crate::lab::report::analysis::{operations, per_symbol};
use crate::lab::report::units::{listed, short};
use crate::lab::results::statistics::median_interval;
use crate::lab::results::{Column, PATTERNS_MEASURED, Row, Status, Unit};

#[derive(Clone)]
pub struct Measure {
    pub name: String,
    pub label: String,
    pub unit: Unit,
    pub more_is_better: bool,
    /// It varies from run to run, so near values tie.
    pub is_noisy: bool,
    pub is_ratio: bool,
    reading: Reading,
}

#[derive(Clone)]
enum Reading {
    Total,
    /// A phase's column, and that of its samples.
    Phase(&'static str, &'static str),
    Throughput,
    /// The count that the algorithm's bound limits.
    Operations,
    PerSymbol(String),
    Whole(String),
}

/// A measure's value, with its 95% interval and its declared bound if it has them.
#[derive(Clone, Copy)]
pub struct Amount {
    pub value: f64,
    pub band: Option<(f64, f64)>,
    pub bound: Option<f64>,
}

impl Amount {
    pub fn map(self, f: impl Fn(f64) -> f64) -> Self {
        let band = self.band.map(|(low, high)| (f(low).min(f(high)), f(low).max(f(high))));
        Self { value: f(self.value), band, bound: self.bound.map(&f) }
    }
}

impl Measure {
    pub fn all(data: &Data) -> Vec<Self> {
        let new = |name: &str, label: &str, unit: Unit, is_noisy: bool, reading: Reading| Self {
            name: name.into(),
            label: label.into(),
            unit,
            more_is_better: matches!(reading, Reading::Throughput),
            is_noisy,
            is_ratio: false,
            reading,
        };
        let time = |name: &str, label: &str, reading: Reading| {
            new(name, label, Unit::Nanoseconds, true, reading)
        };
        let on_bytes =
            data.records.iter().all(|record| record.row.alphabet.split('+').next() == Some("U8"));
        let throughput = if on_bytes { "throughput (GB/s)" } else { "throughput (symbols per ns)" };
        let mut all = vec![
            time("total", "time per pattern", Reading::Total),
            time(
                "search",
                "search time per pattern",
                Reading::Phase("search_ns", "search_samples_ns"),
            ),
            time(
                "prepare",
                "preparation per pattern",
                Reading::Phase("prepare_ns", "prepare_samples_ns"),
            ),
            new("throughput", throughput, Unit::Plain, true, Reading::Throughput),
            new("operations", "bounded count per symbol", Unit::Plain, false, Reading::Operations),
        ];
        for Column { name, label, unit, varies, .. } in
            data.runs.iter().flat_map(|run| &run.manifest.metrics)
        {
            let public = if name == "peak_bytes" { "memory" } else { name };
            if name != PATTERNS_MEASURED && all.iter().all(|known| known.name != public) {
                all.push(match unit {
                    Unit::Plain => new(
                        public,
                        &format!("{label} per symbol"),
                        *unit,
                        *varies,
                        Reading::PerSymbol(name.clone()),
                    ),
                    _ => new(public, label, *unit, *varies, Reading::Whole(name.clone())),
                });
            }
        }
        all
    }

    pub fn named(name: &str, data: &Data) -> Result<Self> {
        let all = Self::all(data);
        match all.iter().find(|known| known.name == name.replace('-', "_")) {
            Some(measure) => Ok(measure.clone()),
            None => bail!(
                "there is no measure `{name}`; choose from {}",
                listed(all.iter().map(|one| &one.name), usize::MAX)
            ),
        }
    }

    pub fn relative_to(self, baseline: &str) -> Self {
        let what = self.label.split(" per ").next().and_then(|what| what.split(" (").next());
        let label = format!("{} relative to {baseline}", what.unwrap_or_default());
        Self { label, unit: Unit::Plain, is_ratio: true, ..self }
    }

    /// A value with its unit, in brief.
    pub fn show(&self, value: f64) -> String {
        if self.is_ratio { short(value) + "×" } else { self.unit.tick(value) }
    }

    /// The row's value of this measure, or the reason why it has none.
    pub fn of(&self, Record { row, run, .. }: &Record) -> Result<Amount, &'static str> {
        match row.status {
            Status::Ok => {}
            Status::Unsupported => return Err("declined"),
            status => return Err(status.name()),
        }
        let patterns = row.size("patterns").max(1) as f64;
        let exact = |value: f64| Amount { value, band: None, bound: None };
        let total = || {
            Some(Amount {
                band: row.interval().filter(|_| !row.has_few_samples()),
                ..exact(row.time()?)
            })
        };
        let amount = || match &self.reading {
            Reading::Total => Some(total()?.map(|ns| ns / patterns)),
            Reading::Phase(column, samples) => {
                let band = interval(row, samples).filter(|_| !row.has_few_samples());
                let value = row.number(column)? as f64;
                let band = band.map(|(low, high)| (low.min(value), high.max(value)));
                Some(Amount { band, ..exact(value) }.map(|ns| ns / patterns))
            }
            Reading::Throughput => Some(total()?.map(|ns| row.size("n") as f64 * patterns / ns)),
            Reading::Operations => {
                let bound = row.number("bound").map(|bound| per_symbol(row, bound));
                Some(Amount { bound, ..exact(per_symbol(row, operations(run, row)?)) })
            }
            Reading::PerSymbol(column) => Some(exact(per_symbol(row, row.number(column)?))),
            Reading::Whole(column) => Some(exact(row.number(column)? as f64)),
        };
        amount().ok_or("not measured")
    }
}

fn interval(row: &Row, column: &str) -> Option<(f64, f64)> {
    let samples =
        row.cells.get(column)?.split_whitespace().filter_map(|sample| sample.parse().ok());
    median_interval(&Vec::from_iter(samples.filter(|ns: &f64| ns.is_finite())))
}
