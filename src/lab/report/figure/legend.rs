//! A figure's legend, which says which points are missing and why.

use std::collections::{BTreeSet, HashMap, HashSet};

use super::track::{Track, has_something_to_show, key};
use crate::lab::report::analysis::group_by;
use crate::lab::report::plot::{Figure, Key, Style};
use crate::lab::report::query::{Block, Dimension, Grid, NOT_RUN, Series};
use crate::lab::report::units::{distinct, listed, plural};

/// How many values, panels or places a remark names.
const NAMED: usize = 3;
/// How many series the footnote names for each reason.
const SERIES_NAMED: usize = 12;

/// The points that a series lacks in one panel for one reason.
struct Gap<'t> {
    reason: &'static str,
    /// As ` at m = 8`. It is empty if that is all of them.
    at: String,
    track: &'t Track<'t>,
}

/// Gives each leader a key, and the others one together. The footnote names those that have no value.
pub fn add(figure: &mut Figure, grids: &[Grid], tracks: &[Track], leaders: &[&str]) {
    let (mut others, mut their_reasons, mut blank) = (0, Vec::new(), Vec::new());
    let cells = Vec::from_iter(grids[0].blocks.iter().map(Block::cells));
    for own in group_by(tracks.iter().collect(), &|track: &Track| track.series.name.clone()) {
        let series = own[0].series;
        let gaps = Vec::from_iter(
            own.iter().flat_map(|track| gaps(figure, &grids[0], &cells[track.block], track)),
        );
        let reasons = distinct(gaps.iter().map(|gap| gap.reason).collect());
        if !own.iter().any(|track| has_something_to_show(track.series)) {
            blank.push((&*series.name, reasons.join(", ")));
        } else if leaders.contains(&&*series.name) {
            let remark = if own.iter().all(|track| track.reasons(figure).all(|why| why.is_some())) {
                format!("not drawn: {}", reasons.join(", "))
            } else {
                where_missing(grids, &own, &gaps)
            };
            figure
                .legend
                .push(Key { remark: with_failure(remark, series, &reasons), ..key(series) });
        } else {
            others += 1;
            their_reasons.extend(reasons.into_iter().map(String::from));
        }
    }
    if others > 0 {
        let reasons = listed(their_reasons, usize::MAX);
        let remark = if reasons.is_empty() { reasons } else { format!("some points: {reasons}") };
        figure.legend.push(Key { name: plural(others, "other"), remark, style: Style::RECEDING });
    }
    for alike in group_by(blank.iter().collect(), &|(_, reason)| reason.clone()) {
        let names = listed(alike.iter().map(|(name, _)| name), SERIES_NAMED);
        figure.footnotes.push(format!("Not drawn: {names} ({}).", alike[0].1));
    }
}

/// A series that failed elsewhere must not look sound here.
fn with_failure(remark: String, series: &Series, reasons: &[&str]) -> String {
    let has_failed = series.points.values().any(|point| point.has_failed);
    if !has_failed || reasons.contains(&"wrong") || reasons.contains(&"crashed") {
        return remark;
    }
    let separator = if remark.is_empty() { "" } else { "; " };
    format!("{remark}{separator}fails on other cases")
}

/// `cells` are all those of the track's panel.
fn gaps<'t>(
    figure: &Figure,
    grid: &Grid,
    cells: &BTreeSet<&Vec<usize>>,
    track: &'t Track,
) -> Vec<Gap<'t>> {
    let own = HashMap::<_, _>::from_iter(track.series.points.keys().zip(track.reasons(figure)));
    let points =
        Vec::from_iter(cells.iter().map(|&cell| (cell, *own.get(cell).unwrap_or(&Some(NOT_RUN)))));
    let mut gaps = Vec::new();
    for reason in distinct(points.iter().filter_map(|&(_, reason)| reason).collect()) {
        let stretches = points.split(|(_, own)| *own != Some(reason));
        let stretches = Vec::from_iter(stretches.filter(|stretch| !stretch.is_empty()));
        let at = if grid.axes.is_empty() {
            // Each point of a curve along a parameter is a series of its own.
            let value = track.series.points.values().find_map(|point| point.mark.as_ref());
            value.map_or(String::new(), |value| format!(" at * = {value}"))
        } else if stretches[0].len() == points.len() {
            String::new()
        } else {
            let indices = stretches.iter().map(|own| own.iter().map(|(cell, _)| cell[0]).collect());
            format!(" at {}", values(&grid.axes[0], indices.collect()))
        };
        gaps.push(Gap { reason, at, track });
    }
    gaps
}

/// Names stretches of neighbouring values of an axis, as `m = 2 to 16 and 512`.
fn values(axis: &Dimension, stretches: Vec<Vec<usize>>) -> String {
    if axis.numbers.is_none() {
        return listed(stretches.concat().iter().map(|&index| &axis.names[index]), NAMED);
    }
    let parts = stretches.iter().flat_map(|stretch| match stretch[..] {
        [first, _, .., last] => vec![format!("{} to {}", axis.names[first], axis.names[last])],
        _ => stretch.iter().map(|&index| axis.names[index].clone()).collect(),
    });
    let mut parts = Vec::from_iter(parts);
    let last_two = parts.split_off(parts.len().saturating_sub(2)).join(" and ");
    format!("{} = {}", axis.label, [parts, vec![last_two]].concat().join(", "))
}

/// As `no point at m = 512 in Staircase: timeout`. It names no panel or measure if it is true of all.
fn where_missing(grids: &[Grid], tracks: &[&Track], gaps: &[Gap]) -> String {
    let mut in_blocks = Vec::new();
    let place = |gap: &Gap| format!("{}/{}/{}", gap.reason, gap.at, gap.track.block);
    for alike in group_by(gaps.iter().collect(), &place) {
        let mut at = alike[0].at.clone();
        if alike.len() < grids.len() {
            let measures = alike.iter().map(|gap| &grids[gap.track.measure].measure.name);
            at += &format!(" for {}", listed(measures, NAMED));
        }
        in_blocks.push(Gap { at, ..*alike[0] });
    }
    let (mut parts, blocks) =
        (Vec::new(), HashSet::<_>::from_iter(tracks.iter().map(|own| own.block)));
    for alike in group_by(in_blocks.iter().collect(), &|gap| format!("{}/{}", gap.reason, gap.at)) {
        let mut at = alike[0].at.clone();
        if alike.len() < blocks.len() {
            let titles = alike.iter().flat_map(|gap| &grids[0].blocks[gap.track.block].title);
            at += &format!(" in {}", listed(titles, NAMED));
        }
        parts.push(format!("{at}: {}", alike[0].reason));
    }
    if parts.len() > NAMED + 1 {
        let more = parts.split_off(NAMED).len();
        parts.push(format!(" and in {more} more places"));
    }
    if parts.is_empty() { String::new() } else { format!("no point{}", parts.join(";")) }
}
