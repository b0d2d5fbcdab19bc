//! The table of what changed between two runs, beyond noise. A cell is one algorithm on one case.

use std::collections::{BTreeMap, HashMap, HashSet};

use super::Table;
use crate::lab::report::analysis::group_by;
use crate::lab::report::units::{span, whole};
use crate::lab::results::disturbance::TOLERANCE;
use crate::lab::results::ratio::{Margin, Ratio, Verdict, WORST_NOISE};
use crate::lab::results::{Row, Run, Status, Unit};
use crate::lab::sorting::sort_by;

/// How many of the undecided cells are listed. They are those whose times moved most.
const UNDECIDED_LISTED: usize = 10;
const TOTAL: &str = "time";

#[derive(Default)]
pub struct Comparison {
    /// The changes, and then some undecided cells.
    pub table: Table,
    pub changes: usize,
    pub has_regressed: bool,
    /// The number of cells that both runs have.
    pub shared: usize,
    /// The number of cells whose time is shown neither to have changed nor to be the same.
    pub undecided: usize,
    /// The geometric mean of the new times over the old, for each answer.
    pub overall: BTreeMap<String, Ratio>,
}

/// A time that a cell has in both runs.
struct Timed<'r> {
    new: &'r Row,
    /// [`TOTAL`], or the search alone.
    what: &'static str,
    /// The old time and the new, in nanoseconds.
    times: [f64; 2],
    /// The new time over the old.
    ratio: Ratio,
    /// How much longer a slower clock or a busier machine may have made the old time, and the new.
    machine_shares: [f64; 2],
}

impl Timed<'_> {
    /// The ratio's interval, made to hold for `cells` cells at once and to allow for the machine.
    fn ratio_among(&self, cells: usize) -> Ratio {
        let (Ratio { value, low, high }, [on_old, on_new]) =
            (self.ratio.among(cells), self.machine_shares);
        Ratio { value, low: low / on_new, high: high * on_old }
    }
}

impl Comparison {
    /// Counts are compared only if the inputs are the same.
    pub fn new(old: &Run, new: &Run, margin: Margin) -> Self {
        let table = Table::new("", "", "", &["case", "algorithm", "what", "old", "new", "change"]);
        let (mut all, mut timed) = (Self { table, ..Self::default() }, Vec::new());
        let before: HashMap<_, _> = old.rows.iter().map(|row| (row.key(), row)).collect();
        let disturbed = [old.disturbed(), new.disturbed()];
        // A whole run's loop of stores shows a change of clock that is lost in the noise of one row's.
        let [old_calm, new_calm] = [old, new].map(Run::usual_calm_by_cpu);
        let steady = new.manifest.metrics.iter().filter(|metric| !metric.varies);
        let counts =
            Vec::from_iter(["matches"].into_iter().chain(steady.map(|metric| &*metric.name)));
        let has_same_inputs = old.manifest.inputs() == new.manifest.inputs();
        let is_index = |row: &Row| new.manifest.is_index(&row.algorithm);
        for new in &new.rows {
            let Some(&old) = before.get(&new.key()) else { continue };
            all.shared += 1;
            let gave_up = |status| matches!(status, Status::Timeout | Status::Skipped);
            if old.status != new.status && !(gave_up(old.status) && gave_up(new.status)) {
                // A skip follows from a timeout, which is the regression if there is one.
                let is_loss = old.status == Status::Ok && new.status != Status::Skipped;
                let change = ["status", old.status.name(), new.status.name(), ""];
                all.note(new, change, is_loss || new.status.is_fault());
                continue;
            }
            // Building would hide a change in an index's queries, where it takes longer than they do.
            let is_mostly_building =
                is_index(new) && old.number("prepare_ns") > old.number("search_ns");
            let search =
                old.phase("search").zip(new.phase("search")).filter(|_| is_mostly_building);
            for (what, times) in [(TOTAL, old.total().zip(new.total())), ("search time", search)] {
                let Some((then, now)) = times else { continue };
                let [in_old, in_new] =
                    disturbed.each_ref().map(|rows| rows.get(&new.key()).copied());
                let clocks = old_calm[&*old.cpu].stores_ns.zip(new_calm[&*new.cpu].stores_ns);
                let clock = clocks.map_or(1.0, |(then, now)| now.max(1.0) / then.max(1.0));
                let machine_shares = [
                    busy_share(old, new, in_old).max(1.0 / clock),
                    busy_share(new, old, in_new).max(clock),
                ];
                let times = [then.value, now.value];
                let ratio = Ratio::unpaired(&now.at_own_clock(), &then.at_own_clock());
                timed.push(Timed { new, what, times, ratio, machine_shares });
            }
            for &column in counts.iter().filter(|_| has_same_inputs) {
                if let (Some(then), Some(now)) = (old.number(column), new.number(column))
                    && then != now
                {
                    let has_risen =
                        Ratio::exact(now as f64, then as f64).verdict(margin) == Verdict::Slower;
                    let is_regression = column == "matches" || has_risen;
                    all.note(new, [column, &whole(then), &whole(now), ""], is_regression);
                }
            }
        }
        all.compare_times(timed, margin);
        all
    }

    fn compare_times(&mut self, timed: Vec<Timed>, margin: Margin) {
        // Whatever differs between two runs, such as the CPU's clock, may move all their cells alike.
        for cells in group_by(timed.iter().filter(|cell| cell.what == TOTAL).collect(), &|cell| {
            cell.new.answer().into()
        }) {
            let ratios = Vec::from_iter(cells.iter().map(|cell| cell.ratio_among(1)));
            let mean = Ratio::mean_of_dependent(&ratios);
            self.overall.extend(mean.map(|mean| (cells[0].new.answer().into(), mean)));
        }
        self.has_regressed |=
            self.overall.values().any(|ratio| ratio.verdict(margin) == Verdict::Slower);

        let mut undecided = Vec::new();
        for cell @ Timed { new, what, times, .. } in &timed {
            let ratio = cell.ratio_among(timed.len());
            let (verdict, percent) = (ratio.verdict(margin), 100.0 * (ratio.value - 1.0));
            let [then, now] = times.map(|ns| Unit::Nanoseconds.show(ns));
            let change =
                format!("{percent:+.0}% {} ({}×)", verdict.name(), span(ratio.low, ratio.high));
            match verdict {
                Verdict::Equal => {}
                Verdict::Undecided => {
                    undecided.push((ratio.value.ln().abs(), new, what, [then, now, change]))
                }
                _ => self.note(new, [what, &then, &now, &change], verdict == Verdict::Slower),
            }
        }
        self.undecided = HashSet::<_>::from_iter(undecided.iter().map(|own| own.1.key())).len();
        sort_by(&mut undecided, |a, b| b.0.total_cmp(&a.0));
        for (_, row, what, [then, now, change]) in undecided.iter().take(UNDECIDED_LISTED) {
            self.table.push_labelled(&[&row.case, &row.algorithm, what, then, now, change], &[]);
        }
    }

    fn note(&mut self, row: &Row, [what, old, new, change]: [&str; 4], is_regression: bool) {
        self.has_regressed |= is_regression;
        self.changes += 1;
        let mut parts = vec![change, if is_regression { "regression" } else { "" }];
        parts.retain(|part| !part.is_empty());
        let labels = [&row.case, &row.algorithm, what, old, new, &parts.join(": ")];
        self.table.push_labelled(&labels, &[]);
    }
}

/// The factor by which a busier machine may have made `slower` take longer than `faster`.
///
/// The machine's slowdown is the ratio of the rows' `calm_ns`, or the slower row's `disturbance` within
/// its own run if that is greater: equally disturbed rows need not be slowed equally. It is squared, as
/// some searches suffer more than the calm loops. One that is too small for a disturbance is the loop's own noise.
fn busy_share(slower: &Row, faster: &Row, disturbance: Option<f64>) -> f64 {
    let readings = slower.number("calm_ns").zip(faster.number("calm_ns"));
    let between = readings.map_or(1.0, |(slower, faster)| slower as f64 / faster.max(1) as f64);
    let shift = between.max(disturbance.unwrap_or(1.0));
    if shift > TOLERANCE { (shift * shift).min(WORST_NOISE) } else { 1.0 }
}
