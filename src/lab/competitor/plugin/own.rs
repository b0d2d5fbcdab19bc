//! needlework's own interface, which `include/needlework.h` describes.

use std::ffi::{CStr, c_char, c_uint, c_void};
use std::ops::ControlFlow::{self, Break, Continue};
use std::ptr::NonNull;

use anyhow::{Context, Result, bail, ensure};
use bytemuck::cast_slice;

use super::library::{Library, Names};
use super::memory::fence::{Loan, Word};
use super::searching::{self, note_breach};
use crate::approximate::{Errors, refuse_too_many_errors};
use crate::lab::competitor::Entry;
use crate::lab::formats::excerpt;
use crate::lab::results::Prepares;
use crate::lab::searcher::{
    Kind, Lookup, Match, MatchBuffer, Searcher, Searchers, Tables, Watch, own,
};
use crate::matcher::Unsupported;
use crate::symbol::Symbol;

pub const PREPARE: Names = &["nw_prepare"];

type Found = extern "C" fn(&mut Listener, usize, usize, c_uint);

#[derive(Clone, Copy)]
struct Plugin {
    prepare: unsafe extern "C" fn(*const *const u8, *const usize, usize, c_uint) -> *mut c_void,
    search: unsafe extern "C" fn(*mut c_void, *const u8, usize, Found, &mut Listener),
    free: unsafe extern "C" fn(*mut c_void),
    errors: Option<Errors>,
    max_patterns: usize,
}

pub fn entry(library: &'static Library) -> Result<Entry> {
    // SAFETY: the header gives these names these types.
    let number = |name: &str| unsafe { Some(*library.find::<*const c_uint>(&[name])? as usize) };
    // SAFETY: as above.
    let plugin = unsafe {
        let task = library.find::<*const c_char>(&["nw_task"]);
        let task = task.context("it has no `nw_task`; in C++, that needs needlework.h")?;
        Plugin {
            prepare: library.function(PREPARE)?,
            search: library.function(&["nw_search"])?,
            free: library.function(&["nw_free"])?,
            errors: errors_of(&CStr::from_ptr(task).to_string_lossy())?,
            max_patterns: number("nw_max_patterns").unwrap_or(usize::MAX),
        }
    };
    ensure!(plugin.max_patterns > 0, "its `nw_max_patterns` is 0; leave it out to get them all");
    let searchers = match number("nw_symbol_bytes").unwrap_or(1) {
        1 => Searchers::on_one_width::<u8>(plugin),
        2 => Searchers::on_one_width::<u16>(plugin),
        4 => Searchers::on_one_width::<u32>(plugin),
        8 => Searchers::on_one_width::<u64>(plugin),
        other => bail!("its `nw_symbol_bytes` is {other}, and must be 1, 2, 4 or 8"),
    };
    Ok(searching::entry(searchers, library, PREPARE))
}

fn errors_of(task: &str) -> Result<Option<Errors>> {
    let errors = [Errors::Mismatches, Errors::Edits].into_iter().find(|own| own.name() == task);
    ensure!(
        errors.is_some() || task == "find",
        "its `nw_task` is {}, and must be an array that holds find, mismatches or edits",
        excerpt(task)
    );
    Ok(errors)
}

/// The patterns of one call of `nw_prepare`, and its result.
struct Group<S: Symbol> {
    plugin: Plugin,
    prepared: NonNull<c_void>,
    /// The number of its first pattern. The others follow.
    first: usize,
    lengths: Vec<usize>,
    /// The fewest symbols in a match.
    shortest: usize,
    longest: usize,
    /// A copy of the patterns, one after another, as a searcher's own may not last until `nw_free`.
    symbols: Vec<S>,
    /// The list of the patterns that the plugin got, and may keep.
    _pointers: Vec<*const u8>,
    /// Under a fence, the plugin got these instead of the first of the patterns.
    loans: Vec<Loan>,
}

/// Cuts `symbols` into words of these lengths.
fn words<'a, S: Symbol>(mut symbols: &'a [S], lengths: &[usize]) -> impl Iterator<Item = &'a [u8]> {
    lengths.iter().map_while(move |&len| Some(cast_slice(symbols.split_off(..len)?)))
}

impl<S: Symbol> Group<S> {
    fn new(
        plugin: Plugin,
        first: usize,
        patterns: &[Vec<S>],
        errors: usize,
    ) -> Result<Self, Unsupported> {
        let (symbols, lengths) = (patterns.concat(), Vec::from_iter(patterns.iter().map(Vec::len)));
        let lend = |pattern: &[u8]| Loan::of(pattern, Word::Pattern, pattern.len());
        let loans = Vec::from_iter(words(&symbols, &lengths).map_while(lend));
        let unfenced = words(&symbols, &lengths).skip(loans.len()).map(<[u8]>::as_ptr);
        let pointers = Vec::from_iter(loans.iter().map(Loan::as_ptr).chain(unfenced));
        // SAFETY: each pointer is to as many symbols as its length says, and the group keeps them all.
        let prepared = unsafe {
            (plugin.prepare)(pointers.as_ptr(), lengths.as_ptr(), lengths.len(), errors as c_uint)
        };
        let prepared =
            NonNull::new(prepared).ok_or_else(|| Unsupported::new("the plugin declines it"))?;
        let m = lengths.iter().copied().min().unwrap_or(0);
        let shortest = plugin.errors.map_or(m, |kind| kind.lengths(m, errors).0);
        let longest = lengths.iter().copied().max().unwrap_or(0);
        Ok(Self {
            plugin,
            prepared,
            first,
            lengths,
            shortest,
            longest,
            symbols,
            _pointers: pointers,
            loans,
        })
    }

    fn search(&self, lookup: &Lookup<S>, found: &mut MatchBuffer) -> ControlFlow<()> {
        let mut listener = Listener {
            found,
            flow: Continue(()),
            first: self.first,
            longest: self.longest,
            lengths: &self.lengths,
            gives_ends: self.plugin.errors == Some(Errors::Edits),
            errors: lookup.errors,
            offset: 0,
            n: 0,
        };
        for (offset, piece) in lookup.text.pieces().filter(|own| own.1.len() >= self.shortest) {
            (listener.offset, listener.n) = (offset, piece.len());
            let bytes = cast_slice(piece);
            let loan = Loan::of(bytes, Word::Text, 0);
            let text = loan.as_ref().map_or(bytes.as_ptr(), Loan::as_ptr);
            // SAFETY: the text has this many symbols, and `hear` takes this listener.
            unsafe {
                (self.plugin.search)(self.prepared.as_ptr(), text, piece.len(), hear, &mut listener)
            };
            if loan.is_some_and(|loan| loan.bytes() != bytes) {
                note_breach("changes the text".into());
            }
            listener.flow?;
        }
        Continue(())
    }
}

impl<S: Symbol> Drop for Group<S> {
    fn drop(&mut self) {
        // SAFETY: it came from `nw_prepare`, and is freed once.
        unsafe { (self.plugin.free)(self.prepared.as_ptr()) };
        let mut lent = self.loans.iter().zip(words(&self.symbols, &self.lengths));
        if lent.any(|(loan, pattern)| loan.bytes() != pattern) {
            note_breach("changes a pattern".into());
        }
    }
}

/// The context of a search in the piece of `n` symbols that starts at `offset`.
struct Listener<'a, 'b> {
    found: &'a mut MatchBuffer<'b>,
    /// A plugin cannot be stopped, so after a break its matches are ignored.
    flow: ControlFlow<()>,
    first: usize,
    longest: usize,
    lengths: &'a [usize],
    gives_ends: bool,
    errors: usize,
    offset: usize,
    n: usize,
}

extern "C" fn hear(listener: &mut Listener, pattern: usize, position: usize, distance: c_uint) {
    let Listener { first, longest, lengths, gives_ends, errors, offset, n, flow, .. } = *listener;
    if flow.is_break() {
        return;
    }
    let distance = distance as usize;
    let fits = |m: usize| position.saturating_add(if gives_ends { 0 } else { m }) <= n;
    // The lengths of a large set would take room in the plugin's cache, so they are read only near the end.
    let is_possible = pattern < lengths.len() && (fits(longest) || fits(lengths[pattern]));
    listener.flow = if is_possible && distance <= errors {
        listener.found.push(Match::new(first + pattern, offset + position, distance))
    } else {
        listener.refuse(pattern, position, distance)
    };
}

impl Listener<'_, '_> {
    #[cold]
    fn refuse(&self, pattern: usize, position: usize, distance: usize) -> ControlFlow<()> {
        let cause = if pattern >= self.lengths.len() {
            format!("its last pattern is number {}", self.lengths.len() - 1)
        } else if distance > self.errors {
            format!("the distance {distance} is over {}", self.errors)
        } else {
            format!("no match fits there in a text of length {}", self.n)
        };
        note_breach(format!("reports pattern {pattern} at {}, but {cause}", position as isize));
        Break(())
    }
}

impl<S: Symbol> Searcher<S> for Plugin {
    fn kind(&self) -> Kind {
        let prepares =
            if self.max_patterns == 1 { Prepares::EachPattern } else { Prepares::AllPatterns };
        Kind { prepares, errors: self.errors }
    }

    fn prepare(&self, patterns: &[Vec<S>], errors: usize) -> Result<Tables, Unsupported> {
        if self.errors.is_some() {
            patterns.iter().try_for_each(|own| refuse_too_many_errors(own.len(), errors))?;
        }
        let (mut groups, mut first) = (Vec::new(), 0);
        // An empty pattern never reaches the plugin.
        for run in patterns.split(Vec::is_empty) {
            for group in run.chunks(self.max_patterns) {
                groups.push(Group::new(*self, first, group, errors)?);
                first += group.len();
            }
            first += 1;
        }
        Ok(Box::new(groups))
    }

    fn search(
        &self,
        lookup: &Lookup<S>,
        watch: &mut Watch,
        found: &mut MatchBuffer,
    ) -> ControlFlow<()> {
        let groups: &Vec<Group<S>> = own(lookup.tables);
        if groups.iter().map(|group| group.lengths.len()).sum::<usize>() < lookup.patterns.len() {
            let mut empty = lookup.patterns.iter().enumerate().filter(|own| own.1.is_empty());
            empty.try_for_each(|(number, _)| lookup.text.match_everywhere(number, found))?;
        }
        for group in groups {
            watch.announce(lookup.memory);
            group.search(lookup, found)?;
        }
        Continue(())
    }
}
