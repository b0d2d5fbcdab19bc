//! A measure along one axis.

use std::collections::HashSet;

use anyhow::Result;

use super::Look;
use super::leaders::{draw, leaders};
use super::track::{Track, about_labels};
use crate::lab::report::plot::{Axis, Figure, Mark, Style, extent};
use crate::lab::report::query::{Block, Dimension, Grid, Point, Series};
use crate::lab::results::Unit;
use crate::lab::results::ratio::Estimate;

/// With more series than this, only the leaders' points get tooltips, which keeps the page small.
const MAX_WITH_TIPS: usize = 32;
/// With more measured values than this, the x axis has its ticks at round numbers instead.
const MAX_MEASURED_TICKS: usize = 16;

/// The grids come from one query, each in another measure.
pub fn figure(grids: &[Grid], look: &Look) -> Result<Figure> {
    let dimension = &grids[0].axes[0];
    let (x, places) = x_axis(dimension, look)?;
    let leaders = leaders(grids, look, HashSet::new());
    let (mut all_tracks, mut ys) = (Vec::new(), Vec::new());
    for (index, grid @ Grid { measure, .. }) in grids.iter().enumerate() {
        let has_positive = grid.points().any(|point| point.value().is_ok_and(|own| own > 0.0));
        let y = look.y(has_positive && (measure.is_ratio || !measure.more_is_better))?;
        let mut tracks = Vec::new();
        for (block, Block { series: all, .. }) in grid.blocks.iter().enumerate() {
            for series in all {
                let has_tips = all.len() <= MAX_WITH_TIPS || leaders.contains(&&*series.name);
                let mark = |(cell, point): (&Vec<usize>, &Point)| {
                    let (amount, place) = (point.amount.clone()?, places[cell[0]]);
                    if !y.shows(amount.value) || x.is_log && place <= 0.0 {
                        return Err("zero");
                    }
                    let tip = has_tips.then(|| tip(grid, series, cell[0], point, &amount));
                    Ok(Mark {
                        x: place,
                        y: amount.value,
                        band: amount.interval.filter(|band| y.shows(band.0)),
                        bound: point.bound.filter(|&bound| y.shows(bound)),
                        label: point.mark.clone(),
                        is_hollow: point.is_estimate,
                        tip: tip.unwrap_or_default(),
                    })
                };
                let marks = series.points.iter().map(mark).collect();
                tracks.push(Track { block, measure: index, series, marks });
            }
        }
        // Beside another measure, an outlier is often what explains it.
        let mut heights = match (heights(&tracks, &leaders, &x), grids.len()) {
            (each, 1) => without_an_outlier(each, y.is_log, measure.more_is_better),
            (each, _) => each.concat(),
        };
        heights.extend(measure.is_ratio.then_some(1.0));
        ys.push(y.axis(measure, &heights));
        all_tracks.extend(tracks);
    }
    let labels = Vec::from_iter(grids.iter().map(|grid| &*grid.measure.label)).join(" and ");
    let mut figure =
        look.figure(&grids[0], &format!("{labels} against {}", dimension.label), x, ys);
    figure.footnotes.extend(about_labels(&grids[0]));
    draw(&mut figure, grids, &all_tracks, &leaders, Style::RECEDING);
    Ok(figure)
}

fn tip(grid: &Grid, series: &Series, index: usize, point: &Point, amount: &Estimate) -> String {
    let name = if point.mark.is_some() { &point.algorithm } else { &series.name };
    let show = |value| grid.measure.show(value);
    let interval = amount.interval.map(|(low, high)| format!(" ({} to {})", show(low), show(high)));
    let (case, value) = (grid.axes[0].describe(index), show(amount.value));
    format!("{name}, {case}: {value}{}", interval.unwrap_or_default())
}

/// For each leader, its values with their bands and bounds.
fn heights(tracks: &[Track], leaders: &[&str], x: &Axis) -> Vec<Vec<f64>> {
    let of_mark = |&Mark { y, band, bound, .. }: &Mark| {
        let (low, high) = band.unwrap_or((y, y));
        [y, low, high, bound.unwrap_or(y)]
    };
    let of_leader = |leader: &&str| {
        let own = tracks.iter().filter(|track| track.series.name == *leader);
        let marks = own.flat_map(|track| &track.marks).flatten().filter(|mark| x.holds(mark.x));
        marks.flat_map(of_mark).collect()
    };
    leaders.iter().map(of_leader).collect()
}

/// The axis, and the place on it of each value.
fn x_axis(dimension: &Dimension, look: &Look) -> Result<(Axis, Vec<f64>)> {
    let Dimension { label, names, .. } = dimension;
    let Some(numbers) = dimension.numbers.clone() else {
        let places = (0..names.len()).map(|index| index as f64).collect();
        return Ok((Axis::of_names(label, names), places));
    };
    let x = look.x(grow_by_factors(&numbers))?;
    let shown = Vec::from_iter(numbers.iter().copied().filter(|&number| x.shows(number)));
    let mut axis = Axis::around(label, &shown, x.is_log, x.limits, &|at| Unit::Plain.tick(at));
    let mut measured = Vec::new();
    for (&number, name) in numbers.iter().zip(names).filter(|(number, _)| axis.holds(**number)) {
        let is_long = number >= 1e5 && name.ends_with(|c: char| c.is_ascii_digit());
        measured.push((number, if is_long { Unit::Plain.tick(number) } else { name.clone() }));
    }
    if (1..=MAX_MEASURED_TICKS).contains(&measured.len()) {
        axis.ticks = measured;
    }
    Ok((axis, numbers))
}

/// Whether ascending `numbers` suit a log axis: they span more than a factor of 3, in uneven steps.
fn grow_by_factors(numbers: &[f64]) -> bool {
    let steps = Vec::from_iter(numbers.windows(2).map(|pair| pair[1] - pair[0]));
    let is_even = match steps[..] {
        [] | [_] => false,
        [first, second] => first == second,
        [first, ..] => steps.iter().all(|&step| step <= 2.0 * first),
    };
    !is_even && numbers[0] > 0.0 && numbers[numbers.len() - 1] > 3.0 * numbers[0]
}

/// The heights of all the series. One of three or more is left out if all its values are far worse than
/// all the others', and the others would then share less than a third of the axis.
fn without_an_outlier(mut heights: Vec<Vec<f64>>, is_log: bool, more_is_better: bool) -> Vec<f64> {
    let sign = if more_is_better { -1.0 } else { 1.0 };
    let badness = |&value: &f64| sign * if is_log { value.ln() } else { value };
    let span = |values: &[f64]| extent(&Vec::from_iter(values.iter().map(badness)));
    heights.retain(|own| !own.is_empty());
    for index in 0..heights.len() {
        let others = [heights[..index].concat(), heights[index + 1..].concat()].concat();
        if heights.len() >= 3
            && let (Some((start, end)), Some((best, worst))) =
                (span(&heights[index]), span(&others))
        {
            let is_far =
                if is_log { start - worst > 2.0 } else { !more_is_better && start > 3.0 * worst };
            if is_far && 3.0 * (worst - best) < end - best {
                return others;
            }
        }
    }
    heights.concat()
}
