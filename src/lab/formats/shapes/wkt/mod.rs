//! Well-known text: geometries in a column of a table, or anywhere among other words.

mod parser;
mod table;

use anyhow::{Result, bail, ensure};

use self::parser::{Tokens, is_lost_geometry, is_number};
pub use self::parser::{has_geometry, is_present, starts_with_geometry};
use super::drawing::Drawing;
use super::hashes::Hash;
use super::hints::Hints;
use super::text::sample;
use crate::lab::formats::excerpt;

pub fn read(text: &str, hints: &Hints, drawing: &mut Drawing) -> Result<()> {
    let tables = b"|\t;,".iter().filter_map(|&delimiter| table::find(sample(text), delimiter));
    if let Some(widest) = tables.max_by_key(|table| table.width) {
        return table::read(text, &widest, hints, drawing);
    }
    ensure!(hints.shape_column.is_none(), "--shape-column needs a table, and this is plain WKT");
    let mut uncommented = String::with_capacity(text.len());
    for (line, text) in (1..).zip(text.lines()) {
        match Hash::of(text) {
            Some(Hash::Comment | Hash::Word) => drawing.pass_over(line, text),
            _ => uncommented.push_str(text),
        }
        uncommented.push('\n');
    }
    read_among_words(&uncommented, drawing)
}

/// The words before a geometry on its line are its name.
fn read_among_words(text: &str, drawing: &mut Drawing) -> Result<()> {
    let (mut tokens, mut open_brackets) = (Tokens { rest: text, line: 1 }, 0);
    loop {
        let Tokens { rest, line } = tokens;
        skip_words(&mut tokens, &mut open_brackets, text)?;
        let words = &rest[..rest.len() - tokens.rest.trim_start().len()];
        let (lines, name) = words.rsplit_once('\n').unwrap_or(("", words));
        // The first of those lines is used, if it ends the geometry before.
        let unused = (line..).zip(lines.lines()).skip(usize::from(rest.len() < text.len()));
        for (line, text) in unused {
            let shown = excerpt(text.trim());
            ensure!(!is_lost_geometry(text.trim()), "line {line}: {shown} is no WKT geometry");
            drawing.pass_over(line, text);
        }
        if !tokens.starts_geometry() {
            return Ok(());
        }
        let name = name.split("SRID=").next().unwrap_or(name);
        let name = name.trim_matches(|c: char| !c.is_alphanumeric());
        tokens.geometry(name, drawing)?;
    }
}

/// Goes to the next geometry, or to the end. Coordinates in brackets and a stray `)` are refused, as
/// they are what is left of a damaged geometry.
fn skip_words(tokens: &mut Tokens, open_brackets: &mut usize, text: &str) -> Result<()> {
    let mut numbers_in_a_row = 0;
    while !tokens.starts_geometry() {
        let (token, line) = (tokens.take(), tokens.line);
        match token {
            "" => break,
            "," | ")" if numbers_in_a_row >= 2 && *open_brackets > 0 => bail!(
                "line {line}: {} has coordinates, but is no WKT line or polygon",
                excerpt(text.lines().nth(line - 1).unwrap_or("").trim())
            ),
            ")" if *open_brackets == 0 => bail!("line {line}: a `)` closes nothing"),
            ")" => *open_brackets -= 1,
            "(" => *open_brackets += 1,
            _ => {}
        }
        numbers_in_a_row = if is_number(token) { numbers_in_a_row + 1 } else { 0 };
    }
    Ok(())
}

/// One line string for each shape.
pub fn write(shapes: &[crate::snake::Shape], out: &mut dyn std::io::Write) -> std::io::Result<()> {
    shapes.iter().try_for_each(|shape| {
        let points: Vec<String> = shape.points().map(|(x, y)| format!("{x} {y}")).collect();
        writeln!(out, "LINESTRING ({})", points.join(", "))
    })
}
