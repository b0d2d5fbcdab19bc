//! A series on its way from a grid to a figure.

use crate::lab::report::plot::{Figure, Key, Mark};
use crate::lab::report::query::{Grid, Point, Series};
use crate::lab::report::units::distinct;

/// One series in one panel.
pub struct Track<'g> {
    /// The indices of the panel's block and of its measure.
    pub block: usize,
    pub measure: usize,
    pub series: &'g Series,
    /// For each of its points a mark, or the reason why there is none.
    pub marks: Vec<Result<Mark, &'static str>>,
}

impl Track<'_> {
    /// For each of its points, the reason why the figure does not show it.
    pub fn reasons(&self, figure: &Figure) -> impl Iterator<Item = Option<&'static str>> {
        let y = &figure.ys[self.measure];
        self.marks.iter().map(|mark| match mark {
            // The part of a curve beyond the limits of x was not asked for.
            Ok(mark) if !figure.x.holds(mark.x) && self.marks.len() > 1 => None,
            Ok(mark) if !figure.x.holds(mark.x) => Some("off the scale"),
            Ok(mark) if y.holds(mark.y) => None,
            Ok(mark) => Some(if mark.y > y.low { "above the scale" } else { "below the scale" }),
            Err(reason) => Some(*reason),
        })
    }
}

/// Whether it has a value, or something went wrong.
pub fn has_something_to_show(series: &Series) -> bool {
    let is_blank = |point: &Point| matches!(point.amount, Err("declined" | "not measured"));
    !series.points.values().all(is_blank)
}

/// The names of the series that have something to show, in order.
pub fn names(grids: &[Grid]) -> Vec<&str> {
    let all = grids.iter().flat_map(Grid::series).filter(|series| has_something_to_show(series));
    distinct(all.map(|series| &*series.name).collect())
}

pub fn key(series: &Series) -> Key {
    Key { name: series.name.clone(), remark: String::new(), style: series.style }
}

/// Explains the labels of groups by an example from each that has short ones. `None` without labels.
pub fn about_labels(grid: &Grid) -> Option<String> {
    let is_labelled = |point: &&Point| point.amount.is_ok() && point.mark.is_some();
    let example = |series: &Series| {
        let point = series
            .points
            .values()
            .filter(is_labelled)
            .find(|point| point.mark.as_ref() != Some(&point.algorithm))?;
        Some(format!("for {}, {} is {}", series.name, point.mark.as_ref()?, point.algorithm))
    };
    let (mut examples, mut explained) = (Vec::new(), Vec::new());
    for series in grid.series() {
        if !explained.contains(&&series.name)
            && let Some(example) = example(series)
        {
            examples.push(example);
            explained.push(&series.name);
        }
    }
    let examples =
        if examples.is_empty() { String::new() } else { format!(": {}", examples.join("; ")) };
    let sentence = format!("A label says which of a group was best{examples}.");
    grid.points().find(is_labelled).map(|_| sentence)
}
