//! The input formats of the two judge problems. A snake is encoded as it is parsed.

use std::io::{self, Read, Write};

use anyhow::{Context, Result, anyhow, bail, ensure};

use super::MAX_SIZE;
use super::integers::Integers;
use crate::queue::{Order, OrderError};
use crate::snake::{Encoder, Point, Shape, ShapeError};

/// The most points that the judge's format has.
pub const JUDGE_POINTS: usize = 500_000;
pub const JUDGE_COORDINATE: u64 = 1_000_000_000;

fn read_count(integers: &mut Integers, name: &str, least: usize, most: usize) -> Result<usize> {
    let count = integers.next()?.with_context(|| {
        format!("line {}: the input ends before {name} in the header `N M`", integers.line)
    })?;
    let line = integers.line;
    ensure!(
        count >= least as i64,
        "line {line}: {name} = {count} is too few: the least is {least}"
    );
    ensure!(count <= most as i64, "line {line}: {name} = {count} is too many: the limit is {most}");
    Ok(count as usize)
}

/// The snake and the pattern, and the pattern's first point. With `strict`, everything that the judge promises is enforced.
pub fn read_snake(source: &mut dyn Read, strict: bool) -> Result<([Shape; 2], Point)> {
    let integers = &mut Integers::new(source);
    let most = if strict { JUDGE_POINTS } else { MAX_SIZE };
    let n = read_count(integers, "N", 3, most)?;
    let m = read_count(integers, "M", 3, most)?;
    let (snake, _) = read_shape(integers, "snake", n, strict)?;
    let (pattern, first_point) = read_shape(integers, "pattern", m, strict)?;
    let (line, has_corner) = (integers.line, !pattern.turns().is_empty());
    ensure!(has_corner, "line {line}: the pattern is a straight line, and needs a corner");
    if integers.next()?.is_some() {
        bail!("line {}: too many points: the header promises {n} and {m}", integers.line);
    }
    Ok(([snake, pattern], first_point))
}

fn read_shape(
    integers: &mut Integers,
    name: &str,
    points: usize,
    strict: bool,
) -> Result<(Shape, Point)> {
    let mut encoder = Encoder::new();
    // Only the strict check needs the lines again, and it has the judge's limit.
    let mut lines = Vec::new();
    let read = integers.for_each_pair(
        points,
        #[inline(always)]
        |point, line| {
            encoder.push(point).map_err(|error| at_point(line, name, point, error))?;
            if strict {
                check_strictly(point, line, encoder.merged())?;
                lines.push(line);
            }
            Ok(())
        },
    )?;
    let line = integers.line;
    ensure!(
        read == points,
        "line {line}: too few points: the input ends after {read} of the {name}'s {points}"
    );
    let first_point = encoder.start.unwrap_or_default();
    let shape = encoder.finish().with_context(|| format!("line {line}: the {name}"))?;
    if strict {
        ensure!(
            !shape.is_closed(),
            "line {line}: the {name} touches itself: segments 1 and {} meet at its start",
            points - 1
        );
        refuse_contact(&shape, name, &|segment| lines[segment + 1], &|point| format!("{point:?}"))?;
    }
    Ok((shape, first_point))
}

fn check_strictly((x, y): Point, line: usize, merged: usize) -> Result<()> {
    let reach = x.unsigned_abs().max(y.unsigned_abs());
    ensure!(
        reach <= JUDGE_COORDINATE,
        "line {line}: ({x}, {y}) is beyond the judge's ±{JUDGE_COORDINATE}"
    );
    ensure!(merged == 0, "line {line}: {NOT_PERPENDICULAR}");
    Ok(())
}

#[cold]
fn at_point(line: usize, name: &str, (x, y): Point, error: ShapeError) -> anyhow::Error {
    anyhow!("line {line}: on the {name}'s way to ({x}, {y}), {error}")
}

pub(super) const NOT_PERPENDICULAR: &str = "the point is repeated or goes straight on, but --strict wants each segment perpendicular to the last";

/// Names two segments that touch, counted from 1. `line` is where a segment ends in the file.
pub(super) fn refuse_contact(
    shape: &Shape,
    name: &str,
    line: &dyn Fn(usize) -> usize,
    show: &dyn Fn(Point) -> String,
) -> Result<()> {
    let Some((a, b)) = shape.self_contact() else { return Ok(()) };
    let describe = |segment: usize| {
        let ends: Vec<String> = shape.points().skip(segment).take(2).map(show).collect();
        format!("segment {}, {}, on line {}", segment + 1, ends.join(" to "), line(segment))
    };
    bail!("line {}: the {name} touches itself: {} meets {}", line(b), describe(a), describe(b))
}

pub fn read_queue(source: &mut dyn Read) -> Result<Order> {
    let integers = &mut Integers::new(source);
    let size = read_count(integers, "N", 1, Order::MAX_SIZE as usize)?;
    let count = read_count(integers, "M", 0, size)?;
    // `firsts[i]` is the index of the first element on `lines[i]`.
    let (mut elements, mut lines, mut firsts) = (Vec::new(), Vec::new(), Vec::new());
    while let Some(element) = integers.next()? {
        let (line, index) = (integers.line, elements.len());
        ensure!(index < count, "line {line}: too many elements: the header promises {count}");
        ensure!(
            (1..=size as i64).contains(&element),
            "line {line}: element {element} is out of range: the queue holds 1 to {size}"
        );
        if lines.last() != Some(&line) {
            lines.push(line);
            firsts.push(index);
        }
        elements.push(element as u32);
    }
    let (line, read) = (integers.line, elements.len());
    ensure!(read == count, "line {line}: too few elements: the input ends after {read} of {count}");
    Order::new(size as u32, elements).map_err(|error| match error {
        OrderError::Repeated { index, .. } => {
            anyhow!("line {}: {error}", lines[firsts.partition_point(|&first| first <= index) - 1])
        }
        _ => error.into(),
    })
}

pub fn write_snake(snake: &Shape, pattern: &Shape, out: &mut dyn Write) -> io::Result<()> {
    writeln!(out, "{} {}", snake.segments() + 1, pattern.segments() + 1)?;
    snake.points().chain(pattern.points()).try_for_each(|(x, y)| writeln!(out, "{x} {y}"))
}

pub fn write_queue(order: &Order, out: &mut dyn Write) -> io::Result<()> {
    write!(out, "{} {}", order.size(), order.elements().len())?;
    for (index, element) in order.elements().iter().enumerate() {
        write!(out, "{}{element}", if index == 0 { '\n' } else { ' ' })?;
    }
    writeln!(out)
}
