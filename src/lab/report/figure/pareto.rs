//! Two measures against each other, with the front of those that nothing beats on both.

use std::slice::from_ref;

use anyhow::Result;

use super::Look;
use super::leaders::{draw, leaders};
use super::track::Track;
use crate::lab::report::analysis::group_by;
use crate::lab::report::plot::{Content, Curve, Figure, Key, Mark, Style};
use crate::lab::report::query::{Grid, Point};
use crate::lab::sorting::sort_by;

const FRONT: Style = Style::line(0x777777, 0.7);
const FRONT_NAME: &str = "Pareto front";

/// Both grids come from one query, so they have the same blocks and series.
pub fn figure(across: &Grid, grid: &Grid, look: &Look) -> Result<Figure> {
    let (x_look, y_look) = (look.x(true)?, look.y(!grid.measure.more_is_better)?);
    let mark = |name: &str, x: &Point, y: &Point| {
        let name = if y.mark.is_some() { &y.algorithm } else { name };
        // In small panels the labels would run into each other.
        let label = y.mark.clone().filter(|_| grid.blocks.len() == 1);
        let (is_hollow, y) = (y.is_estimate, y.value()?);
        let x = if y_look.shows(y) { x.value()? } else { return Err("zero") };
        let tip = format!("{name}: {}, {}", across.measure.show(x), grid.measure.show(y));
        Ok(Mark { x, y, is_hollow, label, tip, ..Mark::default() })
    };
    let (mut tracks, only_cell) = (Vec::new(), Vec::new());
    for (panel, (block, other)) in grid.blocks.iter().zip(&across.blocks).enumerate() {
        for (series, other) in block.series.iter().zip(&other.series) {
            let mark = mark(&series.name, &other.points[&only_cell], &series.points[&only_cell]);
            tracks.push(Track { block: panel, measure: 0, series, marks: vec![mark] });
        }
    }

    // A log axis has no zero, but using no memory is the best result. Zero is drawn left of all the rest.
    let mut marks = Vec::from_iter(tracks.iter_mut().flat_map(|track| &mut track.marks).flatten());
    let least = marks.iter().map(|mark| mark.x).filter(|&x| x > 0.0).reduce(f64::min);
    let zero = least.map_or(1.0, |least| least / 4.0);
    for mark in marks.iter_mut().filter(|mark| !x_look.shows(mark.x)) {
        mark.x = zero;
    }
    let (xs, ys): (Vec<f64>, Vec<f64>) = marks.iter().map(|mark| (mark.x, mark.y)).unzip();
    let (mut x, y) = (x_look.axis(&across.measure, &xs), y_look.axis(&grid.measure, &ys));
    if x.is_log && xs.contains(&zero) {
        x.ticks.retain(|tick| tick.0 > 2.0 * zero);
        x.ticks.insert(0, (zero, "0".into()));
    }

    let signs = [across, grid].map(|grid| if grid.measure.more_is_better { -1.0 } else { 1.0 });
    let fronts = Vec::from_iter((0..grid.blocks.len()).map(|panel| front(&tracks, panel, signs)));
    let leaders =
        leaders(from_ref(grid), look, fronts.iter().flatten().map(|&(name, _)| name).collect());
    let mut figure = look.figure(grid, &format!("{} against {}", y.label, x.label), x, vec![y]);
    draw(&mut figure, from_ref(grid), &tracks, &leaders, Style { width: 2.0, ..Style::RECEDING });
    for (panel, front) in figure.panels.iter_mut().zip(&fronts) {
        if let Content::Curves(curves) = &mut panel.content {
            *curves = [vec![staircase(front)], joined(curves)].concat();
        }
    }
    if tracks.iter().flat_map(|track| &track.marks).flatten().any(|mark| mark.label.is_some()) {
        figure
            .footnotes
            .insert(0, "The number by a marker takes the place of * in its name.".into());
    }
    figure.legend.push(Key { name: FRONT_NAME.into(), remark: String::new(), style: FRONT });
    Ok(figure)
}

/// The series of a panel that no other beats on both measures, best x first. Failed algorithms and whole
/// processes are left out. Each sign is 1 if less of its measure is better, and else -1.
fn front<'t>(tracks: &'t [Track], panel: usize, signs: [f64; 2]) -> Vec<(&'t str, &'t Mark)> {
    let mut front = Vec::new();
    for Track { series, marks, .. } in tracks.iter().filter(|track| track.block == panel) {
        if series.points.values().all(|point| !point.has_failed && !point.is_process) {
            front.extend(marks.iter().flatten().map(|mark| (&*series.name, mark)));
        }
    }
    let (x, y) = (|mark: &Mark| signs[0] * mark.x, |mark: &Mark| signs[1] * mark.y);
    sort_by(&mut front, |(_, a), (_, b)| x(a).total_cmp(&x(b)).then(y(a).total_cmp(&y(b))));
    front.dedup_by(|(_, next), (_, kept)| y(next) >= y(kept));
    front
}

/// One curve of all those with the same name, in the order of x.
fn joined(curves: &[Curve]) -> Vec<Curve> {
    let join = |parts: Vec<&Curve>| {
        let mut marks = Vec::from_iter(parts.iter().flat_map(|part| &part.marks).flatten());
        sort_by(&mut marks, |a, b| a.x.total_cmp(&b.x));
        Curve { marks: marks.into_iter().cloned().map(Some).collect(), ..parts[0].clone() }
    };
    group_by(curves.iter().collect(), &|curve| curve.name.clone()).into_iter().map(join).collect()
}

fn staircase(front: &[(&str, &Mark)]) -> Curve {
    let mut marks = Vec::new();
    for (index, (_, mark)) in front.iter().enumerate() {
        // Each step runs from its own mark to above the next.
        for (_, end) in front[index..].iter().take(2) {
            marks.push(Some(Mark { x: end.x, y: mark.y, ..Mark::default() }));
        }
    }
    Curve { name: FRONT_NAME.into(), style: FRONT, marks }
}
