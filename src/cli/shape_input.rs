//! Shapes that are named on the command line: as a file, or typed as moves.

use std::path::Path;

use anyhow::{Context, Result, bail, ensure};

use super::io::{Reader, is_stdin, say};
use crate::lab::formats::shapes::{self, Decimal, Drawing, Hints, Layer, Rules};
use crate::lab::report::plot;
use crate::lab::report::units::{listed, plural};

/// Of the shapes that are left out, this many are named.
const MAX_NAMED: usize = 100;

/// The flags of every command that reads a file of shapes.
#[derive(clap::Args)]
pub struct Reading {
    /// Join each shape's last point to its first (not a pattern's)
    #[arg(long)]
    closed: bool,
    /// Snap coordinates to multiples of G
    #[arg(long, value_name = "G", value_parser = Decimal::positive)]
    pub grid: Option<Decimal>,
    /// Leave out the shapes that are not axis-parallel, and say which
    #[arg(long)]
    skip_invalid: bool,
}

impl Reading {
    pub fn rules(&self) -> Rules {
        Rules { close: self.closed, skip_invalid: self.skip_invalid, strict: false }
    }
}

/// A drawing, and its name for messages.
pub struct Named(pub String, pub Drawing);

impl Named {
    fn noted(name: String, drawing: Result<Drawing>) -> Result<Self> {
        let drawing = drawing.context(name.clone())?;
        drawing.notes().iter().for_each(|note| say(format_args!("note: {name}: {note}")));
        Ok(Self(name, drawing))
    }

    pub fn read(path: Option<&Path>, hints: &Hints) -> Result<Self> {
        let input = Reader::open(path)?;
        Self::noted(input.name.clone(), shapes::read(input.read_all(shapes::MAX_BYTES)?, hints))
    }

    /// Reads a file or typed moves with the first of `hints` that works. `role` is what the command
    /// calls the argument.
    pub fn file_or_typed(
        role: &str,
        argument: &Path,
        [first, second]: [&Hints; 2],
    ) -> Result<Self> {
        let typed = argument.to_string_lossy();
        let (name, bytes) = if argument.exists() || is_stdin(Some(argument)) {
            let input = Reader::open(Some(argument))?;
            (input.name.clone(), input.read_all(shapes::MAX_BYTES)?)
        } else if shapes::is_moves(&typed) || typed.contains(['(', '[']) {
            (role.into(), typed.as_bytes().into())
        } else {
            bail!("{role} {typed}: no such file, and it is not moves such as R8,U5,L5");
        };
        let read = |hints: &Hints| shapes::read(bytes.clone(), hints);
        Self::noted(name, read(first).or_else(|error| read(second).or(Err(error))))
    }
}

/// Puts the drawings on one grid, and says which shapes are left out.
pub fn place<const N: usize>(
    files: [(Named, Rules); N],
    grid: Option<Decimal>,
) -> Result<[Layer; N]> {
    let names = files.each_ref().map(|(Named(name, _), _)| name.clone());
    let sources = files.map(|(Named(name, drawing), rules)| (name, drawing.figures, rules));
    let layers = shapes::place(sources, grid)?;
    for (name, Layer { shapes, skipped, .. }) in names.iter().zip(&layers) {
        ensure!(!shapes.is_empty(), "{name}: none of its shapes is axis-parallel");
        if !skipped.is_empty() {
            let each = skipped.iter().map(|one| format!("{} ({})", one.number, one.label()));
            let (count, which) = (plural(skipped.len(), "shape"), listed(each, MAX_NAMED));
            say(format_args!("note: {name}: left out {count}, as not axis-parallel: {which}"));
        }
    }
    Ok(layers)
}

/// Refuses `--plot` before any work is done, if it has no known format or would overwrite an input.
pub fn check_plot(path: Option<&Path>, inputs: &[Option<&Path>]) -> Result<()> {
    let Some(path) = path else { return Ok(()) };
    plot::Format::of_drawing(path)?;
    let Ok(existing) = path.canonicalize() else { return Ok(()) };
    let is_plot = |input: &&Path| input.canonicalize().is_ok_and(|input| input == existing);
    let is_input = inputs.iter().flatten().any(is_plot);
    ensure!(!is_input, "--plot {}: that is an input, and would be overwritten", path.display());
    Ok(())
}
