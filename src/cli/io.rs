//! Standard input, output and error.

use std::fmt::Display;
use std::fs::File;
use std::io::{self, BufRead, BufReader, BufWriter, Read, Stdout, Write};
use std::path::Path;

use anyhow::Context;
use indicatif::{ProgressBar, ProgressStyle};

use crate::lab::formats::one_line;

/// A file, or standard input if there is none or it is `-`.
pub struct Reader {
    pub name: String,
    /// Its errors do not name the input.
    pub source: BufReader<Box<dyn Read + Send>>,
    /// Zero if it is not known.
    pub len: u64,
}

pub fn is_stdin(path: Option<&Path>) -> bool {
    path.is_none_or(|path| path == Path::new("-"))
}

impl Reader {
    pub fn open(path: Option<&Path>) -> anyhow::Result<Self> {
        let Some(path) = path.filter(|_| !is_stdin(path)) else {
            let source = BufReader::new(Box::new(io::stdin()) as _);
            return Ok(Self { name: "standard input".into(), source, len: 0 });
        };
        let name = path.display().to_string();
        let file = File::open(path).context(name.clone())?;
        let len = file.metadata().map_or(0, |metadata| metadata.len());
        Ok(Self { name, source: BufReader::new(Box::new(file)), len })
    }

    /// The first bytes to arrive, which are still there to be read.
    pub fn peek(&mut self) -> &[u8] {
        self.source.fill_buf().unwrap_or_default()
    }

    /// A file over the limit is refused without being read.
    pub fn read_all(&mut self, limit: usize) -> anyhow::Result<Vec<u8>> {
        let too_large = format!("{}: it is over the limit of {limit} bytes", self.name);
        anyhow::ensure!(self.len <= limit as u64, too_large);
        let mut bytes = Vec::new();
        self.take(limit as u64 + 1).read_to_end(&mut bytes)?;
        anyhow::ensure!(bytes.len() <= limit, too_large);
        Ok(bytes)
    }

    pub fn read_text(&mut self, limit: usize) -> anyhow::Result<String> {
        crate::lab::formats::decode_text(&self.read_all(limit)?).context(self.name.clone())
    }

    /// Runs `reader` on it, and puts its name before any error.
    pub fn parse<T>(
        &mut self,
        reader: impl FnOnce(&mut (dyn Read + Send)) -> anyhow::Result<T>,
    ) -> anyhow::Result<T> {
        reader(&mut self.source).context(self.name.clone())
    }
}

/// Its errors name the input.
impl Read for Reader {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let named =
            |error: io::Error| io::Error::new(error.kind(), format!("{}: {error}", self.name));
        self.source.read(buffer).map_err(named)
    }
}

/// Buffered standard output whose errors say so.
pub struct Output(BufWriter<Stdout>);

impl Output {
    pub fn new() -> Self {
        Self(BufWriter::with_capacity(64 << 10, io::stdout()))
    }
}

#[cold]
fn named(error: io::Error) -> io::Error {
    io::Error::new(error.kind(), format!("cannot write to standard output: {error}"))
}

impl Write for Output {
    #[inline]
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0.write(bytes).map_err(named)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.0.flush().map_err(named)
    }
}

/// One line on standard error. Unlike `eprintln!`, it does not panic if that is closed.
pub fn say(message: impl Display) {
    let _ = writeln!(io::stderr(), "{}", one_line(&message.to_string()));
}

/// Drawn only if standard error is a terminal.
pub fn progress_bar(len: u64) -> ProgressBar {
    let style = ProgressStyle::with_template("{bar:24} {percent:>3}% {elapsed:>3} {wide_msg}")
        .expect("the template is valid");
    ProgressBar::new(len).with_style(style).with_finish(indicatif::ProgressFinish::AndClear)
}
