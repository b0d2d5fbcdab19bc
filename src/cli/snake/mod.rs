mod found;

use std::io::Write;
use std::ops::ControlFlow::Continue;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use self::found::Findings;
use super::io::{Reader, is_stdin};
use super::progress::Progress;
use super::shape_input::{Named, Reading, check_plot, place};
use crate::lab::competitor::{Finding, Job};
use crate::lab::formats::contents::peek;
use crate::lab::formats::judge;
use crate::lab::formats::shapes::{self, Decimal, Hints, Layer, Placement, Rules};
use crate::lab::registry::Registry;
use crate::lab::task::similar::{SCALED, TOLERANT};
use crate::lab::task::snake::{self, Snakes};
use crate::snake::{Mirror, Point, Shape};

/// Count the rotated copies of a pattern on axis-parallel shapes
#[derive(clap::Args)]
#[command(after_help = "\
Without --pattern or --patterns, FILE is in the judge format: `N M`, N points of the snake and M of the
pattern, each up to 250,000,000. With one, FILE holds shapes as points, JSON, moves or WKT, up to 1 GiB.

Examples:
  needlework generate Staircase -n 1000 -m 10 | needlework snake
  needlework snake outlines.wkt --pattern 'R0.3 U0.23 L0.3' --mirror --plot found.png
  needlework snake outlines.wkt --pattern 'R0.3 U0.23 L0.3' --tolerance 0.01 --list
  needlework snake outlines.wkt --patterns library.wkt --scale")]
#[command(mut_group("Hints", |hints| hints.requires("sought")))]
#[command(mut_group("Reading", |reading| reading.requires("sought")))]
pub struct Args {
    /// [default: auto; auto-set with --patterns; auto-tolerant with --tolerance]
    #[arg(short, long)]
    algorithm: Option<String>,
    /// [default: standard input]
    file: Option<PathBuf>,
    /// The pattern: a file with one shape, or moves such as R8,U5,L5
    #[arg(long, value_name = "P", group = "sought")]
    pattern: Option<PathBuf>,
    /// A file of patterns, which are all found in one pass. Prints each one's count as CSV
    #[arg(long, value_name = "F", group = "sought")]
    patterns: Option<PathBuf>,
    /// Count mirror images too
    #[arg(long)]
    mirror: bool,
    /// Count copies of any size
    #[arg(long, conflicts_with = "tolerance")]
    scale: bool,
    /// Count copies whose lengths are each within T of the pattern's, in the file's units
    #[arg(long, value_name = "T", value_parser = Decimal::not_negative, allow_negative_numbers = true)]
    tolerance: Option<Decimal>,
    /// Print the occurrences as CSV, in place of their number
    #[arg(long)]
    list: bool,
    /// Draw the occurrences, as F.svg, F.png or F.pdf
    #[arg(long, value_name = "F")]
    plot: Option<PathBuf>,
    /// Enforce the judge's rules: no self-contact, and a corner at every point
    #[arg(long)]
    strict: bool,
    #[command(flatten)]
    reading: Reading,
    #[command(flatten, next_help_heading = "For ambiguous files")]
    hints: Hints,
}

pub fn run(args: Args, registry: &Registry, out: &mut impl Write) -> Result<()> {
    let default = match (&args.tolerance, &args.patterns) {
        (Some(_), _) => "auto-tolerant",
        (None, Some(_)) => "auto-set",
        (None, None) => "auto",
    };
    let entry = registry.get(args.algorithm.as_deref().unwrap_or(default))?;
    let task = match (args.tolerance, args.scale) {
        (Some(_), _) => &TOLERANT,
        (None, true) => &SCALED,
        (None, false) => &snake::TASK,
    };
    let competitor = entry.on(task)?;
    let inputs = [&args.file, &args.pattern, &args.patterns].map(Option::as_deref);
    check_plot(args.plot.as_deref(), &inputs)?;
    let ([shapes, patterns], first_point) = match args.pattern.as_ref().or(args.patterns.as_ref()) {
        Some(patterns) => (read_shapes(&args, patterns)?, (0, 0)),
        None => read_judge_format(&args)?,
    };
    refuse_plain_patterns(&patterns, args.scale)?;
    let tolerance = args.tolerance.map_or(0, |own| shapes.placements[0].on_grid(own));
    let mirror = if args.mirror { Mirror::Included } else { Mirror::Excluded };
    let snakes = Snakes::new(shapes.shapes, patterns.shapes, mirror);
    let input = task.loosen(Box::new(snakes), tolerance as usize, None);

    let job = if args.list || args.plot.is_some() { Job::Positions } else { Job::Count };
    let (mut counts, mut matches) = (Vec::new(), Vec::new());
    let points = || input.lengths().texts.iter().sum();
    let mut building = entry.is_index().then(|| Progress::of_indexing(&entry.name, points()));
    let searched = competitor.answer(&*input, job, &mut || building = None, &mut |finding| {
        match finding {
            Finding::Match(found) => matches.push(found),
            Finding::Count(count) => counts.push(count as u64),
        }
        Continue(())
    });
    let what = if entry.is_index() { "search" } else { "pattern" };
    searched.with_context(|| format!("{} declines this {what}", entry.name))?;
    counts.resize(input.pattern_count(), 0);
    matches.iter().for_each(|found| counts[found.pattern as usize] += 1);
    matches.sort_unstable_by_key(|&found| (found.position, found));

    let findings = Findings {
        snakes: input.of_type(),
        shapes: &shapes.placements,
        patterns: &patterns.placements,
        first_point,
        is_exact: task.model.is_none(),
        is_scaled: args.scale,
        is_library: args.patterns.is_some(),
        matches,
    };
    if let Some(path) = &args.plot {
        findings.picture(&counts).scene().save(path)?;
    }
    if args.list {
        findings.list(out)?;
    } else if findings.is_library {
        writeln!(out, "pattern,count")?;
        for (pattern, count) in patterns.placements.iter().zip(counts) {
            writeln!(out, "{},{count}", pattern.number)?;
        }
    } else {
        writeln!(out, "{}", counts[0])?;
    }
    Ok(())
}

/// The snake and the pattern, and the pattern's first point.
fn read_judge_format(args: &Args) -> Result<([Layer; 2], Point)> {
    let input = Reader::open(args.file.as_deref())?;
    let (start, input) = input.look_ahead(|source| peek(source, |start| start.len() > 4096))?;
    let is_wkt = shapes::is_wkt(&String::from_utf8_lossy(&start));
    ensure!(!is_wkt, "{}: it holds WKT, so give --pattern or --patterns", input.name);
    let (shapes, first_point) =
        input.parse(|mut source| judge::read_snake(&mut source, args.strict))?;
    let layer = |shape: Shape| Layer {
        shapes: vec![shape],
        placements: vec![Placement::identity()],
        skipped: Vec::new(),
    };
    Ok((shapes.map(layer), first_point))
}

/// The shapes and the patterns.
fn read_shapes(args: &Args, patterns: &Path) -> Result<[Layer; 2]> {
    ensure!(
        !is_stdin(Some(patterns)) || !is_stdin(args.file.as_deref()),
        "the pattern and the shapes cannot both be standard input"
    );
    // The flags are for the shapes, and for a pattern only if it cannot be read without them.
    // But turns would be misread as moves, so those are tried first.
    let is_library = args.patterns.is_some();
    let (plain, given) =
        (Hints { is_library, ..Hints::default() }, Hints { is_library, ..args.hints.clone() });
    let hints = if given.has_turns() { [&given, &plain] } else { [&plain, &given] };
    let patterns =
        Named::file_or_typed(if is_library { "--patterns" } else { "--pattern" }, patterns, hints)?;
    let name = patterns.0.clone();
    let refuse_several = |count: usize| {
        let advice = "to find them all, give --patterns";
        ensure!(
            is_library || count == 1,
            "{name}: it holds {count} shapes, and a pattern is one; {advice}"
        );
        Ok(())
    };
    refuse_several(patterns.1.figures.len())?;
    let rules = Rules { strict: args.strict, ..args.reading.rules() };
    let of_patterns =
        Rules { close: false, skip_invalid: rules.skip_invalid && is_library, ..rules };
    let shapes = Named::read(args.file.as_deref(), &args.hints)?;
    let [shapes, patterns] = place([(shapes, rules), (patterns, of_patterns)], args.reading.grid)?;
    // One ring may have turned out to be a frame and its holes.
    refuse_several(patterns.shapes.len())?;
    Ok([shapes, patterns])
}

fn refuse_plain_patterns(patterns: &Layer, is_scaled: bool) -> Result<()> {
    for (pattern, placement) in patterns.shapes.iter().zip(&patterns.placements) {
        let name = || match patterns.shapes.len() {
            1 => "the pattern".into(),
            _ => format!("pattern {} ({})", placement.number, placement.label()),
        };
        ensure!(pattern.segments() > 1, "{} is a straight line, and needs a corner", name());
        ensure!(
            !is_scaled || pattern.segments() > 2,
            "{} has no inner segment to fix the scale; --scale needs two corners",
            name()
        );
    }
    Ok(())
}
