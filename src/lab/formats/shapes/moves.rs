//! Moves: `R8,U5,L5`, or `R 8` a line. As turns, `R` and `L` are relative to the move before.

use anyhow::{Context, Result, bail, ensure};

use super::blocks::Blocks;
use super::decimal::{Decimal, Mark, is_numeric};
use super::drawing::{Drawing, Kind, Vertex};
use super::hints::{Format, Hints};
use crate::lab::formats::excerpt;

/// A direction is an index here: the quarter turns anticlockwise from east.
const DIRECTIONS: [&str; 4] = ["right", "up", "left", "down"];
const RIGHT: usize = 0;
const UP: usize = 1;
const LEFT: usize = 2;

fn is_gap(c: char) -> bool {
    c.is_whitespace() || matches!(c, ',' | ';' | '"' | '\'')
}

/// A remark starts with `#`, perhaps in brackets.
fn without_remark(line: &str) -> &str {
    line.split_once('#').map_or(line, |(moves, _)| moves.trim_end_matches('(')).trim()
}

/// The direction that `text` starts with, and what follows it.
fn direction(text: &str) -> Option<(usize, &str)> {
    let text = text.trim_start_matches(is_gap);
    let (word, rest) = text.split_at(text.find(|c: char| !c.is_alphabetic()).unwrap_or(text.len()));
    let is_called =
        |name: &&str| [name, &name[..1]].iter().any(|own| own.eq_ignore_ascii_case(word));
    Some((DIRECTIONS.iter().position(is_called)?, rest.trim_start_matches(is_gap)))
}

/// Whether a line starts as moves do.
pub fn is_moves(line: &str) -> bool {
    let is_number = |c: char| c.is_ascii_digit() || ".-+".contains(c);
    direction(line).is_some_and(|(_, rest)| rest.starts_with(is_number))
}

/// Takes the first move off `text`, and returns its direction and length.
fn take_move(text: &mut &str, mark: Mark) -> Result<(usize, Decimal)> {
    let Some((direction, after)) = direction(text) else {
        let fault = format!("{} is not a move such as R8, U5, L0.5 or D3", excerpt(text));
        ensure!(text.starts_with(|c: char| c.is_ascii_digit()), fault);
        bail!("{fault}; for decimal commas give --decimal comma, and for points --format points");
    };
    let in_number = |c: char| c.is_ascii_digit() || ".eE+-".contains(c) || c == mark.symbols().0;
    let number =
        after[..after.find(|c| !in_number(c)).unwrap_or(after.len())].trim_end_matches(',');
    ensure!(!number.is_empty(), "the move {} has no length", excerpt(text));
    let length = Decimal::parse(number, mark)?;
    ensure!(length.mantissa >= 0, "the move {} has a negative length", excerpt(text));
    *text = after[number.len()..].trim_start_matches(is_gap);
    Ok((direction, length))
}

/// Whether the lines of moves are at least as many as those of points.
pub fn are_present(sample: &str) -> bool {
    let is_point = |line: &str| line.split(is_gap).filter(|cell| is_numeric(cell)).count() >= 2;
    let lines = || sample.lines().map(without_remark);
    let points = lines().filter(|line| !is_moves(line) && is_point(line)).count();
    lines().filter(|line| is_moves(line)).count() >= points.max(1)
}

/// Whether each line is a shape. A line that ends in a comma goes on in the next.
fn has_shape_per_line(text: &str, hints: &Hints, mark: Mark) -> Result<bool> {
    if let Some(format) = hints.format.filter(|_| !hints.is_library) {
        return Ok(matches!(format, Format::MovesPerLine | Format::TurnsPerLine));
    }
    if hints.join || hints.split {
        return Ok(false);
    }
    let lines = || (1..).zip(text.lines().map(without_remark)).filter(|(_, line)| is_moves(line));
    let is_long = |mut line: &str| {
        line.ends_with(',') || take_move(&mut line, mark).is_ok() && is_moves(line)
    };
    let has_break = lines().zip(lines().skip(1)).any(|((_, line), _)| !line.ends_with(','));
    match lines().find(|(_, line)| is_long(line)).filter(|_| has_break) {
        Some((line, _)) if !hints.is_library => bail!(
            "line {line}: it is ambiguous whether each line of moves is a shape, or all are one; \
             give --format moves-per-line or --format moves"
        ),
        long => Ok(long.is_some()),
    }
}

pub fn read(text: &str, hints: &Hints, drawing: &mut Drawing) -> Result<()> {
    let mark = hints.decimal.unwrap_or(Mark::Point);
    let per_line = has_shape_per_line(text, hints, mark)?;
    let (mut figure, mut heading, mut counts, mut last_line) = (0, UP, [0; 4], 0);
    let first_line = 1 + text.lines().take_while(|line| !is_moves(without_remark(line))).count();
    let is_one = !hints.is_library && hints.format == Some(Format::Moves);
    let hints = &Hints { join: hints.join || per_line || is_one && !hints.split, ..hints.clone() };
    let mut blocks = Blocks::new(text, (None, first_line), hints, drawing);
    for (line, text) in (1..).zip(text.lines()) {
        let mut rest = without_remark(text).trim_matches(is_gap);
        // A line whose first move alone is misspelt is no title.
        let has_move = is_moves(rest) || rest.split(is_gap).any(is_moves);
        if rest.is_empty() || drawing.figures.is_empty() && !has_move {
            drawing.pass_over(line, text.trim_matches(is_gap));
            continue;
        }
        if blocks.starts_shape(line) || per_line || drawing.figures.is_empty() {
            (figure, heading) = (drawing.begin("", line, Kind::Steps)?, UP);
            drawing.push(figure, Vertex { line, ..Vertex::default() })?;
        }
        while !rest.is_empty() {
            let (direction, length) =
                take_move(&mut rest, mark).with_context(|| format!("line {line}"))?;
            counts[direction] += 1;
            last_line = line;
            heading = match (hints.has_turns(), direction) {
                (false, _) => direction,
                (true, LEFT) => (heading + 1) % 4,
                (true, RIGHT) => (heading + 3) % 4,
                (true, _) => {
                    bail!("line {line}: a turn is R or L, and not {}", DIRECTIONS[direction])
                }
            };
            let (zero, back) = (Decimal::default(), length.negated());
            let (x, y) = [(length, zero), (zero, length), (back, zero), (zero, back)][heading];
            drawing.push(figure, Vertex { x, y, line })?;
        }
    }
    ensure!(
        hints.format.is_some() || !matches!(counts, [right, 0, left, 0] if right + left > 1),
        "line {last_line}: every move up to here goes right or left, so the line is straight or \
         doubles back; give --format turns if they are turns, and else --format moves"
    );
    blocks.finish(1)
}
