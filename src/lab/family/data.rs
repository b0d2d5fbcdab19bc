//! Opening a case's data files.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use anyhow::{Context, ensure};

use super::Result;
use crate::lab::formats::contents::{self, Source};

/// The size as it is stored. It must be a regular file, as each worker reads it again.
pub fn size(path: &Path) -> Result<usize> {
    let metadata = path.metadata().with_context(|| path.display().to_string())?;
    ensure!(metadata.is_file(), "{}: it is not a regular file", path.display());
    Ok(metadata.len().try_into().unwrap_or(usize::MAX))
}

/// Runs `reader` on the file's bytes, and puts its name before any error.
pub fn with_bytes<T>(path: &Path, reader: impl FnOnce(Source) -> Result<T>) -> Result<T> {
    size(path)?;
    let read = File::open(path).map_err(Into::into).and_then(|file| reader(Box::new(file)));
    read.with_context(|| path.display().to_string())
}

/// The same on its [`contents`].
pub fn with_contents<T>(path: &Path, reader: impl FnOnce(Source) -> Result<T>) -> Result<T> {
    with_bytes(path, |bytes| reader(contents::open(bytes)?))
}

/// A reader of the first `len` bytes, or of all if there are fewer.
pub fn first(len: usize) -> impl FnOnce(Source) -> Result<Vec<u8>> {
    move |source| {
        let mut bytes = Vec::with_capacity(len);
        source.take(len as u64).read_to_end(&mut bytes)?;
        Ok(bytes)
    }
}
