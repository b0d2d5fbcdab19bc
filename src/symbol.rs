//! What an alphabet is.

use std::fmt::Debug;

use bytemuck::{Pod, bytes_of, pod_read_unaligned};

/// A letter of an alphabet: plain data of 1, 2, 4 or 8 bytes.
///
/// Equality must be bitwise, as `#[derive(PartialEq)]` gives for integers, because searches
/// compare whole machine words and vectors of symbols at once.
///
/// ```
/// #[derive(Clone, Copy, Debug, PartialEq, Eq, bytemuck::Pod, bytemuck::Zeroable)]
/// #[repr(C)]
/// struct Note {
///     pitch: u8,
///     beats: u8,
/// }
/// impl needlework::Symbol for Note {}
///
/// let (c, g) = (Note { pitch: 60, beats: 1 }, Note { pitch: 67, beats: 1 });
/// assert_eq!(needlework::find_all(&[c, g], &[c, c, g, g]), [1]);
/// ```
pub trait Symbol: Pod + Eq + Debug + Send + Sync {
    /// The symbol's bits as a number, for hashing, ordering and indexing tables.
    #[inline(always)]
    fn code(self) -> u64 {
        const {
            assert!(matches!(size_of::<Self>(), 1 | 2 | 4 | 8), "a symbol has 1, 2, 4 or 8 bytes");
        }
        let bytes = bytes_of(&self);
        match bytes.len() {
            1 => bytes[0].into(),
            2 => pod_read_unaligned::<u16>(bytes).into(),
            4 => pod_read_unaligned::<u32>(bytes).into(),
            _ => pod_read_unaligned(bytes),
        }
    }
}

impl Symbol for u8 {}
impl Symbol for u16 {}
impl Symbol for u32 {}
impl Symbol for u64 {}
impl Symbol for usize {}
impl Symbol for i8 {}
impl Symbol for i16 {}
impl Symbol for i32 {}
impl Symbol for i64 {}
impl Symbol for isize {}

/// Whether the alphabet is small enough for a table with one entry per symbol.
pub(crate) const fn is_byte<S: Symbol>() -> bool {
    size_of::<S>() == 1
}

/// 2⁶⁴ divided by the golden ratio. Multiplying by it spreads any key over the high bits.
pub(crate) const SPREAD: u64 = 0x9E37_79B9_7F4A_7C15;

/// A byte for a symbol, so that a filter's tables need only 256 entries. Two wide symbols may get the same
/// byte, which only adds false candidates.
#[inline(always)]
pub(crate) fn narrow<S: Symbol>(symbol: S) -> u8 {
    let code = symbol.code();
    let hash = ((code ^ code >> 32) as u32).wrapping_mul((SPREAD >> 32) as u32) >> 24;
    if is_byte::<S>() { code as u8 } else { hash as u8 }
}
