//! GeoJSON, as in RFC 7946, and plain JSON: arrays of points, each `[x, y]` or `{"x": …, "y": …}`.
//!
//! Values are kept as slices of the text, so numbers stay exact and have a line.

use std::collections::BTreeMap;

use anyhow::{Context, Result, anyhow, bail, ensure};
use serde_json::value::RawValue;

use super::drawing::{Kind, Vertex};
use super::points::Groups;
use super::rows::named;
use super::{Decimal, Drawing, Hints, Mark};
use crate::lab::formats::{LineIndex, excerpt};

const MAX_DEPTH: usize = 16;
/// The members that may hold the points of an object that is not GeoJSON.
const CONTAINERS: [&str; 6] = ["points", "coordinates", "shapes", "geometry", "features", "data"];

/// An object's members, with their names in lower case.
type Members<'t> = BTreeMap<String, &'t RawValue>;

fn members(value: &RawValue) -> Members<'_> {
    let all: Members = serde_json::from_str(value.get()).unwrap_or_default();
    all.into_iter().map(|(name, value)| (name.to_lowercase(), value)).collect()
}

fn items(value: &RawValue) -> Option<Vec<&RawValue>> {
    value.get().starts_with('[').then(|| serde_json::from_str(value.get()).ok())?
}

fn is_nested(value: &RawValue) -> bool {
    value.get().starts_with(['[', '{'])
}

/// A string without its quotes, or a number as it is written.
fn plain(value: &RawValue) -> String {
    serde_json::from_str(value.get()).unwrap_or_else(|_| value.get().into())
}

/// What the objects around a value say of it.
#[derive(Clone, Default)]
struct Setting {
    name: String,
    /// Only a GeoJSON geometry has one.
    kind: Option<Kind>,
    /// The names of a point's values, if they are given apart, as by pandas.
    columns: Vec<String>,
    depth: usize,
}

struct Reader<'a> {
    lines: LineIndex<'a>,
    hints: &'a Hints,
    drawing: &'a mut Drawing,
}

/// A point, with its other members.
type Point<'t> = (Vertex, Members<'t>);

pub fn read(text: &str, hints: &Hints, drawing: &mut Drawing) -> Result<()> {
    // Several documents in a row, as in JSON Lines, are read like an array of them.
    let documents = serde_json::Deserializer::from_str(text.trim_end()).into_iter::<&RawValue>();
    let documents = documents.collect::<Result<Vec<_>, _>>().map_err(|error| {
        anyhow!("it is not valid JSON: {error}; for rows of points, give --format points")
    })?;
    Reader { lines: LineIndex::new(text), hints, drawing }.array(&documents, &Setting::default())
}

impl Reader<'_> {
    /// An array of points is a figure, or one for each value of the shape column.
    fn array(&mut self, items: &[&RawValue], setting: &Setting) -> Result<()> {
        let key = self.hints.shape_column.as_ref().filter(|_| setting.kind.is_none());
        let mut titles = Vec::from_iter(key.map(|key| key.to_lowercase()));
        let (mut groups, first) = (Groups::new(key.map(|_| 0)), self.drawing.figures.len());
        let mut has_points = None;
        for item in items {
            let point = self.value(item, setting)?;
            ensure!(
                *has_points.get_or_insert(point.is_some()) == point.is_some(),
                "line {}: one array holds both points and shapes",
                self.lines.line_of(item.get())
            );
            let Some((vertex, others)) = point else { continue };
            let others = Vec::from_iter(others.into_iter().map(|(title, value)| {
                let column =
                    titles.iter().position(|known| *known == title).unwrap_or(titles.len());
                titles.extend((column == titles.len()).then(|| title.clone()));
                (column, title, plain(value))
            }));
            let labels = others.iter().map(|(column, title, label)| (*column, &**title, &**label));
            groups.add(vertex, labels, self.drawing)?;
        }
        if let Some(figure) = self
            .drawing
            .figures
            .get_mut(first)
            .filter(|_| has_points == Some(true) && key.is_none())
        {
            (figure.name, figure.kind) =
                ((*setting.name).into(), setting.kind.unwrap_or(Kind::Path));
        }
        groups.finish(self.drawing)
    }

    /// Returns a point, and adds anything else to the drawing.
    fn value<'t>(&mut self, value: &'t RawValue, outer: &Setting) -> Result<Option<Point<'t>>> {
        let line = self.lines.line_of(value.get());
        ensure!(outer.depth < MAX_DEPTH, "line {line}: it is nested more than {MAX_DEPTH} deep");
        let inner = || Setting { depth: outer.depth + 1, ..outer.clone() };
        match items(value).as_deref() {
            None => self.object(value, inner()),
            Some(items) if items.iter().all(|item| is_nested(item)) => {
                self.array(items, &inner()).map(|()| None)
            }
            Some(items) if items.len() == outer.columns.len() => {
                let record = outer.columns.iter().cloned().zip(items.iter().copied());
                self.record(record.collect(), line)
            }
            Some(&[x, y]) => point(x, y, Members::new(), line),
            // GeoJSON may add an altitude.
            Some(&[x, y, ..]) if outer.kind.is_some() => point(x, y, Members::new(), line),
            Some(_) => bail!("line {line}: {} is not a pair [x, y]", excerpt(value.get())),
        }
    }

    fn axes(&self, titles: &[String]) -> Option<[String; 2]> {
        let (x, y) = self.hints.axes().unwrap_or(("x", "y"));
        match [x, y].map(|axis| named(titles, axis)).each_ref().map(Vec::as_slice) {
            [&[x], &[y]] if x != y => Some([x, y].map(|column| titles[column].clone())),
            _ => None,
        }
    }

    /// `None` unless its members include x and y.
    fn record<'t>(&self, mut members: Members<'t>, line: usize) -> Result<Option<Point<'t>>> {
        let axes = self.axes(&Vec::from_iter(members.keys().cloned()));
        let Some([Some(x), Some(y)]) = axes.map(|axes| axes.map(|axis| members.remove(&axis)))
        else {
            return Ok(None);
        };
        ensure!(
            !is_nested(x),
            "line {line}: x and y are whole columns; save the points as records, or as pairs [x, y]"
        );
        point(x, y, members, line)
    }

    /// The shape column, `name` or `id`, among an object's properties or its own members.
    fn name(&self, own: &Members) -> Option<String> {
        let properties = own.get("properties").copied().map(members).unwrap_or_default();
        let key = self.hints.shape_column.as_ref().map(|key| key.to_lowercase());
        let titles = key.as_deref().into_iter().chain(["name", "id"]);
        let mut names =
            titles.flat_map(|title| properties.get(title).into_iter().chain(own.get(title)));
        names.find(|name| !is_nested(name) && name.get() != "null").map(|name| plain(name))
    }

    fn object<'t>(
        &mut self,
        value: &'t RawValue,
        mut setting: Setting,
    ) -> Result<Option<Point<'t>>> {
        let (members, line) = (members(value), self.lines.line_of(value.get()));
        let get = |name: &str| members.get(name).copied();
        setting.name = self.name(&members).unwrap_or(setting.name);

        let own_type = get("type").map(|own| plain(own).to_lowercase()).unwrap_or_default();
        let (member, kind) = match &*own_type {
            "featurecollection" => ("features", None),
            "feature" => ("geometry", None),
            "geometrycollection" => ("geometries", None),
            "linestring" | "multilinestring" => ("coordinates", Some(Kind::Path)),
            "polygon" | "multipolygon" => ("coordinates", Some(Kind::Ring)),
            "point" | "multipoint" => ("coordinates", Some(Kind::Points)),
            _ => ("", None),
        };
        if let Some(inner) = get(member).filter(|_| !member.is_empty()) {
            match inner.get() {
                "null" => self.drawing.pass_over(line, value.get()),
                _ => self.array(&[inner], &Setting { kind, ..setting })?,
            }
            return Ok(None);
        }
        let contents = CONTAINERS.into_iter().find_map(get);
        if (contents.is_none() || get("x").is_some())
            && let Some(point) = self.record(members.clone(), line)?
        {
            return Ok(Some(point));
        }
        let columns = get("columns").and_then(items).unwrap_or_default();
        setting.columns = columns.into_iter().map(|title| plain(title).to_lowercase()).collect();
        if self.axes(&setting.columns).is_none() {
            setting.columns.clear();
        }
        let inner = contents.with_context(|| {
            format!("line {line}: {} is no point, and has no `points`", excerpt(value.get()))
        })?;
        self.value(inner, &setting)
    }
}

fn point<'t>(
    x: &RawValue,
    y: &RawValue,
    others: Members<'t>,
    line: usize,
) -> Result<Option<Point<'t>>> {
    let number = |value: &RawValue| {
        Decimal::parse(value.get().trim_matches('"'), Mark::Point)
            .with_context(|| format!("line {line}"))
    };
    Ok(Some((Vertex { x: number(x)?, y: number(y)?, line }, others)))
}
