//! A run's folder: reading it, and adding to it without ever losing what it holds.

use std::fs::{self, File, OpenOptions, TryLockError};
use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::{Context, bail};

use super::{Kit, Manifest, Row, Run, csv_file, kit};
use crate::lab::formats::{contents, write_file};

const ROWS: &str = "results.csv";
const MANIFEST: &str = "run.json";
/// Everything that a run or its report writes, apart from a kit. The manifest is moved last, so that a folder whose move
/// was interrupted is still recognised as a run.
const OWN: [&str; 8] =
    [kit::APART, "index.html", "summary.md", "plots", "tables", "wrong", ROWS, MANIFEST];

impl Run {
    pub fn load(dir: &Path) -> anyhow::Result<Self> {
        let mut run = Self::empty(Manifest::load(dir)?);
        let rows = dir.join(ROWS);
        let cut_line = read_text(&rows).and_then(|text| csv_file::read(&text, &mut run));
        if let Some(line) = cut_line.with_context(|| rows.display().to_string())? {
            run.notes.push(format!("{}: line {line} is cut off, and is not used.", rows.display()));
        }
        Ok(run)
    }
}

impl Manifest {
    pub fn load(dir: &Path) -> anyhow::Result<Self> {
        let path = dir.join(MANIFEST);
        let manifest = read_text(&path).and_then(|text| Self::parse(&text));
        manifest.with_context(|| path.display().to_string())
    }
}

fn read_text(path: &Path) -> anyhow::Result<String> {
    let source = contents::open(File::open(path)?)?;
    contents::into_text(contents::read_all(source, isize::MAX as usize)?)
}

/// A folder that this process alone may write to.
pub struct Folder {
    dir: PathBuf,
    _lock: File,
}

impl Folder {
    pub fn lock(dir: &Path) -> anyhow::Result<Self> {
        let lock = fs::create_dir_all(dir)
            .and_then(|()| OpenOptions::new().create(true).append(true).open(dir.join(".lock")));
        let lock = lock.with_context(|| format!("cannot write to {}", dir.display()))?;
        // Some cluster file systems have no locks, which is no reason to refuse them.
        if let Err(TryLockError::WouldBlock) = lock.try_lock() {
            bail!("{}: another run is writing here", dir.display());
        }
        Ok(Self { dir: dir.to_owned(), _lock: lock })
    }

    pub fn path(&self) -> &Path {
        &self.dir
    }

    pub fn is_at(&self, dir: &Path) -> bool {
        dir.canonicalize().ok() == self.dir.canonicalize().ok()
    }

    pub fn holds_a_run(&self) -> bool {
        self.dir.join(MANIFEST).exists()
    }

    /// Stores `run` here. Returns the folder that an earlier one was moved to.
    pub fn begin(&self, run: &Run, kit: &Kit) -> anyhow::Result<Option<PathBuf>> {
        let earlier = self.set_aside()?;
        kit.write(&self.dir)?;
        self.write_rows(run)?;
        self.write_manifest(&run.manifest)?;
        Ok(earlier)
    }

    pub fn write_rows(&self, run: &Run) -> anyhow::Result<()> {
        self.replace(ROWS, &csv_file::write(&run.columns, &run.rows, true)?)
    }

    /// Moves whatever a run would overwrite to `earlier/1`, `earlier/2` and so on.
    fn set_aside(&self) -> anyhow::Result<Option<PathBuf>> {
        let mut present = [Kit::names_in(&self.dir), &OWN].concat();
        present.retain(|name| self.dir.join(name).symlink_metadata().is_ok());
        if present.is_empty() {
            return Ok(None);
        }
        let place = self.dir.join(self.first_free(|number| format!("earlier/{number}")));
        let moved = fs::create_dir_all(&place).and_then(|()| {
            present.iter().try_for_each(|name| fs::rename(self.dir.join(name), place.join(name)))
        });
        moved.with_context(|| format!("cannot move the earlier run to {}", place.display()))?;
        Ok(Some(place))
    }

    /// The first of the names numbered from 1 that nothing here has.
    fn first_free(&self, name: fn(u64) -> String) -> String {
        (1..).map(name).find(|name| !self.dir.join(name).exists()).unwrap_or_default()
    }

    pub fn write_manifest(&self, manifest: &Manifest) -> anyhow::Result<()> {
        self.replace(MANIFEST, (serde_json::to_string(manifest)? + "\n").as_bytes())
    }

    /// Writes a file in one step, so that a crash leaves either the old one or the new.
    fn replace(&self, name: &str, contents: &[u8]) -> anyhow::Result<()> {
        let (draft, path) = (self.dir.join(format!(".{name}.new")), self.dir.join(name));
        File::create(&draft)
            .and_then(|mut file| file.write_all(contents).and_then(|()| file.sync_all()))
            .and_then(|()| fs::rename(&draft, &path))
            .with_context(|| format!("cannot write {}", path.display()))
    }

    /// Like [`begin`](Self::begin), for a run that was read from `sources`.
    pub fn store_copy(&self, run: &Run, sources: &[PathBuf]) -> anyhow::Result<Option<PathBuf>> {
        let earlier = self.begin(run, &Kit::read(&sources[0])?)?;
        for source in sources {
            // A source in this very folder has just been set aside.
            self.copy_replays(earlier.as_ref().filter(|_| self.is_at(source)).unwrap_or(source))?;
        }
        Ok(earlier)
    }

    /// Copies the saved wrong answers of another folder, which its rows point to.
    fn copy_replays(&self, source: &Path) -> anyhow::Result<()> {
        let children = |dir: PathBuf| fs::read_dir(dir).into_iter().flatten().flatten();
        for case in children(source.join("wrong")) {
            for file in children(case.path()).filter(|file| file.path().is_file()) {
                let (path, to) = (file.path(), self.dir.join("wrong").join(case.file_name()));
                let contents = fs::read(&path).with_context(|| path.display().to_string())?;
                write_file(&to.join(file.file_name()), contents)?;
            }
        }
        Ok(())
    }

    /// Rewrites `results.csv` in the standard form, so that rows can be appended. If that changes the
    /// file, a copy of the old one is kept, and its path is returned.
    pub fn reopen(&self, run: &Run) -> anyhow::Result<Option<PathBuf>> {
        let path = self.dir.join(ROWS);
        let old = fs::read(&path).with_context(|| path.display().to_string())?;
        let new = csv_file::write(&run.columns, &run.rows, true)?;
        if old == new {
            return Ok(None);
        }
        let copy = self.first_free(|number| format!("results-before-resume-{number}.csv"));
        self.replace(&copy, &old)?;
        self.replace(ROWS, &new)?;
        Ok(Some(self.dir.join(copy)))
    }

    /// Adds rows in one write, and waits until they are on the disk.
    pub fn append(&self, columns: &[String], rows: &[Row]) -> anyhow::Result<()> {
        let path = self.dir.join(ROWS);
        let write = || -> anyhow::Result<()> {
            let mut file = OpenOptions::new().append(true).open(&path)?;
            file.write_all(&csv_file::write(columns, rows, false)?)?;
            Ok(file.sync_data()?)
        };
        let advice = "the rows so far are safe, and --resume goes on from them";
        write().with_context(|| format!("cannot write {}; {advice}", path.display()))
    }
}
