//! Who wins a case, and who wins overall.

use std::collections::{HashMap, HashSet};

use super::amount::{self, Amount, TIE};
use super::{by_algorithm, by_case, group_by};
use crate::lab::results::statistics::geometric_mean;
use crate::lab::results::{Row, Run, Status};
use crate::lab::sorting::{sort_by, sort_by_key};

/// The timed rows that may win a case. An algorithm that was wrong or crashed anywhere in the run is left
/// out. So are whole processes, which have rankings of their own.
pub fn contenders(run: &Run) -> Vec<&Row> {
    let barred = &failed_algorithms(run) | &whole_processes(run);
    let timed = run.rows.iter().filter(|row| row.time().is_some());
    timed.filter(|row| !barred.contains(&*row.algorithm)).collect()
}

/// The programs whose times include starting the process, and the programs that have no time at all.
fn whole_processes(run: &Run) -> HashSet<&str> {
    let is_apart = |rows: &Vec<&Row>| {
        let info = run.manifest.algorithm(&rows[0].algorithm);
        let has_no_time = rows.iter().all(|row| row.time().is_none());
        rows.iter().any(|row| row.is_whole_process())
            || has_no_time && info.is_some_and(|info| info.is_program())
    };
    by_algorithm(&run.rows).into_iter().filter(is_apart).map(|rows| &*rows[0].algorithm).collect()
}

pub fn failed_algorithms(run: &Run) -> HashSet<&str> {
    run.rows.iter().filter(|row| row.status.is_fault()).map(|row| row.algorithm.as_str()).collect()
}

/// Equal times go by name, so that nothing depends on the order of the algorithms.
pub fn by_speed(mut rows: Vec<&Row>) -> Vec<&Row> {
    sort_by_key(&mut rows, |&row| (row.number("total_ns"), &row.algorithm));
    rows
}

/// The fastest of the contenders on one case with those that tie with it, and its lead over the next.
pub fn winners<'r>(case: &[&'r Row]) -> (Vec<&'r Row>, Option<f64>) {
    let timed = |row: &'r Row| Some((row, Amount::new(row.time()?, row.interval())));
    amount::winners(&Vec::from_iter(by_speed(case.to_vec()).into_iter().filter_map(timed)), true)
}

pub struct Ranking<'r> {
    pub domain: String,
    pub are_processes: bool,
    pub cases: usize,
    /// The number of cases that some contender finished. Only one that finished them all is ranked.
    pub ranked_on: usize,
    /// The number of those that every contender finished, if that is some but not all.
    pub common: Option<usize>,
    /// The ranked ones first, fastest first.
    pub places: Vec<Place<'r>>,
}

pub struct Place<'r> {
    pub algorithm: &'r str,
    pub rank: Option<usize>,
    /// The geometric mean of its time over the leader's, on the cases that it finished.
    pub relative: Option<f64>,
    /// The same on the common cases, over the time of the fastest on those.
    pub on_common: Option<f64>,
    pub finished: usize,
    /// The number of cases that it won, ties included.
    pub wins: usize,
    pub failed: bool,
}

/// One ranking for each domain. Dropping the cases that some algorithm did not finish would
/// flatter the quadratic ones, so those algorithms are left unranked instead.
pub fn rankings(run: &Run) -> Vec<Ranking<'_>> {
    let apart = whole_processes(run);
    let is_apart = |row: &Row| apart.contains(&*row.algorithm);
    let key = |row: &Row| format!("{}/{}", row.alphabet, is_apart(row));
    let groups = group_by(run.rows.iter().collect(), &key);
    groups.iter().map(|rows| rank(run, rows, is_apart(rows[0]))).collect()
}

fn rank<'r>(run: &'r Run, rows: &[&'r Row], are_processes: bool) -> Ranking<'r> {
    let failed = failed_algorithms(run);
    let may_win = |row: &&Row| row.time().is_some() && !failed.contains(&*row.algorithm);
    let cases = by_case(rows.iter().copied().filter(may_win));
    let contenders = by_algorithm(cases.concat()).len();
    let common = Vec::from_iter(cases.iter().filter(|case| case.len() == contenders).cloned());
    let (relative, on_common) = (relative_times(&cases), relative_times(&common));
    let won: Vec<&Row> = cases.iter().flat_map(|case| winners(case).0).collect();

    let mut places = Vec::new();
    for own in by_algorithm(rows.to_vec()) {
        let algorithm = own[0].algorithm.as_str();
        let is_ranked =
            !cases.is_empty() && own.iter().copied().filter(may_win).count() == cases.len();
        if own.iter().any(|row| row.status != Status::Unsupported) {
            places.push(Place {
                algorithm,
                rank: is_ranked.then_some(0),
                relative: relative.get(algorithm).copied(),
                on_common: on_common.get(algorithm).copied(),
                finished: own.iter().filter(|row| row.status == Status::Ok).count(),
                wins: won.iter().filter(|row| row.algorithm == algorithm).count(),
                failed: failed.contains(algorithm),
            });
        }
    }
    number_ranks(&mut places);
    let alphabet = &rows[0].alphabet;
    let label = run.manifest.domain(alphabet).map_or(alphabet, |domain| &domain.label);
    Ranking {
        domain: if are_processes { format!("{label} as whole processes") } else { label.clone() },
        are_processes,
        cases: by_case(rows.to_vec()).len(),
        ranked_on: cases.len(),
        common: (1..cases.len()).contains(&common.len()).then_some(common.len()),
        places,
    }
}

/// For each algorithm, the geometric mean of its time over the leader's. The leader has the least mean
/// of those that finished all the `cases`.
fn relative_times<'r>(cases: &[Vec<&'r Row>]) -> HashMap<&'r str, f64> {
    let algorithms = by_algorithm(cases.concat());
    let mean =
        |rows: &[&Row]| geometric_mean(rows.iter().filter_map(|row| row.time())).unwrap_or(0.0);
    let complete = algorithms.iter().filter(|rows| rows.len() == cases.len());
    let leader =
        complete.min_by(|a, b| mean(a).total_cmp(&mean(b)).then(a[0].key().cmp(&b[0].key())));
    let bases: HashMap<&str, &Row> =
        leader.into_iter().flatten().map(|&row| (&*row.case, row)).collect();
    let ratio = |row: &&Row| Some(row.time()? / bases.get(&*row.case)?.time()?);
    let relative = |rows: &Vec<&'r Row>| geometric_mean(rows.iter().filter_map(ratio));
    algorithms.iter().filter_map(|rows| Some((&*rows[0].algorithm, relative(rows)?))).collect()
}

/// Sorts the places. One that ties with the first of a rank shares that rank.
fn number_ranks(places: &mut [Place]) {
    let time = |place: &Place| place.relative.or(place.on_common).unwrap_or(f64::INFINITY);
    sort_by(places, |a, b| {
        b.rank.cmp(&a.rank).then(time(a).total_cmp(&time(b))).then(a.algorithm.cmp(b.algorithm))
    });
    let (mut rank, mut its_time) = (1, 1.0);
    for (index, place) in places.iter_mut().enumerate().filter(|(_, place)| place.rank.is_some()) {
        if time(place) > its_time * TIE {
            (rank, its_time) = (index + 1, time(place));
        }
        place.rank = Some(rank);
    }
}
