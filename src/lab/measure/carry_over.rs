//! Finding out whether a plugin keeps work from one call for the next, such as an index of the text.
//!
//! Repeated calls would get that work for free. So passes with the plugin's variables as the last pass
//! left them are raced against passes with the variables set back to their first values.

use anyhow::Result;

use super::{Trial, clock};
use crate::lab::competitor::Repeats;

/// Setting back costs something if the pass then takes this many times as long, and this much more.
const COST_FACTOR: f64 = 1.05;
const COST_NS: f64 = 50.0;
/// The race ends once the pairs in which it cost something lead by this many...
const LEAD_TO_CHARGE: i32 = 6;
/// ...or trail by this many. Most plugins keep nothing, and so are cleared in two pairs.
const LEAD_TO_CLEAR: i32 = 2;

/// The competitor must not have been called in this process.
pub fn carries_work_over(trial: Trial) -> Result<bool> {
    let Some(variables) = trial.competitor.variables()? else { return Ok(false) };
    let pass_ns = || {
        trial.competitor.warm(trial.input);
        clock::time(trial, Repeats::FIRST).map(|pass| pass.total_ns())
    };
    pass_ns()?;
    let mut lead = 0;
    // Looking at the variables also gives both passes the same caches.
    while variables.changed_pages() > 0 && -LEAD_TO_CLEAR < lead && lead < LEAD_TO_CHARGE {
        let kept_ns = pass_ns()?;
        variables.set_back();
        lead += if pass_ns()? > COST_FACTOR * kept_ns + COST_NS { 1 } else { -1 };
    }
    Ok(lead == LEAD_TO_CHARGE)
}
