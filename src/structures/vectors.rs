//! What all vector code shares: the choice of instructions, and loading and comparing.

use bytemuck::{Pod, Zeroable, pod_read_unaligned};
use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, mask8x64, u8x64};

use super::prefetch::prefetch;
use crate::matcher::BadParameter;

/// Vector code works on blocks of this size on every CPU, as one, two or four vectors.
pub const BLOCK_BYTES: usize = 64;
/// How far ahead the text is prefetched. A load that spans two cache lines is slow unless
/// both are in the nearest cache. Chosen by the experiment `real-texts`.
pub const BYTES_AHEAD: usize = 1536;

/// Which vector instructions an algorithm may use. By default, the widest that the CPU has.
#[derive(Clone, Copy, Debug, Default)]
pub struct Instructions {
    portable: bool,
    max_bits: Option<u16>,
}

impl Instructions {
    pub const PARAMETERS: &str = "vector_bits (128, 256 or 512: the widest vectors to use), \
                                  portable (1: only the instructions that every CPU of the target has)";

    pub fn set(&mut self, name: &str, value: u64) -> Result<(), BadParameter> {
        match (name, value) {
            ("portable", _) => self.portable = BadParameter::check(name, value, name, 0..=1)? == 1,
            ("vector_bits", 128 | 256 | 512) => self.max_bits = Some(value as u16),
            ("vector_bits", _) => {
                return Err(BadParameter::new("`vector_bits` must be 128, 256 or 512"));
            }
            _ => return Err(BadParameter::unknown(name, "`vector_bits` and `portable`")),
        }
        // Such a build uses those instructions everywhere, so the parameter would only change the name.
        let (built_in_bits, is_native) = built_in_instructions();
        if self.portable && is_native || self.max_bits.is_some_and(|bits| bits < built_in_bits) {
            return Err(BadParameter::new(format!(
                "`{name}` cannot narrow a build that has target-cpu or target-feature in its flags"
            )));
        }
        Ok(())
    }

    #[inline]
    pub fn level(self) -> Level {
        let best = if self.portable { Level::baseline() } else { Level::new() };
        match self.max_bits {
            #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
            Some(128) => best.as_sse4_2().map_or(best, Level::Sse4_2),
            #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
            Some(256) => best.as_avx2().map_or(best, Level::Avx2),
            _ => best,
        }
    }
}

/// The width of the vectors that all code is compiled for, and whether it is compiled for more
/// instructions than every CPU of the target has.
const fn built_in_instructions() -> (u16, bool) {
    let bits = match (cfg!(target_feature = "avx512f"), cfg!(target_feature = "avx2")) {
        (true, _) => 512,
        (_, true) => 256,
        _ => 128,
    };
    (bits, cfg!(target_feature = "sse4.2"))
}

/// How many bytes one instruction of `level` can shuffle.
pub fn shuffle_bytes(level: Level) -> usize {
    fn vector_bytes<I: Simd>(_: I) -> usize {
        I::u8s::LEN
    }
    #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
    if level.as_sse4_2().is_none() {
        return 1;
    }
    dispatch!(level, simd => vector_bytes(simd))
}

/// Runs `work` with the instructions that count and shift bits quickly, if the CPU has them. It must be
/// `#[inline(always)]`, as must all that it calls.
#[inline(always)]
pub fn with_bit_instructions<T>(work: impl FnOnce() -> T) -> T {
    #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
    if let Some(avx2) = Level::new().as_avx2() {
        return avx2.vectorize(work);
    }
    work()
}

/// A vector whose lanes are symbols.
pub trait Lanes<I: Simd>: SimdInt<I, Element: Pod> {
    /// The size of a symbol in bytes.
    const WIDTH: usize = size_of::<Self::Element>();
    /// The size of the vector in bytes.
    const BYTES: usize = Self::LEN * Self::WIDTH;
    /// The number of symbols in a block.
    const PER_BLOCK: usize = BLOCK_BYTES / Self::WIDTH;

    #[inline(always)]
    fn zero(simd: I) -> Self {
        Self::splat(simd, Zeroable::zeroed())
    }

    /// The symbol at `position` of a word that is given as bytes.
    #[inline(always)]
    fn symbol(word: &[u8], position: usize) -> Self::Element {
        pod_read_unaligned(&word[position * Self::WIDTH..][..Self::WIDTH])
    }
}

impl<I: Simd, V: SimdInt<I, Element: Pod>> Lanes<I> for V {}

/// The vector at the start of `bytes`.
#[inline(always)]
pub fn load<I: Simd, V: SimdBase<I>>(simd: I, bytes: &[u8]) -> V {
    V::from_bytes(V::ByteVector::from_slice(simd, &bytes[..V::ByteVector::LEN]))
}

/// Vector code that is written once for every instruction set and every width of symbol.
pub trait Kernel {
    type Output;

    /// It must be `#[inline(always)]`, as must all that it calls, to get the chosen instructions.
    fn run<I: Simd, V: Lanes<I>>(self, simd: I) -> Self::Output;
}

/// Runs a kernel on symbols of `width` bytes, in the widest vectors of `level`.
#[inline(always)]
pub fn run<K: Kernel>(level: Level, width: usize, kernel: K) -> K::Output {
    #[inline(always)]
    fn sized<I: Simd, K: Kernel, const WIDTH: usize>(simd: I, kernel: K) -> K::Output {
        match WIDTH {
            1 => kernel.run::<I, I::u8s>(simd),
            2 => kernel.run::<I, I::u16s>(simd),
            4 => kernel.run::<I, I::u32s>(simd),
            _ => kernel.run::<I, I::u64s>(simd),
        }
    }
    match width {
        1 => dispatch!(level, simd => sized::<_, K, 1>(simd, kernel)),
        2 => dispatch!(level, simd => sized::<_, K, 2>(simd, kernel)),
        4 => dispatch!(level, simd => sized::<_, K, 4>(simd, kernel)),
        _ => dispatch!(level, simd => sized::<_, K, 8>(simd, kernel)),
    }
}

/// The length of the common prefix of two slices of one length, which is at least a block.
#[inline(never)]
pub fn equal_leading_bytes(level: Level, a: &[u8], b: &[u8]) -> usize {
    dispatch!(level, simd => {
        let mut at = 0;
        if equal_bytes(simd, a, b).all_true() {
            // From here on, the loads from `b` are aligned.
            at = BLOCK_BYTES - b.as_ptr().addr() % BLOCK_BYTES;
            let blocks = a[at..].as_chunks::<BLOCK_BYTES>().0.iter();
            for (x, y) in blocks.zip(b[at..].as_chunks::<BLOCK_BYTES>().0) {
                prefetch(y, BYTES_AHEAD);
                if equal_bytes(simd, x, y).any_false() {
                    break;
                }
                at += BLOCK_BYTES;
            }
            at = at.min(a.len() - BLOCK_BYTES);
        }
        at + equal_bytes(simd, &a[at..], &b[at..]).to_bitmask().trailing_ones() as usize
    })
}

#[inline(always)]
fn equal_bytes<I: Simd>(simd: I, a: &[u8], b: &[u8]) -> mask8x64<I> {
    load::<I, u8x64<I>>(simd, a).simd_eq(load::<I, u8x64<I>>(simd, b))
}

#[cfg(all(test, target_arch = "x86_64"))]
mod tests {
    use super::*;

    /// If these had no effect, the tests of every level would all run the same code.
    #[test]
    fn the_parameters_narrow_the_vectors() {
        let level = |name: &str, value: u64| {
            let mut instructions = Instructions::default();
            instructions.set(name, value).unwrap();
            instructions.level()
        };
        assert!(level("vector_bits", 128).as_avx2().is_none());
        assert!(level("vector_bits", 256).as_avx512().is_none());
        assert_eq!(level("vector_bits", 256).as_avx2().is_some(), Level::new().as_avx2().is_some());
        assert_eq!(
            level("portable", 1).as_sse4_2().is_some(),
            Level::baseline().as_sse4_2().is_some()
        );
    }
}
