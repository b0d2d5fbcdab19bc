//! What every task's input can do.

use std::any::Any;
use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::ops::ControlFlow::{self, Break, Continue};
use std::path::{Path, PathBuf};

use anyhow::Context;

use crate::lab::searcher::Match;

/// The length of each text, and that of each pattern.
#[derive(Default)]
pub struct Lengths {
    pub texts: Vec<usize>,
    pub patterns: Vec<usize>,
}

/// Receives matches until it returns `Break`.
pub type Visit<'a> = &'a mut dyn FnMut(Match) -> ControlFlow<()>;

/// A file's name, and how to write it.
pub type InputFile<'a> = (String, Box<dyn Fn(&mut dyn Write) -> io::Result<()> + 'a>);

/// One input of a task: one or more texts, and the patterns to find in each.
pub trait Input: Any {
    /// What the task's algorithms read. For a model, that is not the input itself.
    fn data(&self) -> &dyn Any;

    /// The texts' lengths add up to n, and each pattern's is an m.
    fn lengths(&self) -> Lengths;

    fn pattern_count(&self) -> usize;

    /// How far off a match may be. An algorithm's declared bound may depend on it.
    fn slack(&self) -> usize {
        0
    }

    /// The shortest text in which a pattern of size `m` can match.
    fn shortest_match(&self, m: usize) -> usize {
        m
    }

    /// Visits the right answer, in any order. It must share no code with an algorithm, as a fault
    /// in that code would pass as correct.
    fn reference(&self, visit: Visit) -> ControlFlow<()>;

    /// Describes a match for a message, as in "pattern 0 at 17".
    fn describe(&self, found: Match) -> String;

    /// What a match adds to its pattern's count, and to the column `matches`.
    fn weight(&self, _: Match) -> u64 {
        1
    }

    /// Whether an algorithm that searches for each pattern in turn must report in ascending order.
    fn is_ordered(&self) -> bool {
        false
    }

    /// The memory that holds the texts.
    fn memory(&self) -> Vec<&[u8]>;

    fn files(&self) -> Vec<InputFile<'_>>;

    /// For each text, the number of places at which a pattern of size `m` can be cut from it.
    fn places(&self, m: usize) -> Vec<usize> {
        self.lengths().texts.iter().map(|len| (len + 1).saturating_sub(m)).collect()
    }

    /// Replaces the patterns with copies of the parts of size `m` at these places. Each place is a
    /// text's number and a start in that text.
    fn cut_patterns(&mut self, _places: &[(usize, usize)], _m: usize) {}

    /// Cuts each text into ones of this length and a shorter last one, if the task has that axis.
    fn cut_into_pieces(&mut self, _len: usize) {}

    /// A copy with only the patterns that have these numbers. It is `None` if the task never has more
    /// than one pattern.
    fn with_patterns(&self, _numbers: &[usize]) -> Option<Box<dyn Input>> {
        None
    }
}

impl dyn Input {
    /// Panics unless the input is an `I`. A competitor is only given inputs of the tasks that it takes.
    pub fn of_type<I: 'static>(&self) -> &I {
        self.data().downcast_ref().expect("the input is of the competitor's task")
    }

    /// The same, but it takes ownership of the input.
    pub fn into_type<I: Input>(self: Box<Self>) -> I {
        *(self as Box<dyn Any>).downcast().expect("the input is of the exact task")
    }

    /// The right answer in ascending order, or `None` if it has more than `limit` matches.
    pub fn right_matches(&self, limit: usize) -> Option<Vec<Match>> {
        // One pattern's matches sort more quickly than all of them do.
        let (mut by_pattern, mut total) = (vec![Vec::new(); self.pattern_count()], 0);
        let search = self.reference(&mut |found| {
            by_pattern[found.pattern as usize].push(found);
            total += 1;
            if total > limit { Break(()) } else { Continue(()) }
        });
        search.continue_value()?;
        let mut matches = Vec::with_capacity(total);
        for mut own in by_pattern {
            own.sort_unstable();
            matches.append(&mut own);
        }
        Some(matches)
    }

    /// A file with one line for each pattern, which holds its right count.
    pub fn answer_file(&self) -> InputFile<'_> {
        let write = |out: &mut dyn Write| {
            self.right_counts().iter().try_for_each(|count| writeln!(out, "{count}"))
        };
        ("answer.txt".into(), Box::new(write))
    }

    /// Its files as a study saves them. One in a judge's format is then `input.txt`.
    pub fn files_to_keep(&self) -> Vec<InputFile<'_>> {
        let rename = |name: String| if name.ends_with(".in") { "input.txt".into() } else { name };
        self.files().into_iter().map(|(name, write)| (rename(name), write)).collect()
    }

    /// The right count for each pattern.
    pub fn right_counts(&self) -> Vec<i64> {
        let mut counts = vec![0; self.pattern_count()];
        let _ = self.reference(&mut |found| {
            counts[found.pattern as usize] += self.weight(found) as i64;
            Continue(())
        });
        counts
    }
}

/// Returns the files that it wrote.
pub fn save_files(files: Vec<InputFile>, dir: &Path) -> anyhow::Result<Vec<PathBuf>> {
    let mut paths = Vec::new();
    for (name, write) in files {
        let path = dir.join(name);
        let file = fs::create_dir_all(dir).and_then(|()| File::create(&path)).map(BufWriter::new);
        file.and_then(|mut file| write(&mut file).and_then(|()| file.flush()))
            .with_context(|| format!("cannot write {}", path.display()))?;
        paths.push(path);
    }
    Ok(paths)
}

pub fn pick<T: Clone>(items: &[T], numbers: &[usize]) -> Vec<T> {
    numbers.iter().map(|&number| items[number].clone()).collect()
}

/// `pattern.bin`, then `pattern-2.bin` and so on.
pub fn numbered(stem: &str, index: usize, extension: &str) -> String {
    match index {
        0 => format!("{stem}.{extension}"),
        _ => format!("{stem}-{}.{extension}", index + 1),
    }
}
