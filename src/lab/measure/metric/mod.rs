//! What is measured besides time. Each metric has a file, and its columns reach the report as data.

mod counters;
pub mod index_size;
mod memory;
pub mod operations;

use super::{Outcome, Trial};
use crate::lab::results::Column;

pub const ALL: &[Metric] =
    &[operations::METRIC, memory::METRIC, index_size::METRIC, counters::METRIC];

pub struct Metric {
    pub columns: fn() -> Vec<Column>,
    /// A sentence for the report, if this machine cannot measure it.
    pub why_unavailable: fn() -> Option<String>,
    /// Runs the algorithm once more, untimed, and sets the values that this competitor has.
    pub measure: fn(Trial, &mut Outcome) -> anyhow::Result<()>,
}
