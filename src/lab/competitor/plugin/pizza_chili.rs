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
use crate::lab::results::Prepares;
use crate::lab::searcher::{
    Kind, Lookup, Match, MatchBuffer, Recorder, Searcher, Searchers, Tables, Texts, Watch, own,
};
use crate::matcher::Unsupported;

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
    let mut entry = searching::entry(Searchers::on_bytes(plugin), library, BUILD_INDEX);
    entry.abilities.positions = functions.locate.is_some();
    Ok(entry)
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

/// The index of one piece of the text.
struct Index {
    functions: Functions,
    handle: Handle,
    offset: usize,
    n: usize,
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
    fn build(plugin: &Plugin, offset: usize, piece: &[u8]) -> Result<Self, Unsupported> {
        let (functions, mut text, mut handle) = (plugin.functions, Writable::default(), null_mut());
        let (start, mut options) = (text.fill(piece, Word::Text), plugin.options.clone());
        let options = options.as_mut().map_or(null_mut(), Vec::as_mut_ptr);
        clear_the_stack();
        // SAFETY: the text has this length, and is kept for as long as the index is.
        let code =
            unsafe { (functions.build)(start, piece.len() as c_ulong, options, &mut handle) };
        let status = functions.status("build_index", code);
        status.map_err(|cause| Unsupported::new(format!("the plugin {cause}")))?;
        Ok(Self { functions, handle, offset, n: piece.len(), _text: text })
    }

    fn bytes(&self) -> ControlFlow<(), u64> {
        let mut bytes = 0;
        // SAFETY: the handle is a live index.
        let code = unsafe { (self.functions.size)(self.handle, &mut bytes) };
        self.functions.require("index_size", code)?;
        Continue(bytes as _)
    }

    fn count(&self, pattern: *mut u8, m: usize) -> ControlFlow<(), u64> {
        let mut count = 0;
        // SAFETY: as above, and the pattern has m bytes.
        let code =
            unsafe { (self.functions.count)(self.handle, pattern, m as c_ulong, &mut count) };
        self.functions.require("count", code)?;
        Continue(count as _)
    }

    fn locate(
        &self,
        pattern: *mut u8,
        m: usize,
        mut found: impl FnMut(usize) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        let locate = self.functions.locate.expect("without it, no positions are asked for");
        let (mut array, mut count) = (null_mut(), 0);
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
            found(self.offset + start as usize)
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

/// Passes each index that could hold the pattern to `query`, with a copy of the pattern.
fn ask_each(
    lookup: &Lookup<u8>,
    pattern: &[u8],
    mut query: impl FnMut(&Index, *mut u8) -> ControlFlow<()>,
) -> ControlFlow<()> {
    let copy = &mut *own::<RefCell<Writable>>(lookup.tables).borrow_mut();
    let mut indexes = own::<Vec<Index>>(lookup.index).iter().filter(|own| own.n >= pattern.len());
    indexes.try_for_each(|index| query(index, copy.fill(pattern, Word::Pattern)))
}

impl Searcher<u8> for Plugin {
    fn kind(&self) -> Kind {
        Kind { prepares: Prepares::Text, errors: None }
    }

    fn prepare(&self, _: &[Vec<u8>], _: usize) -> Result<Tables, Unsupported> {
        Ok(Box::new(RefCell::new(Writable::default())))
    }

    fn index(
        &self,
        text: Texts<u8>,
        recorder: Option<&mut Recorder>,
    ) -> Result<Tables, Unsupported> {
        let pieces = text.pieces().filter(|(_, piece)| !piece.is_empty());
        let built = pieces.map(|(offset, piece)| Index::build(self, offset, piece));
        let indexes: Vec<Index> = built.collect::<Result<_, _>>()?;
        if let Some(recorder) = recorder {
            let sizes = indexes.iter().filter_map(|index| index.bytes().continue_value());
            recorder.add_index(sizes.fold(0, u64::saturating_add));
        }
        Ok(Box::new(indexes))
    }

    fn search(
        &self,
        lookup: &Lookup<u8>,
        watch: &mut Watch,
        found: &mut MatchBuffer,
    ) -> ControlFlow<()> {
        for (number, pattern) in lookup.patterns.iter().enumerate() {
            watch.announce(lookup.memory);
            match pattern.len() {
                0 => lookup.text.match_everywhere(number, found)?,
                m => ask_each(lookup, pattern, |index, copy| {
                    index.locate(copy, m, |start| found.push(Match::new(number, start, 0)))
                })?,
            }
        }
        Continue(())
    }

    fn count(&self, lookup: &Lookup<u8>, watch: &mut Watch, counts: &mut [u64]) {
        let _ = lookup.patterns.iter().zip(counts).try_for_each(|(pattern, count)| {
            watch.announce(lookup.memory);
            if pattern.is_empty() {
                *count += lookup.text.places();
                return Continue(());
            }
            ask_each(lookup, pattern, |index, copy| {
                *count = count.wrapping_add(index.count(copy, pattern.len())?);
                Continue(())
            })
        });
    }
}
