//! A measure along one axis.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use anyhow::Result;

use super::Look;
use super::leaders::{leaders, legend};
use super::look::AxisLook;
use crate::lab::report::plot::{Axis, Content, Curve, Figure, Mark, Panel, Style};
use crate::lab::report::query::{Block, Dimension, Grid, Series};
use crate::lab::results::Unit;

/// With more series than this, only the leaders' points get tooltips, which keeps the page small.
const MAX_WITH_TIPS: usize = 32;

pub fn figure(grid: &Grid, look: &Look) -> Result<Figure> {
    let (dimension, measure) = (&grid.axes[0], &grid.measure);
    let (x, places) = x_axis(dimension, look)?;
    let amounts = || grid.points().filter_map(|point| point.amount.ok());
    let prefers_log =
        (measure.is_ratio || !measure.more_is_better) && amounts().any(|amount| amount.value > 0.0);
    let (y_look, leaders) = (look.y(prefers_log)?, leaders(grid, look, &[]));

    let mut remarks: HashMap<&str, BTreeSet<&str>> = HashMap::new();
    let mut curves: Vec<Vec<Curve>> = Vec::new();
    for block in &grid.blocks {
        let (mut own, mut receding) = (Vec::new(), Vec::new());
        for series in &block.series {
            let leads = leaders.contains(&*series.name);
            let (mut marks, reasons) = marks(grid, series, (&x, &places), y_look, leads);
            if !leads && block.series.len() > MAX_WITH_TIPS {
                marks.iter_mut().flatten().for_each(|mark| mark.tip.clear());
            }
            reasons
                .into_iter()
                .for_each(|reason| _ = remarks.entry(&series.name).or_default().insert(reason));
            let style = if leads { series.style } else { Style::RECEDING };
            if leads { &mut own } else { &mut receding }.push(Curve {
                name: series.name.clone(),
                style,
                marks,
            });
        }
        curves.push([receding, own].concat());
    }

    let drawn = || curves.iter().flatten().filter(|curve| leaders.contains(&*curve.name));
    let mut heights: BTreeMap<&str, Vec<f64>> = BTreeMap::new();
    for curve in drawn() {
        let own = curve.marks.iter().flatten().filter(|mark| x.holds(mark.x));
        heights
            .entry(&curve.name)
            .or_default()
            .extend(own.flat_map(|mark| [Some(mark.y), mark.bound]).flatten());
    }
    drop_an_outlier(&mut heights, y_look, measure.more_is_better);
    let mut heights = Vec::from_iter(heights.into_values().flatten().filter(|&y| y_look.shows(y)));
    heights.extend(measure.is_ratio.then_some(1.0));
    let y = Axis::around(
        &measure.label,
        &heights,
        y_look.is_log,
        y_look.starting_at_zero().limits,
        &|value| measure.show(value),
    );
    for curve in drawn().filter(|curve| curve.marks.iter().flatten().any(|mark| !y.holds(mark.y))) {
        remarks
            .entry(leaders.get(&*curve.name).copied().unwrap_or_default())
            .or_default()
            .insert("off the scale");
    }

    let has = |test: fn(&Mark) -> bool| drawn().flat_map(|curve| &curve.marks).flatten().any(test);
    let footnotes = [
        (has(|mark| mark.bound.is_some()), "Thin dotted lines are the declared bounds."),
        (has(|mark| mark.is_hollow), "Hollow markers are estimates from some of the patterns."),
    ];
    let footnote =
        Vec::from_iter(footnotes.iter().filter(|note| note.0).map(|note| note.1)).join(" ");
    let panel = |(block, curves): (&Block, Vec<Curve>)| Panel {
        title: block.title.clone(),
        content: Content::Curves(curves),
    };
    let title = format!("{} against {}", measure.label, dimension.label);
    let mut legend = legend(grid, &leaders, &remarks);
    let receding = curves.iter().flatten().filter(|curve| curve.style == Style::RECEDING);
    if receding.flat_map(|curve| &curve.marks).flatten().any(|mark| !y.holds(mark.y)) {
        let others = legend.iter_mut().filter(|key| key.style == Style::RECEDING);
        others.for_each(|key| key.remark = "partly off the scale".into());
    }
    Ok(Figure {
        footnote,
        ..look.figure(
            grid,
            title,
            [x, y],
            grid.blocks.iter().zip(curves).map(panel).collect(),
            legend,
        )
    })
}

/// The axis, and the place on it of each value. Values that grow by factors get a log axis.
fn x_axis(dimension: &Dimension, look: &Look) -> Result<(Axis, Vec<f64>)> {
    let Some(numbers) = dimension.numbers() else {
        let axis = Axis::of_names(&dimension.label, &dimension.names);
        let places = axis.ticks.iter().map(|tick| tick.0).collect();
        return Ok((axis, places));
    };
    let steps = Vec::from_iter(numbers.windows(2).map(|pair| pair[1] - pair[0]));
    let is_even = steps.len() > 1
        && steps
            .iter()
            .all(|&step| step <= 2.0 * steps[0] && numbers.len() > 3 || step == steps[0]);
    let x =
        look.x(numbers[0] > 0.0 && !is_even && numbers[numbers.len() - 1] > 3.0 * numbers[0])?;
    let shown = Vec::from_iter(numbers.iter().copied().filter(|&number| x.shows(number)));
    let mut axis = Axis::around(&dimension.label, &shown, x.is_log, x.limits, &|value| {
        Unit::Plain.tick(value)
    });
    let label = |(&number, name): (&f64, &String)| {
        let is_long = number >= 1e5 && name.ends_with(|c: char| c.is_ascii_digit());
        (number, if is_long { Unit::Plain.tick(number) } else { name.clone() })
    };
    let measured = Vec::from_iter(
        numbers.iter().zip(&dimension.names).map(label).filter(|tick| axis.holds(tick.0)),
    );
    if (1..=16).contains(&measured.len()) {
        axis.ticks = measured;
    }
    Ok((axis, numbers))
}

/// A series' marks, and why some are missing.
fn marks(
    grid: &Grid,
    series: &Series,
    (x, places): (&Axis, &[f64]),
    y: AxisLook,
    leads: bool,
) -> (Vec<Option<Mark>>, Vec<&'static str>) {
    let (mut marks, mut reasons) = (Vec::new(), Vec::new());
    for (cell, point) in &series.points {
        let place = places[cell[0]];
        let amount = point.amount.and_then(|amount| {
            (y.shows(amount.value) && (place > 0.0 || !x.is_log)).then_some(amount).ok_or("zero")
        });
        reasons.extend(amount.err());
        marks.push(amount.ok().map(|amount| {
            let which = point.mark.as_ref().map_or(String::new(), |mark| format!(" [{mark}]"));
            let tip = format!(
                "{}{which}, {}: {}",
                series.name,
                grid.axes[0].describe(cell[0]),
                grid.measure.show(amount.value)
            );
            let plain = Mark { x: place, y: amount.value, tip, ..Mark::default() };
            let band = amount.band.filter(|band| y.shows(band.0));
            let bound = amount.bound.filter(|&bound| y.shows(bound));
            if leads {
                Mark {
                    band,
                    bound,
                    label: point.mark.clone(),
                    is_hollow: point.is_estimate,
                    ..plain
                }
            } else {
                plain
            }
        }));
        // An axis of names has no values between them, so the line is broken after each point.
        marks.extend(x.has_names.then_some(None));
    }
    (marks, reasons)
}

/// Removes a series from those that set the y range, if all its values are far worse than all the
/// others', and the others would then share less than a third of the axis.
fn drop_an_outlier(heights: &mut BTreeMap<&str, Vec<f64>>, y: AxisLook, more_is_better: bool) {
    let badness = |value: f64| if y.is_log { value.ln() } else { value } * if more_is_better { -1.0 } else { 1.0 };
    let span = |values: &Vec<f64>| {
        let all = values.iter().copied().map(badness);
        all.clone().reduce(f64::min).zip(all.reduce(f64::max))
    };
    let mut spans =
        Vec::from_iter(heights.iter().filter_map(|(&name, values)| Some((span(values)?, name))));
    spans.sort_by(|a, b| a.0.1.total_cmp(&b.0.1));
    if let [_, .., ((_, others_end), _), ((start, end), name)] = spans[..] {
        let others_start = spans.iter().map(|span| span.0.0).fold(f64::MAX, f64::min);
        let is_far = if y.is_log {
            start - others_end > 2.0
        } else {
            !more_is_better && start > 3.0 * others_end
        };
        if is_far && 3.0 * (others_end - others_start) < end - others_start {
            heights.remove(name);
        }
    }
}
