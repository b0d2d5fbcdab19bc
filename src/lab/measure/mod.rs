//! Checking, counting and timing one competitor on one input, and the worker process that does so.
//!
//! [`sequence::examine`] checks the answer and takes the [`metric`]s. Only a competitor whose answer is
//! right is then timed by the [`clock`]. A pass is one timed preparation and search, each repeated if
//! it is short, and a [`sample`] is the median of some passes in a process that has its own [`layout`].

mod answer;
pub mod cache;
pub mod calm;
pub mod carry_over;
pub mod clock;
mod cores;
pub mod layout;
pub mod limits;
pub mod metric;
pub mod other_work;
pub mod preemption;
pub mod reading;
pub mod sample;
pub mod sequence;
pub mod worker;

pub use self::answer::Answer;
use self::cache::Cache;
pub use crate::lab::competitor::outcome::Outcome;
use crate::lab::competitor::{Checksum, Competitor, Entry, Job, Meter, Repeats};
use crate::lab::task::{Input, Task};

/// One algorithm and one input.
#[derive(Clone, Copy)]
pub struct Trial<'a> {
    pub entry: &'a Entry,
    pub competitor: &'a dyn Competitor,
    pub input: &'a dyn Input,
    pub job: Job,
    pub cache: Cache,
}

impl<'a> Trial<'a> {
    pub fn new(entry: &'a Entry, task: &Task, input: &'a dyn Input) -> anyhow::Result<Self> {
        let (job, cache) = (entry.job(Job::Positions), Cache::Warm);
        Ok(Self { entry, competitor: entry.on(task)?, input, job, cache })
    }

    /// Prepares and searches at full speed, with the cache as the trial wants it.
    pub fn run(self, repeats: Repeats, meter: &mut dyn Meter) -> anyhow::Result<Option<Checksum>> {
        match self.cache {
            Cache::Warm => self.competitor.repeat(self.input, self.job, repeats, meter),
            Cache::Cold => {
                let meter = &mut cache::Evicting::new(meter, self.entry);
                self.competitor.repeat(self.input, self.job, repeats, meter)
            }
        }
    }
}
