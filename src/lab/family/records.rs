//! The families whose data files hold many texts. Patterns are cut from those.

use std::ops::ControlFlow::{Break, Continue};
use std::path::Path;

use anyhow::ensure;

use super::builtin::{Builtin, of_snakes, of_words};
use super::data::{size, with_contents};
use super::survey::Survey;
use super::{Case, Generated, Material, Result};
use crate::lab::formats::shapes::{self, Hints, Rules};
use crate::lab::formats::{MAX_SIZE, contents, sequences};
use crate::lab::task::find::{Letters, Words};
use crate::lab::task::snake::Snakes;
use crate::snake::{Mirror, Shape};

pub const FAMILIES: &[Builtin] = &[SEQUENCES, SHAPES];

/// The letters of a FASTA or FASTQ file, or the first n of them. Each record is a text.
pub const SEQUENCES: Builtin = Builtin {
    files: &["file"],
    shortest_pattern: 0,
    default_n: Some(|case| {
        let (letters, path) = (letters_of(case)?.n, case.file("file"));
        let advice = "give `n` to take the first";
        ensure!(letters <= MAX_SIZE, "{} has over {MAX_SIZE} letters; {advice}", path.display());
        Ok(letters)
    }),
    validate: |case| {
        ensure!(case.padding == 0, "sequences cannot be spelt as {}", case.task.label);
        let (most, path) = (letters_of(case)?.n, case.file("file"));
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
        words.text.make_ascii_uppercase();
        Ok(Generated(Material::Letters { letters: Letters::Narrow(words), in_upper_case: true }))
    })
};

/// All the shapes of a shape file. Each is a text, and n counts all their points.
const SHAPES: Builtin = Builtin {
    files: &["file"],
    default_n: Some(|case| Ok(points_of(case)?.n)),
    validate: |case| {
        let points = points_of(case)?.n;
        ensure!(case.n() == points, "leave out `n`: it is the file's {points} points");
        Ok(())
    },
    notes: |case| points_of(case).map(|survey| survey.notes).unwrap_or_default(),
    ..of_snakes("Shapes", |case| {
        let (shapes, _) = read_shapes(&case.file("file"))?;
        Ok(Generated::input(Snakes::new(shapes, Vec::new(), Mirror::Excluded)))
    })
};

/// Passes each record to `wants_more`, until that returns false.
fn read_records(path: &Path, wants_more: &mut dyn FnMut(&[u8]) -> bool) -> Result<()> {
    with_contents(path, |source| {
        sequences::read(source, |record| {
            Ok(if wants_more(record.letters) { Continue(()) } else { Break(()) })
        })
    })
}

/// The shapes, and notes on what was assumed in reading the file.
fn read_shapes(path: &Path) -> Result<(Vec<Shape>, Vec<String>)> {
    let name = path.display().to_string();
    let fits = contents::refuse_size(size(path)? as u64, shapes::MAX_BYTES);
    let drawing = with_contents(path, |source| {
        let bytes = fits.and_then(|()| contents::read_all(source, shapes::MAX_BYTES))?;
        shapes::read(bytes, &Hints::default())
    })?;
    let notes = drawing.notes().to_vec();
    let [layer] = shapes::place([(name, drawing.figures, Rules::default())], None)?;
    Ok((layer.shapes, notes))
}

/// Counting stops once it is over `MAX_SIZE`.
fn letters_of(case: &Case) -> Result<Survey> {
    Survey::cached(case.file("file"), "letters", |path| {
        let mut n = 0;
        read_records(path, &mut |record| {
            n += record.len();
            n <= MAX_SIZE
        })?;
        ensure!(n > 0, "{}: it holds no sequence", path.display());
        Ok(Survey { n, notes: Vec::new() })
    })
}

fn points_of(case: &Case) -> Result<Survey> {
    Survey::cached(case.file("file"), "points", |path| {
        let (shapes, notes) = read_shapes(path)?;
        Ok(Survey { n: shapes.iter().map(|shape| shape.segments() + 1).sum(), notes })
    })
}
