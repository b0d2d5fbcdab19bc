//! A query as tables: a line for each series, and a column for each value of the axis.

use anyhow::Result;

use super::{Cell, Table};
use crate::lab::report::query::{Grid, Measure, NOT_RUN, Point};
use crate::lab::report::units::{distinct, significant, span, whole};
use crate::lab::results::statistics::median;
use crate::lab::results::{Unit, guard};

/// One table for each block, all in one unit. The first has the caption.
pub fn tables(grid: &Grid) -> Vec<Table> {
    let (axis, measure) = (&grid.axes[0], &grid.measure);
    let values = grid.points().filter_map(|point| point.value().ok());
    let values = Vec::from_iter(values.filter(|&value| value > 0.0));
    let typical = median(&values).filter(|_| measure.unit != Unit::Plain).unwrap_or(1.0);
    let (in_unit, unit) = measure.unit.scaled(typical);
    let divisor = (typical / in_unit).round();

    let mut tables = Vec::new();
    for block in &grid.blocks {
        let mut table = Table::new("", &measure.label, "", &["algorithm"]);
        table.heading = block.title.clone();
        table.columns.extend(axis.names.iter().cloned());
        let indices = 0..axis.names.len();
        let contests = Vec::from_iter(indices.map(|index| block.contest(&[index], grid)));
        for (number, series) in block.series.iter().enumerate() {
            let has_failed = series.points.values().any(|point| point.has_failed);
            let mut cells =
                vec![Cell::text(series.name.clone() + if has_failed { " †" } else { "" })];
            for (index, contest) in contests.iter().enumerate() {
                let cell = cell(series.points.get(&vec![index]), measure, divisor);
                let cell = cell.undecided_if(contest.undecided.contains(&number));
                cells.push(cell.bold_if(contest.best.contains(&number)));
            }
            table.push(cells);
        }
        tables.push(table);
    }
    tables[0].caption = caption(grid, unit);
    tables
}

fn cell(point: Option<&Point>, measure: &Measure, divisor: f64) -> Cell {
    let Some(point) = point else { return Cell::text(NOT_RUN) };
    let value = match point.value() {
        Ok(value) => value / divisor,
        Err(reason) => return Cell::text(reason),
    };
    let digits = if value < 999.5 { significant(value) } else { whole(value.round() as u64) };
    let mut text = if point.is_estimate { format!("≈{digits}") } else { digits };
    if let Some(interval) = interval(point, measure) {
        text += &format!(" ({interval})");
    }
    let superscript = point.mark.clone().unwrap_or_default();
    Cell { text, number: Some(value), superscript, ..Cell::default() }
}

/// A table gives the intervals of ratios only.
fn interval(point: &Point, measure: &Measure) -> Option<String> {
    let (low, high) = point.amount.as_ref().ok()?.interval?;
    (measure.is_ratio && low < high).then(|| span(low, high))
}

fn caption(grid: &Grid, unit: &str) -> String {
    let unit = if unit.is_empty() { String::new() } else { format!(" in{unit}") };
    let mut text = format!("Values are {}{unit}, by {}.", grid.measure.label, grid.axes[0].label);
    if !grid.context.is_empty() {
        text += &format!(" {}.", grid.context);
    }
    text += " The best in each column is bold";
    if grid.measure.is_noisy {
        text += &format!(
            ", with any that are shown to be within {} of it; ? marks those that are undecided against it",
            grid.margin
        );
    }
    text += ".";
    if grid.measure.is_ratio && grid.measure.is_noisy {
        text += " Brackets hold the 95% interval of a ratio.";
    }
    if grid.points().any(|point| point.mark.is_some()) {
        text += " A superscript says which of a group was best.";
    }
    if grid.points().any(|point| point.is_estimate) {
        text += " ≈ marks an estimate from some of the patterns.";
    }
    if grid.points().any(|point| point.has_failed) {
        text += " † marks an algorithm that was wrong or crashed in the run, and so wins nothing.";
    }
    text
}

/// Plain numbers in the stored units. If a series is the best of a group, further columns name each cell's
/// algorithm. What else a table says beside its numbers goes into notes.
pub fn csv(grid: &Grid) -> Result<(Vec<u8>, Vec<String>)> {
    let (axis, mut notes) = (&grid.axes[0], Vec::new());
    let mut file = csv::Writer::from_writer(Vec::new());
    if let Some(facet) = &grid.facet {
        file.write_field(guard(&facet.column))?;
    }
    file.write_field("algorithm")?;
    let has_groups = grid.points().any(|point| point.mark.is_some());
    let members =
        axis.values.iter().filter(|_| has_groups).map(|value| format!("algorithm at {value}"));
    file.write_record(axis.values.iter().cloned().chain(members).map(|name| guard(&name)))?;
    for (number, block) in grid.blocks.iter().enumerate() {
        for series in &block.series {
            let mut name = series.name.clone();
            if let Some(facet) = &grid.facet {
                file.write_field(guard(&facet.values[number]))?;
                name += &format!(" in {}", facet.describe(number));
            }
            file.write_field(guard(&series.name))?;
            let points = (0..axis.values.len()).map(|index| series.points.get(&vec![index]));
            let values = points.clone().map(|point| point?.value().ok());
            let numbers = values.map(|value| value.map_or(String::new(), |v| v.to_string()));
            let members = points.clone().filter(|_| has_groups).map(|point| {
                let measured = point.filter(|point| point.amount.is_ok());
                measured.map_or(String::new(), |point| guard(&point.algorithm))
            });
            file.write_record(numbers.chain(members))?;
            notes.extend(notes_on(&name, &Vec::from_iter(points), grid));
        }
    }
    Ok((file.into_inner()?, notes))
}

/// The intervals of a series' ratios, the reasons for its empty cells, and whether it failed elsewhere.
fn notes_on(name: &str, points: &[Option<&Point>], grid: &Grid) -> Vec<String> {
    let (mut intervals, mut reasons) = (Vec::new(), Vec::new());
    for (index, point) in points.iter().enumerate() {
        let place = grid.axes[0].describe(index);
        match point.ok_or(NOT_RUN).and_then(|point| point.value().and(Ok(point))) {
            Err(reason) => reasons.push(format!("{reason} at {place}")),
            Ok(point) => {
                intervals
                    .extend(interval(point, &grid.measure).map(|it| format!("{it} at {place}")));
            }
        }
    }
    let failed = points.iter().flatten().filter(|point| point.has_failed && point.amount.is_ok());
    let failed = distinct(failed.map(|point| &*point.algorithm).collect());
    let failures = failed.iter().map(|name| format!("{name} was wrong or crashed on other cases"));
    [("has the 95% intervals", intervals), ("has empty cells:", reasons)]
        .into_iter()
        .filter(|(_, parts)| !parts.is_empty())
        .map(|(verb, parts)| format!("{name} {verb} {}", parts.join("; ")))
        .chain(failures)
        .collect()
}
