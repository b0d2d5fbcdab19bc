use std::ffi::OsString;
use std::io::Write;
use std::path::PathBuf;

use anyhow::{Context, Result, anyhow, ensure};
use clap::builder::RangedU64ValueParser;

use super::io::say;
use super::parallel::for_each_in_order;
use super::progress::Progress;
use crate::lab::competitor::Entry;
use crate::lab::formats::write_file;
use crate::lab::registry::Registry;
use crate::lab::report::plot::Format;
use crate::lab::report::table::{Cell, Table};
use crate::lab::report::units::whole;
use crate::lab::study::Count;
use crate::lab::study::analyse::{Analysis, MAX_STATES, Question, analyse, figure};
use crate::matcher::Unsupported;

const MAX_M: usize = 256;
const MAX_PATTERNS: usize = 1 << 16;
/// The length of the worst text, and of the texts of a full audit.
const LONG_TEXT: usize = 200_000;
/// The same for each of many patterns.
const SHORT_TEXT: usize = 5000;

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
    let question = question(&args)?;
    let (subject, patterns) = match args.m {
        Some(m) => (format!("all patterns of length {m}"), all_patterns(&question.letters, m)?),
        None => {
            let pattern = one_pattern(&args)?;
            (pattern.escape_ascii().to_string(), vec![pattern])
        }
    };

    let (mut analyses, mut refusals) = (Vec::new(), Vec::new());
    for entry in &entries {
        match over_patterns(entry, &patterns, &question) {
            Ok(analysis) => analyses.push(analysis),
            Err(why) => {
                refusals.push(format!("{} cannot be analysed exactly: {why:#}", entry.name))
            }
        }
    }
    match &analyses[..] {
        [] => {}
        [analysis] if entries.len() == 1 => describe(analysis, &args, out)?,
        _ => write!(out, "{}", table(&analyses, &args).to_text())?,
    }
    for analysis in &analyses {
        if args.by == Count::Comparisons && analysis.worst.value() == 0.0 {
            say(format_args!("note: {} makes no comparisons; try --by reads", analysis.algorithm));
        }
        let Some(dir) = &args.out else { continue };
        let dir = super::folder_for(&analysis.algorithm, dir, entries.len());
        write_file(&dir.join("pattern.bin"), &analysis.pattern)?;
        write_file(&dir.join("text.bin"), &analysis.worst_text)?;
        if let Some(distribution) = &analysis.distribution {
            write_file(&dir.join("distribution.csv"), distribution.to_csv(args.by))?;
        }
    }
    if let Some(path) = args.plot.as_ref().filter(|_| !analyses.is_empty()) {
        let title = format!("Exact costs for {subject}, over {}", args.letters);
        figure::draw(&analyses, &question, title).scene().save(path)?;
    }
    out.flush()?;
    let Some(last) = refusals.pop() else { return Ok(()) };
    refusals.iter().for_each(|refusal| say(format_args!("error: {refusal}")));
    Err(Unsupported::new(last).into())
}

fn question(args: &Args) -> Result<Question> {
    let letters = args.letters.as_bytes();
    ensure!(!letters.is_empty(), "--letters needs at least one letter");
    ensure!(letters.is_ascii(), "--letters must be ASCII, as each letter is one byte");
    for (place, letter) in letters.iter().enumerate() {
        ensure!(
            !letters[..place].contains(letter),
            "--letters has `{}` twice",
            letter.escape_ascii()
        );
    }
    let (given, wanted) = (args.frequencies.len(), letters.len());
    let weights = if given == 0 { &vec![1.0; wanted] } else { &args.frequencies };
    ensure!(weights.len() == wanted, "--frequencies has {given} numbers, for {wanted} letters");
    let total: f64 = weights.iter().sum();
    let probabilities = Vec::from_iter(weights.iter().map(|weight| weight / total));
    let are_positive = total > 0.0 && probabilities.iter().all(|&probability| probability > 0.0);
    ensure!(are_positive, "each of --frequencies must be a number above 0");
    Ok(Question { letters: letters.into(), probabilities, count: args.by, n: args.n })
}

fn one_pattern(args: &Args) -> Result<Vec<u8>> {
    let pattern = args.pattern.clone().unwrap_or_default().into_encoded_bytes();
    ensure!(
        (1..=MAX_M).contains(&pattern.len()),
        "the pattern must have from 1 to {MAX_M} letters"
    );
    for (place, letter) in pattern.iter().enumerate() {
        ensure!(
            args.letters.as_bytes().contains(letter),
            "the pattern has `{}` at offset {place}, which is not among --letters",
            letter.escape_ascii()
        );
    }
    Ok(pattern)
}

/// In dictionary order.
fn all_patterns(letters: &[u8], m: usize) -> Result<Vec<Vec<u8>>> {
    let too_many = format!("there are over {} patterns of length {m}", whole(MAX_PATTERNS as u64));
    let mut patterns = vec![Vec::new()];
    for _ in 0..m {
        ensure!(patterns.len() * letters.len() <= MAX_PATTERNS, too_many);
        for prefix in std::mem::take(&mut patterns) {
            patterns.extend(letters.iter().map(|&letter| [&prefix[..], &[letter]].concat()));
        }
    }
    Ok(patterns)
}

/// The analysis of the first worst pattern, but with the mean expected cost and the most states.
fn over_patterns(entry: &Entry, patterns: &[Vec<u8>], question: &Question) -> Result<Analysis> {
    let count = patterns.len() as u64;
    let progress = Progress::of_steps(count, format!("analysing {}", entry.name));
    if let [pattern] = patterns {
        return analyse(entry, pattern, question, LONG_TEXT);
    }
    let bar = &progress.bar;
    let (mut sum, mut states, mut worst) = (0.0, 0, None::<Analysis>);
    let one = |pattern: &Vec<u8>| analyse(entry, pattern, question, SHORT_TEXT);
    for_each_in_order(patterns, one, |pattern, analysis| {
        let analysis =
            analysis.map_err(|why| anyhow!("for {}, {why:#}", pattern.escape_ascii()))?;
        (sum, states) = (sum + analysis.expected, states.max(analysis.states));
        if worst.as_ref().is_none_or(|so_far| analysis.worst.exceeds(so_far.worst)) {
            worst = Some(analysis);
        }
        bar.inc(1);
        bar.set_message(format!("{}: {} of {count} patterns", entry.name, bar.position()));
        Ok(())
    })?;
    let pattern = worst.context("there is no pattern")?.pattern;
    let worst = analyse(entry, &pattern, question, LONG_TEXT)?;
    Ok(Analysis { expected: sum / count as f64, states, ..worst })
}

/// What is printed of an analysis, with the name of each.
fn facts(analysis: &Analysis, args: &Args) -> Vec<(&'static str, Cell)> {
    let decimals = |value: f64| Cell::number(Some(value), |value| format!("{value:.6}"));
    let mut facts = vec![
        ("states", Cell::number(Some(analysis.states as f64), |states| states.to_string())),
        ("expected", decimals(analysis.expected)),
        ("worst", Cell::number(Some(analysis.worst.value()), |_| analysis.worst.to_string())),
    ];
    if args.m.is_some() {
        facts.push(("pattern", Cell::text(analysis.pattern.escape_ascii().to_string())));
    }
    if let Some(distribution) = &analysis.distribution {
        facts.push(("mean", decimals(distribution.mean())));
    }
    facts
}

fn describe(analysis: &Analysis, args: &Args, out: &mut impl Write) -> std::io::Result<()> {
    for (name, cell) in facts(analysis, args) {
        writeln!(out, "{name}: {}", cell.text)?;
    }
    if let Some(distribution) = &analysis.distribution {
        write!(out, "{}", distribution.to_csv(args.by))?;
    }
    Ok(())
}

fn table(analyses: &[Analysis], args: &Args) -> Table {
    let mut table = Table::new("", "", "", &["algorithm"]);
    table.columns.extend(facts(&analyses[0], args).iter().map(|(name, _)| name.to_string()));
    for analysis in analyses {
        let cells = facts(analysis, args).into_iter().map(|(_, cell)| cell);
        table.push([Cell::text(&analysis.algorithm)].into_iter().chain(cells));
    }
    table
}
