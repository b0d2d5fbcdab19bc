//! The grammar of well-known text, with the forms that PostGIS and QGIS add. A geometry is a list
//! of points, or a list of such lists, and any list may state its type.
//!
//! The `wkt` crate rounds numbers to floats, tells no lines, and knows neither curves nor a third
//! coordinate that has no `Z`.

use anyhow::{Context, Result, bail, ensure};

use crate::lab::formats::excerpt;
use crate::lab::formats::shapes::decimal::{Decimal, Mark};
use crate::lab::formats::shapes::drawing::{Drawing, Kind, Vertex};
use crate::lab::formats::shapes::hashes::is_comment;

const MAX_DEPTH: usize = 16;

/// The kind of a type's figures, and whether its parts are joined into one.
fn type_of(word: &str) -> Option<(Kind, bool)> {
    match word.to_ascii_uppercase().trim_end_matches(['Z', 'M']) {
        "LINESTRING" | "LINEARRING" | "MULTILINESTRING" | "MULTICURVE" | "GEOMETRYCOLLECTION" => {
            Some((Kind::Path, false))
        }
        "POLYGON" | "CURVEPOLYGON" | "TRIANGLE" | "MULTIPOLYGON" | "MULTISURFACE"
        | "POLYHEDRALSURFACE" | "TIN" => Some((Kind::Ring, false)),
        "COMPOUNDCURVE" => Some((Kind::Path, true)),
        "POINT" | "MULTIPOINT" => Some((Kind::Points, true)),
        "CIRCULARSTRING" => Some((Kind::Arc, true)),
        _ => None,
    }
}

pub fn is_number(token: &str) -> bool {
    token.starts_with(|c: char| c.is_ascii_digit() || ".+-".contains(c))
}

fn is_empty(token: &str) -> bool {
    token.eq_ignore_ascii_case("EMPTY")
}

fn starts_list(token: &str) -> bool {
    token == "(" || is_empty(token) || type_of(token).is_some()
}

pub fn is_present(sample: &str) -> bool {
    has_geometry(&Vec::from_iter(sample.lines().filter(|line| !is_comment(line))).join("\n"))
}

pub fn has_geometry(text: &str) -> bool {
    let mut tokens = Tokens { rest: text, line: 1 };
    while !tokens.starts_geometry() && !tokens.take().is_empty() {}
    tokens.starts_geometry()
}

pub fn starts_with_geometry(text: &str) -> bool {
    Tokens { rest: text, line: 1 }.starts_geometry()
}

/// Whether a geometry once stood here: now it is a spreadsheet's error, a type that is cut off, or
/// well-known binary in hexadecimal.
pub fn is_lost_geometry(text: &str) -> bool {
    let is_cut_off = |name: &&str| text.len() >= 3 && name.starts_with(text);
    let is_binary =
        |word: &str| word.len() >= 42 && word.bytes().all(|byte| byte.is_ascii_hexdigit());
    text.starts_with('#')
        || ["LINESTRING", "POLYGON", "MULTILINESTRING", "MULTIPOLYGON"].iter().any(is_cut_off)
        || text.split(|c: char| !c.is_alphanumeric()).any(is_binary)
}

/// Words, numbers and single punctuation marks.
#[derive(Clone, Copy)]
pub struct Tokens<'t> {
    pub rest: &'t str,
    pub line: usize,
}

impl<'t> Tokens<'t> {
    /// Empty at the end.
    pub fn take(&mut self) -> &'t str {
        let start = self.rest.trim_start();
        let Some(first) = start.chars().next() else { return "" };
        self.line += self.rest[..self.rest.len() - start.len()].matches('\n').count();
        let len = start.find(|c: char| !c.is_alphanumeric() && !matches!(c, '.' | '+' | '-' | '_'));
        let token;
        (token, self.rest) = start.split_at(len.unwrap_or(start.len()).max(first.len_utf8()));
        token
    }

    fn peek(mut self) -> &'t str {
        self.take()
    }

    fn take_type(&mut self) -> Option<(Kind, bool)> {
        let own = type_of(self.peek())?;
        self.take();
        if ["Z", "M", "ZM"].iter().any(|tag| tag.eq_ignore_ascii_case(self.peek())) {
            self.take();
        }
        Some(own)
    }

    /// Whether a geometry starts here, even one that is cut off after its bracket. Words such as
    /// `Polygon (mm)` or `point (east)` do not start one.
    pub fn starts_geometry(mut self) -> bool {
        let is_inside = |token: &str| token.is_empty() || is_number(token) || starts_list(token);
        self.take_type().is_some()
            && (is_empty(self.peek()) || self.take() == "(" && is_inside(self.peek()))
    }

    /// Reads one geometry, and adds each of its lines and rings under this name.
    pub fn geometry(&mut self, name: &str, drawing: &mut Drawing) -> Result<()> {
        self.list(name, Kind::Path, None, 0, drawing)
    }

    /// `outer` is the kind that the lists around this one give it, and `figure` the one that they
    /// have begun.
    fn list(
        &mut self,
        name: &str,
        outer: Kind,
        mut figure: Option<usize>,
        depth: usize,
        drawing: &mut Drawing,
    ) -> Result<()> {
        let (own, is_joined) = self.take_type().unwrap_or((outer, false));
        // A line within a polygon is a ring.
        let kind = if own == Kind::Path { outer } else { own };
        match self.take() {
            "(" => {}
            token if is_empty(token) => return Ok(()),
            token => return self.refuse(token, "`(`"),
        }
        let (line, has_lists) = (self.line, starts_list(self.peek()));
        ensure!(depth < MAX_DEPTH, "line {line}: it is nested more than {MAX_DEPTH} deep");
        match figure {
            None if is_joined || !has_lists => figure = Some(drawing.begin(name, line, kind)?),
            Some(whole) if kind != outer => drawing.figures[whole].kind = kind,
            _ => {}
        }
        let mut dimensions = None;
        loop {
            match figure {
                Some(figure) if !has_lists => drawing.push(figure, self.point(&mut dimensions)?)?,
                _ => self.list(name, kind, figure, depth + 1, drawing)?,
            }
            match self.take() {
                "," => {}
                ")" => return Ok(()),
                token => return self.refuse(token, "a comma or a closing `)`"),
            }
        }
    }

    /// Z and M are left out. The points of a line must all have as many, or a comma is missing.
    fn point(&mut self, dimensions: &mut Option<usize>) -> Result<Vertex> {
        let (x, y, line) = (self.number()?, self.number()?, self.line);
        let mut count = 2;
        while is_number(self.peek()) || self.peek().eq_ignore_ascii_case("NaN") {
            self.take();
            count += 1;
        }
        ensure!(
            count <= 4 && count == *dimensions.get_or_insert(count),
            "line {line}: a point has {count} numbers; a comma may be missing"
        );
        Ok(Vertex { x, y, line })
    }

    fn number(&mut self) -> Result<Decimal> {
        let (token, line) = (self.take(), self.line);
        ensure!(!token.is_empty(), "line {line}: the geometry ends before its closing `)`");
        Decimal::parse(token, Mark::Point).with_context(|| format!("line {line}"))
    }

    fn refuse(&self, token: &str, wanted: &str) -> Result<()> {
        ensure!(!token.is_empty(), "line {}: the geometry ends where it needs {wanted}", self.line);
        bail!("line {}: WKT needs {wanted} before {}", self.line, excerpt(token))
    }
}
