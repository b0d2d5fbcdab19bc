//! A plugin's own copies of its input.
//!
//! C matchers often write a sentinel past the text, or read a little before it. So each copy has
//! margins of zeros, and is restored before every call. A long text is copied only once. All but its
//! ends is write-protected, and that part needs no restoring unless a write to it is caught.

use std::collections::HashMap;

use crate::lab::competitor::plugin::memory::MARGIN;
use crate::lab::competitor::plugin::memory::guard::Guard;
use crate::lab::competitor::plugin::memory::pages::page_size;
use crate::lab::competitor::read_into_cache;
use crate::lab::task::find::Words;

/// The margin that is cleared for each piece of a text after the first. Clearing all of `MARGIN` each
/// time would push other data out of the cache.
const NEAR_MARGIN: usize = 64;
/// A shorter piece is copied for every call.
pub const LONG: usize = 64 << 10;

#[derive(Default)]
pub struct Copies {
    pattern: Padded,
    short_piece: Padded,
    /// By offset in the text.
    long_pieces: HashMap<usize, Padded>,
    margin: usize,
}

impl Copies {
    pub fn keep_texts(&mut self, words: &Words<u8>) {
        let m = words.patterns.iter().map(Vec::len).max().unwrap_or(0);
        for (offset, piece) in words.pieces().filter(|(_, piece)| piece.len() >= LONG) {
            self.long_pieces.entry(offset).or_insert_with(|| Padded::protected(piece, m));
        }
    }

    pub fn warm(&self, words: &Words<u8>) {
        for (offset, piece) in words.pieces() {
            let held = self.long_pieces.get(&offset);
            read_into_cache(held.map_or(piece, |copy| &copy.bytes[copy.start..][..copy.len]));
        }
    }

    /// Makes the next call of `of` clear the whole margins. The calls after it clear only
    /// `NEAR_MARGIN`.
    pub fn clear_margins(&mut self) {
        self.margin = MARGIN;
    }

    pub fn of(&mut self, pattern: &[u8], offset: usize, piece: &[u8]) -> (&mut [u8], &mut [u8]) {
        let (m, margin) = (pattern.len(), std::mem::replace(&mut self.margin, NEAR_MARGIN));
        let text = self.long_pieces.get_mut(&offset).unwrap_or(&mut self.short_piece);
        (self.pattern.fill(pattern, m, margin), text.fill(piece, m, margin))
    }
}

/// A copy of a word that starts at a page boundary, as code with aligned vector loads expects.
#[derive(Default)]
struct Padded {
    /// It comes first, so that it is dropped first: memory must be writable again before it is freed.
    guard: Option<Guard>,
    bytes: Vec<u8>,
    start: usize,
    len: usize,
}

impl Padded {
    fn protected(word: &[u8], m: usize) -> Self {
        let (mut copy, page) = (Self::default(), page_size());
        let copied = copy.fill(word, m, MARGIN);
        let end = word.len().saturating_sub(m + page) / page * page;
        copy.guard = copied.get_mut(page..end).and_then(Guard::new);
        copy
    }

    fn fill(&mut self, word: &[u8], m: usize, margin: usize) -> &mut [u8] {
        let (page, whole_margin) = (page_size(), MARGIN + 2 * m);
        if self.start < whole_margin || self.bytes.len() < self.start + word.len() + whole_margin {
            self.guard = None;
            self.bytes = vec![0; word.len() + 2 * whole_margin + page];
            self.start = whole_margin + self.bytes[whole_margin..].as_ptr().align_offset(page);
            self.len = 0;
        }
        let (start, end, margin) = (self.start, self.start + word.len(), margin + 2 * m);
        let dirty_end = (start + self.len.max(word.len()) + margin).min(self.bytes.len());
        self.bytes[start - margin..start].fill(0);
        self.bytes[end..dirty_end].fill(0);
        self.len = word.len();

        let intact = self.guard.as_ref().map_or(0, Guard::intact_len);
        let intact = if intact > 0 { page..page + intact } else { 0..0 };
        let copy = &mut self.bytes[start..end];
        copy[..intact.start].copy_from_slice(&word[..intact.start]);
        copy[intact.end..].copy_from_slice(&word[intact.end..]);
        copy
    }
}
