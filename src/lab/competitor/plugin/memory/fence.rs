//! Seeing a plugin step outside its text or a pattern.
//!
//! While a [`Fence`] is up, the plugin gets each word on [`Loan`]: as a copy that has protected pages on one
//! side, and padding on the other. An access to those pages is noted as a [`Stray`], and then goes on.
//!
//! ```text
//! | protected | padding | the word | room | protected |
//! ```

use std::cell::{Cell, RefCell};
use std::ops::Range;
use std::ptr::with_exposed_provenance_mut;
use std::slice;
use std::sync::{Mutex, MutexGuard};

use serde::{Deserialize, Serialize};

use super::MARGIN;
use super::pages::{Allowed, allow, page_size};

/// Each loan takes some pages, so of a large set only this many words are lent.
const MAX_LOANS: usize = 256;
/// The protected pages are this many times as long as the padding.
const DEPTH: usize = 4;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Word {
    Text,
    Pattern,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Side {
    End,
    Start,
}

#[derive(Clone, Copy)]
pub struct Fence {
    pub side: Side,
    /// Otherwise it stops only writes.
    pub stops_reads: bool,
    /// For each [`Word`], the bytes that lie between it and the fence, up to its padding.
    pub room: [usize; 2],
    /// A word starts at a multiple of this, which may add to the room.
    pub alignment: usize,
}

/// The farthest access to one loan's fence that was seen. Only the first on each page is.
#[derive(Clone, Copy)]
pub struct Stray {
    pub word: Word,
    /// The first byte outside the word is at distance 1.
    pub distance: usize,
    pub is_beyond_padding: bool,
}

thread_local! {
    static FENCE: Cell<Option<Fence>> = const { Cell::new(None) };
    static STRAYS: RefCell<Vec<Stray>> = const { RefCell::new(Vec::new()) };
}

impl Fence {
    /// Does `work` with this fence up.
    pub fn around<T>(self, work: impl FnOnce() -> T) -> (T, Vec<Stray>) {
        FENCE.set(Some(self));
        let result = work();
        FENCE.set(None);
        (result, STRAYS.take())
    }
}

/// Writable memory between two stretches of protected pages. Making one is slow, so they are reused.
struct Yard {
    _buffer: Vec<u8>,
    inside: Range<usize>,
    depth: usize,
    allowed: Allowed,
    is_lent: bool,
    /// The least and the greatest address that faulted.
    touched: Option<(usize, usize)>,
}

static YARDS: Mutex<Vec<Yard>> = Mutex::new(Vec::new());

/// No plugin runs while they are locked, so the handler of its fault can lock them too.
fn yards() -> MutexGuard<'static, Vec<Yard>> {
    YARDS.lock().expect("a panic ends the worker")
}

impl Yard {
    fn new(len: usize, depth: usize, allowed: Allowed) -> Self {
        let page = page_size();
        let [len, depth] = [len, depth].map(|bytes| bytes.next_power_of_two().max(page));
        let mut buffer = vec![0; len + 2 * depth + page];
        let start = buffer.as_mut_ptr().expose_provenance().next_multiple_of(page) + depth;
        let inside = start..start + len;
        let yard = Self { _buffer: buffer, inside, depth, allowed, is_lent: false, touched: None };
        yard.allow(allowed);
        yard
    }

    fn fences(&self) -> [Range<usize>; 2] {
        let Range { start, end } = self.inside;
        [start - self.depth..start, end..end + self.depth]
    }

    fn allow(&self, allowed: Allowed) {
        for pages in self.fences() {
            // SAFETY: they are whole pages of the buffer, and dropping it allows all.
            unsafe { allow(pages, allowed) };
        }
    }

    /// Makes the fences as new after an access.
    fn mend(&self) {
        self.allow(Allowed::All);
        // SAFETY: they are in the buffer, and no plugin is running.
        self.fences().into_iter().for_each(|pages| unsafe { bytes_at(pages) }.fill(0));
        self.allow(self.allowed);
    }
}

impl Drop for Yard {
    fn drop(&mut self) {
        self.allow(Allowed::All);
    }
}

/// # Safety
///
/// The addresses must be in a yard, and nothing else may use them for as long as the result is used.
unsafe fn bytes_at<'a>(addresses: Range<usize>) -> &'a mut [u8] {
    let start = with_exposed_provenance_mut(addresses.start);
    // SAFETY: the caller vouches for them.
    unsafe { slice::from_raw_parts_mut(start, addresses.len()) }
}

/// Notes the access and opens its page, if the address is in the fence of a loan.
#[cfg_attr(not(unix), allow(dead_code))]
pub(super) fn admit(address: usize) -> bool {
    let mut yards = yards();
    let is_hit = |yard: &&mut Yard| {
        yard.is_lent && yard.fences().iter().any(|pages| pages.contains(&address))
    };
    let Some(yard) = yards.iter_mut().find(is_hit) else { return false };
    let (least, greatest) = yard.touched.unwrap_or((address, address));
    yard.touched = Some((least.min(address), greatest.max(address)));
    let page = address - address % page_size();
    // SAFETY: it is a page of the yard's buffer.
    unsafe { allow(page..page + page_size(), Allowed::All) }
}

/// A copy of a word beside the fence.
pub struct Loan {
    yard: usize,
    word: Word,
    side: Side,
    addresses: Range<usize>,
    padding: usize,
}

impl Loan {
    /// `None` if no fence is up, or there are too many loans. `m` sets the padding.
    #[inline]
    pub fn of(bytes: &[u8], word: Word, m: usize) -> Option<Self> {
        Self::beside(FENCE.get()?, bytes, word, MARGIN + 2 * m)
    }

    fn beside(fence: Fence, bytes: &[u8], word: Word, padding: usize) -> Option<Self> {
        let mut yards = yards();
        if word == Word::Pattern && yards.iter().filter(|yard| yard.is_lent).count() >= MAX_LOANS {
            return None;
        }
        let allowed = if fence.stops_reads { Allowed::Nothing } else { Allowed::Reading };
        let (len, depth) = (bytes.len() + 2 * padding + fence.alignment, DEPTH * padding);
        let free = yards.iter().position(|yard| !yard.is_lent && yard.allowed == allowed);
        let number = free.unwrap_or(yards.len());
        match yards.get_mut(number) {
            Some(yard) if yard.inside.len() >= len && yard.depth >= depth => {}
            Some(yard) => {
                *yard = Yard::new(len.max(yard.inside.len()), depth.max(yard.depth), allowed);
            }
            None => yards.push(Yard::new(len, depth, allowed)),
        }
        yards[number].is_lent = true;

        let (inside, room) = (&yards[number].inside, fence.room[word as usize].min(padding));
        let start = match fence.side {
            Side::Start => inside.start + room.next_multiple_of(fence.alignment),
            Side::End => inside.end - (bytes.len() + room).next_multiple_of(fence.alignment),
        };
        let addresses = start..start + bytes.len();
        let padded = inside.start.max(start - padding)..inside.end.min(addresses.end + padding);
        // SAFETY: both are inside the yard, which is lent to nobody else.
        unsafe {
            bytes_at(padded).fill(0);
            bytes_at(addresses.clone()).copy_from_slice(bytes);
        }
        Some(Self { yard: number, word, side: fence.side, addresses, padding })
    }

    /// The plugin may write through it.
    pub fn as_ptr(&self) -> *const u8 {
        with_exposed_provenance_mut(self.addresses.start)
    }

    pub fn bytes(&self) -> &[u8] {
        // SAFETY: the yard is kept for this loan, and no plugin runs while Rust code does.
        unsafe { slice::from_raw_parts(self.as_ptr(), self.addresses.len()) }
    }

    pub fn bytes_mut(&mut self) -> &mut [u8] {
        // SAFETY: as above.
        unsafe { bytes_at(self.addresses.clone()) }
    }
}

impl Drop for Loan {
    fn drop(&mut self) {
        let yard = &mut yards()[self.yard];
        yard.is_lent = false;
        let Some((least, greatest)) = yard.touched.take() else { return };
        yard.mend();
        let distance = match self.side {
            Side::Start => self.addresses.start.saturating_sub(least),
            Side::End => (greatest + 1).saturating_sub(self.addresses.end),
        };
        if distance > 0 {
            let is_beyond_padding = distance > self.padding;
            let stray = Stray { word: self.word, distance, is_beyond_padding };
            STRAYS.with_borrow_mut(|strays| strays.push(stray));
        }
    }
}
