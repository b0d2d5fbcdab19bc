//! Turning a query and the rows into a [`Grid`].

use std::collections::{BTreeMap, HashMap, HashSet};

use anyhow::{Result, bail, ensure};

use super::captions::{context, readable};
use super::data::{Data, RUN, Record};
use super::lineup::{Lineup, styles};
use super::{Block, CHOICES, Dimension, Grid, Measure, Point, Query, Series, tunings};
use crate::lab::names::values::combinations;
use crate::lab::report::plot::Style;
use crate::lab::report::units::{listed, plural};
use crate::lab::results::ANSWER;
use crate::lab::results::ratio::Estimate;

/// Several cases fall in one cell, or both answers in one series.
#[derive(Debug, thiserror::Error)]
#[error("{message}")]
pub struct Ambiguous {
    /// The first column in which they differ.
    pub column: String,
    message: String,
}

type Points = BTreeMap<Vec<usize>, Point>;

impl Query {
    /// With no axes, the series that differ only in one parameter share a name and a style.
    pub fn grid(&self, data: &Data, measure: &str, axes: &[&str]) -> Result<Grid> {
        let has_no_axes = axes.is_empty();
        let columns = Vec::from_iter(axes.iter().copied().chain(self.facet.as_deref()));
        for (index, column) in columns.iter().enumerate() {
            data.require_column(column)?;
            ensure!(!columns[..index].contains(column), "`{column}` cannot be on two axes");
        }
        let mut records = self.select(data)?;
        let (mut lineups, baseline) = self.lineups(&records, &columns)?;
        let members: HashSet<_> = lineups.iter().flat_map(|lineup| &lineup.members).collect();
        records.retain(|record| members.contains(&record.row.algorithm.as_str()));
        let notes = keep_those_with(&columns, &mut records, data)?;
        let data = &data.with_only(records);
        let mut axes = Vec::from_iter(columns.iter().map(|column| self.dimension(data, column)));
        refuse_both_answers(data, &columns)?;
        refuse_several_cases(data, &axes)?;
        let mut measure = Measure::named(measure, data)?;

        let mut records: HashMap<&str, Vec<Record>> = HashMap::new();
        for record in &data.records {
            records.entry(&record.row.algorithm).or_default().push(*record);
        }
        lineups.retain(|lineup| lineup.members.iter().any(|member| records.contains_key(member)));
        let base = lineups.iter().position(|lineup| Some(&lineup.name) == baseline.as_ref());
        if has_no_axes {
            let may_join = |lineup: &&mut Lineup| {
                let own =
                    records.get(&*lineup.name).filter(|_| lineup.is_shown && !lineup.is_group);
                own.is_some_and(|own| own.iter().all(|record| !record.has_failed))
                    && self.renamed(&lineup.name).is_none()
            };
            tunings::join(lineups.iter_mut().filter(may_join).collect());
        }
        let values = axes.iter().flat_map(|axis| &axis.values);
        let names = lineups.iter().map(|lineup| &lineup.name).chain(values);
        for (old, _) in &self.rename {
            if !names.clone().any(|name| name == old) {
                bail!("--rename: there is no `{old}`; choose from {}", listed(names, CHOICES));
            }
        }

        // Several runs have a series each, unless the run is on an axis.
        let runs = match data.runs.len() > 1 && !columns.contains(&RUN) {
            true => data.runs.iter().map(|&(label, _)| Some(label)).collect(),
            false => vec![None],
        };
        let in_run = |lineup: &Lineup, run| points(lineup, run, &records, &axes, &measure);
        let mut all = Vec::new();
        for (lineup, style) in lineups.iter().zip(styles(&lineups, &records)) {
            for (number, &run) in runs.iter().enumerate() {
                let mut points = in_run(lineup, run);
                if !lineup.is_shown || points.is_empty() {
                    continue;
                }
                if baseline.is_some() {
                    divide(
                        &mut points,
                        &base.map_or(Points::new(), |base| in_run(&lineups[base], run)),
                        &measure,
                    );
                }
                let mut name = self.renamed(&lineup.name).unwrap_or(lineup.name.clone());
                if let Some(label) = run {
                    name += &format!(" ({label})");
                }
                if points.values().any(|point| point.is_process) {
                    name += " (whole process)";
                }
                let style = Style::nth(style).in_run(run.map(|_| number));
                all.push(Series { name, style, points });
            }
        }
        if let Some(baseline) = baseline {
            measure = measure.relative_to(&self.renamed(&baseline).unwrap_or(baseline));
        }
        let facet = axes.pop_if(|_| self.facet.is_some());
        let blocks = match &facet {
            Some(facet) => blocks(all, facet),
            None => vec![Block { title: None, series: all }],
        };
        Ok(Grid {
            measure,
            margin: self.margin,
            axes,
            facet,
            blocks,
            context: context(data, &columns),
            notes,
            sources: data.records.iter().map(Record::key).collect(),
        })
    }

    fn dimension(&self, data: &Data, column: &str) -> Dimension {
        let values = Vec::from_iter(data.values(column).into_iter().map(String::from));
        let name = |value: &String| self.renamed(value).unwrap_or_else(|| readable(column, value));
        let finite = |value: &String| value.parse().ok().filter(|number: &f64| number.is_finite());
        Dimension {
            column: column.into(),
            label: data.label(column).into(),
            names: values.iter().map(name).collect(),
            numbers: values.iter().map(finite).collect(),
            indices: values.iter().cloned().zip(0..).collect(),
            values,
        }
    }
}

/// Drops the records that lack one of the columns, and returns notes that say so. An algorithm that only
/// lacks another's parameter is kept.
fn keep_those_with(columns: &[&str], records: &mut Vec<Record>, all: &Data) -> Result<Vec<String>> {
    let mut notes = Vec::new();
    for column in columns {
        let before = records.len();
        if records.iter().all(|record| record.algorithm_parameter(column).is_none()) {
            records.retain(|record| !record.get(column).is_empty());
        }
        if records.is_empty() {
            let others = listed(all.axes().filter(|axis| all.values(axis).len() > 1), CHOICES);
            bail!("no selected row has a `{column}`; those that vary are {others}");
        }
        if records.len() < before {
            let rows = plural(before - records.len(), "row");
            notes.push(format!("left out for having no `{column}`: {rows}"));
        }
    }
    Ok(notes)
}

/// The cells that a record is shown in. That is at every value of a parameter that it lacks, and at every
/// value of its own parameters too if it `is_level`.
fn cells(record: &Record, axes: &[Dimension], is_level: bool) -> Vec<Vec<usize>> {
    combinations(axes.iter().map(|Dimension { column, values, indices, .. }| {
        let is_everywhere = is_level && record.algorithm_parameter(column).is_some();
        match indices.get(record.get(column)) {
            Some(&index) if !is_everywhere => vec![index],
            _ => (0..values.len()).collect(),
        }
    }))
}

/// Even if no cell has both, a curve must not lead from a count to a search for positions.
fn refuse_both_answers(data: &Data, columns: &[&str]) -> Result<()> {
    if data.values(ANSWER).len() > 1 && !columns.contains(&ANSWER) {
        let message = "the cases differ in `answer` (Count, Positions); choose with --where answer=VALUE, or give --facet answer";
        bail!(Ambiguous { column: ANSWER.into(), message: message.into() });
    }
    Ok(())
}

fn refuse_several_cases(data: &Data, axes: &[Dimension]) -> Result<()> {
    let mut by_cell: BTreeMap<Vec<usize>, Vec<Record>> = BTreeMap::new();
    for record in &data.records {
        for cell in cells(record, axes, false) {
            by_cell.entry(cell).or_default().push(*record);
        }
    }
    let differs =
        |all: &[Record], column: &str| all.iter().any(|one| one.get(column) != all[0].get(column));
    let Some(records) = by_cell.into_values().find(|all| differs(all, "case")) else {
        return Ok(());
    };
    let cell = data.with_only(records);
    // Two families often differ in their sizes too, but it is the family that is to be chosen.
    let mut columns = [&["alphabet", "family", ANSWER], &data.sweepable[..]].concat();
    columns.retain(|column| {
        let is_parameter = |record: &Record| record.algorithm_parameter(column).is_some();
        differs(&cell.records, column) && !cell.records.iter().any(is_parameter)
    });
    let choices = |column: &&str| format!("`{column}` ({})", listed(cell.values(column), 12));
    let choices = Vec::from_iter(columns.iter().map(choices)).join(" and ");
    let column = columns.first().copied().unwrap_or("case");
    let message = format!(
        "several cases fall in one cell, as they differ in {choices}; choose with --where {column}=VALUE, or give --facet {column}"
    );
    bail!(Ambiguous { column: column.into(), message })
}

/// The best of the lineup's members in each cell, in the run with this label or else in all.
fn points(
    lineup: &Lineup,
    run: Option<&str>,
    records: &HashMap<&str, Vec<Record>>,
    axes: &[Dimension],
    measure: &Measure,
) -> Points {
    let mut points = Points::new();
    let own = lineup.members.iter().filter_map(|member| records.get(member)).flatten();
    for record in own.filter(|record| run.is_none_or(|run| run == record.run_label)) {
        let (row, tuning) = (record.row, lineup.tuning.map(|value| value.to_string()));
        let point = Point {
            amount: measure.of(record),
            bound: measure.bound(record),
            run: record.run_label.into(),
            algorithm: row.algorithm.clone(),
            mark: tuning.or_else(|| lineup.is_group.then(|| lineup.mark(&row.algorithm))),
            is_estimate: row.is_estimate(),
            is_process: row.is_whole_process(),
            has_failed: record.has_failed,
        };
        for cell in cells(record, axes, lineup.name == row.algorithm) {
            if points.get(&cell).is_none_or(|known| point.compare(known, measure).is_lt()) {
                points.insert(cell, point.clone());
            }
        }
    }
    points
}

/// Each point's interval becomes that of its ratio to the baseline.
fn divide(points: &mut Points, baseline: &Points, measure: &Measure) {
    for (cell, point) in points {
        let Ok(own) = point.amount.clone() else { continue };
        let base = baseline.get(cell).filter(|base| base.value().is_ok_and(|value| value > 0.0));
        let Some(base @ Point { amount: Ok(divisor), .. }) = base else {
            point.amount = Err("no baseline");
            continue;
        };
        let have_intervals = own.interval.is_some() && divisor.interval.is_some();
        let ratio = point.over(base, measure).filter(|_| have_intervals);
        let interval = ratio.map(|ratio| (ratio.low, ratio.high));
        point.is_estimate |= base.is_estimate;
        point.bound = point.bound.map(|bound| bound / divisor.value);
        point.amount = match base.is_process == point.is_process {
            true => Ok(Estimate { interval, ..own.map(|value| value / divisor.value) }),
            false => Err("timed unlike the baseline"),
        };
    }
}

/// Splits the series by the value of the facet, whose index is the last in a cell's key.
fn blocks(all: Vec<Series>, facet: &Dimension) -> Vec<Block> {
    let empty = |index| Block { title: Some(facet.describe(index)), series: Vec::new() };
    let mut blocks = Vec::from_iter((0..facet.values.len()).map(empty));
    for Series { name, style, points } in all {
        let mut parts: BTreeMap<usize, Points> = BTreeMap::new();
        for (mut cell, point) in points {
            let index = cell.pop().unwrap_or_default();
            parts.entry(index).or_default().insert(cell, point);
        }
        for (index, points) in parts {
            blocks[index].series.push(Series { name: name.clone(), style, points });
        }
    }
    blocks
}
