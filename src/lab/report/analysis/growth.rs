//! How an algorithm's cost grows with n and with m.

use super::sweeps::sweeps;
use super::{Groups, by_algorithm, by_family, per_symbol};
use crate::lab::report::units::whole;
use crate::lab::results::statistics::growth_exponent;
use crate::lab::results::{Row, Run};

/// One algorithm on one family.
pub struct Growth<'r> {
    pub row: &'r Row,
    /// The exponents of the total time and of the reads in n, and then in m.
    pub exponents: Vec<Option<f64>>,
    /// If its search grows as nm or as n², a phrase that gives the evidence.
    pub quadratic: Option<String>,
}

pub fn all(run: &Run) -> Vec<Growth<'_>> {
    let families = by_family(run.rows.iter().filter(|row| row.time().is_some()));
    let mut all = Vec::new();
    for rows in families.into_iter().flat_map(by_algorithm) {
        let (in_n, in_m) = (sweeps_along(run, &rows, "n"), sweeps_along(run, &rows, "m"));
        if !in_n.is_empty() || !in_m.is_empty() {
            let exponents = [fit(&in_n, "n"), fit(&in_m, "m")].concat();
            let quadratic = quadratic(&in_m, "m", 0.6).or(quadratic(&in_n, "n", 1.6));
            all.push(Growth { row: rows[0], exponents, quadratic });
        }
    }
    all
}

/// Past m = n/2 there are ever fewer windows, which would hide any growth in m.
fn sweeps_along<'r>(run: &'r Run, rows: &[&'r Row], axis: &str) -> Groups<'r> {
    let mut rows = rows.to_vec();
    rows.retain(|row| axis != "m" || row.size("m") <= row.size("n") / 2);
    let columns = run.manifest.axes.iter().filter(|column| column.name == axis);
    columns.flat_map(|column| sweeps(run, &rows, column)).map(|sweep| sweep.rows).collect()
}

fn point(row: &Row, axis: &str, cost: &str) -> Option<(f64, f64)> {
    Some((row.size(axis) as f64, row.number(cost).filter(|&cost| cost > 0)? as f64))
}

fn mixes_cpus(rows: &[&Row]) -> bool {
    rows.iter().any(|row| row.cpu != rows[0].cpu)
}

/// The exponents of the time and of the reads on the longest sweep. No time is fitted across CPUs.
fn fit(sweeps: &Groups, axis: &str) -> [Option<f64>; 2] {
    let Some(rows) = sweeps.first() else { return [None; 2] };
    let points = |cost: &str| Vec::from_iter(rows.iter().filter_map(|row| point(row, axis, cost)));
    let time = if mixes_cpus(rows) { None } else { growth_exponent(&points("total_ns")) };
    [time, growth_exponent(&points("reads"))]
}

/// Finds the largest case of a sweep whose cost is high, and has grown quickly from any smaller one.
/// Growth alone is not enough, as a linear algorithm may rise to its own constant at first.
fn quadratic(sweeps: &Groups, axis: &str, least_exponent: f64) -> Option<String> {
    for rows in sweeps {
        // Reads have no noise, so any two sizes will do. Times need sizes a factor of two apart.
        let has_reads = rows.iter().all(|row| row.number("reads").is_some());
        let (cost, unit, high, least_step) = match has_reads || mixes_cpus(rows) {
            true => ("reads", "reads", 20.0, 1.0),
            false => ("search_ns", "ns", 10.0, 1.99),
        };
        // A cost has grown quickly if, scaled like this, it is no less than at a smaller size.
        let scaled = |(size, total): (f64, f64)| total / size.powf(least_exponent);
        let mut others = rows.iter().filter_map(|other| point(other, axis, cost)).peekable();
        let (mut least, mut evidence) = (f64::INFINITY, None);
        for row in rows {
            let Some((size, total)) = point(row, axis, cost) else { continue };
            while let Some(smaller) = others.next_if(|other| size / other.0 > least_step) {
                least = least.min(scaled(smaller));
            }
            let each = per_symbol(row, total as u64);
            if each >= high && scaled((size, total)) >= least {
                let (each, size) = (whole(each as u64), whole(size as u64));
                evidence = Some(format!("{each} {unit} per symbol at {axis} = {size}"));
            }
        }
        if evidence.is_some() {
            return evidence;
        }
    }
    None
}
