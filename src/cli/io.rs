//! Standard input, output and error.

use std::fmt::Display;
use std::fs::File;
use std::io::{self, BufWriter, Read, Stdout, Write};
use std::path::Path;

use anyhow::Context;

use crate::lab::formats::contents::{self, Source};
use crate::lab::formats::one_line;

/// A file, or standard input if there is none or it is `-`.
pub struct Reader {
    pub name: String,
    /// Its errors do not name the input.
    pub source: Source<'static>,
    /// The file's size as it is stored, or zero if that is not known.
    len: u64,
}

pub fn is_stdin(path: Option<&Path>) -> bool {
    path.is_none_or(|path| path == Path::new("-"))
}

impl Reader {
    /// Reads the bytes as they are.
    pub fn raw(path: Option<&Path>) -> anyhow::Result<Self> {
        let Some(path) = path.filter(|_| !is_stdin(path)) else {
            return Ok(Self {
                name: "standard input".into(),
                source: Box::new(io::stdin()),
                len: 0,
            });
        };
        let name = path.display().to_string();
        let file = File::open(path).context(name.clone())?;
        let len = file.metadata().map_or(0, |metadata| metadata.len());
        Ok(Self { name, source: Box::new(file), len })
    }

    /// Reads the [`contents`].
    pub fn open(path: Option<&Path>) -> anyhow::Result<Self> {
        Self::raw(path)?.convert(contents::open)
    }

    pub fn convert(
        self,
        convert: impl FnOnce(Source<'static>) -> anyhow::Result<Source<'static>>,
    ) -> anyhow::Result<Self> {
        Ok(Self { source: convert(self.source).context(self.name.clone())?, ..self })
    }

    /// Lets `look` see the start, which it must put back.
    pub fn look_ahead<T>(
        self,
        look: impl FnOnce(Source<'static>) -> io::Result<(T, Source<'static>)>,
    ) -> anyhow::Result<(T, Self)> {
        let (seen, source) = look(self.source).context(self.name.clone())?;
        Ok((seen, Self { source, ..self }))
    }

    /// A file over the limit is refused without being read.
    pub fn read_all(self, limit: usize) -> anyhow::Result<Vec<u8>> {
        let fits = contents::refuse_size(self.len, limit);
        self.parse(|source| fits.and_then(|()| contents::read_all(source, limit)))
    }

    /// Runs `reader` on it, and puts its name before any error.
    pub fn parse<T>(self, reader: impl FnOnce(Source) -> anyhow::Result<T>) -> anyhow::Result<T> {
        reader(self.source).context(self.name)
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
pub struct Output {
    buffer: BufWriter<Stdout>,
    /// A command whose exit code is its verdict must reach that, even if nobody reads its output.
    outlives_reader: bool,
}

impl Output {
    pub fn new(outlives_reader: bool) -> Self {
        Self { buffer: BufWriter::with_capacity(64 << 10, io::stdout()), outlives_reader }
    }

    /// `unread` stands for success if the failure does not matter.
    #[cold]
    fn fail<T>(&self, error: io::Error, unread: T) -> io::Result<T> {
        if self.outlives_reader && error.kind() == io::ErrorKind::BrokenPipe {
            return Ok(unread);
        }
        Err(io::Error::new(error.kind(), format!("cannot write to standard output: {error}")))
    }
}

impl Write for Output {
    #[inline]
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.buffer.write(bytes).or_else(|error| self.fail(error, bytes.len()))
    }

    fn flush(&mut self) -> io::Result<()> {
        self.buffer.flush().or_else(|error| self.fail(error, ()))
    }
}

/// One line on standard error. Unlike `eprintln!`, it does not panic if that is closed.
pub fn say(message: impl Display) {
    let _ = writeln!(io::stderr(), "{}", one_line(&message.to_string()));
}
