//! Hashing q-grams, the runs of q consecutive symbols.

use bytemuck::cast_slice;

use crate::symbol::{SPREAD, Symbol};

/// A multiplicative hash of `gram`; use its high bits. For a constant length it compiles to a few
/// loads and one multiplication.
#[inline(always)]
pub fn gram_hash<S: Symbol>(gram: &[S]) -> u64 {
    let bytes: &[u8] = cast_slice(gram);
    let (words, tail) = bytes.as_chunks::<8>();
    // Letters often differ only in their low bits, which without the rotation would cancel out.
    let mix = |hash: u64, word: u64| hash.rotate_left(29) ^ word;
    let hash = words.iter().fold(0, |hash, &word| mix(hash, u64::from_le_bytes(word)));
    if tail.is_empty() {
        return hash.wrapping_mul(SPREAD);
    }
    // Two loads that may overlap cover any tail.
    let word = match (tail.first_chunk(), tail.last_chunk(), tail.first_chunk()) {
        (Some(&low), _, _) if tail.len() == 4 => u64::from(u32::from_le_bytes(low)),
        (Some(&low), Some(&high), _) => {
            u64::from(u32::from_le_bytes(low)) | u64::from(u32::from_le_bytes(high)) << 32
        }
        (_, _, Some(&low)) if tail.len() == 2 => u64::from(u16::from_le_bytes(low)),
        (_, _, Some(&low)) => u64::from(u16::from_le_bytes(low)) | u64::from(tail[2]) << 16,
        _ => u64::from(tail[0]),
    };
    mix(hash, word).wrapping_mul(SPREAD)
}

/// An estimate, from a sample of `word`, of how many equally likely letters it is written in.
pub fn effective_alphabet<S: Symbol>(word: &[S]) -> f64 {
    let sample = &word[..word.len().min(32)];
    let pairs = sample.len() * (sample.len() - 1) / 2;
    let equal_pairs: usize =
        (0..sample.len()).map(|i| sample[..i].iter().filter(|&&s| s == sample[i]).count()).sum();
    // With σ such letters, one pair in σ is equal. The added terms pull the estimate for a very short
    // word towards 8.
    (pairs + 8) as f64 / (equal_pairs + 1) as f64
}
