//! Which algorithms make up each series.

use std::collections::HashMap;

use anyhow::{Result, ensure};

use super::CHOICES;
use super::data::{Record, values};
use super::{Query, matching};
use crate::lab::names::values::split_list;
use crate::lab::names::{parameters, stem};
use crate::lab::report::analysis::group_by;
use crate::lab::report::plot::Style;
use crate::lab::report::units::{distinct, listed};
use crate::lab::results::Row;
use crate::lab::results::ratio::Estimate;
use crate::lab::sorting::sort_by;

/// The algorithms of one series: one, those that differ in a parameter that is on an axis, or a group.
pub struct Lineup<'r> {
    pub name: String,
    pub members: Vec<&'r str>,
    /// It stands for the best of its members in each cell.
    pub is_group: bool,
    /// Otherwise it is only the baseline.
    pub is_shown: bool,
    /// Its value of the parameter along a curve, whose name it then shares with the others on it.
    pub tuning: Option<u64>,
}

/// A name that --best gives, and the algorithms that it stands for.
type Group<'r> = (&'r str, Vec<&'r str>);

impl Lineup<'_> {
    /// A short label for a member of a group: the number that ends its name, such as 4 for
    /// `hc4` or `wfr(q=4)`. It is the whole name if there is no number, or if another
    /// numbered member has another stem.
    pub fn mark(&self, member: &str) -> String {
        fn split(name: &str) -> (&str, &str) {
            let inner = name.trim_end_matches(')');
            inner.split_at(inner.trim_end_matches(|c: char| c.is_ascii_digit()).len())
        }
        let (stem, number) = split(member);
        let is_alike = |other: &&str| split(other).0 == stem || split(other).1.is_empty();
        if !number.is_empty() && self.members.iter().all(is_alike) { number } else { member }.into()
    }
}

/// The number of each lineup's style. An algorithm keeps its own. A series made of several algorithms
/// takes the lowest of theirs, unless another series has that colour and a colour is still free.
pub fn styles(lineups: &[Lineup], records: &HashMap<&str, Vec<Record>>) -> Vec<usize> {
    let style = |name: &&str| Some(records.get(name)?[0].style);
    let mut claims = Vec::new();
    for Lineup { name, members, .. } in lineups {
        let own = members.iter().find(|member| *member == name).and_then(style);
        let lowest = members.iter().filter_map(style).min().unwrap_or(0);
        claims.push((own.is_none(), own.unwrap_or(lowest), name));
    }
    sort_by(&mut claims, Ord::cmp);
    let (mut styles, mut is_taken) = (HashMap::new(), [false; Style::COLOURS]);
    for (is_of_several, wanted, name) in claims {
        let must_yield = is_of_several && is_taken[wanted % Style::COLOURS];
        let free = is_taken.iter().position(|&is_taken| !is_taken);
        let style = if must_yield { free.unwrap_or(wanted) } else { wanted };
        is_taken[*styles.entry(name).or_insert(style) % Style::COLOURS] = true;
    }
    lineups.iter().map(|lineup| styles[&lineup.name]).collect()
}

/// Each algorithm's name without the parameters that are on an axis.
fn series_names<'r>(records: &[Record<'r>], columns: &[&str]) -> HashMap<&'r str, String> {
    let without_swept = |record: &Record| {
        let name = &record.row.algorithm;
        let swept =
            Vec::from_iter(columns.iter().filter_map(|column| record.algorithm_parameter(column)));
        let others = parameters(name).filter(|(key, _)| !swept.contains(key));
        match Vec::from_iter(others.map(|(key, value)| format!("{key}={value}"))) {
            _ if swept.is_empty() => name.clone(),
            others if others.is_empty() => stem(name).into(),
            others => format!("{}({})", stem(name), others.join(",")),
        }
    };
    let mut names: HashMap<&str, String> = HashMap::new();
    for record in records {
        names.entry(&record.row.algorithm).or_insert_with(|| without_swept(record));
    }
    // `wfr` chooses its own q, and is not the series of `wfr(q=2)` and `wfr(q=3)`.
    for (algorithm, series) in names.clone() {
        if series != algorithm
            && let Some(name) = names.get_mut(&*series)
        {
            *name = format!("{series} (default)");
        }
    }
    names
}

/// One that has failed, or is a whole process, comes last.
fn quickest_of_each_case<'r>(
    records: Vec<Record<'r>>,
    time: &dyn Fn(&Row) -> Option<Estimate>,
) -> Vec<Record<'r>> {
    let standing =
        |own: &Record| (time(own.row).is_none(), own.has_failed, own.row.is_whole_process());
    let ns = |own: &Record| time(own.row).map_or(0.0, |time| time.value);
    let by_merit =
        |a: &Record, b: &Record| standing(a).cmp(&standing(b)).then(ns(a).total_cmp(&ns(b)));
    let cases = group_by(records, &|record: Record| record.row.case.clone());
    cases.into_iter().filter_map(|own| own.into_iter().min_by(by_merit)).collect()
}

impl Query {
    /// Each name that --best gives, with its algorithms.
    fn groups<'r>(
        &'r self,
        algorithms: &[&'r str],
        series: &HashMap<&str, String>,
    ) -> Result<Vec<Group<'r>>> {
        let mut groups: Vec<Group> = Vec::new();
        for (name, globs) in &self.best {
            let members = all_matching("--best", globs, algorithms)?;
            let (members, others): (Vec<&str>, _) =
                algorithms.iter().partition(|name| members.contains(name));
            let is_taken = others.iter().any(|other| series[other] == *name)
                || groups.iter().any(|group| group.0 == name);
            let is_new = !name.is_empty() && !is_taken;
            ensure!(is_new, "--best: give the group a name of its own, and not `{name}`");
            groups.push((name, members));
        }
        Ok(groups)
    }

    /// The records of each of two names, which stand for one algorithm each or for a group of --best. A group
    /// leaves out the algorithm that it is compared with.
    pub fn sides<'r>(
        &self,
        records: &[Record<'r>],
        [a, b]: [&str; 2],
        time: &dyn Fn(&Row) -> Option<Estimate>,
    ) -> Result<[Vec<Record<'r>>; 2]> {
        let algorithms = values(records.iter().copied(), "algorithm");
        let groups = self.groups(&algorithms, &series_names(records, &[]))?;
        let side = |wanted: &str| {
            if let Some((_, members)) = groups.iter().find(|group| group.0 == wanted) {
                return Ok((members.clone(), true));
            }
            let names = matching("the name", wanted, &algorithms)?;
            ensure!(
                names.len() == 1,
                "`{wanted}` is several algorithms; give one of {}",
                listed(names, CHOICES)
            );
            Ok((names, false))
        };
        let (a, b) = (side(a)?, side(b)?);
        Ok([(&a, &b), (&b, &a)].map(|((names, is_group), (rivals, is_rival_a_group))| {
            let is_left_out = |name| *is_group && !is_rival_a_group && rivals.contains(name);
            let names = Vec::from_iter(names.iter().filter(|name| !is_left_out(name)).copied());
            let own = records.iter().copied().filter(|own| names.contains(&&*own.row.algorithm));
            quickest_of_each_case(own.collect(), time)
        }))
    }

    /// The series in order, and the name of the baseline. `columns` are the axes and the facet.
    pub(super) fn lineups<'r>(
        &'r self,
        records: &[Record<'r>],
        columns: &[&str],
    ) -> Result<(Vec<Lineup<'r>>, Option<String>)> {
        let algorithms = values(records.iter().copied(), "algorithm");
        let series = series_names(records, columns);
        let groups = self.groups(&algorithms, &series)?;
        let group = |name: &str| groups.iter().find(|group| group.0 == name);
        let series_of =
            |name: &str| if group(name).is_some() { name.into() } else { series[name].clone() };
        let names =
            distinct(groups.iter().map(|group| group.0).chain(algorithms.clone()).collect());
        let shown = self.shown(&algorithms, &groups, &names)?;
        let bases = match &self.relative_to {
            Some(wanted) => matching("--relative-to", wanted, &names)?,
            None => Vec::new(),
        };
        let mut baseline = bases.first().map(|name| series_of(name));
        let is_one = bases.iter().all(|name| Some(series_of(name)) == baseline);
        ensure!(is_one, "--relative-to needs one of {}", bases.join(", "));

        let mut lineups: Vec<Lineup> = Vec::new();
        for chosen in distinct([&shown[..], &bases].concat()) {
            let name = series_of(chosen);
            let (is_group, is_shown) = (group(chosen).is_some(), shown.contains(&chosen));
            let members = group(chosen).map_or(vec![chosen], |group| group.1.clone());
            match lineups.iter_mut().find(|known| known.name == name) {
                Some(known) => known.members.extend(members),
                None => lineups.push(Lineup { name, members, is_group, is_shown, tuning: None }),
            }
        }
        // A baseline such as `wfr(q=2)` is the baseline at every value of q, even if q is on an axis.
        if let [fixed] = bases[..]
            && fixed.contains('(')
            && series_of(fixed) != fixed
        {
            let (name, members) = (fixed.to_owned(), bases);
            lineups.push(Lineup { name, members, is_group: false, is_shown: false, tuning: None });
            baseline = Some(fixed.into());
        }
        Ok((lineups, baseline))
    }

    /// Those of the `names` of groups and algorithms that are shown, in order. A group takes its first
    /// member's place. A member is shown too only if --only names it.
    fn shown<'n>(
        &self,
        algorithms: &[&'n str],
        groups: &[Group<'n>],
        names: &[&'n str],
    ) -> Result<Vec<&'n str>> {
        let only = self.only.join(",");
        let chosen =
            if self.only.is_empty() { algorithms } else { &all_matching("--only", &only, names)? };
        let mut shown = Vec::new();
        for &name in chosen {
            let own = Vec::from_iter(groups.iter().filter(|group| group.1.contains(&name)));
            if own.is_empty() || split_list(&only).any(|wanted| wanted == name) {
                shown.push(name);
            } else {
                shown.extend(own.iter().map(|group| group.0));
            }
        }
        shown.extend(groups.iter().map(|group| group.0));
        for list in &self.without {
            let unwanted = all_matching("--without", list, names)?;
            shown.retain(|name| !unwanted.contains(name));
        }
        ensure!(!shown.is_empty(), "--without leaves nothing to show");
        Ok(shown)
    }
}

/// All the names that the items of a list with commas stand for.
pub fn all_matching<'n>(option: &str, list: &str, names: &[&'n str]) -> Result<Vec<&'n str>> {
    let found: Result<Vec<_>> = split_list(list).map(|one| matching(option, one, names)).collect();
    Ok(found?.concat())
}
