mod bases;
mod listing;
mod patterns;
mod search;
mod spelling;

use std::ffi::OsString;
use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::{Result, anyhow, bail, ensure};

use self::bases::BaseDoubts;
use self::listing::{Detail, Listing};
use self::patterns::Patterns;
use self::search::{Goal, Search, Stats};
use self::spelling::{Bytes, Characters, Spelling};
use super::io::{Reader, is_stdin};
use crate::approximate::{Errors, Minima};
use crate::lab::competitor::Entry;
use crate::lab::formats::contents;
use crate::lab::formats::pattern_list::PatternList;
use crate::lab::formats::sequences::peek_records;
use crate::lab::registry::Registry;
use crate::lab::task::Task;

/// Print the byte offsets of all occurrences of a pattern, overlapping ones too
#[derive(clap::Args)]
#[command(after_help = "\
gzip is unpacked, UTF-16 with a byte order mark is searched as UTF-8, and FASTA and FASTQ by their records.
The input is streamed in constant memory, except by a text index (256 MiB at most) and by --stats (2 GiB).
Of sequences, one record is held at a time.

Examples:
  needlework find GATTACA genome.txt
  needlework find GATC genome.fa.gz
  needlework find --patterns words.txt --count-each book.txt
  needlework find --edits 2 --best GGGCGGCGACCTCGCGGGTT genome.fa
  needlework find -a horspool --stats --raw --pattern-file worst/pattern.bin worst/text.bin")]
pub struct Args {
    /// [default: auto; auto-set with --patterns; auto-mismatches or auto-edits with errors]
    #[arg(short, long)]
    algorithm: Option<String>,
    /// Print only their number
    #[arg(long, group = "summary")]
    count: bool,
    /// Print the number for each line or record of --patterns
    #[arg(long, group = "summary", requires = "patterns")]
    count_each: bool,
    /// Print the numbers of matches, comparisons and reads
    #[arg(long, group = "summary")]
    stats: bool,
    /// Read FASTA or FASTQ, and ignore case. Each offset follows its record's name [default: detected]
    #[arg(long)]
    sequences: bool,
    /// Take the bytes as they are: nothing is unpacked or decoded, there are no records, and errors count bytes
    #[arg(long, conflicts_with = "sequences")]
    raw: bool,
    /// Take patterns as they are: N among bases is only N, and a line of --patterns keeps its quotes and blanks
    #[arg(long)]
    literal: bool,
    /// Allow up to K replaced characters. Prints each start and its distance
    #[arg(long, value_name = "K", group = "errors", conflicts_with = "patterns")]
    mismatches: Option<usize>,
    /// Allow up to K replaced, inserted or deleted characters. Prints each end, exclusive, and its distance
    #[arg(long, value_name = "K", group = "errors", conflicts_with = "patterns")]
    edits: Option<usize>,
    /// Keep only the exact copies, and the first position of each local minimum of the distance
    #[arg(long, requires = "errors", conflicts_with = "stats")]
    best: bool,
    /// Take the pattern from a whole file, in place of PATTERN. Its line ends count, except on sequences
    #[arg(long, value_name = "F", group = "from_file")]
    pattern_file: Option<PathBuf>,
    /// Take a pattern from each line of a file, or each record of FASTA, and print its number after each offset
    #[arg(long, value_name = "F", group = "from_file")]
    patterns: Option<PathBuf>,
    /// Read --patterns as a table, and take this column: by its number from 1, or by its name in the header
    #[arg(long, value_name = "C", requires = "patterns")]
    column: Option<String>,
    #[arg(required_unless_present = "from_file")]
    pattern: Option<OsString>,
    /// [default: standard input]
    file: Option<PathBuf>,
}

pub fn run(args: Args, registry: &Registry, out: &mut impl Write) -> Result<()> {
    let (errors, k, default) = match (args.mismatches, args.edits, &args.patterns) {
        (Some(k), _, _) => (Some(Errors::Mismatches), k, "auto-mismatches"),
        (_, Some(k), _) => (Some(Errors::Edits), k, "auto-edits"),
        (_, _, Some(_)) => (None, 0, "auto-set"),
        _ => (None, 0, "auto"),
    };
    let entry = registry.get(args.algorithm.as_deref().unwrap_or(default))?;
    if let (None, Some(needed)) = (errors, entry.searchers.as_ref().and_then(|own| own.kind.errors))
    {
        bail!("{} needs --{} K", entry.name, needed.name());
    }
    entry.on(Task::on_bytes(errors))?;
    let file = text_file(&args)?;
    let mut patterns = Patterns::read(&args)?;
    let (has_records, input) = open_text(file.as_deref(), &args)?;
    if has_records {
        patterns.fit_to_records()?
    } else {
        patterns.fit_to_text(&args)?
    }
    let PatternList { patterns: all, numbers, places, .. } = &patterns.list;
    // The pattern, if its errors count characters.
    let characters = errors.filter(|_| !args.raw).and_then(|_| str::from_utf8(&all[0]).ok());
    if let Some(errors) = errors {
        let m = characters.map_or(all[0].len(), |pattern| pattern.chars().count());
        ensure!(k < m, "--{} {k} must be less than the pattern's length, {m}", errors.name());
    }

    let detail = match (errors, &args.patterns) {
        (Some(_), _) if args.best => Detail::BestDistance(Minima::new()),
        (Some(_), _) => Detail::Distance,
        (None, Some(_)) => Detail::Number(numbers),
        (None, None) => Detail::Nothing,
    };
    let mut goal = match (args.count || args.count_each, errors) {
        _ if args.stats => Goal::Stats(Stats::default()),
        (false, _) => Goal::List(Listing::new(Some(out), detail)),
        // With errors, only a match's place tells which block it belongs to.
        (true, Some(_)) => Goal::List(Listing::new(None, detail)),
        (true, None) => Goal::Count([vec![0; all.len()], vec![0; all.len()]]),
    };
    if has_records {
        let doubts = if args.literal { BaseDoubts::none() } else { BaseDoubts::about(&patterns) };
        Search::new(&entry, Bytes, all, k)?.records(input, doubts, &mut goal)?;
    } else if let Some(pattern) = characters {
        search_characters(&entry, pattern, k, input, &mut goal)?;
    } else {
        Search::new(&entry, Bytes, all, k)?.text(input, &mut goal)?;
    }

    let counts = match goal {
        Goal::Stats(stats) => return print_stats(&stats, &entry, out),
        Goal::Count([all, twice]) => {
            all.iter().zip(twice).map(|(all, twice)| all - twice).collect()
        }
        Goal::List(listing) => vec![listing.lines],
    };
    if args.count {
        writeln!(out, "{}", counts.iter().sum::<u64>())?;
    } else if args.count_each {
        let count = |place: usize| numbers.binary_search(&place).map_or(0, |index| counts[index]);
        (1..=*places).try_for_each(|place| writeln!(out, "{}", count(place)))?;
    }
    Ok(())
}

/// If the patterns come from a file, the text's is the first argument.
fn text_file(args: &Args) -> Result<Option<PathBuf>> {
    let Some(patterns) = args.pattern_file.as_ref().or(args.patterns.as_ref()) else {
        return Ok(args.file.clone());
    };
    if args.file.is_some() {
        let option = if args.patterns.is_some() { "--patterns" } else { "--pattern-file" };
        bail!("give either PATTERN or {option}, not both");
    }
    let file = args.pattern.as_ref().map(PathBuf::from);
    let are_both_stdin = is_stdin(Some(patterns)) && is_stdin(file.as_deref());
    ensure!(!are_both_stdin, "the pattern and the text cannot both be standard input");
    Ok(file)
}

/// Whether the text has records, and the text.
fn open_text(path: Option<&Path>, args: &Args) -> Result<(bool, Reader)> {
    if args.raw {
        return Ok((false, Reader::raw(path)?));
    } else if args.sequences {
        return Ok((true, Reader::open(path)?));
    }
    let (has_records, mut input) = open_contents(path)?.look_ahead(peek_records)?;
    if has_records {
        input.name += " (read as sequences, and not with --raw)";
    }
    Ok((has_records, input))
}

/// Like [`Reader::open`], with the advice that only this command can give.
fn open_contents(path: Option<&Path>) -> Result<Reader> {
    Reader::raw(path)?.convert(|source| {
        contents::open(source).map_err(|error| match error.is::<std::io::Error>() {
            true => error,
            false => anyhow!("{error}; --raw takes its bytes as they are"),
        })
    })
}

/// Searches with the narrowest symbols that tell the pattern's characters apart.
fn search_characters(
    entry: &Entry,
    pattern: &str,
    k: usize,
    input: Reader,
    goal: &mut Goal,
) -> Result<()> {
    if let Some(narrow) = Characters::<u8>::of(pattern) {
        let patterns = [narrow.whole(pattern.into())];
        return Search::new(entry, narrow, &patterns, k)?.text(input, goal);
    }
    let wide = Characters::<u32>::of(pattern).expect("every character has a u32");
    let patterns = [wide.whole(pattern.into())];
    Search::new(entry, wide, &patterns, k)?.text(input, goal)
}

fn print_stats(stats: &Stats, entry: &Entry, out: &mut impl Write) -> Result<()> {
    let (matches, counts) = (stats.matches, stats.recorder.counts);
    let is_counted = entry.about.counted && (counts.reads > 0 || !stats.has_searched);
    let [comparisons, reads] = [counts.comparisons, counts.reads]
        .map(|count| if is_counted { count.to_string() } else { "n/a".into() });
    Ok(writeln!(out, "matches: {matches}\ncomparisons: {comparisons}\nreads: {reads}")?)
}
