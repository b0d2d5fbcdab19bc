//! The files in a run's folder that repeat the run.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use crate::lab::formats::write_file;

pub const EXPERIMENT: &str = "experiment.ron";
pub const SOURCES: &str = "sources";
pub const SCRIPT: &str = "repeat.sh";
/// The start of every script. It tells a kit from a user's own files of the same names.
pub const SCRIPT_START: &str = "#!/bin/sh\n# Written by needlework.";
/// Where the kit goes if the user has files of its names.
pub const APART: &str = "as-run";
const NAMES: [&str; 3] = [EXPERIMENT, SOURCES, SCRIPT];

/// Each file's path within the folder, and its contents.
pub struct Kit(pub Vec<(PathBuf, Vec<u8>)>);

impl Kit {
    /// Its names, if those in `dir` are a kit's.
    pub(super) fn names_in(dir: &Path) -> &'static [&'static str] {
        let script = fs::read(dir.join(SCRIPT)).unwrap_or_default();
        if script.starts_with(SCRIPT_START.as_bytes()) { &NAMES } else { &[] }
    }

    /// The kit of the run in `dir`. It is empty if the run has none.
    pub(super) fn read(dir: &Path) -> Result<Self> {
        let (apart, mut files) = (dir.join(APART), Vec::new());
        let dir = if apart.is_dir() { &apart } else { dir };
        let mut unread = Vec::from_iter(Self::names_in(dir).iter().map(|name| dir.join(name)));
        while let Some(path) = unread.pop() {
            if path.is_file() {
                let contents = fs::read(&path).with_context(|| path.display().to_string())?;
                files.push((path.strip_prefix(dir)?.into(), contents));
            }
            unread.extend(
                fs::read_dir(path).into_iter().flatten().flatten().map(|child| child.path()),
            );
        }
        Ok(Self(files))
    }

    /// `dir` must hold no other kit.
    pub(super) fn write(&self, dir: &Path) -> Result<()> {
        let is_taken = NAMES.iter().any(|name| dir.join(name).symlink_metadata().is_ok());
        let dir = if is_taken { &dir.join(APART) } else { dir };
        for (name, contents) in &self.0 {
            let path = dir.join(name);
            write_file(&path, contents)?;
            // Some file systems have no permissions. `sh repeat.sh` works there.
            #[cfg(unix)]
            if name == Path::new(SCRIPT) {
                let _ =
                    fs::set_permissions(path, std::os::unix::fs::PermissionsExt::from_mode(0o755));
            }
        }
        Ok(())
    }
}
