//! The best series in each cell of two axes.

use std::collections::HashSet;

use super::Look;
use super::track::{about_labels, key};
use crate::lab::report::plot::{Axis, Content, Figure, Key, Panel, Tile};
use crate::lab::report::query::Grid;
use crate::lab::report::units::significant;

/// A lead this large is a ratio to a value of 0.
const LEAD_OVER_ZERO: f64 = 1e20;

pub fn figure(grid: &Grid, look: &Look) -> Figure {
    let (columns, rows) = (&grid.axes[0], &grid.axes[1]);
    // Numbers rise upwards, and names read downwards.
    let rises = rows.numbers.is_some();
    let row_at = |index: usize| if rises { index } else { rows.names.len() - 1 - index };
    let names = Vec::from_iter((0..rows.names.len()).map(|row| rows.names[row_at(row)].clone()));
    let (x, y) =
        (Axis::of_names(&columns.label, &columns.names), Axis::of_names(&rows.label, &names));
    let mut figure =
        look.figure(grid, &format!("the winner by {}", grid.measure.label), x, vec![y]);

    let (mut have_won, mut has_undecided) = (HashSet::new(), false);
    for block in &grid.blocks {
        let mut tiles = Vec::new();
        for cell in block.cells() {
            let contest = block.contest(cell, grid);
            has_undecided |= !contest.undecided.is_empty();
            let mut winners = Vec::new();
            for series in contest.candidates().into_iter().map(|number| &block.series[number]) {
                have_won.insert(&*series.name);
                winners.push(match &series.points[cell].mark {
                    Some(mark) => Key { name: format!("{} [{mark}]", series.name), ..key(series) },
                    None => key(series),
                });
            }
            let remark = match (winners.len(), contest.lead) {
                _ if !contest.undecided.is_empty() => "?".into(),
                (0, _) => "none".into(),
                (1, Some((_, lead))) if lead < LEAD_OVER_ZERO => significant(lead) + "×",
                (1, Some(_)) => "zero".into(),
                (1, None) => "alone".into(),
                _ => "tie".into(),
            };
            tiles.push(Tile { column: cell[0], row: row_at(cell[1]), winners, remark });
        }
        figure.panels.push(Panel { title: block.title.clone(), content: Content::Tiles(tiles) });
    }
    figure.legend = grid.series().filter(|own| have_won.remove(&*own.name)).map(key).collect();
    figure.footnotes.push("Each figure is the winner's lead over the next.".into());
    if has_undecided {
        figure.footnotes.push("? marks a cell that is undecided between those shown.".into());
    }
    figure.footnotes.extend(about_labels(grid));
    figure
}
