//! Algorithms in C or C++, loaded from shared libraries.
//!
//! [`sources`] finds the files and [`compiler`] builds them. Only a worker process ever loads the
//! [`library`]. The runner asks one for its [`Description`], and plans with that.
//!
//! A library has one of three interfaces: needlework's [`own`], that of [`pizza_chili`] for an index, or
//! that of [`smart`]. The first two become searchers, and so run on every task as Rust code does.
//! [`memory`] watches what they do outside their input.
#![allow(unsafe_code, reason = "loads and calls foreign code")]

pub mod compiler;
mod description;
#[cfg(all(target_os = "linux", target_pointer_width = "64"))]
mod image;
mod library;
pub mod memory;
mod own;
mod pizza_chili;
mod searching;
mod smart;
pub mod sources;
mod variables;

use std::path::Path;

use anyhow::{Result, bail};

pub use self::description::Description;
use self::library::Library;
pub use self::variables::Variables;
use super::{Entry, Foreign, Origin};
use crate::matcher::About;

const ABOUT: About = About::new("plugin").family("plugin").source("a shared library").uncounted();

/// Loads a library into this process for good. `options` are for building an index.
pub fn load(name: &str, path: &Path, options: Option<&str>) -> Result<Entry> {
    let library = Library::open(path)?;
    memory::catch_faults();
    let mut entry = if library.has(own::PREPARE) {
        own::entry(library)?
    } else if library.has(pizza_chili::BUILD_INDEX) {
        pizza_chili::entry(library, options)?
    } else if library.has(smart::SEARCH) {
        smart::entry(library)?
    } else {
        bail!(
            "it has no function `search`, `nw_prepare` or `build_index`; in C++, the second needs \
             needlework.h"
        )
    };
    entry.name = name.into();
    entry.abilities.heap = false;
    if !entry.is_from_command_line() {
        entry.origin = Origin::CommandLine(Foreign::default());
    }
    Ok(entry)
}
