//! The worker's side.

use std::io::{self, Write};
use std::sync::{Mutex, mpsc};
use std::time::Duration;
use std::{process, thread};

use serde::de::DeserializeOwned;
use serde_json::Value;

use super::{MARK, Message};
use crate::lab::competitor::program::{Leftovers, report_leftovers_to};
use crate::lab::measure::Outcome;
use crate::lab::measure::limits::{keep_heap_warm, limit_memory};

/// The limit until a request sets its own.
const FIRST_MEMORY_LIMIT: u64 = 2 << 30;

static LEFTOVERS: Mutex<Leftovers> = Mutex::new(Leftovers::NONE);

/// Answers requests until the runner goes away. An error may be an [`Outcome`].
pub fn serve<Request: DeserializeOwned>(
    mut handle: impl FnMut(Request) -> anyhow::Result<Value>,
) -> ! {
    serve_lines(&mut |line| handle(serde_json::from_str(line)?))
}

fn serve_lines(handle: &mut dyn FnMut(&str) -> anyhow::Result<Value>) -> ! {
    keep_heap_warm();
    limit_memory(FIRST_MEMORY_LIMIT);
    std::panic::set_hook(Box::new(|panic| eprintln!("{}", panic.to_string().replace('\n', " "))));
    report_leftovers_to(|leftovers| {
        send(&Message::Leftovers(leftovers.clone()));
        *LEFTOVERS.lock().expect("nothing panics while it is locked") = leftovers;
    });
    // However the runner ends, this pipe closes. A thread sees that even during an endless search.
    let (sender, requests) = mpsc::channel();
    thread::spawn(move || {
        let _ = io::stdin().lines().map_while(Result::ok).try_for_each(|line| sender.send(line));
        // Holding the lock keeps the next program from starting.
        let leftovers = LEFTOVERS.lock().expect("nothing panics while it is locked");
        leftovers.remove();
        process::exit(0)
    });
    for line in requests {
        send(&match handle(&line).map_err(Outcome::of_error) {
            Ok(value) => Message::Reply(Ok(value)),
            Err(Ok(outcome)) => Message::Reply(Err(outcome)),
            Err(Err(error)) => Message::Error(format!("{error:#}")),
        });
    }
    process::exit(0)
}

/// Asks the runner to kill this worker unless it replies or sets a new deadline within `time`. `None`
/// removes the deadline, for work that is not the algorithm's.
pub fn set_deadline(time: Option<Duration>) {
    send(&Message::Deadline(time));
}

fn send(message: &Message) {
    let json = serde_json::to_string(message).expect("a message has a JSON form");
    // A runner that has gone is noticed on the other pipe.
    let _ = writeln!(io::stdout(), "{MARK}{json}");
}
