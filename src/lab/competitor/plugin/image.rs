//! A loaded library's file, which says where its parts lie in memory.

use std::ops::Range;

use anyhow::Result;
use object::read::elf::ElfFile64;
use object::{NativeEndian, Object, ObjectSection, ObjectSymbol};

use super::library::{Library, Names};

pub struct Image<'a> {
    pub file: ElfFile64<'a, NativeEndian>,
    /// What the loader added to the file's addresses.
    pub base: usize,
}

impl Image<'_> {
    /// Passes the library to `read`. The function `anchor` shows where it was loaded. It gives `None` if
    /// that function is in another library that this one loads.
    pub fn with<T>(
        library: &Library,
        anchor: Names,
        read: impl FnOnce(&Image) -> Result<T>,
    ) -> Result<Option<T>> {
        let bytes = std::fs::read(&library.path)?;
        let file = ElfFile64::<NativeEndian>::parse(&*bytes)?;
        let base = anchor.iter().find_map(|&name| {
            let mut defined = file.dynamic_symbols().filter(|symbol| symbol.is_definition());
            let in_file = defined.find(|symbol| symbol.name() == Ok(name))?.address();
            Some(library.address(&[name])? - in_file as usize)
        });
        base.map(|base| read(&Image { file, base })).transpose()
    }

    /// The addresses of its static variables, and of its thread-local ones on this thread.
    pub fn variables(&self) -> Vec<Range<usize>> {
        let sections = [".data", ".bss"].map(|name| self.file.section_by_name(name));
        let in_memory = sections.into_iter().flatten().map(|section| {
            let start = self.base + section.address() as usize;
            start..start + section.size() as usize
        });
        in_memory.chain(self.thread_variables()).collect()
    }

    /// The loader allocates them when they are first asked for.
    fn thread_variables(&self) -> Option<Range<usize>> {
        unsafe extern "C" {
            fn __tls_get_addr(module_and_offset: &[usize; 2]) -> usize;
        }
        /// It gets the library's base, and leaves the module's number and the variables' size.
        unsafe extern "C" fn visit(
            library: *mut libc::dl_phdr_info,
            _: usize,
            wanted: *mut std::ffi::c_void,
        ) -> std::ffi::c_int {
            // SAFETY: the loader passes a valid library, and `wanted` is the array below.
            unsafe {
                let (library, [base, module, size]) =
                    (&*library, &mut *wanted.cast::<[usize; 3]>());
                let segments =
                    std::slice::from_raw_parts(library.dlpi_phdr, library.dlpi_phnum.into());
                let own = segments.iter().find(|segment| segment.p_type == libc::PT_TLS);
                if let Some(own) = own.filter(|_| library.dlpi_addr as usize == *base) {
                    (*module, *size) = (library.dlpi_tls_modid, own.p_memsz as usize);
                }
            }
            0
        }
        let mut wanted = [self.base, 0, 0];
        // SAFETY: `visit` takes this array.
        unsafe { libc::dl_iterate_phdr(Some(visit), (&raw mut wanted).cast()) };
        let [_, module, size] = wanted;
        // SAFETY: a module with a size is loaded, and has thread variables.
        let start = (size > 0).then(|| unsafe { __tls_get_addr(&[module, 0]) })?;
        Some(start..start + size)
    }
}
