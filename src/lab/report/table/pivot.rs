//! A query as tables: a line for each series, and a column for each value of the axis.

use anyhow::Result;

use super::{Cell, Table};
use crate::lab::report::query::{Grid, Point};
use crate::lab::report::units::{significant, whole};
use crate::lab::results::statistics::median;
use crate::lab::results::{Unit, guard};

/// The reason for a cell that has no row at all.
const NOT_RUN: &str = "not run";

/// One table for each block, all in one unit. The first has the caption.
pub fn tables(grid: &Grid) -> Vec<Table> {
    let (axis, measure) = (&grid.axes[0], &grid.measure);
    let amounts = grid.points().filter_map(|point| point.amount.ok());
    let values = Vec::from_iter(amounts.map(|amount| amount.value).filter(|&value| value > 0.0));
    let typical = median(&values).filter(|_| measure.unit != Unit::Plain).unwrap_or(1.0);
    let (in_unit, unit) = measure.unit.scaled(typical);
    let divisor = (typical / in_unit).round();

    let mut tables = Vec::new();
    for block in &grid.blocks {
        let mut table = Table::new("", &measure.label, "", &["algorithm"]);
        table.heading = block.title.clone();
        table.columns.extend(axis.names.iter().cloned());
        let indices = 0..axis.names.len();
        let winners = Vec::from_iter(indices.map(|index| block.winners(&[index], measure).0));
        for (number, series) in block.series.iter().enumerate() {
            let has_failed = series.points.values().any(|point| point.has_failed);
            let mut cells =
                vec![Cell::text(series.name.clone() + if has_failed { " †" } else { "" })];
            for (index, winners) in winners.iter().enumerate() {
                let point = series.points.get(&vec![index]);
                cells.push(cell(point, divisor).bold_if(winners.contains(&number)));
            }
            table.push(None, cells);
        }
        tables.push(table);
    }
    tables[0].caption = caption(grid, unit);
    tables
}

fn cell(point: Option<&Point>, divisor: f64) -> Cell {
    let Some(point) = point else { return Cell::text(NOT_RUN) };
    let value = match point.amount {
        Ok(amount) => amount.value / divisor,
        Err(reason) => return Cell::text(reason),
    };
    let digits = if value < 999.5 { significant(value) } else { whole(value.round() as u64) };
    let text = if point.is_estimate { format!("≈{digits}") } else { digits };
    let superscript = point.mark.clone().unwrap_or_default();
    Cell { text, number: Some(value), superscript, ..Cell::default() }
}

fn caption(grid: &Grid, unit: &str) -> String {
    let unit = if unit.is_empty() { String::new() } else { format!(" in{unit}") };
    let mut text = format!("Values are {}{unit}, by {}.", grid.measure.label, grid.axes[0].label);
    if !grid.context.is_empty() {
        text += &format!(" {}.", grid.context);
    }
    text += " The best in each column is bold";
    if grid.measure.is_noisy {
        text += ", with any that are within 5% or whose intervals overlap";
    }
    text += ".";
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

/// Plain numbers in the stored units, and a note for each series that has empty cells.
pub fn csv(grid: &Grid) -> Result<(Vec<u8>, Vec<String>)> {
    let (axis, mut notes) = (&grid.axes[0], Vec::new());
    let mut file = csv::Writer::from_writer(Vec::new());
    if let Some(facet) = &grid.facet {
        file.write_field(guard(&facet.column))?;
    }
    file.write_field("algorithm")?;
    file.write_record(axis.values.iter().map(|value| guard(value)))?;
    for (number, block) in grid.blocks.iter().enumerate() {
        for series in &block.series {
            let (mut name, mut reasons) = (series.name.clone(), Vec::new());
            let mut record = vec![guard(&name)];
            if let Some(facet) = &grid.facet {
                record.insert(0, guard(&facet.values[number]));
                name += &format!(" in {}", facet.describe(number));
            }
            for index in 0..axis.values.len() {
                let amount =
                    series.points.get(&vec![index]).map_or(Err(NOT_RUN), |point| point.amount);
                record.push(amount.map_or(String::new(), |amount| amount.value.to_string()));
                if let Err(reason) = amount {
                    reasons.push(format!("{reason} at {}", axis.describe(index)));
                }
            }
            file.write_record(record)?;
            if !reasons.is_empty() {
                notes.push(format!("{name} has empty cells: {}", reasons.join("; ")));
            }
        }
    }
    Ok((file.into_inner()?, notes))
}
