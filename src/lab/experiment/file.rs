//! The RON file that describes an experiment.

use std::collections::HashSet;
use std::path::Path;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use serde::Serialize;

use super::Workload;
use super::syntax::{MAX_CASES, Source};
use crate::lab::competitor::Job;
use crate::lab::family::Case;
use crate::lab::measure::cache::Cache;
use crate::lab::registry::Registry;
use crate::lab::results::statistics::MAX_SAMPLES;

const DAY_MS: u64 = 24 * 3600 * 1000;
const FIELDS: [&str; 12] = [
    "title",
    "seed",
    "algorithms",
    "sample_ms",
    "timeout_ms",
    "memory_mb",
    "answer",
    "cache",
    "cell_ms",
    "seeds",
    "precision",
    "workloads",
];

/// An experiment file. Its JSON form is hashed to tell whether a stored run is of the same experiment.
/// So the fields must keep their order, and a new field must not be serialised while it has its
/// default.
#[derive(Serialize)]
pub struct Experiment {
    pub title: String,
    pub seed: u64,
    pub algorithms: Option<Vec<String>>,
    pub sample_ms: u64,
    pub timeout_ms: u64,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub memory_mb: Option<u64>,
    /// `Positions` if the workloads have their own.
    #[serde(skip_serializing_if = "is_default")]
    answer: Job,
    #[serde(skip_serializing_if = "is_default")]
    pub cache: Cache,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub cell_ms: Option<u64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub seeds: Option<usize>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub precision: Option<f64>,
    pub workloads: Vec<Workload>,
    /// The fields that are given, each with its value as it is written.
    #[serde(skip)]
    written: Vec<(&'static str, String)>,
    /// The name to use in messages.
    #[serde(skip)]
    pub file: String,
    /// The file and line of each of `algorithms`, for messages.
    #[serde(skip)]
    pub algorithm_places: Vec<String>,
}

fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

/// The number of cases with those of `workload`, unless that is too many.
fn count_cases(before: usize, workload: &Workload) -> Result<usize> {
    let (count, place) = (before.saturating_add(workload.case_count()), &workload.place);
    ensure!(count <= MAX_CASES, "{place}: an experiment has at most {MAX_CASES} cases");
    Ok(count)
}

/// Returns the answer of all the workloads, if they agree on one. Otherwise each of them gets its own
/// list. So an experiment with one answer has one form, wherever its file states that.
fn settle_answers(usual: &[Job], workloads: &mut [Workload]) -> Job {
    let usual = if usual.is_empty() { &[Job::default()] } else { usual };
    for workload in workloads.iter_mut().filter(|workload| workload.answers.is_empty()) {
        workload.answers = usual.into();
    }
    let first = workloads[0].answers[0];
    if workloads.iter().any(|workload| workload.answers != [first]) {
        return Job::default();
    }
    workloads.iter_mut().for_each(|workload| workload.answers.clear());
    first
}

impl Experiment {
    pub fn parse(text: &str, file: &str, registry: &Registry) -> Result<Self> {
        let source = Source::new(text, file);
        let fields = source.fields(text, "Experiment", &FIELDS)?;
        let items =
            |name: &str| fields.text(name).map_or(Ok(Vec::new()), |list| source.items(list));
        let milliseconds = |name: &str, least: u64| {
            let ms = fields.read(name)?;
            let is_valid = ms.is_none_or(|ms| (least..=DAY_MS).contains(&ms));
            ensure!(is_valid, "{file}: `{name}` must be from {least} to {DAY_MS}");
            Ok(ms)
        };
        let memory_mb = fields.read("memory_mb")?;
        ensure!(memory_mb.is_none_or(|mb| mb >= 256), "{file}: `memory_mb` must be at least 256");
        let seeds = fields.read("seeds")?;
        let has_valid_seeds = seeds.is_none_or(|seeds| (1..=MAX_SAMPLES).contains(&seeds));
        ensure!(has_valid_seeds, "{file}: `seeds` must be from 1 to {MAX_SAMPLES}");
        let precision = fields.read("precision")?;
        ensure!(
            precision.is_none_or(|share| 0.0 < share && share < 1.0),
            "{file}: `precision` must be between 0 and 1, as 0.02 is for 2%"
        );
        let written = FIELDS.iter().filter_map(|&name| Some((name, fields.text(name)?.into())));
        let (mut workloads, mut cases) = (Vec::new(), 0);
        for text in items("workloads")? {
            let workload = Workload::parse(text, workloads.len() + 1, &source, registry)?;
            // A short range stands for many values, so it is too late once all are read.
            cases = count_cases(cases, &workload)?;
            workloads.push(workload);
        }
        ensure!(
            !workloads.is_empty(),
            "{file}: it has no `workloads`, so there is nothing to measure"
        );
        Ok(Self {
            title: fields.read("title")?.unwrap_or_default(),
            seed: fields.read("seed")?.unwrap_or(0),
            algorithms: fields.read("algorithms")?,
            sample_ms: milliseconds("sample_ms", 0)?.unwrap_or(50),
            timeout_ms: milliseconds("timeout_ms", 1)?.unwrap_or(2000),
            memory_mb,
            answer: settle_answers(&fields.one_or_more("answer")?, &mut workloads),
            cache: fields.read("cache")?.unwrap_or_default(),
            cell_ms: milliseconds("cell_ms", 1)?,
            seeds: seeds.filter(|&seeds| seeds > 1),
            precision,
            workloads,
            written: written.collect(),
            file: file.into(),
            algorithm_places: items("algorithms")?
                .iter()
                .map(|name| source.line_of(name))
                .collect(),
        })
    }

    /// A file for it with its present title and seed, and with `only` as its algorithms unless that is
    /// empty.
    pub fn to_ron(&self, only: &[String]) -> String {
        // RON reads Rust's own escapes.
        let mut fields =
            vec![("title", format!("{:?}", self.title)), ("seed", self.seed.to_string())];
        fields.extend((!only.is_empty()).then(|| ("algorithms", format!("{only:?}"))));
        for field in &self.written {
            if fields.iter().all(|(name, _)| *name != field.0) {
                fields.push(field.clone());
            }
        }
        let lines = fields.iter().map(|(name, value)| format!("    {name}: {value},\n"));
        format!("Experiment(\n{})\n", String::from_iter(lines))
    }

    /// The job that the algorithms are timed on.
    pub fn answer(&self, case: &Case) -> Job {
        case.answer.unwrap_or(self.answer)
    }

    /// How long one algorithm is sampled on one case.
    pub fn sample_time(&self) -> Duration {
        Duration::from_millis(self.sample_ms.min(self.cell_ms.map_or(u64::MAX, |ms| ms / 2)))
    }

    /// Every case, with file names starting from `data`.
    pub fn cases(&self, registry: &Registry, data: &Path) -> Result<Vec<Case>> {
        let (mut cases, mut ids) = (Vec::new(), HashSet::new());
        for workload in &self.workloads {
            let place = &workload.place;
            count_cases(cases.len(), workload)?;
            for case in workload.cases(registry, self.seed, data).with_context(|| place.clone())? {
                ensure!(ids.insert(case.id()), "{place}: the case {} is listed twice", case.id());
                cases.push(case);
            }
        }
        Ok(cases)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn refusal(text: &str) -> String {
        Experiment::parse(text, "e", &Registry::default()).err().unwrap().to_string()
    }

    #[test]
    fn too_many_cases_are_refused_at_the_first_workload_past_the_limit() {
        for m in ["1", "[]"] {
            let workload = format!("(family: Random(sigma: 1..10000), n: 1..6, m: {m}),\n");
            assert_eq!(
                refusal(&format!("(workloads: [{}])", workload.repeat(1000))),
                "e: line 2: workload 2 (Random): an experiment has at most 100000 cases"
            );
        }
    }

    #[test]
    fn deep_nesting_is_refused() {
        let message = refusal(&format!("(title: {})", "[".repeat(50_000)));
        assert!(message.starts_with("e:1:") && message.ends_with("nested too deep"), "{message}");
    }
}
