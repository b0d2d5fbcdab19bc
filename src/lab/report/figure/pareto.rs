//! Two measures against each other, with the front of those that nothing beats on both.

use std::collections::{BTreeSet, HashMap};

use anyhow::Result;

use super::Look;
use super::leaders::{leaders, legend};
use crate::lab::report::plot::{Axis, Content, Curve, Figure, Key, Mark, Panel, Style};
use crate::lab::report::query::{Grid, Series};

const FRONT: Style = Style::line(0x777777, 0.7);
const FRONT_NAME: &str = "Pareto front";

/// Both grids come from one query, so they have the same blocks and series.
pub fn figure(across: &Grid, grid: &Grid, look: &Look) -> Result<Figure> {
    let (x_look, y_look) = (look.x(true)?, look.y(!grid.measure.more_is_better)?);
    let mut remarks: HashMap<&str, BTreeSet<&str>> = HashMap::new();
    let mut spots: Vec<Vec<(&Series, Mark)>> = Vec::new();
    for (block, other) in grid.blocks.iter().zip(&across.blocks) {
        let mut own = Vec::new();
        for (series, other) in block.series.iter().zip(&other.series) {
            let [point, other] = [series, other].map(|series| &series.points[&Vec::new()]);
            let y = point.amount.and_then(|y| y_look.shows(y.value).then_some(y).ok_or("zero"));
            match y.and_then(|y| Ok((other.amount?, y))) {
                Ok((x, y)) => {
                    let tip = format!(
                        "{}: {}, {}",
                        series.name,
                        across.measure.show(x.value),
                        grid.measure.show(y.value)
                    );
                    own.push((
                        series,
                        Mark {
                            x: x.value,
                            y: y.value,
                            is_hollow: point.is_estimate,
                            tip,
                            ..Mark::default()
                        },
                    ));
                }
                Err(reason) => _ = remarks.entry(&series.name).or_default().insert(reason),
            }
        }
        spots.push(own);
    }
    // A log axis has no zero, but using no memory is the best result. Zero is drawn left of all the rest.
    let positive = spots.iter().flatten().map(|spot| spot.1.x).filter(|&x| x > 0.0);
    let zero = positive.reduce(f64::min).unwrap_or(4.0) / 4.0;
    spots
        .iter_mut()
        .flatten()
        .filter(|spot| !x_look.shows(spot.1.x))
        .for_each(|spot| spot.1.x = zero);

    let sign = |grid: &Grid| if grid.measure.more_is_better { -1.0 } else { 1.0 };
    let fronts = Vec::from_iter(spots.iter().map(|own| front(own, sign(across), sign(grid))));
    let leaders =
        leaders(grid, look, &Vec::from_iter(fronts.iter().flatten().map(|spot| &*spot.0.name)));
    let values =
        |pick: fn(&Mark) -> f64| Vec::from_iter(spots.iter().flatten().map(|spot| pick(&spot.1)));
    let mut x = Axis::around(
        &across.measure.label,
        &values(|mark| mark.x),
        x_look.is_log,
        x_look.starting_at_zero().limits,
        &|x| across.measure.show(x),
    );
    if x_look.is_log && values(|mark| mark.x).contains(&zero) {
        x.ticks.retain(|tick| tick.0 > 2.0 * zero);
        x.ticks.insert(0, (zero, "0".into()));
    }
    let y = Axis::around(
        &grid.measure.label,
        &values(|mark| mark.y),
        y_look.is_log,
        y_look.starting_at_zero().limits,
        &|y| grid.measure.show(y),
    );

    let mut panels = Vec::new();
    for ((block, own), front) in grid.blocks.iter().zip(&spots).zip(&fronts) {
        let corner = |x: f64, y: f64| Some(Mark { x, y, ..Mark::default() });
        let steps = front
            .windows(2)
            .flat_map(|pair| [corner(pair[0].1.x, pair[0].1.y), corner(pair[1].1.x, pair[0].1.y)]);
        let marks = steps.chain(front.last().map(|last| corner(last.1.x, last.1.y))).collect();
        let dot = |(series, mark): &(&Series, Mark)| {
            let style = if leaders.contains(&*series.name) {
                series.style
            } else {
                Style { width: 2.0, ..Style::RECEDING }
            };
            Curve { name: series.name.clone(), style, marks: vec![Some(mark.clone())] }
        };
        let mut curves = Vec::from_iter(
            [Curve { name: FRONT_NAME.into(), style: FRONT, marks }]
                .into_iter()
                .chain(own.iter().map(dot)),
        );
        curves.sort_by_key(|curve| curve.style.marker.is_some());
        panels.push(Panel { title: block.title.clone(), content: Content::Curves(curves) });
    }
    let mut legend = legend(grid, &leaders, &remarks);
    legend.push(Key { name: FRONT_NAME.into(), remark: String::new(), style: FRONT });
    Ok(look.figure(grid, format!("{} against {}", y.label, x.label), [x, y], panels, legend))
}

/// The spots that no other beats on both measures, best x first. Failed algorithms and whole processes
/// are left out. Each sign is 1 if less of its measure is better, and else -1.
fn front<'s, 'g>(
    spots: &'s [(&'g Series, Mark)],
    x_sign: f64,
    y_sign: f64,
) -> Vec<&'s (&'g Series, Mark)> {
    let may_win = |spot: &&(&Series, Mark)| {
        spot.0.points.values().all(|point| !point.has_failed && !point.is_process)
    };
    let mut front = Vec::from_iter(spots.iter().filter(may_win));
    front.sort_by(|(_, a), (_, b)| {
        (x_sign * a.x).total_cmp(&(x_sign * b.x)).then((y_sign * a.y).total_cmp(&(y_sign * b.y)))
    });
    let mut best = f64::INFINITY;
    front.retain(|(_, mark)| {
        let is_better = y_sign * mark.y < best;
        best = best.min(y_sign * mark.y);
        is_better
    });
    front
}
