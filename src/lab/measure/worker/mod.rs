//! Running algorithms in another process, so that a crash or a hang is only a result.
//!
//! The worker is this executable, started again. The process that starts it is the runner. The worker
//! reads one JSON request per line. Its own lines of output start with `MARK`, to tell them from
//! anything that an algorithm prints.

mod client;
mod process;
mod server;

use std::time::Duration;

use serde::{Deserialize, Serialize};

pub use self::client::{FirstFailure, Worker};
pub use self::server::{serve, set_deadline};
use super::Outcome;
use crate::lab::competitor::program::Leftovers;

const MARK: &str = "@needlework ";

#[derive(Serialize, Deserialize)]
enum Message {
    /// Kill the worker unless it replies or sets a new deadline within this time. Each request starts
    /// with no deadline.
    Deadline(Option<Duration>),
    /// What a program would leave behind if the worker ended now.
    Leftovers(Leftovers),
    Reply(Result<serde_json::Value, Outcome>),
    /// The request could not be served, through no fault of the algorithm.
    Error(String),
}
