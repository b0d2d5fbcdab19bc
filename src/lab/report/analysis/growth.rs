//! How an algorithm's cost grows with n and with m.

use super::sweeps::{Sweep, sweeps};
use super::{by_algorithm, by_family, mixes_cpus, per_symbol};
use crate::lab::report::units::whole;
use crate::lab::results::statistics::growth_exponent;
use crate::lab::results::{Row, Run};

/// One algorithm on one family.
pub struct Growth<'r> {
    pub row: &'r Row,
    pub in_n: Option<Fit>,
    pub in_m: Option<Fit>,
    /// If its search grows as nm or as n², a phrase that gives the evidence.
    pub quadratic: Option<String>,
}

pub struct Fit {
    /// The exponent of the total time. `None` if the rows were measured on different CPUs.
    pub time: Option<f64>,
    pub reads: Option<f64>,
}

pub fn all(run: &Run) -> Vec<Growth<'_>> {
    let families = by_family(run.rows.iter().filter(|row| row.time().is_some()));
    let growth = |rows: Vec<_>| Growth {
        row: rows[0],
        in_n: fit(run, &rows, "n"),
        in_m: fit(run, &rows, "m"),
        quadratic: quadratic(run, &rows),
    };
    families
        .into_iter()
        .flat_map(by_algorithm)
        .map(growth)
        .filter(|growth| growth.in_n.is_some() || growth.in_m.is_some())
        .collect()
}

fn point(row: &Row, axis: &str, cost: &str) -> Option<(f64, f64)> {
    Some((row.size(axis) as f64, row.number(cost).filter(|&cost| cost > 0)? as f64))
}

fn fit(run: &Run, rows: &[&Row], axis: &str) -> Option<Fit> {
    let rows = sweeps_along(run, rows, axis).into_iter().next()?.rows;
    let exponent = |cost: &str| {
        growth_exponent(&rows.iter().filter_map(|row| point(row, axis, cost)).collect::<Vec<_>>())
    };
    Some(Fit {
        time: exponent("total_ns").filter(|_| !mixes_cpus(&rows)),
        reads: exponent("reads"),
    })
}

/// Past m = n/2 there are ever fewer windows, which would hide any growth in m.
fn sweeps_along<'r>(run: &'r Run, rows: &[&'r Row], axis: &str) -> Vec<Sweep<'r>> {
    let mut rows = rows.to_vec();
    rows.retain(|row| axis != "m" || row.size("m") <= row.size("n") / 2);
    let column = run.manifest.axes.iter().find(|column| column.name == axis);
    column.map_or(Vec::new(), |column| sweeps(run, &rows, column))
}

/// Finds the largest case of a sweep whose cost is high, and has grown quickly from any smaller one.
/// Growth alone is not enough, as a linear algorithm may rise to its own constant at first.
fn quadratic(run: &Run, rows: &[&Row]) -> Option<String> {
    [("m", 0.6), ("n", 1.6)].into_iter().find_map(|(axis, least_exponent)| {
        sweeps_along(run, rows, axis).iter().find_map(|Sweep { rows, .. }| {
            // Reads have no noise, so any two sizes will do. Times need sizes a factor of two apart.
            let has_reads = rows.iter().all(|row| row.number("reads").is_some());
            let (cost, unit, high, least_step) = match has_reads || mixes_cpus(rows) {
                true => ("reads", "reads", 20.0, 1.0),
                false => ("search_ns", "ns", 10.0, 1.99),
            };
            rows.iter().rev().find_map(|row| {
                let (size, total) = point(row, axis, cost)?;
                let mut others = rows.iter().filter_map(|other| point(other, axis, cost));
                let has_grown = others.any(|(other_size, other_total)| {
                    let step = size / other_size;
                    step > least_step && total / other_total >= step.powf(least_exponent)
                });
                let (each, size) = (per_symbol(row, total as u64), whole(size as u64));
                (has_grown && each >= high)
                    .then(|| format!("{} {unit} per symbol at {axis} = {size}", whole(each as u64)))
            })
        })
    })
}
