//! A shared library that is loaded into a worker.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use super::Variables;

/// A symbol's name in C, and then those that C++ gives it without `extern "C"`.
pub type Names = &'static [&'static str];

pub struct Library {
    pub path: PathBuf,
    handle: libloading::Library,
}

impl Library {
    /// With glibc, the library's own symbols take precedence, as it may have a global such as `index` or
    /// `y1` that libc defines too. It is never unloaded.
    pub fn open(path: &Path) -> Result<&'static Self> {
        // SAFETY: the user named this library on the command line, and so vouches for it.
        let handle = unsafe {
            #[cfg(all(target_os = "linux", target_env = "gnu"))]
            let handle = {
                let flags = libc::RTLD_LAZY | libc::RTLD_LOCAL | libc::RTLD_DEEPBIND;
                libloading::os::unix::Library::open(Some(path), flags)?.into()
            };
            #[cfg(not(all(target_os = "linux", target_env = "gnu")))]
            let handle = libloading::Library::new(path)?;
            handle
        };
        Ok(Box::leak(Box::new(Self { path: path.into(), handle })))
    }

    /// A function, or a pointer to a variable.
    ///
    /// # Safety
    ///
    /// `T` must be its type.
    pub unsafe fn find<T: Copy>(&self, names: &[&str]) -> Option<T> {
        // SAFETY: the caller vouches for the type, and the library stays loaded.
        names.iter().find_map(|&name| unsafe { Some(*self.handle.get::<T>(name).ok()?) })
    }

    /// # Safety
    ///
    /// As for [`find`](Self::find).
    pub unsafe fn function<T: Copy>(&self, names: Names) -> Result<T> {
        // SAFETY: the caller vouches for the type.
        unsafe { self.find(names) }.with_context(|| format!("it has no function `{}`", names[0]))
    }

    pub fn address(&self, names: &[&str]) -> Option<usize> {
        // SAFETY: every symbol is an address.
        unsafe { self.find::<*const ()>(names) }.map(|symbol| symbol.addr())
    }

    pub fn has(&self, names: Names) -> bool {
        self.address(names).is_some()
    }

    /// The static variables of the library that defines the function `anchor`, if it is this one.
    #[cfg(all(target_os = "linux", target_pointer_width = "64"))]
    pub fn variables(&self, anchor: Names) -> Result<Option<Variables>> {
        // SAFETY: the library stays loaded, and only this thread calls it.
        super::image::Image::with(self, anchor, |own| Ok(unsafe { Variables::at(own.variables()) }))
    }

    #[cfg(not(all(target_os = "linux", target_pointer_width = "64")))]
    pub fn variables(&self, _: Names) -> Result<Option<Variables>> {
        Ok(None)
    }
}
