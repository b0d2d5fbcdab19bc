//! What a worker or a program says, and how it ended.

use std::io::{BufRead, BufReader, Read};
use std::process::ExitStatus;

/// The longest line that is read whole.
const MAX_LINE: u64 = 16 << 20;

pub fn lines(pipe: impl Read) -> impl Iterator<Item = String> {
    let mut reader = BufReader::new(pipe);
    std::iter::from_fn(move || {
        let mut line = Vec::new();
        let read = reader.by_ref().take(MAX_LINE).read_until(b'\n', &mut line).ok()?;
        (read > 0).then(|| String::from_utf8_lossy(&line).into_owned())
    })
}

/// The start of the last line, apart from the notes that Rust adds after a panic's message.
pub fn last_error_line(pipe: impl Read) -> Option<String> {
    let last =
        lines(pipe).filter(|line| !line.trim().is_empty() && !line.starts_with("note: ")).last();
    last.map(|line| line.trim().chars().take(300).collect())
}

pub fn describe_exit(status: ExitStatus, last_error_line: Option<String>) -> String {
    let status = status.to_string().replace(" (core dumped)", "");
    last_error_line.map_or(status.clone(), |line| format!("{line} ({status})"))
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_long_error_is_told_by_its_start() {
        let errors = format!("first\nCause: {}\n\n", "x".repeat(1000));
        assert!(super::last_error_line(errors.as_bytes()).unwrap().starts_with("Cause: x"));
    }
}
