//! Algorithms in C or C++, loaded from shared libraries. They give only a count.
//!
//! [`sources`] finds and compiles them. Each call gets padded [`copies`] of its input.
//!
//! SMART is a research tool with a large collection of string matchers in C. A file that is written for
//! it has [`marks`], which are macros that time its preparation and its search. The clocks that they
//! read are replaced by cheaper [`timers`].
#![allow(unsafe_code, reason = "loads and calls foreign code")]

mod copies;
mod guard;
#[cfg(all(target_os = "linux", target_pointer_width = "64"))]
mod image;
mod marks;
pub mod sources;
mod timers;
mod variables;

use std::ffi::{OsString, c_int};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, OnceLock};

use anyhow::{Result, anyhow, ensure};
use libloading::Library;
use tempfile::TempDir;

use self::copies::Copies;
use self::marks::Marks;
pub use self::variables::Variables;
use super::{
    Abilities, Checksum, Competitor, Entry, Finding, Foreign, Job, Meter, Origin, Phase, Repeats,
    Sink, agreed_checksum,
};
use crate::lab::task::find::{self, Words};
use crate::lab::task::{Input, Task};
use crate::matcher::{About, Unsupported};

type SearchFunction = unsafe extern "C" fn(*mut u8, c_int, *mut u8, c_int) -> c_int;

/// The function's name in C, and in C++ without `extern "C"`.
const FUNCTION_NAMES: [&str; 3] = ["search", "_Z6searchPhiS_i", "_Z6searchPKhiS0_i"];

/// The number of untimed calls that measure a short preparation. The least time is used, as the first
/// call is slowed by the search for the previous pattern.
const REHEARSALS: usize = 3;
/// With this many pieces, what a plugin could keep from rehearsing on one of them is too little to matter.
const MANY_PIECES: usize = 100;

/// Only a worker process ever loads the `library`. If it was compiled into the temporary `folder`, the
/// entry keeps that folder from being removed.
fn entry(name: &str, library: &Path, foreign: Foreign, folder: Option<Arc<TempDir>>) -> Entry {
    let about = About::new("plugin").family("plugin").source("a shared library").uncounted();
    let (loaded, copies) = Default::default();
    let plugin = Plugin { path: library.into(), loaded, copies, _folder: folder };
    let arguments: [OsString; 3] =
        ["--library".into(), library.into(), format!("--name={name}").into()];
    Entry {
        name: name.into(),
        abilities: Abilities { positions: false, in_process: true, heap: false },
        origin: Origin::CommandLine(Foreign { arguments: arguments.into(), ..foreign }),
        ..Entry::new(about, "pattern", vec![Arc::new(plugin)])
    }
}

/// The entry of a library that is already built.
pub fn of_library(name: &str, library: &Path) -> Entry {
    let (source, files) = (Some(library.into()), vec![library.into()]);
    entry(name, library, Foreign { source, files, ..Foreign::default() }, None)
}

struct Plugin {
    path: PathBuf,
    loaded: OnceLock<Result<Loaded, String>>,
    copies: Mutex<Copies>,
    _folder: Option<Arc<TempDir>>,
}

struct Loaded {
    search: SearchFunction,
    marks: Option<Marks>,
    _library: Library,
}

/// With glibc, the library's own symbols take precedence, as it may have a global such as `index` or
/// `y1` that libc defines too.
unsafe fn open_library(path: &Path) -> Result<Library, libloading::Error> {
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    let flags = libc::RTLD_LAZY | libc::RTLD_LOCAL | libc::RTLD_DEEPBIND;
    // SAFETY: the caller vouches for the library.
    unsafe {
        #[cfg(all(target_os = "linux", target_env = "gnu"))]
        return libloading::os::unix::Library::open(Some(path), flags).map(Library::from);
        #[cfg(not(all(target_os = "linux", target_env = "gnu")))]
        Library::new(path)
    }
}

impl Plugin {
    fn loaded(&self) -> Result<&Loaded> {
        // SAFETY: the user named this library on the command line, vouching for its signature. It
        // is loaded only in a worker process of its own, and stays loaded beside its function.
        let load = || unsafe {
            let library = open_library(&self.path)?;
            let function = |name: &str| Some(*library.get::<SearchFunction>(name).ok()?);
            let search = FUNCTION_NAMES.into_iter().find_map(function);
            let search = search.ok_or_else(|| anyhow!("it has no function `search`"))?;
            let marks = Marks::find(&library);
            if marks.is_some() {
                timers::replace_in(&self.path, search as usize)?;
            }
            anyhow::Ok(Loaded { search, marks, _library: library })
        };
        let loaded = self.loaded.get_or_init(|| load().map_err(|error| format!("{error:#}")));
        loaded.as_ref().map_err(|cause| anyhow!("{cause}"))
    }

    fn copies(&self) -> MutexGuard<'_, Copies> {
        self.copies.lock().expect("a panic ends the worker")
    }

    /// One pattern's count in all the pieces. With no `meter`, nothing is timed.
    fn count(
        &self,
        pattern: &[u8],
        words: &Words<u8>,
        mut meter: Option<&mut dyn Meter>,
        may_rehearse: bool,
    ) -> Result<i64> {
        let (Loaded { search, marks, .. }, mut copies) = (self.loaded()?, self.copies());
        // SAFETY: both pointers are into live buffers that are longer than the lengths given. No
        // input is longer than a C int can say.
        let call = |(pattern, text): (&mut [u8], &mut [u8])| unsafe {
            search(
                pattern.as_mut_ptr(),
                pattern.len() as c_int,
                text.as_mut_ptr(),
                text.len() as c_int,
            )
        };
        let (m, mut total, mut prepare_ns) = (pattern.len(), 0, None);
        if let Some(marks) = marks.as_ref().filter(|_| meter.is_some()) {
            timers::measure_a_reading();
            let first = words.pieces().find(|(_, piece)| (1..=piece.len()).contains(&m));
            if let Some((offset, piece)) =
                first.filter(|(_, piece)| may_rehearse && piece.len() < copies::LONG)
            {
                let rehearse = |_| {
                    copies.clear_margins();
                    let input = copies.of(pattern, offset, piece);
                    marks.rehearse(|| call(input))
                };
                prepare_ns = (0..REHEARSALS).map_while(rehearse).reduce(f64::min);
            }
        }
        copies.clear_margins();
        for (offset, piece) in words.pieces() {
            if m == 0 || m > piece.len() {
                total += (piece.len() + 1).saturating_sub(m) as i64;
                continue;
            }
            let input = copies.of(pattern, offset, piece);
            if let Some(meter) = &mut meter {
                meter.before_search(&[input.1]);
            }
            let count = match (&mut meter, marks) {
                (None, _) => call(input),
                (Some(meter), Some(marks)) => marks.time(prepare_ns, *meter, || call(input)),
                (Some(meter), None) => {
                    meter.enter(Phase::Search);
                    let count = call(input);
                    meter.enter(Phase::Untimed);
                    count
                }
            };
            ensure!(count != -1, Unsupported::new("the plugin declines this pattern"));
            if count < 0 {
                return Ok(count.into());
            }
            total += i64::from(count);
        }
        Ok(total)
    }
}

impl Competitor for Plugin {
    fn takes(&self, task: &Task) -> bool {
        *task == find::BYTES
    }

    fn open(&self) -> Result<()> {
        self.loaded().map(drop)
    }

    fn keep_texts(&self, input: &dyn Input) {
        self.copies().keep_texts(input.of_type());
    }

    #[cfg(all(target_os = "linux", target_pointer_width = "64"))]
    fn variables(&self) -> Result<Option<Variables>> {
        image::Image::with(&self.path, self.loaded()?.search as usize, |image| {
            // SAFETY: the library stays loaded, and only this thread calls it.
            Ok(unsafe { Variables::at(image.variables()) })
        })
    }

    fn warm(&self, input: &dyn Input) {
        self.copies().warm(input.of_type());
    }

    fn answer(
        &self,
        input: &dyn Input,
        _: Job,
        on_search: &mut dyn FnMut(),
        found: Sink,
    ) -> Result<()> {
        let words: &Words<u8> = input.of_type();
        for pattern in &words.patterns {
            on_search();
            let _ = found(Finding::Count(self.count(pattern, words, None, false)?));
        }
        Ok(())
    }

    /// Every call prepares, so it must be asked for as many preparations as searches.
    fn repeat(
        &self,
        input: &dyn Input,
        _: Job,
        repeats: Repeats,
        meter: &mut dyn Meter,
    ) -> Result<Option<Checksum>> {
        let words: &Words<u8> = input.of_type();
        let may_rehearse = !repeats.is_first || words.pieces().len() >= MANY_PIECES;
        agreed_checksum(repeats.search, |checksum| {
            for pattern in &words.patterns {
                checksum.add_count(self.count(pattern, words, Some(meter), may_rehearse)?);
            }
            Ok(())
        })
    }
}
