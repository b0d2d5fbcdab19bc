//! The families whose text is the raw bytes of a file.

use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use anyhow::{Context, ensure};

use super::builtin::{Builtin, of_words};
use super::{Case, Generated, PatternsFrom, Result, Unmeasurable};
use crate::lab::formats::{MAX_SIZE, pattern_list, sequences, shapes};

pub const FAMILIES: &[Builtin] = &[CORPUS, GIVEN, VOCABULARY];

/// A file's bytes, or the first n of them, with patterns cut from it.
const CORPUS: Builtin = Builtin {
    files: &["file"],
    shortest_pattern: 0,
    default_n: Some(|case| size(&case.file("file"))),
    validate: |case| {
        let path = case.file("file");
        let most = size(&path)? + case.padding;
        ensure!(
            case.sizes["n"] <= most,
            "`n` can be at most {most}, the size of {}",
            path.display()
        );
        Ok(())
    },
    notes: |case| Vec::from_iter(raw_bytes_note(case, "file")),
    ..of_words("Corpus", |case| Ok(Generated::words(read(case, "file", case.n())?, Vec::new())))
};

/// One file is the text, and another the pattern.
const GIVEN: Builtin = Builtin {
    files: &["text", "pattern"],
    shortest_pattern: 0,
    default_n: Some(|case| size(&case.file("text"))),
    default_m: Some(|case| size(&case.file("pattern"))),
    validate: |case| {
        let sizes = (size(&case.file("text"))?, size(&case.file("pattern"))?);
        ensure!((case.n(), case.m()) == sizes, "leave out `n` and `m`: they come from the files");
        Ok(())
    },
    notes: |case| {
        let mut notes = Vec::from_iter(raw_bytes_note(case, "text"));
        if pattern_list::looks_like_lines(&read(case, "pattern", case.m()).unwrap_or_default()) {
            let note = "the whole pattern file is one pattern, line ends included; for one on each \
                line, use Corpus with `patterns_from: File(..)`";
            notes.push(note.into());
        }
        notes
    },
    ..of_words("Given", |case| {
        let patterns = vec![read(case, "pattern", case.m())?; case.patterns()];
        Ok(Generated::words(read(case, "text", case.n())?, patterns))
    })
};

const VOCABULARY: Builtin =
    Builtin { name: "Vocabulary", shortest_pattern: 2, generate: vocabulary, ..CORPUS };

/// The patterns are distinct words of the text, of 2 to m letters, chosen at random.
fn vocabulary(case: &Case) -> Result<Generated> {
    let (text, m) = (read(case, "file", case.n())?, case.m());
    let words = text.split(|byte| byte.is_ascii() && !byte.is_ascii_alphabetic());
    let mut words = Vec::from_iter(words.filter(|word| (2..=m).contains(&word.len())));
    words.sort_unstable();
    words.dedup();
    let few = format!("the text has only {} different words of 2 to {m} letters", words.len());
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
    if let PatternsFrom::File(name) = &case.patterns_from {
        names.push(name);
    }
    // These never read past the longest text. Any other family may read all of its file.
    let reads_start = [CORPUS.name, VOCABULARY.name].contains(&&*case.family.name);
    let most_read = if reads_start { MAX_SIZE as u64 } else { u64::MAX };
    names.iter().map(|name| (case.data.join(name), most_read)).collect()
}

/// Points out a file whose raw bytes are probably not what was meant.
fn raw_bytes_note(case: &Case, parameter: &str) -> Option<String> {
    let path = case.file(parameter);
    let start = read(case, parameter, size(&path).ok()?.min(4096)).ok()?;
    if let Some(format) = sequences::format_of(&start) {
        return Some(format!(
            "the file looks like {format}, and is searched as raw bytes; \
             to search FASTA or FASTQ records, use the family Sequences"
        ));
    }
    let extension = path.extension().unwrap_or_default().to_str();
    let has_shapes = matches!(extension, Some("wkt" | "json" | "geojson" | "csv"))
        || shapes::is_wkt(&String::from_utf8_lossy(&start));
    let note = "the file's bytes are spelt as one staircase; \
        to search the shapes in it, use the family Shapes";
    (has_shapes && case.padding > 0).then(|| note.into())
}

pub fn size(path: &Path) -> Result<usize> {
    let metadata = path.metadata().with_context(|| path.display().to_string())?;
    ensure!(metadata.is_file(), "{}: it is not a regular file", path.display());
    Ok(metadata.len().try_into().unwrap_or(usize::MAX))
}

/// Opens a regular file, as each worker must be able to read it again.
pub fn open(path: &Path) -> Result<File> {
    size(path)?;
    File::open(path).with_context(|| path.display().to_string())
}

/// The first `len` bytes of the file that this parameter names.
fn read(case: &Case, parameter: &str, len: usize) -> Result<Vec<u8>> {
    let (path, mut bytes) = (case.file(parameter), vec![0; len]);
    open(&path)?.read_exact(&mut bytes).with_context(|| path.display().to_string())?;
    Ok(bytes)
}
