//! The number of patterns at which indexing a text costs less than scanning it for each.

use super::by_case;
use super::ranking::{by_speed, contenders};
use super::sweeps::by_sizes;
use crate::lab::results::{Prepares, Row, Run};

/// How many of the fastest scanning algorithms each index is compared with.
const RIVALS: usize = 2;

pub struct Payoff<'r> {
    pub index: &'r Row,
    pub rival: &'r Row,
    /// The nanoseconds to build the index, to query it once, and to scan the text once.
    pub times: [f64; 3],
    /// `None` if a query costs no less than a scan.
    pub patterns: Option<u64>,
}

/// Estimates for each text and m, from the case with the most patterns.
pub fn all(run: &Run) -> Vec<Payoff<'_>> {
    let prepares = |row: &Row| run.manifest.algorithm(&row.algorithm).map(|info| info.prepares);
    let ns = |row: &Row, column: &str| row.number(column).unwrap_or(0) as f64;
    let mut payoffs = Vec::new();
    for text in by_sizes(run, contenders(run), &["patterns"]) {
        let largest = by_case(text).into_iter().max_by_key(|case| case[0].size("patterns"));
        let case = by_speed(run, largest.unwrap_or_default());
        let rivals = case.iter().filter(|row| prepares(row) == Some(Prepares::EachPattern));
        for &index in case.iter().filter(|row| run.manifest.is_index(&row.algorithm)) {
            let (build, query) =
                (ns(index, "prepare_ns"), ns(index, "search_ns") / index.patterns());
            for &rival in rivals.clone().take(RIVALS) {
                let scan = ns(rival, "total_ns") / rival.patterns();
                let patterns =
                    (scan > query).then(|| (build / (scan - query)).ceil().max(1.0) as u64);
                payoffs.push(Payoff { index, rival, times: [build, query, scan], patterns });
            }
        }
    }
    payoffs
}
