use std::io::Write;
use std::path::PathBuf;

use anyhow::{Context, Result};

use super::progress::Progress;
use super::shape_input::{Named, Reading, check_plot, place};
use crate::lab::formats::shapes::{Hints, Layer};
use crate::lab::report::plot::ClassSheet;
use crate::lab::results::guard;
use crate::snake::{Mirror, Scale, Side, classes, longest_repeat};

/// Encode the shapes of a file, group the congruent ones, or find their longest repeat
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  needlework shapes encode outlines.wkt
  needlework shapes classes outlines.wkt --mirror --plot classes.png
  needlework shapes repeats outlines.wkt")]
pub struct Args {
    #[command(subcommand)]
    question: Question,
}

#[derive(clap::Subcommand)]
enum Question {
    /// Print each shape on a line, as its lengths and its left and right turns
    Encode(File),
    /// Print each class of congruent shapes as CSV, with its size and its first member, largest first
    Classes {
        #[command(flatten)]
        file: File,
        /// A mirror image is the same shape
        #[arg(long)]
        mirror: bool,
        /// A copy of another size is the same shape
        #[arg(long)]
        scale: bool,
        /// Draw the commonest, as F.svg, F.png or F.pdf
        #[arg(long, value_name = "F")]
        plot: Option<PathBuf>,
    },
    /// Print the length and the two places of the longest run of segments that occurs twice
    Repeats(File),
}

#[derive(clap::Args)]
struct File {
    /// Shapes as points, JSON, moves or WKT [default: standard input]
    file: Option<PathBuf>,
    #[command(flatten)]
    reading: Reading,
    #[command(flatten, next_help_heading = "For ambiguous files")]
    hints: Hints,
}

impl File {
    fn read(&self, progress: &Progress) -> Result<Layer> {
        let file = Named::read(self.file.as_deref(), &self.hints)?;
        progress.bar.set_message("encoding the shapes");
        let [layer] = place([(file, self.reading.rules())], self.reading.grid)?;
        Ok(layer)
    }
}

fn reading() -> Progress {
    Progress::of_stages("reading the shapes")
}

pub fn run(args: Args, out: &mut impl Write) -> Result<()> {
    match args.question {
        Question::Encode(file) => encode(&file, out),
        Question::Classes { file, mirror, scale, plot } => {
            let mirror = if mirror { Mirror::Included } else { Mirror::Excluded };
            list_classes(&file, mirror, if scale { Scale::Any } else { Scale::Fixed }, plot, out)
        }
        Question::Repeats(file) => repeats(&file, out),
    }
}

fn encode(file: &File, out: &mut impl Write) -> Result<()> {
    let Layer { shapes, placements, .. } = file.read(&reading())?;
    for (shape, placement) in shapes.iter().zip(placements) {
        let mut words = Vec::new();
        for turn in shape.turns() {
            let side = if turn.side() == Side::Left { 'L' } else { 'R' };
            words.push(format!("{} {side}", placement.length(turn.length())));
        }
        if let Some(tail) = shape.tail() {
            words.push(placement.length(tail).to_string());
        }
        writeln!(out, "{}", words.join(" "))?;
    }
    Ok(())
}

fn list_classes(
    file: &File,
    mirror: Mirror,
    scale: Scale,
    plot: Option<PathBuf>,
    out: &mut impl Write,
) -> Result<()> {
    check_plot(plot.as_deref(), &[file.file.as_deref()])?;
    let progress = reading();
    let Layer { shapes, placements, .. } = file.read(&progress)?;
    progress.bar.set_message("sorting the shapes into classes");
    let classes = classes(&shapes, mirror, scale);
    if let Some(path) = &plot {
        ClassSheet { shapes: &shapes, placements: &placements, classes: &classes }
            .scene()
            .save(path)?;
    }
    drop(progress);
    let mut table = csv::Writer::from_writer(out);
    table.write_record(["count", "shape", "segments", "closed", "name"])?;
    for members in &classes {
        let (first, placement) = (&shapes[members[0]], &placements[members[0]]);
        let (number, name) = (placement.number, guard(&placement.label()));
        table.serialize((members.len(), number, first.segments(), first.is_closed(), name))?;
    }
    Ok(table.flush()?)
}

fn repeats(file: &File, out: &mut impl Write) -> Result<()> {
    let progress = reading();
    let Layer { shapes, placements, .. } = file.read(&progress)?;
    progress.bar.set_message("finding the longest repeat");
    let repeat =
        longest_repeat(&shapes).ok().context("the shapes have over 67,108,864 segments")?;
    writeln!(out, "segments: {}", repeat.map_or(0, |repeat| repeat.segments))?;
    let Some(repeat) = repeat else { return Ok(()) };
    let directions = ["forward", if repeat.reversed { "backward" } else { "forward" }];
    for (place, direction) in repeat.places.into_iter().zip(directions) {
        let start = shapes[place.shape].points().nth(place.segment).unwrap_or_default();
        let (x, y) = placements[place.shape].in_file_units(start);
        let (shape, segment) = (placements[place.shape].number, place.segment + 1);
        writeln!(out, "shape {shape}, segment {segment}, at ({x}, {y}), {direction}")?;
    }
    Ok(())
}
