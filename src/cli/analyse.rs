use std::ffi::OsString;
use std::io::{IsTerminal, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use clap::builder::RangedU64ValueParser;

use super::io::{progress_bar, say};
use super::parallel::for_each_in_order;
use crate::lab::competitor::Entry;
use crate::lab::formats::write_file;
use crate::lab::registry::Registry;
use crate::lab::report::plot::{Format, save_svg};
use crate::lab::report::table::{Cell, Table};
use crate::lab::report::units::whole;
use crate::lab::study::Count;
use crate::lab::study::analyse::{
    Alphabet, Analysis, Depth, MAX_STATES, Question, analyse, figure,
};
use crate::matcher::Unsupported;

const MAX_M: usize = 256;
const MAX_PATTERNS: usize = 1 << 16;

/// Compute an algorithm's exact expected and worst cost per text symbol
#[derive(clap::Args)]
#[command(after_help = format!("\
It runs the algorithm's own code. If it cannot be exact, as with over {} states, it says why and exits with 3.

Examples:
  needlework analyse -a horspool GCAGAGAG --letters ACGT --out worst
  needlework analyse -a kmp,horspool abaab --letters ab --n 100 --plot spread.svg
  needlework analyse -a boyer-moore,bndm -m 8 --letters ab --by reads", whole(MAX_STATES as u64)))]
pub struct Args {
    /// One algorithm, or several for a table
    #[arg(short, long, value_name = "A,B", required = true)]
    algorithm: Vec<String>,
    #[arg(required_unless_present = "m")]
    pattern: Option<OsString>,
    /// Take every pattern of this length, for their mean expected cost and the worst of them
    #[arg(short, long, conflicts_with_all = ["pattern", "n"], value_parser = RangedU64ValueParser::<usize>::new().range(1..=MAX_M as u64))]
    m: Option<usize>,
    /// The letters of the text, such as ACGT
    #[arg(long)]
    letters: String,
    /// How frequent each letter is, such as 3,2,2,3 [default: all alike]
    #[arg(long, value_name = "F,G", value_delimiter = ',', allow_hyphen_values = true)]
    frequencies: Vec<f64>,
    /// What to count
    #[arg(long, value_name = "COUNT", default_value = "comparisons")]
    by: Count,
    /// Also give the probability of each cost on a text of N symbols
    #[arg(long, short)]
    n: Option<usize>,
    /// Write pattern.bin, a text.bin that attains the worst, and with --n distribution.csv; with several algorithms, in a folder for each
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// Draw the worst against the expected cost, or with --n the distributions, as F.svg, F.png or F.pdf
    #[arg(long, value_name = "F")]
    plot: Option<PathBuf>,
}

pub fn run(args: Args, registry: &Registry, out: &mut impl Write) -> Result<()> {
    let entries = super::entries(&args.algorithm, registry)?;
    args.plot.as_deref().map(Format::of_drawing).transpose()?;
    let alphabet = Alphabet::new(args.letters.as_bytes(), &args.frequencies)?;
    let patterns = patterns(&args, &alphabet)?;
    let question = Question { alphabet, count: args.by, n: args.n };

    let (mut results, mut refusals) = (Vec::new(), Vec::new());
    for entry in &entries {
        match over_patterns(entry, &patterns, &question)
            .map_err(anyhow::Error::downcast::<Unsupported>)
        {
            Ok(analysis) => results.push((&*entry.name, analysis)),
            Err(Ok(reason)) => {
                refusals.push(format!("{} cannot be analysed exactly: {reason}", entry.name))
            }
            Err(Err(error)) => return Err(error),
        }
    }
    let results = Vec::from_iter(results.iter().map(|(name, analysis)| (*name, analysis)));
    match results[..] {
        [] => {}
        [(_, analysis)] if entries.len() == 1 => describe(analysis, &args, out)?,
        _ => write!(out, "{}", table(&results, &args).to_text())?,
    }
    for &(name, analysis) in &results {
        if args.by == Count::Comparisons && analysis.worst.value() == 0.0 {
            say(format_args!("note: {name} makes no comparisons; try --by reads"));
        }
        if let Some(dir) = &args.out {
            save(analysis, args.by, &super::folder_for(name, dir, entries.len()))?;
        }
    }
    if let Some(path) = args.plot.as_ref().filter(|_| !results.is_empty()) {
        let of = args.m.map_or_else(
            || patterns[0].escape_ascii().to_string(),
            |m| format!("all patterns of length {m}"),
        );
        let title = format!("Exact costs for {of}, over {}", args.letters);
        save_svg(&figure::draw(&results, &question, title).scene().svg(false), path)?;
    }
    out.flush()?;
    let Some(last) = refusals.pop() else { return Ok(()) };
    refusals.iter().for_each(|refusal| say(format_args!("error: {refusal}")));
    Err(Unsupported::new(last).into())
}

fn patterns(args: &Args, alphabet: &Alphabet) -> Result<Vec<Vec<u8>>> {
    let Some(m) = args.m else {
        let pattern = args.pattern.clone().unwrap_or_default().into_encoded_bytes();
        ensure!(
            (1..=MAX_M).contains(&pattern.len()),
            "the pattern must have from 1 to {MAX_M} letters"
        );
        if let Some(place) = pattern.iter().position(|letter| !alphabet.letters.contains(letter)) {
            let letter = pattern[place].escape_ascii();
            anyhow::bail!(
                "the pattern has `{letter}` at offset {place}, which is not among --letters"
            );
        }
        return Ok(vec![pattern]);
    };
    let count = alphabet.letters.len().checked_pow(m as u32).filter(|&count| count <= MAX_PATTERNS);
    let count = count.with_context(|| {
        format!("there are over {} patterns of length {m}", whole(MAX_PATTERNS as u64))
    })?;
    Ok((0..count).map(|number| alphabet.word(m, number)).collect())
}

/// The analysis of the first worst pattern, but with the mean expected cost and the most states.
fn over_patterns(entry: &Entry, patterns: &[Vec<u8>], question: &Question) -> Result<Analysis> {
    if let [pattern] = patterns {
        return analyse(entry, pattern, question, Depth::OnePattern);
    }
    let (bar, is_terminal) = (progress_bar(patterns.len() as u64), std::io::stderr().is_terminal());
    let (mut sum, mut states, mut worst) = (0.0, 0, None::<Analysis>);
    let one = |pattern: &Vec<u8>| analyse(entry, pattern, question, Depth::OneOfMany);
    for_each_in_order(patterns, one, |pattern, analysis| {
        let analysis = analysis.map_err(|error| match error.downcast::<Unsupported>() {
            Ok(reason) => {
                Unsupported::new(format!("for {}, {reason}", pattern.escape_ascii())).into()
            }
            Err(error) => error,
        })?;
        (sum, states) = (sum + analysis.expected, states.max(analysis.states));
        if worst.as_ref().is_none_or(|worst| analysis.worst > worst.worst) {
            worst = Some(analysis);
        }
        bar.inc(1);
        bar.set_message(format!(
            "{}: {} of {} patterns",
            entry.name,
            bar.position(),
            patterns.len()
        ));
        if !is_terminal
            && (bar.position() as usize).is_multiple_of(patterns.len().div_ceil(4).max(64))
        {
            say(bar.message());
        }
        Ok(())
    })?;
    let worst = analyse(
        entry,
        &worst.context("there is no pattern")?.pattern,
        question,
        Depth::OnePattern,
    )?;
    Ok(Analysis { expected: sum / patterns.len() as f64, states, ..worst })
}

fn describe(analysis: &Analysis, args: &Args, out: &mut impl Write) -> std::io::Result<()> {
    let Analysis { states, expected, worst, .. } = analysis;
    writeln!(out, "states: {states}\nexpected: {expected:.6}\nworst: {worst}")?;
    if args.m.is_some() {
        writeln!(out, "pattern: {}", analysis.pattern.escape_ascii())?;
    }
    if let Some(distribution) = &analysis.distribution {
        writeln!(out, "mean: {:.6}", distribution.mean())?;
        write!(out, "{}", distribution.to_csv(args.by))?;
    }
    Ok(())
}

fn table(results: &[(&str, &Analysis)], args: &Args) -> Table {
    let last = args.m.map(|_| "pattern").or(args.n.map(|_| "mean"));
    let columns =
        Vec::from_iter(["algorithm", "states", "expected", "worst"].into_iter().chain(last));
    let mut table = Table::new("", "", "", &columns);
    let decimals = |value: f64| Cell::number(Some(value), |value| format!("{value:.6}"));
    for &(name, analysis) in results {
        let states = Cell::number(Some(analysis.states as f64), |states| states.to_string());
        let worst = Cell::number(Some(analysis.worst.value()), |_| analysis.worst.to_string());
        let pattern = args.m.map(|_| Cell::text(analysis.pattern.escape_ascii().to_string()));
        let mean = analysis.distribution.as_ref().map(|distribution| decimals(distribution.mean()));
        let cells = [Cell::text(name), states, decimals(analysis.expected), worst];
        table.push(Some(name), cells.into_iter().chain(pattern).chain(mean));
    }
    table
}

fn save(analysis: &Analysis, count: Count, dir: &Path) -> Result<()> {
    write_file(&dir.join("pattern.bin"), &analysis.pattern)?;
    write_file(&dir.join("text.bin"), &analysis.worst_text)?;
    let csv = analysis.distribution.as_ref().map(|distribution| distribution.to_csv(count));
    csv.map_or(Ok(()), |csv| write_file(&dir.join("distribution.csv"), csv))
}
