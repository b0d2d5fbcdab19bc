//! Choosing a figure's leaders, and drawing its series. The leaders are drawn in their own styles, and the
//! others in thin grey.

use std::collections::{BTreeSet, HashMap, HashSet};

use super::Look;
use crate::lab::report::plot::{Content, Curve, Figure, Key, Mark, Panel, Style};
use crate::lab::report::query::{Block, Grid, Point, Series};
use crate::lab::report::units::{listed, plural};
use crate::lab::sorting::sort_by;

/// The number of leaders, if there are more series than colours.
const LEADERS: usize = 8;
const OFF_THE_SCALE: &str = "off the scale";

/// One series in one panel.
pub struct Track<'g> {
    pub panel: usize,
    pub series: &'g Series,
    /// For each of its points a mark, or the reason why there is none.
    pub marks: Vec<Result<Mark, &'static str>>,
}

/// Each series once, in order, unless it has nothing to show and nothing went wrong.
pub fn all_series(grid: &Grid) -> Vec<&Series> {
    let is_blank = |point: &Point| matches!(point.amount, Err("declined" | "not measured"));
    let mut all = Vec::from_iter(grid.blocks.iter().flat_map(|block| &block.series));
    let mut seen = HashSet::new();
    all.retain(|&series| !series.points.values().all(is_blank) && seen.insert(&*series.name));
    all
}

pub fn cells(block: &Block) -> BTreeSet<&Vec<usize>> {
    block.series.iter().flat_map(|series| series.points.keys()).collect()
}

pub fn key(series: &Series) -> Key {
    Key { name: series.name.clone(), remark: String::new(), style: series.style }
}

/// Prefers the series that are `favoured` or best in some cell, and then those that are nearest to the
/// best, summed over all cells.
pub fn leaders<'g>(grid: &'g Grid, look: &Look, mut favoured: HashSet<&'g str>) -> Vec<&'g str> {
    let mut nearness: HashMap<&str, f64> = HashMap::new();
    for block in &grid.blocks {
        for cell in cells(block) {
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
    let mut names = Vec::from_iter(all_series(grid).into_iter().map(|series| &*series.name));
    let is_each_apart = grid.axes.iter().any(|axis| axis.column == "algorithm");
    let usual = if names.len() <= Style::COLOURS || is_each_apart { names.len() } else { LEADERS };
    let merit = |name: &str| (favoured.contains(name), nearness.get(name).copied().unwrap_or(0.0));
    let order = |a: (bool, f64), b: (bool, f64)| a.0.cmp(&b.0).then(a.1.total_cmp(&b.1));
    sort_by(&mut names, |a, b| order(merit(b), merit(a)));
    names.truncate(look.leaders.map_or(usual, usize::from));
    names
}

/// Gives `figure` its panels, its legend and its footnote. Those that do not lead get the style `grey`.
pub fn draw(figure: &mut Figure, grid: &Grid, tracks: &[Track], leaders: &[&str], grey: Style) {
    for (index, block) in grid.blocks.iter().enumerate() {
        let (mut behind, mut in_front) = (Vec::new(), Vec::new());
        for Track { series, marks, .. } in tracks.iter().filter(|track| track.panel == index) {
            let mut curve = Curve { name: series.name.clone(), style: series.style, marks: vec![] };
            for mark in marks {
                curve.marks.push(mark.clone().ok());
                // An axis of names has no values between them, so the line is broken after each point.
                if figure.x.has_names {
                    curve.marks.push(None);
                }
            }
            if leaders.contains(&&*series.name) {
                in_front.push(curve);
                continue;
            }
            for mark in curve.marks.iter_mut().flatten() {
                (mark.band, mark.bound, mark.label, mark.is_hollow) = (None, None, None, false);
            }
            behind.push(Curve { style: grey, ..curve });
        }
        behind.extend(in_front);
        figure.panels.push(Panel { title: block.title.clone(), content: Content::Curves(behind) });
    }

    let leading = tracks.iter().filter(|track| leaders.contains(&&*track.series.name));
    let marks = Vec::from_iter(leading.flat_map(|track| &track.marks).flatten());
    if marks.iter().any(|mark| mark.bound.is_some()) {
        figure.footnote += "Thin dotted lines are the declared bounds. ";
    }
    if marks.iter().any(|mark| mark.is_hollow) {
        figure.footnote += "Hollow markers are estimates from some of the patterns.";
    }
    figure.legend = legend(figure, grid, tracks, leaders);
}

/// Each leader's key says why any of its points is not drawn. The others share one key.
fn legend(figure: &Figure, grid: &Grid, tracks: &[Track], leaders: &[&str]) -> Vec<Key> {
    let (mut keys, mut others, mut remark) = (Vec::new(), 0, String::new());
    for series in all_series(grid) {
        let own = tracks.iter().filter(|track| track.series.name == series.name);
        let reason = |mark: &Result<Mark, &'static str>| match mark {
            Ok(mark) => (!figure.y.holds(mark.y)).then_some(OFF_THE_SCALE),
            Err(reason) => Some(*reason),
        };
        let marks = own.flat_map(|track| &track.marks);
        let reasons = BTreeSet::from_iter(marks.clone().filter_map(reason));
        if !leaders.contains(&&*series.name) {
            others += 1;
            if reasons.contains(OFF_THE_SCALE) {
                remark = format!("partly {OFF_THE_SCALE}");
            }
        } else if !reasons.is_empty() {
            let some = if marks.map(reason).any(|own| own.is_none()) { "some " } else { "" };
            let remark = format!("{some}not drawn: {}", listed(reasons, 3));
            keys.push(Key { remark, ..key(series) });
        } else if series.points.values().any(|point| point.has_failed) {
            keys.push(Key { remark: "fails on other cases".into(), ..key(series) });
        } else {
            keys.push(key(series));
        }
    }
    if others > 0 {
        keys.push(Key { name: plural(others, "other"), remark, style: Style::RECEDING });
    }
    keys
}
