//! The families whose text is one file.

use std::io::{self, Read};
use std::path::{Path, PathBuf};

use anyhow::ensure;

use super::builtin::{Builtin, of_words};
use super::data::{first, size, with_bytes, with_contents};
use super::records::SEQUENCES;
use super::survey::Survey;
use super::{Case, Family, Generated, Result, Unmeasurable};
use crate::lab::formats::{MAX_SIZE, pattern_list, sequences, shapes};

pub const FAMILIES: &[Builtin] = &[CORPUS, BYTES, GIVEN, VOCABULARY, KEYWORDS];

/// A file's contents, or the first n bytes of them, with patterns cut from it. FASTA and FASTQ are read
/// as [`SEQUENCES`].
const CORPUS: Builtin = Builtin {
    default_n: Some(|case| {
        let read_as = corpus_of(case)?.default_size("n", case)?;
        Ok(read_as.expect("both families have a default n"))
    }),
    validate: |case| corpus_of(case)?.validate(case),
    generate: |case| corpus_of(case)?.generate(case),
    ..TEXT
};

fn corpus_of(case: &Case) -> Result<&'static dyn Family> {
    Ok(if has_records(&case.file("file"))? { &SEQUENCES } else { &TEXT })
}

/// [`CORPUS`] on a file that has no records.
const TEXT: Builtin = Builtin {
    files: &["file"],
    shortest_pattern: 0,
    default_n: Some(|case| whole_length(case.file("file"))),
    validate: |case| refuse_beyond(case, length(case.file("file"))?),
    notes: |case| Vec::from_iter(staircase_note(case, "file")),
    ..of_words("Corpus", |case| Ok(Generated::words(text(case, "file")?, Vec::new())))
};

/// A file's bytes as they are stored.
const BYTES: Builtin = Builtin {
    name: "Bytes",
    default_n: Some(|case| size(&case.file("file"))),
    validate: |case| refuse_beyond(case, size(&case.file("file"))?),
    notes: |_| Vec::new(),
    generate: |case| {
        Ok(Generated::words(with_bytes(&case.file("file"), first(case.n()))?, Vec::new()))
    },
    ..TEXT
};

/// One file's contents are the text, and another's bytes are the pattern.
const GIVEN: Builtin = Builtin {
    files: &["text", "pattern"],
    shortest_pattern: 0,
    default_n: Some(|case| whole_length(case.file("text"))),
    default_m: Some(|case| size(&case.file("pattern"))),
    validate: |case| {
        ensure!(
            !has_records(&case.file("text"))?,
            "{} is FASTA or FASTQ; use the family Sequences for its records, or Bytes for its \
             bytes, with `patterns_from: File(..)`",
            case.file("text").display()
        );
        let sizes = (length(case.file("text"))?, size(&case.file("pattern"))?);
        ensure!((case.n(), case.m()) == sizes, "leave out `n` and `m`: they come from the files");
        Ok(())
    },
    notes: |case| {
        let mut notes = Vec::from_iter(staircase_note(case, "text"));
        if pattern_list::looks_like_lines(&given_pattern(case).unwrap_or_default()) {
            let note = "the whole pattern file is one pattern, line ends included; for one on each \
                line, use Corpus with `patterns_from: File(..)`";
            notes.push(note.into());
        }
        notes
    },
    ..of_words("Given", |case| {
        Ok(Generated::words(text(case, "text")?, vec![given_pattern(case)?; case.patterns()]))
    })
};

fn given_pattern(case: &Case) -> Result<Vec<u8>> {
    with_bytes(&case.file("pattern"), first(case.m()))
}

const VOCABULARY: Builtin =
    Builtin { name: "Vocabulary", shortest_pattern: 2, generate: |case| words(case, 2), ..TEXT };

/// Without the shortest words, which a list of keywords seldom has.
const KEYWORDS: Builtin =
    Builtin { name: "Keywords", shortest_pattern: 4, generate: |case| words(case, 4), ..TEXT };

/// The patterns are distinct words of the text, of `shortest` to m letters, chosen at random.
fn words(case: &Case, shortest: usize) -> Result<Generated> {
    let (text, m) = (text(case, "file")?, case.m());
    let words = text.split(|byte| byte.is_ascii() && !byte.is_ascii_alphabetic());
    let mut words = Vec::from_iter(words.filter(|word| (shortest..=m).contains(&word.len())));
    words.sort_unstable();
    words.dedup();
    let few =
        format!("the text has only {} different words of {shortest} to {m} letters", words.len());
    ensure!(words.len() >= case.patterns(), Unmeasurable(few));
    case.random().shuffle(&mut words);
    let longest = words.iter().position(|word| word.len() == m);
    words.swap(0, longest.ok_or(Unmeasurable(format!("the text has no word of m = {m} letters")))?);
    let patterns = words[..case.patterns()].iter().map(|word| word.to_vec()).collect();
    Ok(Generated::words(text, patterns))
}

/// The case's data files, each with the most bytes that are read of it.
pub fn files_of(case: &Case) -> Vec<(PathBuf, u64)> {
    let mut names = Vec::from_iter(case.family.arguments.iter().filter_map(|own| own.1.as_str()));
    names.extend(case.patterns_from.file());
    // These never read past the longest text. Any other family may read all of its file.
    let reads_start =
        [CORPUS.name, BYTES.name, VOCABULARY.name, KEYWORDS.name].contains(&&*case.family.name);
    let most_read = if reads_start && !is_converted(case) { MAX_SIZE as u64 } else { u64::MAX };
    names.iter().map(|name| (case.data.join(name), most_read)).collect()
}

/// Whether the family's text differs from the bytes of its file.
pub fn is_converted(case: &Case) -> bool {
    let path = match &*case.family.name {
        name if name == GIVEN.name => case.file("text"),
        name if [CORPUS.name, VOCABULARY.name, KEYWORDS.name].contains(&name) => case.file("file"),
        _ => return false,
    };
    has_records(&path).unwrap_or(false)
        || with_contents(&path, first(2)).ok() != with_bytes(&path, first(2)).ok()
}

fn has_records(path: &Path) -> Result<bool> {
    with_contents(path, |source| Ok(sequences::peek_records(source)?.0))
}

fn text(case: &Case, parameter: &str) -> Result<Vec<u8>> {
    with_contents(&case.file(parameter), first(case.n()))
}

/// The bytes in a file's contents. Counting stops once it is over `MAX_SIZE`.
fn length(path: PathBuf) -> Result<usize> {
    let survey = Survey::cached(path, "bytes", |path| {
        with_contents(path, |source| {
            let n = io::copy(&mut source.take(MAX_SIZE as u64 + 1), &mut io::sink())? as usize;
            Ok(Survey { n, notes: Vec::new() })
        })
    });
    Ok(survey?.n)
}

fn whole_length(path: PathBuf) -> Result<usize> {
    let (name, n) = (path.display().to_string(), length(path)?);
    ensure!(
        n <= MAX_SIZE,
        "{name} is over the limit of {MAX_SIZE} bytes; give `n` to take the first"
    );
    Ok(n)
}

fn refuse_beyond(case: &Case, len: usize) -> Result<()> {
    let (most, path) = (len + case.padding, case.file("file"));
    ensure!(case.sizes["n"] <= most, "`n` can be at most {most}, the size of {}", path.display());
    Ok(())
}

/// Points out a file of shapes whose letters are asked for as a snake.
fn staircase_note(case: &Case, parameter: &str) -> Option<String> {
    let path = Some(case.file(parameter)).filter(|_| case.padding > 0)?;
    let extension = path.extension().unwrap_or_default().to_str();
    let has_shapes = matches!(extension, Some("wkt" | "json" | "geojson" | "csv"))
        || shapes::is_wkt(&String::from_utf8_lossy(&with_contents(&path, first(4096)).ok()?));
    let note = "the file's bytes are spelt as one staircase; \
        to search the shapes in it, use the family Shapes";
    has_shapes.then(|| note.into())
}
