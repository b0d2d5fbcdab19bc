//! Well-known text: geometries in a column of a table, or anywhere among other words.

mod parser;
mod table;

use anyhow::{Context, Result, ensure};

use self::parser::{Tokens, geometry, is_number};
use self::table::Table;
use super::rows::is_comment;
use super::text::sample;
use super::{Drawing, Hints};
use crate::lab::formats::excerpt;

pub fn is_present(sample: &str) -> bool {
    let text = Vec::from_iter(sample.lines().filter(|line| !is_comment(line))).join("\n");
    let mut tokens = Tokens { rest: &text, line: 1 };
    while !tokens.starts_geometry() && tokens.next().is_some() {}
    tokens.starts_geometry()
}

pub fn read(text: &str, hints: &Hints, drawing: &mut Drawing) -> Result<()> {
    if let Some(table) = Table::find(sample(text)) {
        return table.read(text, hints, drawing);
    }
    ensure!(hints.shape_column.is_none(), "--shape-column needs a table, and this is plain WKT");
    let mut uncommented = String::with_capacity(text.len());
    for (line, text) in (1..).zip(text.lines()) {
        match text.trim_start().starts_with('#') {
            true => drawing.pass_over(line, text),
            false => uncommented.push_str(text),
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
        unused.for_each(|(line, text)| drawing.pass_over(line, text));
        if !tokens.starts_geometry() {
            return Ok(());
        }
        let name = name.split("SRID=").next().unwrap_or(name);
        let name = name.trim_matches(|c: char| !c.is_alphanumeric());
        geometry(&mut tokens, name, drawing)?;
    }
}

/// Goes to the next geometry, or to the end. What is left of a damaged one is no words.
fn skip_words(tokens: &mut Tokens, open_brackets: &mut usize, text: &str) -> Result<()> {
    let mut recent = ["", ""];
    while !tokens.starts_geometry() {
        let is_cut_off = tokens.is_cut_off();
        let Some(token) = tokens.next() else { break };
        let line = tokens.line;
        ensure!(!is_cut_off, "line {line}: the file ends inside a geometry");
        let ends_point = [",", ")"].contains(&token) && recent.into_iter().all(is_number);
        ensure!(
            !(ends_point && *open_brackets > 0),
            "line {line}: {} has coordinates, but is no WKT line or polygon",
            excerpt(text.lines().nth(line - 1).unwrap_or("").trim())
        );
        *open_brackets = (*open_brackets + usize::from(token == "("))
            .checked_sub(usize::from(token == ")"))
            .with_context(|| format!("line {line}: a `)` closes nothing"))?;
        recent = [recent[1], token];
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
