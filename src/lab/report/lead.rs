//! Choosing the figures that open a report.

use super::analysis::answer_suffix;
use super::charts::{against_space, curves, in_each_measure, settle};
use super::charts::{pareto, with_answer_of, without_parameter};
use super::figure::Kind;
use super::query::{Data, Query};
use super::units::slug;
use super::view::Chart;
use crate::lab::results::Run;

/// With more families than this, the report opens with a map of the winners, and not a panel for each.
const MAX_LEAD_PANELS: usize = 9;

/// One chart for each answer. The first is saved as `overview`.
pub fn charts(run: &Run, data: &Data) -> Vec<Chart> {
    let mut charts = Vec::new();
    for data in &data.each_answer() {
        let first = data.records[0].row;
        let suffix = if charts.is_empty() { "" } else { answer_suffix(first) };
        let (query, file) = (with_answer_of(first), slug(&format!("overview{suffix}")));
        let space = run.manifest.has_only_indexes().then(|| of_space(data, query.clone(), &file));
        charts.extend(space.flatten().or_else(|| of_times(run, data, query, &file)));
    }
    charts
}

/// Time against space, with a panel for each family.
fn of_space(data: &Data, mut query: Query, file: &str) -> Option<Chart> {
    query.facet = (data.values("family").len() > 1).then(|| "family".into());
    against_space(data, &settle(data, pareto("bits", "search", query)).query, file)
}

/// The families of the alphabet with the most rows, along the axis that has the most values.
fn of_times(run: &Run, data: &Data, query: Query, file: &str) -> Option<Chart> {
    let rows_on = data.counts("alphabet");
    let alphabet = data.values("alphabet").into_iter().rev().max_by_key(|own| rows_on[own])?;
    let data = &data.having("alphabet", alphabet);
    let families = data.split(&|record| record.row.family.clone());
    let within =
        |column: &str| families.iter().map(|own| own.values(column).len()).max().unwrap_or(0);
    let across = |column: &str| {
        data.subset(&|record| without_parameter(record, column).is_some()).values(column).len()
    };
    // A sweep across families shows less at once, so it is chosen only if nothing else is swept.
    let x = *data.sweepable.iter().max_by_key(|&&x| (within(x), across(x).max(1), x == "m"))?;
    let mut request = curves(run, x, query.with("alphabet", alphabet));
    let (is_swept_within, is_swept_across) = (within(x) > 1, across(x) > 1);
    if families.len() > 1 && is_swept_within {
        if families.len() <= MAX_LEAD_PANELS {
            request.query.facet = Some("family".into());
        } else {
            (request.kind, request.rows) = (Kind::Winners, Some("family".into()));
        }
    } else if families.len() > 1 && !is_swept_across {
        request.x = Some("family".into());
    }
    in_each_measure(data, &settle(data, request), file, file)
}
