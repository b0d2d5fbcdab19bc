//! Who wins a case, and who wins overall.

use std::collections::{HashMap, HashSet};

use super::contest::Contest;
use super::{answer_suffix, by_algorithm, by_case, group_by};
use crate::lab::results::ratio::{Estimate, Margin, Ratio, Verdict};
use crate::lab::results::statistics::geometric_mean;
use crate::lab::results::{Row, Run, Status};
use crate::lab::sorting::{sort_by, sort_by_key};

/// The column that decides who wins. Indexes are ranked by their searches, as their total is nearly all
/// building.
pub fn ranked_column(run: &Run) -> &'static str {
    if run.manifest.has_only_indexes() { "search_ns" } else { "total_ns" }
}

/// What follows a claim of speed that is not about the total time.
pub fn basis(run: &Run) -> &'static str {
    if run.manifest.has_only_indexes() { " in search time" } else { "" }
}

fn is_timed(run: &Run, row: &Row) -> bool {
    row.time().is_some() && row.number(ranked_column(run)).is_some()
}

/// The time in that column.
fn ranked_time(run: &Run, row: &Row) -> Option<Estimate> {
    if run.manifest.has_only_indexes() { phase(row, "search") } else { row.total() }
}

/// It is never 0, so that it has ratios.
fn phase(row: &Row, name: &str) -> Option<Estimate> {
    Some(row.phase(name)?.map(|ns| ns.max(1.0)))
}

/// The timed rows that may win a case. An algorithm that was wrong or crashed anywhere in the run is left
/// out. So are whole processes, which have rankings of their own.
pub fn contenders(run: &Run) -> Vec<&Row> {
    let barred = &failed_algorithms(run) | &whole_processes(run);
    let timed = run.rows.iter().filter(|row| is_timed(run, row));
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
pub fn by_speed<'r>(run: &Run, mut rows: Vec<&'r Row>) -> Vec<&'r Row> {
    let column = ranked_column(run);
    sort_by_key(&mut rows, |&row| (row.number(column), &row.algorithm));
    rows
}

/// The contest between the timed rows of one case.
pub fn contest<'r>(run: &Run, case: &[&'r Row]) -> Contest<&'r Row> {
    Contest::new(&by_speed(run, case.to_vec()), |a, b| slowness(run, a, b), Margin::default())
}

/// The time of `a` over that of `b`, which are timed rows of one case.
fn slowness(run: &Run, a: &Row, b: &Row) -> Ratio {
    let time = |row: &Row| ranked_time(run, row).expect("it is timed");
    Ratio::paired(&time(a), &time(b))
}

fn loss<'r>(run: &Run, case: &[&'r Row], leader: &str) -> Option<Loss<'r>> {
    let leader = *case.iter().find(|row| row.algorithm == leader)?;
    let mut rivals = by_speed(run, case.to_vec());
    rivals
        .retain(|rival| slowness(run, leader, rival).verdict(Margin::default()) == Verdict::Slower);
    Some(Loss { leader, ratio: slowness(run, leader, rivals.first()?), rivals })
}

pub struct Ranking<'r> {
    pub domain: String,
    pub are_processes: bool,
    pub cases: usize,
    /// The number of cases that some contender finished. Only one that finished them all is ranked.
    pub ranked_on: usize,
    /// The number of those that every contender finished, if that is some but not all.
    pub common: Option<usize>,
    /// The contest on those common cases.
    pub on_common: Contest<&'r str>,
    /// The contest between the ranked ones.
    pub overall: Contest<&'r str>,
    /// The ranked ones first, fastest first.
    pub places: Vec<Place<'r>>,
    /// The cases that the leader loses, the worst first.
    pub losses: Vec<Loss<'r>>,
}

pub struct Loss<'r> {
    pub leader: &'r Row,
    /// All that are shown to beat it, the fastest first.
    pub rivals: Vec<&'r Row>,
    /// The leader's time over the fastest rival's.
    pub ratio: Ratio,
}

pub struct Place<'r> {
    pub algorithm: &'r str,
    pub rank: Option<usize>,
    /// One that is ranked before it, and that it is shown to be neither slower than nor equal to.
    pub undecided_against: Option<&'r str>,
    /// The geometric mean of its time over the leader's, on the cases that it finished.
    pub relative: Option<Ratio>,
    /// The same on the common cases, over the time of the fastest on those.
    pub on_common: Option<f64>,
    /// In a ranking of indexes, the same as `relative` for the time to build.
    pub building: Option<f64>,
    pub finished: usize,
    /// The number of cases in which it is shown to be the fastest, or equal to the fastest.
    pub wins: usize,
    pub failed: bool,
}

impl Place<'_> {
    /// Its time over the leader's, if it is not ranked and yet faster on the cases that it finished.
    pub fn hidden_lead(&self) -> Option<Ratio> {
        let is_faster = |ratio: &Ratio| ratio.verdict(Margin::default()) == Verdict::Faster;
        self.relative.filter(|ratio| self.rank.is_none() && is_faster(ratio))
    }
}

/// One ranking for each domain and answer. Dropping the cases that some algorithm did not finish would
/// flatter the quadratic ones, so those algorithms are left unranked instead.
pub fn rankings(run: &Run) -> Vec<Ranking<'_>> {
    let apart = whole_processes(run);
    let is_apart = |row: &Row| apart.contains(&*row.algorithm);
    let key = |row: &Row| format!("{}/{}/{}", row.alphabet, row.answer(), is_apart(row));
    let groups = group_by(run.rows.iter().collect(), &key);
    groups.iter().map(|rows| rank(run, rows, is_apart(rows[0]))).collect()
}

fn rank<'r>(run: &'r Run, rows: &[&'r Row], are_processes: bool) -> Ranking<'r> {
    let failed = failed_algorithms(run);
    let may_win = |row: &&Row| is_timed(run, row) && !failed.contains(&*row.algorithm);
    let cases = by_case(rows.iter().copied().filter(may_win));
    let contenders = by_algorithm(cases.concat()).len();
    let common = Vec::from_iter(cases.iter().filter(|case| case.len() == contenders).cloned());
    let [times, common_times] =
        [&cases, &common].map(|cases| Times::on(cases, &|row| ranked_time(run, row)));
    let builds =
        run.manifest.has_only_indexes().then(|| Times::on(&cases, &|row| phase(row, "prepare")));
    let building = |algorithm| builds.as_ref()?.ratio(algorithm, times.complete.first()?);
    let won = Vec::from_iter(cases.iter().flat_map(|case| contest(run, case).winners().to_vec()));

    let mut places = Vec::new();
    for own in by_algorithm(rows.to_vec()) {
        let algorithm = own[0].algorithm.as_str();
        if own.iter().any(|row| row.status != Status::Unsupported) {
            places.push(Place {
                algorithm,
                rank: None,
                undecided_against: None,
                relative: times.over_the_leader(algorithm),
                on_common: common_times.over_the_leader(algorithm).map(|ratio| ratio.value),
                building: building(algorithm).map(|ratio| ratio.value),
                finished: own.iter().filter(|row| row.status == Status::Ok).count(),
                wins: won.iter().filter(|row| row.algorithm == algorithm).count(),
                failed: failed.contains(algorithm),
            });
        }
    }
    number_ranks(&mut places, &times);
    let leader = times.complete.first();
    let mut losses = Vec::from_iter(cases.iter().filter_map(|case| loss(run, case, leader?)));
    sort_by(&mut losses, |a, b| b.ratio.value.total_cmp(&a.ratio.value));
    let alphabet = &rows[0].alphabet;
    let label = run.manifest.domain(alphabet).map_or(alphabet, |domain| &domain.label);
    let manner = if are_processes { " as whole processes" } else { "" };
    Ranking {
        domain: format!("{label}{manner}{}", answer_suffix(rows[0])),
        are_processes,
        cases: by_case(rows.to_vec()).len(),
        ranked_on: cases.len(),
        common: (1..cases.len()).contains(&common.len()).then_some(common.len()),
        on_common: common_times.contest(),
        overall: times.contest(),
        places,
        losses,
    }
}

/// The algorithms' times on some cases.
struct Times<'r> {
    /// For each algorithm, its time on each case if it has one.
    on_each: HashMap<&'r str, Vec<Option<Estimate>>>,
    /// Those that finished all the cases, by ascending geometric mean. The first is the leader.
    complete: Vec<&'r str>,
}

impl<'r> Times<'r> {
    fn on(cases: &[Vec<&'r Row>], time: &dyn Fn(&Row) -> Option<Estimate>) -> Self {
        let mut on_each = HashMap::new();
        for (index, case) in cases.iter().enumerate() {
            for row in case {
                let own = on_each.entry(&*row.algorithm).or_insert_with(|| vec![None; cases.len()]);
                own[index] = time(row);
            }
        }
        let mean = |own: &[Option<Estimate>]| {
            let times: Option<Vec<f64>> = own.iter().map(|one| Some(one.as_ref()?.value)).collect();
            geometric_mean(times?)
        };
        let mut means =
            Vec::from_iter(on_each.iter().filter_map(|(&name, own)| Some((mean(own)?, name))));
        sort_by(&mut means, |a, b| a.0.total_cmp(&b.0).then(a.1.cmp(b.1)));
        Self { on_each, complete: means.into_iter().map(|(_, name)| name).collect() }
    }

    /// The geometric mean of `a`'s time over `b`'s, on the cases that both finished.
    fn ratio(&self, a: &str, b: &str) -> Option<Ratio> {
        if a == b {
            return Some(Ratio::exact(1.0, 1.0));
        }
        let both = self.on_each.get(a)?.iter().zip(self.on_each.get(b)?);
        let ratios = both.filter_map(|(a, b)| Some(Ratio::paired(a.as_ref()?, b.as_ref()?)));
        Ratio::mean(&Vec::from_iter(ratios))
    }

    fn over_the_leader(&self, algorithm: &str) -> Option<Ratio> {
        self.ratio(algorithm, self.complete.first()?)
    }

    fn contest(&self) -> Contest<&'r str> {
        let slowness = |a: &str, b: &str| self.ratio(a, b).expect("both are complete");
        Contest::new(&self.complete, slowness, Margin::default())
    }
}

/// Sorts the places. One that is equal to the first of a rank shares that rank.
fn number_ranks<'r>(places: &mut [Place<'r>], times: &Times) {
    let time = |place: &Place| {
        place.relative.map(|ratio| ratio.value).or(place.on_common).unwrap_or(f64::INFINITY)
    };
    let is_ranked = |place: &Place| times.complete.contains(&place.algorithm);
    sort_by(places, |a, b| {
        is_ranked(b)
            .cmp(&is_ranked(a))
            .then(time(a).total_cmp(&time(b)))
            .then(a.algorithm.cmp(b.algorithm))
    });
    let Some(leader) = places.first() else { return };
    let (mut rank, mut its_first) = (1, leader.algorithm);
    for (index, place) in places.iter_mut().enumerate().filter(|(_, place)| is_ranked(place)) {
        let ratio = times.ratio(place.algorithm, its_first);
        let verdict = ratio.map(|ratio| ratio.verdict(Margin::default()));
        place.undecided_against = (verdict == Some(Verdict::Undecided)).then_some(its_first);
        if verdict != Some(Verdict::Equal) {
            (rank, its_first) = (index + 1, place.algorithm);
        }
        place.rank = Some(rank);
    }
}
