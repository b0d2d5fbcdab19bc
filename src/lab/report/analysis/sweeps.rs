//! Sweeps. A sweep is the rows of one family that differ on one axis only.

use std::collections::BTreeSet;

use super::group_by;
use crate::lab::report::units::{plural, whole};
use crate::lab::results::{Column, Row, Run};

/// The row's value on each axis other than those that vary.
pub fn sizes(run: &Run, row: &Row, varying: &[&str]) -> Vec<u64> {
    let fixed = run.manifest.axes.iter().filter(|axis| !varying.contains(&&*axis.name));
    fixed.map(|axis| row.size(&axis.name)).collect()
}

/// The same in words.
pub fn describe_sizes(run: &Run, row: &Row, varying: &[&str]) -> String {
    let describe = |axis: &Column| match (&*axis.name, row.number(&axis.name)?) {
        (name, _) if varying.contains(&name) => None,
        ("patterns", count) => (count != 1).then(|| plural(count as usize, "pattern")),
        ("pieces", len) => Some(format!("pieces of {}", whole(len))),
        (_, value) => Some(format!("{} = {}", axis.label, whole(value))),
    };
    run.manifest.axes.iter().filter_map(describe).collect::<Vec<_>>().join(", ")
}

pub struct Sweep<'r> {
    pub axis: &'r Column,
    /// By ascending value on the axis.
    pub rows: Vec<&'r Row>,
}

impl Sweep<'_> {
    pub fn points(&self) -> usize {
        self.rows.iter().map(|row| row.size(&self.axis.name)).collect::<BTreeSet<_>>().len()
    }

    /// The axes that vary: its own, and m too in a sweep over n with m = n.
    pub fn varying(&self) -> Vec<&str> {
        let m_varies = self.rows.iter().any(|row| row.size("m") != self.rows[0].size("m"));
        [&*self.axis.name].into_iter().chain(m_varies.then_some("m")).collect()
    }
}

/// The family's sweeps of at least two points: those with most points first, then those of larger sizes.
pub fn sweeps<'r>(run: &'r Run, family: &[&'r Row], axis: &'r Column) -> Vec<Sweep<'r>> {
    let mut rows = family.to_vec();
    rows.retain(|row| row.number(&axis.name).is_some());
    rows.sort_by_key(|row| row.size(&axis.name));
    let m_follows_n = axis.name == "n" && rows.iter().all(|row| row.size("m") == row.size("n"));
    let varying: &[&str] = if m_follows_n { &["n", "m"] } else { &[&axis.name] };
    let groups = group_by(rows, |row| sizes(run, row, varying)).into_iter();
    let mut sweeps: Vec<Sweep> =
        groups.map(|rows| Sweep { axis, rows }).filter(|sweep| sweep.points() > 1).collect();
    sweeps.sort_by_cached_key(|sweep| {
        std::cmp::Reverse((sweep.points(), sizes(run, sweep.rows[0], &[])))
    });
    sweeps
}
