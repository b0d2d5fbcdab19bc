//! The interface of the Pizza&Chili collection of text indexes.
//!
//! It lets an index write to its text and to a pattern, so it gets copies of both.

use std::cell::RefCell;
use std::ffi::{CStr, c_char, c_int, c_ulong, c_void};
use std::hint::black_box;
use std::ops::ControlFlow::{self, Break, Continue};
use std::ptr::null_mut;
use std::slice;

use anyhow::Result;

use super::library::{Library, Names};
use super::memory::fence::{Loan, Word};
use super::searching::{self, note_breach};
use crate::lab::competitor::Entry;
use crate::lab::searcher::Searchers;
use crate::matcher::{TextIndex, ThroughIndex, Unsupported};
use crate::probe::Probe;

pub const BUILD_INDEX: Names = &["build_index", "_Z11build_indexPhmPcPPv"];

/// The zeros after a copy. They keep an index that oversteps, which `check` finds, from harming a run.
const SPARE: usize = 64;

type Handle = *mut c_void;
type Locate =
    unsafe extern "C" fn(Handle, *mut u8, c_ulong, &mut *mut c_ulong, &mut c_ulong) -> c_int;

#[derive(Clone, Copy)]
struct Functions {
    build: unsafe extern "C" fn(*mut u8, c_ulong, *mut u8, &mut Handle) -> c_int,
    count: unsafe extern "C" fn(Handle, *mut u8, c_ulong, &mut c_ulong) -> c_int,
    free: unsafe extern "C" fn(Handle) -> c_int,
    size: unsafe extern "C" fn(Handle, &mut c_ulong) -> c_int,
    locate: Option<Locate>,
    error: Option<unsafe extern "C" fn(c_int) -> *const c_char>,
}

struct Plugin {
    functions: Functions,
    /// With a zero at the end.
    options: Option<Vec<u8>>,
}

pub fn entry(library: &'static Library, options: Option<&str>) -> Result<Entry> {
    // SAFETY: the interface gives these names these types.
    let functions = unsafe {
        Functions {
            build: library.function(BUILD_INDEX)?,
            count: library.function(&["count", "_Z5countPvPhmPm"])?,
            free: library.function(&["free_index", "_Z10free_indexPv"])?,
            size: library.function(&["index_size", "_Z10index_sizePvPm"])?,
            locate: library.find(&["locate", "_Z6locatePvPhmPPmS1_"]),
            error: library.find(&["error_index", "_Z11error_indexi"]),
        }
    };
    let plugin = Plugin { functions, options: options.map(|text| format!("{text}\0").into()) };
    Ok(searching::entry(Searchers::on_bytes(ThroughIndex(plugin)), library, BUILD_INDEX))
}

impl Functions {
    /// Turns what the function `name` returned into a sentence that lacks its subject.
    fn status(&self, name: &str, code: c_int) -> Result<(), String> {
        if code == 0 {
            return Ok(());
        }
        // SAFETY: the function gives a string or nothing.
        let cause = self.error.and_then(|error| unsafe {
            let cause = error(code);
            (!cause.is_null()).then(|| format!(": {}", CStr::from_ptr(cause).to_string_lossy()))
        });
        Err(format!("returns error {code} from `{name}`{}", cause.unwrap_or_default()))
    }

    /// The same for a function that may not fail.
    fn require(&self, name: &str, code: c_int) -> ControlFlow<()> {
        self.status(name, code).map_err(note_breach).map_or(Break(()), Continue)
    }
}

/// A word that the plugin may write to.
#[derive(Default)]
struct Writable {
    copy: Vec<u8>,
    loan: Option<Loan>,
}

impl Writable {
    /// The pointer is valid until the next call.
    fn fill(&mut self, bytes: &[u8], word: Word) -> *mut u8 {
        self.loan = None;
        self.loan = Loan::of(bytes, word, 0);
        if let Some(loan) = &self.loan {
            return loan.as_ptr().cast_mut();
        }
        self.copy.clear();
        self.copy.reserve(bytes.len() + SPARE);
        self.copy.extend_from_slice(bytes);
        self.copy.extend_from_slice(&[0; SPARE]);
        self.copy.as_mut_ptr()
    }
}

struct Index {
    functions: Functions,
    handle: Handle,
    n: usize,
    pattern: RefCell<Writable>,
    /// The index may go on reading it.
    _text: Writable,
}

/// Some published indexes read a variable that only an option sets, such as the name of their files. On
/// a stack of zeros they do the same in every call.
#[inline(never)]
fn clear_the_stack() {
    black_box(&mut [0u8; 4096]);
}

impl Index {
    fn build(plugin: &Plugin, given: &[u8]) -> Result<Self, Unsupported> {
        let (functions, mut text, mut handle) = (plugin.functions, Writable::default(), null_mut());
        let (start, mut options) = (text.fill(given, Word::Text), plugin.options.clone());
        let options = options.as_mut().map_or(null_mut(), Vec::as_mut_ptr);
        clear_the_stack();
        // SAFETY: the text has this length, and is kept for as long as the index is.
        let code =
            unsafe { (functions.build)(start, given.len() as c_ulong, options, &mut handle) };
        let status = functions.status("build_index", code);
        status.map_err(|cause| Unsupported::new(format!("the plugin {cause}")))?;
        Ok(Self { functions, handle, n: given.len(), pattern: RefCell::default(), _text: text })
    }

    fn bytes(&self) -> u64 {
        let mut bytes = 0;
        // SAFETY: the handle is a live index.
        let code = unsafe { (self.functions.size)(self.handle, &mut bytes) };
        let _ = self.functions.require("index_size", code);
        bytes as _
    }

    /// A copy that is valid until the next call, and its length.
    fn copy(&self, pattern: &[u8]) -> (*mut u8, usize) {
        (self.pattern.borrow_mut().fill(pattern, Word::Pattern), pattern.len())
    }

    fn count(&self, pattern: &[u8]) -> usize {
        let ((pattern, m), mut count) = (self.copy(pattern), 0);
        // SAFETY: as above, and the pattern has m bytes.
        let code =
            unsafe { (self.functions.count)(self.handle, pattern, m as c_ulong, &mut count) };
        let _ = self.functions.require("count", code);
        count as _
    }

    fn locate(
        &self,
        pattern: &[u8],
        mut found: impl FnMut(usize) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        let locate = self.functions.locate.expect("without it, no positions are asked for");
        let ((pattern, m), mut array, mut count) = (self.copy(pattern), null_mut(), 0);
        // SAFETY: as above.
        let code = unsafe { locate(self.handle, pattern, m as c_ulong, &mut array, &mut count) };
        self.functions.require("locate", code)?;
        if count as usize > self.n || count > 0 && array.is_null() {
            note_breach(format!("locates {count} matches, which its array cannot hold"));
            return Break(());
        }
        let starts = match count as usize {
            0 => &[],
            // SAFETY: the array has this many numbers.
            count => unsafe { slice::from_raw_parts(array, count) },
        };
        let flow = starts.iter().try_for_each(|&start| {
            if start as usize > self.n - m {
                let (start, n) = (start as isize, self.n);
                note_breach(format!(
                    "reports {start}, where no match fits in a text of length {n}"
                ));
                return Break(());
            }
            found(start as usize)
        });
        // SAFETY: the interface has the caller free it.
        unsafe { libc::free(array.cast()) };
        flow
    }
}

impl Drop for Index {
    fn drop(&mut self) {
        // SAFETY: the handle is a live index, and is freed once.
        let code = unsafe { (self.functions.free)(self.handle) };
        let _ = self.functions.require("free_index", code);
    }
}

/// An empty text gets no index, and is never asked for a pattern.
fn built(index: &Option<Index>) -> &Index {
    index.as_ref().expect("a pattern fits in the text")
}

impl TextIndex<u8> for Plugin {
    type Index = Option<Index>;
    const NEEDS_TEXT: bool = false;

    fn build(&self, text: &[u8], _: &mut impl Probe) -> Result<Option<Index>, Unsupported> {
        (!text.is_empty()).then(|| Index::build(self, text)).transpose()
    }

    fn query(
        &self,
        index: &Option<Index>,
        pattern: &[u8],
        _: &[u8],
        _: &mut impl Probe,
        found: &mut impl FnMut(usize) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        built(index).locate(pattern, found)
    }

    fn count_matches(
        &self,
        index: &Option<Index>,
        pattern: &[u8],
        _: &[u8],
        _: &mut impl Probe,
    ) -> usize {
        built(index).count(pattern)
    }

    fn locates(&self) -> bool {
        self.functions.locate.is_some()
    }

    fn size(&self, index: &Option<Index>) -> Option<u64> {
        Some(index.as_ref().map_or(0, Index::bytes))
    }
}
