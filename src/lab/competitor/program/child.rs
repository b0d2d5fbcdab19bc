//! Running a program once, so that none of its processes or input files is left afterwards.
//!
//! On Unix it leads a process group of its own, which is killed as a whole.

use std::io::Read;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::OnceLock;
use std::thread;

use anyhow::{Context, Result, ensure};
use serde::{Deserialize, Serialize};
use tempfile::TempDir;

use crate::lab::competitor::outcome::{Outcome, crash, last_error_line};
use crate::lab::competitor::{Meter, Phase, temporary_folder};
use crate::lab::results::Status;

const MAX_OUTPUT: u64 = 64 << 10;

/// The process group to kill and the folder to remove if this process ends now.
#[derive(Clone, Serialize, Deserialize)]
pub struct Leftovers {
    group: Option<u32>,
    folder: Option<PathBuf>,
}

static LISTENER: OnceLock<fn(Leftovers)> = OnceLock::new();

/// `listener` is called whenever the leftovers change, so that another process can remove them if this
/// one is killed.
pub fn report_leftovers_to(listener: fn(Leftovers)) {
    LISTENER.get_or_init(|| listener);
}

impl Leftovers {
    pub const NONE: Self = Self { group: None, folder: None };

    fn report(group: Option<u32>, folder: Option<&Path>) {
        if let Some(tell) = LISTENER.get() {
            tell(Self { group, folder: folder.map(PathBuf::from) });
        }
    }

    pub fn remove(&self) {
        if let Some(group) = self.group {
            kill_group(group);
        }
        if let Some(folder) = &self.folder {
            let _ = std::fs::remove_dir_all(folder);
        }
    }
}

#[cfg_attr(not(unix), allow(unused_variables))]
fn kill_group(group: u32) {
    #[cfg(unix)]
    if let Some(leader) = rustix::process::Pid::from_raw(group as i32) {
        let _ = rustix::process::kill_process_group(leader, rustix::process::Signal::KILL);
    }
}

/// A folder for a program's input.
pub struct Scratch(TempDir);

impl Scratch {
    pub fn new() -> Result<Self> {
        let folder = temporary_folder()?;
        Leftovers::report(None, Some(folder.path()));
        Ok(Self(folder))
    }

    pub fn path(&self) -> &Path {
        self.0.path()
    }
}

impl Drop for Scratch {
    fn drop(&mut self) {
        Leftovers::report(None, None);
    }
}

/// Returns the program's output, and the time from its start to its end.
pub fn run(mut command: Command, folder: &Scratch, meter: &mut dyn Meter) -> Result<(String, f64)> {
    let (output, output_end) = std::io::pipe()?;
    let (errors, errors_end) = std::io::pipe()?;
    command.stdout(Stdio::from(output_end)).stderr(Stdio::from(errors_end));
    #[cfg(unix)]
    std::os::unix::process::CommandExt::process_group(&mut command, 0);
    let output = thread::spawn(move || {
        let mut bytes = Vec::new();
        output.take(MAX_OUTPUT).read_to_end(&mut bytes).map(|_| bytes)
    });
    let last_error = thread::spawn(move || last_error_line(errors));

    meter.enter(Phase::Search);
    let cannot_start = |error| Outcome::new(Status::Crashed, format!("it cannot start: {error}"));
    let mut child = command.spawn().map_err(cannot_start)?;
    Leftovers::report(Some(child.id()), Some(folder.path()));
    let status = child.wait()?;
    let process_ns = meter.enter(Phase::Untimed);

    // The pipes close only when its children have ended too.
    kill_group(child.id());
    Leftovers::report(None, Some(folder.path()));
    drop(command);
    let output = output.join().ok().context("cannot read the program's output")??;
    let last_error = last_error.join().unwrap_or_default();
    let was_cut_off = output.len() as u64 == MAX_OUTPUT;
    ensure!(status.success() || was_cut_off, crash(status, last_error));
    Ok((String::from_utf8_lossy(&output).into_owned(), process_ns))
}
