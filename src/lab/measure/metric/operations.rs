//! Counting comparisons and reads, and checking them against the bound that the algorithm declares.

use std::ops::ControlFlow::Continue;

use super::Metric;
use crate::lab::measure::{Outcome, Trial};
use crate::lab::results::{Column, INDEX_BYTES, Prepares, Status, Unit};
use crate::lab::searcher::Recorder;
use crate::lab::task::Lengths;

pub const METRIC: Metric = Metric {
    columns: || ["comparisons", "reads"].map(|name| Column::new(name, name, Unit::Plain)).into(),
    why_unavailable: || None,
    measure,
};

/// An algorithm that does not use the probe gets no counts: they are unknown, and not zero.
fn measure(trial: Trial, outcome: &mut Outcome) -> anyhow::Result<()> {
    let about = trial.entry.about;
    if !about.counted {
        return Ok(());
    }
    let mut recorder = Recorder::default();
    let Lengths { mut texts, patterns } =
        trial.competitor.observe(trial.input, trial.job, &mut recorder, &mut |_| Continue(()))?;
    outcome.set(INDEX_BYTES, recorder.index_bytes);
    let (counts, k) = (recorder.counts, trial.input.slack());
    let searched = |n: usize| {
        let fits = move |m: &&usize| (1..=n).contains(&trial.input.shortest_match(**m));
        patterns.iter().filter(fits).map(|&m| m as u64)
    };
    // An index holds all the texts, with a separator between each two.
    if trial.entry.is_index() && texts.len() > 1 {
        texts = vec![texts.iter().sum::<usize>() + texts.len() - 1];
    }
    texts.retain(|&n| n > 0);
    texts.sort_unstable();
    if counts.reads == 0 && texts.last().is_some_and(|&n| searched(n).next().is_some()) {
        return Ok(());
    }
    outcome.set("comparisons", counts.comparisons);
    outcome.set("reads", counts.reads);

    let Some(bound) = about.bound.filter(|_| !texts.is_empty()) else { return Ok(()) };
    // A set matcher with errors gets the texts as one, and may go over it for each pattern.
    let is_set_with_errors =
        trial.entry.prepares == Prepares::AllPatterns && trial.entry.errors().is_some();
    if is_set_with_errors {
        texts = vec![texts.iter().sum()];
    }
    let limit_on = |n: usize| {
        if trial.entry.prepares == Prepares::EachPattern || is_set_with_errors {
            searched(n).map(|m| bound.limit(n as u64, m, k as u64)).fold(0, u64::saturating_add)
        } else {
            bound.limit(n as u64, searched(n).sum(), k as u64)
        }
    };
    let limits = texts
        .chunk_by(usize::eq)
        .map(|equal| limit_on(equal[0]).saturating_mul(equal.len() as u64));
    let limit = limits.fold(0, u64::saturating_add);
    outcome.set("bound", limit);
    let (count, unit, formula) = (bound.limited(counts), bound.unit(), bound.formula);
    if count > limit {
        let (status, kind) =
            if bound.is_expected { (Status::Ok, "expected") } else { (Status::Wrong, "declared") };
        outcome.status = status;
        outcome
            .add_note(&format!("makes {count} {unit}, over its {kind} bound {formula} = {limit}"));
    }
    Ok(())
}
