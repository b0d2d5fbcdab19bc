//! A line of two integers, parsed with vectors. At the judge's limits, such lines are most of the work.
//!
//! For 750,000 lines of ten-digit numbers, this takes 74 million instructions with AVX2. Eight
//! digits to a word take 134 million, a loop over bytes 185 million, and `str::parse` 298 million.

use fearless_simd::prelude::*;
use fearless_simd::{u8x16, u8x32, u16x16, u32x8};

/// A number is read from the 16 bytes that end with it, so a line comes with that many before it.
pub const BEHIND: usize = 16;

/// From index `len` on, this keeps the values of the last `len` of 16 digits.
const KEEP: [[u8; 16]; 2] = [[0; 16], [0x0F; 16]];

/// The integers on the line that starts at [`BEHIND`], and its length. `None` unless each has at
/// most 15 digits, one blank parts them, and the line ends with the second, within 32 bytes.
#[inline(always)]
pub fn parse<I: Simd>(simd: I, bytes: &[u8; 80]) -> Option<((i64, i64), usize)> {
    let line = &bytes[BEHIND..];
    let vector = u8x32::from_slice(simd, &line[..32]);
    // The next line waits only for this, so the CPU works on several at once.
    let newline = (vector.simd_eq(b'\n').to_bitmask() | 1 << 32).trailing_zeros() as usize;
    let others = !(vector - b'0').simd_le(9).to_bitmask();

    let x_negative = line[0] == b'-';
    let x_end = (others & !u64::from(x_negative) | 1 << 32).trailing_zeros() as usize;
    let y_negative = line[x_end + 1] == b'-';
    let y_start = x_end + 1 + usize::from(y_negative);
    let y_end = (others >> y_start << y_start | 1 << 34).trailing_zeros() as usize;
    let x_len = x_end.wrapping_sub(usize::from(x_negative));
    let y_len = y_end.wrapping_sub(y_start);
    let is_plain = (1..16).contains(&x_len)
        && (1..16).contains(&y_len)
        && matches!(line[x_end], b' ' | b'\t')
        && newline < 32
        && (y_end == newline || y_end + 1 == newline && matches!(line[y_end], b'\r' | b' '));
    if !is_plain || cfg!(target_endian = "big") {
        return None;
    }

    // Neighbours merge into numbers of two digits, and then of four.
    let ones = number(simd, bytes, x_end, x_len).combine(number(simd, bytes, y_end, y_len));
    let twos = (u16x16::from_bytes(ones) * (10 << 8 | 1)) >> 8;
    let fours: [u32; 8] = ((twos.bitcast::<u32x8<I>>() * (100 << 16 | 1)) >> 16).into();
    let signed = |fours: &[u32], negative: bool| {
        let value = fours.iter().fold(0, |value, &four| 10_000 * value + i64::from(four));
        std::hint::select_unpredictable(negative, -value, value)
    };
    Some(((signed(&fours[..4], x_negative), signed(&fours[4..], y_negative)), newline + 1))
}

/// The values of the `len` digits before the line's byte `end`, with zeros in front.
#[inline(always)]
fn number<I: Simd>(simd: I, bytes: &[u8; 80], end: usize, len: usize) -> u8x16<I> {
    u8x16::from_slice(simd, &bytes[end..][..16])
        & u8x16::from_slice(simd, &KEEP.as_flattened()[len..][..16])
}
