//! The families whose data files hold many texts. Patterns are cut from those.

use std::collections::BTreeMap;
use std::fs::File;
use std::ops::ControlFlow::{Break, Continue};
use std::path::{Path, PathBuf};
use std::sync::Mutex;

use anyhow::{Context, ensure};

use super::{Case, Family, Generated, Material, Result, files};
use crate::lab::formats::shapes::{self, Hints, Rules};
use crate::lab::formats::{MAX_SIZE, sequences};
use crate::lab::task::find::Words;
use crate::lab::task::snake::Snakes;
use crate::snake::{Mirror, Shape};

/// The letters of a FASTA or FASTQ file, or the first n of them. Each record is a text.
pub struct Sequences;

impl Family for Sequences {
    fn name(&self) -> &str {
        "Sequences"
    }

    fn files(&self) -> &[&str] {
        &["file"]
    }

    fn shortest_pattern(&self) -> usize {
        0
    }

    fn default_size(&self, axis: &str, case: &Case) -> Result<Option<usize>> {
        let (path, is_wanted) = (case.file("file"), axis == "n" && !case.sizes.contains_key("n"));
        let letters = is_wanted.then(|| count_letters(&path)).transpose()?;
        let fits = letters <= Some(MAX_SIZE);
        ensure!(fits, "{} has over {MAX_SIZE} letters; give `n` to take the first", path.display());
        Ok(letters)
    }

    fn validate(&self, case: &Case) -> Result<()> {
        ensure!(case.padding == 0, "sequences cannot be spelt as {}", case.task.label);
        let path = case.file("file");
        let letters = count_letters(&path)?;
        ensure!(
            case.n() <= letters,
            "`n` can be at most {letters}, the letters in {}",
            path.display()
        );
        Ok(())
    }

    fn generate(&self, case: &Case) -> Result<Generated> {
        let (mut words, n) = (Words::new(Vec::with_capacity(case.n()), Vec::new()), case.n());
        read_records(&case.file("file"), |record| {
            let (start, taken) = (words.text.len(), record.len().min(n - words.text.len()));
            words.breaks.extend((start > 0 && taken > 0).then_some(start as u32));
            words.text.extend(&record[..taken]);
            words.text.len() < n
        })?;
        Ok(Generated(Material::UpperCase(words)))
    }
}

/// Passes each record to `wants_more`, until that returns false.
fn read_records(path: &Path, mut wants_more: impl FnMut(&[u8]) -> bool) -> Result<()> {
    files::size(path)?;
    let read =
        sequences::read(File::open(path).context(path.display().to_string())?, |_, record| {
            Ok(if wants_more(record) { Continue(()) } else { Break(()) })
        });
    read.with_context(|| path.display().to_string())
}

/// The number of letters in the file. Counting stops once it is over `MAX_SIZE`.
fn count_letters(path: &Path) -> Result<usize> {
    static KNOWN: Known<usize> = Mutex::new(BTreeMap::new());
    remembered(&KNOWN, path, || {
        let mut letters = 0;
        read_records(path, |record| {
            letters += record.len();
            letters <= MAX_SIZE
        })?;
        ensure!(letters > 0, "{}: it holds no sequence", path.display());
        Ok(letters)
    })
}

/// All the shapes of a shape file. Each is a text, and n counts all their points.
pub struct Shapes;

impl Family for Shapes {
    fn name(&self) -> &str {
        "Shapes"
    }

    fn task(&self) -> &str {
        "snake"
    }

    fn files(&self) -> &[&str] {
        &["file"]
    }

    fn default_size(&self, axis: &str, case: &Case) -> Result<Option<usize>> {
        (axis == "n").then(|| Ok(survey(&case.file("file"))?.0)).transpose()
    }

    fn validate(&self, case: &Case) -> Result<()> {
        let (points, _) = survey(&case.file("file"))?;
        ensure!(case.n() == points, "leave out `n`: it is the file's {points} points");
        Ok(())
    }

    fn notes(&self, case: &Case) -> Vec<String> {
        survey(&case.file("file")).map(|(_, remarks)| remarks).unwrap_or_default()
    }

    fn generate(&self, case: &Case) -> Result<Generated> {
        let (shapes, _) = read_shapes(&case.file("file"))?;
        Ok(Generated::input(Snakes::new(shapes, Vec::new(), Mirror::Excluded)))
    }
}

/// The shapes, and notes on what was assumed in reading the file.
fn read_shapes(path: &Path) -> Result<(Vec<Shape>, Vec<String>)> {
    let name = path.display().to_string();
    shapes::refuse_size(files::size(path)? as u64).context(name.clone())?;
    let drawing =
        File::open(path).map_err(Into::into).and_then(|file| shapes::read(file, &Hints::default()));
    let drawing = drawing.context(name.clone())?;
    let notes = drawing.notes().to_vec();
    let [layer] = shapes::place([(name, drawing.figures, Rules::default())], None)?;
    Ok((layer.shapes, notes))
}

/// The number of points, and notes on what was assumed in reading the file.
fn survey(path: &Path) -> Result<(usize, Vec<String>)> {
    static KNOWN: Known<(usize, Vec<String>)> = Mutex::new(BTreeMap::new());
    remembered(&KNOWN, path, || {
        let (shapes, remarks) = read_shapes(path)?;
        Ok((shapes.iter().map(|shape| shape.segments() + 1).sum(), remarks))
    })
}

type Known<T> = Mutex<BTreeMap<PathBuf, T>>;

/// Caches the result of `read` by path. Planning asks about a file once for each of its cases, and
/// reading it can take seconds.
fn remembered<T: Clone>(
    known: &Known<T>,
    path: &Path,
    read: impl FnOnce() -> Result<T>,
) -> Result<T> {
    let mut known = known.lock().expect("no reader panics");
    if !known.contains_key(path) {
        known.insert(path.into(), read()?);
    }
    Ok(known[path].clone())
}
