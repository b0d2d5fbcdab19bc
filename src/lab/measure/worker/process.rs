//! One worker process, as the runner sees it.

use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, ExitStatus, Stdio};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::thread;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail};
use serde_json::Value;
use tempfile::TempDir;

use super::{MARK, Message};
use crate::lab::competitor::outcome::{crash, last_error_line, lines};
use crate::lab::competitor::program::Leftovers;
use crate::lab::competitor::{Entry, temporary_folder};
use crate::lab::measure::Outcome;
use crate::lab::results::Status;

/// The runner waits for a deadline in steps this long. If the run is suspended, only one step is taken
/// off the time that is left.
const TICK: Duration = Duration::from_millis(100);
/// A step that takes this long means that the run was stopped, as by Ctrl-Z.
const PAUSE: Duration = Duration::from_millis(600);

/// Something that happened to a request and was not the algorithm's doing.
pub enum Interference {
    Paused,
    Killed,
}

/// Variables of the environment, with their values.
pub type Variables = &'static [(&'static str, &'static str)];

/// It is killed when dropped.
pub struct Process {
    child: Child,
    messages: Receiver<Message>,
    last_error_line: Receiver<String>,
    leftovers: Leftovers,
    /// Where it runs, if its algorithm may write files.
    _folder: Option<TempDir>,
}

impl Process {
    pub fn spawn(service: &str, entry: &Entry, variables: Variables) -> Result<Self> {
        let mut command = Command::new(own_executable()?);
        #[cfg(unix)]
        {
            use std::os::unix::process::CommandExt;

            command.arg0(std::env::args_os().next().unwrap_or_default());
            // A program's worker gets a process group of its own, so that Ctrl-C cannot kill it before
            // it has killed the program. It still ends when the runner's pipe closes.
            if !entry.abilities.in_process {
                command.process_group(0);
            }
        }
        command.args(["worker", service]).args(entry.worker_arguments()).env("RUST_BACKTRACE", "0");
        command.envs(variables.iter().copied());
        // Published indexes build themselves in files, and leave those in the current folder.
        let writes_files = entry.is_plugin() && entry.is_index();
        let folder = writes_files.then(temporary_folder).transpose()?;
        if let Some(folder) = &folder {
            command.arg("--folder").arg(folder.path());
        }
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        let mut child = command.spawn().context("cannot start a worker process")?;
        let (stdout, stderr) =
            child.stdout.take().zip(child.stderr.take()).context("the worker has no pipes")?;

        let (sender, messages) = mpsc::channel();
        thread::spawn(move || {
            lines(stdout)
                .filter_map(|line| serde_json::from_str(line.split_once(MARK)?.1).ok())
                .try_for_each(|message| sender.send(message))
        });
        let (sender, last_error) = mpsc::channel();
        thread::spawn(move || last_error_line(stderr).map(|line| sender.send(line)));
        let leftovers = Leftovers::NONE;
        Ok(Self { child, messages, last_error_line: last_error, leftovers, _folder: folder })
    }

    pub fn ask(&mut self, request: &str) -> Result<(Result<Value, Outcome>, Option<Interference>)> {
        let mut last_tick = Instant::now();
        // If the worker is dead, the closed channel below says so.
        let _ = self
            .child
            .stdin
            .as_mut()
            .map(|stdin| stdin.write_all(format!("{request}\n").as_bytes()));
        let (mut time_left, mut interference) = (Duration::MAX, None);
        let reply = loop {
            let step = time_left.min(TICK);
            let message = self.messages.recv_timeout(step);
            if last_tick.elapsed() > PAUSE {
                interference = Some(Interference::Paused);
            }
            last_tick = Instant::now();
            match message {
                Ok(Message::Deadline(time)) => time_left = time.unwrap_or(Duration::MAX),
                Ok(Message::Leftovers(leftovers)) => self.leftovers = leftovers,
                Ok(Message::Reply(reply)) => break reply,
                Ok(Message::Error(cause)) => bail!(cause),
                Err(RecvTimeoutError::Timeout) if step < time_left => time_left -= step,
                Err(RecvTimeoutError::Timeout) => break Err(Outcome::new(Status::Timeout, "")),
                Err(RecvTimeoutError::Disconnected) => {
                    let last_line = self.last_error_line.recv_timeout(Duration::from_secs(2));
                    // The worker may only have closed its output, so it is killed. If it is already
                    // dead, that does not change its exit status.
                    let _ = self.child.kill();
                    let status = self.child.wait()?;
                    interference = was_killed(status).then_some(Interference::Killed);
                    break Err(crash(status, last_line.ok()));
                }
            }
        };
        Ok((reply, interference))
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
        for message in self.messages.try_iter() {
            if let Message::Leftovers(leftovers) = message {
                self.leftovers = leftovers;
            }
        }
        self.leftovers.remove();
    }
}

/// On Linux this is the running image, even if a rebuild has replaced the file.
fn own_executable() -> Result<PathBuf> {
    let image = Path::new("/proc/self/exe");
    if cfg!(target_os = "linux") && image.exists() {
        Ok(image.into())
    } else {
        std::env::current_exe().context("cannot find this executable")
    }
}

/// Whether it ended by a signal that people and schedulers send, and faulty code does not raise.
#[cfg(unix)]
fn was_killed(status: ExitStatus) -> bool {
    matches!(
        std::os::unix::process::ExitStatusExt::signal(&status),
        Some(libc::SIGKILL | libc::SIGINT | libc::SIGTERM | libc::SIGHUP | libc::SIGQUIT)
    )
}

#[cfg(not(unix))]
fn was_killed(status: ExitStatus) -> bool {
    const WINDOWS_CONTROL_C_EXIT: i32 = 0xC000_013A_u32 as i32;
    status.code() == Some(WINDOWS_CONTROL_C_EXIT)
}
