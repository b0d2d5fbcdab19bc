//! The interface of SMART, a research tool with a large collection of string matchers in C. It gives only
//! a count.
//!
//! Each call gets padded [`copies`] of its input. A file that is written for SMART has [`marks`], which are
//! macros that time its preparation and its search. The clocks that they read are replaced by cheaper
//! [`timers`].

mod copies;
mod marks;
mod timers;

use std::ffi::c_int;
use std::sync::{Arc, Mutex, MutexGuard};

use anyhow::{Result, ensure};

use self::copies::Copies;
use self::marks::Marks;
use super::library::{Library, Names};
use super::memory::fence::{Loan, Word};
use super::{ABOUT, Variables};
use crate::lab::competitor::{
    Checksum, Competitor, Entry, Finding, Foreign, Job, Meter, Origin, Phase, Repeats, Sink,
    agreed_checksum,
};
use crate::lab::task::find::{self, Words};
use crate::lab::task::{Input, Task};
use crate::matcher::Unsupported;

pub const SEARCH: Names = &["search", "_Z6searchPhiS_i", "_Z6searchPKhiS0_i"];

/// The number of untimed calls that measure a short preparation. The least time is used, as the first
/// call is slowed by the search for the previous pattern.
const REHEARSALS: usize = 3;
/// With this many pieces, what a plugin could keep from rehearsing on one of them is too little to matter.
const MANY_PIECES: usize = 100;

struct Plugin {
    library: &'static Library,
    search: unsafe extern "C" fn(*mut u8, c_int, *mut u8, c_int) -> c_int,
    marks: Option<Marks>,
    copies: Mutex<Copies>,
}

pub fn entry(library: &'static Library) -> Result<Entry> {
    // SAFETY: SMART gives the function and the variables of the marks these types.
    let (search, marks) = unsafe { (library.function(SEARCH)?, Marks::find(library)) };
    if marks.is_some() {
        timers::replace_in(library)?;
    }
    let plugin = Plugin { library, search, marks, copies: Mutex::default() };
    let mut entry = Entry::new(ABOUT, "pattern", vec![Arc::new(plugin)]);
    entry.abilities.positions = false;
    entry.origin = Origin::CommandLine(Foreign { has_padding: true, ..Foreign::default() });
    Ok(entry)
}

impl Plugin {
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
        let (Self { search, marks, .. }, mut copies) = (self, self.copies());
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
            let mut loans = Loan::of(pattern, Word::Pattern, m).zip(Loan::of(piece, Word::Text, m));
            let input = match &mut loans {
                Some((pattern, text)) => (pattern.bytes_mut(), text.bytes_mut()),
                None => copies.of(pattern, offset, piece),
            };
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

    fn keep_texts(&self, input: &dyn Input) {
        self.copies().keep_texts(input.of_type());
    }

    fn variables(&self) -> Result<Option<Variables>> {
        self.library.variables(SEARCH)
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
