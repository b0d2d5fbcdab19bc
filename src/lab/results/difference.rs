//! Saying why two runs are not of the same experiment.

use std::collections::BTreeSet;

use super::{AlgorithmInfo, Manifest};

impl Manifest {
    /// What differs in `other`, or `None` if its results may stand beside these.
    pub fn difference(&self, other: &Self) -> Option<String> {
        let ids = |run: &Self| Vec::from_iter(run.cases.iter().map(|case| case.id.clone()));
        if self.fingerprint == other.fingerprint && ids(self) == ids(other) {
            return None;
        }
        let objects = [self, other].map(|run| run.experiment.as_object());
        let fields = BTreeSet::from_iter(objects.into_iter().flatten().flat_map(|own| own.keys()));
        let mut changes = Vec::new();
        for field in fields.into_iter().filter(|field| *field != "algorithms") {
            if self.experiment[field] != other.experiment[field] {
                changes.push(format!("the experiment's `{field}`"));
            }
        }
        if self.data_fingerprint != other.data_fingerprint {
            changes.push("the data files".into());
        }
        changes.extend(self.algorithms.iter().filter_map(|own| other.change_to(own)));
        let added = other.algorithms.iter().filter(|own| self.algorithm(&own.name).is_none());
        changes.extend(added.map(|own| format!("`{}` is added", own.name)));
        if changes.is_empty() {
            let is_reordered = self.experiment["algorithms"] != other.experiment["algorithms"];
            // Earlier releases stored no hash for each plugin.
            let rest = "a plugin's files or flags, or the cases";
            changes.push(if is_reordered { "the order of the algorithms" } else { rest }.into());
        }
        Some(changes.join("; "))
    }

    fn change_to(&self, old: &AlgorithmInfo) -> Option<String> {
        let name = &old.name;
        let Some(new) = self.algorithm(name) else { return Some(format!("`{name}` is missing")) };
        // Rust code has no hash, and earlier releases stored none.
        if old.fingerprint.is_none() || new.fingerprint.is_none() {
            return None;
        }
        if old.fingerprint != new.fingerprint {
            return Some(format!("the files of `{name}`"));
        }
        (old.command != new.command).then(|| format!("the command or flags of `{name}`"))
    }
}
