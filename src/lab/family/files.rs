//! The families whose words come from data files.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use anyhow::{Context, ensure};

use super::sets::Vocabulary;
use super::{Case, Family, Generated, Result};
use crate::lab::formats::{MAX_SIZE, pattern_list, sequences, shapes};

/// A family of raw bytes never reads past the longest text. Any other may read all of its file.
pub fn most_bytes_read(family: &str) -> u64 {
    if [Corpus.name(), Vocabulary.name()].contains(&family) { MAX_SIZE as u64 } else { u64::MAX }
}

/// A file's bytes, or the first n of them, with patterns cut from it.
pub struct Corpus;

impl Family for Corpus {
    fn name(&self) -> &str {
        "Corpus"
    }

    fn files(&self) -> &[&str] {
        &["file"]
    }

    fn shortest_pattern(&self) -> usize {
        0
    }

    fn default_size(&self, axis: &str, case: &Case) -> Result<Option<usize>> {
        (axis == "n").then(|| size(&case.file("file"))).transpose()
    }

    fn validate(&self, case: &Case) -> Result<()> {
        let (path, padding) = (case.file("file"), case.padding);
        let size = size(&path)?;
        ensure!(
            case.n() <= size,
            "`n` can be at most {}, the size of {}",
            size + padding,
            path.display()
        );
        Ok(())
    }

    fn notes(&self, case: &Case) -> Vec<String> {
        raw_bytes_note(case, "file").into_iter().collect()
    }

    fn generate(&self, case: &Case) -> Result<Generated> {
        Ok(Generated::words(read_start(&case.file("file"), case.n())?, Vec::new()))
    }
}

/// One file is the text, and another the pattern.
pub struct Given;

impl Family for Given {
    fn name(&self) -> &str {
        "Given"
    }

    fn files(&self) -> &[&str] {
        &["text", "pattern"]
    }

    fn shortest_pattern(&self) -> usize {
        0
    }

    fn default_size(&self, axis: &str, case: &Case) -> Result<Option<usize>> {
        size(&case.file(if axis == "n" { "text" } else { "pattern" })).map(Some)
    }

    fn validate(&self, case: &Case) -> Result<()> {
        let sizes = (size(&case.file("text"))?, size(&case.file("pattern"))?);
        ensure!((case.n(), case.m()) == sizes, "leave out `n` and `m`: they come from the files");
        Ok(())
    }

    fn notes(&self, case: &Case) -> Vec<String> {
        let pattern = read_start(&case.file("pattern"), case.m()).unwrap_or_default();
        let one_pattern = pattern_list::looks_like_lines(&pattern).then(|| {
            "the whole pattern file is one pattern, line ends included; for one on each line, \
             use Corpus with `patterns_from: File(..)`"
                .into()
        });
        raw_bytes_note(case, "text").into_iter().chain(one_pattern).collect()
    }

    fn generate(&self, case: &Case) -> Result<Generated> {
        let patterns = vec![read_start(&case.file("pattern"), case.m())?; case.patterns()];
        Ok(Generated::words(read_start(&case.file("text"), case.n())?, patterns))
    }
}

/// Points out a file whose raw bytes are probably not what was meant.
fn raw_bytes_note(case: &Case, parameter: &str) -> Option<String> {
    let path = case.file(parameter);
    let start = read_start(&path, size(&path).ok()?.min(4096)).ok()?;
    let has_shapes = shapes::is_wkt(&String::from_utf8_lossy(&start))
        || ["wkt", "json", "geojson", "csv"]
            .iter()
            .any(|own| path.extension() == Some(own.as_ref()));
    match sequences::format_of(&start) {
        Some(format) => Some(format!(
            "the file looks like {format}, and is searched as raw bytes; \
             to search FASTA or FASTQ records, use the family Sequences"
        )),
        None => (has_shapes && case.padding > 0).then(|| {
            "the file's bytes are spelt as one staircase; to search the shapes in it, use the family Shapes".into()
        }),
    }
}

pub fn size(path: &Path) -> Result<usize> {
    let metadata = path.metadata().with_context(|| path.display().to_string())?;
    ensure!(metadata.is_file(), "{}: it is not a regular file", path.display());
    Ok(metadata.len().try_into().unwrap_or(usize::MAX))
}

pub fn read_start(path: &Path, len: usize) -> Result<Vec<u8>> {
    let mut bytes = vec![0; len];
    File::open(path)
        .and_then(|mut file| file.read_exact(&mut bytes))
        .with_context(|| path.display().to_string())?;
    Ok(bytes)
}
