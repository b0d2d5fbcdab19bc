//! Signs of life from a command that takes long.

use std::sync::mpsc::{self, RecvTimeoutError, Sender};
use std::thread;
use std::time::Duration;

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

use super::io::say;
use crate::lab::report::units::whole;

/// The first pause between two lines, and the longest. Each is twice the one before.
const PAUSES: (Duration, Duration) = (Duration::from_secs(1), Duration::from_secs(30));

/// Drawn only if standard error is a terminal.
pub fn progress_bar(len: u64) -> ProgressBar {
    let style = ProgressStyle::with_template("{bar:24} {percent:>3}% {elapsed:>3} {wide_msg}")
        .expect("the template is valid");
    ProgressBar::new(len).with_style(style).with_finish(ProgressFinish::AndClear)
}

/// A bar, or where none is drawn, a line with its message now and then. Quick work prints no line.
pub struct Progress {
    pub bar: ProgressBar,
    /// Dropping it ends the lines.
    _is_working: Sender<()>,
}

impl Progress {
    pub fn of_steps(steps: u64, message: String) -> Self {
        let bar = progress_bar(steps);
        bar.enable_steady_tick(PAUSES.0);
        Self::start(bar.with_message(message))
    }

    /// For work whose length is not known.
    pub fn of_stages(first: &str) -> Self {
        Self::start(ProgressBar::hidden().with_message(first.to_owned()))
    }

    pub fn of_indexing(algorithm: &str, symbols: usize) -> Self {
        Self::of_stages(&format!("{algorithm} is indexing {} symbols", whole(symbols as u64)))
    }

    fn start(bar: ProgressBar) -> Self {
        let ((_is_working, working), watched) = (mpsc::channel(), bar.downgrade());
        thread::spawn(move || {
            let mut pause = PAUSES.0;
            while working.recv_timeout(pause) == Err(RecvTimeoutError::Timeout) {
                let Some(bar) = watched.upgrade().filter(ProgressBar::is_hidden) else { return };
                say(format_args!("{} s: {}", bar.elapsed().as_secs(), bar.message()));
                pause = PAUSES.1.min(2 * pause);
            }
        });
        Self { bar, _is_working }
    }
}
