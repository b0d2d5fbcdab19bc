//! A measure along one axis.

use std::collections::HashSet;

use anyhow::Result;

use super::Look;
use super::leaders::{Track, draw, leaders};
use crate::lab::report::plot::{Axis, Figure, Mark, Style, extent};
use crate::lab::report::query::{Dimension, Grid, Point};
use crate::lab::results::Unit;

/// With more series than this, only the leaders' points get tooltips, which keeps the page small.
const MAX_WITH_TIPS: usize = 32;
/// With more measured values than this, the x axis has its ticks at round numbers instead.
const MAX_MEASURED_TICKS: usize = 16;

pub fn figure(grid: &Grid, look: &Look) -> Result<Figure> {
    let (dimension, measure) = (&grid.axes[0], &grid.measure);
    let (x, places) = x_axis(dimension, look)?;
    let has_positive = grid.points().any(|point| point.value().is_ok_and(|own| own > 0.0));
    let y = look.y(has_positive && (measure.is_ratio || !measure.more_is_better))?;
    let leaders = leaders(grid, look, HashSet::new());

    let mut tracks = Vec::new();
    for (panel, block) in grid.blocks.iter().enumerate() {
        for series in &block.series {
            let has_tips = block.series.len() <= MAX_WITH_TIPS || leaders.contains(&&*series.name);
            let mark = |(cell, point): (&Vec<usize>, &Point)| {
                let (amount, place) = (point.amount.clone()?, places[cell[0]]);
                if !y.shows(amount.value) || x.is_log && place <= 0.0 {
                    return Err("zero");
                }
                let member = point.mark.as_ref().map_or(String::new(), |mark| format!(" [{mark}]"));
                let (case, value) = (dimension.describe(cell[0]), measure.show(amount.value));
                let tip = format!("{}{member}, {case}: {value}", series.name);
                Ok(Mark {
                    x: place,
                    y: amount.value,
                    band: amount.interval.filter(|band| y.shows(band.0)),
                    bound: point.bound.filter(|&bound| y.shows(bound)),
                    label: point.mark.clone(),
                    is_hollow: point.is_estimate,
                    tip: if has_tips { tip } else { String::new() },
                })
            };
            tracks.push(Track { panel, series, marks: series.points.iter().map(mark).collect() });
        }
    }

    let mut heights = Vec::new();
    for leader in &leaders {
        let own = tracks.iter().filter(|track| track.series.name == *leader);
        let marks = own.flat_map(|track| &track.marks).flatten().filter(|mark| x.holds(mark.x));
        heights.push(Vec::from_iter(marks.flat_map(|mark| [mark.y, mark.bound.unwrap_or(mark.y)])));
    }
    let mut heights = without_an_outlier(heights, y.is_log, measure.more_is_better);
    if measure.is_ratio {
        heights.push(1.0);
    }
    let title = format!("{} against {}", measure.label, dimension.label);
    let mut figure = look.figure(grid, &title, x, y.axis(measure, &heights));
    draw(&mut figure, grid, &tracks, &leaders, Style::RECEDING);
    Ok(figure)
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
