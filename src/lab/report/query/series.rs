//! Which series each row belongs to.

use std::collections::{BTreeSet, HashMap};

use anyhow::{Result, ensure};

use super::data::{Record, parameters, values};
use super::{Query, required};
use crate::lab::registry::values::split_list;
use crate::lab::report::plot::Style;

/// One algorithm's part in a series.
#[derive(Clone)]
pub struct Membership {
    pub series: String,
    /// The series' place in the order, or `None` if it is only the baseline.
    pub place: Option<usize>,
    /// If the series is the best of a group, the short label that tells this member from the others.
    pub mark: Option<String>,
}

pub struct Memberships<'r> {
    pub by_algorithm: HashMap<&'r str, Vec<Membership>>,
    pub baseline: Option<String>,
}

impl Memberships<'_> {
    /// The number of each series' style. An algorithm keeps its own. A series made of several algorithms
    /// takes the lowest of theirs, unless another series has that colour and a colour is still free.
    pub fn styles(&self, records: &[Record]) -> HashMap<&str, usize> {
        let mut claims = BTreeSet::new();
        for record in records {
            for Membership { series, .. } in &self.by_algorithm[&*record.row.algorithm] {
                claims.insert((*series != record.row.algorithm, record.style, &**series));
            }
        }
        let mut styles: HashMap<&str, usize> = HashMap::new();
        for (is_of_several, own, series) in claims {
            let is_free = |number: &usize| {
                styles.values().all(|other| other % Style::COLOURS != number % Style::COLOURS)
            };
            let free = [own].into_iter().chain(0..Style::COLOURS).find(is_free);
            styles.entry(series).or_insert(free.filter(|_| is_of_several).unwrap_or(own));
        }
        styles
    }
}

/// An algorithm's name without the parameters that are on an axis.
fn series_name(record: &Record, columns: &[&str]) -> String {
    let name = &record.row.algorithm;
    let swept =
        Vec::from_iter(columns.iter().filter_map(|column| record.algorithm_parameter(column)));
    if swept.is_empty() {
        return name.clone();
    }
    let others = parameters(name).filter(|(key, _)| !swept.contains(key));
    let others = Vec::from_iter(others.map(|(key, value)| format!("{key}={value}"))).join(",");
    let stem = name.split('(').next().unwrap_or_default();
    if others.is_empty() { stem.into() } else { format!("{stem}({others})") }
}

/// A short label for a member of `group`: the number that ends its name, such as 4 for
/// `hc4` or `wfr(q=4)`. It is the whole name if there is no number, or if another
/// numbered member has another stem.
fn mark(name: &str, group: &[&str]) -> String {
    fn split(name: &str) -> (&str, &str) {
        let inner = name.trim_end_matches(')');
        inner.split_at(inner.trim_end_matches(|c: char| c.is_ascii_digit()).len())
    }
    let (stem, number) = split(name);
    let is_alike = |other: &&str| split(other).0 == stem || split(other).1.is_empty();
    if !number.is_empty() && group.iter().all(is_alike) { number } else { name }.into()
}

impl Query {
    /// `columns` are the axes and the facet.
    pub(super) fn memberships<'r>(
        &self,
        records: &[Record<'r>],
        columns: &[&str],
    ) -> Result<Memberships<'r>> {
        let algorithms = values(records.iter().copied(), "algorithm");
        let mut own: HashMap<&str, String> = HashMap::new();
        for record in records {
            own.entry(&record.row.algorithm).or_insert_with(|| series_name(record, columns));
        }
        // `wfr` chooses its own q, and is not the series of `wfr(q=2)` and `wfr(q=3)`.
        for &name in &algorithms {
            if own[name] == name
                && own.iter().any(|(&other, series)| other != name && series == name)
            {
                own.insert(name, format!("{name} (default)"));
            }
        }
        let mut groups: Vec<(&str, Vec<&str>)> = Vec::new();
        for (name, globs) in &self.best {
            let members: Result<Vec<_>> =
                split_list(globs).map(|glob| required("--best", glob, &algorithms)).collect();
            let members = members?.concat();
            let is_taken = own
                .iter()
                .any(|(algorithm, series)| series == name && !members.contains(algorithm));
            let is_new =
                !name.is_empty() && !is_taken && groups.iter().all(|(known, _)| known != name);
            ensure!(is_new, "--best: give the group a name of its own, and not `{name}`");
            groups.push((name, members));
        }
        let group = |name: &str| {
            groups.iter().find(|(known, _)| *known == name).map(|(_, members)| members)
        };
        let mut names = Vec::from_iter(groups.iter().map(|&(name, _)| name));
        names.extend(algorithms.iter().filter(|name| group(name).is_none()));

        // A group takes its first member's place in the order. A member is shown too only
        // if --only names it.
        let in_groups = |name: &'_ str| {
            Vec::from_iter(
                groups.iter().filter(|(_, members)| members.contains(&name)).map(|group| group.0),
            )
        };
        let mut shown: Vec<&str> = Vec::new();
        let only = Vec::from_iter(self.only.iter().flat_map(|list| split_list(list)));
        let chosen: Result<Vec<_>> =
            only.iter().map(|wanted| required("--only", wanted, &names)).collect();
        for name in if only.is_empty() { algorithms.clone() } else { chosen?.concat() } {
            let stands_alone = only.contains(&name) || in_groups(name).is_empty();
            shown.extend(if stands_alone { vec![name] } else { in_groups(name) });
        }
        shown.extend(groups.iter().map(|group| group.0));
        for unwanted in self.without.iter().flat_map(|list| split_list(list)) {
            let unwanted = required("--without", unwanted, &names)?;
            shown.retain(|name| !unwanted.contains(name));
        }
        ensure!(!shown.is_empty(), "--without leaves nothing to show");

        let baseline =
            self.relative_to.as_deref().map(|wanted| required("--relative-to", wanted, &names));
        let baseline = baseline.transpose()?.unwrap_or_default();
        let series_of =
            |name: &str| if group(name).is_some() { name.to_owned() } else { own[name].clone() };
        let is_one = baseline.iter().all(|name| series_of(name) == series_of(baseline[0]));
        ensure!(is_one, "--relative-to needs one of {}", baseline.join(", "));

        let mut by_algorithm: HashMap<&str, Vec<Membership>> = HashMap::new();
        for &name in &names {
            let place = shown.iter().position(|&own| own == name);
            let members = algorithms
                .iter()
                .filter(|&&own| group(name).map_or(own == name, |members| members.contains(&own)));
            for &algorithm in members.filter(|_| place.is_some() || baseline.contains(&name)) {
                let mark = group(name).map(|members| mark(algorithm, members));
                by_algorithm.entry(algorithm).or_default().push(Membership {
                    series: series_of(name),
                    place,
                    mark,
                });
            }
        }
        // A baseline such as `wfr(q=2)` is the baseline at every value of q, even if q is on an axis.
        let is_fixed =
            |name: &&&str| baseline == [**name] && name.contains('(') && own[**name] != **name;
        let fixed = algorithms.iter().find(is_fixed).copied();
        if let Some(name) = fixed {
            by_algorithm.entry(name).or_default().push(Membership {
                series: name.into(),
                place: None,
                mark: None,
            });
        }
        let baseline = fixed.map(String::from).or(baseline.first().map(|name| series_of(name)));
        Ok(Memberships { by_algorithm, baseline })
    }
}
