//! GeoJSON, as in RFC 7946, and plain JSON: arrays of points, each `[x, y]` or `{"x": …, "y": …}`.
//!
//! Values are kept as slices of the text, so numbers stay exact and have a line.

use std::collections::BTreeMap;
use std::rc::Rc;

use anyhow::{Context, Result, anyhow, bail, ensure};
use serde_json::value::RawValue;

use super::decimal::{Decimal, Mark};
use super::drawing::{Drawing, Kind, Vertex};
use super::groups::Groups;
use super::hints::Hints;
use super::table::named;
use super::{points, python};
use crate::lab::formats::{LineIndex, excerpt};

const MAX_DEPTH: usize = 16;
/// The members that may hold the points of an object that is not GeoJSON.
const CONTAINERS: [&str; 6] = ["points", "coordinates", "shapes", "geometry", "features", "data"];

/// A title is copied for each point under it, so only its start is kept.
fn shortened(title: &str) -> String {
    title.chars().take(200).collect()
}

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

fn number(value: &RawValue, line: usize) -> Result<Decimal> {
    ensure!(
        !is_nested(value),
        "line {line}: x and y are whole columns; save the points as records, or as pairs [x, y]"
    );
    Decimal::parse(value.get().trim_matches('"'), Mark::Point)
        .with_context(|| format!("line {line}"))
}

/// A point as the file has it.
struct Record<'t> {
    x: &'t RawValue,
    y: &'t RawValue,
    others: Members<'t>,
}

/// What the objects around a value say of it.
#[derive(Clone, Default)]
struct Setting {
    name: Rc<str>,
    /// Only a GeoJSON geometry has one.
    kind: Option<Kind>,
    /// The names of a point's values, if they are given apart, as by pandas.
    columns: Rc<[String]>,
    depth: usize,
}

struct Reader<'a> {
    lines: LineIndex<'a>,
    hints: &'a Hints,
    drawing: &'a mut Drawing,
}

pub fn is_present(sample: &str) -> bool {
    let start = sample.trim_start();
    let is_nested_tuple =
        start.strip_prefix('(').is_some_and(|rest| rest.trim_start().starts_with(['(', '[']));
    start.starts_with(['[', '{']) || is_nested_tuple
}

pub fn read(text: &str, hints: &Hints, drawing: &mut Drawing) -> Result<()> {
    let translated;
    let (text, documents) = match documents(text) {
        Ok(documents) => (text, documents),
        Err(error) => {
            translated = python::to_json(text);
            (&*translated, documents(&translated).map_err(|_| explain(error, text, hints))?)
        }
    };
    Reader { lines: LineIndex::new(text), hints, drawing }.array(&documents, &Setting::default())
}

/// Several in a row, as in JSON Lines, are read like an array of them.
fn documents(text: &str) -> serde_json::Result<Vec<&RawValue>> {
    serde_json::Deserializer::from_str(text.trim_end()).into_iter().collect()
}

fn explain(error: serde_json::Error, text: &str, hints: &Hints) -> anyhow::Error {
    let are_rows = points::read(text, hints, &mut Drawing::default()).is_ok();
    let advice = if are_rows { "; for rows of points, give --format points" } else { "" };
    anyhow!("it is not valid JSON, nor a list as Python prints it: {error}{advice}")
}

impl Reader<'_> {
    /// An array of points is a figure, or one for each value of the shape column.
    fn array(&mut self, items: &[&RawValue], setting: &Setting) -> Result<()> {
        let key = self.hints.shape_column.as_ref().filter(|_| setting.kind.is_none());
        let (mut groups, mut has_points) = (Groups::default(), None);
        for item in items {
            let (line, record) = (self.lines.line_of(item.get()), self.value(item, setting)?);
            ensure!(
                *has_points.get_or_insert(record.is_some()) == record.is_some(),
                "line {line}: one array holds both points and shapes"
            );
            let Some(Record { x, y, others }) = record else { continue };
            let vertex = Vertex { x: number(x, line)?, y: number(y, line)?, line };
            if let Some(key) = key {
                let name = others.get(&key.to_lowercase()).map(|name| plain(name));
                groups.add_labelled(&name.unwrap_or_default(), vertex, self.drawing)?;
                continue;
            }
            groups.add(&setting.name, setting.kind.unwrap_or(Kind::Path), vertex, self.drawing)?;
            for (title, label) in others {
                groups.watch(title, &plain(label), line);
            }
        }
        groups.finish(self.hints)
    }

    /// Returns a point, and adds anything else to the drawing.
    fn value<'t>(&mut self, value: &'t RawValue, outer: &Setting) -> Result<Option<Record<'t>>> {
        let line = self.lines.line_of(value.get());
        ensure!(outer.depth < MAX_DEPTH, "line {line}: it is nested more than {MAX_DEPTH} deep");
        let inner = || Setting { depth: outer.depth + 1, ..outer.clone() };
        let Some(items) = items(value) else { return self.object(value, line, inner()) };
        match items[..] {
            _ if items.iter().all(|item| is_nested(item)) => {
                self.array(&items, &inner()).map(|()| None)
            }
            _ if items.len() == outer.columns.len() => {
                Ok(self.record(outer.columns.iter().cloned().zip(items).collect()))
            }
            // GeoJSON may add an altitude.
            [x, y, ..] if items.len() == 2 || outer.kind.is_some() => {
                Ok(Some(Record { x, y, others: Members::new() }))
            }
            _ => bail!("line {line}: {} is not a pair [x, y]", excerpt(value.get())),
        }
    }

    fn axes(&self, titles: &[String]) -> Option<[String; 2]> {
        let (x, y) = self.hints.axes().unwrap_or(("x", "y"));
        match (&named(titles, x)[..], &named(titles, y)[..]) {
            (&[x], &[y]) if x != y => Some([titles[x].clone(), titles[y].clone()]),
            _ => None,
        }
    }

    /// `None` unless its members include x and y.
    fn record<'t>(&self, mut members: Members<'t>) -> Option<Record<'t>> {
        let [x, y] = self.axes(&Vec::from_iter(members.keys().cloned()))?;
        Some(Record { x: members.remove(&x)?, y: members.remove(&y)?, others: members })
    }

    /// The shape column, `name` or `id`, among an object's properties or its own members.
    fn name(&self, own: &Members) -> Option<Rc<str>> {
        let properties = own.get("properties").copied().map(members).unwrap_or_default();
        let key = self.hints.shape_column.as_deref().unwrap_or("name").to_lowercase();
        let values = [&*key, "name", "id"].map(|title| [properties.get(title), own.get(title)]);
        let mut names = values.as_flattened().iter().flatten();
        names.find(|name| !is_nested(name) && name.get() != "null").map(|name| plain(name).into())
    }

    fn object<'t>(
        &mut self,
        value: &'t RawValue,
        line: usize,
        mut setting: Setting,
    ) -> Result<Option<Record<'t>>> {
        let members = members(value);
        let get = |name: &str| members.get(name).copied();
        setting.name = self.name(&members).unwrap_or(setting.name);

        let (member, kind) = match &*get("type").map(plain).unwrap_or_default().to_lowercase() {
            "featurecollection" => (get("features"), None),
            "feature" => (get("geometry"), None),
            "geometrycollection" => (get("geometries"), None),
            "linestring" | "multilinestring" => (get("coordinates"), Some(Kind::Path)),
            "polygon" | "multipolygon" => (get("coordinates"), Some(Kind::Ring)),
            "point" | "multipoint" => (get("coordinates"), Some(Kind::Points)),
            _ => (None, None),
        };
        if let Some(inner) = member {
            match inner.get() {
                "null" => self.drawing.pass_over(line, value.get()),
                _ => self.array(&[inner], &Setting { kind, ..setting })?,
            }
            return Ok(None);
        }
        let contents = CONTAINERS.into_iter().find_map(get);
        if (contents.is_none() || get("x").is_some())
            && let Some(record) = self.record(members.clone())
        {
            return Ok(Some(record));
        }
        let columns = get("columns").and_then(items).unwrap_or_default();
        setting.columns =
            columns.into_iter().map(|title| shortened(&plain(title)).to_lowercase()).collect();
        if self.axes(&setting.columns).is_none() {
            setting.columns = Rc::default();
        }
        let inner = contents.with_context(|| {
            format!("line {line}: {} is no point, and has no `points`", excerpt(value.get()))
        })?;
        self.value(inner, &setting)
    }
}
