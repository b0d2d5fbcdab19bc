//! What a task's suite is made of.

use std::time::Duration;

use anyhow::Result;
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::shrink::Shrinker;
use crate::lab::competitor::Entry;
use crate::lab::family::Random;
use crate::lab::measure::Trial;
use crate::lab::task::{Input, Task};

/// One input, in a form that can be sent to a worker and shrunk.
pub trait Example: Clone + PartialEq + Serialize + DeserializeOwned + Send + 'static {
    /// The name of the worker's service for this type.
    const SERVICE: &'static str;

    /// The whole suite of the named task for this algorithm, with small examples early.
    fn suite(task: &str, entry: &Entry) -> Vec<Self>;

    /// One more example, with patterns of about `m` symbols at most, if the task can draw them.
    fn random(_task: &str, _m: usize, _: &Entry, _: &mut Random) -> Option<Self> {
        None
    }

    /// `count` examples whose patterns have exactly `m` symbols, the simplest first, if the task can
    /// make them.
    fn of_length(_m: usize, _count: usize) -> Vec<Self> {
        Vec::new()
    }

    fn task(&self) -> &'static Task;

    fn input(&self) -> Box<dyn Input>;

    /// n, and m for each pattern.
    fn sizes(&self) -> (usize, Vec<usize>);

    /// Whether the algorithm must be able to answer it. Shrinking keeps to these.
    fn is_valid(&self, entry: &Entry) -> bool;

    /// How many of its searches reach the algorithm.
    fn searches(&self) -> usize {
        1
    }

    /// Tries each way to make the shrinker's example smaller.
    fn shrink_once(shrinker: &mut Shrinker<Self>) -> Result<()>;

    /// Lines that show it to people. By default they are the judge's format.
    fn show(&self) -> Vec<String> {
        let mut text = b"  input:\n".to_vec();
        for (_, write) in self.input().files() {
            write(&mut text).expect("writing to memory cannot fail");
        }
        String::from_utf8_lossy(&text).lines().map(String::from).collect()
    }

    /// Whether the algorithm reported every text symbol that affected it, as far as that can be tested.
    fn reports_its_reads(&self, _: Trial) -> Result<bool> {
        Ok(true)
    }
}

pub fn longest_pattern(example: &impl Example) -> usize {
    example.sizes().1.into_iter().max().unwrap_or(0)
}

pub fn symbols(example: &impl Example) -> usize {
    let (n, lengths) = example.sizes();
    lengths.iter().map(|m| n + m + 16).sum()
}

/// Enough, in an unoptimised build, to compare up to 64 symbols of every window. Any longer is a hang.
pub fn time_limit(examples: &[impl Example], entry: &Entry) -> Duration {
    let steps = |(n, lengths): (usize, Vec<usize>)| -> usize {
        lengths.iter().map(|&m| n * m.clamp(1, 64)).sum()
    };
    let steps: usize = examples.iter().map(|example| steps(example.sizes())).sum();
    let limit = Duration::from_secs(2) + Duration::from_nanos(500 * steps as u64);
    // An interpreter is slow to start and to run.
    limit * if entry.abilities.in_process { 1 } else { 5 }
}
