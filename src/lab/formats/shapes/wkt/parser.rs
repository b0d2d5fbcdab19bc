//! The grammar of well-known text, with the forms that PostGIS and QGIS add.
//!
//! The `wkt` crate rounds numbers to floats, tells no lines, and knows neither curves nor a third
//! coordinate that has no `Z`.

use anyhow::{Context, Result, bail, ensure};

use crate::lab::formats::excerpt;
use crate::lab::formats::shapes::drawing::{Kind, Vertex};
use crate::lab::formats::shapes::{Decimal, Drawing, Mark};

const MAX_DEPTH: usize = 16;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Type {
    Line,
    /// Lines and arcs that are joined end to end.
    Compound,
    Polygon,
    Lines,
    Polygons,
    Points,
    Arc,
}

const TYPES: [(&str, Type); 16] = [
    ("LINESTRING", Type::Line),
    ("LINEARRING", Type::Line),
    ("COMPOUNDCURVE", Type::Compound),
    ("POLYGON", Type::Polygon),
    ("CURVEPOLYGON", Type::Polygon),
    ("TRIANGLE", Type::Polygon),
    ("MULTILINESTRING", Type::Lines),
    ("MULTICURVE", Type::Lines),
    ("GEOMETRYCOLLECTION", Type::Lines),
    ("MULTIPOLYGON", Type::Polygons),
    ("MULTISURFACE", Type::Polygons),
    ("POLYHEDRALSURFACE", Type::Polygons),
    ("TIN", Type::Polygons),
    ("POINT", Type::Points),
    ("MULTIPOINT", Type::Points),
    ("CIRCULARSTRING", Type::Arc),
];

fn is_dimension(word: &str) -> bool {
    ["", "Z", "M", "ZM"].iter().any(|tag| tag.eq_ignore_ascii_case(word))
}

fn type_of(word: &str) -> Option<Type> {
    let is_spelt = |(start, rest): (&str, &str), name: &str| {
        start.eq_ignore_ascii_case(name) && is_dimension(rest)
    };
    let has_name =
        |name: &str| word.split_at_checked(name.len()).is_some_and(|p| is_spelt(p, name));
    TYPES.iter().find(|(name, _)| has_name(name)).map(|&(_, own)| own)
}

pub fn is_number(token: &str) -> bool {
    token.starts_with(|c: char| c.is_ascii_digit() || ".+-".contains(c))
}

/// Words, numbers and single punctuation marks.
#[derive(Clone, Copy)]
pub struct Tokens<'t> {
    pub rest: &'t str,
    pub line: usize,
}

impl<'t> Iterator for Tokens<'t> {
    type Item = &'t str;

    fn next(&mut self) -> Option<&'t str> {
        let start = self.rest.trim_start();
        let first = start.chars().next()?;
        self.line += self.rest[..self.rest.len() - start.len()].matches('\n').count();
        let len = start.find(|c: char| !c.is_alphanumeric() && !matches!(c, '.' | '+' | '-' | '_'));
        let token;
        (token, self.rest) = start.split_at(len.unwrap_or(start.len()).max(first.len_utf8()));
        Some(token)
    }
}

impl<'t> Tokens<'t> {
    /// Empty at the end.
    pub fn peek(mut self) -> &'t str {
        self.next().unwrap_or("")
    }

    pub fn take_if(&mut self, is_wanted: impl Fn(&str) -> bool) -> Option<&'t str> {
        let mut ahead = *self;
        ahead.next().filter(|token| is_wanted(token)).inspect(|_| *self = ahead)
    }

    fn take_type(&mut self) -> Option<Type> {
        let own = type_of(self.take_if(|word| type_of(word).is_some())?);
        self.take_if(is_dimension);
        own
    }

    /// Whether a geometry starts here. Words such as `Polygon (mm)` or `point (east)` do not.
    pub fn starts_geometry(mut self) -> bool {
        let is_empty = |token: &str| token.eq_ignore_ascii_case("EMPTY");
        let is_member = |next: &str| {
            next == "(" || is_number(next) || is_empty(next) || type_of(next).is_some()
        };
        self.take_type().is_some()
            && (is_empty(self.peek()) || self.next() == Some("(") && is_member(self.peek()))
    }

    /// Whether only the start of a geometry is left.
    pub fn is_cut_off(mut self) -> bool {
        let word = self.peek();
        word == word.to_uppercase() && self.take_type().is_some() && self.all(|rest| rest == "(")
    }
}

/// Reads one geometry, and adds each of its lines and rings under this name.
pub fn geometry(tokens: &mut Tokens, name: &str, drawing: &mut Drawing) -> Result<()> {
    Parser { tokens, name, drawing }.member(Type::Lines, Kind::Path, None, 0)
}

struct Parser<'a, 't> {
    tokens: &'a mut Tokens<'t>,
    name: &'a str,
    drawing: &'a mut Drawing,
}

impl Parser<'_, '_> {
    /// `implied` is its type if it states none. A line in it is of `kind`, or goes on with `whole`.
    fn member(
        &mut self,
        implied: Type,
        kind: Kind,
        whole: Option<usize>,
        depth: usize,
    ) -> Result<()> {
        let own = self.tokens.take_type().unwrap_or(implied);
        if self.tokens.take_if(|token| token.eq_ignore_ascii_case("EMPTY")).is_some() {
            return Ok(());
        }
        self.expect("(", "`(`")?;
        let line = self.tokens.line;
        ensure!(depth < MAX_DEPTH, "line {line}: it is nested more than {MAX_DEPTH} deep");
        let figure = match (own, whole) {
            (Type::Polygon | Type::Lines | Type::Polygons, _) => None,
            (_, None) => Some(self.drawing.begin(self.name, line, kind)?),
            (_, whole) => whole,
        };
        if let (Type::Points | Type::Arc, Some(figure)) = (own, figure) {
            self.drawing.figures[figure].kind =
                if own == Type::Arc { Kind::Arc } else { Kind::Points };
        }
        let mut dimensions = None;
        loop {
            match (own, figure) {
                (Type::Polygon, _) => self.member(Type::Line, Kind::Ring, None, depth + 1)?,
                (Type::Polygons, _) => self.member(Type::Polygon, kind, None, depth + 1)?,
                (Type::Compound, _) | (_, None) => {
                    self.member(Type::Line, kind, figure, depth + 1)?
                }
                (Type::Points, _) if self.tokens.peek() == "(" => {
                    self.member(own, kind, figure, depth + 1)?
                }
                (_, Some(figure)) => self.point(figure, &mut dimensions)?,
            }
            if self.tokens.take_if(|token| token == ",").is_none() {
                return self.expect(")", "a comma or a closing `)`");
            }
        }
    }

    /// Z and M are left out. The points of a line must all have as many, or a comma is missing.
    fn point(&mut self, figure: usize, dimensions: &mut Option<usize>) -> Result<()> {
        let mut number = || {
            let token = self.tokens.next().unwrap_or("");
            let line = self.tokens.line;
            ensure!(!token.is_empty(), "line {line}: the geometry ends before its closing `)`");
            Decimal::parse(token, Mark::Point).with_context(|| format!("line {line}"))
        };
        let (x, y, line) = (number()?, number()?, self.tokens.line);
        let is_value = |token: &str| is_number(token) || token.eq_ignore_ascii_case("NaN");
        let count = 2 + std::iter::from_fn(|| self.tokens.take_if(is_value)).count();
        ensure!(
            count <= 4 && count == *dimensions.get_or_insert(count),
            "line {line}: a point has {count} numbers; a comma may be missing"
        );
        self.drawing.push(figure, Vertex { x, y, line })
    }

    fn expect(&mut self, wanted: &str, described: &str) -> Result<()> {
        match (self.tokens.next(), self.tokens.line) {
            (Some(token), _) if token == wanted => Ok(()),
            (Some(token), line) => {
                bail!("line {line}: WKT needs {described} before {}", excerpt(token))
            }
            (None, line) => bail!("line {line}: the geometry ends where it needs {described}"),
        }
    }
}
