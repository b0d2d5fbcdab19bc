//! The RON file that describes an experiment.

use std::collections::HashSet;
use std::path::Path;
use std::time::Duration;

use anyhow::{Context, Result, anyhow, ensure};
use ron::value::RawValue;
use serde::{Deserialize, Serialize};

use super::Workload;
use super::syntax::Source;
use crate::lab::competitor::Job;
use crate::lab::family::Case;
use crate::lab::measure::cache::Cache;
use crate::lab::registry::Registry;

/// The most cases in one experiment.
pub const MAX_CASES: usize = 100_000;
const DAY_MS: u64 = 24 * 3600 * 1000;

/// An experiment file. Its JSON form is hashed to tell whether a stored run is of the same experiment.
/// So the fields must keep their order, and a new field must not be serialised while it has its
/// default.
#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Experiment {
    #[serde(default)]
    pub title: String,
    #[serde(default)]
    pub seed: u64,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub algorithms: Option<Vec<String>>,
    #[serde(default = "constant::<50>")]
    pub sample_ms: u64,
    #[serde(default = "constant::<2000>")]
    pub timeout_ms: u64,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub memory_mb: Option<u64>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub answer: Job,
    #[serde(default, skip_serializing_if = "is_default")]
    pub cache: Cache,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub cell_ms: Option<u64>,
    /// A workload's fields depend on the registry, so they are read in a second pass.
    #[serde(deserialize_with = "read_later")]
    pub workloads: Vec<Workload>,
    /// The name to use in messages.
    #[serde(skip)]
    pub file: String,
    /// The file and line of each of `algorithms`, for messages.
    #[serde(skip)]
    pub algorithm_places: Vec<String>,
    /// Warnings about the file that do not stop it from running.
    #[serde(skip)]
    pub notes: Vec<String>,
}

fn constant<const VALUE: u64>() -> u64 {
    VALUE
}

fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

fn read_later<'de, D: serde::Deserializer<'de>>(list: D) -> Result<Vec<Workload>, D::Error> {
    Vec::<serde::de::IgnoredAny>::deserialize(list).map(|_| Vec::new())
}

/// The lists of the file, with each item as a slice of its text.
#[derive(Deserialize)]
#[serde(rename = "Experiment")]
struct Lists<'t> {
    #[serde(borrow)]
    workloads: Vec<&'t RawValue>,
    algorithms: Option<Vec<&'t RawValue>>,
}

impl Experiment {
    pub fn parse(text: &str, file: &str, registry: &Registry) -> Result<Self> {
        let source = Source::new(text, file);
        let (mut experiment, lists): (Self, Lists) = (source.read(text)?, source.read(text)?);
        experiment.file = file.into();
        let algorithms = lists.algorithms.unwrap_or_default();
        experiment.algorithm_places = algorithms.iter().map(|name| source.line_of(name)).collect();
        for (index, workload) in lists.workloads.iter().enumerate() {
            experiment.workloads.push(Workload::parse(workload, index + 1, &source, registry)?);
        }
        experiment.notes = source.notes.take();
        experiment.validate().map_err(|error| anyhow!("{file}: {error}"))?;
        Ok(experiment)
    }

    fn validate(&self) -> Result<()> {
        ensure!(self.sample_ms <= DAY_MS, "`sample_ms` can be at most {DAY_MS}");
        ensure!((1..=DAY_MS).contains(&self.timeout_ms), "`timeout_ms` must be from 1 to {DAY_MS}");
        let is_valid = |ms: u64| (1..=DAY_MS).contains(&ms);
        ensure!(self.cell_ms.is_none_or(is_valid), "`cell_ms` must be from 1 to {DAY_MS}");
        ensure!(self.memory_mb.is_none_or(|mb| mb >= 256), "`memory_mb` must be at least 256");
        ensure!(!self.workloads.is_empty(), "`workloads` is empty, so there is nothing to measure");
        Ok(())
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
            let fits = workload.case_count() <= MAX_CASES - cases.len();
            ensure!(fits, "{place}: an experiment has at most {MAX_CASES} cases");
            for case in workload.cases(registry, self.seed, data).with_context(|| place.clone())? {
                ensure!(ids.insert(case.id()), "{place}: the case {} is listed twice", case.id());
                cases.push(case);
            }
        }
        Ok(cases)
    }
}
