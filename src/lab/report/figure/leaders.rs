//! Choosing a figure's leaders, and drawing its series. The leaders are drawn in their own styles, and the
//! others in thin grey.

use std::collections::{HashMap, HashSet};

use super::track::{Track, names};
use super::{Look, legend};
use crate::lab::report::plot::{Content, Curve, Figure, Panel, Style};
use crate::lab::report::query::{Grid, Series};
use crate::lab::sorting::sort_by;

/// The number of leaders, if there are more series than colours.
const LEADERS: usize = 8;

/// Prefers the series that are `favoured` or best in some cell, and then those that are nearest to the
/// best, summed over all cells. The first grid decides.
pub fn leaders<'g>(grids: &'g [Grid], look: &Look, mut favoured: HashSet<&'g str>) -> Vec<&'g str> {
    let (grid, mut nearness) = (&grids[0], HashMap::<&str, f64>::new());
    for block in &grid.blocks {
        for cell in block.cells() {
            let value = |series: &Series| series.points.get(cell)?.value().ok();
            let Some(&best) = block.contest(cell, grid).best.first() else { continue };
            favoured.insert(&block.series[best].name);
            for series in &block.series {
                if let (Some(own), Some(best)) = (value(series), value(&block.series[best])) {
                    let ratio = if own == best { 1.0 } else { own.min(best) / own.max(best) };
                    *nearness.entry(&series.name).or_default() += ratio;
                }
            }
        }
    }
    let mut names = names(grids);
    let is_each_apart = grid.axes.iter().any(|axis| axis.column == "algorithm");
    let usual = if names.len() <= Style::COLOURS || is_each_apart { names.len() } else { LEADERS };
    let merit = |name: &str| (favoured.contains(name), nearness.get(name).copied().unwrap_or(0.0));
    let order = |a: (bool, f64), b: (bool, f64)| a.0.cmp(&b.0).then(a.1.total_cmp(&b.1));
    sort_by(&mut names, |a, b| order(merit(b), merit(a)));
    names.truncate(look.leaders.map_or(usual, usize::from));
    names
}

/// Gives `figure` its panels, its legend and its footnotes. Those that do not lead get the style `grey`.
pub fn draw(figure: &mut Figure, grids: &[Grid], tracks: &[Track], leaders: &[&str], grey: Style) {
    for (index, block) in grids[0].blocks.iter().enumerate() {
        for measure in 0..grids.len() {
            let own = tracks.iter().filter(|own| (own.block, own.measure) == (index, measure));
            let all = own.map(|track| curve(track, figure.x.has_names));
            let (in_front, behind): (Vec<_>, Vec<_>) =
                all.partition(|curve| leaders.contains(&&*curve.name));
            let curves = behind.into_iter().map(|curve| receding(curve, grey)).chain(in_front);
            let content = Content::Curves(curves.collect());
            figure.panels.push(Panel { title: block.title.clone(), content });
        }
    }

    let leading = tracks.iter().filter(|track| leaders.contains(&&*track.series.name));
    let marks = Vec::from_iter(leading.flat_map(|track| &track.marks).flatten());
    if marks.iter().any(|mark| mark.bound.is_some()) {
        figure.footnotes.push("Thin dotted lines are the declared bounds.".into());
    }
    if marks.iter().any(|mark| mark.is_hollow) {
        figure.footnotes.push("Hollow markers are estimates from some of the patterns.".into());
    }
    legend::add(figure, grids, tracks, leaders);
}

/// An axis of names has no values between them, so there the line is broken after each point.
fn curve(Track { series, marks, .. }: &Track, is_along_names: bool) -> Curve {
    let mut curve = Curve { name: series.name.clone(), style: series.style, marks: vec![] };
    for mark in marks {
        curve.marks.push(mark.clone().ok());
        if is_along_names {
            curve.marks.push(None);
        }
    }
    curve
}

fn receding(mut curve: Curve, style: Style) -> Curve {
    for mark in curve.marks.iter_mut().flatten() {
        (mark.band, mark.bound, mark.label, mark.is_hollow) = (None, None, None, false);
    }
    Curve { style, ..curve }
}
