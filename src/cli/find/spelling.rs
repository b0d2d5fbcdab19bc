//! What the search takes for one symbol of the text: a byte, or a character.

use std::collections::VecDeque;
use std::io::{self, Read};

use bytemuck::cast_slice_mut;
use fearless_simd::{Level, dispatch};

use crate::symbol::{Symbol, is_byte};

pub trait Spelling {
    type Symbol: Symbol;

    /// Like [`Read::read`], with room for at least four symbols.
    fn read(&mut self, source: &mut dyn Read, room: &mut [Self::Symbol]) -> io::Result<usize>;

    /// Spells a whole text at once. Its offsets cannot be asked for.
    fn whole(&self, bytes: Vec<u8>) -> Vec<Self::Symbol>;

    /// The number of bytes in the first `symbols` symbols. Earlier offsets are then forgotten.
    fn offset(&mut self, symbols: u64) -> u64;
}

/// Bytes, which the function may respell in place.
pub struct Bytes(pub fn(&mut [u8]));

impl Bytes {
    pub const AS_THEY_ARE: Self = Self(|_| ());
}

impl Spelling for Bytes {
    type Symbol = u8;

    fn read(&mut self, source: &mut dyn Read, room: &mut [u8]) -> io::Result<usize> {
        source.read(room).inspect(|&len| self.0(&mut room[..len]))
    }

    fn whole(&self, mut bytes: Vec<u8>) -> Vec<u8> {
        self.0(&mut bytes);
        bytes
    }

    fn offset(&mut self, symbols: u64) -> u64 {
        symbols
    }
}

/// The symbol of a byte that is not UTF-8, and of a character that is neither ASCII nor in a pattern.
const OTHER: u8 = 128;

/// ASCII keeps its codes, and the patterns' other characters get those after [`OTHER`]. So most patterns
/// need only bytes, and ASCII is searched where it was read.
pub struct Characters<S> {
    /// The symbol of each code point, up to the patterns' greatest.
    symbols: Vec<S>,
    /// The start of a character whose other bytes have not come yet.
    partial: Vec<u8>,
    symbols_read: u64,
    /// For each character of several bytes, its position and its bytes beyond the first.
    wide: VecDeque<(u64, u8)>,
    /// The sum of those bytes over the characters that have left `wide`.
    extra_bytes: u64,
}

impl<S: Symbol + From<u8> + TryFrom<u32>> Characters<S> {
    /// `None` if `S` has too few values for the patterns' characters.
    pub fn of(patterns: &[&str]) -> Option<Self> {
        let mut symbols = Vec::from_iter((0..OTHER).map(S::from));
        let mut unused = u32::from(OTHER) + 1..;
        for code in patterns.iter().flat_map(|own| own.chars()).map(|character| character as usize)
        {
            symbols.resize(symbols.len().max(code + 1), OTHER.into());
            if symbols[code] == OTHER.into() {
                symbols[code] = unused.next()?.try_into().ok()?;
            }
        }
        let (partial, wide) = Default::default();
        Some(Self { symbols, partial, symbols_read: 0, wide, extra_bytes: 0 })
    }
}

/// Passes on the symbol and the width of each character, or of each byte that belongs to none.
fn spell<S: Symbol + From<u8>>(symbols: &[S], bytes: &[u8], mut visit: impl FnMut(S, usize)) {
    for chunk in bytes.utf8_chunks() {
        for character in chunk.valid().chars() {
            let symbol = symbols.get(character as usize).copied().unwrap_or(OTHER.into());
            visit(symbol, character.len_utf8());
        }
        chunk.invalid().iter().for_each(|_| visit(OTHER.into(), 1));
    }
}

impl<S: Symbol + From<u8>> Spelling for Characters<S> {
    type Symbol = S;

    fn read(&mut self, source: &mut dyn Read, room: &mut [S]) -> io::Result<usize> {
        let (capacity, mut len, mut has_ended) = (room.len(), 0, false);
        while len == 0 && !has_ended {
            let bytes = &mut cast_slice_mut(room)[..capacity - self.partial.len()];
            let read = source.read(bytes)?;
            if is_byte::<S>() && self.partial.is_empty() && is_ascii(&bytes[..read]) {
                len = read;
                break;
            }
            has_ended = read == 0;
            self.partial.extend(&bytes[..read]);
            let whole = self.partial.len() - if has_ended { 0 } else { cut_off(&self.partial) };
            spell(&self.symbols, &self.partial[..whole], |symbol, width| {
                if width > 1 {
                    self.wide.push_back((self.symbols_read + len as u64, width as u8 - 1));
                }
                room[len] = symbol;
                len += 1;
            });
            self.partial.drain(..whole);
        }
        self.symbols_read += len as u64;
        Ok(len)
    }

    fn whole(&self, bytes: Vec<u8>) -> Vec<S> {
        let mut text = Vec::with_capacity(bytes.len());
        spell(&self.symbols, &bytes, |symbol, _| text.push(symbol));
        text
    }

    fn offset(&mut self, symbols: u64) -> u64 {
        while let Some(&(_, extra)) = self.wide.front().filter(|(position, _)| *position < symbols)
        {
            self.extra_bytes += u64::from(extra);
            self.wide.pop_front();
        }
        symbols + self.extra_bytes
    }
}

/// How many of the last bytes may be a character that the end cuts off.
fn cut_off(bytes: &[u8]) -> usize {
    let is_unfinished = |len: &usize| {
        let error = str::from_utf8(&bytes[bytes.len() - len..]).err();
        error.is_some_and(|error| error.error_len().is_none())
    };
    (1..=bytes.len().min(3)).find(is_unfinished).unwrap_or(0)
}

/// The standard library's test uses only the narrowest vectors, and would slow the quickest searches.
fn is_ascii(bytes: &[u8]) -> bool {
    dispatch!(Level::new(), _simd => bytes.iter().fold(0, |all, byte| all | byte)).is_ascii()
}
