//! The number of patterns at which indexing a text costs less than scanning it for each.

use super::ranking::{by_speed, contenders};
use super::sweeps::sizes;
use super::{by_case, group_by};
use crate::lab::results::{Prepares, Row, Run};

/// How many of the fastest scanning algorithms each index is compared with.
const RIVALS: usize = 2;

pub struct Payoff<'r> {
    pub index: &'r Row,
    pub rival: &'r Row,
    pub build_ns: f64,
    pub query_ns: f64,
    pub scan_ns: f64,
}

impl Payoff<'_> {
    /// `None` if a query costs no less than a scan.
    pub fn patterns(&self) -> Option<u64> {
        (self.scan_ns > self.query_ns)
            .then(|| (self.build_ns / (self.scan_ns - self.query_ns)).ceil().max(1.0) as u64)
    }
}

/// Estimates for each text and m, from the case with the most patterns.
pub fn all<'r>(run: &'r Run) -> Vec<Payoff<'r>> {
    let prepares = |row: &Row, what: Prepares| {
        run.manifest.algorithm(&row.algorithm).is_some_and(|info| info.prepares == what)
    };
    let ns = |row: &Row, column: &str| row.number(column).unwrap_or(0) as f64;
    let each = |row: &Row, column: &str| ns(row, column) / row.size("patterns").max(1) as f64;
    let same_text = |row: &'r Row| (sizes(run, row, &["patterns"]), &row.family, &row.alphabet);
    let mut payoffs = Vec::new();
    for text in group_by(contenders(run), same_text) {
        let largest = by_case(text).into_iter().max_by_key(|case| case[0].size("patterns"));
        let case = by_speed(largest.unwrap_or_default());
        let rivals = case.iter().filter(|row| prepares(row, Prepares::EachPattern));
        for &index in case.iter().filter(|row| prepares(row, Prepares::Text)) {
            let (build_ns, query_ns) = (ns(index, "prepare_ns"), each(index, "search_ns"));
            payoffs.extend(rivals.clone().take(RIVALS).map(|&rival| Payoff {
                index,
                rival,
                build_ns,
                query_ns,
                scan_ns: each(rival, "total_ns"),
            }));
        }
    }
    payoffs
}
