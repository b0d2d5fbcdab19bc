//! Sorting a list of points into shapes by one of their labels.

use std::collections::{BTreeMap, HashMap};

use anyhow::{Result, ensure};

use super::drawing::{Drawing, Kind, Vertex};
use super::hints::Hints;
use super::table::named;
use crate::lab::formats::excerpt;

/// A column with one of these words in its title is plainly meant to tell shapes apart.
const SHAPE_WORDS: [&str; 7] = ["shape", "part", "polygon", "polyline", "outline", "ring", "path"];

#[derive(Default)]
pub struct Groups {
    figures: HashMap<String, usize>,
    /// By the column's title.
    watched: BTreeMap<String, Labels>,
    /// Those of a table so far.
    rows: usize,
}

/// How a column's values follow each other. A *streak* is the points in a row that share one.
#[derive(Default)]
struct Labels {
    current: String,
    streak: usize,
    first_change: Option<usize>,
    /// The streaks that have ended, and those of them that had one point.
    streaks: usize,
    singles: usize,
    /// The last row of a table that it has counted.
    row: usize,
}

impl Labels {
    /// Counts the rows up to `row` that ended before this column.
    fn catch_up(&mut self, row: usize) {
        self.streak += row.saturating_sub(self.row);
    }

    fn end_streak(&mut self) {
        self.streaks += 1;
        self.singles += usize::from(std::mem::take(&mut self.streak) == 1);
    }
}

impl Groups {
    /// Adds the point to the figure of this name, or begins that with it.
    pub fn add(&mut self, name: &str, kind: Kind, at: Vertex, drawing: &mut Drawing) -> Result<()> {
        if !self.figures.contains_key(name) {
            self.figures.insert(name.into(), drawing.begin(name, at.line, kind)?);
        }
        drawing.push(self.figures[name], at)
    }

    /// `label` is the point's value in the shape column.
    pub fn add_labelled(&mut self, label: &str, at: Vertex, drawing: &mut Drawing) -> Result<()> {
        let lack = "the point has nothing in its --shape-column; fill that in on every row";
        ensure!(!label.is_empty(), "line {}: {lack}", at.line);
        self.add(label, Kind::Path, at, drawing)
    }

    /// Begins a row of a table. Every column that is not watched in it has an empty label there.
    pub fn next_row(&mut self) {
        self.rows += 1;
    }

    /// With no shape column, each other column is watched, in case it is one. Of merged cells only the
    /// first has a value, so an empty label goes on with the last.
    pub fn watch(&mut self, title: String, label: &str, line: usize) {
        let labels = self.watched.entry(title).or_default();
        labels.catch_up(self.rows.saturating_sub(1));
        labels.row = self.rows;
        if !label.is_empty() && labels.current != label {
            if labels.streak > 0 {
                labels.first_change.get_or_insert(line);
                labels.end_streak();
            }
            label.clone_into(&mut labels.current);
        }
        labels.streak += 1;
    }

    /// Refuses points that were joined, if a column looks as if it told shapes apart.
    pub fn finish(self, hints: &Hints) -> Result<()> {
        for (title, mut labels) in self.watched.into_iter().filter(|_| !hints.join) {
            let Some(line) = labels.first_change else { continue };
            labels.catch_up(self.rows);
            labels.end_streak();
            let header = [title];
            let names_shapes = SHAPE_WORDS.iter().any(|word| !named(&header, word).is_empty());
            // A label that only one point has names no shape.
            let most_singles =
                if names_shapes { labels.streaks - 1 } else { (labels.streaks - 1) / 2 };
            ensure!(
                labels.singles > most_singles,
                "line {line}: column {name} changes here, so it is ambiguous whether another shape \
                 starts; give --shape-column {name} for a shape from each of its values, or --join \
                 for one from all",
                name = excerpt(&header[0])
            );
        }
        Ok(())
    }
}
