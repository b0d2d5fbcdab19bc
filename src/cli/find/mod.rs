mod bases;
mod best;
mod iupac;
mod listing;
mod patterns;
mod records;
mod search;
mod spelling;

use std::ffi::OsString;
use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::{Result, anyhow, bail, ensure};

use self::bases::BaseDoubts;
use self::listing::{Columns, Listing};
use self::patterns::Patterns;
use self::search::{Goal, Search, Stats};
use self::spelling::{Bytes, Characters, Spelling};
use super::io::{Reader, is_stdin};
use crate::approximate::{Errors, SymbolSets};
use crate::lab::competitor::Entry;
use crate::lab::formats::contents;
use crate::lab::formats::pattern_list::PatternList;
use crate::lab::formats::sequences::peek_records;
use crate::lab::registry::Registry;
use crate::lab::task::Task;
use crate::symbol::Symbol;

/// Print the byte offsets of all occurrences of a pattern, overlapping ones too
#[derive(clap::Args)]
#[command(after_help = "\
gzip is unpacked, UTF-16 with a byte order mark is searched as UTF-8, and FASTA and FASTQ by their records.
The input is streamed in constant memory, except by a text index (256 MiB at most) and by --stats (2 GiB).
Of sequences, one long record or a few short ones are held at a time, or by an index all that fit.
A listing of several patterns with --best holds lines back while the distance of one stays level.

Examples:
  needlework find GATTACA genome.txt
  needlework find GATC genome.fa.gz
  needlework find --patterns words.txt --count-each book.txt
  needlework find --edits 2 --best GGGCGGCGACCTCGCGGGTT genome.fa
  needlework find --edits 3 --best --both-strands --patterns barcodes.fa reads.fq.gz
  needlework find --iupac GANTC genome.fa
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
    /// Read a pattern's letter as its set of bases, with U as T. A code in the text matches a letter that has all its bases
    #[arg(long, conflicts_with = "literal")]
    iupac: bool,
    /// Also find the reverse complement, and end each line in + or -. Positions are on the strand as written
    #[arg(long)]
    both_strands: bool,
    /// Allow up to K replaced characters. Prints each start and its distance
    #[arg(long, value_name = "K", group = "errors")]
    mismatches: Option<usize>,
    /// Allow up to K replaced, inserted or deleted characters. Prints each end, exclusive, and its distance
    #[arg(long, value_name = "K", group = "errors")]
    edits: Option<usize>,
    /// Keep only each pattern's exact copies, and the first position of each local minimum of the distance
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

impl Args {
    /// One that makes sense only for bases, if any is given.
    fn option_for_bases(&self) -> Option<&'static str> {
        self.iupac.then_some("--iupac").or(self.both_strands.then_some("--both-strands"))
    }
}

pub fn run(args: Args, registry: &Registry, out: &mut impl Write) -> Result<()> {
    let (errors, k) = match (args.mismatches, args.edits) {
        (Some(k), _) => (Some(Errors::Mismatches), k),
        (_, Some(k)) => (Some(Errors::Edits), k),
        _ => (None, 0),
    };
    let named = args.algorithm.as_deref().map(|name| named(registry, name, errors)).transpose()?;
    let file = text_file(&args)?;
    let mut patterns = Patterns::read(&args)?;
    let (has_records, input) = open_text(file.as_deref(), &args)?;
    patterns.fit(&args, has_records)?;
    let (all, PatternList { numbers, places, .. }) = (&patterns.searched, &patterns.list);
    let sets = if args.iupac { iupac::sets(all) } else { SymbolSets::new() };
    let entry = match named {
        Some(entry) => entry,
        None => registry.get(match errors {
            Some(Errors::Edits) => "auto-edits",
            // With no mismatch allowed, it is an exact search that takes degenerate letters.
            _ if errors.is_some() || !sets.is_empty() => "auto-mismatches",
            _ if args.patterns.is_some() || args.both_strands => "auto-set",
            _ => "auto",
        })?,
    };

    let only_counts = args.count || args.count_each || args.stats;
    ensure!(
        only_counts || !entry.is_index_that_only_counts(),
        "{} only counts; give --count",
        entry.name
    );

    let columns = Columns {
        numbers: args.patterns.is_some().then_some(numbers),
        has_distance: errors.is_some(),
        has_strand: args.both_strands,
    };
    let mut goal = match (args.count || args.count_each, errors) {
        _ if args.stats => Goal::Stats(Stats::default()),
        (false, _) => Goal::List(Listing::new(Some((out, columns)), all.len(), args.best)),
        // With errors, only a match's place tells which block it belongs to.
        (true, Some(_)) => Goal::List(Listing::new(None, all.len(), args.best)),
        (true, None) => {
            Goal::Count { in_blocks: vec![0; all.len()], in_overlaps: vec![0; all.len()] }
        }
    };
    let query = Query { entry: &entry, patterns: &patterns, errors, k };
    if has_records {
        let normalise = if args.iupac { iupac::normalise } else { <[u8]>::make_ascii_uppercase };
        let doubts = BaseDoubts::about(&patterns, &args);
        records::search(
            query.search(Bytes::AS_THEY_ARE, all, sets)?,
            input,
            normalise,
            doubts,
            &mut goal,
        )?;
    } else if args.iupac {
        query.search(Bytes(iupac::normalise), all, sets)?.text(input, &mut goal)?;
    } else if errors.is_some()
        && !args.raw
        && let Some(texts) = patterns.as_characters()?
    {
        // The narrowest symbols that tell the patterns' characters apart.
        match Characters::<u8>::of(&texts) {
            Some(narrow) => query.search_characters(narrow, input, &mut goal)?,
            None => {
                let wide = Characters::<u32>::of(&texts).expect("every character has a u32");
                query.search_characters(wide, input, &mut goal)?
            }
        }
    } else {
        query.search(Bytes::AS_THEY_ARE, all, sets)?.text(input, &mut goal)?;
    }

    let counts = match goal {
        Goal::Stats(stats) => return print_stats(&stats, &entry, out),
        Goal::Count { in_blocks, in_overlaps } => {
            in_blocks.iter().zip(in_overlaps).map(|(all, twice)| all - twice).collect()
        }
        Goal::List(listing) => listing.counts(),
    };
    let counts: Vec<u64> = counts.chunks(patterns.strands).map(|own| own.iter().sum()).collect();
    if args.count {
        writeln!(out, "{}", counts.iter().sum::<u64>())?;
    } else if args.count_each {
        let count = |place: usize| numbers.binary_search(&place).map_or(0, |index| counts[index]);
        (1..=*places).try_for_each(|place| writeln!(out, "{}", count(place)))?;
    }
    Ok(())
}

/// The algorithm with this name, if it allows these errors.
fn named(registry: &Registry, name: &str, errors: Option<Errors>) -> Result<Entry> {
    let entry = registry.get(name)?;
    if let (None, Some(needed)) = (errors, entry.errors()) {
        bail!("{} needs --{} K", entry.name, needed.name());
    }
    entry.on(Task::on_bytes(errors))?;
    Ok(entry)
}

/// What is asked, however the text is spelt.
struct Query<'a> {
    entry: &'a Entry,
    patterns: &'a Patterns,
    errors: Option<Errors>,
    k: usize,
}

impl<'a> Query<'a> {
    fn search<T: Spelling>(
        &self,
        spelling: T,
        spelt: &'a [Vec<T::Symbol>],
        sets: SymbolSets<T::Symbol>,
    ) -> Result<Search<'a, T>> {
        self.patterns.require_longer(spelt, self.errors, self.k)?;
        Search::new(self.entry, spelling, (spelt, sets), self.k)
    }

    fn search_characters<S: Symbol + From<u8>>(
        &self,
        spelling: Characters<S>,
        input: Reader,
        goal: &mut Goal,
    ) -> Result<()> {
        let spelt =
            Vec::from_iter(self.patterns.searched.iter().map(|own| spelling.whole(own.clone())));
        self.search(spelling, &spelt, SymbolSets::new())?.text(input, goal)
    }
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

fn print_stats(stats: &Stats, entry: &Entry, out: &mut impl Write) -> Result<()> {
    let (matches, counts) = (stats.matches, stats.recorder.counts);
    let is_counted = entry.about.counted && (counts.reads > 0 || !stats.has_searched);
    let [comparisons, reads] = [counts.comparisons, counts.reads]
        .map(|count| if is_counted { count.to_string() } else { "n/a".into() });
    Ok(writeln!(out, "matches: {matches}\ncomparisons: {comparisons}\nreads: {reads}")?)
}
