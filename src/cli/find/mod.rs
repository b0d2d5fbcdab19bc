mod listing;
mod search;

use std::ffi::OsString;
use std::io::Write;
use std::ops::ControlFlow::Continue;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};

use self::listing::{Detail, Listing};
use self::search::{Goal, Search, outgrows_text};
use super::io::{Reader, is_stdin, say};
use crate::approximate::{Clusters, Errors};
use crate::lab::competitor::{Entry, Job};
use crate::lab::formats::pattern_list::{PatternList, looks_like_lines};
use crate::lab::formats::sequences;
use crate::lab::registry::Registry;
use crate::lab::results::Prepares;
use crate::lab::searcher::Recorder;
use crate::lab::task::find::Words;
use crate::lab::task::{self, Task};
use crate::structures::MAX_INDEXED;

/// The most that `--stats` holds in memory.
const MAX_STATS_BYTES: usize = i32::MAX as usize;

/// Print the byte offsets of all occurrences of a pattern, overlapping ones too
#[derive(clap::Args)]
#[command(after_help = "\
The input is streamed in constant memory, except by a text index (256 MiB at most) and by --stats (2 GiB).
--sequences holds one record at a time.

Examples:
  needlework find GATTACA genome.txt
  needlework find --sequences GATC genome.fa.gz
  needlework find --patterns words.txt --count-each book.txt
  needlework find --sequences --edits 2 --best GGGCGGCGACCTCGCGGGTT genome.fa
  needlework find -a horspool --stats --pattern-file worst/pattern.bin worst/text.bin")]
pub struct Args {
    /// [default: auto; auto-set with --patterns; auto-mismatches or auto-edits with errors]
    #[arg(short, long)]
    algorithm: Option<String>,
    /// Print only their number
    #[arg(long, group = "summary")]
    count: bool,
    /// Print the number for each line of --patterns
    #[arg(long, group = "summary", requires = "patterns")]
    count_each: bool,
    /// Print the numbers of matches, comparisons and reads
    #[arg(long, group = "summary")]
    stats: bool,
    /// Read FASTA or FASTQ, gzipped or not, and ignore case. Each offset follows its record's name
    #[arg(long)]
    sequences: bool,
    /// Allow up to K replaced symbols. Prints each start and its distance
    #[arg(long, value_name = "K", group = "errors", conflicts_with = "patterns")]
    mismatches: Option<usize>,
    /// Allow up to K replaced, inserted or deleted symbols. Prints each end, exclusive, and its distance
    #[arg(long, value_name = "K", group = "errors", conflicts_with = "patterns")]
    edits: Option<usize>,
    /// Of each run of matches at consecutive offsets, keep only the first with the least distance
    #[arg(long, requires = "errors", conflicts_with = "stats")]
    best: bool,
    /// Take the pattern from all the bytes of a file, in place of PATTERN
    #[arg(long, value_name = "F", group = "from_file")]
    pattern_file: Option<PathBuf>,
    /// Take a pattern from each line of a file, and print its line's number after each offset
    #[arg(long, value_name = "F", group = "from_file")]
    patterns: Option<PathBuf>,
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
    let searchers = entry.searchers.as_ref();
    if let (None, Some(needed)) = (errors, searchers.and_then(|own| own.kind.errors)) {
        bail!("{} needs --{} K", entry.name, needed.name());
    }
    let task = Task::on_bytes(errors);
    entry.on(task)?;
    let searcher = searchers.context("only an algorithm in Rust can search files")?.on();
    let file = text_file(&args)?;
    let PatternList { mut patterns, lines, line_count } = read_patterns(&args)?;
    if let Some(errors) = errors {
        let m = patterns[0].len();
        ensure!(k < m, "--{} {k} must be less than the pattern's length, {m}", errors.name());
    }
    let mut input = Reader::open(file.as_deref())?;
    if args.sequences {
        patterns.iter_mut().for_each(|pattern| pattern.make_ascii_uppercase());
    } else if let Some(format) = sequences::format_of(input.peek()) {
        say(format_args!(
            "note: {} looks like {format}, and is searched as raw bytes; \
             to search FASTA or FASTQ records, give --sequences",
            input.name
        ));
    }
    if args.stats {
        let limit = if entry.prepares == Prepares::Text { MAX_INDEXED } else { MAX_STATS_BYTES };
        let words = read_whole(Words::new(Vec::new(), patterns), input, args.sequences, limit)?;
        let is_hopeless = k == 0 && outgrows_text(&words.patterns, &words.text);
        return stats(&entry, (task, &*task.loosen(Box::new(words), k, None)), is_hopeless, out);
    }
    let detail = match (errors, &args.patterns) {
        (Some(_), _) if args.best => Detail::BestDistance(Clusters::default()),
        (Some(_), _) => Detail::Distance,
        (None, Some(_)) => Detail::Number(&lines),
        (None, None) => Detail::Nothing,
    };
    let mut goal = match (args.count || args.count_each, errors) {
        (false, _) => Goal::List(Listing::new(Some(out), detail)),
        // With errors, only a match's place tells which block it belongs to.
        (true, Some(_)) => Goal::List(Listing::new(None, detail)),
        (true, None) => Goal::Count([vec![0; patterns.len()], vec![0; patterns.len()]]),
    };
    let search =
        Search { algorithm: &entry.name, searcher, patterns: &patterns, errors: k, tables: None };
    if args.sequences {
        search.records(input, &mut goal)?
    } else {
        search.bytes(input, &mut goal)?
    }
    let counts = match goal {
        Goal::Count([all, twice]) => {
            all.iter().zip(twice).map(|(all, twice)| all - twice).collect()
        }
        Goal::List(listing) => vec![listing.lines],
    };
    if args.count {
        writeln!(out, "{}", counts.iter().sum::<u64>())?;
    } else if args.count_each {
        let count = |line: usize| lines.binary_search(&line).map_or(0, |pattern| counts[pattern]);
        (1..=line_count).try_for_each(|line| writeln!(out, "{}", count(line)))?;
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

fn read_patterns(args: &Args) -> Result<PatternList> {
    let note = |path: &Path, note: &str| say(format_args!("note: {}: {note}", path.display()));
    if let Some(path) = &args.patterns {
        let list = Reader::open(Some(path))?.parse(|source| PatternList::read(source))?;
        list.notes().iter().for_each(|doubt| note(path, doubt));
        return Ok(list);
    }
    let pattern = match &args.pattern_file {
        Some(path) => Reader::open(Some(path))?.read_all(MAX_INDEXED)?,
        None => args.pattern.clone().unwrap_or_default().into_encoded_bytes(),
    };
    if let Some(path) = args.pattern_file.as_ref().filter(|_| looks_like_lines(&pattern)) {
        note(
            path,
            "the whole file is one pattern, line ends included; for one on each line, give --patterns",
        );
    }
    Ok(PatternList { patterns: vec![pattern], lines: vec![1], line_count: 1 })
}

fn read_whole(
    mut words: Words<u8>,
    mut input: Reader,
    has_records: bool,
    limit: usize,
) -> Result<Words<u8>> {
    if !has_records {
        words.text = input.read_all(limit)?;
        return Ok(words);
    }
    input.parse(|source| {
        sequences::read(source, |_, record| {
            words.breaks.push(words.text.len() as u32);
            words.text.append(record);
            ensure!(words.text.len() <= limit, "it is over the limit of {limit} letters");
            Ok(Continue(()))
        })
    })?;
    words.breaks.remove(0);
    Ok(words)
}

/// `is_hopeless` means that no pattern fits in the text. The patterns are then not even prepared.
fn stats(
    entry: &Entry,
    (task, input): (&Task, &dyn task::Input),
    is_hopeless: bool,
    out: &mut impl Write,
) -> Result<()> {
    let (mut recorder, mut matches) = (Recorder::default(), 0u64);
    if !is_hopeless {
        let observed = entry.on(task)?.observe(input, Job::Positions, &mut recorder, &mut |_| {
            matches += 1;
            Continue(())
        });
        observed.with_context(|| format!("{} declines this pattern", entry.name))?;
    }
    let task::Lengths { texts, patterns } = input.lengths();
    let longest = texts.into_iter().max().unwrap_or(0);
    let was_searched = patterns.iter().any(|&m| (1..=longest).contains(&input.shortest_match(m)));
    let is_counted = entry.about.counted && (recorder.counts.reads > 0 || !was_searched);
    let [comparisons, reads] = [recorder.counts.comparisons, recorder.counts.reads]
        .map(|count| if is_counted { count.to_string() } else { "n/a".into() });
    Ok(writeln!(out, "matches: {matches}\ncomparisons: {comparisons}\nreads: {reads}")?)
}
