//! The most heap memory held during one preparation and search.

use super::Metric;
use crate::lab::competitor::{Repeats, Unmetered};
use crate::lab::heap;
use crate::lab::results::{Column, Unit};

pub const METRIC: Metric = Metric {
    columns: || vec![Column::new("peak_bytes", "peak heap", Unit::Bytes)],
    why_unavailable: || None,
    measure: |trial, outcome| {
        if trial.entry.abilities.heap {
            heap::start();
            let result =
                trial.competitor.repeat(trial.input, trial.job, Repeats::ONCE, &mut Unmetered);
            outcome.set("peak_bytes", heap::stop().map(|usage| usage.peak));
            result?;
        }
        Ok(())
    },
};
