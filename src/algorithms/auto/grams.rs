//! The grams at the start of a pattern, which [`skip`](super::skip) looks the text's grams up in.

use std::iter::successors;

use bytemuck::cast_slice;

use crate::structures::grams::{effective_alphabet, gram_hash};
use crate::structures::vector_filter::MAX_ANCHORS;
use crate::symbol::Symbol;

// The experiments `grid` and `real-texts` chose these.
/// Skipping is as quick as a filter with k anchors when its step is this many bytes divided by k.
const BREAK_EVEN_BYTES: usize = 96;
/// If random grams are in the pattern more often than this, the filter alone is quicker.
const MAX_HIT_RATE: f64 = 1.0 / 32.0;
/// Beyond this many grams, or a step of twice as many bytes, hashing the grams costs more than the
/// longer step saves.
const MAX_GRAMS: usize = 2048;
/// Enough for most slots to be empty.
const SLOTS_PER_GRAM: usize = 128;
/// At most 32 KiB of slots, so that they stay in a near cache.
const MAX_SLOT_BITS: u32 = 15;
/// Enough for most chains to have only equal grams.
const CHAINS_PER_GRAM: usize = 4;
/// If the grams recur more often than this on average, their offsets say too little to be kept.
const MAX_REPEATS: usize = 64;

/// Gram k is that at the offset `step - k`, so if it is also the text's gram, the pattern may be at the
/// step's window k - 1.
#[derive(Clone)]
pub struct Grams {
    /// A hash chooses a slot, and one of its eight bits.
    present: Box<[u8]>,
    pub chains: Option<Chains>,
    pub gram_bytes: usize,
    /// The number of grams, and so of the windows that one text gram stands for.
    pub step: usize,
}

/// A hash also chooses a chain of grams.
#[derive(Clone)]
pub struct Chains {
    /// Each chain's first gram, or 0.
    first: Box<[u16]>,
    /// For each gram, the next in its chain, or 0.
    next: Box<[u16]>,
}

#[inline(always)]
pub fn hash<S: Symbol>(gram: &[S]) -> u32 {
    (gram_hash::<u8>(cast_slice(gram)) >> (64 - MAX_SLOT_BITS - 3)) as u32
}

/// The table's length is a power of two.
#[inline(always)]
fn slot<T>(hash: u32, table: &[T]) -> usize {
    (hash / 8) as usize & (table.len() - 1)
}

/// Calls a function whose const parameter is the gram's size, so that the hash is unrolled.
macro_rules! with_gram_bytes {
    ($bytes:expr, $owner:ident.$method:ident $arguments:tt) => {
        match $bytes {
            8 => $owner.$method::<_, 8> $arguments,
            16 => $owner.$method::<_, 16> $arguments,
            32 => $owner.$method::<_, 32> $arguments,
            _ => $owner.$method::<_, 64> $arguments,
        }
    };
}
pub(super) use with_gram_bytes;

impl Grams {
    /// `None` if the pattern is too short, or has too few letters, for skipping to pay.
    pub fn new<S: Symbol>(pattern: &[S]) -> Option<Self> {
        let (width, bytes) = (size_of::<S>(), size_of_val(pattern));
        if bytes < BREAK_EVEN_BYTES / MAX_ANCHORS + 8 {
            return None;
        }
        // The gram grows until a random one is unlikely to be in the pattern. A long pattern gets
        // at least 16 bytes, which helps with texts that repeat their words. The bound on reads
        // needs a gram of at most 64 bytes, and at most two thirds of the pattern.
        let letters = effective_alphabet(pattern).max(1.5);
        let rare_bytes = (256.0 * pattern.len() as f64).log(letters) as usize * width;
        let gram_bytes = rare_bytes
            .max(if bytes >= 128 { 16 } else { 8 })
            .next_power_of_two()
            .min(64)
            .min(1 << (bytes / 3 * 2).ilog2());
        let step = ((bytes - gram_bytes) / width + 1).min(MAX_GRAMS.min(2 * MAX_GRAMS / width));
        if step as f64 > MAX_HIT_RATE * letters.powi((gram_bytes / width) as i32) {
            return None;
        }
        let slots = (SLOTS_PER_GRAM * step).next_power_of_two().min(1 << MAX_SLOT_BITS);
        let mut grams = Self { present: vec![0; slots].into(), chains: None, gram_bytes, step };
        with_gram_bytes!(gram_bytes, grams.insert(&pattern[..step - 1 + gram_bytes / width]));
        Some(grams)
    }

    fn insert<S: Symbol, const BYTES: usize>(&mut self, start: &[S]) {
        let hashes = start.windows(BYTES / size_of::<S>()).map(hash);
        let mut add = |hash: u32| self.present[slot(hash, &self.present)] |= 1 << (hash % 8);
        // With a short period, its first grams are all that there are.
        let is_period =
            |&period: &usize| start[period] == start[0] && start.starts_with(&start[period..]);
        if let Some(period) = (1..self.step.div_ceil(MAX_REPEATS)).find(is_period) {
            return hashes.take(period).for_each(add);
        }
        let mut first =
            vec![0; (CHAINS_PER_GRAM * self.step).next_power_of_two()].into_boxed_slice();
        let (mut next, mut chains) = (vec![0; self.step + 1].into_boxed_slice(), 0);
        for (hash, k) in hashes.zip((1..=self.step).rev()) {
            add(hash);
            next[k] = std::mem::replace(&mut first[slot(hash, &first)], k as u16);
            chains += usize::from(next[k] == 0);
        }
        self.chains = (chains * MAX_REPEATS >= self.step).then_some(Chains { first, next });
    }

    pub fn beats_filter<S: Symbol>(&self, anchors: usize) -> bool {
        self.step * size_of::<S>() * anchors >= BREAK_EVEN_BYTES
    }

    /// Looks up hashes. A gram may be in the pattern if its slot has its bit.
    #[inline(always)]
    pub fn slot_and_bit(&self) -> impl Fn(u32) -> (u8, u8) {
        // This lets the compiler drop the bounds checks in the caller's loop.
        assert!(!self.present.is_empty() && self.step <= MAX_GRAMS);
        |hash| (self.present[slot(hash, &self.present)], 1 << (hash % 8))
    }
}

impl Chains {
    /// The windows of a step at which the pattern may be, if its gram has this hash, from left to right.
    #[inline(always)]
    pub fn windows(&self, hash: u32) -> impl Iterator<Item = usize> {
        let window = |k: u16| usize::from(k).checked_sub(1);
        successors(window(self.first[slot(hash, &self.first)]), move |&at| {
            window(self.next[at + 1])
        })
    }
}
