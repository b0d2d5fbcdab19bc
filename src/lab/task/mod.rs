//! The problems that algorithms compete on. Each has a file, with its input, its right answer, its
//! labels, and the way that an algorithm solves it.
//!
//! Throughout, n is the size of the text and m the size of a pattern.

pub mod approximate;
mod dictionary;
pub mod find;
pub mod queue;
pub mod snake;

use std::any::{Any, TypeId};
use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::ops::ControlFlow::{self, Break, Continue};
use std::path::{Path, PathBuf};

use anyhow::Context;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use self::find::Letters;
use crate::lab::random::Random;
use crate::matcher::Unsupported;
use crate::probe::Probe;
use crate::snake::Point;

/// Every task, on each of its alphabets. A task's first alphabet is its default.
pub fn all() -> impl Iterator<Item = &'static Task> + Clone {
    static ALL: &[&[Task]] = &[
        &find::TASKS,
        &[snake::TASK],
        &snake::similar::TASKS,
        &approximate::MISMATCHES,
        &approximate::EDITS,
        &[queue::TASK],
    ];
    ALL.iter().copied().flatten()
}

/// The axes that every task has. An axis is a size that an experiment can vary.
pub const AXES: [&str; 3] = ["n", "m", "patterns"];

/// What a report calls an axis.
pub fn axis_label(axis: &str) -> &str {
    if axis == "pieces" { "piece length" } else { axis }
}

/// A value for each axis.
pub type Sizes = BTreeMap<String, usize>;

/// The points of a text and of its first pattern.
pub type SketchPoints = [Vec<Point>; 2];

/// A problem on one alphabet.
pub struct Task {
    pub name: &'static str,
    /// The task's unique key: the alphabet as experiments write it, followed by `+` and the model's
    /// name if it has a model, as in `U8+Edits`.
    pub alphabet: &'static str,
    /// What a report calls the inputs, such as "bytes".
    pub label: &'static str,
    /// What a report puts after a family's name, such as " on bytes".
    pub suffix: &'static str,
    /// The type of its [`Input`].
    pub input: fn() -> TypeId,
    /// Its axes beyond [`AXES`]. A case need not have them.
    pub own_axes: &'static [&'static str],
    pub shortest_pattern: usize,
    /// Fills in the sizes that have a default, and refuses those that make no sense.
    pub complete: fn(&mut Sizes) -> anyhow::Result<()>,
    /// Present if words can be turned into its inputs. The families of words and the conformance suite
    /// then serve this task too.
    pub spelling: Option<Spelling>,
    /// Gives the points for a picture of an input. It is `None` if the inputs cannot be drawn.
    pub sketch: Option<fn(&dyn Input) -> SketchPoints>,
    pub model: Option<Model>,
    /// Preparing includes work on the text, so the time for a few patterns cannot be scaled up to all.
    pub prepares_text: bool,
}

/// A looser kind of match, such as one with errors. A task with a model takes its inputs from the
/// families of the `exact` task, and converts them with `adapt`.
pub struct Model {
    /// As experiments write it.
    pub name: &'static str,
    pub exact: &'static Task,
    pub adapt: Adapt,
}

/// Makes a model's input from the exact task's. It gets random numbers if the patterns were cut
/// from the text, so that it can plant errors in them.
pub type Adapt = fn(Box<dyn Input>, &Sizes, Option<Random>) -> Box<dyn Input>;

impl std::fmt::Debug for Task {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.write_str(self.alphabet)
    }
}

impl Task {
    /// The task whose inputs the families make for this one.
    pub fn exact(&'static self) -> &'static Self {
        self.model.as_ref().map_or(self, |model| model.exact)
    }

    /// Converts an input of the exact task into one of this task that allows `errors` errors. The
    /// patterns are not changed.
    pub fn with_errors(&self, exact: Box<dyn Input>, errors: usize) -> Box<dyn Input> {
        let Some(model) = &self.model else { return exact };
        (model.adapt)(exact, &Sizes::from([("errors".into(), errors)]), None)
    }
}

/// How words become a task's input.
pub struct Spelling {
    pub spell: fn(&Letters) -> Box<dyn Input>,
    pub largest_letter: u64,
    /// How much n and m exceed the numbers of letters.
    pub padding: usize,
    /// The conformance suite runs once for each of these and multiplies the letters by it, so that wide
    /// symbols also differ in their high bytes.
    pub multipliers: &'static [u64],
    /// How the letters become the input, for the report of a failed check. It is empty if they are
    /// simply the symbols.
    pub remark: &'static str,
}

/// One item of an answer.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Match {
    pub pattern: u32,
    pub position: usize,
    /// What else the task tells of that position, in the task's own encoding.
    pub detail: u32,
}

/// The length of each text, and that of each pattern.
#[derive(Default)]
pub struct Lengths {
    pub texts: Vec<usize>,
    pub patterns: Vec<usize>,
}

/// Receives matches until it returns `Break`.
pub type Visit<'a> = &'a mut dyn FnMut(Match) -> ControlFlow<()>;

/// Is called as each search begins, with the memory that holds its text.
pub type Begin<'a> = &'a mut dyn FnMut(&[&[u8]]);

/// A file's name, and how to write it.
pub type InputFile<'a> = (String, Box<dyn Fn(&mut dyn Write) -> io::Result<()> + 'a>);

/// One input of a task: one or more texts, and the patterns to find in each.
pub trait Input: Any {
    /// The texts' lengths add up to n, and each pattern's is an m.
    fn lengths(&self) -> Lengths;

    fn pattern_count(&self) -> usize;

    /// The most errors that a match may have. An algorithm's declared bound may depend on it.
    fn errors(&self) -> usize {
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
    pub fn of_type<I: Input>(&self) -> &I {
        (self as &dyn Any).downcast_ref().expect("the input is of the competitor's task")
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
            own.sort();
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

/// An algorithm at work on inputs of type `I`, with all types known, so that its loops are inlined.
pub trait Solver<I: Input> {
    type Prepared: 'static;

    fn prepare(&self, input: &I, probe: &mut impl Probe) -> Result<Self::Prepared, Unsupported>;

    fn search(
        &self,
        input: &I,
        prepared: &Self::Prepared,
        probe: &mut impl Probe,
        begin: Begin,
        found: &mut impl FnMut(Match) -> ControlFlow<()>,
    ) -> ControlFlow<()>;

    /// Passes each pattern's count to `counted`, in order.
    fn count(
        &self,
        input: &I,
        prepared: &Self::Prepared,
        probe: &mut impl Probe,
        begin: Begin,
        counted: &mut dyn FnMut(u64),
    ) {
        let mut counts = vec![0; input.pattern_count()];
        let _ = self.search(input, prepared, probe, begin, &mut |found| {
            counts[found.pattern as usize] += input.weight(found);
            Continue(())
        });
        counts.into_iter().for_each(counted);
    }

    /// The lengths of the texts and patterns that the algorithm itself sees, to which its declared
    /// bound applies. They differ from the input's if the solver encodes it first.
    fn searched(&self, input: &I, _: &Self::Prepared) -> Lengths {
        input.lengths()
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

fn pick<T: Clone>(items: &[T], numbers: &[usize]) -> Vec<T> {
    numbers.iter().map(|&number| items[number].clone()).collect()
}

/// `pattern.bin`, then `pattern-2.bin` and so on.
fn numbered(stem: &str, index: usize, extension: &str) -> String {
    match index {
        0 => format!("{stem}.{extension}"),
        _ => format!("{stem}-{}.{extension}", index + 1),
    }
}

impl Serialize for Task {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.alphabet.serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for &'static Task {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let alphabet = String::deserialize(deserializer)?;
        all().find(|task| task.alphabet == alphabet).ok_or(serde::de::Error::custom("no such task"))
    }
}
