//! Merging the shards of a run. A shard is a share of an experiment's cases, run on its own.

use std::collections::HashMap;
use std::path::PathBuf;

use anyhow::{Context, bail, ensure};

use super::{Row, Run, Status, skip_after_timeout};
use crate::lab::sorting::sort_by_key;

/// Loads the folders as one run, in the order of an unsharded one. Shards may be missing.
pub fn merge(dirs: &[PathBuf]) -> anyhow::Result<Run> {
    let (first, others) = dirs.split_first().context("no folder is given")?;
    let mut whole = Run::load(first)?;
    let mut sources: HashMap<usize, &PathBuf> =
        whole.manifest.shards.iter().map(|&shard| (shard, first)).collect();
    for dir in others {
        let shard = Run::load(dir)?;
        whole.add_columns_of(&shard);
        let Run { manifest, rows, notes, .. } = shard;
        let both = format!("{} and {}", first.display(), dir.display());
        if let Some(difference) = whole.manifest.difference(&manifest) {
            bail!("{both} hold different experiments: {difference}");
        }
        let (wanted, count) = (whole.manifest.shard_count, manifest.shard_count);
        ensure!(count == wanted, "{both} are split differently: in {wanted} and in {count}");
        for &shard in &manifest.shards {
            if let Some(other) = sources.insert(shard, dir) {
                let (other, dir) = (other.display(), dir.display());
                bail!("shard {shard}/{count} is doubled: it is in both {other} and {dir}");
            }
        }
        whole.manifest.shards.extend(&manifest.shards);
        manifest.machines().for_each(|machine| whole.manifest.add_machine(machine));
        whole.rows.extend(rows);
        whole.notes.extend(notes);
    }
    if !others.is_empty() {
        whole.manifest.shards.sort_unstable();
        restore_order(&mut whole);
    }
    Ok(whole)
}

/// Puts the rows in the order of a whole run, and skips what such a run would have skipped.
pub fn restore_order(run: &mut Run) {
    let cases = run.manifest.cases.iter().enumerate();
    let places: HashMap<&str, usize> = cases.map(|(place, case)| (&*case.id, place)).collect();
    let algorithm =
        |row: &Row| run.manifest.algorithms.iter().position(|info| info.name == row.algorithm);
    sort_by_key(&mut run.rows, |row| (places.get(&*row.case), algorithm(row)));
    // A shard cannot know of another's timeout, so it times out where a whole run would skip.
    let mut timeouts: Vec<Row> = Vec::new();
    for row in run.rows.iter_mut().filter(|row| row.status == Status::Timeout) {
        if !skip_after_timeout(row, &timeouts, &run.manifest) {
            timeouts.push(row.clone());
        }
    }
}
