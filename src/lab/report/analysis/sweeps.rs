//! Sweeps. A sweep is the rows of one family that differ on one axis only.

use std::cmp::Reverse;

use super::{Groups, family_key, group_by};
use crate::lab::report::units::{plural, whole};
use crate::lab::results::{Column, Row, Run};
use crate::lab::sorting::sort_by_key;

/// The row's value on each axis other than those that vary.
fn sizes(run: &Run, row: &Row, varying: &[&str]) -> Vec<u64> {
    let fixed = run.manifest.axes.iter().filter(|axis| !varying.contains(&&*axis.name));
    fixed.map(|axis| row.size(&axis.name)).collect()
}

/// Groups the rows of one family that differ only on the axes that are `varying`.
pub fn by_sizes<'r>(run: &Run, rows: Vec<&'r Row>, varying: &[&str]) -> Groups<'r> {
    group_by(rows, &|row| format!("{}/{:?}", family_key(row), sizes(run, row, varying)))
}

/// The row's sizes in words, but for those that vary.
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
        self.rows.chunk_by(|a, b| a.size(&self.axis.name) == b.size(&self.axis.name)).count()
    }

    /// The axes that vary: its own, and m too in a sweep over n with m = n.
    pub fn varying(&self) -> Vec<&str> {
        let m_varies = self.rows.iter().any(|row| row.size("m") != self.rows[0].size("m"));
        if m_varies { vec![&self.axis.name, "m"] } else { vec![&self.axis.name] }
    }
}

/// The family's sweeps of at least two points: those with most points first, then those of larger sizes.
pub fn sweeps<'r>(run: &'r Run, family: &[&'r Row], axis: &'r Column) -> Vec<Sweep<'r>> {
    let mut rows = family.to_vec();
    rows.retain(|row| row.number(&axis.name).is_some());
    sort_by_key(&mut rows, |row| row.size(&axis.name));
    let m_follows_n = axis.name == "n" && rows.iter().all(|row| row.size("m") == row.size("n"));
    let varying: &[&str] = if m_follows_n { &["n", "m"] } else { &[&axis.name] };
    let groups = by_sizes(run, rows, varying).into_iter();
    let mut sweeps = Vec::from_iter(groups.map(|rows| Sweep { axis, rows }));
    sweeps.retain(|sweep| sweep.points() > 1);
    sort_by_key(&mut sweeps, |sweep| Reverse((sweep.points(), sizes(run, sweep.rows[0], &[]))));
    sweeps
}
