//! What became of one algorithm on one input.

use std::collections::BTreeMap;
use std::fmt;

use serde::{Deserialize, Serialize};

use crate::lab::competitor::program;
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
        if let Some(reason) = error.downcast_ref::<Unsupported>() {
            Ok(Self::new(Status::Unsupported, reason.to_string()))
        } else if let Some(program::Failure(status, cause)) = error.downcast_ref() {
            Ok(Self::new(*status, cause))
        } else {
            error.downcast()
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
