//! A query's result: for each block, series of values along the axes.

use std::cmp::Ordering;
use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};

use anyhow::{Result, ensure};

use super::{CHOICES, Measure};
use crate::lab::report::analysis::contest::Contest;
use crate::lab::report::plot::Style;
use crate::lab::report::units::listed;
use crate::lab::results::ratio::{Estimate, Margin, Ratio};
use crate::lab::sorting::sort_by;

/// The reason for a cell that has no row at all.
pub const NOT_RUN: &str = "not run";

pub struct Grid {
    pub measure: Measure,
    pub margin: Margin,
    pub axes: Vec<Dimension>,
    pub facet: Option<Dimension>,
    /// One for each value of the facet, the column that splits the result into panels. Without it, one.
    pub blocks: Vec<Block>,
    /// A subtitle: what all its cases share, and any warning about how they were measured.
    pub context: String,
    /// What was left out.
    pub notes: Vec<String>,
    /// The run, case and algorithm of each row that it is made from.
    pub sources: HashSet<[String; 3]>,
}

pub struct Dimension {
    pub column: String,
    pub label: String,
    /// As they are stored.
    pub values: Vec<String>,
    /// As people read them.
    pub names: Vec<String>,
    /// `None` unless all its values are numbers.
    pub numbers: Option<Vec<f64>>,
    /// The index of each value.
    pub(super) indices: HashMap<String, usize>,
}

pub struct Block {
    pub title: Option<String>,
    pub series: Vec<Series>,
}

#[derive(Clone)]
pub struct Series {
    pub name: String,
    pub style: Style,
    /// By the index of its value on each axis.
    pub points: BTreeMap<Vec<usize>, Point>,
}

#[derive(Clone)]
pub struct Point {
    /// The value, or the reason why there is none.
    pub amount: Result<Estimate, &'static str>,
    /// What the algorithm's declared bound allows.
    pub bound: Option<f64>,
    /// The label of the run that it is from, and its algorithm there.
    pub run: String,
    pub algorithm: String,
    /// If the series is the best of a group, the label of the member that was best here. If it is one of
    /// a curve along a parameter, its value of that.
    pub mark: Option<String>,
    pub is_estimate: bool,
    pub is_process: bool,
    /// Its algorithm was wrong or crashed on another case.
    pub has_failed: bool,
}

impl Grid {
    /// Those of each block in turn.
    pub fn series(&self) -> impl Iterator<Item = &Series> {
        self.blocks.iter().flat_map(|block| &block.series)
    }

    pub fn points(&self) -> impl Iterator<Item = &Point> {
        self.series().flat_map(|series| series.points.values())
    }

    pub fn require_values(&self) -> Result<()> {
        let reasons = listed(self.points().filter_map(|point| point.value().err()), CHOICES);
        let has_any = self.points().any(|point| point.amount.is_ok());
        ensure!(has_any, "no selected row has a value of `{}`: {reasons}", self.measure.name);
        Ok(())
    }
}

impl Dimension {
    /// As `m = 8`, or only the name where that says enough.
    pub fn describe(&self, index: usize) -> String {
        let name = &self.names[index];
        let is_number = self.numbers.is_some() && name.starts_with(|c: char| c.is_ascii_digit());
        if is_number { format!("{} = {name}", self.label) } else { name.clone() }
    }
}

impl Point {
    pub fn value(&self) -> Result<f64, &'static str> {
        self.amount.as_ref().map(|amount| amount.value).map_err(|&reason| reason)
    }

    /// Its value over that of another point of the same cell, if both have one.
    pub(super) fn over(&self, other: &Self, measure: &Measure) -> Option<Ratio> {
        let (a, b) = (self.amount.as_ref().ok()?, other.amount.as_ref().ok()?);
        Some(
            if !measure.is_noisy || (&self.run, &self.algorithm) == (&other.run, &other.algorithm) {
                Ratio::exact(a.value, b.value)
            } else if self.run == other.run {
                Ratio::paired(a, b)
            } else {
                Ratio::unpaired(a, b)
            },
        )
    }

    /// Less for the better point. Whole processes come after the rest, then failed algorithms, and last
    /// the points that have no value.
    pub(super) fn compare(&self, other: &Self, measure: &Measure) -> Ordering {
        let (Ok(a), Ok(b)) = (self.value(), other.value()) else {
            return self.amount.is_err().cmp(&other.amount.is_err());
        };
        let by_class =
            (self.has_failed, self.is_process).cmp(&(other.has_failed, other.is_process));
        let by_value = a.total_cmp(&b);
        by_class.then(if measure.more_is_better { by_value.reverse() } else { by_value })
    }
}

impl Block {
    pub fn cells(&self) -> BTreeSet<&Vec<usize>> {
        self.series.iter().flat_map(|series| series.points.keys()).collect()
    }

    /// The contest in one cell, between the indices of the series.
    pub fn contest(&self, cell: &[usize], Grid { measure, margin, .. }: &Grid) -> Contest<usize> {
        let mut points = Vec::new();
        for (index, series) in self.series.iter().enumerate() {
            if let Some(point) = series.points.get(cell).filter(|point| !point.has_failed) {
                points.push((index, point));
            }
        }
        sort_by(&mut points, |a, b| a.1.compare(b.1, measure));
        let alike = points.iter().filter(|(_, point)| point.is_process == points[0].1.is_process);
        let field =
            Vec::from_iter(alike.filter(|(_, point)| point.amount.is_ok()).map(|&(at, _)| at));
        let cost_over = |a: usize, b: usize| {
            let [a, b] = if measure.more_is_better { [b, a] } else { [a, b] };
            let [a, b] = [a, b].map(|index| &self.series[index].points[cell]);
            a.over(b, measure).expect("both have values")
        };
        Contest::new(&field, cost_over, if measure.is_noisy { *margin } else { Margin::NONE })
    }
}
