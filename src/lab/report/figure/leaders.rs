//! Choosing a figure's leaders, and making its legend. The leaders are the series that are drawn in their
//! own styles. The others are drawn in thin grey.

use std::collections::{BTreeSet, HashMap, HashSet};

use super::Look;
use crate::lab::report::plot::{Key, Style};
use crate::lab::report::query::{Grid, Series};
use crate::lab::report::units::{listed, plural};

/// The number of leaders, if there are more series than colours.
const LEADERS: usize = 8;

/// Each series once, in order, unless it has nothing to show and nothing went wrong.
pub fn all_series(grid: &Grid) -> Vec<&Series> {
    let is_blank = |series: &&Series| {
        series.points.values().all(|point| matches!(point.amount, Err("declined" | "not measured")))
    };
    let mut seen = HashSet::new();
    let all = grid.blocks.iter().flat_map(|block| &block.series);
    all.filter(|series| !is_blank(series) && seen.insert(&series.name)).collect()
}

/// Prefers the series that are `favoured` or best in some cell, and then those that are nearest to the
/// best, summed over all cells.
pub fn leaders<'g>(grid: &'g Grid, look: &Look, favoured: &[&str]) -> HashSet<&'g str> {
    let mut merits: HashMap<&str, (bool, f64)> = HashMap::new();
    for block in &grid.blocks {
        for cell in BTreeSet::from_iter(block.series.iter().flat_map(|series| series.points.keys()))
        {
            let value = |series: &Series| Some(series.points.get(cell)?.amount.ok()?.value);
            let Some(best) =
                block.winners(cell, &grid.measure).0.first().map(|&number| &block.series[number])
            else {
                continue;
            };
            for series in &block.series {
                let nearness = value(series)
                    .zip(value(best))
                    .map_or(0.0, |(a, b)| if a == b { 1.0 } else { a.min(b) / a.max(b) });
                let merit = merits.entry(&series.name).or_default();
                *merit = (
                    merit.0 || series.name == best.name || favoured.contains(&&*series.name),
                    merit.1 + nearness,
                );
            }
        }
    }
    let mut names = Vec::from_iter(all_series(grid).into_iter().map(|series| &*series.name));
    let is_each_apart = grid.axes.iter().any(|axis| axis.column == "algorithm");
    let usual = if names.len() <= Style::COLOURS || is_each_apart { names.len() } else { LEADERS };
    let merit = |name: &str| merits.get(name).copied().unwrap_or_default();
    names.sort_by(|a, b| merit(b).0.cmp(&merit(a).0).then(merit(b).1.total_cmp(&merit(a).1)));
    names.into_iter().take(look.leaders.map_or(usual, usize::from)).collect()
}

/// `remarks` gives, for each series, the reasons why some of its points are not drawn.
pub fn legend(
    grid: &Grid,
    leaders: &HashSet<&str>,
    remarks: &HashMap<&str, BTreeSet<&str>>,
) -> Vec<Key> {
    let (leading, others): (Vec<&Series>, Vec<&Series>) =
        all_series(grid).into_iter().partition(|series| leaders.contains(&*series.name));
    let key = |series: &Series| {
        let reasons =
            remarks.get(&*series.name).map(|reasons| format!("not drawn: {}", listed(reasons, 3)));
        let has_failed = series.points.values().any(|point| point.has_failed);
        let remark =
            reasons.or(has_failed.then(|| "fails on other cases".into())).unwrap_or_default();
        Key { name: series.name.clone(), remark, style: series.style }
    };
    let rest =
        Key { name: plural(others.len(), "other"), remark: String::new(), style: Style::RECEDING };
    leading.into_iter().map(key).chain((!others.is_empty()).then_some(rest)).collect()
}
