//! The rows of one or more runs, with every column open to a query.

use std::collections::{BTreeSet, HashMap};

use anyhow::{Result, ensure};

use crate::lab::names::parameters;
use crate::lab::report::analysis::ranking::failed_algorithms;
use crate::lab::report::analysis::{by_case, group_by};
use crate::lab::report::plot::Style;
use crate::lab::report::units::{distinct, listed};
use crate::lab::results::{ANSWER, Prepares, Row, Run};
use crate::lab::sorting::{sort_by, sort_by_key};

/// The column that says which folder a row is from.
pub const RUN: &str = "run";

#[derive(Clone, Copy)]
pub struct Record<'r> {
    pub row: &'r Row,
    pub run: &'r Run,
    pub run_label: &'r str,
    /// Its algorithm was wrong or crashed somewhere in the run.
    pub has_failed: bool,
    /// The number of its algorithm's style.
    pub style: usize,
}

impl<'r> Record<'r> {
    /// Empty if the row has none. The first release stored parameters only within the names.
    pub fn get(&self, column: &str) -> &'r str {
        let stored = if column == RUN { self.run_label } else { self.row.get(column) };
        if !stored.is_empty() {
            return stored;
        }
        let mut in_names = parameters(&self.row.family).chain(parameters(&self.row.algorithm));
        in_names.find(|&(key, _)| key == column).map_or("", |(_, value)| value)
    }

    /// Its run, case and algorithm.
    pub fn key(&self) -> [String; 3] {
        [self.run_label, &self.row.case, &self.row.algorithm].map(String::from)
    }

    pub fn is_index(&self) -> bool {
        self.run.manifest.is_index(&self.row.algorithm)
    }

    pub fn scans_for_each_pattern(&self) -> bool {
        let info = self.run.manifest.algorithm(&self.row.algorithm);
        info.is_none_or(|info| info.prepares == Prepares::EachPattern)
    }

    /// Whether it was timed on reporting each match, and not on counting.
    pub fn has_positions(&self) -> bool {
        let info = self.run.manifest.algorithm(&self.row.algorithm);
        let counts = self.run.manifest.only_counts() || self.row.answer() == "Count";
        !counts && info.is_some_and(|info| !info.plugin)
    }

    /// The name of the algorithm's parameter that this column holds, if it holds one.
    pub fn algorithm_parameter<'c>(&self, column: &'c str) -> Option<&'c str> {
        let is_familys = parameters(&self.row.family).any(|(key, _)| key == column);
        let is_size = self.run.manifest.axes.iter().any(|axis| axis.name == column);
        let name = column.strip_prefix("algorithm_").unwrap_or(column);
        let is_own = parameters(&self.row.algorithm).any(|(key, _)| key == name);
        (is_own && !is_familys && !is_size).then_some(name)
    }
}

#[derive(Clone)]
pub struct Data<'r> {
    pub records: Vec<Record<'r>>,
    /// Each with its label.
    pub runs: Vec<(&'r str, &'r Run)>,
    /// The columns that a figure can vary: the size axes, and then the numeric parameters.
    pub sweepable: Vec<&'r str>,
}

impl<'r> Data<'r> {
    pub fn new(runs: &[(&'r str, &'r Run)]) -> Self {
        let (mut records, mut styles, mut sweepable) = (Vec::new(), HashMap::new(), Vec::new());
        for &(run_label, run) in runs {
            for algorithm in style_order(run) {
                let next = styles.len();
                styles.entry(algorithm).or_insert(next);
            }
            let failed = failed_algorithms(run);
            for row in &run.rows {
                let has_failed = failed.contains(&*row.algorithm);
                let style = styles.get(&*row.algorithm).copied().unwrap_or(0);
                records.push(Record { row, run, run_label, has_failed, style });
            }
            let declared = run.manifest.axes.iter().chain(&run.manifest.parameters);
            sweepable.extend(declared.map(|column| &*column.name));
            let names = run.rows.iter().flat_map(|row| [&*row.family, &*row.algorithm]);
            let in_names = BTreeSet::from_iter(names).into_iter().flat_map(parameters);
            sweepable.extend(in_names.map(|(key, _)| key));
        }
        Self { records, runs: runs.to_vec(), sweepable: distinct(sweepable) }
    }

    pub fn subset(&self, keep: &dyn Fn(&Record) -> bool) -> Self {
        self.with_only(self.records.iter().copied().filter(keep).collect())
    }

    pub fn having(&self, column: &str, value: &str) -> Self {
        self.subset(&|record| record.get(column) == value)
    }

    /// A part for each answer. Counting comes first.
    pub fn each_answer(&self) -> Vec<Self> {
        let mut parts = self.split(&|record| record.row.answer().into());
        sort_by_key(&mut parts, |part| part.records[0].row.answer());
        parts
    }

    /// How many records have each value of a column.
    pub fn counts(&self, column: &str) -> HashMap<&'r str, usize> {
        let mut counts = HashMap::new();
        for record in &self.records {
            *counts.entry(record.get(column)).or_default() += 1;
        }
        counts
    }

    /// A part of it, with the same styles.
    pub fn with_only(&self, records: Vec<Record<'r>>) -> Self {
        Self { records, runs: self.runs.clone(), sweepable: self.sweepable.clone() }
    }

    /// Its parts with one key each, in the order of their first records.
    pub fn split(&self, key: &dyn Fn(Record<'r>) -> String) -> Vec<Self> {
        group_by(self.records.clone(), key).into_iter().map(|part| self.with_only(part)).collect()
    }

    pub fn values(&self, column: &str) -> Vec<&'r str> {
        values(self.records.iter().copied(), column)
    }

    /// The columns that can tell one case from another, or one algorithm from another.
    pub fn axes(&self) -> impl Iterator<Item = &'r str> {
        let has_answers = self.runs.iter().any(|(_, run)| run.manifest.has_both_answers());
        self.sweepable
            .iter()
            .copied()
            .chain(["family", "alphabet"])
            .chain(has_answers.then_some(ANSWER))
    }

    pub fn require_column(&self, column: &str) -> Result<()> {
        let is_stored =
            self.runs.iter().any(|(_, run)| run.columns.iter().any(|own| own == column));
        let axes = || self.axes().chain(["algorithm", RUN]);
        ensure!(
            is_stored || axes().any(|axis| axis == column),
            "there is no column `{column}`; choose from {}, or another column of results.csv",
            listed(axes(), usize::MAX)
        );
        Ok(())
    }

    pub fn label<'a>(&'a self, column: &'a str) -> &'a str {
        let mut axes = self.runs.iter().flat_map(|(_, run)| &run.manifest.axes);
        let label = axes.find(|axis| axis.name == column).map_or(column, |axis| &axis.label);
        if label == "sigma" { "σ" } else { label }
    }
}

/// The different values in a column: ascending if they are numbers, and else as they first appear.
pub fn values<'r>(records: impl IntoIterator<Item = Record<'r>>, column: &str) -> Vec<&'r str> {
    in_order(records.into_iter().map(|record| record.get(column)).collect())
}

fn in_order(cells: Vec<&str>) -> Vec<&str> {
    let mut values = distinct(cells);
    values.retain(|value| !value.is_empty());
    if values.iter().all(|value| value.parse::<f64>().is_ok()) {
        let number = |value: &str| value.parse::<f64>().unwrap_or_default();
        sort_by(&mut values, |a, b| number(a).total_cmp(&number(b)));
    }
    values
}

/// The order in which algorithms get styles: as listed, or fastest first if there are more algorithms
/// than colours. Figures draw the fastest ones, which then have different colours.
fn style_order(run: &Run) -> Vec<&str> {
    let mut order = Vec::from_iter(run.manifest.algorithms.iter().map(|info| &*info.name));
    if order.len() > Style::COLOURS {
        let mut merits: HashMap<&str, f64> = HashMap::new();
        for case in by_case(&run.rows) {
            let best = case.iter().filter_map(|row| row.time()).fold(f64::MAX, f64::min);
            for row in case {
                *merits.entry(&row.algorithm).or_default() +=
                    row.time().map_or(0.0, |ns| best / ns);
            }
        }
        let merit = |name: &str| merits.get(name).copied().unwrap_or(0.0);
        sort_by(&mut order, |a, b| merit(b).total_cmp(&merit(a)));
    }
    order
}
