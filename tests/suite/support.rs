//! Running the binary, and reading what it writes.
#![allow(dead_code, reason = "two test executables share this file")]

use std::collections::BTreeMap;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::time::Duration;

use proptest::test_runner::{Config, RngSeed};

pub type Row = BTreeMap<String, String>;

pub fn seeded(cases: u32) -> Config {
    Config {
        cases,
        rng_seed: RngSeed::Fixed(24522),
        failure_persistence: None,
        ..Config::default()
    }
}

pub fn gzip(bytes: impl AsRef<[u8]>) -> Vec<u8> {
    let mut encoder = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    encoder.write_all(bytes.as_ref()).and_then(|()| encoder.finish()).unwrap()
}

/// With a byte order mark, as Windows saves it.
pub fn utf16(text: &str) -> Vec<u8> {
    "\u{FEFF}".encode_utf16().chain(text.encode_utf16()).flat_map(u16::to_le_bytes).collect()
}

pub fn fixture(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures").join(name)
}

/// An empty folder to run commands in.
pub struct Sandbox {
    dir: tempfile::TempDir,
    program: PathBuf,
}

#[derive(Debug)]
pub struct Output {
    pub code: i32,
    pub stdout: String,
    pub stderr: String,
}

/// Tells the executable of the faulty matchers to be a command line.
pub const AS_CLI: &str = "NEEDLEWORK_TEST_AS_CLI";

impl Sandbox {
    pub fn new() -> Self {
        Self::of(env!("CARGO_BIN_EXE_needlework").into())
    }

    pub fn of(program: PathBuf) -> Self {
        Self { dir: tempfile::tempdir().unwrap(), program }
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.dir.path().join(name)
    }

    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) -> &Self {
        std::fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        std::fs::write(self.path(name), contents).unwrap();
        self
    }

    pub fn read(&self, name: &str) -> String {
        std::fs::read_to_string(self.path(name)).unwrap_or_else(|error| panic!("{name}: {error}"))
    }

    /// Writes `e.ron`, with the least sampling.
    pub fn experiment(&self, fields: &str) -> &Self {
        self.write("e.ron", format!("Experiment(sample_ms: 0, {fields})"))
    }

    /// Arguments are split at spaces, and `~` stands for a space within one.
    pub fn command(&self, arguments: &str) -> std::process::Command {
        let mut command = std::process::Command::new(&self.program);
        command.args(arguments.split_whitespace().map(|word| word.replace('~', " ")));
        command.current_dir(self.dir.path()).env(AS_CLI, "1");
        command
    }

    pub fn pipe(&self, arguments: &str, input: impl Into<Vec<u8>>) -> Output {
        Output::of(self.command(arguments), input)
    }

    /// Runs after a shell command, such as a `ulimit`.
    pub fn run_under(&self, setting: &str, arguments: &str) -> Output {
        let mut shell = std::process::Command::new("sh");
        shell.args(["-c", &format!("{setting}; exec \"$0\" {arguments}")]).arg(&self.program);
        shell.current_dir(self.dir.path()).env(AS_CLI, "1");
        Output::of(shell, "")
    }

    pub fn run(&self, arguments: &str) -> Output {
        self.pipe(arguments, "")
    }

    pub fn rows(&self, dir: &str) -> Vec<Row> {
        csv::Reader::from_path(self.path(dir).join("results.csv"))
            .unwrap()
            .deserialize()
            .map(Result::unwrap)
            .collect()
    }

    pub fn column(&self, dir: &str, name: &str) -> Vec<String> {
        self.rows(dir).iter().map(|row| row[name].clone()).collect()
    }

    /// The rows, less the columns that depend on the clock.
    pub fn untimed_rows(&self, dir: &str) -> Vec<Row> {
        let mut rows = self.rows(dir);
        let varies = |name: &str| {
            name.contains("_ns")
                || name.ends_with("_misses")
                || ["samples", "cycles", "instructions"].contains(&name)
        };
        rows.iter_mut().for_each(|row| row.retain(|name, _| !varies(name)));
        rows
    }
}

impl Output {
    pub fn of(command: std::process::Command, input: impl Into<Vec<u8>>) -> Self {
        let mut command = assert_cmd::Command::from_std(command);
        let output = command.write_stdin(input).timeout(Duration::from_secs(300)).output().unwrap();
        let text = |bytes: &[u8]| String::from_utf8_lossy(bytes).into_owned();
        Self {
            code: output.status.code().unwrap_or(-1),
            stdout: text(&output.stdout),
            stderr: text(&output.stderr),
        }
    }

    #[track_caller]
    pub fn exits(self, code: i32) -> Self {
        assert_eq!(self.code, code, "{self:#?}");
        self
    }

    #[track_caller]
    pub fn ok(self) -> String {
        self.exits(0).stdout
    }

    #[track_caller]
    pub fn says(self, parts: &[&str]) -> Self {
        for part in parts {
            assert!(
                self.stdout.contains(part) || self.stderr.contains(part),
                "no `{part}` in {self:#?}"
            );
        }
        self
    }

    #[track_caller]
    pub fn refuses(self, parts: &[&str]) {
        assert_eq!(self.exits(2).says(parts).stdout, "");
    }
}
