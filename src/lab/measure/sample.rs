//! Taking one time sample, from passes on a calm core if there is time to wait for one.

use std::time::{Duration, Instant};

use anyhow::{Result, ensure};
use serde::{Deserialize, Serialize};

use super::clock::{self, LONG_PASS, Pass};
use super::cores::move_to_next_core;
use super::preemption::Usage;
use super::reading::Reading;
use super::{Outcome, Trial};
use crate::lab::competitor::{Checksum, Repeats, Unmetered};
use crate::lab::results::Status;
use crate::lab::sorting::sort_by;

/// Once `slice` has passed, this many calm passes are enough. If one pass is longer than `slice`, this
/// many are enough even if none was calm.
const ENOUGH_PASSES: usize = 3;
/// A pass this long is not repeated for being disturbed, as the calm readings before and after it say
/// too little about the time between them.
pub const TOO_LONG_TO_JUDGE: Duration = Duration::from_millis(100);
/// If a pass shared its core, its reading is made this many times as long, as longer loops would have been.
const SHARED_CORE: f64 = 2.0;
/// The thread moves to another core once its own has been disturbed for this long.
const TIME_TO_MOVE: Duration = Duration::from_millis(5);

/// How one sample is taken.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Sampling {
    /// What every search must give.
    pub checksum: Option<Checksum>,
    pub repeats: Repeats,
    /// The least time to spend on passes.
    pub slice: Duration,
    /// About how long one pass takes.
    pub pass_time: Duration,
    /// The highest reading that is calm.
    pub calm_limit: f64,
    /// How long it may wait for calm.
    pub wait: Duration,
}

impl Sampling {
    /// No pass starts after this long, calm or not.
    pub fn longest(&self) -> Duration {
        self.slice + self.wait
    }
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Sample {
    pub pass: Pass,
    /// The worse of the readings before and after the pass.
    pub reading: Reading,
    /// The time beyond what a calm machine would have needed.
    pub waited: Duration,
}

/// The state of the machine just before a pass.
#[derive(Clone, Copy)]
pub struct Before {
    reading: Reading,
    usage: Usage,
}

impl Before {
    pub fn now() -> Self {
        Self { reading: Reading::now(), usage: Usage::now() }
    }
}

impl Sample {
    /// Takes the reading after the pass. Fails if the pass's checksum is not `right`.
    pub fn of(trial: Trial, pass: Pass, before: Before, right: Option<Checksum>) -> Result<Self> {
        // A program's worker gives its core to the program.
        let shared_its_core =
            trial.entry.abilities.in_process && before.usage.was_preempted_until(Usage::now());
        let slowdown = if shared_its_core { SHARED_CORE } else { 1.0 };
        let reading = before.reading.max(Reading::now()).times(slowdown);
        let fault =
            Outcome::new(Status::Wrong, "its first answer was right, but a later one was not");
        ensure!(pass.checksum == right, fault);
        Ok(Self { pass, reading, waited: Duration::ZERO })
    }
}

/// Brings a new process's code and memory into place. For a long pass, preparing is enough.
fn warm_up(trial: Trial, sampling: Sampling) -> Result<()> {
    if trial.entry.abilities.in_process && !sampling.repeats.is_first {
        let repeats = Repeats::new(1, u32::from(sampling.pass_time < LONG_PASS));
        trial.competitor.repeat(trial.input, trial.job, repeats, &mut Unmetered)?;
    }
    trial.competitor.warm(trial.input);
    Ok(())
}

/// The median of the calm passes, or of all the passes if none was calm. So an interrupt does not
/// decide it.
///
/// While it waits for calm, it keeps running passes if they are short, and else keeps reading the text.
/// An idle wait lets the caches go cold, and the next pass can then take five times as long.
pub fn sample(trial: Trial, sampling: Sampling) -> Result<Sample> {
    let is_calm = |reading: Reading| reading.is_within(sampling.calm_limit);
    let mut passes: Vec<Sample> = Vec::new();
    let (mut calm_passes, mut calm_time) = (0, Duration::ZERO);
    let is_long = sampling.pass_time > sampling.slice || sampling.repeats.is_first;
    warm_up(trial, sampling)?;
    let started = Instant::now();
    let mut last_calm = started;
    loop {
        let before = Before::now();
        if is_calm(before.reading) {
            last_calm = Instant::now();
        } else if started.elapsed() < sampling.longest() {
            let moves = last_calm.elapsed() > TIME_TO_MOVE;
            if moves {
                move_to_next_core();
                last_calm = Instant::now();
            }
            if moves || is_long {
                trial.competitor.warm(trial.input);
                continue;
            }
        }
        let one =
            Sample::of(trial, clock::time(trial, sampling.repeats)?, before, sampling.checksum)?;
        passes.push(one);
        if is_calm(one.reading) {
            calm_passes += 1;
            calm_time += one.pass.elapsed;
        }
        let counted = if is_long { passes.len() } else { calm_passes };
        let has_enough = sampling.repeats.is_first
            || calm_time >= sampling.slice
            || one.pass.elapsed >= sampling.slice.max(TOO_LONG_TO_JUDGE)
            || counted >= ENOUGH_PASSES && started.elapsed() >= sampling.slice;
        if has_enough || started.elapsed() >= sampling.longest() {
            break;
        }
    }
    let elapsed = started.elapsed();

    passes.retain(|one| calm_passes == 0 || is_calm(one.reading));
    sort_by(&mut passes, |a, b| a.pass.total_ns().total_cmp(&b.pass.total_ns()));
    let median = passes[(passes.len() - 1) / 2];
    let needed = sampling.slice.max(calm_time).max(median.pass.elapsed);
    Ok(Sample { waited: elapsed.saturating_sub(needed), ..median })
}
