//! The families whose data files hold many texts. Patterns are cut from those.

use std::ops::ControlFlow::{Break, Continue};
use std::path::{Path, PathBuf};
use std::sync::Mutex;

use anyhow::{Context, ensure};

use super::builtin::{Builtin, of_snakes, of_words};
use super::{Case, Generated, Material, Result, files};
use crate::lab::formats::shapes::{self, Hints, Rules};
use crate::lab::formats::{MAX_SIZE, sequences};
use crate::lab::task::find::{Letters, Words};
use crate::lab::task::snake::Snakes;
use crate::snake::{Mirror, Shape};

pub const FAMILIES: &[Builtin] = &[SEQUENCES, SHAPES];

/// The letters of a FASTA or FASTQ file, or the first n of them. Each record is a text.
const SEQUENCES: Builtin = Builtin {
    files: &["file"],
    shortest_pattern: 0,
    default_n: Some(|case| {
        let (letters, path) = (survey(case, count_letters)?.n, case.file("file"));
        let advice = "give `n` to take the first";
        ensure!(letters <= MAX_SIZE, "{} has over {MAX_SIZE} letters; {advice}", path.display());
        Ok(letters)
    }),
    validate: |case| {
        ensure!(case.padding == 0, "sequences cannot be spelt as {}", case.task.label);
        let (most, path) = (survey(case, count_letters)?.n, case.file("file"));
        ensure!(case.n() <= most, "`n` can be at most {most}, the letters in {}", path.display());
        Ok(())
    },
    ..of_words("Sequences", |case| {
        let mut words = Words::new(Vec::with_capacity(case.n()), Vec::new());
        read_records(&case.file("file"), &mut |record| {
            let start = words.text.len();
            if start > 0 && !record.is_empty() {
                words.breaks.push(start as u32);
            }
            words.text.extend(&record[..record.len().min(case.n() - start)]);
            words.text.len() < case.n()
        })?;
        Ok(Generated(Material::Letters { letters: Letters::Narrow(words), in_upper_case: true }))
    })
};

/// All the shapes of a shape file. Each is a text, and n counts all their points.
const SHAPES: Builtin = Builtin {
    files: &["file"],
    default_n: Some(|case| Ok(survey(case, count_points)?.n)),
    validate: |case| {
        let points = survey(case, count_points)?.n;
        ensure!(case.n() == points, "leave out `n`: it is the file's {points} points");
        Ok(())
    },
    notes: |case| survey(case, count_points).map(|survey| survey.notes).unwrap_or_default(),
    ..of_snakes("Shapes", |case| {
        let (shapes, _) = read_shapes(&case.file("file"))?;
        Ok(Generated::input(Snakes::new(shapes, Vec::new(), Mirror::Excluded)))
    })
};

/// Passes each record to `wants_more`, until that returns false.
fn read_records(path: &Path, wants_more: &mut dyn FnMut(&[u8]) -> bool) -> Result<()> {
    let read = sequences::read(files::open(path)?, |_, record| {
        Ok(if wants_more(record) { Continue(()) } else { Break(()) })
    });
    read.with_context(|| path.display().to_string())
}

/// The shapes, and notes on what was assumed in reading the file.
fn read_shapes(path: &Path) -> Result<(Vec<Shape>, Vec<String>)> {
    let name = path.display().to_string();
    shapes::refuse_size(files::size(path)? as u64).context(name.clone())?;
    let drawing = shapes::read(files::open(path)?, &Hints::default()).context(name.clone())?;
    let notes = drawing.notes().to_vec();
    let [layer] = shapes::place([(name, drawing.figures, Rules::default())], None)?;
    Ok((layer.shapes, notes))
}

/// What planning needs to know of a file.
#[derive(Clone)]
struct Survey {
    n: usize,
    notes: Vec<String>,
}

/// Planning asks about a file once for each of its cases, and reading it can take seconds. So each
/// family's survey of each file is kept.
fn survey(case: &Case, read: fn(&Path) -> Result<Survey>) -> Result<Survey> {
    static KNOWN: Mutex<Vec<((String, PathBuf), Survey)>> = Mutex::new(Vec::new());
    let mut known = KNOWN.lock().expect("no reader panics");
    let key = (case.family.name.clone(), case.file("file"));
    if let Some((_, survey)) = known.iter().rev().find(|(own, _)| *own == key) {
        return Ok(survey.clone());
    }
    let survey = read(&key.1)?;
    known.push((key, survey.clone()));
    Ok(survey)
}

/// Counting stops once it is over `MAX_SIZE`.
fn count_letters(path: &Path) -> Result<Survey> {
    let mut n = 0;
    read_records(path, &mut |record| {
        n += record.len();
        n <= MAX_SIZE
    })?;
    ensure!(n > 0, "{}: it holds no sequence", path.display());
    Ok(Survey { n, notes: Vec::new() })
}

fn count_points(path: &Path) -> Result<Survey> {
    let (shapes, notes) = read_shapes(path)?;
    Ok(Survey { n: shapes.iter().map(|shape| shape.segments() + 1).sum(), notes })
}
