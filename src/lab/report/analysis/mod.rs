//! What the rows say: who is fastest, how costs grow, and when an index pays.

pub mod contest;
pub mod growth;
pub mod payoff;
pub mod ranking;
pub mod sweeps;

use std::collections::HashMap;

use crate::lab::results::{Row, Run};

/// Rows in groups, which are in the order of their first rows.
type Groups<'r> = Vec<Vec<&'r Row>>;

pub fn group_by<T: Copy>(rows: Vec<T>, key: &dyn Fn(T) -> String) -> Vec<Vec<T>> {
    let (mut groups, mut places) = (Vec::<Vec<T>>::new(), HashMap::new());
    for row in rows {
        let place = *places.entry(key(row)).or_insert(groups.len());
        match groups.get_mut(place) {
            Some(group) => group.push(row),
            None => groups.push(vec![row]),
        }
    }
    groups
}

/// What the rows of one curve or one fit must share.
pub fn family_key(row: &Row) -> String {
    format!("{}/{}/{}", row.family, row.alphabet, row.answer())
}

pub fn by_family<'r>(rows: impl IntoIterator<Item = &'r Row>) -> Groups<'r> {
    group_by(Vec::from_iter(rows), &family_key)
}

pub fn by_answer<'r>(rows: impl IntoIterator<Item = &'r Row>) -> Groups<'r> {
    group_by(Vec::from_iter(rows), &|row| row.answer().into())
}

pub fn by_case<'r>(rows: impl IntoIterator<Item = &'r Row>) -> Groups<'r> {
    group_by(Vec::from_iter(rows), &|row| row.case.clone())
}

pub fn by_algorithm<'r>(rows: impl IntoIterator<Item = &'r Row>) -> Groups<'r> {
    group_by(Vec::from_iter(rows), &|row| row.algorithm.clone())
}

/// The family and the alphabet.
pub fn input_label(run: &Run, row: &Row) -> String {
    row.family.clone() + run.manifest.domain(&row.alphabet).map_or("", |domain| &domain.suffix)
}

/// The same, with the answer if the run has both.
pub fn family_label(run: &Run, row: &Row) -> String {
    input_label(run, row) + answer_suffix(row)
}

/// What follows a name or a number that is only of this row's answer.
pub fn answer_suffix(row: &Row) -> &'static str {
    match row.answer() {
        "Count" => " when counting",
        "Positions" => " when locating",
        _ => "",
    }
}

/// The count that the algorithm's bound limits, or its reads if it declares none.
pub fn operations(run: &Run, row: &Row) -> Option<u64> {
    let bound = run.manifest.algorithm(&row.algorithm).and_then(|info| info.bound.as_ref());
    row.number(bound.map_or("reads", |bound| &bound.unit))
}

pub fn per_symbol(row: &Row, count: u64) -> f64 {
    count as f64 / (row.size("n") as f64 * row.patterns()).max(1.0)
}
