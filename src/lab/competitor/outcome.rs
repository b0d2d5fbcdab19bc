//! What became of one algorithm on one input, and what its process said before it ended.

use std::collections::BTreeMap;
use std::fmt;
use std::io::{BufRead, BufReader, Read};
use std::process::ExitStatus;

use serde::{Deserialize, Serialize};

use crate::lab::results::Status;
use crate::matcher::Unsupported;

/// An outcome whose status is not `Ok` is returned as an error, so that `?` ends the measurement.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Outcome {
    pub status: Status,
    /// Why the status is not `Ok`, or what else a reader should know.
    pub note: String,
    /// What was measured, by column.
    pub values: BTreeMap<String, u64>,
    /// The start of a wrong answer, for people to read.
    pub answer: Option<String>,
}

impl Outcome {
    pub fn new(status: Status, note: impl Into<String>) -> Self {
        Self { status, note: note.into(), ..Self::default() }
    }

    /// The outcome that `error` stands for. Any other error is not the algorithm's doing.
    pub fn of_error(error: anyhow::Error) -> anyhow::Result<Self> {
        match error.downcast::<Unsupported>() {
            Ok(reason) => Ok(Self::new(Status::Unsupported, reason.to_string())),
            Err(error) => error.downcast(),
        }
    }

    pub fn set(&mut self, column: &str, value: impl Into<Option<u64>>) {
        self.values.extend(value.into().map(|value| (column.into(), value)));
    }

    pub fn add_note(&mut self, note: &str) {
        self.note += if self.note.is_empty() { "" } else { "; " };
        self.note += note;
    }
}

impl fmt::Display for Outcome {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self.status {
            Status::Wrong => write!(f, "wrong: it {}", self.note),
            Status::Timeout => write!(f, "hung"),
            status => write!(f, "{status}: {}", self.note),
        }
    }
}

impl std::error::Error for Outcome {}

/// The longest line that is read whole.
const MAX_LINE: u64 = 16 << 20;

pub fn lines(pipe: impl Read) -> impl Iterator<Item = String> {
    let mut reader = BufReader::new(pipe);
    std::iter::from_fn(move || {
        let mut line = Vec::new();
        let read = reader.by_ref().take(MAX_LINE).read_until(b'\n', &mut line).ok()?;
        (read > 0).then(|| String::from_utf8_lossy(&line).into_owned())
    })
}

/// The start of the last line, apart from the notes that Rust adds after a panic's message.
pub fn last_error_line(pipe: impl Read) -> Option<String> {
    let last =
        lines(pipe).filter(|line| !line.trim().is_empty() && !line.starts_with("note: ")).last();
    last.map(|line| line.trim().chars().take(300).collect())
}

pub fn crash(status: ExitStatus, last_error_line: Option<String>) -> Outcome {
    let status = status.to_string().replace(" (core dumped)", "");
    let cause = last_error_line.map_or(status.clone(), |line| format!("{line} ({status})"));
    Outcome::new(Status::Crashed, cause)
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_long_error_is_told_by_its_start() {
        let errors = format!("first\nCause: {}\n\n", "x".repeat(1000));
        assert!(super::last_error_line(errors.as_bytes()).unwrap().starts_with("Cause: x"));
    }
}
