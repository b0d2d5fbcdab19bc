//! Sorting a list of points into shapes by one of their labels.

use std::collections::{BTreeMap, HashMap};

use anyhow::{Result, ensure};

use super::drawing::{Drawing, Kind, Vertex};
use super::table::named;
use crate::lab::formats::excerpt;

/// A column with one of these words in its title is plainly meant to tell shapes apart.
const SHAPE_WORDS: [&str; 6] = ["shape", "polygon", "polyline", "outline", "ring", "path"];

#[derive(Default)]
pub struct Groups {
    figures: HashMap<String, usize>,
    /// By the column's title.
    watched: BTreeMap<String, Labels>,
}

#[derive(Default)]
struct Labels {
    current: String,
    /// How many points in a row have had the current label.
    streak: usize,
    first_change: Option<usize>,
    /// A label that only one point has names no shape.
    has_single: bool,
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
        ensure!(!label.is_empty(), "line {}: the point has nothing in its --shape-column", at.line);
        self.add(label, Kind::Path, at, drawing)
    }

    /// With no shape column, each other column is watched, in case it is one.
    pub fn watch(&mut self, title: String, label: &str, line: usize) {
        let labels = self.watched.entry(title).or_default();
        if labels.streak > 0 && labels.current != label {
            labels.has_single |= labels.streak == 1;
            labels.first_change.get_or_insert(line);
            labels.streak = 0;
        }
        label.clone_into(&mut labels.current);
        labels.streak += 1;
    }

    /// Speaks up if a column looks as if it told shapes apart, and all its points were joined.
    pub fn finish(self, drawing: &mut Drawing) -> Result<()> {
        for (title, Labels { streak, first_change, has_single, .. }) in self.watched {
            let Some(line) = first_change.filter(|_| !has_single && streak > 1) else { continue };
            let (name, header) = (excerpt(&title), [title]);
            let doubt = format!("line {line}: column {name} changes here");
            ensure!(
                SHAPE_WORDS.iter().all(|word| named(&header, word).is_empty()),
                "{doubt}; to read a shape for each of its values, give --shape-column {name}"
            );
            drawing.note_once(format!(
                "{doubt}, but all points are joined; if it tells shapes apart, give --shape-column"
            ));
        }
        Ok(())
    }
}
