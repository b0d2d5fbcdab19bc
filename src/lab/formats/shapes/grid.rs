//! Scaling figures to one integer grid, and encoding them.

use anyhow::{Context, Result, anyhow, bail, ensure};
use num_integer::Integer;

use super::cuts;
use super::decimal::Decimal;
use super::drawing::{Figure, Kind};
use super::placement::{Placement, Units};
use crate::lab::formats::excerpt;
use crate::lab::formats::judge::{NOT_PERPENDICULAR, refuse_contact};
use crate::snake::{Encoder, Point, Shape, ShapeError};

const TRY_GRID: &str = "if the data is noisy or very precise, --grid G snaps it to multiples of G";

/// What is asked of one file's figures.
#[derive(Clone, Copy, Default)]
pub struct Rules {
    /// Join each figure's last point to its first.
    pub close: bool,
    /// Enforce the judge's rules.
    pub strict: bool,
    /// Leave out the figures that are not axis-parallel lines.
    pub skip_invalid: bool,
}

/// The shapes of one file.
#[derive(Default)]
pub struct Layer {
    pub shapes: Vec<Shape>,
    /// One for each shape.
    pub placements: Vec<Placement>,
    /// Those of the figures that are left out.
    pub skipped: Vec<Placement>,
}

impl Layer {
    fn next_number(&self) -> usize {
        self.shapes.len() + self.skipped.len() + 1
    }

    /// Adds each ring, with its first point, as a shape of its own.
    fn add_rings(&mut self, rings: Vec<(Point, Shape)>, whole: &Placement) {
        for (first, ring) in rings {
            let (number, name, origin) =
                (self.next_number(), whole.name.clone(), whole.units(first));
            self.placements.push(Placement { number, name, origin, ..*whole });
            self.shapes.push(ring);
        }
    }
}

/// A file's name for messages, its figures, and its rules.
pub type Source = (String, Vec<Figure>, Rules);

/// The shapes of each source, on the coarsest grid that holds them all exactly, after snapping to
/// `grid`. Each shape's first point is at (0, 0).
pub fn place<const N: usize>(sources: [Source; N], grid: Option<Decimal>) -> Result<[Layer; N]> {
    let (unit, step) = coarsest_grid(&sources, grid)?;
    let mut layers = [(); N].map(|()| Layer::default());
    for ((file, figures, rules), layer) in sources.into_iter().zip(&mut layers) {
        let has_several = figures.len() > 1;
        for figure in figures {
            let (number, name, line) = (layer.next_number(), figure.name.clone(), figure.line);
            let mut placement = Placement { number, name, line, origin: (0, 0), step, unit };
            if rules.skip_invalid && !is_upright(&figure, grid) {
                layer.skipped.push(placement);
                continue;
            }
            let encoded = encode(&figure, &mut placement, rules);
            if let Some(rings) = without_cuts(&figure, &placement, rules, encoded.as_ref().ok()) {
                layer.add_rings(rings, &placement);
                continue;
            }
            match encoded {
                Ok(shape) => {
                    layer.shapes.push(shape);
                    layer.placements.push(placement);
                }
                Err(error) if rules.skip_invalid && error.is::<Invalid>() => {
                    layer.skipped.push(placement)
                }
                Err(error) => bail!("{file}: {}", explain(error, &placement, has_several)),
            }
        }
    }
    Ok(layers)
}

/// The finest decimal place or else `grid`, and the most of those that divides every length.
fn coarsest_grid(sources: &[Source], grid: Option<Decimal>) -> Result<(Decimal, i128)> {
    let mut kept = Vec::new();
    for (file, figures, rules) in sources {
        // The many digits of a circle must not make the grid too fine for the rest.
        let is_kept = |figure: &&Figure| !rules.skip_invalid || is_upright(figure, grid);
        kept.extend(figures.iter().filter(is_kept).map(|figure| (file, figure)));
    }
    let numbers = kept.iter().flat_map(|(_, figure)| figure.vertices()).flat_map(|at| [at.x, at.y]);
    let exponents = numbers.filter(|number| number.mantissa != 0).map(|number| number.exponent);
    let unit =
        grid.unwrap_or_else(|| Decimal { mantissa: 1, exponent: exponents.min().unwrap_or(0) });
    let mut step = 0;
    for (file, figure) in kept {
        let mut origin = None;
        for point in in_units(figure, unit) {
            let ((x, y), _) = point.with_context(|| file.to_string())?;
            let origin = *origin.get_or_insert((x, y));
            if step != 1 {
                step = step.gcd(&(x - origin.0)).gcd(&(y - origin.1));
            }
        }
    }
    Ok((unit, step.max(1)))
}

/// A fault that `--skip-invalid` lets pass.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
struct Invalid(String);

fn explain(error: anyhow::Error, placement: &Placement, has_several: bool) -> String {
    let Placement { number, name, .. } = placement;
    let can_skip = has_several && error.is::<Invalid>();
    let advice = if can_skip { "; --skip-invalid leaves such shapes out" } else { "" };
    match &**name {
        "" if !has_several => error.to_string(),
        "" => format!("{error}; that is shape {number}{advice}"),
        _ => format!("{error}; that is shape {number}, {}{advice}", excerpt(name)),
    }
}

/// Whether it is a line with no diagonal, after snapping to `grid`.
fn is_upright(figure: &Figure, grid: Option<Decimal>) -> bool {
    let is_same =
        |a: Decimal, b: Decimal| grid.map_or(a == b, |unit| a.in_units(unit) == b.in_units(unit));
    let mut steps = figure.vertices().zip(figure.vertices().skip(1));
    match figure.kind {
        Kind::Path | Kind::Ring => steps.all(|(a, b)| is_same(a.x, b.x) || is_same(a.y, b.y)),
        Kind::Steps => true,
        Kind::Points | Kind::Arc => false,
    }
}

/// Each point with its line. They are small enough that differences, and the way back to decimals,
/// cannot overflow.
fn in_units(figure: &Figure, unit: Decimal) -> impl Iterator<Item = Result<(Units, usize)>> {
    let (largest, mut from) = ((i128::MAX / 4 / unit.mantissa).unsigned_abs(), (0, 0));
    figure.vertices().map(move |vertex| {
        let convert = |number: Decimal, from: i128| {
            let units = number.in_units(unit).and_then(|units| units.checked_add(from));
            units.filter(|units| units.unsigned_abs() <= largest).with_context(|| {
                format!(
                    "line {}: {number} does not fit on a grid of {unit}; {TRY_GRID}",
                    vertex.line
                )
            })
        };
        let point = (convert(vertex.x, from.0)?, convert(vertex.y, from.1)?);
        if figure.kind == Kind::Steps {
            from = point;
        }
        Ok((point, vertex.line))
    })
}

/// The rings that [`cuts`] join in a closed figure, each with its first point. A cut along an edge
/// doubles back, and the figure then has no `shape`.
fn without_cuts(
    figure: &Figure,
    placement: &Placement,
    rules: Rules,
    shape: Option<&Shape>,
) -> Option<Vec<(Point, Shape)>> {
    let mut points: Vec<Point> = match shape {
        _ if rules.strict || matches!(figure.kind, Kind::Points | Kind::Arc) => return None,
        Some(shape) if !shape.is_closed() || shape.segments() < cuts::FEWEST_EDGES => return None,
        Some(shape) => shape.points().collect(),
        None => in_units(figure, placement.unit)
            .map(|point| placement.point(point.ok()?.0).ok())
            .collect::<Option<_>>()?,
    };
    if points.last() != points.first() {
        points.push(*points.first().filter(|_| rules.close || figure.kind == Kind::Ring)?);
    }
    let from_origin = |ring: Vec<Point>| {
        let (x, y) = ring[0];
        let moved =
            ring.into_iter().map(|point| (point.0.wrapping_sub(x), point.1.wrapping_sub(y)));
        Some(((x, y), Shape::from_points(moved).ok()?))
    };
    cuts::rings(&points)?.into_iter().map(from_origin).collect()
}

/// Sets the placement's origin.
fn encode(figure: &Figure, placement: &mut Placement, rules: Rules) -> Result<Shape> {
    let unfit = |what: &str| Invalid(format!("line {}: {what}", figure.line));
    ensure!(figure.kind != Kind::Points, unfit("a POINT or MULTIPOINT is no line or outline"));
    ensure!(figure.kind != Kind::Arc, unfit("an arc is not parallel to the axes"));
    let (origin, mut line) =
        in_units(figure, placement.unit).next().context("it has no points")??;
    placement.origin = origin;
    let refusal = |error: ShapeError, place: String| match error {
        ShapeError::TooLong => anyhow!("{place}{error} of {}; {TRY_GRID}", placement.length(1)),
        ShapeError::Diagonal if placement.unit.exponent < 0 => {
            Invalid(format!("{place}{error}; {TRY_GRID}")).into()
        }
        _ => Invalid(format!("{place}{error}")).into(),
    };

    let is_closed = rules.close || figure.kind == Kind::Ring;
    let (mut encoder, mut from) = (Encoder::new(), origin);
    let mut points = in_units(figure, placement.unit);
    loop {
        let (to, way);
        ((to, line), way) = match points.next() {
            Some(point) => (point?, "to"),
            None if is_closed && from != origin => ((origin, line), "back to the start at"),
            None => break,
        };
        placement.point(to).and_then(|point| encoder.push(point)).map_err(|error| {
            let (from, to) = (placement.show(from), placement.show(to));
            refusal(error, format!("line {line}: from {from} {way} {to}, "))
        })?;
        ensure!(!rules.strict || encoder.merged() == 0, "line {line}: {NOT_PERPENDICULAR}");
        from = to;
    }
    let shape = encoder.finish().map_err(|error| refusal(error, format!("line {line}: ")))?;
    if rules.strict {
        ensure!(
            shape.segments() >= 2,
            "line {line}: there are too few points: --strict wants three"
        );
        let line_of =
            |segment: usize| figure.vertices().nth(segment + 1).map_or(line, |end| end.line);
        refuse_contact(&shape, "shape", &line_of, &|point| placement.show(placement.units(point)))?;
    }
    Ok(shape)
}
