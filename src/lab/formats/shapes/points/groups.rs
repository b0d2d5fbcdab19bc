//! Sorting a list of points into shapes by one of their labels.

use std::collections::{BTreeMap, HashMap};

use anyhow::{Result, bail, ensure};

use crate::lab::formats::excerpt;
use crate::lab::formats::shapes::Drawing;
use crate::lab::formats::shapes::drawing::{Kind, Vertex};
use crate::lab::formats::shapes::rows::named;

/// A column with one of these words in its title is plainly meant to tell shapes apart.
const SHAPE_WORDS: [&str; 6] = ["shape", "polygon", "polyline", "outline", "ring", "path"];

pub struct Groups {
    shape_column: Option<usize>,
    figures: HashMap<String, usize>,
    /// With no shape column, each other column is watched, in case it is one.
    watched: BTreeMap<usize, Labels>,
}

#[derive(Default)]
struct Labels {
    title: String,
    current: String,
    /// How many points in a row have had the current label.
    streak: usize,
    first_change: Option<usize>,
    /// A label that only one point has names no shape.
    has_single: bool,
}

impl Groups {
    pub fn new(shape_column: Option<usize>) -> Self {
        Self { shape_column, figures: HashMap::new(), watched: BTreeMap::new() }
    }

    /// `labels` has the number, the title and the value of each column but x and y.
    pub fn add<'a>(
        &mut self,
        vertex: Vertex,
        labels: impl Iterator<Item = (usize, &'a str, &'a str)>,
        drawing: &mut Drawing,
    ) -> Result<()> {
        let (mut name, line) = ("", vertex.line);
        for (column, title, label) in labels {
            match self.shape_column {
                None => self.watch(column, title, label, line),
                Some(own) if own == column => name = label,
                Some(_) => {}
            }
        }
        let is_named = self.shape_column.is_none() || !name.is_empty();
        ensure!(is_named, "line {line}: the point has nothing in its --shape-column");
        if !self.figures.contains_key(name) {
            self.figures.insert(name.into(), drawing.begin(name, line, Kind::Path)?);
        }
        drawing.push(self.figures[name], vertex)
    }

    fn watch(&mut self, column: usize, title: &str, label: &str, line: usize) {
        let new = || Labels { title: title.into(), current: label.into(), ..Labels::default() };
        let labels = self.watched.entry(column).or_insert_with(new);
        if labels.current != label {
            labels.has_single |= labels.streak == 1;
            labels.first_change.get_or_insert(line);
            label.clone_into(&mut labels.current);
            labels.streak = 0;
        }
        labels.streak += 1;
    }

    /// Speaks up if a column looks as if it told shapes apart, and all its points were joined.
    pub fn finish(self, drawing: &mut Drawing) -> Result<()> {
        for (column, Labels { title, streak, first_change, has_single, .. }) in self.watched {
            let Some(line) = first_change.filter(|_| !has_single && streak > 1) else { continue };
            let name = if title.is_empty() { (column + 1).to_string() } else { excerpt(&title) };
            let doubt = format!("line {line}: column {name} changes here");
            let header = [title];
            if SHAPE_WORDS.iter().any(|word| !named(&header, word).is_empty()) {
                bail!(
                    "{doubt}; to read a shape for each of its values, give --shape-column {name}"
                );
            }
            drawing.note_once(format!(
                "{doubt}, but all points are joined; if it tells shapes apart, give --shape-column"
            ));
        }
        Ok(())
    }
}
