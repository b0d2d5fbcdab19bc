//! Studying one algorithm: is it right, what does it cost, what hurts it most, and what does it do?

pub mod analyse;
mod batch;
pub mod check;
pub mod dot;
pub mod hunt;
pub mod trace;

use serde::{Deserialize, Serialize};

use crate::probe::Counts;

/// One of the probe's two counts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, clap::ValueEnum)]
pub enum Count {
    Comparisons,
    Reads,
}

impl Count {
    pub fn of(self, counts: Counts) -> u64 {
        match self {
            Self::Comparisons => counts.comparisons,
            Self::Reads => counts.reads,
        }
    }

    pub fn unit(self) -> &'static str {
        match self {
            Self::Comparisons => "comparisons",
            Self::Reads => "reads",
        }
    }
}
