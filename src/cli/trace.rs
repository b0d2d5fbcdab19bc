use std::ffi::OsString;
use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::ensure;

use super::io::say;
use super::shape_input::{Named, place};
use crate::lab::formats::shapes::{self, Hints, Rules};
use crate::lab::formats::write_file;
use crate::lab::registry::Registry;
use crate::lab::study::trace::Traces;
use crate::snake::Shape;

/// Show a search step by step
#[derive(clap::Args)]
#[command(after_help = "\
The text is cut to 200 bytes or segments, and the pattern to 80.

Examples:
  needlework trace -a kmp GCAGAGAG GCATCGCAGAGAGTATACAGTACG
  needlework trace -a kmp,horspool GCAGAGAG GCATCGCAGAGAGTATACAGTACG --html trace.html
  needlework trace --task snake -a kmp,z R1,U1,R2,U1 R2,U1,R2,U1,R2,U3,R1 --html trace.html")]
pub struct Args {
    /// One algorithm, or several to show side by side
    #[arg(short, long, value_name = "A,B", required = true)]
    algorithm: Vec<String>,
    /// The problem. For a snake, PATTERN and TEXT are moves such as R1,U2, or shape files
    #[arg(long, default_value = "find", value_parser = ["find", "snake"])]
    task: String,
    pattern: OsString,
    text: OsString,
    /// Write a page that steps and plays, in place of the text
    #[arg(long, visible_alias = "out", value_name = "F")]
    html: Option<PathBuf>,
}

pub fn run(args: Args, registry: &Registry, out: &mut impl Write) -> anyhow::Result<()> {
    let entries = super::entries(&args.algorithm, registry)?;
    let traces = if args.task == "snake" {
        let [pattern, snake] = read_shapes([&args.pattern, &args.text].map(Path::new))?;
        Traces::of_snakes(&entries, &pattern, &snake)?
    } else {
        let looks_like_moves = |word: &OsString| {
            word.to_str().is_some_and(|word| word.contains(',') && shapes::is_moves(word))
        };
        if looks_like_moves(&args.pattern) && looks_like_moves(&args.text) {
            say(
                "note: these are compared letter by letter; to trace them as shapes, give --task snake",
            );
        }
        Traces::of_words(&entries, args.pattern.as_encoded_bytes(), args.text.as_encoded_bytes())?
    };
    let Some(path) = args.html else { return Ok(write!(out, "{traces}")?) };
    write_file(&path, traces.to_html())?;
    say(format_args!("trace: {}", path.display()));
    Ok(())
}

/// The first shape of each, on one grid.
fn read_shapes([pattern, snake]: [&Path; 2]) -> anyhow::Result<[Shape; 2]> {
    let read = |role: &str, argument: &Path| {
        let Named(name, mut drawing) =
            Named::file_or_typed(role, argument, [&Hints::default(); 2])?;
        if let count @ 2.. = drawing.figures.len() {
            say(format_args!("note: {name}: only the first of its {count} shapes is traced"));
            drawing.figures.truncate(1);
        }
        anyhow::Ok((Named(name, drawing), Rules::default()))
    };
    let layers = place([read("the pattern", pattern)?, read("the snake", snake)?], None)?;
    let [pattern, snake] = layers.map(|mut layer| layer.shapes.remove(0));
    ensure!(!pattern.turns().is_empty(), "the pattern is a straight line, and needs a corner");
    Ok([pattern, snake])
}
