//! What planning needs to know of a data file.

use std::path::{Path, PathBuf};
use std::sync::Mutex;

use super::Result;

#[derive(Clone)]
pub struct Survey {
    pub n: usize,
    pub notes: Vec<String>,
}

impl Survey {
    /// Planning asks about a file once for each of its cases, and reading it can take seconds. So what
    /// `take` finds is kept, for each `unit` that it counts.
    pub fn cached(
        path: PathBuf,
        unit: &'static str,
        take: fn(&Path) -> Result<Self>,
    ) -> Result<Self> {
        static KNOWN: Mutex<Vec<((PathBuf, &str), Survey)>> = Mutex::new(Vec::new());
        let mut known = KNOWN.lock().expect("no reader panics");
        let key = (path, unit);
        if let Some((_, survey)) = known.iter().rev().find(|(own, _)| *own == key) {
            return Ok(survey.clone());
        }
        let survey = take(&key.0)?;
        known.push((key, survey.clone()));
        Ok(survey)
    }
}
