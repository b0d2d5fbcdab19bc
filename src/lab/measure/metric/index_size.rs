//! The size of a finished index, with the text if its queries need that.

use super::Metric;
use crate::lab::results::{Column, INDEX_BYTES, Unit};

pub const METRIC: Metric = Metric {
    columns: || vec![Column::new(INDEX_BYTES, "index size", Unit::Bytes)],
    why_unavailable: || None,
    measure: |trial, outcome| {
        // Counting the operations has built the index once already, unless the algorithm has no counts.
        if trial.entry.is_index() && !outcome.values.contains_key(INDEX_BYTES) {
            outcome.set(INDEX_BYTES, trial.competitor.index_bytes(trial.input)?);
        }
        Ok(())
    },
};
