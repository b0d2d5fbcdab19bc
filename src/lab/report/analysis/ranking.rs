//! Who wins a case, and who wins overall.

use std::collections::{BTreeMap, HashSet};

use super::{by_algorithm, by_case, domain_label, group_by};
use crate::lab::results::statistics::geometric_mean;
use crate::lab::results::{Row, Run, Status};

/// Times within this factor tie, however narrow their intervals, as a rerun can move them that much.
pub const TIE: f64 = 1.05;

pub struct Winners<'r> {
    /// The fastest, and those that tie with it.
    pub rows: Vec<&'r Row>,
    /// The time of the fastest that does not tie, over the winner's.
    pub margin: Option<f64>,
}

/// The timed rows that may win a case. An algorithm that was wrong or crashed anywhere in the run is left
/// out. So are whole processes, which have rankings of their own.
pub fn contenders(run: &Run) -> impl Iterator<Item = &Row> + Clone {
    let barred = &failed_algorithms(run) | &whole_processes(run);
    run.rows.iter().filter(move |row| row.time().is_some() && !barred.contains(&*row.algorithm))
}

/// The programs whose times include starting the process, and the programs that have no time at all.
pub fn whole_processes(run: &Run) -> HashSet<&str> {
    let is_apart = |rows: &Vec<&Row>| {
        let is_program =
            run.manifest.algorithm(&rows[0].algorithm).is_some_and(|info| info.is_program());
        rows.iter().any(|row| row.is_whole_process())
            || is_program && rows.iter().all(|row| row.time().is_none())
    };
    by_algorithm(&run.rows).into_iter().filter(is_apart).map(|rows| &*rows[0].algorithm).collect()
}

pub fn failed_algorithms(run: &Run) -> HashSet<&str> {
    run.rows.iter().filter(|row| row.status.is_fault()).map(|row| row.algorithm.as_str()).collect()
}

/// Equal times go by name, so that nothing depends on the order of the algorithms.
pub fn by_speed(mut rows: Vec<&Row>) -> Vec<&Row> {
    rows.sort_by_cached_key(|&row| (row.number("total_ns"), &row.algorithm));
    rows
}

/// `case` has the contenders' rows on one case.
pub fn winners<'r>(case: &[&'r Row]) -> Winners<'r> {
    let rows = by_speed(case.to_vec());
    let times = |row: &Row| row.time().zip(row.interval()).unwrap_or_default();
    let (best, (_, best_high)) = rows.first().map(|row| times(row)).unwrap_or_default();
    let (rows, others): (Vec<&Row>, Vec<&Row>) = rows.iter().partition(|row| {
        let (time, (low, _)) = times(row);
        time <= best * TIE || low <= best_high
    });
    Winners { rows, margin: others.first().map(|row| times(row).0 / best) }
}

pub struct Ranking<'r> {
    pub domain: String,
    pub are_processes: bool,
    pub cases: usize,
    /// The number of cases that some contender finished. Only one that finished them all is ranked.
    pub ranked_on: usize,
    /// The number of cases that every contender finished.
    pub common: usize,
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

/// One algorithm's time on each case that it finished.
type Times<'r> = BTreeMap<&'r str, f64>;

/// One ranking for each domain. Dropping the cases that some algorithm did not finish would
/// flatter the quadratic ones, so those algorithms are left unranked instead.
pub fn rankings(run: &Run) -> Vec<Ranking<'_>> {
    let apart = whole_processes(run);
    let groups = group_by(&run.rows, |row| (&row.alphabet, apart.contains(&*row.algorithm)));
    groups.iter().map(|rows| rank(run, rows, apart.contains(&*rows[0].algorithm))).collect()
}

fn rank<'r>(run: &'r Run, rows: &[&'r Row], are_processes: bool) -> Ranking<'r> {
    let failed = failed_algorithms(run);
    let may_win = |row: &&Row| row.time().is_some() && !failed.contains(&*row.algorithm);
    let cases = by_case(rows.iter().copied().filter(may_win));
    let mut times: BTreeMap<&str, Times> = BTreeMap::new();
    for row in cases.iter().flatten() {
        times.entry(&row.algorithm).or_default().extend(row.time().map(|ns| (&*row.case, ns)));
    }
    let all: Vec<&str> = cases.iter().map(|case| case[0].case.as_str()).collect();
    let mut common = all.clone();
    common.retain(|case| times.values().all(|own| own.contains_key(case)));
    let (leader, leader_on_common) = (fastest(&times, &all), fastest(&times, &common));
    let won: Vec<&Row> = cases.iter().flat_map(|case| winners(case).rows).collect();

    let mut places = Vec::new();
    for own_rows in by_algorithm(rows.iter().copied()) {
        let algorithm = own_rows[0].algorithm.as_str();
        let own = times.get(algorithm);
        let ratio = |base: Option<&Times>, cases: &[&str]| {
            let (own, base) = own.zip(base)?;
            geometric_mean(cases.iter().filter_map(|case| Some(own.get(case)? / base[case])))
        };
        if own_rows.iter().any(|row| row.status != Status::Unsupported) {
            places.push(Place {
                algorithm,
                rank: own.is_some_and(|own| own.len() == all.len()).then_some(0),
                relative: ratio(leader, &all),
                on_common: ratio(leader_on_common, &common),
                finished: own_rows.iter().filter(|row| row.status == Status::Ok).count(),
                wins: won.iter().filter(|row| row.algorithm == algorithm).count(),
                failed: failed.contains(algorithm),
            });
        }
    }
    number_ranks(&mut places);
    Ranking {
        domain: domain_label(run, rows[0]).to_owned()
            + if are_processes { " as whole processes" } else { "" },
        are_processes,
        cases: by_case(rows.iter().copied()).len(),
        ranked_on: all.len(),
        common: common.len(),
        places,
    }
}

/// Of the algorithms that finished all of `cases`, the times of the one with the least mean.
fn fastest<'t, 'r>(times: &'t BTreeMap<&str, Times<'r>>, cases: &[&str]) -> Option<&'t Times<'r>> {
    let with_mean = |own: &'t Times<'r>| {
        let all: Option<Vec<f64>> = cases.iter().map(|&case| own.get(case).copied()).collect();
        Some((own, geometric_mean(all?)?))
    };
    times.values().filter_map(with_mean).min_by(|a, b| a.1.total_cmp(&b.1)).map(|(own, _)| own)
}

/// Sorts the places. One that ties with the first of a rank shares that rank.
fn number_ranks(places: &mut [Place]) {
    let time = |place: &Place| place.relative.or(place.on_common).unwrap_or(f64::INFINITY);
    places.sort_by(|a, b| {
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
