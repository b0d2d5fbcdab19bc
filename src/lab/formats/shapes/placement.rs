//! The way back from a shape on the grid to its file.

use std::sync::Arc;

use super::decimal::Decimal;
use crate::snake::{Point, ShapeError};

/// Where a shape stands in its file. A grid point is `origin + point × step` units.
pub struct Placement {
    /// From 1. Shapes that are left out keep theirs.
    pub number: usize,
    /// Empty if it has none.
    pub name: Arc<str>,
    pub line: usize,
    pub(super) origin: Units,
    pub(super) step: i128,
    pub(super) unit: Decimal,
}

impl Placement {
    /// For the one shape of a file that has the grid's own coordinates.
    pub fn identity() -> Self {
        let unit = Decimal { mantissa: 1, exponent: 0 };
        Self { number: 1, name: "".into(), line: 1, origin: (0, 0), step: 1, unit }
    }

    /// Its name, or else its line.
    pub fn label(&self) -> String {
        if self.name.is_empty() { format!("line {}", self.line) } else { self.name.to_string() }
    }

    fn decimal(&self, units: i128) -> Decimal {
        Decimal { mantissa: units * self.unit.mantissa, ..self.unit }
    }

    pub(super) fn point(&self, (x, y): Units) -> Result<Point, ShapeError> {
        let steps = |units: i128| i64::try_from(units / self.step).or(Err(ShapeError::TooLong));
        Ok((steps(x - self.origin.0)?, steps(y - self.origin.1)?))
    }

    pub(super) fn units(&self, (x, y): Point) -> Units {
        (self.origin.0 + i128::from(x) * self.step, self.origin.1 + i128::from(y) * self.step)
    }

    pub fn in_file_units(&self, point: Point) -> (Decimal, Decimal) {
        let (x, y) = self.units(point);
        (self.decimal(x), self.decimal(y))
    }

    /// A length on the grid, in the file's units.
    pub fn length(&self, length: u32) -> Decimal {
        self.decimal(i128::from(length) * self.step)
    }

    /// The longest length on the grid that is at most `length` in the file's units.
    pub fn on_grid(&self, length: Decimal) -> u32 {
        let steps = length.divided(self.decimal(self.step)).map(|(whole, _)| whole);
        steps.and_then(|steps| steps.try_into().ok()).unwrap_or(u32::MAX)
    }

    /// Near enough for a picture, in some unit that all the shapes share.
    pub fn for_drawing(&self, (x, y): Point) -> (f64, f64) {
        let scale = |origin: i128, offset: i64| origin as f64 / self.step as f64 + offset as f64;
        (scale(self.origin.0, x), scale(self.origin.1, y))
    }

    pub(super) fn show(&self, (x, y): Units) -> String {
        format!("({}, {})", self.decimal(x), self.decimal(y))
    }
}

/// A point, in multiples of the finest decimal place or of `--grid`.
pub type Units = (i128, i128);
