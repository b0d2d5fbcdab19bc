//! What the criterion benches need of the laboratory. It is not part of the stable API.

use std::path::Path;
use std::time::Duration;

use crate::lab::competitor::Repeats;
use crate::lab::experiment::Experiment;
use crate::lab::measure::{Trial, clock};
use crate::lab::registry::Registry;
use crate::lab::task::{self, Task, find::Words};

/// A generated case.
pub struct Instance {
    pub id: String,
    task: &'static Task,
    input: Box<dyn task::Input>,
}

/// The cases of an experiment that is given as text.
pub fn inputs(experiment: &str) -> anyhow::Result<Vec<Instance>> {
    let registry = &Registry::default();
    let cases =
        Experiment::parse(experiment, "the bench", registry)?.cases(registry, Path::new("."))?;
    let input =
        |case| Ok(Instance { input: registry.generate(case)?, id: case.id(), task: case.task });
    cases.iter().map(input).collect()
}

impl Instance {
    /// The text and the patterns, if they are bytes.
    pub fn bytes(&self) -> Option<(&[u8], &[Vec<u8>])> {
        let words: &Words<u8> = self.input.data().downcast_ref()?;
        Some((&words.text, &words.patterns))
    }

    /// Times `repeats` searches after one preparation. `None` if the algorithm does not take this input.
    pub fn search(&self, registry: &Registry, algorithm: &str, repeats: u64) -> Option<Duration> {
        let entry = registry.get(algorithm).ok()?;
        let trial = Trial::new(&entry, self.task, &*self.input).ok()?;
        let pass = clock::time(trial, Repeats::new(1, repeats.try_into().ok()?)).ok()?;
        Some(Duration::from_nanos((pass.search_ns * repeats as f64) as u64))
    }
}
