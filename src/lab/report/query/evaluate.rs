//! Turning a query and the rows into a [`Grid`].

use std::collections::{BTreeMap, HashMap};

use anyhow::{Result, bail, ensure};

use super::captions::{context, readable};
use super::data::{Data, RUN, Record, values};
use super::series::{Membership, Memberships};
use super::{Block, CHOICES, Dimension, Grid, Measure, Point, Query, Series};
use crate::lab::registry::values::combinations;
use crate::lab::report::plot::Style;
use crate::lab::report::units::{listed, plural};

/// Several cases fall in one cell.
#[derive(Debug, thiserror::Error)]
#[error("{message}")]
pub struct Ambiguous {
    /// The first column in which they differ.
    pub column: String,
    message: String,
}

/// A series' place in the order, its run, and its name.
type SeriesKey = (Option<usize>, usize, String);

impl Query {
    pub fn grid(&self, data: &Data, measure: &str, axes: &[&str]) -> Result<Grid> {
        let columns = Vec::from_iter(axes.iter().copied().chain(self.facet.as_deref()));
        for (index, column) in columns.iter().enumerate() {
            data.require_column(column)?;
            ensure!(!columns[..index].contains(column), "`{column}` cannot be on two axes");
        }
        let mut records = self.select(data)?;
        let memberships = self.memberships(&records, &columns)?;
        records.retain(|record| memberships.by_algorithm.contains_key(&*record.row.algorithm));

        // An algorithm that lacks another's parameter is shown beside every value of it.
        let is_parameter = |column: &str| {
            records.iter().any(|record| record.algorithm_parameter(column).is_some())
        };
        let are_parameters = Vec::from_iter(columns.iter().map(|column| is_parameter(column)));
        let mut notes = Vec::new();
        for (column, &is_parameter) in columns.iter().zip(&are_parameters) {
            let before = records.len();
            records.retain(|record| is_parameter || !record.get(column).is_empty());
            let others =
                data.axes().filter(|axis| values(data.records.iter().copied(), axis).len() > 1);
            ensure!(
                !records.is_empty(),
                "no selected row has a `{column}`; those that vary are {}",
                listed(others, CHOICES)
            );
            let gone = before - records.len();
            notes
                .extend((gone > 0).then(|| {
                    format!("left out for having no `{column}`: {}", plural(gone, "row"))
                }));
        }
        let mut dimensions =
            Vec::from_iter(columns.iter().map(|column| self.dimension(data, &records, column)));
        let cells_of = |record: &Record, is_everywhere: bool| {
            combinations(dimensions.iter().zip(&are_parameters).map(
                |(dimension, &is_parameter)| {
                    let own = dimension
                        .values
                        .iter()
                        .position(|value| value == record.get(&dimension.column));
                    own.filter(|_| !(is_everywhere && is_parameter))
                        .map_or(Vec::from_iter(0..dimension.values.len()), |own| vec![own])
                },
            ))
        };
        let mut by_cell: BTreeMap<Vec<usize>, Vec<Record>> = BTreeMap::new();
        for record in &records {
            cells_of(record, false)
                .into_iter()
                .for_each(|cell| by_cell.entry(cell).or_default().push(*record));
        }
        by_cell.values().try_for_each(|in_one| refuse_several_cases(data, in_one))?;

        let data = &data.with_only(records);
        let mut measure = Measure::named(measure, data)?;
        let tells_runs = data.runs.len() > 1 && !columns.contains(&RUN);
        let mut all = self.all_series(data, &memberships, &measure, tells_runs, &cells_of);
        if let Some(baseline) = &memberships.baseline {
            divide(&mut all, baseline);
            measure = measure.relative_to(&self.renamed(baseline).unwrap_or(baseline.clone()));
        }
        all.retain(|(place, ..), _| place.is_some());
        for (old, _) in &self.rename {
            let names = all
                .keys()
                .map(|key| &key.2)
                .chain(dimensions.iter().flat_map(|one| &one.values))
                .chain(&memberships.baseline);
            ensure!(
                names.clone().any(|name| name == old),
                "--rename: there is no `{old}`; choose from {}",
                listed(names, CHOICES)
            );
        }
        let facet = self.facet.as_ref().and_then(|_| dimensions.pop());
        let blocks = blocks(all.into_values().collect(), facet.as_ref());
        Ok(Grid {
            measure,
            axes: dimensions,
            facet,
            blocks,
            context: context(data, &columns),
            notes,
        })
    }

    /// `cells_of` gives a row's cells. Its flag says that the row is shown at every value of a parameter.
    fn all_series(
        &self,
        data: &Data,
        memberships: &Memberships,
        measure: &Measure,
        tells_runs: bool,
        cells_of: &dyn Fn(&Record, bool) -> Vec<Vec<usize>>,
    ) -> BTreeMap<SeriesKey, Series> {
        let (mut all, mut places) = (BTreeMap::new(), HashMap::new());
        let styles = memberships.styles(&data.records);
        for record @ Record { row, .. } in &data.records {
            for Membership { series: name, place, mark } in
                &memberships.by_algorithm[&*row.algorithm]
            {
                let place = *places.entry(name).or_insert(*place);
                let run = tells_runs.then_some(record.run_number);
                let series =
                    all.entry((place, run.unwrap_or(0), name.clone())).or_insert_with(|| {
                        let of_run =
                            run.map_or(String::new(), |_| format!(" ({})", record.run_label));
                        let style = Style::nth(styles[&**name]).in_run(run);
                        let name = self.renamed(name).unwrap_or(name.clone()) + &of_run;
                        Series { name, style, points: BTreeMap::new() }
                    });
                let point = Point {
                    amount: measure.of(record),
                    mark: mark.clone(),
                    is_estimate: row.is_estimate(),
                    is_process: row.is_whole_process(),
                    has_failed: record.has_failed,
                };
                for cell in cells_of(record, *name == row.algorithm) {
                    let known = series.points.entry(cell).or_insert_with(|| point.clone());
                    let (new, old) = (point.rank(measure), known.rank(measure));
                    if new.is_some() && (old.is_none() || new < old) {
                        *known = point.clone();
                    }
                }
            }
        }
        all
    }

    fn dimension(&self, data: &Data, records: &[Record], column: &str) -> Dimension {
        let values = values(records.iter().copied(), column);
        let name = |value: &&str| self.renamed(value).unwrap_or_else(|| readable(column, value));
        let (label, names) = (data.label(column).into(), values.iter().map(name).collect());
        Dimension {
            column: column.into(),
            label,
            names,
            values: values.into_iter().map(String::from).collect(),
        }
    }
}

fn refuse_several_cases(data: &Data, records: &[Record]) -> Result<()> {
    if records.iter().all(|record| record.row.case == records[0].row.case) {
        return Ok(());
    }
    let differs = |column: &&str| {
        records.iter().all(|record| record.algorithm_parameter(column).is_none())
            && records.iter().any(|record| record.get(column) != records[0].get(column))
    };
    // Two families often differ in their sizes too, but it is the family that is to be chosen.
    let differing = Vec::from_iter(
        ["alphabet", "family"].into_iter().chain(data.sweepable.iter().copied()).filter(differs),
    );
    let column = differing.first().copied().unwrap_or("case");
    let choices = |column: &&str| {
        format!("`{column}` ({})", listed(values(records.iter().copied(), column), 12))
    };
    let message = format!(
        "several cases fall in one cell, as they differ in {}; choose with --where {column}=VALUE, or give --facet {column}",
        Vec::from_iter(differing.iter().map(choices)).join(" and ")
    );
    bail!(Ambiguous { column: column.into(), message })
}

/// Divides each series by the baseline of its own run.
fn divide(all: &mut BTreeMap<SeriesKey, Series>, baseline: &str) {
    let own = all.iter().filter(|((.., name), _)| name == baseline);
    let bases: HashMap<usize, Series> = own.map(|(key, series)| (key.1, series.clone())).collect();
    for ((_, run, _), series) in all {
        for (cell, point) in &mut series.points {
            let base = bases.get(run).and_then(|base| base.points.get(cell));
            let divisor = base
                .and_then(|base| base.amount.ok())
                .map(|base| base.value)
                .filter(|&value| value > 0.0);
            point.amount = point.amount.and_then(|amount| {
                divisor.map(|by| amount.map(|value| value / by)).ok_or("no baseline")
            });
            point.is_estimate |= base.is_some_and(|base| base.is_estimate);
            let is_alike = point.amount.is_err()
                || base.is_none_or(|base| base.is_process == point.is_process);
            point.amount = if is_alike { point.amount } else { Err("timed unlike the baseline") };
        }
    }
}

/// Splits the series into one block for each value of the facet, whose index is the last in a cell's key.
fn blocks(mut all: Vec<Series>, facet: Option<&Dimension>) -> Vec<Block> {
    for series in
        all.iter_mut().filter(|series| series.points.values().any(|point| point.is_process))
    {
        series.name += " (whole process)";
    }
    let Some(facet) = facet else { return vec![Block { title: None, series: all }] };
    let block = |index: usize| {
        let part = |series: &Series| {
            let own = series.points.iter().filter(|(cell, _)| cell.last() == Some(&index));
            let points = BTreeMap::from_iter(
                own.map(|(cell, point)| (cell[..cell.len() - 1].to_vec(), point.clone())),
            );
            (!points.is_empty()).then(|| Series {
                name: series.name.clone(),
                style: series.style,
                points,
            })
        };
        Block { title: Some(facet.describe(index)), series: all.iter().filter_map(part).collect() }
    };
    (0..facet.values.len()).map(block).collect()
}
