//! Saving an input with an experiment file that runs it again.

use std::collections::BTreeMap;
use std::path::Path;

use anyhow::Result;

use super::Plan;
use crate::lab::family::{Case, PatternsFrom};
use crate::lab::formats::write_file;
use crate::lab::results::{REPLAY_WITH, Row};
use crate::lab::task::save_files;

/// A larger input is not saved. The experiment file generates it again.
const MAX_SAVED_SYMBOLS: usize = 4 << 20;
const MAX_SAVED_PATTERNS: usize = 100;

/// For each seed on which a row failed, writes a folder under `dir/wrong/` and points the rows to it.
pub fn save_faults<'r>(
    plan: &Plan,
    number: usize,
    case: &Case,
    rows: impl Iterator<Item = (u64, &'r mut Row)>,
    dir: &Path,
) -> Result<()> {
    let mut by_seed: BTreeMap<u64, Vec<&mut Row>> = BTreeMap::new();
    for (seed, row) in rows.filter(|(_, row)| row.status.is_fault()) {
        by_seed.entry(seed).or_default().push(row);
    }
    for (seed, rows) in by_seed {
        let draw = if seed == case.seed { String::new() } else { format!("-seed-{seed}") };
        let folder = format!("wrong/case-{number}{draw}");
        save_replay(plan, &Case { seed, ..case.clone() }, rows, dir, &folder)?;
    }
    Ok(())
}

fn save_replay(
    plan: &Plan,
    case: &Case,
    rows: Vec<&mut Row>,
    dir: &Path,
    folder: &str,
) -> Result<()> {
    let mut text = String::from(
        "// Replay with `needlework run` and this file. Give any --plugin or --program again.\n",
    );
    let mut names = Vec::new();
    for row in rows {
        text += &format!("// {}: {}\n", row.algorithm, row.note);
        row.note += &format!("{REPLAY_WITH}{folder}/replay.ron");
        names.push(row.algorithm.clone());
    }
    let mut settings = format!("seed: {}, timeout_ms: {},", case.seed, plan.experiment.timeout_ms);
    settings.extend(plan.experiment.memory_mb.map(|mb| format!(" memory_mb: {mb},")));
    settings += &format!(
        " answer: {:?}, cache: {:?},",
        plan.experiment.answer(case),
        plan.experiment.cache
    );
    text += &experiment(&format!("Replay of {}", case.id()), &settings, &names, &workload(case));
    write_file(&dir.join(folder).join("replay.ron"), text)?;
    let [n, m, patterns] = case.main_sizes();
    if n + m * patterns <= MAX_SAVED_SYMBOLS && patterns <= MAX_SAVED_PATTERNS {
        save_files(plan.registry.generate(case)?.files(), &dir.join(folder))?;
    }
    Ok(())
}

/// An experiment file. `settings` and `workload` are fields, as they are written there.
pub fn experiment(title: &str, settings: &str, algorithms: &[String], workload: &str) -> String {
    // RON reads Rust's own escapes.
    format!(
        "Experiment(\n    title: {title:?},\n    {settings}\n    algorithms: {algorithms:?},\n    \
         workloads: [({workload})],\n)\n"
    )
}

/// The text of a workload whose only case is `case`. Its paths are absolute, so it works from any
/// folder.
fn workload(case: &Case) -> String {
    let path = |name: &str| format!("{:?}", case.data.join(name).to_string_lossy());
    let family = case.family.show(|value| value.as_str().map_or(value.to_string(), path));
    let mut text = format!("family: {family}, alphabet: {}", case.task.exact().alphabet);
    text.extend(case.task.model.map(|model| format!(", model: {}", model.name)));
    text.extend(case.axes().map(|axis| format!(", {axis}: [{}]", case.sizes[axis])));
    match &case.patterns_from {
        PatternsFrom::Family => text,
        PatternsFrom::Absent => format!("{text}, patterns_from: Absent"),
        PatternsFrom::Lines(name) => format!("{text}, patterns_from: Lines({})", path(name)),
        PatternsFrom::File(name) => format!("{text}, patterns_from: File({})", path(name)),
    }
}
