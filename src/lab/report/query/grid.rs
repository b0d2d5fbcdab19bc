//! A query's result: for each block, series of values along the axes.

use std::collections::BTreeMap;

use anyhow::{Result, ensure};

use super::{Amount, CHOICES, Measure};
use crate::lab::report::analysis::ranking::TIE;
use crate::lab::report::plot::Style;
use crate::lab::report::units::listed;

pub struct Grid {
    pub measure: Measure,
    pub axes: Vec<Dimension>,
    pub facet: Option<Dimension>,
    /// One for each value of the facet, the column that splits the result into panels. Without it, one.
    pub blocks: Vec<Block>,
    /// A subtitle: what all its cases share, and any warning about how they were measured.
    pub context: String,
    /// What was left out.
    pub notes: Vec<String>,
}

pub struct Dimension {
    pub column: String,
    pub label: String,
    /// As they are stored.
    pub values: Vec<String>,
    /// As people read them.
    pub names: Vec<String>,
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
    pub amount: Result<Amount, &'static str>,
    /// If the series is the best of a group, the label of the member that was best here.
    pub mark: Option<String>,
    pub is_estimate: bool,
    pub is_process: bool,
    /// Its algorithm was wrong or crashed on another case.
    pub has_failed: bool,
}

impl Grid {
    pub fn points(&self) -> impl Iterator<Item = &Point> {
        self.blocks.iter().flat_map(|block| &block.series).flat_map(|series| series.points.values())
    }

    pub fn require_values(&self) -> Result<()> {
        let reasons = listed(self.points().filter_map(|point| point.amount.err()), CHOICES);
        let has_any = self.points().any(|point| point.amount.is_ok());
        ensure!(has_any, "no selected row has a value of `{}`: {reasons}", self.measure.name);
        Ok(())
    }
}

impl Dimension {
    /// `None` unless all its values are numbers.
    pub fn numbers(&self) -> Option<Vec<f64>> {
        self.values
            .iter()
            .map(|value| value.parse().ok().filter(|number: &f64| number.is_finite()))
            .collect()
    }

    /// As `m = 8`, or only the name where that says enough.
    pub fn describe(&self, index: usize) -> String {
        let is_plain =
            self.numbers().is_some() && self.names[index].starts_with(|c: char| c.is_ascii_digit());
        if is_plain {
            format!("{} = {}", self.label, self.names[index])
        } else {
            self.names[index].clone()
        }
    }
}

impl Point {
    /// A sort key, lowest for the best. Whole processes come after the rest, and failed algorithms last.
    pub(super) fn rank(&self, measure: &Measure) -> Option<(u8, f64)> {
        let value = self.amount.ok()?.value;
        Some((
            2 * u8::from(self.has_failed) + u8::from(self.is_process),
            if measure.more_is_better { -value } else { value },
        ))
    }
}

impl Block {
    /// The indices of the best series in a cell and of those that tie with it, and the factor by which
    /// the best beats the first that does not tie.
    pub fn winners(&self, cell: &[usize], measure: &Measure) -> (Vec<usize>, Option<f64>) {
        let entry = |(number, series): (usize, &Series)| {
            let point = series.points.get(cell).filter(|point| !point.has_failed)?;
            Some((point.rank(measure)?, point.amount.ok()?, number))
        };
        let mut field = Vec::from_iter(self.series.iter().enumerate().filter_map(entry));
        field.sort_by(|(a, ..), (b, ..)| a.0.cmp(&b.0).then(a.1.total_cmp(&b.1)));
        let Some(&((class, _), best, _)) = field.first() else { return (Vec::new(), None) };
        field.retain(|((own, _), ..)| *own == class);
        let factor = |other: Amount| other.value.max(best.value) / other.value.min(best.value);
        let ties = |other: Amount| {
            let overlap = best.band.zip(other.band).is_some_and(|(a, b)| a.0 <= b.1 && b.0 <= a.1);
            other.value == best.value || measure.is_noisy && (factor(other) <= TIE || overlap)
        };
        let (tied, others): (Vec<_>, Vec<_>) =
            field.into_iter().partition(|&(_, amount, _)| ties(amount));
        (
            tied.into_iter().map(|(.., number)| number).collect(),
            others.first().map(|next| factor(next.1)),
        )
    }
}
