//! `run.json`: what was run, by what, and where.

use anyhow::{Context, ensure};
use serde::{Deserialize, Serialize};
use serde_json::Value;

/// The version of the stored formats.
pub const FORMAT: u64 = 1;

/// The starts of two notes, which the report looks for.
pub const BUSY_MACHINE: &str = "Busy:";
pub const NO_COUNTERS: &str =
    "The cells for cycles, instructions, branch misses or cache misses are empty:";

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Manifest {
    pub format: u64,
    pub title: String,
    pub seed: u64,
    /// The experiment as run, with its defaults filled in.
    pub experiment: serde_json::Value,
    /// A hash of the experiment and of the data and plugins that it reads.
    pub fingerprint: String,
    /// A hash of the data alone.
    pub data_fingerprint: String,
    #[serde(flatten)]
    pub machine: Machine,
    /// The machines on which the run was resumed, or on which merged shards ran.
    pub other_machines: Vec<Machine>,
    /// The shards that these results hold, counted from 1. A whole run is shard 1 of 1.
    pub shards: Vec<usize>,
    pub shard_count: usize,
    pub algorithms: Vec<AlgorithmInfo>,
    /// The cases of all shards, in order.
    pub cases: Vec<PlannedCase>,
    pub sketches: Vec<Sketch>,
    pub domains: Vec<Domain>,
    /// The size columns, such as n and m. They identify a case within its family, and a sweep varies one.
    pub axes: Vec<Column>,
    /// The columns that are measured, other than the answer and the time.
    pub metrics: Vec<Column>,
    /// The columns that hold a family's or an algorithm's parameter, which its name shows too.
    #[serde(default)]
    pub parameters: Vec<Column>,
    /// Warnings about the inputs and the machine, which the report shows.
    #[serde(default)]
    pub notes: Vec<String>,
}

impl Manifest {
    pub fn parse(text: &str) -> anyhow::Result<Self> {
        let mut json: Value = serde_json::from_str(text)?;
        let format = json["format"].as_u64().context("it has no `format`")?;
        ensure!(format == FORMAT, "it has format {format}, and this version reads format {FORMAT}");
        super::migration::add_later_fields(&mut json);
        let manifest: Self = serde_json::from_value(json)?;
        let cases = manifest.cases.len().max(1);
        ensure!(manifest.shard_count <= cases, "it has more shards than cases");
        ensure!(!manifest.axes.is_empty(), "it has no axes");
        Ok(manifest)
    }

    pub fn domain(&self, alphabet: &str) -> Option<&Domain> {
        self.domains.iter().find(|domain| domain.alphabet == alphabet)
    }

    pub fn algorithm(&self, name: &str) -> Option<&AlgorithmInfo> {
        self.algorithms.iter().find(|info| info.name == name)
    }

    pub fn is_exact(&self, algorithm: &str) -> bool {
        self.algorithm(algorithm).is_none_or(|info| info.exact)
    }

    pub fn is_index(&self, algorithm: &str) -> bool {
        self.algorithm(algorithm).is_some_and(|info| info.prepares == Prepares::Text)
    }

    /// Whether it compares indexes with each other, and with nothing else.
    pub fn has_only_indexes(&self) -> bool {
        self.algorithms.len() > 1
            && self.algorithms.iter().all(|info| info.prepares == Prepares::Text)
    }

    /// Runs that agree in this give a case the same input.
    pub fn inputs(&self) -> (u64, u64, &str) {
        (self.seed, self.seeds(), &self.data_fingerprint)
    }

    /// How many times each case was drawn.
    pub fn seeds(&self) -> u64 {
        self.experiment["seeds"].as_u64().unwrap_or(1)
    }

    /// Whether every algorithm was timed on counting.
    pub fn only_counts(&self) -> bool {
        self.experiment["answer"] == "Count"
    }

    /// Whether some cases are timed on counting, and some on positions. Each workload then names its own.
    pub fn has_both_answers(&self) -> bool {
        self.experiment["workloads"][0]["answer"].is_array()
    }

    pub fn is_cold(&self) -> bool {
        self.experiment["cache"] == "Cold"
    }

    /// How it was timed, where that is not the default.
    pub fn conditions(&self) -> Vec<&'static str> {
        let conditions =
            [self.only_counts().then_some("counting only"), self.is_cold().then_some("cold cache")];
        conditions.into_iter().flatten().collect()
    }

    pub fn machines(&self) -> impl Iterator<Item = &Machine> {
        std::iter::once(&self.machine).chain(&self.other_machines)
    }

    /// Adds `machine` unless only its date is new.
    pub fn add_machine(&mut self, machine: &Machine) {
        let dated_as = |known: &Machine| Machine { date: known.date.clone(), ..machine.clone() };
        if self.machines().all(|known| *known != dated_as(known)) {
            self.other_machines.push(machine.clone());
        }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Machine {
    pub version: String,
    /// Earlier releases stored neither this nor the flags.
    #[serde(default)]
    pub commit: String,
    pub compiler: String,
    #[serde(default)]
    pub flags: String,
    /// False for a debug build, whose times mean little.
    pub optimised: bool,
    pub host: String,
    pub os: String,
    pub cpu: String,
    pub cpu_features: Vec<String>,
    pub date: String,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct AlgorithmInfo {
    pub name: String,
    pub kind: String,
    pub prepares: Prepares,
    pub exact: bool,
    pub peer: bool,
    /// Whether it is a library that finds only a first match, and so is called again after each.
    pub restarted: bool,
    /// Whether it reports only a count where positions are asked for, and so is checked by that alone.
    pub plugin: bool,
    /// The command that compiled a plugin, or that starts a program.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub command: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub compiler: Option<String>,
    pub bound: Option<BoundInfo>,
    /// A hash of the files of a plugin or a program.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub fingerprint: Option<String>,
}

/// What an algorithm works on before it searches.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Prepares {
    EachPattern,
    AllPatterns,
    Text,
}

/// The cases that are ranked together: those of one task on one alphabet.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Domain {
    pub alphabet: String,
    /// What they are called, such as "bytes" or "snakes".
    pub label: String,
    /// What follows a family's name in a title, such as " on bytes".
    pub suffix: String,
}

/// A column of `results.csv` that holds whole numbers, and how a report shows it.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Column {
    pub name: String,
    pub label: String,
    pub unit: Unit,
    /// It differs from one run to the next, as times do.
    #[serde(default)]
    pub varies: bool,
}

impl Column {
    pub fn new(name: &str, label: &str, unit: Unit) -> Self {
        Self { name: name.into(), label: label.into(), unit, varies: false }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Unit {
    Nanoseconds,
    Bytes,
    #[default]
    Plain,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct BoundInfo {
    pub formula: String,
    /// `comparisons` or `reads`.
    pub unit: String,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct PlannedCase {
    pub id: String,
    pub shard: usize,
    pub algorithms: Vec<String>,
}

/// A small snake and pattern of a family, which the report draws as an illustration.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Sketch {
    pub family: String,
    pub alphabet: String,
    pub shape: Vec<(i64, i64)>,
    pub pattern: Vec<(i64, i64)>,
}

impl AlgorithmInfo {
    pub fn is_program(&self) -> bool {
        self.kind == "program"
    }
}
